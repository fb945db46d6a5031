classes and signatures:
  source: |
    """About."""
    @register.tag(1)
    class Cart(Base, Generic[T], metaclass=Meta):
        """Holds items."""
        limit: int = 3
        def __init__(me, a, /, b: int = 2, *rest, c, **more): ...
        @property
        async def total(self) -> int:
            local = 1
        @staticmethod
        def _make(x): ...
  doc: [1, 1]
  definitions: [class Cart, field Cart.limit, method Cart.__init__, method Cart.total, method Cart._make]
  lines: {Cart: [2, 3, 11], Cart.limit: [5, 5, 5], Cart.__init__: [6, 6, 6], Cart.total: [7, 8, 9], Cart._make: [10, 11, 11]}
  parameters: {Cart.__init__: "me, a, b int=2, *rest, :c, **more", Cart.total: self, Cart._make: x}
  bases: {Cart: Base Generic}
  modifiers: {Cart.__init__: constructor, Cart.total: async property, Cart._make: private static}
  receivers: {Cart.__init__: me, Cart.total: self}
  docs: {Cart: [4, 4]}
module bindings:
  source: |
    a = b = make()
    c, (d, *e) = pair
    with open(p) as f: pass
    for g in h: pass
    type Alias[T] = list[T]
    __all__ = ["a", *more]
  definitions: [variable a, variable b, variable c, variable d, variable e, variable f, variable g, type Alias, variable __all__]
  exports: [a is a, "? is ?"]
imports:
  source: |
    import a.b as c, d
    from ..x import (y as z, w)
    from . import *
    try:
        import fast
    except ImportError:
        def fast(): ...
  imports: [a.b as c, d, ..x y as z, ..x w, . *, fast if]
  modifiers: {fast: conditional}
calls, raises and writes:
  source: |
    def run(self):
        self.rows[k] = (super()
            .load())
        x, y = None, rows[0].pop()
        each(lambda: step())
        raise errors.Missing("x") from e
        raise
  calls: [super in run, super().load in run, "?.pop in run", each in run, step in run, errors.Missing in run]
  call_lines: [2, 3, 4, 5, 5, 6]
  raises: [errors.Missing, ""]
  assignments: ["self.rows[] = super().load()", x = None, "y = ?"]
a syntax error keeps the rest:
  source: |
    x = = 1
    def after(): ...
  broken: true
  definitions: [variable x, function after]
