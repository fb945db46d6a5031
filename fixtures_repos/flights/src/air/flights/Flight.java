package air.flights;

import java.util.List;

class Flight {
    private List<String> crew;

    void assign(List<String> crew) {
        this.crew = crew;
    }

    void addRelief(String name) {
        crew.add(name);
    }
}
