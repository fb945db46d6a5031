package shop;

public class Till implements AutoCloseable {
    int share(int amount, int people) {
        return amount / people;
    }

    public void close() {
        throw new IllegalStateException("drawer is open");
    }

    public static void main(String[] args) {
        try (Till till = new Till()) {
            till.share(4, args.length);
        }
    }
}
