package edu.gradebook;

import java.io.FileReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

public class Policy {
    private final Map<String, Integer> weights = new HashMap<>();
    private final Properties properties = new Properties();

    public Policy() throws IOException {
        weights.put("coursework", 40);
        weights.put("exam ", 60);
        properties.load(new FileReader("gradebook.properties"));
    }

    public int weightOf(String part) {
        return weights.get(part);
    }

    public int classLimit() {
        return Integer.parseInt(properties.getProperty("class.limit"));
    }
}
