types and methods:
  source: |
    // Package shop sells.
    package shop

    // Cart holds items.
    type Cart[T any] struct {
      *sync.Mutex
      a, B int
    }
    type Store interface {
      io.Closer
      Get(id int) error
    }
    const (
      First = iota
      second
    )
    func (c *Cart[T]) Add(a, b int, more ...string) error { return nil }
  package: shop
  doc: [1, 1]
  docs: {Cart: [4, 4]}
  definitions:
    [class Cart, field Cart.a, field Cart.B, interface Store, method Store.Get, variable First, variable second, method Cart.Add]
  bases: {Cart: sync.Mutex, Store: io.Closer}
  parameters: {Store.Get: id int, Cart.Add: "a int, b int, *more string"}
  receivers: {Cart.Add: c}
bodies:
  source: |
    package main
    import ("fmt"; db "example.com/m/store"; . "math")
    func run() {
      user, err := db.Find(1)
      cart := &shop.Cart{}
      ok := !done
      defer func() { panic(err) }()
    }
  imports: [fmt, example.com/m/store as db, math *]
  assignments: [user = db.Find(), "err = ?", cart = shop.Cart(), "ok = ?"]
  calls: [db.Find in run, shop.Cart in run, panic in run]
  raises: [panic]
