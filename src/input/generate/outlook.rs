//! Looks ahead from a field to the end of its round, with intervals for all that is not drawn yet.
//!
//! This is how a size learns which of its values leave the rest possible and within budget.

use super::plan::{Limit, Plan};
use crate::input::description::*;

/// A field by the position of its form in the block and its own in the line.
pub type Place = (usize, usize);

pub struct Outlook<'a> {
    pub(super) syntax: &'a Syntax,
    plan: &'a Plan,
    /// Exact for what has been drawn. The rest is overwritten on every look.
    known: &'a mut [Interval],
    block: BlockId,
    place: Place,
    /// Totals over this round, each with the range that it must stay in.
    pub shares: &'a [(&'a Expr, Interval)],
    /// Later sizes are taken to be this large where their bounds allow it.
    pub sizes_at_least: i128,
    /// One state, and where it is by now. Any other may be anywhere in its range.
    pub(super) followed: Option<(StateId, Interval)>,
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
        let (shares, sizes_at_least, followed, obstacle) = Default::default();
        Self { syntax, plan, known, block, place, shares, sizes_at_least, followed, obstacle }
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

    pub(super) fn estimator(&self, block: BlockId) -> Estimator<'_> {
        Estimator { followed: self.followed, ..Estimator::new(self.syntax, self.known, block) }
    }

    fn update(&mut self, block: BlockId, Update { state, change, .. }: &Update) {
        if let (Some((followed, _)), Change::Become(value)) = (self.followed, change)
            && followed == *state
        {
            self.followed = Some((followed, self.estimator(block).of(value)));
        }
    }

    fn choice(&mut self, block: BlockId, choice: &Choice) -> Option<i128> {
        let (before, mut after, mut least) = (self.followed, Interval::EMPTY, None);
        for line in &choice.alternatives {
            self.followed = before;
            let Some(values) = self.line(block, line, 0, None) else { continue };
            after = self.followed.map_or(after, |(_, range)| after.hull(range));
            least = Some(least.map_or(values, |least: i128| least.min(values)));
        }
        self.followed = before.map(|(state, _)| (state, after));
        for field in choice.alternatives.iter().flatten() {
            self.known[field.var] = self.plan.ranges[field.var];
        }
        least
    }

    fn blocked<T>(&mut self, by: &Span) -> Option<T> {
        self.obstacle = by.clone();
        None
    }

    pub(super) fn forms(
        &mut self,
        block: BlockId,
        (start, mut skipped): Place,
        mut assumed: Option<Interval>,
    ) -> Option<i128> {
        let (syntax, plan) = (self.syntax, self.plan);
        let mut values: i128 = 0;
        for (position, form) in syntax.blocks[block].forms.iter().enumerate().skip(start) {
            let more = match form {
                Form::Line(line) => self.line(block, line, skipped, assumed.take())?,
                Form::Choice(choice) => self.choice(block, choice)?,
                Form::Update(update) => {
                    self.update(block, update);
                    0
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
        line: &Line,
        skipped: usize,
        mut assumed: Option<Interval>,
    ) -> Option<i128> {
        let mut values: i128 = 0;
        line.preconditions.iter().try_for_each(|condition| self.check(block, condition))?;
        for field in &line[skipped..] {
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
            if self.syntax.variables[field.var].is_written {
                values = values.saturating_add(cells);
            }
        }
        line.updates.iter().for_each(|update| self.update(block, update));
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
        let (paces, outer) = (&self.plan.blocks[body].paces, self.followed.take());
        if outer.is_none() && !paces.iter().all(|pace| self.lasts(body, pace, rounds.low)) {
            return self.blocked(&block.span);
        }
        let values = self.forms(body, (0, 0), None);
        self.followed = outer.map(|(state, range)| {
            let moves = |(at, update): (BlockId, &Update)| {
                update.state == state && self.syntax.encloses(body, at)
            };
            (
                state,
                if self.syntax.updates().any(moves) {
                    self.syntax.states[state].range
                } else {
                    range
                },
            )
        });
        match values {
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
