package city.parking;

class Tariff {
    int credit(Ticket ticket) {
        Integer minutes = (Integer) ticket.extras.get("minutes");
        return minutes * 3;
    }

    String district(String plate) {
        String clean = Plates.normalise(plate);
        return clean.substring(2, 6);
    }
}
