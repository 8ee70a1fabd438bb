//! Random changes to a case, for searching near it.

use std::ops::Range;

use super::{Dimension, Draft, Hints, Labels, Stretch, plant};
use crate::input::case::Case;
use crate::input::description::{Kind, Number, Set, VarId};
use crate::input::generate::Entropy;
use crate::input::generate::shapes::numbers;

type Mutation = fn(&mut Entropy, &Target, &mut Draft);

const MUTATIONS: [Mutation; 7] = [redraw, redraw, nudge, fill, copy, swap, replace];

/// The cells of one variable.
pub(super) struct Target<'a> {
    pub case: &'a Case,
    pub var: VarId,
    pub len: usize,
    /// Rebuilding moves whatever is drawn from here into the true domain.
    values: Set,
}

/// A valid case near this one, unless the attempt broke a condition.
pub fn mutate(
    entropy: &mut Entropy,
    dimensions: &[Dimension],
    case: &Case,
    hints: Hints,
) -> Option<Case> {
    let mut draft = Draft::new(case);
    // Any other change would undo what a hint is about.
    if !hints.is_empty() && entropy.one_in(if hints.comparisons.is_empty() { 8 } else { 2 }) {
        let target = Target::pick(entropy, case)?;
        plant::follow(entropy, &target, &mut draft, hints);
        if entropy.one_in(2) {
            lengthen(entropy, dimensions, case, &mut draft);
        }
        return draft.build();
    }
    let resized = entropy.one_in(3) && resize(entropy, dimensions, case, &mut draft).is_some();
    for _ in 0..entropy.pick(if resized { &[0, 0, 1, 2] } else { &[1, 1, 2, 4] }) {
        let target = Target::pick(entropy, case)?;
        entropy.pick(&MUTATIONS)(entropy, &target, &mut draft);
    }
    draft.build()
}

/// The case with all values of some variables at their highest or nearest to zero, if it stays valid.
pub fn push_to_end(case: &Case, vars: Range<VarId>, is_high: bool) -> Option<Case> {
    let mut draft = Draft::new(case);
    for var in vars.filter(|&var| !case.syntax().variables[var].is_hidden()) {
        let (low, high) = case.syntax().variables[var].range.saturate();
        let end = Number::Int(if is_high { high } else { 0.max(low).min(high) });
        (0..case.columns[var].cells.len()).for_each(|cell| draft.set(var, cell, end.clone()));
    }
    draft.build()
}

/// Drops, doubles or reverses a run of positions.
fn resize(
    entropy: &mut Entropy,
    dimensions: &[Dimension],
    case: &Case,
    draft: &mut Draft,
) -> Option<()> {
    let stretch = any_stretch(entropy, dimensions, case)?;
    let run = run(entropy, stretch.len);
    let middle: Vec<usize> = match entropy.below(5) {
        0 | 1 => Vec::new(),
        2 => run.clone().rev().collect(),
        _ => run.clone().chain(run.clone()).collect(),
    };
    let order: Vec<usize> = (0..run.start).chain(middle).chain(run.end..stretch.len).collect();
    stretch.arrange(draft, &order, entropy.pick(&[Labels::Merge, Labels::Drop]));
    Some(())
}

/// Copies a position to the end, so that there is something for the program to look at next.
fn lengthen(entropy: &mut Entropy, dimensions: &[Dimension], case: &Case, draft: &mut Draft) {
    if let Some(stretch) = any_stretch(entropy, dimensions, case) {
        let order: Vec<usize> = (0..stretch.len).chain([entropy.below(stretch.len)]).collect();
        stretch.arrange(draft, &order, Labels::Ignore);
    }
}

fn any_stretch<'a>(
    entropy: &mut Entropy,
    dimensions: &'a [Dimension],
    case: &'a Case,
) -> Option<Stretch<'a>> {
    let dimension = dimensions.get(entropy.below(dimensions.len()))?;
    dimension.at(case, entropy.below(dimension.instances(case))).filter(|stretch| stretch.len > 0)
}

