package city.parking;

class Level {
    static class Bay {
        Level level;
        boolean taken;

        @Override
        public String toString() {
            return "Bay on " + level;
        }
    }

    private final Bay[] bays;
    private final Bay entrance = new Bay();

    Level(int count) {
        bays = new Bay[count];
        entrance.level = this;
    }

    int free() {
        int free = 0;
        for (Bay bay : bays) {
            if (!bay.taken) free++;
        }
        return free;
    }

    @Override
    public String toString() {
        return "Level with " + entrance;
    }
}
