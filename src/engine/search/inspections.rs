//! The search's use of the solution's checked build, which is not there yet when the first cases run.

use std::time::Duration;

use anyhow::Result;

use super::Search;
use crate::engine::*;

/// The longest that one checked run may take, and that the end of a search waits for all of them.
const INSPECTION_TIME: Duration = Duration::from_secs(2);
/// For a run that would not end in that time. An array that is too short shows while it reads.
const GLANCE: Duration = Duration::from_millis(400);

/// The cases that wait for a checked run.
#[derive(Default)]
pub struct Backlog {
    /// They were picked before the build was ready. Each has its name if it is a stored case.
    due: Vec<(Input, Option<String>)>,
    /// The first small ones that were not picked, for a search that ends with time to spare.
    spare: Vec<Input>,
}

impl Backlog {
    pub fn add(&mut self, input: &Input, name: Option<&str>) {
        self.due.push((input.clone(), name.map(str::to_owned)));
    }

    pub fn offer(&mut self, input: &Input) {
        const MOST: usize = 2000;
        const SMALL: u64 = 100;
        if self.spare.len() < MOST && input.size() <= SMALL {
            self.spare.push(input.clone());
        }
    }

    /// Stored cases first, then the smallest.
    fn take(&mut self) -> Option<(Input, Option<String>)> {
        let rank = |&index: &usize| (self.due[index].1.is_none(), self.due[index].0.size());
        Some(self.due.swap_remove((0..self.due.len()).min_by_key(rank)?))
    }
}

impl Search<'_> {
    /// Whether a checked run might add to what a case has shown. An overflow that the language
    /// defines is no fault as long as the answer is right.
    pub(super) fn may_learn_from(&self, solution: &dyn Solver, judgement: &Judgement) -> bool {
        let is_unanswered = matches!(judgement, Judgement::NotJudged(Unjudged::TooSlow, Some(_)));
        match solution.checks() {
            _ if self.engine.inspecting != Inspecting::Sometimes => false,
            Checks::None => false,
            Checks::Overflow => is_unanswered,
            Checks::Undefined => judgement.ran_cleanly() && !self.state().has_undefined(),
        }
    }

    /// Inspects a case that has been judged, and holds on to what that finds.
    pub(super) fn inspect(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
        (input, name): (&Input, Option<&str>),
        judgement: &mut Judgement,
    ) -> Result<()> {
        let Some(outcome) = judgement.outcome_mut() else { return Ok(()) };
        let time = match solution.checks() {
            // Its checks cost little, but a runtime has to start.
            Checks::Overflow => INSPECTION_TIME + 2 * outcome.time,
            _ if 4 * outcome.time > INSPECTION_TIME => GLANCE,
            _ => INSPECTION_TIME.min(GLANCE + 6 * outcome.time),
        };
        let request = Request { start: Start::Warm, time, answer: None };
        let faults = judge.inspect(solution, input, outcome, request)?;
        let mut state = self.state();
        state.tally.inspected += 1;
        if faults.iter().any(|found| found.fault.is_undefined()) {
            let answer = Answer::Missing(Unjudged::TooSlow);
            state.hold_lesser(Finding::undefined(input, answer, outcome), name);
        }
        for wrap in faults.into_iter().filter(|found| found.fault == Fault::Wrap) {
            if state.wraps.iter().all(|known| known.site != wrap.site) {
                state.wraps.push(wrap);
            }
        }
        Ok(())
    }

    /// Inspects one case of the backlog, and says whether there was one. It waits for the build.
    pub(super) fn inspect_overdue(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
    ) -> Result<bool> {
        let Some((input, name)) = self.state().backlog.take() else { return Ok(false) };
        let unanswered = Answer::Missing(Unjudged::TooSlow);
        let terms = Terms::new(Start::Warm, Ask::Known(&unanswered));
        if !self.state().has_undefined() {
            let mut judgement = judge.judge(solution, &input, terms)?;
            if judgement.ran_cleanly() {
                self.inspect(judge, solution, (&input, name.as_deref()), &mut judgement)?;
            }
        }
        Ok(true)
    }

    /// A search that ends before the build is ready must not pass for want of it.
    pub(super) fn finish_inspections(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
    ) -> Result<()> {
        self.engine.setup.observe(Stage::Inspecting);
        let has_time = self.settings.time.is_none_or(|time| self.elapsed() < time);
        let mut spare = std::mem::take(&mut self.state().backlog.spare).into_iter();
        self.inspect_overdue(judge, solution)?;
        let until = self.engine.clock.now() + INSPECTION_TIME;
        let is_stored_due = || self.state().backlog.due.iter().any(|(_, name)| name.is_some());
        while self.engine.clock.now() < until || is_stored_due() {
            if !self.inspect_overdue(judge, solution)? {
                let Some(input) = spare.next().filter(|_| has_time) else { break };
                self.state().backlog.add(&input, None);
            }
        }
        Ok(())
    }

    /// An overflow that only inputs with no answer have shown. One on purpose, as in a hash, shows
    /// on the largest inputs that passed too.
    pub(super) fn unvouched_wrap(&self, solution: &mut dyn Solver) -> Result<Option<Diagnosis>> {
        const MOST_WITNESSES: usize = 8;
        let mut wraps = std::mem::take(&mut self.state().wraps);
        let largest = self.engine.history().largest_passed();
        let request = Request { start: Start::Warm, time: INSPECTION_TIME, answer: None };
        for input in largest.iter().take(MOST_WITNESSES) {
            if !wraps.is_empty() {
                let harmless = solution.inspect(input, None, request)?.faults;
                wraps.retain(|wrap| harmless.iter().all(|known| known.site != wrap.site));
            }
        }
        Ok(wraps.into_iter().next())
    }
}
