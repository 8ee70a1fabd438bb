//! Edits that put a coincidence into a case: one that random values would never give.

use super::Draft;
use super::mutate::{Target, drawable, run};
use crate::input::case::{ABSENT, Case};
use crate::input::description::{Kind, Number, VarId};
use crate::input::generate::shapes::numbers;
use crate::input::generate::{Entropy, Plan, Role};

/// What is known of the numbers that the programs care about.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    /// In the order of the source.
    pub constants: &'a [i64],
    /// Unequal numbers that a run on this very case compared.
    pub comparisons: &'a [[i64; 2]],
}

impl Hints<'_> {
    pub const NONE: Self = Self { constants: &[], comparisons: &[] };

    pub fn is_empty(&self) -> bool {
        self.constants.is_empty() && self.comparisons.is_empty()
    }
}

#[derive(Clone, Copy)]
enum Relation {
    Sum,
    Product,
    Xor,
}

/// The case with one of its numbers made the sum, the product or the xor of others, if it stays valid.
pub fn relate(entropy: &mut Entropy, plan: &Plan, case: &Case) -> Option<Case> {
    let is_quantity = |&var: &VarId| is_integer(case, var) && plan.roles[var] == Role::Value;
    let quantities: Vec<VarId> = (0..case.columns.len()).filter(is_quantity).collect();
    // A total usually stands by itself, and its parts in a list.
    let (lists, lone): (Vec<VarId>, Vec<VarId>) =
        quantities.iter().partition(|&&var| case.syntax().variables[var].rank > 0);
    let mut pick = |liked: &[VarId]| {
        let from = if liked.is_empty() || entropy.one_in(8) { &quantities } else { liked };
        from.get(entropy.below(from.len())).copied()
    };
    let (result, source) = (pick(&lone)?, pick(&lists)?);
    let length = |var: VarId| case.columns[var].cells.len();
    let mut draft = Draft::new(case);
    // Each of several queries gets a total of its own, but the parts may change only for one.
    let results = if result != source && entropy.one_in(2) { length(result).min(64) } else { 1 };
    let relation = entropy.pick(&[Relation::Sum, Relation::Sum, Relation::Product, Relation::Xor]);
    for turn in 0..results {
        let cell = if results > 1 { turn } else { entropy.below(length(result)) };
        let mut parts: Vec<(VarId, usize)> = match length(source) {
            1 => lone.iter().map(|&var| (var, 0)).collect(),
            length => positions(entropy, length).into_iter().map(|at| (source, at)).collect(),
        };
        parts
            .retain(|&part| part != (result, cell) && case.columns[part.0].cells[part.1] != ABSENT);
        let mut values: Vec<i64> =
            parts.iter().map(|&(var, at)| case.columns[var].cells[at]).collect();
        let most = case.syntax().variables[result].range.saturate().1;
        if turn == 0 {
            relation.scale_down(&mut values, most);
            parts
                .iter()
                .zip(&values)
                .for_each(|(&(var, at), &value)| draft.set(var, at, Number::Int(value)));
        }
        let values = parts.iter().map(|&(var, at)| draft.source.columns[var].cells[at]);
        draft.set(result, cell, Number::Int(relation.of(values)?));
    }
    draft.build()
}

fn is_integer(case: &Case, var: VarId) -> bool {
    let variable = &case.syntax().variables[var];
    let has_cells = !case.columns[var].cells.is_empty();
    has_cells && variable.kind == Kind::Integer && !variable.wide && !variable.is_hidden()
}

/// Two or three positions, a run of them, a subset, or all.
fn positions(entropy: &mut Entropy, length: usize) -> Vec<usize> {
    let mut positions: Vec<usize> = match entropy.below(8) {
        0..3 => vec![entropy.below(length), entropy.below(length)],
        3 => (0..3).map(|_| entropy.below(length)).collect(),
        4 => vec![0, length - 1],
        5 => run(entropy, length).collect(),
        6 => (0..length.min(64)).filter(|_| entropy.one_in(2)).collect(),
        _ => (0..length).collect(),
    };
    positions.sort_unstable();
    positions.dedup();
    positions
}

impl Relation {
    fn of(self, mut values: impl Iterator<Item = i64>) -> Option<i64> {
        let first = values.next()?;
        values.try_fold(first, |total, value| match self {
            Self::Sum => total.checked_add(value),
            Self::Product => total.checked_mul(value),
            Self::Xor => Some(total ^ value),
        })
    }

