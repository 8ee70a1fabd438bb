//! From a failure to a counterexample: shrink it, confirm it again and look for its cause.

mod attempts;
mod rerun;

use std::time::{Duration, Instant};

use anyhow::Result;

use attempts::Attempts;
use rerun::check_steadiness;
pub use rerun::{Finding, confirm};

use crate::control::{Progress, interrupt};
use crate::input::shrink::{self, Patience};
use crate::program::{Diagnosis, Limits, cancelled};
use crate::referee::{GENEROUS, Input, Oracle, Player, Referee, Verdict, Warmth};
use crate::task::Solver;

/// Shrinking a timeout may use this many time limits, and asks each candidate to overrun by a margin.
const TIME_LIMITS: u32 = 12;
const MARGIN: f64 = 1.25;

pub struct Counterexample {
    pub finding: Finding,
    pub original_size: usize,
    /// Why the solution goes wrong, if that could be found.
    pub diagnosis: Option<Diagnosis>,
    /// Whether shrinking was cut short.
    pub is_unfinished: bool,
}

pub enum Conclusion {
    Solution(Box<Counterexample>),
    /// The answers differ because the reference's behaviour is undefined on this input.
    Reference(Input, Diagnosis),
    /// A timeout that did not come again: the run was close to the limit.
    Nothing,
}

pub struct Shrinking<'s, 'a> {
    pub referee: Referee<'a>,
    pub oracle: &'s Oracle,
    pub solver: &'s Solver,
    pub progress: &'s Progress,
    pub time: Duration,
    pub seed: u64,
    /// No case with this many values or fewer fails.
    pub known_to_pass: usize,
}

impl Shrinking<'_, '_> {
    pub fn conclude(mut self, mut finding: Finding) -> Result<Conclusion> {
        let _keep = interrupt::keep_going_briefly();
        let mut solution = Player::solution(self.referee.task, self.solver);
        let original_size = finding.input.size();
        let budget = if finding.trial.verdict == Verdict::TimeLimit {
            self.time.min(solution.limits.time * TIME_LIMITS)
        } else {
            self.time
        };
        let (deadline, mut is_unfinished) = (Instant::now() + budget, false);
        let mut seen_once = finding.trial.verdict == Verdict::TimeLimit;
        // If what was shrunk warm does not fail cold, warmth was misleading: start over without it.
        for warmth in [Warmth::Warm, Warmth::Cold] {
            let (shrunk, stopped) = self.shrink(&mut solution, &finding, warmth, deadline)?;
            is_unfinished = stopped;
            let Some(shrunk) = shrunk else { break };
            let was_cold = shrunk.trial.outcome.cold && shrunk.trial.outcome.ending.is_limit();
            let confirmed = if was_cold {
                Ok(Some(shrunk))
            } else {
                confirm(&mut self.referee, self.oracle, &mut solution, shrunk)
            };
            if let Some(confirmed) = unless_cancelled(confirmed)?.flatten() {
                let verdict = if finding.trial.verdict == Verdict::Flaky {
                    Verdict::Flaky
                } else {
                    confirmed.trial.verdict
                };
                (finding, seen_once) = (confirmed, false);
                finding.trial.verdict = verdict;
                break;
            }
        }
        if seen_once {
            let again = self.referee.judge(
                &mut solution,
                &finding.input,
                finding.expected.as_deref(),
                Warmth::Cold,
            );
            if unless_cancelled(again)?.is_some_and(|again| !again.failed()) {
                return Ok(Conclusion::Nothing);
            }
        }
        self.progress.say(|| "looking for the cause".to_owned());
        let diagnoses = unless_cancelled(self.diagnose(&finding, &solution))?.unwrap_or_default();
        match diagnoses {
            [_, Some(of_reference)] if of_reference.undefined => {
                return Ok(Conclusion::Reference(finding.input, of_reference));
            }
            _ => unless_cancelled(check_steadiness(
                &mut self.referee,
                self.oracle,
                &mut solution,
                &mut finding,
            ))?,
        };
        let [diagnosis, _] = diagnoses;
        Ok(Conclusion::Solution(Box::new(Counterexample {
            finding,
            original_size,
            diagnosis,
            is_unfinished,
        })))
    }

