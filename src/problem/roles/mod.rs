//! Programs behind the engine's seams: a solver, a validator, a generator, a checker or an interactor.

mod checker;
mod interactor;
mod jury;
mod solver;

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
pub use checker::CheckerProgram;
pub use interactor::{Interactor, LeftToInteractor};
pub use jury::Juror;
pub use solver::{Channel, SolverProgram};

use super::Task;
use crate::engine::display::shown;
use crate::engine::sources::{Draw, Obstruction, Source, Turn};
use crate::engine::{Ending, Input, Outcome, Start, Validator};
use crate::program::{Job, Limits, MB, Program, Runner};

/// For the programs whose speed and size are not in question.
pub const GENEROUS: Limits =
    Limits { time: Duration::from_secs(30), memory: 2048 * MB, output: 256 * MB };

pub fn name(program: &Program) -> String {
    shown(program.source())
}

fn run(runner: &mut Runner, job: &Job, start: Start) -> Result<Outcome> {
    if start == Start::Cold { runner.run_cold(job) } else { runner.run(job) }
}

fn broken(role: &str, program: &Program, outcome: &Outcome, occasion: &str) -> anyhow::Error {
    let (name, said) = (name(program), outcome.last_words());
    let message = format!("the {role} {name} is broken: {} {occasion}\n{said}", outcome.ending);
    anyhow!(message.trim_end().to_owned())
}

/// A validator, a generator or a checker.
struct Assistant {
    role: &'static str,
    program: Program,
    runner: Runner,
}

impl Assistant {
    fn new(role: &'static str, program: &Program) -> Self {
        Self { role, program: program.clone(), runner: program.runner() }
    }

    /// An ending that `is_usual` turns down is believed only of a new process.
    fn run(
        &mut self,
        job: &Job,
        start: Start,
        is_usual: impl Fn(&Outcome) -> bool,
    ) -> Result<Outcome> {
        let outcome = run(&mut self.runner, job, start)?;
        if outcome.cold || is_usual(&outcome) {
            return Ok(outcome);
        }
        let cold = self.runner.run_cold(job)?;
        if cold.ending != outcome.ending {
            self.runner.distrust_warm();
        }
        Ok(cold)
    }

    fn broken(&self, outcome: &Outcome, occasion: &str) -> anyhow::Error {
        broken(self.role, &self.program, outcome, occasion)
    }

    /// What a generator prints.
    fn output(&mut self, args: &[&str], start: Start) -> Result<Vec<u8>> {
        let has_finished = |outcome: &Outcome| outcome.ending == Ending::Success;
        let outcome = self.run(&Job { args, ..Job::new(&[], GENEROUS) }, start, has_finished)?;
        if !has_finished(&outcome) {
            bail!(self.broken(
                &outcome,
                &if args.is_empty() {
                    "when run".into()
                } else {
                    format!("with {}", in_words(args))
                }
            ));
        }
        Ok(outcome.stdout)
    }
}

/// What a generator of one fixed test prints.
pub fn run_once(generator: &Program, args: &[String]) -> Result<Vec<u8>> {
    let args = Vec::from_iter(args.iter().map(String::as_str));
    Assistant::new("generator", generator).output(&args, Start::Cold)
}

/// The arguments of a generator.
fn in_words(args: &[&str]) -> String {
    match args {
        [seed] => format!("seed {seed}"),
        _ => format!("the arguments `{}`", args.join(" ")),
    }
}

pub struct ValidatorProgram(Assistant, Juror);

impl ValidatorProgram {
    pub fn new(juror: &Juror) -> Self {
        Self(Assistant::new("validator", &juror.program), juror.clone())
    }
}

impl Validator for ValidatorProgram {
    fn objection(&mut self, input: &Input, start: Start) -> Result<Option<String>> {
        // An `assert` that aborts is a refusal too. Any other crash is the validator's own.
        let has_decided = |outcome: &Outcome| {
            matches!(
                outcome.ending,
                Ending::Success | Ending::Exit(_) | Ending::Signal(libc::SIGABRT)
            )
        };
        let job = Job { args: &self.1.arguments(&[]), ..Job::new(input.text(), GENEROUS) };
        let outcome = self.0.run(&job, start, has_decided)?;
        if !has_decided(&outcome) {
            bail!(self.0.broken(&outcome, &input.quoted()));
        } else if outcome.ending == self.1.convention.approval() {
            return Ok(None);
        }
        Ok(Some(objection_in(&outcome)))
    }
}

/// Why a validator has refused an input.
pub fn objection_in(outcome: &Outcome) -> String {
    let said = outcome.last_words();
    if said.is_empty() { outcome.ending.to_string() } else { said }
}

pub struct GeneratorProgram<'a> {
    assistant: Assistant,
    task: &'a Task,
    share: f64,
}

impl<'a> GeneratorProgram<'a> {
    pub fn new(program: &Program, task: &'a Task, share: f64) -> Self {
        Self { assistant: Assistant::new("generator", program), task, share }
    }
}

impl Source for GeneratorProgram<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        // Generators read their seed into an `int`.
        let seed = (turn.seed % i32::MAX as u64).to_string();
        let pattern = &self.task.overrides.generator_args;
        let mut args = Vec::from_iter(pattern.iter().map(|word| word.replace("{seed}", &seed)));
        args.extend((args == *pattern).then_some(seed));
        let args = Vec::from_iter(args.iter().map(String::as_str));
        let input =
            self.task.read(self.assistant.output(&args, Start::Warm)?).map_err(|error| {
                let name = name(&self.assistant.program);
                anyhow!(
                    "the generator {name} printed an invalid input with {}: {error}",
                    in_words(&args)
                )
            })?;
        Ok(match self.task.check_conditions(input.text()) {
            Ok(()) => Draw::Case(input, None),
            Err(error) => Draw::Discarded(Obstruction::Narrowing(error.to_string())),
        })
    }

    fn share(&self) -> f64 {
        self.share
    }

    fn is_essential(&self) -> bool {
        true
    }
}
