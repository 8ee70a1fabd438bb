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

const TINY: Footprint = Footprint { values: 7, length: 7, magnitude: 20 };

/// What the panel has seen. All workers share it.
#[derive(Clone, Default)]
pub struct Minutes(Arc<Mutex<Records>>);

#[derive(Default)]
struct Records {
    /// The runs in the reference's seat, by input, so that the solution's need not repeat them.
    runs: HashMap<u64, Vec<Outcome>>,
    /// By member: the largest inputs that it has answered, and the longest that any took.
    reach: HashMap<usize, (Vec<Footprint>, Duration)>,
    /// The smallest input that was given up, and who was too slow for it.
    given_up: Option<(Input, String)>,
}

impl Minutes {
    pub fn given_up(&self) -> Option<(Input, String)> {
        locked(&self.0).given_up.clone()
    }
}

impl Records {
    /// Whether even a brute force should be quick here, so that a timeout is a hang.
    fn is_easy(&self, member: usize, footprint: Footprint, limit: Duration) -> bool {
        let near =
            Footprint { magnitude: footprint.magnitude - footprint.magnitude / 16, ..footprint };
        let has_done_as_much = self.reach.get(&member).is_some_and(|(largest, slowest)| {
            *slowest < limit / 4 && largest.iter().any(|&known| near.is_within(known))
        });
        footprint.is_within(TINY) || has_done_as_much
    }

    fn note_answer(&mut self, member: usize, footprint: Footprint, time: Duration) {
        let (largest, slowest) = self.reach.entry(member).or_default();
        *slowest = time.max(*slowest);
        if !largest.iter().any(|&known| footprint.is_within(known)) {
            largest.retain(|known| !known.is_within(footprint));
            largest.push(footprint);
        }
    }

    fn note_timeout(&mut self, input: &Input, name: String) {
        if self.given_up.as_ref().is_none_or(|(known, _)| input.footprint() < known.footprint()) {
            self.given_up = Some((input.clone(), name));
        }
    }
}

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
        for (index, member) in self.members.iter_mut().enumerate() {
            // A cold run is of a stored case or confirms a failure, so it is worth the whole wait.
            let must_answer = request.start == Start::Cold
                || locked(&self.minutes.0).is_easy(index, input.footprint(), member.time_limit());
            let time = if must_answer { member.time_limit() } else { request.time };
            let outcome = member.run(input, Request { time, ..request })?;
            let mut records = locked(&self.minutes.0);
            if outcome.ending == Ending::Success {
                records.note_answer(index, input.footprint(), outcome.time);
            } else if outcome.ending.is_limit() && !must_answer {
                records.note_timeout(input, member.name());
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
        let minutes = &mut locked(&self.minutes.0).runs;
        if minutes.len() >= MOST_KEPT {
            minutes.clear();
        }
        minutes.insert(input.identity(), outcomes);
        Ok(answer)
    }

    fn dissent(&mut self, input: &Input, request: Request) -> Result<Outcome> {
        let heard = locked(&self.minutes.0).runs.remove(&input.identity());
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
