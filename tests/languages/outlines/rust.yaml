items:
  source: |
    //! About.

    /// Holds items.
    #[derive(Debug)]
    pub struct Cart<T> { items: Vec<T> }
    enum Event { Added { id: u32 } }
    trait Sum: Sized { fn sum(&self) -> u32; }
    impl<T> Sum for Cart<T> { fn sum(&self) -> u32 { 0 } }
    impl<T> Cart<T> { pub async fn new(size: usize) -> Self { todo!() } }
    mod tests { const N: u32 = 1; }
  doc: [1, 1]
  docs: {Cart: [3, 3]}
  definitions:
    [class Cart, field Cart.items, class Event, field Event.Added, field Event.Added.id, interface Sum, method Sum.sum,
     method Cart.sum, method Cart.new, module tests, variable tests.N]
  bases: {Cart: Sum, Sum: Sized}
  modifiers: {Cart: exported, Sum.sum: declaration, Cart.new: async exported static}
use trees:
  source: |
    use std::{io::{self, Read as R}, fmt::*};
    pub use crate::cart::Cart;
  imports: ["std::io", "std::io Read as R", "std::fmt *", "crate::cart Cart again"]
calls inside macros:
  source: |
    fn run() {
        let cart = Cart::<u8>::new(1)?;
        if let Some(item) = cart.first() {}
        panic!("{}", self.store.name(shop::id()));
    }
  calls: [Cart.new in run, cart.first in run, panic in run, self.store.name in run, shop.id in run]
  assignments: [cart = Cart.new(), "item = ?"]
  raises: [panic]
