package city.parking;

final class Formats {
    static final String DAY = "yyyy-MM-dd";
    static final String STAMP = "yyyy-MM-dd hh:mm a";
}
