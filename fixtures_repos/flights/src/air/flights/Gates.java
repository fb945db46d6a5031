package air.flights;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

class Gates {
    private final Deque<String> free = new ArrayDeque<>(List.of("A1", "A2"));
    private final Deque<String> closed = new ArrayDeque<>();

    void reopenAll() {
        free.addAll(closed);
        free.clear();
    }

    String allocate() {
        return free.removeFirst();
    }
}
