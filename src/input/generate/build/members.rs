//! Draws values that must be, or must not be, in a list or a set.

use super::{Builder, Drawn, Round, narrowed};
use crate::input::case::Member;
use crate::input::description::*;
use crate::input::generate::Lens;
use crate::input::generate::shapes::numbers;

impl<'a> Builder<'a, '_> {
    /// Whether nothing that is known before an alternative rules it out.
    pub(super) fn is_open(&self, block: BlockId, line: &Line) -> bool {
        let scope = self.case.scope(block);
        let has_values = |field: &Field| match &field.among {
            Some(among) => scope.member(among, |_| 0).is_some(),
            None => scope
                .values(&field.domain)
                .is_ok_and(|values| values.nearest(&Number::Int(0)).is_some()),
        };
        line.preconditions.iter().all(|condition| scope.holds(condition))
            && line
                .iter()
                .filter(|field| self.plan.fields[field.id].may_rule_out_line)
                .all(has_values)
    }

    /// One value, or one string, of a collection.
    pub(super) fn member(&mut self, round: &mut Round<'a>, field: &Field, among: &Expr) -> Drawn {
        let scope = self.case.scope(round.block);
        let values = narrowed(scope, field, &self.plan.fields[field.id], |_| true)?;
        // A case keeps to one habit, as a stack, a queue or a heap does.
        let habit = match self.is_shaped() && round.retries == 0 {
            true => *round.taking.get_or_insert_with(|| self.entropy.below(10)),
            false => usize::MAX,
        };
        let set = among.as_state().map(|state| self.case.memory.set(state));
        let member = match (habit, set) {
            (0, Some(set)) => set.in_order().next().cloned(),
            (1, Some(set)) => set.in_order().next_back().cloned(),
            (2 | 3, _) => scope.member(among, |len| len - 1),
            _ => scope.member(among, |len| self.entropy.below(len)),
        };
        let fits = |member: &Member| match (member, &field.lengths[..]) {
            (Member::Cell(number), []) => values.contains(number),
            (Member::Text(characters), [length]) => {
                scope
                    .length(length)
                    .is_ok_and(|(least, most)| (least..=most).contains(&characters.len()))
                    && characters.iter().all(|&character| values.contains(&Number::Int(character)))
            }
            _ => false,
        };
        let member = member.filter(fits).ok_or(among.span.clone())?;
        let before = self.case.columns[field.var].cells.len();
        self.case.push_member(field.var, &member);
        self.used += (self.case.columns[field.var].cells.len() - before) as u64;
        self.known[field.var] = self.plan.ranges[field.var];
        Ok(())
    }

    /// The members of a collection that are among `values`, for a row to take its shape from.
    pub(super) fn members(&self, block: BlockId, among: &Expr, values: &Values) -> Drawn<Lens> {
        let collection =
            self.case.scope(block).collection(among).map_err(|_| among.span.clone())?;
        let numbers = collection.in_order().filter_map(|member| match member {
            Member::Cell(number) => Some(number.clone()).filter(|number| values.contains(number)),
            Member::Text(_) => None,
        });
        Lens::listed(numbers.collect()).ok_or(among.span.clone())
    }

    /// `drawn`, or another value of `set` if the state has that one.
    pub(super) fn absent(&mut self, state: StateId, set: &Set, drawn: i64) -> Option<i64> {
        let taken = self.case.memory.set(state);
        let mut value = drawn;
        for _ in 0..8 {
            if !taken.contains(&Member::Cell(Number::Int(value))) {
                return Some(value);
            }
            value = numbers::uniform(self.entropy, set);
        }
        taken.first_absent(set, value).or_else(|| taken.first_absent(set, set.low))
    }
}