/// A variable's whole range, as far as a set can hold it.
pub(super) fn drawable(case: &Case, var: VarId) -> Set {
    let (low, high) = case.syntax().variables[var].range.saturate();
    Set::range(low.max(-(1 << 62)), high.min(1 << 62))
}

pub(super) fn run(entropy: &mut Entropy, len: usize) -> Range<usize> {
    let length = entropy.some(len);
    let start = entropy.between(0, len - length);
    start..start + length
}

impl<'a> Target<'a> {
    /// Long lists are picked more often, though not in proportion.
    pub fn pick(entropy: &mut Entropy, case: &'a Case) -> Option<Self> {
        let tickets = |var: VarId| {
            std::iter::repeat_n(
                var,
                case.columns[var].cells.len().checked_ilog2().map_or(0, |bits| bits as usize + 1),
            )
        };
        let tickets: Vec<VarId> = (0..case.columns.len()).flat_map(tickets).collect();
        let var = *tickets.get(entropy.below(tickets.len()))?;
        // Values near those in use: a label's declared range can be far wider than this case allows.
        let near = case
            .value(var, entropy.below(case.columns[var].cells.len()))
            .saturate()
            .saturating_abs()
            .saturating_mul(2)
            .saturating_add(2);
        let values = drawable(case, var);
        let values = if entropy.one_in(2) { values.between(-near, near) } else { values };
        (!values.is_empty()).then(|| Self { case, var, len: case.columns[var].cells.len(), values })
    }

    pub fn int(&self, cell: usize) -> i64 {
        self.case.value(self.var, cell).saturate()
    }

    fn fresh(&self, entropy: &mut Entropy) -> Number {
        let is_symbol =
            matches!(self.case.syntax().variables[self.var].kind, Kind::Word | Kind::Character);
        match entropy.below(if is_symbol { 2 } else { 4 }) {
            0 => self.case.value(self.var, entropy.below(self.len)),
            1 => Number::Int(numbers::uniform(entropy, &self.values)),
            _ => Number::Int(numbers::any(entropy, &self.values)),
        }
    }

    fn is_selector(&self) -> bool {
        self.case.syntax().variables[self.var].is_hidden()
    }
}

fn redraw(entropy: &mut Entropy, target: &Target, draft: &mut Draft) {
    draft.set(target.var, entropy.below(target.len), target.fresh(entropy));
}

fn nudge(entropy: &mut Entropy, target: &Target, draft: &mut Draft) {
    if !target.is_selector() {
        let cell = entropy.below(target.len);
        draft.set(
            target.var,
            cell,
            &target.case.value(target.var, cell) + &Number::Int(entropy.pick(&[-1, 1])),
        );
    }
}

fn fill(entropy: &mut Entropy, target: &Target, draft: &mut Draft) {
    let value = target.fresh(entropy);
    run(entropy, target.len).for_each(|cell| draft.set(target.var, cell, value.clone()));
}

fn copy(entropy: &mut Entropy, target: &Target, draft: &mut Draft) {
    let to = entropy.below(target.len);
    for (from, to) in run(entropy, target.len).zip(to..target.len) {
        draft.set(target.var, to, target.case.value(target.var, from));
    }
}

/// The one change that keeps every count: it moves a marked cell, or reorders a permutation.
fn swap(entropy: &mut Entropy, target: &Target, draft: &mut Draft) {
    let (one, other) = (entropy.below(target.len), entropy.below(target.len));
    draft.set(target.var, one, target.case.value(target.var, other));
    draft.set(target.var, other, target.case.value(target.var, one));
}

/// Changes every cell that has some value.
fn replace(entropy: &mut Entropy, target: &Target, draft: &mut Draft) {
    let (old, new) =
        (target.case.value(target.var, entropy.below(target.len)), target.fresh(entropy));
    (0..target.len)
        .filter(|&cell| target.case.value(target.var, cell) == old)
        .for_each(|cell| draft.set(target.var, cell, new.clone()));
}
