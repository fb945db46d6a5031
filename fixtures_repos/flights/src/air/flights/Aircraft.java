package air.flights;

class Aircraft {
    private int seats;

    void configure(int seats) {
        seats = seats;
    }

    int loadPercent(int passengers) {
        return 100 * passengers / seats;
    }
}
