pub fn first(prices: &[u32]) -> u32 {
    *prices.first().unwrap()
}

#[test]
fn first_of_none() {
    first(&[]);
}
