package shop.stockroom;

class Supplier {
    private String name;
    private String country;

    void setName(String name) { this.name = name; }

    void setCountry(String country) { this.country = country; }

    boolean isDomestic() {
        return country.equals("GB");
    }
}
