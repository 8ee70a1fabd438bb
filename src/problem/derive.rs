//! A description that is derived from a problem's testlib validator.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Task;
use super::roles::{GENEROUS, name, objection_in};
use crate::engine::display::shown;
use crate::engine::{Ending, Input, Outcome};
use crate::input::case::with_one_final_newline;
use crate::input::description::Description;
use crate::input::generate::Generator;
use crate::input::infer::validator::{self, Objection, Traced};
use crate::program::{self, Job, Limits, Program, Runner};

/// Guessing stops after so much CPU time.
const TIME: Duration = Duration::from_secs(10);
const TIME_TO_TRACE: Duration = Duration::from_millis(500);
/// A larger input shows nothing more, and every guess is tried on it.
const MOST_SAMPLE_BYTES: usize = 64 << 10;

/// The text of a description, with a `# TODO` comment for each doubt. Each sample comes with its file.
pub fn describe(program: &Program, samples: &[(PathBuf, Vec<u8>)]) -> Result<String> {
    let samples: Vec<_> =
        samples.iter().filter(|(_, bytes)| bytes.len() <= MOST_SAMPLE_BYTES).collect();
    let derive = || {
        let mut traced = TracedProgram {
            program,
            runner: program.runner(),
            began: program::own_cpu_time(),
            worked: Duration::ZERO,
        };
        let admitted = samples.iter().map(|(path, bytes)| traced.admit(path, bytes));
        let texts: Vec<_> = admitted.collect::<Result<_>>()?;
        let sketch =
            validator::describe(&mut traced, &Vec::from_iter(texts.iter().map(Input::text)))?;
        ensure!(!program::cancelled(), "interrupted");
        Ok(sketch.to_string())
    };
    let texts: Vec<&[u8]> = samples.iter().map(|(_, bytes)| &bytes[..]).collect();
    program
        .remembered(&texts, derive)
        .with_context(|| format!("cannot describe the input from {}", name(program)))
}

impl Task {
    /// Takes the validator's description as its own, if there is one. The validator still sees every case.
    pub(super) fn derive_description(&mut self, validator: &Program) -> Result<()> {
        let text = match describe(validator, &self.files.samples()?) {
            Ok(text) => text,
            Err(error) if program::cancelled() => return Err(error),
            Err(error) => {
                validator
                    .notice(format!("Only the folder's own generators make cases: {error:#}."));
                return Ok(());
            }
        };
        let description = Description::parse_file(&name(validator), &text)?;
        self.generator = Some(Generator { is_derived: true, ..Generator::new(&description) });
        self.description = Some(description);
        Ok(())
    }
}

struct TracedProgram<'a> {
    program: &'a Program,
    runner: Runner,
    /// This process's CPU time at the start, and the validator's since. A busy machine changes neither.
    began: Duration,
    worked: Duration,
}

impl TracedProgram<'_> {
    fn admit(&mut self, path: &Path, bytes: &[u8]) -> Result<Input> {
        let saved = Input::read(bytes.to_vec(), None)?;
        let Some(Objection { message, .. }) = self.objection(saved.text())? else {
            return Ok(saved);
        };
        let trimmed = Input::plain(with_one_final_newline(saved.text()));
        ensure!(
            self.objection(trimmed.text())?.is_none(),
            "{}: the validator refuses it: {message}",
            shown(path)
        );
        Ok(trimmed)
    }

    fn run(&mut self, input: &[u8], time: Duration) -> Result<Outcome> {
        let outcome = self.runner.run(&Job::new(input, Limits { time, ..GENEROUS }))?;
        self.worked += outcome.time;
        Ok(outcome)
    }
}

impl Traced for TracedProgram<'_> {
    fn trace(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let outcome = self.run(input, TIME_TO_TRACE)?;
        Ok((!outcome.ending.is_limit()).then_some(outcome.stdout))
    }

    /// A crash counts too: some validators use what they have not checked yet.
    fn objection(&mut self, input: &[u8]) -> Result<Option<Objection>> {
        let outcome = self.run(input, TIME)?;
        let message = objection_in(&outcome);
        let first_word = message.trim_start_matches("FAIL ").split(' ').next().unwrap_or_default();
        let check = match String::from_utf8_lossy(&outcome.stdout) {
            line if line.is_empty() => message.replace(char::is_numeric, ""),
            // One function may check several names, each of which starts its message.
            line => line.into_owned() + &first_word.replace(char::is_numeric, ""),
        };
        Ok((outcome.ending != Ending::Success).then_some(Objection { check, message }))
    }

    fn constants(&self) -> Vec<i64> {
        self.program.constants()
    }

    fn literals(&self) -> Vec<String> {
        self.program.literals()
    }

    fn is_late(&self) -> bool {
        program::own_cpu_time().saturating_sub(self.began) + self.worked > TIME
            || program::cancelled()
    }
}
