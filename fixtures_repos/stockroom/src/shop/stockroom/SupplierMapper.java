package shop.stockroom;

class SupplierMapper {
    static Supplier map(String[] row) {
        Supplier supplier = new Supplier();
        supplier.setName(row[0]);
        return supplier;
    }
}
