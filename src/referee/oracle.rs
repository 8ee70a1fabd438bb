//! The reference, asked only about cases within its reach.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::reach::Reach;
use crate::input::generate::Entropy;
use crate::program::{Ending, Outcome};
use crate::referee::{Input, Referee, Warmth, last_lines, on_input};
use crate::task::{Cast, Solver, Task};

/// What a reference gets for the smallest case, where it may have tables to build.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);

/// Shared by all workers.
pub struct Oracle {
    reach: Mutex<Reach>,
    /// What went wrong with the reference, for the report.
    pub troubles: Mutex<Vec<String>>,
}

impl Oracle {
    /// A reference that needs longer than `patience` for a case counts as too slow for it.
    pub fn new(task: &Task, cast: &Cast, patience: Duration) -> Self {
        let reach = match (&cast.reference, &task.generator) {
            (Some(Solver::Program(_)), Some(generator)) if !task.lacks_checker() => {
                Reach::unknown(generator, patience)
            }
            _ => Reach::everything(patience),
        };
        Self { reach: Mutex::new(reach), troubles: Mutex::default() }
    }

    /// Gives the reference all the time that a judge would.
    pub fn patient(task: &Task, cast: &Cast) -> Self {
        Self::new(
            task,
            cast,
            cast.reference
                .as_ref()
                .map_or(task.limits(), |reference| reference.allowance(task.limits()))
                .time,
        )
    }

    pub fn reach(&self) -> MutexGuard<'_, Reach> {
        self.reach.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The reference's answer, if the case is within its reach. If it turns out not to be, the reach shrinks.
    pub fn answer(
        &self,
        referee: &mut Referee,
        input: &Input,
        warmth: Warmth,
    ) -> Result<Option<Vec<u8>>> {
        match self.ask(referee, input, warmth)? {
            Some(outcome) if outcome.ending != Ending::Success => {
                self.note(&outcome, input);
                self.reach().exclude(input, false);
                Ok(None)
            }
            outcome => Ok(outcome.map(|outcome| outcome.stdout)),
        }
    }

    /// Like `answer`, but learns nothing from a failure.
    pub fn ask(
        &self,
        referee: &mut Referee,
        input: &Input,
        warmth: Warmth,
    ) -> Result<Option<Outcome>> {
        let time = {
            let reach = self.reach();
            (referee.compares() && reach.covers(input)).then(|| reach.time_limit(warmth))
        };
        let outcome = time.map_or(Ok(None), |time| referee.answer(input, time, warmth))?;
        outcome
            .iter()
            .filter(|outcome| outcome.ending == Ending::Success)
            .for_each(|outcome| self.reach().note_time(outcome.time));
        Ok(outcome)
    }

    fn note(&self, outcome: &Outcome, input: &Input) {
        if outcome.ending != Ending::TimeLimit {
            let said = last_lines(&outcome.stderr_tail);
            let last = said.lines().last().map_or(String::new(), |line| format!(" ({line})"));
            self.trouble(format!(
                "it failed on a case of {} values with {}{last}",
                input.size(),
                outcome.ending
            ));
        }
    }

    pub fn trouble(&self, what: String) {
        if let Ok(mut troubles) = self.troubles.lock() {
            troubles.push(what);
        }
    }

    /// Tries the reference one step further. Returns the case and its answer if it gave one.
    pub fn probe(
        &self,
        referee: &mut Referee,
        entropy: &mut Entropy,
        is_first: bool,
    ) -> Result<Option<(Input, Vec<u8>)>> {
        let (scale, patience) = {
            let mut reach = self.reach();
            (reach.probe(), reach.patience)
        };
        let (Some(mut scale), Some(generator)) = (scale, &referee.task.generator) else {
            return Ok(None);
        };
        let mut input = None;
        // A validator may want something that only some shapes have.
        for aim in [scale.aim; 4].into_iter().chain([crate::input::generate::Aim::Largest; 12]) {
            scale.aim = aim;
            let Ok(generated) = generator.generate(entropy, &scale) else { break };
            let candidate = Input::from(generated.case);
            if referee.objection(&candidate.text, Warmth::Warm)?.is_none() {
                input = Some(candidate);
                break;
            }
        }
        let Some(input) = input else {
            self.reach().learn(None, None);
            return Ok(None);
        };
        let Some(outcome) = referee.answer(
            &input,
            if is_first { FIRST_PATIENCE.max(patience) } else { patience },
            input.warmth(),
        )?
        else {
            return Ok(None);
        };
        let answered = outcome.ending == Ending::Success;
        if is_first && !answered {
            return Err(referee.broken_reference(&outcome, &on_input(&input)));
        }
        if !answered {
            self.note(&outcome, &input);
        }
        let mut reach = self.reach();
        if is_first {
            reach.patience = patience.max(3 * outcome.time);
        }
        reach.learn(Some(&input), answered.then_some(outcome.time));
        Ok(answered.then_some((input, outcome.stdout)))
    }

    /// Finds the smallest case that can be made, and insists that the reference answers it.
    fn begin(&self, referee: &mut Referee, entropy: &mut Entropy) -> Result<()> {
        const MOST_TRIES: usize = 24;
        for _ in 0..MOST_TRIES {
            if !self.reach().is_growing() || self.probe(referee, entropy, true)?.is_some() {
                return Ok(());
            }
        }
        // Probes are no use here, but other cases may still be valid.
        let mut reach = self.reach();
        *reach = Reach::everything(reach.patience);
        Ok(())
    }

    /// Learns the reach ahead of any search, for at most `time`.
    pub fn explore(&self, referee: &mut Referee, time: Duration) -> Result<()> {
        let mut entropy = Entropy::seeded(0);
        self.begin(referee, &mut entropy)?;
        let start = Instant::now();
        while self.reach().is_growing() && start.elapsed() < time {
            self.probe(referee, &mut entropy, false)?;
        }
        Ok(())
    }
}
