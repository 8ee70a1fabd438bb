//! Passes that move values towards zero. Rebuilding stops each at the edge of its domain.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, UnsignedAbs};

use super::{Gained, Shrinker};
use crate::input::case::{ABSENT, Case};
use crate::input::description::{Kind, Number, VarId};
use crate::input::edit::Draft;

/// Moves that cost runs for each cell, or for each pair, are kept to this many cells.
const MANY: usize = 64;
const FEW: usize = 8;
/// Numbers up to this are tried one by one.
const SMALL: i64 = 24;

type Slot = (VarId, usize);

const ZERO: Number = Number::Int(0);

impl Shrinker<'_> {
    /// Counts change only with their lists, and shapes have passes of their own.
    fn variables(&self) -> Vec<VarId> {
        let syntax = self.best.syntax();
        let lengths = syntax
            .fields()
            .into_iter()
            .flat_map(|(_, field)| &field.lengths)
            .chain(syntax.blocks.iter().flat_map(|block| &block.rounds));
        let counts = |var| {
            lengths.clone().any(|length| matches!(length, crate::input::description::Length::Exact(exact) if exact.as_variable() == Some(var)))
        };
        (0..syntax.variables.len()).filter(|&var| !counts(var) && !syntax.is_shape(var)).collect()
    }

    fn floor(&self, var: VarId) -> Number {
        self.generator.plan.floor(var)
    }

    /// The cells that could be simpler.
    fn cells(&self, var: VarId) -> Vec<Slot> {
        let (floor, cells) = (self.floor(var), &self.best.columns[var].cells);
        (0..cells.len())
            .filter(|&cell| cells[cell] != ABSENT && self.best.value(var, cell) != floor)
            .map(|cell| (var, cell))
            .collect()
    }

    fn numeric_cells(&self) -> Vec<Slot> {
        self.variables()
            .into_iter()
            .filter(|&var| self.best.syntax().variables[var].is_numeric())
            .flat_map(|var| self.cells(var))
            .collect()
    }

    fn assign(&mut self, changes: impl IntoIterator<Item = (Slot, Number)>) -> Gained {
        let mut draft = Draft::new(&self.best);
        for ((var, cell), number) in changes {
            if cell < self.best.columns[var].cells.len() {
                draft.set(var, cell, number);
            }
        }
        self.attempt(&draft)
    }

    fn value(&self, (var, cell): Slot) -> Option<Number> {
        self.best.columns[var].cells.get(cell).map(|_| self.best.value(var, cell))
    }

    /// Moves some cells by one distance, as far as the failure lasts: `towards` zero, and `away` from it.
    fn slide(&mut self, towards: &[Slot], away: &[Slot]) -> Gained {
        let Some(start) =
            towards.iter().chain(away).map(|&cell| self.value(cell)).collect::<Option<Vec<_>>>()
        else {
            return Some(false);
        };
        let scale = start.iter().map(Number::scale).max().unwrap_or(0);
        let room = |(index, &(var, _)): (usize, &Slot)| {
            let (low, high) = self.best.syntax().variables[var].range.saturate();
            let limit = if index < towards.len() {
                self.floor(var)
            } else {
                Number::Int(if start[index] < ZERO { low } else { high })
            };
            (&start[index] - &limit).floor_at(scale).abs()
        };
        let all = towards.iter().chain(away).enumerate().map(room).min().unwrap_or(IBig::ZERO);
        let (before, original) = (self.best.size(), self.best.clone());
        // Tries with `left` of the way still to go. Edits start from the original, whose cells these are.
        let mut attempt = |left: &IBig| {
            let (step, mut draft) = (Number::new(&all - left, scale), Draft::new(&original));
            for (index, (&(var, cell), value)) in towards.iter().chain(away).zip(&start).enumerate()
            {
                draft.set(
                    var,
                    cell,
                    if (*value < ZERO) == (index < towards.len()) {
                        value + &step
                    } else {
                        value - &step
                    },
                );
            }
            if *left < IBig::ZERO || *left >= all || self.best.size() < before {
                Some(false)
            } else {
                self.attempt(&draft)
            }
        };
        for left in 0..3 {
            if attempt(&left.into())? {
                return Some(true);
            }
        }
        // If neither a small step nor a halving fails, this is as far as it goes. Two keeps the parity.
        let mut failing = all.clone();
        for left in [&all - 1, &all - 2, &all / 2] {
            if attempt(&left)? {
                failing = left;
                break;
            }
        }
        let (gained, mut passing) = (failing < all, IBig::from(2));
        while gained && &failing - &passing > IBig::ONE {
            // Halving the number of digits first finds a small threshold in few runs.
            let bits = [&passing, &failing].map(|end| end.unsigned_abs().bit_len());
            let middle = if bits[1] > bits[0] + 2 {
                IBig::ONE << bits[0].midpoint(bits[1])
            } else {
                (&passing + &failing) / 2
            };
            if attempt(&middle)? { failing = middle } else { passing = middle }
        }
        Some(gained)
    }

    fn zero(&mut self, cells: &[Slot]) -> Gained {
        self.assign(cells.iter().map(|&cell| (cell, ZERO)))
    }
}

