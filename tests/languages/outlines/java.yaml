members:
  source: |
    package com.shop;
    import java.util.List;
    import static org.junit.Assert.*;
    /** Holds items. */
    @Entity
    public class Cart extends Base<Item> implements Sized {
      private static final int MIN = 1, MAX = 2;
      Cart(int size, String... tags) {}
      record Line(Item item) {}
      enum State { OPEN }
    }
  package: com.shop
  imports: [java.util List, org.junit.Assert *]
  definitions:
    [class Cart, field Cart.MIN, field Cart.MAX, method Cart.Cart, class Cart.Line, field Cart.Line.item, class Cart.State,
     field Cart.State.OPEN]
  modifiers: {Cart: exported, Cart.MIN: private static, Cart.MAX: private static, Cart.Cart: constructor}
  parameters: {Cart.Cart: "size int, *tags String"}
  bases: {Cart: Base Sized}
  decorators: {Cart: Entity}
  docs: {Cart: [4, 4]}
bodies:
  source: |
    class A { void run() {
      Item item = store.find(1).get();
      new Thread() { public void start() { go(); } };
      throw new IllegalStateException("x");
    } }
  definitions: [class A, method A.run, method A.run.start]
  calls: [store.find in A.run, store.find().get in A.run, Thread in A.run, go in A.run.start, IllegalStateException in A.run]
  assignments: [item Item = store.find().get()]
  raises: [IllegalStateException]
