mod book;
mod month;
mod view;

use book::Book;

fn main() {
    let mut book = Book::default();
    book.import("rent,900");
    book.import("food,250");
    match std::env::args().nth(1).as_deref() {
        Some("1") => println!("{}", view::month_name(12)),
        Some("2") => println!("{}", view::largest(&book)),
        Some("3") => println!("{}", view::category(&book, "rent")),
        Some("4") => println!("{}", view::percent(&book)),
        Some("5") => view::audit(&book),
        _ => println!("{}", view::weekly(&book)),
    }
}