/// Every cell of a variable at once.
pub fn flatten(shrinker: &mut Shrinker, _: bool) -> Gained {
    shrinker
        .variables()
        .into_iter()
        .try_fold(false, |gained, var| Some(shrinker.zero(&shrinker.cells(var))? | gained))
}

pub fn zero_runs(shrinker: &mut Shrinker, thorough: bool) -> Gained {
    shrinker.variables().into_iter().try_fold(false, |gained, var| {
        let cells = shrinker.cells(var);
        let patience = if thorough && cells.len() <= 16 * MANY { 16 * MANY } else { 4 };
        Some(
            shrinker.by_runs(
                patience,
                |_| cells.len(),
                |shrinker, start, end| shrinker.zero(&cells[start..end]),
            )? | gained,
        )
    })
}

/// Replaces the values by the smallest that are in the same order: in all variables together, then in each.
pub fn compress(shrinker: &mut Shrinker, _: bool) -> Gained {
    let variables = shrinker.variables();
    let is_number = |&var: &VarId| shrinker.best.syntax().variables[var].is_numeric();
    let together: Vec<VarId> = variables.iter().copied().filter(is_number).collect();
    let mut gained = false;
    for group in std::iter::once(together).chain(variables.into_iter().map(|var| vec![var])) {
        let by_value = group_by_value(
            &shrinker.best,
            group.iter().flat_map(|&var| all_cells(&shrinker.best, var)),
        );
        let Some(floor) = group.iter().map(|&var| shrinker.floor(var).saturate()).max() else {
            continue;
        };
        let lowest = group
            .iter()
            .map(|&var| shrinker.generator.plan.ranges[var].saturate().0)
            .max()
            .unwrap_or(floor);
        let in_order: Vec<&Vec<Slot>> = by_value.values().collect();
        // Where only equality matters, the commonest value should be the smallest.
        let mut by_count = in_order.clone();
        by_count.sort_by_key(|cells| (std::cmp::Reverse(cells.len()), cells[0]));
        let rising = |first: i64| (first..=i64::MAX).take(by_value.len()).collect::<Vec<_>>();
        let around_zero = rising((floor - (by_value.len() as i64 - 1) / 2).max(lowest));
        let mut nearest_first = around_zero.clone();
        nearest_first.sort_by_key(|value| (value.abs(), *value < 0));
        for (groups, values) in
            [(&by_count, nearest_first), (&in_order, around_zero), (&in_order, rising(floor))]
        {
            let renamed = groups.iter().zip(values).flat_map(|(cells, value)| {
                cells.iter().map(move |&cell| (cell, Number::Int(value)))
            });
            gained |= shrinker.assign(renamed)?;
        }
    }
    Some(gained)
}

fn all_cells(case: &Case, var: VarId) -> impl Iterator<Item = Slot> {
    (0..case.columns[var].cells.len())
        .filter(move |&cell| case.columns[var].cells[cell] != ABSENT)
        .map(move |cell| (var, cell))
}

fn group_by_value(case: &Case, cells: impl Iterator<Item = Slot>) -> BTreeMap<Number, Vec<Slot>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    cells
        .for_each(|(var, cell)| groups.entry(case.value(var, cell)).or_default().push((var, cell)));
    groups
}

/// Lowers equal values together, since a failure may need them to stay equal.
pub fn lower_equal(shrinker: &mut Shrinker, _: bool) -> Gained {
    let mut gained = false;
    for kinds in [[Kind::Integer, Kind::Decimal], [Kind::Word, Kind::Character]] {
        let variables = shrinker
            .variables()
            .into_iter()
            .filter(|&var| kinds.contains(&shrinker.best.syntax().variables[var].kind));
        let groups = group_by_value(&shrinker.best, variables.flat_map(|var| shrinker.cells(var)));
        for cells in groups.values().filter(|cells| cells.len() > 1).take(if groups.len() <= MANY {
            MANY
        } else {
            0
        }) {
            gained |= shrinker.slide(cells, &[])?;
        }
    }
    Some(gained)
}

