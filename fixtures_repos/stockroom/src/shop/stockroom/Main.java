package shop.stockroom;

public class Main {
    public static void main(String[] args) {
        Shelf shelf = new Shelf();
        shelf.stock(new Sku("A1"), 5);
        switch (args[0]) {
            case "lookup" -> System.out.println(shelf.count(new Sku("A1")));
            case "reserve" -> Orders.place(shelf, 14);
            case "supplier" -> System.out.println(SupplierMapper.map(new String[] {"Acme", "GB"}).isDomestic());
            case "price" -> System.out.println(Prices.parse("$1,200.00"));
            default -> {
                Jobs jobs = new Jobs();
                jobs.warmUp();
                jobs.recount();
            }
        }
    }
}
