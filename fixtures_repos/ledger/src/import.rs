pub struct Row {
    pub amount: String,
}

pub fn row(line: &str) -> Row {
    let last = line.split(';').last().unwrap_or("");
    Row { amount: last.to_string() }
}

impl Row {
    pub fn cents(&self) -> u64 {
        self.amount.parse().expect("amount is a whole number")
    }
}
