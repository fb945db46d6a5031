members:
  source: |
    package com.shop
    import com.db.Store as Db
    class Cart(val store: Db, size: Int = 1) : Base(size), Sized {
        companion object {
            fun empty(vararg tags: String): Cart = Cart(open())
        }
        suspend fun total(): Int {
            val item = store?.find(1)!!.first()
            throw Missing("x")
        }
    }
  package: com.shop
  imports: [com.db Store as Db]
  definitions: [class Cart, method Cart.constructor, field Cart.store, method Cart.empty, method Cart.total]
  parameters: {Cart.constructor: "store Db, size Int=1", Cart.empty: "*tags String"}
  modifiers: {Cart.constructor: constructor, Cart.empty: static, Cart.total: async}
  bases: {Cart: Base Sized}
  assignments: [item = store.find().first()]
  raises: [Missing]
what the grammar misreads:
  source: |
    @Serializable
    data class Point {
    }
    @Serializable
    enum class Colour {
    }
    fun run() {
        find<Point>(1)
    }
  definitions: [class Point, class Colour, function run]
  calls: [find in run]
an annotated getter:
  source: |
    class Bytes {
        val size
            @JvmName("size")
            get() = count()
    }
  broken: false
  calls: [count in Bytes.size]
