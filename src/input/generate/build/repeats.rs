//! Runs the rounds of a repeat, sharing out the budget and any bounded totals among them.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use foldhash::{HashSet, HashSetExt};

use super::canvas::make_distinct;
use super::{Builder, Drawn, Round, allowed};
use crate::input::description::*;
use crate::input::generate::Axis;
use crate::input::generate::outlook::Outlook;

/// Where a description does not bound the number of tests. No judge has more.
const MOST_TESTS: usize = 100_000;

/// A total that the remaining rounds must bring into a range.
struct Balance<'a> {
    total: &'a Expr,
    remaining: Interval,
    /// What one round can add.
    per_round: Interval,
    even_share: i128,
}

impl Balance<'_> {
    /// What this round may add if `later` rounds are to follow.
    fn share(&self, later: usize, is_even: bool) -> Interval {
        let of_later = |each: i128| each.saturating_mul(later as i128);
        let needed = self.remaining.low.saturating_sub(of_later(self.per_round.high));
        let share =
            Interval::new(needed, self.remaining.high.saturating_sub(of_later(self.per_round.low)))
                .meet(self.per_round);
        if is_even && later > 0 {
            Interval { high: share.high.min(self.even_share.max(share.low)), ..share }
        } else {
            share
        }
    }
}

impl<'a> Builder<'a, '_> {
    pub(super) fn repeat(&mut self, outer: &Round<'a>, position: usize, body: BlockId) -> Drawn {
        let spare = self.spare(outer, Some((position + 1, 0)));
        let least =
            Outlook::new(self.syntax, self.plan, &mut self.known, body, (0, 0)).least_values(None);
        let least = least.unwrap_or(1).clamp(1, MAX_VALUES.into()) as u64;
        let mut balances = self.balances(outer, body);
        let count = self.round_count(outer, body, (spare, least), &balances)?;
        balances
            .iter_mut()
            .for_each(|balance| balance.even_share = balance.remaining.high / count.max(1) as i128);

        self.case.begin_repeat(body);
        let script = self.apart(outer.index == 0, |builder| builder.script(body, count));
        let plan = &self.plan.blocks[body];
        let script = script
            .filter(|_| outer.retries == 0 && plan.points.is_none() && plan.intervals.is_none());
        let table = self.table(body, count, outer.retries)?;
        if script.is_some() || !self.append_whole(body, count, &table, &balances) {
            let corridors = self.corridors(body, count);
            self.rounds(
                Round { script, corridors, ..Round::new(body, 0, table) },
                count,
                (spare, least),
                &mut balances,
            )?;
        }
        self.syntax.variables_in(body).for_each(|var| self.known[var] = self.plan.ranges[var]);
        self.arrange(body);
        Ok(())
    }

    fn balances(&self, outer: &Round<'a>, body: BlockId) -> Vec<Balance<'a>> {
        let scope = self.case.scope(outer.block);
        let own = self.plan.blocks[body]
            .quotas
            .iter()
            .map(|quota| (&quota.total, allowed(scope, std::slice::from_ref(&quota.limit))));
        let inherited =
            outer.shares.iter().copied().filter(|(total, _)| total.varies_in(self.syntax, body));
        let mut balances: Vec<Balance> = Vec::new();
        for (total, remaining) in own.chain(inherited) {
            match balances.iter_mut().find(|balance| {
                balance.total.span == total.span && balance.total.variables() == total.variables()
            }) {
                Some(balance) => balance.remaining = balance.remaining.meet(remaining),
                None => {
                    let per_round = Estimator::new(self.syntax, &self.known, body).of(total);
                    balances.push(Balance { total, remaining, per_round, even_share: 0 });
                }
            }
        }
        balances
    }

    fn round_count(
        &mut self,
        outer: &Round<'a>,
        body: BlockId,
        (spare, least_values): (u64, u64),
        balances: &[Balance],
    ) -> Drawn<usize> {
        let (block, plan, scope) =
            (&self.syntax.blocks[body], &self.plan.blocks[body], self.case.scope(outer.block));
        let (least, most) = scope.rounds(body).map_err(|_| block.span.clone())?;
        let count = if least == most {
            least
        } else {
            let has_tests = self.plan.has_sizes(self.syntax, body);
            let most = if has_tests
                && most == usize::MAX
                && plan.round_limits.is_empty()
                && balances.is_empty()
            {
                MOST_TESTS
            } else {
                most
            };
            let affordable = balances
                .iter()
                .filter(|balance| balance.per_round.low > 0)
                .map(|balance| balance.remaining.high / balance.per_round.low);
            let range = Interval::new(least as i128, affordable.fold(most as i128, i128::min))
                .meet(allowed(scope, &plan.round_limits));
            let most_values = Estimator::new(self.syntax, &self.known, body)
                .values()
                .high
                .clamp(1, MAX_VALUES.into()) as u64;
            let fits_in_full = has_tests.then_some(spare / most_values);
            self.length(
                range,
                self.scale.cap(Axis::Rounds(body)),
                spare / least_values,
                fits_in_full,
                outer.retries,
            )
        };
        if count > most || count as u64 > MAX_VALUES.saturating_sub(self.used) {
            Err(block.span.clone())
        } else {
            Ok(count)
        }
    }

    /// Takes the table as it is where nothing in a round could turn it down.
    fn append_whole(
        &mut self,
        body: BlockId,
        count: usize,
        table: &super::tables::Table,
        balances: &[Balance],
    ) -> bool {
        let (block, plan) = (&self.syntax.blocks[body], &self.plan.blocks[body]);
        let is_settled = |field: &Field| {
            let plan = &self.plan.fields[field.id];
            plan.is_column && plan.filters.is_empty() && table.column(field.var).is_some()
        };
        let is_plain = balances.is_empty()
            && !table.is_doubtful
            && !matches!(block.until, Some(Until::Line(_)))
            && block
                .forms
                .iter()
                .all(|form| matches!(form, Form::Line(line) if !line.has_clauses() && line.iter().all(is_settled)))
            && plan.distinct.iter().all(|tuple| tuple.len() == 1 || table.has_distinct_edges);
        if !is_plain {
            return false;
        }
        for &var in &block.variables {
            let Some((lens, members)) = table.column(var) else { continue };
            self.append(var, lens, members);
        }
        self.case.add_rounds(body, count);
        self.used += if block.variables.is_empty() { count as u64 } else { 0 };
        true
    }

    fn rounds(
        &mut self,
        mut round: Round<'a>,
        count: usize,
        (spare, least): (u64, u64),
        balances: &mut [Balance<'a>],
    ) -> Drawn {
        let (body, end) = (round.block, self.used + spare);
        // Either the rounds are alike in size, or one takes nearly all.
        let largest = (self.scale.aim == crate::input::generate::Aim::Varied
            && self.entropy.one_in(3))
        .then(|| self.entropy.below(count));
        let even = if largest.is_some() {
            (spare / count.max(1) as u64 / 8).max(least)
        } else {
            spare / count.max(1) as u64
        };
        let distinct = &self.plan.blocks[body].distinct;
        let mut seen = HashSet::with_capacity(count * distinct.len());
        // The last of many distinct tuples may take as many draws as there are tuples.
        let tries = if distinct.is_empty() { 24 } else { 24 + 4 * count };
        for index in 0..count {
            let (later, start) = (count - 1 - index, self.used);
            let takes_rest = largest.unwrap_or(count - 1) == index;
            (round.index, round.later) = (index, later);
            round.ceiling =
                if takes_rest { end.saturating_sub(later as u64 * even) } else { start + even };
            let build = |builder: &mut Self, round: &mut Round<'a>| {
                round.shares.clear();
                round.shares.extend(balances.iter().map(|balance| {
                    (balance.total, balance.share(later, !takes_rest && round.retries < 2))
                }));
                builder.case.add_rounds(body, 1);
                builder.forms(round)?;
                builder.check_corridors(round)?;
                builder.close_round(body, later, balances, &mut seen)
            };
            self.retry(&mut round, tries, build, |case| case.retract_round(body))?;
            self.used = self.used.max(start + 1);
            round.script.iter_mut().for_each(|script| self.close_scripted_round(script, body));
        }
        Ok(())
    }

    /// Checks a finished round against those before it, and books it.
    fn close_round(
        &self,
        body: BlockId,
        later: usize,
        balances: &mut [Balance],
        seen: &mut HashSet<u64>,
    ) -> Drawn {
        let (block, round) = (&self.syntax.blocks[body], self.case.round_count(body) - 1);
        if let Some(Until::Line(closing)) = &block.until {
            let mut text = Vec::new();
            self.case.write_round(body, round, &mut text);
            if text.split(|&byte| byte == b'\n').next() == Some(closing.as_bytes()) {
                return Err(block.span.clone());
            }
        }
        let added =
            |balance: &Balance| self.case.scope(body).int(balance.total).map_or(0, i128::from);
        if let Some(overdrawn) = balances.iter().find(|balance| {
            balance.share(later, false).meet(Interval::point(added(balance))).is_empty()
        }) {
            return Err(overdrawn.total.span.clone());
        }
        let keys = self.plan.blocks[body].distinct.iter().map(|tuple| self.key(tuple, round));
        if keys.clone().any(|key| seen.contains(&key)) {
            return Err(block.span.clone());
        }
        seen.extend(keys);
        for balance in balances {
            let added = added(balance);
            balance.remaining = Interval::new(
                balance.remaining.low.saturating_sub(added),
                balance.remaining.high.saturating_sub(added),
            );
        }
        Ok(())
    }

    /// A hash of some variables' values in one round. A collision only costs a retry.
    fn key(&self, tuple: &[VarId], round: usize) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        tuple.hash(&mut hasher);
        for &var in tuple {
            match &self.case.columns[var].cells[self.case.cells_of(var, round..round + 1)] {
                [crate::input::case::ABSENT] => round.hash(&mut hasher),
                &[cell] if self.syntax.variables[var].wide => {
                    self.case.number(var, cell).to_string().hash(&mut hasher)
                }
                cells => cells.hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    /// Meets the rules that need every round to be there.
    fn arrange(&mut self, body: BlockId) {
        let (block, plan) = (&self.syntax.blocks[body], &self.plan.blocks[body]);
        let rounds = self.case.latest_rounds(body);
        for field in plan.distinct_cells.iter().filter_map(|&var| self.syntax.only_field(var)) {
            let (var, home) = (field.var, self.syntax.variables[field.var].block);
            let Ok(values) = self.case.scope(block.parent).values(&field.domain) else { continue };
            let cells =
                self.case.cells_of(var, self.case.rounds_within(body, rounds.clone(), home));
            make_distinct(&mut self.case.columns[var].cells[cells], &values.narrow());
        }
        if plan.order.is_empty() || !self.plan.blocks[body].can_reorder {
            return;
        }
        if let Some(order) = self
            .case
            .scope(block.parent)
            .sorting(&plan.order)
            .ok()
            .filter(|order| order.len() == rounds.len())
        {
            block.variables.iter().for_each(|&var| self.case.columns[var].reorder_tail(&order));
        }
    }
}
