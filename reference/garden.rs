//! Garden (Baekjoon 18809): every placement, simulated second by second as the statement tells it.
//!
//! 0 is lake, 1 is land, 2 is land that can take fluid. Each second, every fluid spreads to
//! side-adjacent land that no fluid has reached. A cell that both colours reach in the same second
//! becomes a flower and spreads nothing.

/// What a cell holds at the end of a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Water, which no fluid enters.
    Lake,
    /// Land that no fluid has reached.
    Land,
    /// Land that could have taken fluid at the start, and that no fluid has reached.
    Spot,
    /// Land that green reached first.
    Green,
    /// Land that red reached first.
    Red,
    /// Land that both colours reached in the same second.
    Flower,
}

/// The most flowers that any placement of `green` green and `red` red fluids gives.
pub fn solve(columns: usize, cells: &[i64], green: usize, red: usize) -> u32 {
    Garden::new(columns, cells).best_placement(green, red).0
}

/// The garden after 0, 1, 2, ... seconds of a best placement, row by row, until nothing spreads.
pub fn steps(columns: usize, cells: &[i64], green: usize, red: usize) -> Vec<Vec<Cell>> {
    let garden = Garden::new(columns, cells);
    let (_, placement) = garden.best_placement(green, red);
    let mut steps = Vec::new();
    garden.grow(&placement, |cells| steps.push(cells.to_vec()));
    steps
}

/// A cell's index and a colour, [`Cell::Green`] or [`Cell::Red`].
type Fluid = (usize, Cell);

struct Garden {
    cells: Vec<Cell>,
    /// For each cell, the cells that share a side with it, less the lakes.
    sides: Vec<Vec<usize>>,
}

impl Garden {
    fn new(columns: usize, cells: &[i64]) -> Self {
        let rows = cells.len() / columns;
        let sides_of = |at: usize| {
            let (row, column) = (at / columns, at % columns);
            let sides = [
                (row > 0).then(|| at - columns),
                (row + 1 < rows).then(|| at + columns),
                (column > 0).then(|| at - 1),
                (column + 1 < columns).then(|| at + 1),
            ];
            sides.into_iter().flatten().filter(|&side| cells[side] != 0).collect()
        };
        Self {
            cells: cells
                .iter()
                .map(|&v| [Cell::Lake, Cell::Land, Cell::Spot][v as usize])
                .collect(),
            sides: (0..cells.len()).map(sides_of).collect(),
        }
    }

    /// The most flowers, and the first placement that gives them.
    fn best_placement(&self, green: usize, red: usize) -> (u32, Vec<Fluid>) {
        let spots: Vec<_> =
            (0..self.cells.len()).filter(|&at| self.cells[at] == Cell::Spot).collect();
        let mut best: Option<(u32, Vec<Fluid>)> = None;
        each_placement(&spots, green, red, &mut Vec::new(), &mut |placement| {
            let flowers = self.grow(placement, |_| {});
            if best.as_ref().is_none_or(|(most, _)| flowers > *most) {
                best = Some((flowers, placement.to_vec()));
            }
        });
        best.expect("a valid garden has a spot for every fluid")
    }

    /// Lets one placement spread, showing the garden to `watch` each second. Returns its flowers.
    fn grow(&self, placement: &[Fluid], mut watch: impl FnMut(&[Cell])) -> u32 {
        let mut cells = self.cells.clone();
        let mut flowers = 0;
        let mut arriving = Vec::with_capacity(cells.len());
        let mut reached = Vec::with_capacity(cells.len());
        arriving.extend_from_slice(placement);
        while !arriving.is_empty() {
            // These cells were all dry a second ago, so any colour on them is from this second.
            for (at, colour) in arriving.drain(..) {
                match (cells[at], colour) {
                    (Cell::Land | Cell::Spot, _) => {
                        cells[at] = colour;
                        reached.push(at);
                    }
                    (Cell::Green, Cell::Red) | (Cell::Red, Cell::Green) => {
                        cells[at] = Cell::Flower;
                        flowers += 1;
                    }
                    _ => {}
                }
            }
            watch(&cells);

            // Older fluid has no dry land left beside it.
            for at in reached.drain(..).filter(|&at| cells[at] != Cell::Flower) {
                for &side in &self.sides[at] {
                    if matches!(cells[side], Cell::Land | Cell::Spot) {
                        arriving.push((side, cells[at]));
                    }
                }
            }
        }
        flowers
    }
}

/// Visits every way to add `green` green and `red` red fluids to `placed`, on different `spots`.
fn each_placement(
    spots: &[usize],
    green: usize,
    red: usize,
    placed: &mut Vec<Fluid>,
    visit: &mut impl FnMut(&[Fluid]),
) {
    if green + red == 0 {
        return visit(placed);
    }
    let Some((&spot, others)) = spots.split_first() else { return };
    if green > 0 {
        placed.push((spot, Cell::Green));
        each_placement(others, green - 1, red, placed, visit);
        placed.pop();
    }
    if red > 0 {
        placed.push((spot, Cell::Red));
        each_placement(others, green, red - 1, placed, visit);
        placed.pop();
    }
    each_placement(others, green, red, placed, visit);
}
