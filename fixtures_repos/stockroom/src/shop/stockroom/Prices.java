package shop.stockroom;

import java.math.BigDecimal;

class Prices {
    private static String digits(String text) {
        return text.replace("$", "");
    }

    static BigDecimal parse(String text) {
        return new BigDecimal(digits(text));
    }
}
