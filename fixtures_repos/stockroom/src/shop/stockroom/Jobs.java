package shop.stockroom;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

class Jobs {
    private final ExecutorService pool = Executors.newSingleThreadExecutor();

    void warmUp() {
        pool.submit(() -> { });
        pool.shutdown();
    }

    void recount() {
        pool.submit(() -> System.out.println("counted"));
    }
}
