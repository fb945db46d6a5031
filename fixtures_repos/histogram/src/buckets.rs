pub const BUCKETS: usize = 4;

fn bucket_of(value: usize, max: usize) -> usize {
    value * BUCKETS / max
}

pub fn count(values: &[usize]) -> [usize; BUCKETS] {
    let max = *values.iter().max().unwrap_or(&1);
    let mut counts = [0; BUCKETS];
    for &value in values {
        counts[bucket_of(value, max)] += 1;
    }
    counts
}
