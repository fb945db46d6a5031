use std::collections::HashMap;

pub struct Account {
    pub code: String,
    pub name: String,
    pub balance: u64,
}

#[derive(Default)]
pub struct Book {
    by_code: HashMap<String, Account>,
}

impl Book {
    pub fn open(&mut self, account: Account) {
        self.by_code.insert(account.name.clone(), account);
    }

    pub fn balance(&self, code: &str) -> u64 {
        self.by_code[code].balance
    }
}

fn fee(amount: u64, percent: u64) -> u64 {
    amount * percent
}

pub fn refund(amount: u64) -> u64 {
    let kept = fee(amount, 3);
    amount - kept
}
