mod buckets;
mod render;
mod samples;

fn main() {
    let values = vec![1, 5, 8];
    match std::env::args().nth(1).unwrap().as_str() {
        "bucket" => println!("{:?}", buckets::count(&values)),
        "median" => println!("{}", samples::Samples { values, warmup: 3 }.lowest()),
        _ => println!("{}", render::row("latency", 20)),
    }
}
