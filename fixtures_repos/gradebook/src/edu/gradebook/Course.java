package edu.gradebook;

import edu.gradebook.model.Student;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public class Course {
    private final List<Student> students = new ArrayList<>();

    public void enrol(Student student) {
        students.add(student);
    }

    public List<Student> students() {
        return students;
    }

    public void dropFailing() {
        for (Student student : students) {
            if (student.average() < 40) {
                students.remove(student);
            }
        }
    }

    public Optional<Student> best() {
        return students.stream().filter(s -> s.average() > 100).findFirst();
    }
}
