package city.parking;

class Plates {
    static String normalise(String raw) {
        return raw.replaceAll("[^A-Z]", "");
    }
}
