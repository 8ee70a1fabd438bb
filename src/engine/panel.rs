//! Several solutions and no reference, so that a disagreement is all there is to find.
//!
//! The panel sits in both seats. As the reference it gives the answer of most of its members, and
//! so the slowest of them sets the cost. As the solution it gives the run of one that disagrees.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use foldhash::HashMap;

use super::compare::Comparison;
use super::*;

/// Even a brute force is quick on an input this small, so a timeout there is a hang.
const TINY: Footprint = Footprint { values: 7, length: 7, magnitude: 20 };

/// What the reference's seat has heard, by input, so that the solution's need not run it again.
#[derive(Clone, Default)]
pub struct Minutes(Arc<Mutex<HashMap<u64, Vec<Outcome>>>>);

pub struct Panel<'a> {
    members: Vec<Box<dyn Solver + 'a>>,
    comparison: Comparison,
    minutes: Minutes,
    is_reference: bool,
    /// The member whose run it gave last.
    speaker: usize,
}

impl<'a> Panel<'a> {
    pub fn new(
        members: Vec<Box<dyn Solver + 'a>>,
        comparison: Comparison,
        minutes: Minutes,
        is_reference: bool,
    ) -> Self {
        Self { members, comparison, minutes, is_reference, speaker: 0 }
    }

    fn agrees(&self, answer: &[u8], outcome: &Outcome) -> bool {
        outcome.printed().is_some_and(|own| self.comparison.first_difference(answer, own).is_none())
    }

    fn answer(&mut self, input: &Input, request: Request) -> Result<Outcome> {
        /// Minutes that nobody has asked for by now never will be.
        const MOST_KEPT: usize = 64;
        let mut outcomes = Vec::new();
        for member in &mut self.members {
            let is_tiny = input.footprint().is_within(TINY);
            let time = if is_tiny { member.time_limit() } else { request.time };
            let outcome = member.run(input, Request { time, ..request })?;
            if outcome.ending.is_limit() && !is_tiny {
                return Ok(outcome);
            }
            outcomes.push(outcome);
        }
        let support = |own: &Outcome| {
            let answer = own.printed()?;
            Some(outcomes.iter().filter(|other| self.agrees(answer, other)).count())
        };
        // A tie goes to the last, which is where people put the brute force.
        self.speaker =
            (0..outcomes.len()).max_by_key(|&index| support(&outcomes[index])).unwrap_or(0);
        let time = outcomes.iter().map(|outcome| outcome.time).max().unwrap_or_default();
        let answer = Outcome { time, ..outcomes[self.speaker].clone() };
        let mut minutes = locked(&self.minutes.0);
        if minutes.len() >= MOST_KEPT {
            minutes.clear();
        }
        minutes.insert(input.identity(), outcomes);
        Ok(answer)
    }

    fn dissent(&mut self, input: &Input, request: Request) -> Result<Outcome> {
        let heard = locked(&self.minutes.0).remove(&input.identity());
        let is_fit =
            |all: &Vec<Outcome>| request.start == Start::Warm || all.iter().all(|run| run.cold);
        let mut outcomes = match heard.filter(is_fit) {
            Some(outcomes) => outcomes,
            None => self
                .members
                .iter_mut()
                .map(|member| member.run(input, request))
                .collect::<Result<_>>()?,
        };
        let differs = |outcome: &Outcome| !self.agrees(request.answer.unwrap_or_default(), outcome);
        self.speaker = outcomes.iter().position(differs).unwrap_or(0);
        Ok(outcomes.swap_remove(self.speaker))
    }
}

impl Solver for Panel<'_> {
    fn name(&self) -> String {
        Vec::from_iter(self.members.iter().map(|member| member.name())).join(" with ")
    }

    fn time_limit(&self) -> Duration {
        self.members.iter().map(|member| member.time_limit()).max().unwrap_or_default()
    }

    fn run(&mut self, input: &Input, request: Request) -> Result<Outcome> {
        if self.is_reference { self.answer(input, request) } else { self.dissent(input, request) }
    }

    fn runs_alone(&self) -> bool {
        false
    }

    fn distrust_warm(&mut self) {
        self.members.iter_mut().for_each(|member| member.distrust_warm());
    }

    fn ensure_set_up(&mut self, input: &Input, outcome: &Outcome) -> Result<()> {
        self.members[self.speaker].ensure_set_up(input, outcome)
    }

    fn ensure_legible(&self, text: &[u8]) -> Result<()> {
        self.members.iter().try_for_each(|member| member.ensure_legible(text))
    }

    fn constants(&self) -> Vec<i64> {
        self.members.iter().flat_map(|member| member.constants()).collect()
    }
}
