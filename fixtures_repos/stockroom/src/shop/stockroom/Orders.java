package shop.stockroom;

class Orders {
    static int looseUnits(int ordered) {
        int packs = (ordered + 11) / 12;
        return ordered - packs * 12;
    }

    static void place(Shelf shelf, int ordered) {
        shelf.reserve(looseUnits(ordered));
    }
}
