package air.flights;

import java.util.List;

public class Cli {
    public static void main(String[] args) {
        switch (args[0]) {
            case "seat" -> new Seats().reserve("12C");
            case "fares" -> {
                Fares fares = new Fares();
                fares.update("economy", 9000);
                fares.update("economy", 9500);
                System.out.println(fares.table());
            }
            case "crew" -> {
                Flight flight = new Flight();
                flight.assign(List.of("c1", "c2"));
                flight.addRelief("c3");
            }
            case "load" -> {
                Aircraft aircraft = new Aircraft();
                aircraft.configure(180);
                System.out.println(aircraft.loadPercent(90));
            }
            default -> {
                Gates gates = new Gates();
                gates.reopenAll();
                System.out.println(gates.allocate());
            }
        }
    }
}
