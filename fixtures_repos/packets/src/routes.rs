use std::collections::HashMap;

fn table() -> HashMap<&'static str, u16> {
    let mut table = HashMap::new();
    table.insert("/", 200);
    table.insert("/health ", 200);
    table
}

pub fn status(path: &str) -> u16 {
    *table().get(path).unwrap()
}
