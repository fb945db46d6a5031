package air.flights;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

class Fares {
    record Fare(String cabin, int cents) {}

    private final List<Fare> fares = new ArrayList<>();

    void update(String cabin, int cents) {
        fares.add(new Fare(cabin, cents));
    }

    Map<String, Integer> table() {
        return fares.stream().collect(Collectors.toMap(Fare::cabin, Fare::cents));
    }
}
