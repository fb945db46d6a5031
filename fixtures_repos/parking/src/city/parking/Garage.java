package city.parking;

import java.util.ArrayList;
import java.util.List;

public class Garage {
    static class Ledger {
        final List<String> entries = new ArrayList<>();
    }

    private Ledger ledger;

    public Garage() {
        Ledger ledger = new Ledger();
        ledger.entries.add("opened");
    }

    public void admit(String plate) {
        ledger.entries.add(plate);
    }
}
