package shop.stockroom;

import java.util.HashMap;
import java.util.Map;

class Shelf {
    private final Map<Sku, Integer> counts = new HashMap<>();

    void stock(Sku sku, int count) {
        counts.put(sku, count);
    }

    int count(Sku sku) {
        return counts.get(sku);
    }

    void reserve(int quantity) {
        if (quantity < 0) {
            throw new IllegalArgumentException("quantity must not be negative: " + quantity);
        }
    }
}
