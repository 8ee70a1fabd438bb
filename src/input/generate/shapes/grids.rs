//! Grids: a figure on a ground, each painted with its own values.

use super::{lists, numbers};
use crate::input::case::graph::spread;
use crate::input::case::neighbours;
use crate::input::description::Set;
use crate::input::generate::Entropy;

/// Which cells belong to the figure, row by row.
#[derive(Clone)]
pub struct GridFigure {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<bool>,
}

type GridShape = fn(&mut Entropy, usize, usize) -> GridFigure;

const SHAPES: [GridShape; 12] = [
    scattered,
    scattered,
    scattered,
    solid,
    blobs,
    boxes,
    rings,
    stripes,
    checkerboard,
    snake,
    spiral,
    maze,
];

impl GridFigure {
    pub fn new(rows: usize, columns: usize, mut has: impl FnMut(usize, usize) -> bool) -> Self {
        let mut cells = Vec::with_capacity(rows * columns);
        (0..rows).for_each(|row| cells.extend((0..columns).map(|column| has(row, column))));
        Self { rows, columns, cells }
    }

    fn has(&self, row: usize, column: usize) -> bool {
        self.cells[row * self.columns + column]
    }

    /// The cells that can be walked to from `start` without changing sides, nearest first, each with the one before it.
    pub fn walk_from(&self, start: usize) -> Vec<(usize, usize)> {
        let alike = |cell| {
            neighbours(cell, self.columns, self.cells.len())
                .filter(|&next| self.cells[next] == self.cells[start])
        };
        spread(self.cells.len(), [start], alike)
    }

    /// One end of a longest walk through the figure.
    pub fn far_end(&self, entropy: &mut Entropy) -> usize {
        let from = entropy.below(self.cells.len());
        let start =
            (from..self.cells.len()).chain(0..from).find(|&cell| self.cells[cell]).unwrap_or(from);
        self.walk_from(start).last().map_or(start, |&(end, _)| end)
    }
}

/// The cells of a grid that is not empty, and the figure that they show.
pub fn grid(
    entropy: &mut Entropy,
    set: &Set,
    rows: usize,
    columns: usize,
) -> (Vec<i64>, GridFigure) {
    let shape = entropy.pick(&SHAPES);
    let mut figure = entropy.bulk(rows * columns, |entropy| match entropy.one_in(2) {
        true => shape(entropy, rows, columns),
        false => {
            let turned = shape(entropy, columns, rows);
            GridFigure::new(rows, columns, |row, column| turned.has(column, row))
        }
    });
    vary(entropy, &mut figure);
    let mut cells = entropy.bulk(rows * columns, |entropy| paint(entropy, set, &figure));
    lists::outliers(entropy, set, &mut cells);
    (cells, figure)
}

/// Flips, mirrors, or combines with a second figure.
fn vary(entropy: &mut Entropy, figure: &mut GridFigure) {
    let (rows, columns) = (figure.rows, figure.columns);
    match entropy.below(12) {
        0 | 1 => figure.cells.reverse(),
        2 => {
            *figure = GridFigure::new(rows, columns, |row, column| {
                figure.has(row, column.min(columns - 1 - column))
            })
        }
        3 => {
            *figure = GridFigure::new(rows, columns, |row, column| {
                figure.has(row.min(rows - 1 - row), column.min(columns - 1 - column))
            })
        }
        4 | 5 => {
            let shape = entropy.pick(&SHAPES);
            let other = entropy.bulk(rows * columns, |entropy| shape(entropy, rows, columns));
            let adds = entropy.one_in(2);
            figure
                .cells
                .iter_mut()
                .zip(other.cells)
                .for_each(|(cell, other)| *cell = if adds { *cell | other } else { *cell & other });
        }
        _ => {}
    }
}

fn paint(entropy: &mut Entropy, set: &Set, figure: &GridFigure) -> Vec<i64> {
    let len = figure.cells.len();
    let ends = if entropy.one_in(2) { [set.low, set.high] } else { [set.high, set.low] };
    let ink = if entropy.one_in(2) { ends[0] } else { numbers::uniform(entropy, set) };
    let others = Some(set.without(&Set::range(ink, ink)))
        .filter(|others| !others.is_empty())
        .unwrap_or(set.clone());
    let plain_ground =
        others.nearest(if entropy.one_in(2) { ends[1] } else { numbers::uniform(entropy, set) });
    let (drawn, ground) = match entropy.below(if set.size() > 2 { 8 } else { 1 }) {
        0..=2 => {
            return figure.cells.iter().map(|&has| if has { ink } else { plain_ground }).collect();
        }
        3 => return lists::list(entropy, set, len),
        4 => (vec![ink; len], lists::list(entropy, &others, len)),
        5 => (lists::list(entropy, &others, len), vec![ink; len]),
        6 if set.size() > 10 => (slope(entropy, set, figure), vec![ends[0]; len]),
        _ => return lists::uniform(entropy, set, len),
    };
    (0..len).map(|cell| if figure.cells[cell] { drawn[cell] } else { ground[cell] }).collect()
}

