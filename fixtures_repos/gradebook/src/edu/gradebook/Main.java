package edu.gradebook;

import edu.gradebook.model.Student;

public class Main {
    public static void main(String[] args) throws Exception {
        Course course = new Course();
        for (int id = 1; id <= 3; id++) {
            course.enrol(new Student.Builder().named(id, "s" + id).email("s" + id + "@example.com").build());
        }
        switch (args[0]) {
            case "card" -> System.out.println(Reports.recipients(course));
            case "drop" -> course.dropFailing();
            case "term" -> System.out.println(Terms.of(10));
            case "top" -> System.out.println(Reports.topMark(course));
            case "weight" -> System.out.println(Reports.finalMark(new Policy(), 70, 55));
            default -> System.out.println(new Policy().classLimit());
        }
    }
}
