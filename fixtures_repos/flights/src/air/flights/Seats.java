package air.flights;

class Seats {
    private final boolean[][] taken = new boolean[30][6];

    static int column(String seat) {
        return seat.charAt(seat.length() - 1) - '0';
    }

    static int row(String seat) {
        return Integer.parseInt(seat.substring(0, seat.length() - 1)) - 1;
    }

    void reserve(String seat) {
        taken[row(seat)][column(seat)] = true;
    }
}
