mod accounts;
mod calendar;
mod import;

use accounts::{Account, Book};

fn main() {
    let mut book = Book::default();
    book.open(Account { code: "1000".into(), name: "Cash".into(), balance: 250 });
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "amount" => println!("{}", import::row("2025-12-01,rent,90000").cents()),
        "balance" => println!("{}", book.balance("1000")),
        "month" => println!("{}", calendar::month_name("2025-12-01")),
        _ => println!("{}", accounts::refund(500)),
    }
}
