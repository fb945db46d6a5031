package city.parking;

public class App {
    public static void main(String[] args) {
        Ticket ticket = new Ticket();
        ticket.prepay(30);
        switch (args[0]) {
            case "gate" -> new Garage().admit("AB12 CDE");
            case "stamp" -> System.out.println(Ticket.issuedAt("2025-06-01 14:30"));
            case "plate" -> System.out.println(new Tariff().district("AB12 CDE"));
            case "attr" -> System.out.println(new Tariff().credit(ticket));
            case "bays" -> System.out.println(new Level(20).free());
            default -> System.out.println(new Level(20));
        }
    }
}
