pub fn hex(level: u8) -> String {
    format!("#{:02x}", level)
}

pub fn level(hex: &str) -> u8 {
    u8::from_str_radix(hex, 16).unwrap()
}
