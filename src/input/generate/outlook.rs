//! Looks ahead from a field to the end of its round, with intervals for all that is not drawn yet.
//!
//! This is how a size learns which of its values leave the rest possible and within budget.

use super::plan::{Limit, Plan};
use crate::input::description::*;

/// A field by the position of its form in the block and its own in the line.
pub type Place = (usize, usize);

pub struct Outlook<'a> {
    syntax: &'a Syntax,
    plan: &'a Plan,
    /// Exact for what has been drawn. The rest is overwritten on every look.
    known: &'a mut [Interval],
    block: BlockId,
    place: Place,
    /// Totals over this round, each with the range that it must stay in.
    pub shares: &'a [(&'a Expr, Interval)],
    /// Later sizes are taken to be this large where their bounds allow it.
    pub sizes_at_least: i128,
    /// What the latest look found impossible.
    pub obstacle: Span,
}

impl<'a> Outlook<'a> {
    pub fn new(
        syntax: &'a Syntax,
        plan: &'a Plan,
        known: &'a mut [Interval],
        block: BlockId,
        place: Place,
    ) -> Self {
        Self { syntax, plan, known, block, place, shares: &[], sizes_at_least: 0, obstacle: 0..0 }
    }

    /// The fewest values that the round still needs, or `None` if it cannot be completed.
    /// `assumed` holds the value of the field at this place.
    pub fn least_values(&mut self, assumed: Option<Interval>) -> Option<i128> {
        let values = self.forms(self.block, self.place, assumed)?;
        for (total, allowed) in self.shares {
            if self.estimator(self.block).of(total).meet(*allowed).is_empty() {
                return self.blocked(&total.span);
            }
        }
        Some(values)
    }

    fn estimator(&self, block: BlockId) -> Estimator<'_> {
        Estimator::new(self.syntax, self.known, block)
    }

    fn blocked<T>(&mut self, by: &Span) -> Option<T> {
        self.obstacle = by.clone();
        None
    }

    fn forms(
        &mut self,
        block: BlockId,
        (start, mut skipped): Place,
        mut assumed: Option<Interval>,
    ) -> Option<i128> {
        let (syntax, plan) = (self.syntax, self.plan);
        let mut values: i128 = 0;
        for (position, form) in syntax.blocks[block].forms.iter().enumerate().skip(start) {
            let more = match form {
                Form::Line(line) => self.line(block, &line[skipped..], assumed.take())?,
                Form::Choice(choice) => {
                    let least = choice
                        .alternatives
                        .iter()
                        .filter_map(|line| self.line(block, line, None))
                        .min();
                    choice
                        .alternatives
                        .iter()
                        .flatten()
                        .for_each(|field| self.known[field.var] = plan.ranges[field.var]);
                    least?
                }
                Form::Repeat(body) => self.repeat(*body)?,
                Form::Where(_) => {
                    let checks = plan.blocks[block]
                        .checks
                        .iter()
                        .filter(|(at, check)| *at == position && check.ty.depth == 0);
                    checks
                        .into_iter()
                        .try_for_each(|(_, check)| self.check(block, check))
                        .map(|()| 0)?
                }
            };
            values = values.saturating_add(more);
            skipped = 0;
        }
        Some(values)
    }

    fn check(&mut self, block: BlockId, condition: &Expr) -> Option<()> {
        if self.estimator(block).of(condition).may_hold() {
            Some(())
        } else {
            self.blocked(&condition.span)
        }
    }

    fn limited(&self, block: BlockId, range: Interval, limits: &[Limit]) -> Interval {
        limits.iter().fold(range, |range, limit| {
            range.meet(self.estimator(block).of(&limit.bound).allowed_by(limit.op))
        })
    }

    /// A size as it is assumed to turn out.
    fn grown(&self, size: Interval) -> Interval {
        Interval::new(size.low.max(self.sizes_at_least.min(size.high)), size.high)
    }

    fn line(
        &mut self,
        block: BlockId,
        fields: &[Field],
        mut assumed: Option<Interval>,
    ) -> Option<i128> {
        let mut values: i128 = 0;
        for field in fields {
            let plan = &self.plan.fields[field.id];
            let mut cells = 1;
            for length in &field.lengths {
                let length =
                    self.limited(block, self.estimator(block).length(length), &plan.length_limits);
                if length.is_empty() {
                    return self.blocked(&self.syntax.variables[field.var].span);
                }
                cells = if field.is_open_ended() { self.grown(length) } else { length }
                    .low
                    .saturating_mul(cells);
            }
            let mut range =
                self.estimator(block).domain(&field.domain).meet(self.plan.ranges[field.var]);
            let was_empty = range.is_empty();
            if self.syntax.variables[field.var].kind == Kind::Integer {
                range = self.limited(block, range, &plan.limits);
            }
            range = match assumed.take() {
                Some(assumed) => range.meet(assumed),
                None if self.plan.roles[field.var].is_size() => self.grown(range),
                None => range,
            };
            if range.is_empty() && cells > 0 {
                return self.blocked(
                    plan.filters
                        .last()
                        .filter(|_| !was_empty)
                        .map_or(&field.domain.span, |filter| &filter.span),
                );
            }
            self.known[field.var] =
                if range.is_empty() { self.plan.ranges[field.var] } else { range };
            for filter in plan.filters.iter().filter(|filter| cells > 0 || filter.ty.depth == 0) {
                self.check(block, filter)?;
            }
            values = values.saturating_add(cells);
        }
        Some(values)
    }

    fn repeat(&mut self, body: BlockId) -> Option<i128> {
        let block = &self.syntax.blocks[body];
        let rounds = self.limited(
            block.parent,
            self.estimator(body).rounds(body),
            &self.plan.blocks[body].round_limits,
        );
        if rounds.is_empty() {
            return self.blocked(&block.span);
        }
        let rounds = if block.until.is_some() { self.grown(rounds) } else { rounds };
        match self.forms(body, (0, 0), None) {
            Some(values) => Some(values.max(1).saturating_mul(rounds.low)),
            None => (rounds.low == 0).then(|| {
                // The walk stopped half way, and there will be no rounds.
                self.syntax
                    .variables_in(body)
                    .for_each(|var| self.known[var] = self.plan.ranges[var]);
                0
            }),
        }
    }
}
