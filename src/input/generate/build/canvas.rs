//! The cells of one list while its rules are applied, changing its shape as little as they can.

use std::collections::VecDeque;

use crate::input::case::{border, neighbours};
use crate::input::description::{Interval, Set};
use crate::input::generate::Entropy;
use crate::input::generate::shapes::grids::GridFigure;
use crate::input::generate::shapes::{numbers, places};

#[derive(Clone, Copy)]
pub struct Layout {
    pub rows: usize,
    pub columns: usize,
    pub is_grid: bool,
}

impl Layout {
    pub fn row(len: usize) -> Self {
        Self { rows: 1, columns: len, is_grid: false }
    }

    pub fn grid(rows: usize, columns: usize) -> Self {
        Self { rows, columns, is_grid: true }
    }

    pub fn len(self) -> usize {
        self.rows * self.columns
    }

    pub fn border(self) -> Vec<usize> {
        (0..self.rows)
            .flat_map(|row| {
                border(row, self.rows, self.columns).map(move |column| row * self.columns + column)
            })
            .collect()
    }

    pub fn diagonal(self) -> Vec<usize> {
        (0..self.rows.min(self.columns)).map(|row| row * self.columns + row).collect()
    }

    /// Puts a margin around the cells of a smaller grid.
    pub fn framed<T: Copy>(self, inner: Vec<T>, margin: usize, filler: T) -> Vec<T> {
        if margin == 0 {
            return inner;
        }
        let mut cells = vec![filler; self.len()];
        for (row, inner) in
            cells.chunks_mut(self.columns).skip(margin).zip(inner.chunks(self.columns - 2 * margin))
        {
            row[margin..][..inner.len()].copy_from_slice(inner);
        }
        cells
    }
}

pub struct Canvas {
    pub layout: Layout,
    pub cells: Vec<i64>,
    figure: Option<GridFigure>,
    /// The cells that an earlier rule relies on. Empty until there is one.
    fixed: Vec<bool>,
    is_symmetric: bool,
}

impl Canvas {
    pub fn new(layout: Layout, cells: Vec<i64>, figure: Option<GridFigure>) -> Self {
        Self { layout, cells, figure, fixed: Vec::new(), is_symmetric: false }
    }

    fn is_fixed(&self, cell: usize) -> bool {
        self.fixed.get(cell) == Some(&true)
    }

    pub fn fixed_cells(&self) -> Vec<bool> {
        (0..self.cells.len()).map(|cell| self.is_fixed(cell)).collect()
    }

    /// The cell that must equal this one.
    fn twin(&self, cell: usize) -> usize {
        let side = self.layout.columns;
        if self.is_symmetric { cell % side * side + cell / side } else { cell }
    }

    pub fn mirror(&mut self) {
        self.is_symmetric = self.layout.is_grid && self.layout.rows == self.layout.columns;
        (0..self.cells.len())
            .for_each(|cell| self.cells[cell] = self.cells[cell.min(self.twin(cell))]);
    }

    pub fn fix(&mut self, cell: usize, value: i64) {
        self.fixed.resize(self.cells.len(), false);
        for cell in [cell, self.twin(cell)] {
            (self.cells[cell], self.fixed[cell]) = (value, true);
        }
    }

    /// Brings the number of cells in `counted` into `range`. Marks get a number and places of their own.
    pub fn meet_count(
        &mut self,
        entropy: &mut Entropy,
        counted: &Set,
        others: &Set,
        range: Interval,
        is_mark: bool,
        shaped: bool,
    ) {
        let (len, mut count) = (self.cells.len(), counted.count(&self.cells));
        let (least, most) = range.saturate();
        let target = match (is_mark, shaped) {
            (true, true) => numbers::any(entropy, &Set::range(least, most)),
            (true, false) => numbers::uniform(entropy, &Set::range(least, most)),
            (false, _) => (count as i64).clamp(least, most),
        } as usize;
        let (adds, paint) = if target > count { (true, counted) } else { (false, others) };
        if target != count && !paint.is_empty() {
            let wanted = target.abs_diff(count);
            let Layout { rows, columns, .. } = self.layout;
            let figure =
                self.figure.get_or_insert_with(|| GridFigure::new(rows, columns, |_, _| true));
            let preferred =
                if shaped && adds { places::places(entropy, figure, wanted) } else { Vec::new() };
            let (mut preferred, mut in_turn) = (preferred.into_iter(), 0..len);
            let mut random = 0..8 + 4 * wanted;
            entropy.bulk(wanted, |entropy| {
                while (count < target) == adds && count != target {
                    let Some(cell) = preferred
                        .next()
                        .or_else(|| random.next().map(|_| entropy.below(len)))
                        .or_else(|| in_turn.next())
                    else {
                        break;
                    };
                    let changed = 1 + usize::from(self.twin(cell) != cell);
                    let overshoots = if adds {
                        count + changed > most as usize
                    } else {
                        count < least as usize + changed
                    };
                    if !self.is_fixed(cell)
                        && counted.contains(self.cells[cell]) != adds
                        && !overshoots
                    {
                        self.fix(cell, numbers::uniform(entropy, paint));
                        count = if adds { count + changed } else { count - changed };
                    }
                }
            });
        }
        if !is_mark {
            let mut needed = 0..least;
            for cell in 0..len {
                if counted.contains(self.cells[cell]) && needed.next().is_some() {
                    self.fix(cell, self.cells[cell]);
                }
                if needed.is_empty() {
                    break;
                }
            }
        }
    }