/// Values that rise step by step along the figure, which makes long monotone paths.
fn slope(entropy: &mut Entropy, set: &Set, figure: &GridFigure) -> Vec<i64> {
    let mut heights = vec![0; figure.cells.len()];
    for (cell, before) in figure.walk_from(figure.far_end(entropy)) {
        heights[cell] = heights[before] + 1;
    }
    heights.into_iter().map(|height: u64| set.nth(height.min(set.size() - 1))).collect()
}

fn scattered(entropy: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    let sixteenths = entropy.between(1, 15);
    GridFigure::new(rows, columns, |_, _| entropy.below(16) < sixteenths)
}

fn solid(_: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    GridFigure::new(rows, columns, |_, _| true)
}

/// Diamonds.
fn blobs(entropy: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    let blob =
        |_| (entropy.below(rows), entropy.below(columns), entropy.some(rows.max(columns) / 2));
    let blobs: Vec<_> = (0..1 + (rows + columns).ilog2().min(6)).map(blob).collect();
    GridFigure::new(rows, columns, |row, column| {
        blobs.iter().any(|&(r, c, radius)| row.abs_diff(r) + column.abs_diff(c) <= radius)
    })
}

/// Rectangles, some of them hollow.
fn boxes(entropy: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    let mut figure = GridFigure::new(rows, columns, |_, _| false);
    for _ in 0..entropy.between(1, 5) {
        let (top, left) = (entropy.below(rows), entropy.below(columns));
        let (bottom, right) = (entropy.between(top, rows - 1), entropy.between(left, columns - 1));
        let hollow = entropy.one_in(2);
        for row in top..=bottom {
            for column in left..=right {
                figure.cells[row * columns + column] =
                    !hollow || [top, bottom].contains(&row) || [left, right].contains(&column);
            }
        }
    }
    figure
}

fn depth(row: usize, column: usize, rows: usize, columns: usize) -> usize {
    row.min(column).min(rows - 1 - row).min(columns - 1 - column)
}

/// Tells which of a run of lines are drawn: so many on, then so many off.
fn bands(entropy: &mut Entropy, lines: usize) -> impl Fn(usize) -> bool + use<> {
    let (on, off) = (entropy.some(lines / 3), entropy.some(lines / 3));
    let (on, off) = entropy.pick(&[(1, 1), (2, 1), (on, 1), (on, off)]);
    move |line| line % (on + off) < on
}

fn rings(entropy: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    let drawn = bands(entropy, rows.min(columns));
    GridFigure::new(rows, columns, |row, column| drawn(depth(row, column, rows, columns)))
}

fn stripes(entropy: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    let (drawn, slant) = (bands(entropy, rows), entropy.pick(&[0, 0, 0, 1]));
    GridFigure::new(rows, columns, |row, column| drawn(row + slant * column))
}

fn checkerboard(entropy: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    let (drawn, is_lattice) = (bands(entropy, rows.min(columns)), entropy.one_in(3));
    GridFigure::new(rows, columns, |row, column| {
        if is_lattice { drawn(row) || drawn(column) } else { drawn(row) == drawn(column) }
    })
}

fn snake(_: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    GridFigure::new(rows, columns, |row, column| {
        row % 2 == 0 || column == if row % 4 == 1 { columns - 1 } else { 0 }
    })
}

fn spiral(_: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    // Nested rings, each cut below its first corner and bridged to the next.
    GridFigure::new(rows, columns, |row, column| {
        let depth = depth(row, column, rows, columns);
        depth.is_multiple_of(2) != (row == depth + 1 && column == depth)
    })
}

/// A depth-first maze, whose corridors are long.
fn maze(entropy: &mut Entropy, rows: usize, columns: usize) -> GridFigure {
    let mut figure = GridFigure::new(rows, columns, |row, column| row + column == 0);
    let (wide, rooms) = (columns.div_ceil(2), rows.div_ceil(2) * columns.div_ceil(2));
    let cell = |room: usize| room / wide * 2 * columns + room % wide * 2;
    let (mut path, mut unseen) = (vec![0], Vec::new());
    while let Some(&room) = path.last() {
        unseen.clear();
        unseen.extend(neighbours(room, wide, rooms).filter(|&next| !figure.cells[cell(next)]));
        if unseen.is_empty() {
            path.pop();
            continue;
        }
        let next = entropy.pick(&unseen);
        figure.cells[cell(next)] = true;
        figure.cells[cell(room).midpoint(cell(next))] = true;
        path.push(next);
    }
    figure
}
