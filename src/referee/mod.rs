//! Runs the programs on one input and gives a verdict. Each worker has its own referee.

mod input;
mod oracle;
mod player;
mod reach;
pub mod stored;
mod verdict;

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
pub use input::Input;
pub use oracle::Oracle;
pub use player::Player;
pub use verdict::{Trial, Verdict};

use crate::engine::display::{excerpt, printable};
use crate::input::case::BOM;
use crate::program::{Ending, Job, Limits, MB, Outcome, Program, Runner};
use crate::task::{Cast, Task};

/// For generators, validators and checkers, whose speed is not in question.
pub const GENEROUS: Limits =
    Limits { time: Duration::from_secs(30), memory: 2048 * MB, output: 256 * MB };

#[derive(Clone, Copy, PartialEq)]
pub enum Warmth {
    /// As fast as the program allows.
    Warm,
    /// A fresh process.
    Cold,
}

pub struct Referee<'a> {
    pub task: &'a Task,
    pub cast: &'a Cast,
    reference: Option<Player>,
    validator: Option<Runner>,
    checker: Option<Runner>,
    generators: Vec<Runner>,
}

pub fn run(runner: &mut Runner, job: &Job, warmth: Warmth) -> Result<Outcome> {
    if warmth == Warmth::Cold { runner.run_cold(job) } else { runner.run(job) }
}

/// Runs a helper program. An ending that `is_expected` turns down is believed only of a fresh process.
fn run_helper(
    runner: &mut Runner,
    job: &Job,
    warmth: Warmth,
    is_expected: impl Fn(Ending) -> bool,
) -> Result<Outcome> {
    let outcome = run(runner, job, warmth)?;
    if outcome.cold || is_expected(outcome.ending) {
        return Ok(outcome);
    }
    let fresh = runner.run_cold(job)?;
    if fresh.ending != outcome.ending {
        runner.distrust_warm();
    }
    Ok(fresh)
}

/// The error for a helper program that failed.
pub fn broken(role: &str, name: &str, outcome: &Outcome, occasion: &str) -> anyhow::Error {
    let said = last_lines(&outcome.stderr_tail);
    anyhow!(
        "the {role} {name} is broken: {} {occasion}{}{said}",
        outcome.ending,
        if said.is_empty() { "" } else { "\n" }
    )
}

pub fn all_refused(objection: &str) -> anyhow::Error {
    anyhow!("the validator refuses every generated case; the last time it said: {objection}")
}

pub fn ignores_seed(generator: &Program) -> anyhow::Error {
    anyhow!(
        "the generator {} always prints the same input; it must take its seed from its first argument",
        generator.source().display()
    )
}

pub fn on_input(input: &Input) -> String {
    format!("on this input:\n{}", excerpt(&input.text, None).trim_end())
}

/// The end of a program's standard error, fit for a terminal.
pub fn last_lines(text: &[u8]) -> String {
    let text = printable(&text[text.len().saturating_sub(1200)..]);
    let lines: Vec<&str> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(12)..].join("\n")
}

fn name(program: Option<&Program>) -> String {
    program.map_or(String::new(), |program| program.source().display().to_string())
}

impl<'a> Referee<'a> {
    pub fn new(task: &'a Task, cast: &'a Cast) -> Self {
        Self {
            task,
            cast,
            reference: cast.reference.as_ref().map(|reference| {
                Player::new(reference, Limits { time: task.limits().time, ..GENEROUS })
            }),
            validator: cast.validator.as_ref().map(Program::runner),
            checker: cast.checker.as_ref().map(Program::runner),
            generators: cast.generators.iter().map(Program::runner).collect(),
        }
    }

    /// Whether outputs can be judged at all.
    pub fn compares(&self) -> bool {
        self.task.compares(self.cast)
    }

    /// The reference's run, if there is a reference.
    pub fn answer(
        &mut self,
        input: &Input,
        time: Duration,
        warmth: Warmth,
    ) -> Result<Option<Outcome>> {
        let Some(reference) = &mut self.reference else { return Ok(None) };
        reference.limits.time = time;
        let outcome = reference.run(input, 0, warmth)?;
        if outcome.cold || matches!(outcome.ending, Ending::Success | Ending::TimeLimit) {
            return Ok(Some(outcome));
        }
        let fresh = reference.run(input, 0, Warmth::Cold)?;
        if fresh.ending != outcome.ending {
            reference.distrust_warm();
        }
        Ok(Some(fresh))
    }

    /// Stops running the reference and the checker as they were run, since a fresh process disagreed.
    pub fn distrust_reference(&mut self) {
        self.reference.iter_mut().for_each(Player::distrust_warm);
        self.checker.iter_mut().for_each(Runner::distrust_warm);
    }

    pub fn broken_reference(&self, outcome: &Outcome, occasion: &str) -> anyhow::Error {
        broken(
            "reference",
            &self.cast.reference.as_ref().map_or(String::new(), |reference| reference.name()),
            outcome,
            occasion,
        )
    }