    /// Of the solution and of the reference.
    fn diagnose(&self, finding: &Finding, solution: &Player) -> Result<[Option<Diagnosis>; 2]> {
        let verdict = finding.trial.verdict;
        let programs = [
            self.solver.program(),
            self.referee
                .cast
                .reference
                .as_ref()
                .and_then(Solver::program)
                .filter(|_| matches!(verdict, Verdict::WrongAnswer | Verdict::Flaky)),
        ];
        // A timeout has used enough time already, and what causes one is wrong from early on.
        let time = solution.limits.time / if verdict == Verdict::TimeLimit { 8 } else { 1 };
        let limits = [
            Limits { time, ..solution.limits },
            Limits { time: self.oracle.reach().patience * 2, ..GENEROUS },
        ];
        let explain = |(): &mut (), which: usize| {
            programs[which]
                .map_or(Ok(None), |program| program.explain(&finding.input.text, limits[which]))
        };
        let mut found = crate::control::parallel::map(2, 2, || (), explain)
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        Ok([found[0].take(), found[1].take()])
    }

    /// The smallest failure found, if any is smaller, and whether time ran out.
    fn shrink(
        &mut self,
        solution: &mut Player,
        finding: &Finding,
        warmth: Warmth,
        deadline: Instant,
    ) -> Result<(Option<Finding>, bool)> {
        let (task, limits, seed, known_to_pass) =
            (self.referee.task, solution.limits, self.seed, self.known_to_pass);
        let (verdict, outcome) = (finding.trial.verdict, &finding.trial.outcome);
        let time = match verdict {
            Verdict::TimeLimit => limits.time.mul_f64(MARGIN),
            _ => limits.time.min(10 * outcome.time + Duration::from_millis(300)),
        };
        let has_validator = self.referee.cast.validator.is_some();
        let mut attempts = Attempts {
            shrinking: self,
            solution,
            verdict,
            warmth,
            deadline,
            time,
            best: None,
            error: None,
            stopped: false,
        };
        // A stored case may lie outside --where, and is shrunk regardless.
        let narrowed = task.generator.as_ref().and_then(|generator| {
            Some((generator, generator.description.read(&finding.input.text).ok()?))
        });
        match (narrowed, &finding.input.case) {
            (Some((generator, case)), _) => {
                let mut test = |case: &crate::Case| attempts.attempt(case.clone().into());
                let best = shrink::shrink(generator, case, &mut test);
                if best.size() > known_to_pass + 1 && !outcome.ending.is_limit() {
                    shrink::search_again(
                        generator,
                        best.clone(),
                        seed,
                        patience(best.size(), warmth == Warmth::Cold || task.overrides.cold),
                        &|| std::time::UNIX_EPOCH.elapsed().unwrap_or_default(),
                        &mut test,
                    );
                }
            }
            (None, Some(case)) => {
                shrink::shrink(
                    &crate::input::generate::Generator::new(case.description()),
                    case.clone(),
                    &mut |case| attempts.attempt(case.clone().into()),
                );
            }
            (None, None) if has_validator => {
                shrink::text::shrink(finding.input.text.clone(), &mut |text| {
                    attempts.attempt(Input::plain(text.to_vec()))
                });
            }
            // Nothing tells a valid input from another, so only the generator's own may be reported.
            (None, None) => attempts.draw_smaller(finding.input.text.len()),
        }
        let Attempts { best, error, stopped, .. } = attempts;
        solution.limits = limits;
        unless_cancelled(error.map_or(Ok(()), Err)).map(|_| (best, stopped))
    }
}

/// A small counterexample is wanted at once; a large one has more to gain.
fn patience(size: usize, is_cold: bool) -> Patience {
    match size {
        0..100 if is_cold => Patience { least: 1500, most: 6000, time: Duration::from_millis(500) },
        0..100 => Patience { least: 300, most: 6000, time: Duration::from_millis(150) },
        100..10_000 => Patience { least: 100, most: 100_000, time: Duration::from_secs(3) },
        _ => Patience { least: 0, most: 50, time: Duration::from_secs(1) },
    }
}

/// Ctrl-C ends a step without an error, so that what was found before it is kept.
fn unless_cancelled<T>(result: Result<T>) -> Result<Option<T>> {
    if result.is_err() && cancelled() { Ok(None) } else { result.map(Some) }
}
