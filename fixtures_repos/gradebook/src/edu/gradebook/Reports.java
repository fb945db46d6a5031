package edu.gradebook;

import edu.gradebook.model.Student;

public class Reports {
    static String recipients(Course course) {
        StringBuilder out = new StringBuilder();
        for (Student student : course.students()) {
            out.append(student.getEmail().toLowerCase()).append(';');
        }
        return out.toString();
    }

    static double topMark(Course course) {
        return course.best().get().average();
    }

    static int finalMark(Policy policy, int coursework, int exam) {
        return (coursework * policy.weightOf("coursework") + exam * policy.weightOf("exam")) / 100;
    }
}
