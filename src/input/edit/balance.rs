//! Restores an equation that an edit has broken, such as `sum(A) = S`. Else no element could go.

use std::ops::Range;

use super::Draft;
use crate::input::case::{ABSENT, Scope};
use crate::input::description::*;

/// An equation that does not hold in one round, and what would make it hold.
pub struct Imbalance {
    /// The cell that stands alone on one side, and the value of the other side.
    total: Option<(VarId, usize, Number)>,
    /// The cells that one side adds up, and what they lack.
    terms: Option<(VarId, Range<usize>, i128)>,
}

#[derive(Clone, Copy)]
pub enum Remedy {
    MoveTotal,
    MoveTerms,
}

impl Imbalance {
    /// `None` unless the condition is an equation that can be solved.
    pub fn of(scope: Scope, condition: &Expr) -> Option<Self> {
        let Node::Binary(Op::Equal, left, right) = &condition.node else { return None };
        if [left, right].iter().any(|side| side.ty.depth > 0 || !side.ty.base.is_number()) {
            return None;
        }
        let (case, sides) = (scope.case, [(left, right), (right, left)]);
        let total = sides.iter().find_map(|(side, other)| {
            let var = side.as_variable().filter(|&var| !other.mentions(var))?;
            Some((var, case.columns[var].cells.len() - 1, scope.number(other).ok()?))
        });
        let terms = sides.iter().find_map(|(side, other)| {
            let var = side.as_call(Function::Sum)?[0].as_variable()?;
            let (syntax, home) = (case.syntax(), case.syntax().variables[var].block);
            let outer = if syntax.encloses(home, scope.block) { home } else { scope.block };
            let latest = case.round_count(outer) - 1..case.round_count(outer);
            let lack = i128::from(scope.int(other).ok()?) - i128::from(scope.int(side).ok()?);
            let is_narrow = !syntax.variables[var].wide && syntax.encloses(outer, home);
            is_narrow
                .then(|| (var, case.cells_of(var, case.rounds_within(outer, latest, home)), lack))
        });
        (total.is_some() || terms.is_some()).then_some(Self { total, terms })
    }

    pub fn apply(&self, remedy: Remedy, draft: &mut Draft) -> Option<()> {
        match remedy {
            Remedy::MoveTotal => self.total.clone().map(|(var, cell, to)| draft.set(var, cell, to)),
            Remedy::MoveTerms => {
                self.terms.clone().map(|(var, cells, lack)| draft.spread(var, cells.rev(), lack))
            }
        }
    }
}

impl Draft {
    /// Adds `amount` to some integer cells, each taking as much as its domain allows.
    pub fn spread(&mut self, var: VarId, cells: impl Iterator<Item = usize>, mut amount: i128) {
        let (low, high) = self.source.syntax().variables[var].range.saturate();
        for cell in cells {
            let old = &mut self.source.columns[var].cells[cell];
            if *old != ABSENT {
                let new = i128::from(*old).saturating_add(amount).min(high.into()).max(low.into());
                (amount, *old) = (amount - (new - i128::from(*old)), new as i64);
            }
            if amount == 0 {
                break;
            }
        }
    }
}
