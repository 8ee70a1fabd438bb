//! Shares a worker's time, not its count of cases, among the sources.

use std::time::Duration;

use crate::engine::sources::{Scrutiny, Source};

/// No turn is cheaper than a quick run, so that a source with nothing to give cannot spin.
const LEAST_COST: f64 = 20e-6;
/// A guess at the seconds that a case costs for each value, until one has been run.
const COST_PER_VALUE: f64 = 1e-6;
/// A source waits for its first turn until it has earned that guess, or these seconds.
const LONGEST_WAIT: f64 = 0.1;

/// After this many turns in a row with nothing new, a source has run dry.
const IDLE: i32 = 8;

/// The first source has this many cases to itself.
const OPENING: u64 = 8;

/// The part of a source's time that goes to checked runs.
const INSPECTED_SHARE: f64 = 0.1;

pub struct Schedule<'a> {
    accounts: Vec<Account<'a>>,
    /// The least that a judged case has cost: what the programs take to start, and the like.
    fixed_cost: Option<f64>,
    /// The time that has really gone by, and the first source's part of it.
    seconds: f64,
    seconds_of_first: f64,
    cases: u64,
}

struct Account<'a> {
    source: Box<dyn Source + 'a>,
    /// Seconds, divided by the source's share.
    spent: f64,
    /// The part of one turn that it waits at first, so that the sources do not all start at once.
    phase: f64,
    costliest: f64,
    /// What the costliest turn has not been charged, in case it was a fluke.
    withheld: f64,
    /// Turns in a row that gave no new case.
    idle_turns: i32,
    /// The seconds that its checked runs may still take.
    savings: f64,
    /// The checked runs that it gets whatever they cost.
    grants: u32,
    has_had_turn: bool,
}

impl<'a> Schedule<'a> {
    /// The first source is the one that matters most. `lot` draws a number from 0 to 1.
    pub fn new(sources: Vec<Box<dyn Source + 'a>>, mut lot: impl FnMut() -> f64) -> Self {
        let open = |source: Box<dyn Source + 'a>| {
            let guess = source.values() as f64 * COST_PER_VALUE;
            let spent = guess.min(LONGEST_WAIT) / source.share();
            let phase =
                if source.is_essential() { 0.0 } else { (0.2 + 0.8 * lot()) / source.share() };
            let grants = match source.scrutiny() {
                Scrutiny::First => 2,
                // Or a program with large tables would get no checked run at all.
                _ => u32::from(source.is_essential()),
            };
            Account {
                source,
                spent,
                phase,
                costliest: guess,
                withheld: 0.0,
                idle_turns: 0,
                savings: 0.01,
                grants,
                has_had_turn: false,
            }
        };
        Self {
            accounts: sources.into_iter().map(open).collect(),
            fixed_cost: None,
            seconds: 0.0,
            seconds_of_first: 0.0,
            cases: 0,
        }
    }

    /// The source that is furthest behind.
    pub fn next(&self) -> Option<usize> {
        if let Some(urgent) = self.accounts.iter().position(|account| account.source.is_urgent()) {
            return Some(urgent);
        }
        if let Some(overdue) = self.accounts.iter().position(|account| self.is_overdue(account)) {
            return Some(overdue);
        }
        // Flukes are forgiven, but not at the expense of the first source.
        let first = self.accounts.first()?;
        let is_behind = self.seconds_of_first < 0.9 * self.fraction(0) * self.seconds;
        if first.idle_turns < IDLE && (self.cases < OPENING || is_behind) {
            return Some(0);
        }
        let fixed_cost = self.fixed_cost.unwrap_or(LEAST_COST);
        let due =
            |index: usize| self.accounts[index].spent + self.accounts[index].phase * fixed_cost;
        (0..self.accounts.len()).min_by(|&a, &b| due(a).total_cmp(&due(b)))
    }

    /// The first of the largest cases comes early, but not before the quickest finds.
    fn is_overdue(&self, account: &Account) -> bool {
        const CASES_BEFORE: u64 = 25;
        const MOST_SECONDS_BEFORE: f64 = 0.6;
        !account.has_had_turn
            && account.source.scrutiny() == Scrutiny::First
            && self.cases >= CASES_BEFORE
            && self.seconds >= (10.0 * account.costliest).min(MOST_SECONDS_BEFORE)
    }

    pub fn source(&mut self, index: usize) -> &mut (dyn Source + 'a) {
        &mut *self.accounts[index].source
    }

    pub fn sources(&mut self) -> impl Iterator<Item = &mut Box<dyn Source + 'a>> {
        self.accounts.iter_mut().map(|account| &mut account.source)
    }

    /// The part of all the time that is this source's.
    pub fn fraction(&self, index: usize) -> f64 {
        let is_rival = |&other: &usize| other != index && self.accounts[other].idle_turns < IDLE;
        let share = |index: usize| self.accounts[index].source.share();
        share(index)
            / (share(index) + (0..self.accounts.len()).filter(is_rival).map(share).sum::<f64>())
    }

    /// Charges a turn that gave a new case. One slow turn lowers a source's odds only if another
    /// follows: it may have paid for starting a runtime, or for a busy moment.
    pub fn charge(&mut self, index: usize, time: Duration, was_judged: bool) {
        let cost = time.as_secs_f64().max(LEAST_COST);
        self.cases += 1;
        self.seconds += cost;
        if index == 0 {
            self.seconds_of_first += cost;
        }
        if was_judged {
            self.fixed_cost = Some(self.fixed_cost.map_or(cost, |least| least.min(cost)));
        }
        let account = &mut self.accounts[index];
        let believable = (4.0 * account.costliest).max(self.fixed_cost.unwrap_or(0.0).min(cost));
        let mut due = cost.min(believable);
        if 4.0 * cost >= account.costliest {
            due += std::mem::replace(&mut account.withheld, cost - due);
        }
        account.costliest = account.costliest.max(cost);
        let is_traced = account.source.scrutiny() == Scrutiny::Traced;
        account.savings += cost * if is_traced { 1.0 } else { INSPECTED_SHARE };
        account.spent += due.max(LEAST_COST) / account.source.share();
        (account.idle_turns, account.has_had_turn) = (0, true);
    }

    /// About what a checked run would cost where the `usual` one took so long, if there is time for it.
    pub fn affordable_inspection(&self, index: usize, usual: Duration) -> Option<Duration> {
        let estimate = Duration::from_millis(2) + 6 * usual;
        let account = &self.accounts[index];
        (account.grants > 0 || estimate.as_secs_f64() <= account.savings).then_some(estimate)
    }

    pub fn charge_inspection(&mut self, index: usize, time: Duration) {
        let account = &mut self.accounts[index];
        match account.grants.checked_sub(1) {
            Some(left) => account.grants = left,
            None => account.savings -= time.as_secs_f64(),
        }
    }

    /// Charges a turn that gave nothing new. A source that has run dry gets ever fewer.
    pub fn charge_idle(&mut self, index: usize, time: Duration) {
        let account = &mut self.accounts[index];
        let least =
            LEAST_COST.max(self.fixed_cost.unwrap_or(0.0) / 256.0) * 2f64.powi(account.idle_turns);
        account.spent += time.as_secs_f64().max(least) / account.source.share();
        (account.idle_turns, account.has_had_turn) = ((account.idle_turns + 1).min(IDLE), true);
    }
}