    /// Makes the parts small enough for their total to be at most `most`.
    fn scale_down(self, values: &mut [i64], most: i64) {
        let is_too_large = |values: &[i64]| {
            self.of(values.iter().copied())
                .is_none_or(|total| total.unsigned_abs() > most.unsigned_abs())
        };
        while is_too_large(values) && values.iter().any(|value| value.unsigned_abs() > 1) {
            values.iter_mut().for_each(|value| *value -= *value / 2);
        }
    }
}

/// The case with one of the `constants` in it, if it stays valid.
pub fn plant_constant(entropy: &mut Entropy, case: &Case, constants: &[i64]) -> Option<Case> {
    let (target, mut draft) = (Target::pick(entropy, case)?, Draft::new(case));
    is_integer(case, target.var).then(|| constant(entropy, &target, &mut draft, constants))?;
    draft.build()
}

/// Acts on one of the hints, of which there must be some.
pub(super) fn follow(entropy: &mut Entropy, target: &Target, draft: &mut Draft, hints: Hints) {
    if !is_integer(target.case, target.var) {
        return;
    }
    if hints.constants.is_empty() || (!hints.comparisons.is_empty() && !entropy.one_in(3)) {
        let pair = entropy.pick(hints.comparisons);
        comparison(entropy, target, draft, pair);
    } else {
        constant(entropy, target, draft, hints.constants);
    }
}

/// Puts a constant into the case: as a value, as several in a row, or as a sum.
fn constant(entropy: &mut Entropy, target: &Target, draft: &mut Draft, all: &[i64]) {
    let first = entropy.below(all.len());
    let (low, high) = target.case.syntax().variables[target.var].range.saturate();
    let sign = if low < 0 && entropy.one_in(4) { -1 } else { 1 };
    let number = all[first].saturating_mul(sign).saturating_add(entropy.pick(&[0, 0, 0, 0, 1, -1]));
    let anywhere = entropy.below(target.len);
    let start = entropy.pick(&[0, anywhere, anywhere, anywhere]);
    match entropy.below(if (low..=high).contains(&number) { 8 } else { 3 }) {
        0..3 => {
            let cells = positions(entropy, target.len);
            let sum: i128 = cells.iter().map(|&at| i128::from(target.int(at))).sum();
            draft.spread(target.var, cells.into_iter(), i128::from(number) - sum);
        }
        3 => (start..target.len)
            .zip(&all[first..])
            .take(entropy.between(2, 16))
            .for_each(|(cell, &number)| draft.set(target.var, cell, Number::Int(number))),
        4 => run(entropy, target.len).for_each(|at| draft.set(target.var, at, Number::Int(number))),
        _ => draft.set(target.var, start, Number::Int(number)),
    }
}

/// Makes two numbers equal that the program compared: by replacing the one that is in the case, or
/// else by adding their difference, in case one is a sum.
fn comparison(entropy: &mut Entropy, target: &Target, draft: &mut Draft, pair: [i64; 2]) {
    let case = target.case;
    let holders = |number: i64| -> Vec<(VarId, usize)> {
        let vars = (0..case.columns.len()).filter(|&var| is_integer(case, var));
        let cells = vars.flat_map(|var| {
            (0..).zip(&case.columns[var].cells).map(move |(at, &cell)| (var, at, cell))
        });
        cells.filter(|cell| cell.2 == number).map(|(var, at, _)| (var, at)).collect()
    };
    let [mut had, mut wanted] = if entropy.one_in(2) { pair } else { [pair[1], pair[0]] };
    let mut cells = holders(had);
    if cells.is_empty() {
        (had, wanted) = (wanted, had);
        cells = holders(had);
    }
    let wanted = wanted.saturating_add(entropy.pick(&[0, 0, 0, 0, 0, 0, 1, -1]));
    if cells.is_empty() {
        let first = entropy.below(target.len);
        let cells = (first..target.len).chain(0..first);
        return draft.spread(target.var, cells, i128::from(wanted) - i128::from(had));
    }
    let (var, cell) = entropy.pick(&cells);
    // Once they all differ, the next comparison tells which cell it is about.
    if entropy.one_in(2) {
        let any = drawable(case, var);
        for &(_, other) in cells.iter().filter(|holder| holder.0 == var) {
            draft.set(var, other, Number::Int(numbers::uniform(entropy, &any)));
        }
    }
    draft.set(var, cell, Number::Int(wanted));
}
