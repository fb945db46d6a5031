fn label_width(label: &str) -> usize {
    label.len() * 4
}

pub fn row(label: &str, columns: usize) -> String {
    let room = columns - label_width(label);
    format!("{label}{}", "#".repeat(room))
}