    /// What the validator has against an input.
    pub fn objection(&mut self, text: &[u8], warmth: Warmth) -> Result<Option<String>> {
        let Some(validator) = &mut self.validator else { return Ok(None) };
        // An `assert` that aborts is a refusal too.
        let is_decision = |ending| {
            matches!(ending, Ending::Success | Ending::Exit(_) | Ending::Signal(libc::SIGABRT))
        };
        let outcome = run_helper(validator, &Job::new(text, GENEROUS), warmth, is_decision)?;
        match outcome.ending {
            Ending::Success => Ok(None),
            ending if ending.is_limit() => Err(broken(
                "validator",
                &name(self.cast.validator.as_ref()),
                &outcome,
                &on_input(&Input::plain(text.to_vec())),
            )),
            ending => Ok(Some(
                Some(last_lines(&outcome.stderr_tail))
                    .filter(|said| !said.is_empty())
                    .unwrap_or(ending.to_string()),
            )),
        }
    }

    /// What one of the user's generators prints for a seed.
    pub fn generate(&mut self, generator: usize, seed: u64) -> Result<Input> {
        // Generators read their seed into an `int`.
        let seed = (seed % i32::MAX as u64).to_string();
        let job = Job { args: &[&seed], ..Job::new(&[], GENEROUS) };
        let outcome = run_helper(&mut self.generators[generator], &job, Warmth::Warm, |ending| {
            ending == Ending::Success
        })?;
        let name = name(self.cast.generators.get(generator));
        if outcome.ending != Ending::Success {
            return Err(broken("generator", &name, &outcome, &format!("with seed {seed}")));
        }
        Input::read(self.task, outcome.stdout).map_err(|error| {
            anyhow!("the generator {name} printed an invalid input with seed {seed}: {error}")
        })
    }

    /// Runs a solution. Without an `expected` answer, only crashes and limits count.
    pub fn judge(
        &mut self,
        solution: &mut Player,
        input: &Input,
        expected: Option<&[u8]>,
        warmth: Warmth,
    ) -> Result<Trial> {
        let outcome = solution.run(input, expected.map_or(0, <[u8]>::len), warmth)?;
        let (verdict, remark) =
            match (outcome.ending, expected.filter(|_| !self.task.lacks_checker())) {
                (Ending::Success, None) => (Verdict::Accepted, None),
                (Ending::Success, Some(expected)) => {
                    self.check(input, expected, &outcome.stdout, warmth)?
                }
                (Ending::Exit(_) | Ending::Signal(_), _) => (Verdict::RuntimeError, None),
                (Ending::TimeLimit, _) => (Verdict::TimeLimit, None),
                (Ending::MemoryLimit, _) => (Verdict::MemoryLimit, None),
                (Ending::OutputLimit, _) => (Verdict::OutputLimit, None),
            };
        Ok(Trial { verdict, outcome, remark })
    }

    /// Judges an output, with what the checker said of it.
    pub fn check(
        &mut self,
        input: &Input,
        expected: &[u8],
        actual: &[u8],
        warmth: Warmth,
    ) -> Result<(Verdict, Option<String>)> {
        let Some(checker) = self.checker.as_mut().filter(|_| expected != actual) else {
            let agrees = self.task.comparison.first_difference(expected, actual).is_none();
            return Ok((if agrees { Verdict::Accepted } else { Verdict::WrongAnswer }, None));
        };
        // Judges trim both, and checkers that read line ends exactly rely on it.
        let unmarked = expected.strip_prefix(BOM).unwrap_or(expected);
        let [actual, expected] = [actual, unmarked].map(input::without_trailing_blanks);
        let files = [("input", &input.text[..]), ("output", &actual), ("answer", &expected)];
        let job =
            Job { args: &files.map(|(name, _)| name), files: &files, ..Job::new(&[], GENEROUS) };
        // testlib's codes: wrong answer, presentation error, extra output, points and early end of file.
        let is_refusal = |ending| matches!(ending, Ending::Exit(1 | 2 | 4 | 7 | 8));
        let outcome = run_helper(checker, &job, warmth, |ending| {
            ending == Ending::Success || is_refusal(ending)
        })?;
        let failure = |outcome: &Outcome, occasion: String| {
            broken("checker", &name(self.cast.checker.as_ref()), outcome, &occasion)
        };
        if outcome.ending == Ending::Success {
            return Ok((Verdict::Accepted, None));
        }
        if !is_refusal(outcome.ending) {
            bail!(failure(&outcome, on_input(input)));
        }
        // A checker that crashes with code 1, as a Python one does, would refuse the reference too.
        if warmth == Warmth::Cold {
            let files = [files[0], ("output", &expected), files[2]];
            let own = checker.run_cold(&Job { files: &files, ..job })?;
            if own.ending != Ending::Success {
                bail!(failure(
                    &own,
                    format!("for the reference's own answer, {}", on_input(input))
                ));
            }
        }
        Ok((
            Verdict::WrongAnswer,
            Some(last_lines(&outcome.stderr_tail)).filter(|said| !said.is_empty()),
        ))
    }
}
