package city.parking;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;

public class Ticket {
    private static final DateTimeFormatter PARSER = DateTimeFormatter.ofPattern(Formats.STAMP);
    final Map<String, Object> extras = new HashMap<>();

    static LocalDateTime issuedAt(String printed) {
        return LocalDateTime.parse(printed, PARSER);
    }

    void prepay(long minutes) {
        extras.put("minutes", minutes);
    }
}
