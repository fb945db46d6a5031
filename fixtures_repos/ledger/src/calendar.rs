const NAMES: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

fn month_index(date: &str) -> usize {
    date[5..7].parse().unwrap_or(1)
}

pub fn month_name(date: &str) -> &'static str {
    let index = month_index(date);
    NAMES[index]
}
