package edu.gradebook;

public class Terms {
    enum Term { SPRING, AUTUMN }

    static String nameFor(int month) {
        return month < 7 ? "SPRING" : "FALL";
    }

    static Term of(int month) {
        return Term.valueOf(nameFor(month));
    }
}
