classes:
  source: |
    @Component({})
    export class Cart<T> extends Base<T> implements Sized {
      constructor(private store: Store, limit?: number) {}
      @Get("/")
      find(id: string): Item { return this.store!.get<Item>(id); }
    }
  definitions: [class Cart, method Cart.constructor, field Cart.store, method Cart.find]
  lines: {Cart: [1, 2, 6], Cart.constructor: [3, 3, 3], Cart.store: [3, 3, 3], Cart.find: [4, 5, 5]}
  parameters: {Cart.constructor: "store Store, limit number=", Cart.find: id string}
  annotations: {Cart.store: Store, Cart.find: Item}
  bases: {Cart: Base Sized}
  decorators: {Cart: Component, Cart.find: Get}
  calls: [Component, Get in Cart, this.store.get in Cart.find]
types:
  source: |
    interface Shape extends Named { area(): number; size: { w: number } }
    type Id = string;
    enum Colour { Red, Green = 2 }
    namespace Geometry { export function area(s: Shape): number; }
  definitions:
    [interface Shape, method Shape.area, field Shape.size, type Id, class Colour, field Colour.Red, field Colour.Green,
     module Geometry, function Geometry.area]
  modifiers: {Shape.area: declaration, Geometry.area: declaration exported}
syntax that the grammar lacks:
  source: |
    export type * from "./types"
    interface Getter {
      (key: string): Value
      // typed
      <Key extends string>(key: Key): Key
    }
  broken: false
  imports: [./types * again]
