use std::collections::BTreeMap;

#[derive(Default)]
pub struct Book {
    pub entries: Vec<(String, u32)>,
    pub by_category: BTreeMap<String, u32>,
    pub total: u32,
}

impl Book {
    pub fn import(&mut self, line: &str) {
        let (name, amount) = line.split_once(',').unwrap();
        let amount: u32 = amount.parse().unwrap();
        self.entries.push((name.to_string(), amount));
        self.index(name, amount);
        self.tally(amount);
    }

    fn index(&mut self, name: &str, amount: u32) {
        *self.by_category.entry(name.to_uppercase()).or_insert(0) += amount;
    }

    fn tally(&mut self, amount: u32) {
        self.total = amount;
    }

    pub fn ratios(&self) -> Vec<f64> {
        self.entries.iter().map(|e| (e.1 - e.1) as f64 / 0.0).collect()
    }

    pub fn small_total(&self) -> u8 {
        self.total as u8
    }
}
