pub struct Samples {
    pub values: Vec<usize>,
    pub warmup: usize,
}

impl Samples {
    fn steady(&self) -> Vec<usize> {
        self.values.iter().copied().skip(self.warmup).collect()
    }

    pub fn lowest(&self) -> usize {
        self.steady().into_iter().min().unwrap()
    }
}
