classes:
  source: |
    namespace shop { namespace core {
    /// Holds items.
    template <typename T>
    class EXPORT Cart : public Base<T> {
      Cart(int size = 1);
      int total() const LOCKED(mutex);
      int size GUARDED_BY(mutex);
    };
    }}
  package: shop.core
  definitions: [class Cart, method Cart.Cart, method Cart.total, field Cart.size]
  modifiers: {Cart.Cart: constructor declaration, Cart.total: declaration}
  bases: {Cart: Base}
  docs: {Cart: [2, 2]}
members written outside their class:
  source: |
    int Cart::count = 0;
    const Item& Cart<T>::Line::first(char **names) {
      auto item = new Item(db::sql::find<int>(1));
      throw std::runtime_error("x");
    }
  definitions: [field Cart.count, method Cart.Line.first]
  calls: [Item in Cart.Line.first, db.sql.find in Cart.Line.first, std.runtime_error in Cart.Line.first]
  raises: [std.runtime_error]
