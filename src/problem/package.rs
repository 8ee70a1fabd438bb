//! Works out what a contest package leaves unsaid: its time limit, and the form of its input.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::build::Role;
use super::{BuiltTask, Runnable};
use crate::engine::fixture::{read_start, read_text};
use crate::engine::{Ending, Input, Request, Setup, Stage, Start, parallel};
use crate::input::description::Description;
use crate::input::generate::{Aim, Entropy, Generator, Scale};
use crate::input::infer::layout::layouts;
use crate::program::{self, Program};

pub const GUESS_ORIGIN: &str = "the guessed description";

/// An accepted solution that takes longer is not meant for this machine's compilers.
const LONGEST_RUN: Duration = Duration::from_secs(30);

impl BuiltTask {
    /// Kattis's rule: a multiple of what the slowest accepted solution takes, in whole seconds.
    pub(super) fn measure_time_limit(&mut self) -> Result<()> {
        let files = &self.task.files;
        let is_known = files.time_limit.or(self.task.overrides.time_limit).is_some();
        let (Some(package), Some(builder), false) = (&files.package, &self.builder, is_known)
        else {
            return Ok(());
        };
        let accepted: Vec<_> =
            files.submissions.iter().filter(|own| own.declared.is_accepted()).collect();
        let wanted = Vec::from_iter(accepted.iter().map(|own| (Role::Solution, &own.file)));
        let programs =
            Vec::from_iter(builder.batch(&wanted).take(Role::Solution).into_iter().flatten());
        let Some(first) = programs.first() else { return Ok(()) };

        let mut facts = Vec::new();
        for program in &programs {
            facts.push(read_text(program.source())?);
        }
        for case in &files.cases {
            facts.push(
                format!("{:?} {}", case.input.file_name(), case.input.metadata()?.len()).into(),
            );
        }
        let slowest = first.remembered(&Vec::from_iter(facts.iter().map(Vec::as_slice)), || {
            self.observe(Stage::Timing);
            let times = parallel::map(programs.len(), parallel::cores(), |index| {
                self.slowest_run(&programs[index])
            });
            let times = times.into_iter().collect::<Result<Vec<_>>>()?;
            ensure!(!program::cancelled(), "interrupted");
            Ok(times.into_iter().max().unwrap_or_default().as_secs_f64().to_string())
        })?;
        let seconds = (slowest.parse::<f64>()? * package.time_multiplier).ceil().clamp(1.0, 1e6);
        self.task.files.time_limit = Duration::try_from_secs_f64(seconds).ok();
        Ok(())
    }

    /// One that fails has no say.
    fn slowest_run(&self, program: &Program) -> Result<Duration> {
        let (mut solver, mut slowest) =
            (self.solver(&Runnable::Program(program.clone())), Duration::ZERO);
        for case in &self.task.files.cases {
            let (input, answer) =
                (read_text(&case.input)?, case.answer.as_deref().map(read_text).transpose()?);
            let request =
                Request { start: Start::Cold, time: LONGEST_RUN, answer: answer.as_deref() };
            let outcome = solver.run(&Input::read(input, None)?, request)?;
            if outcome.ending != Ending::Success {
                return Ok(Duration::ZERO);
            }
            slowest = slowest.max(outcome.time);
        }
        Ok(slowest)
    }

    /// Of the layouts that fit the package's small tests, takes the one whose cases its validators
    /// like best. They still see every case.
    pub(super) fn guess_description(&mut self) -> Result<()> {
        const MOST_BYTES_EACH: u64 = 4 << 10;
        const MOST_TESTS: usize = 30;
        const LAYOUTS: usize = 8;
        const TRIES: u64 = 24;
        let Some(mut validator) = self.validators.instance() else { return Ok(()) };
        self.observe(Stage::Describing);
        let mut tests = Vec::new();
        for case in &self.task.files.cases {
            let start = read_start(&case.input, MOST_BYTES_EACH)?;
            tests.extend(((start.len() as u64) < MOST_BYTES_EACH).then_some(start));
        }
        let spread = tests.iter().step_by(tests.len().div_ceil(MOST_TESTS).max(1));
        let mut best: (u64, Option<Generator>) = (0, None);
        for layout in layouts(&Vec::from_iter(spread.map(Vec::as_slice))).into_iter().take(LAYOUTS)
        {
            let Ok(description) = Description::parse_file(GUESS_ORIGIN, &layout.sketch.to_string())
            else {
                continue;
            };
            let (generator, mut valid) =
                (Generator { is_derived: true, ..Generator::new(&description) }, 0);
            for seed in 0..TRIES {
                let scale = Scale::new(generator.least_values + 1 + seed, Aim::Varied);
                if let Ok(made) = generator.generate(&mut Entropy::seeded(seed), &scale) {
                    let input = Input::parsed(made.case, &generator);
                    valid += u64::from(validator.objection(&input, Start::Warm)?.is_none());
                }
            }
            if valid > best.0 {
                best = (valid, Some(generator));
            }
            if 2 * valid > TRIES {
                break;
            }
        }
        drop(validator);
        self.task.description = best.1.as_ref().map(|generator| generator.description.clone());
        self.task.generator = best.1;
        Ok(())
    }
}
