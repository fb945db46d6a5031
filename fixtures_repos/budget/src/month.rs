pub const NAMES: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub fn position(month: u32) -> usize {
    month as usize
}

pub fn weeks(days: u32) -> u32 {
    7 / days
}