    /// Brings the sum into `range`, by moving all free cells towards one end of `set` in proportion.
    pub fn meet_sum(&mut self, entropy: &mut Entropy, set: &Set, range: Interval, distinct: bool) {
        let sum: i128 = self.cells.iter().map(|&cell| i128::from(cell)).sum();
        let excess = sum - sum.clamp(range.low, range.high.max(range.low));
        let mut free: Vec<usize> =
            (0..self.cells.len()).filter(|&cell| !self.is_fixed(cell)).collect();
        if excess == 0 || self.is_symmetric {
            return;
        }
        let lowers = excess > 0;
        if distinct {
            // Nearest the end first: each cell can go as far as one short of the cell before it.
            free.sort_unstable_by_key(
                |&cell| if lowers { self.cells[cell] } else { -self.cells[cell] },
            );
        } else {
            entropy.bulk(free.len(), |entropy| entropy.shuffle(&mut free));
        }
        let end = |rank: usize| {
            let rank = if distinct { (rank as u64).min(set.size() - 1) } else { 0 };
            set.nth(if lowers { rank } else { set.size() - 1 - rank })
        };
        let slack = |cells: &[i64], rank: usize| i128::from(cells[free[rank]].abs_diff(end(rank)));
        let total: i128 = (0..free.len()).map(|rank| slack(&self.cells, rank)).sum();
        let (all, mut left) = (excess.abs().min(total), excess.abs());
        let proportional =
            |slack: i128| (slack as f64 * (all as f64 / total.max(1) as f64)) as i128;
        // Rounding leaves a little, which goes one at a time, and then wherever it can.
        for step in [&proportional as &dyn Fn(i128) -> i128, &|_| 1, &|slack| slack] {
            for (rank, &cell) in free.iter().enumerate() {
                let slack = slack(&self.cells, rank);
                let moved = step(slack).min(slack).min(left) as i64;
                let cell = &mut self.cells[cell];
                let value = set.nearest(if lowers { *cell - moved } else { *cell + moved });
                left -= i128::from(value.abs_diff(*cell));
                left = left.max(0);
                *cell = value;
            }
        }
    }

    /// Joins the cells of one kind. It only swaps cells, so every count stays as it is.
    pub fn gather(&mut self, entropy: &mut Entropy, kind: &Set, pinned: &[bool]) {
        let own: Vec<usize> =
            (0..self.cells.len()).filter(|&cell| kind.contains(self.cells[cell])).collect();
        let any = own.get(entropy.below(own.len()));
        let Some(&seed) = own.iter().find(|&&cell| pinned[cell]).or(any) else { return };
        let (mut is_seen, mut is_inside) =
            (vec![false; self.cells.len()], vec![false; self.cells.len()]);
        // What is joined already comes first. A gap is crossed at a random place on the shore.
        let (mut joined, mut shore, mut filled) = (vec![seed], Vec::new(), Vec::new());
        is_seen[seed] = true;
        entropy.bulk(own.len(), |entropy| {
            for _ in 0..own.len() {
                let cross =
                    || (!shore.is_empty()).then(|| shore.swap_remove(entropy.below(shore.len())));
                let Some(cell) = joined.pop().or_else(cross) else { break };
                is_inside[cell] = true;
                filled.extend((!kind.contains(self.cells[cell])).then_some(cell));
                for next in neighbours(cell, self.layout.columns, self.cells.len()) {
                    match (
                        std::mem::replace(&mut is_seen[next], true),
                        kind.contains(self.cells[next]),
                    ) {
                        (false, true) => joined.push(next),
                        (false, false) if !pinned[next] => shore.push(next),
                        _ => {}
                    }
                }
            }
        });
        let strays = own.into_iter().filter(|&cell| !is_inside[cell] && !pinned[cell]);
        strays.zip(filled).for_each(|(stray, gap)| self.cells.swap(stray, gap));
    }

    /// Opens as few walls as will join two cells.
    pub fn connect(&mut self, from: usize, to: usize, wall: i64, floor: i64) {
        let mut before = vec![usize::MAX; self.cells.len()];
        let mut queue = VecDeque::from([from]);
        before[from] = from;
        while let Some(cell) = queue.pop_front().filter(|&cell| cell != to) {
            for next in neighbours(cell, self.layout.columns, self.cells.len()) {
                let is_wall = self.cells[next] == wall;
                if before[next] == usize::MAX && !(is_wall && self.is_fixed(next)) {
                    before[next] = cell;
                    if is_wall { queue.push_back(next) } else { queue.push_front(next) }
                }
            }
        }
        for cell in std::iter::successors(Some(to), |&cell| {
            Some(before[cell]).filter(|&previous| cell != from && previous != usize::MAX)
        }) {
            if self.cells[cell] == wall && !self.is_fixed(cell) {
                self.fix(cell, floor);
            }
        }
    }
}

/// Moves equal cells apart and keeps their order, if `set` has room for them all.
pub fn make_distinct(cells: &mut [i64], set: &Set) {
    let Some(spare) = set.size().checked_sub(cells.len() as u64) else { return };
    let mut sorted: Vec<(u64, usize)> =
        cells.iter().map(|&cell| set.position(set.nearest(cell))).zip(0..).collect();
    sorted.sort_unstable();
    let mut next = 0;
    for (rank, (position, cell)) in (0..).zip(sorted) {
        let position = position.max(next).min(spare + rank);
        (cells[cell], next) = (set.nth(position), position + 1);
    }
}