/// Makes equal negative values positive together, where neither could change alone.
pub fn drop_signs(shrinker: &mut Shrinker, _: bool) -> Gained {
    let groups = group_by_value(&shrinker.best, shrinker.numeric_cells().into_iter());
    let mut gained = false;
    for (value, cells) in groups.range(..ZERO).filter(|(_, cells)| cells.len() > 1).take(FEW) {
        gained |= shrinker.assign(cells.iter().map(|&cell| (cell, value.abs())))?;
    }
    Some(gained)
}

/// Lowers values by one distance, since a failure may need their differences: all, each variable's, then pairs.
pub fn shift(shrinker: &mut Shrinker, _: bool) -> Gained {
    let cells = shrinker.numeric_cells();
    let pairs = pairs(if cells.len() <= FEW / 2 { &cells } else { &[] }).map(Vec::from);
    let groups = std::iter::once(cells.clone())
        .chain(cells.chunk_by(|a, b| a.0 == b.0).map(Vec::from))
        .chain(pairs);
    groups
        .filter(|group| group.len() > 1)
        .try_fold(false, |gained, group| Some(shrinker.slide(&group, &[])? | gained))
}

fn pairs(cells: &[Slot]) -> impl Iterator<Item = [Slot; 2]> {
    cells
        .iter()
        .enumerate()
        .flat_map(|(index, &one)| cells[index + 1..].iter().map(move |&other| [one, other]))
}

/// Bisection needs a threshold, and a failure that depends on remainders has none. Small numbers are
/// also the quickest for a brute force, so this goes first.
pub fn try_small(shrinker: &mut Shrinker, _: bool) -> Gained {
    let (cells, mut gained) = (shrinker.numeric_cells(), false);
    for &cell in cells.iter().filter(|_| cells.len() <= FEW / 2) {
        for value in 3..=shrinker.value(cell).map_or(0, |value| value.saturate()).min(SMALL) {
            gained |= shrinker.assign([(cell, Number::Int(value))])?;
        }
    }
    Some(gained)
}

pub fn lower_each(shrinker: &mut Shrinker, _: bool) -> Gained {
    let mut gained = false;
    for var in shrinker.variables() {
        let cells = shrinker.cells(var);
        let is_digit = shrinker.best.syntax().variables[var].range.greatest_magnitude() <= 9;
        for &cell in cells.iter().take(if cells.len() <= MANY || is_digit { MANY } else { 1 }) {
            while let Some(value) = shrinker.value(cell).filter(|value| value.scale() > 0) {
                let scale = value.scale() - 1;
                let mut shorter = [value.floor_at(0), value.floor_at(scale), value.ceil_at(scale)]
                    .into_iter()
                    .zip([0, scale, scale]);
                if !shorter.try_fold(false, |hit, (mantissa, scale)| {
                    Some(hit || shrinker.assign([(cell, Number::new(mantissa, scale))])?)
                })? {
                    break;
                }
                gained = true;
            }
            gained |= shrinker.slide(&[cell], &[])?;
            // The other side of zero may have a nearer value that works.
            if let Some(value) =
                shrinker.value(cell).filter(|_| shrinker.generator.plan.ranges[var].low < 0)
            {
                let flipped = if value < ZERO { -&value } else { &Number::Int(1) - &value };
                gained |= shrinker.assign([(cell, flipped)])?;
            }
        }
    }
    Some(gained)
}

/// Takes from an earlier value and gives to a later one, which keeps their sum.
pub fn transfer(shrinker: &mut Shrinker, _: bool) -> Gained {
    let cells = shrinker.numeric_cells();
    let is_quantity = |&(var, _): &Slot| {
        shrinker.generator.plan.roles[var] == crate::input::generate::Role::Value
    };
    let cells: Vec<Slot> = cells.into_iter().filter(is_quantity).collect();
    let is_negative = |cell: Slot| shrinker.value(cell) < Some(ZERO);
    let pairs = pairs(if cells.len() <= FEW { &cells } else { &[] })
        .filter(|&[from, to]| is_negative(from) == is_negative(to));
    let mut pairs = pairs.collect::<Vec<_>>().into_iter();
    pairs.try_fold(false, |gained, [from, to]| Some(shrinker.slide(&[from], &[to])? | gained))
}
