package shop.stockroom;

final class Sku {
    private final String code;

    Sku(String code) {
        this.code = code;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Sku sku && sku.code.equals(code);
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
