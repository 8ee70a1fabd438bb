//! Cheese (Baekjoon 2636), simulated hour by hour as the statement tells it.
//!
//! 1 is cheese. Outside air is every 0 joined to the border through side-adjacent 0s. Each hour,
//! all cheese beside outside air melts at once.

/// What a cell holds during one hour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Empty, and joined to the border.
    Air,
    /// Empty, but enclosed by cheese.
    Hole,
    /// Cheese that outlasts this hour.
    Cheese,
    /// Cheese beside outside air, gone when this hour ends.
    Melting,
}

/// The hours until no cheese is left, and the number of cells that melted in the last of them.
pub fn solve(columns: usize, cells: &[i64]) -> (u32, u32) {
    let mut board = Board::new(columns, cells);
    let (mut hours, mut melted) = (0, 0);
    while board.has_cheese() {
        melted = board.pass_an_hour();
        hours += 1;
    }
    (hours, melted)
}

/// The board after 0, 1, 2, ... hours, row by row. The last one is all air.
pub fn steps(columns: usize, cells: &[i64]) -> Vec<Vec<Cell>> {
    let mut board = Board::new(columns, cells);
    let mut steps = vec![board.cells.clone()];
    while board.has_cheese() {
        board.pass_an_hour();
        steps.push(board.cells.clone());
    }
    steps
}

struct Board {
    rows: usize,
    columns: usize,
    cells: Vec<Cell>,
}

impl Board {
    fn new(columns: usize, cells: &[i64]) -> Self {
        let rows = cells.len() / columns;
        let cells = cells.iter().map(|&v| if v == 1 { Cell::Cheese } else { Cell::Hole }).collect();
        let mut board = Self { rows, columns, cells };
        board.let_air_into(board.border());
        board
    }

    fn has_cheese(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::Cheese | Cell::Melting))
    }

    /// Returns how many cells melted.
    fn pass_an_hour(&mut self) -> u32 {
        let melted: Vec<_> =
            (0..self.cells.len()).filter(|&at| self.cells[at] == Cell::Melting).collect();
        let count = melted.len() as u32;
        self.let_air_into(melted);
        count
    }

    /// Air fills `open` and every hole joined to it, and the cheese that it touches starts to melt.
    fn let_air_into(&mut self, mut open: Vec<usize>) {
        for &at in &open {
            self.cells[at] = Cell::Air;
        }
        while let Some(at) = open.pop() {
            for side in self.sides(at).into_iter().flatten() {
                match self.cells[side] {
                    Cell::Hole => {
                        self.cells[side] = Cell::Air;
                        open.push(side);
                    }
                    Cell::Cheese => self.cells[side] = Cell::Melting,
                    Cell::Air | Cell::Melting => {}
                }
            }
        }
    }

    fn border(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&at| self.sides(at).contains(&None)).collect()
    }

    /// The cells above, below, left and right, where the board has them.
    fn sides(&self, at: usize) -> [Option<usize>; 4] {
        let (row, column) = (at / self.columns, at % self.columns);
        [
            (row > 0).then(|| at - self.columns),
            (row + 1 < self.rows).then(|| at + self.columns),
            (column > 0).then(|| at - 1),
            (column + 1 < self.columns).then(|| at + 1),
        ]
    }
}
