//! Runs the shrinker's candidates on real programs.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Finding, Shrinking};
use crate::control::interrupt;
use crate::input::shrink::{self, Attempt};
use crate::program::Ending;
use crate::referee::{Input, Player, Referee, Verdict, Warmth};

/// Tries candidates, and keeps the last that failed as the original did.
pub struct Attempts<'t, 's, 'a> {
    pub shrinking: &'t mut Shrinking<'s, 'a>,
    pub solution: &'t mut Player,
    pub verdict: Verdict,
    pub warmth: Warmth,
    pub deadline: Instant,
    /// What a candidate may take. One that is far slower than the original is not the same failure.
    pub time: Duration,
    pub best: Option<Finding>,
    pub error: Option<anyhow::Error>,
    pub stopped: bool,
}

impl Attempts<'_, '_, '_> {
    pub fn attempt(&mut self, input: Input) -> Attempt {
        self.stopped |= Instant::now() >= self.deadline || interrupt::is_requested();
        if self.stopped {
            return Attempt::Stop;
        }
        self.run(input).unwrap_or_else(|error| {
            (self.error, self.stopped) = (Some(error), true);
            Attempt::Stop
        })
    }

    fn run(&mut self, input: Input) -> Result<Attempt> {
        // A failure that comes and goes gets a few chances.
        const FLAKY_RUNS: usize = 4;
        let Shrinking { referee, oracle, progress, .. } = &mut *self.shrinking;
        if referee.objection(&input.text, self.warmth)?.is_some() {
            return Ok(Attempt::Invalid);
        }
        let answer = |referee: &mut Referee| {
            let outcome = oracle.ask(referee, &input, self.warmth)?;
            anyhow::Ok(
                outcome
                    .filter(|outcome| outcome.ending == Ending::Success)
                    .map(|outcome| outcome.stdout),
            )
        };
        // Where the solution fails by itself, the reference is only needed for the report.
        let needs_answer = matches!(self.verdict, Verdict::WrongAnswer | Verdict::Flaky);
        let mut expected = if needs_answer { answer(referee)? } else { None };
        if self.verdict == Verdict::WrongAnswer && expected.is_none() {
            return Ok(Attempt::Invalid);
        }
        self.solution.limits.time = self.time;
        // A warm timeout would have to be waited for a second time.
        let warmth =
            if matches!(self.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::Flaky) {
                Warmth::Cold
            } else {
                self.warmth
            };
        for _ in 0..if self.verdict == Verdict::Flaky { FLAKY_RUNS } else { 1 } {
            let trial = referee.judge(self.solution, &input, expected.as_deref(), warmth)?;
            if trial.verdict == self.verdict
                || (self.verdict == Verdict::Flaky
                    && trial.failed()
                    && !trial.outcome.ending.is_limit())
            {
                if !needs_answer {
                    expected = answer(referee)?;
                }
                progress.say(|| format!("shrinking: {} values so far", input.size()));
                // Searching again passes through failures that are no smaller.
                if self
                    .best
                    .as_ref()
                    .is_none_or(|best| input.case.is_none() || is_smaller(&input, &best.input))
                {
                    self.best = Some(Finding { input, expected, trial });
                }
                return Ok(Attempt::Fails);
            }
        }
        Ok(Attempt::Passes)
    }

    pub fn draw_smaller(&mut self, mut shortest: usize) {
        let (generators, until) =
            (self.shrinking.referee.cast.generators.len(), Instant::now() + Duration::from_secs(1));
        for draw in (0..5000 * generators).take_while(|_| Instant::now() < until) {
            let Ok(input) = self
                .shrinking
                .referee
                .generate(draw % generators, self.shrinking.seed.wrapping_add(draw as u64))
            else {
                return;
            };
            let length = input.text.len();
            if length < shortest && self.attempt(input) == Attempt::Fails {
                shortest = length;
            }
        }
    }
}

fn is_smaller(input: &Input, than: &Input) -> bool {
    input
        .case
        .as_ref()
        .zip(than.case.as_ref())
        .is_some_and(|(case, other)| shrink::is_smaller(case, other))
}
