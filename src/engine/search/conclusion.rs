//! What a search may claim when it ends.

use std::time::Duration;

use anyhow::Result;

use super::{ENOUGH, Search, Shortfall, State, Tally, all_refused};
use crate::engine::settle::{Conviction, Dispute};
use crate::engine::stored::Test;
use crate::engine::*;

pub enum Conclusion {
    Counterexample(Box<Conviction>),
    Passed,
    /// The solution may be wrong on this input, and on no other that was found.
    Disputed(Box<Dispute>),
    Inconclusive(Shortfall),
    Interrupted,
}

pub struct Report {
    pub conclusion: Conclusion,
    pub tally: Tally,
    /// Spent on searching, up to the failure if there was one.
    pub time: Duration,
    /// The solution's, for one case.
    pub time_limit: Duration,
    /// The stored case that failed, if it was one.
    pub origin: Option<String>,
    /// How many stored cases passed, and the names of those that could not be judged.
    pub stored_passed: u64,
    pub stored_unjudged: Vec<String>,
    /// Why the reference's answers to large cases were set aside, if they were.
    pub set_aside: Option<Doubt>,
}

impl Search<'_> {
    pub(super) fn conclude_search(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
    ) -> Result<Conclusion> {
        let mut state = self.state();
        if let Some(error) = state.error.take() {
            return Err(error);
        }
        if !state.has_met_a_case
            && let Some(error) = self.hopeless(&mut state)
        {
            return Err(error);
        }
        judge.ensure_reference_works()?;
        if let Some(dispute) = state.dispute.take() {
            return Ok(Conclusion::Disputed(dispute));
        }
        if state.tally.is_monotonous() && ignores_input(solution, &state.tally)? {
            return Ok(Conclusion::Inconclusive(Shortfall::IgnoresInput));
        }
        let shortfall = self.shortfall(&state);
        drop(state);
        let wraps = self.unvouched_wrap(solution)?.map(|wrap| Shortfall::Wraps(Box::new(wrap)));
        Ok(wraps.or(shortfall).map_or(Conclusion::Passed, Conclusion::Inconclusive))
    }

    /// With no search, the stored cases are all that there is to go by.
    pub(super) fn conclude_replay(
        &self,
        judge: &mut Judge,
        stored: &[Test],
        passed: u64,
    ) -> Result<Conclusion> {
        if passed == 0 {
            judge.ensure_reference_works()?;
        }
        if let Some(dispute) = self.state().dispute.take() {
            return Ok(Conclusion::Disputed(dispute));
        }
        let judged = if self.engine.setup.checks_answers() { passed } else { stored.len() as u64 };
        let is_only_input = matches!(stored, [only] if only.input.text().is_empty());
        let needed = match self.settings.cases {
            Some(0) => 1.min(stored.len() as u64),
            _ if is_only_input => 1,
            _ => ENOUGH,
        };
        Ok(if judged >= needed {
            Conclusion::Passed
        } else {
            Conclusion::Inconclusive(Shortfall::TooFew)
        })
    }

    /// The error for a search in which every case was discarded.
    fn hopeless(&self, state: &mut State) -> Option<anyhow::Error> {
        if let Some(objection) = state.objection.take() {
            return Some(all_refused(&objection));
        }
        Some(state.obstruction.take()?.into_error(self.engine.generator))
    }
}

/// A file that only calls its function on an example gives that answer to everything.
fn ignores_input(solution: &mut dyn Solver, tally: &Tally) -> Result<bool> {
    if !solution.can_start_cold() {
        return Ok(false);
    }
    let time = solution.time_limit().min(Duration::from_secs(1));
    let request = Request { start: Start::Cold, time, answer: Some(&[]) };
    let outcome = solution.run(&Input::plain(Vec::new()), request)?;
    Ok(outcome.ending == Ending::Success && tally.has_output(&outcome.stdout))
}
