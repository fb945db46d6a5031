members:
  source: |
    using System.IO;
    namespace Shop.Core;
    /// <summary>Holds items.</summary>
    [Serializable]
    public class Cart(Store store) : Base<Item>, ISized {
      public int Size { get; set; }
      public int Total => Sum();
      async Task Add(int count = 1, params string[] tags) {
        var item = await store?.Find<Item>(count);
        throw new Missing();
      }
    }
  package: Shop.Core
  imports: [System.IO *]
  definitions: [class Cart, field Cart.store, field Cart.Size, method Cart.Total, method Cart.Add]
  parameters: {Cart.Add: "count int=1, *tags string[]"}
  bases: {Cart: Base ISized}
  decorators: {Cart: Serializable}
  docs: {Cart: [3, 3]}
  calls: [Sum in Cart.Total, store.Find in Cart.Add, Missing in Cart.Add]
  assignments: [item = store.Find()]
  raises: [Missing]
