package edu.gradebook.model;

import java.util.ArrayList;
import java.util.List;

public class Student {
    private final int id;
    private final String name;
    private final String email;
    private final List<Integer> marks = new ArrayList<>();

    Student(int id, String name, String email) {
        this.id = id;
        this.name = name;
        this.email = email;
    }

    public String getEmail() {
        return email;
    }

    public double average() {
        return marks.stream().mapToInt(Integer::intValue).average().orElse(0);
    }

    public static class Builder {
        private int id;
        private String name;
        private String email;

        public Builder named(int id, String name) {
            this.id = id;
            this.name = name;
            return this;
        }

        public Builder email(String email) {
            this.email = email;
            return this;
        }

        public Student build() {
            return new Student(this.id, this.name, null);
        }
    }
}
