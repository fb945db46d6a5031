declarators:
  source: |
    #include <stdio.h>
    #include "cart.h"
    #define MAX(a, b) a
    typedef struct { int size; void (*on_add)(int); } cart;
    static char *name(const cart *c, ...);
    int (*handler(void))(int) { cart *c = pool->take(); return 0; }
  imports: [<stdio.h> *, cart.h *]
  definitions: [function MAX, class cart, field cart.size, field cart.on_add, function name, function handler]
  parameters: {MAX: "a, b", name: "c cart*, *..."}
  modifiers: {name: declaration static}
  assignments: [c cart* = pool.take()]
macros and conditionals:
  source: |
    struct handle {
      HANDLE_FIELDS
    };
    EXPORT int CALL start(void) {
    #ifdef FAST
      if (quick()) {
    #else
      if (slow()) {
    #endif
        if (bad) FAIL(bad);
      }
    }
    TEST(starts) { int local; }
  definitions: [class handle, function start, function TEST]
  calls: [quick in start, FAIL in start]
a header that holds C++:
  source: |
    class Cart { int size(); };
  language: cpp
  definitions: [class Cart, method Cart.size]
macros in types and lists:
  source: |
    enum mode {
      FAST,
    #define FAST FAST
      SLOW
    };
    DECLARE_LIST(item)
    DECLARE_LIST(other, 2)
    API void CALL
    clear(LIST_OF(item) *items);
  broken: false
  definitions: [class mode, field mode.FAST, field mode.SLOW, function clear]
