use crate::book::Book;
use crate::month;

pub fn month_name(number: u32) -> &'static str {
    month::NAMES[month::position(number)]
}

pub fn largest(book: &Book) -> f64 {
    let mut ratios = book.ratios();
    ratios.sort_by(|a, b| a.partial_cmp(b).unwrap());
    ratios[0]
}

pub fn category(book: &Book, name: &str) -> u32 {
    book.by_category[name]
}

pub fn percent(book: &Book) -> u8 {
    book.small_total() * 100
}

pub fn audit(book: &Book) {
    let sum: u32 = book.entries.iter().map(|e| e.1).sum();
    assert_eq!(sum, book.total, "the book does not balance");
}

pub fn weekly(book: &Book) -> u32 {
    book.total / month::weeks(30)
}
