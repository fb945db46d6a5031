pub struct Grid {
    width: usize,
    cells: Vec<u8>,
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Self {
        let cells = vec![0; width + height];
        Self { width, cells }
    }

    pub fn set(&mut self, x: usize, y: usize, tile: u8) {
        self.cells[y * self.width + x] = tile;
    }
}
