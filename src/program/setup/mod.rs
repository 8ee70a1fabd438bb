//! Finds failures that are the fault of the machine or of the set-up, and so no counterexample.

mod ceilings;
mod encoding;
mod file_names;
mod named_files;
mod packages;

use std::borrow::Cow;

use anyhow::Result;

use super::{Diagnosis, Job, Outcome, Program};
use crate::engine::Fault;

/// A cold run that went wrong.
struct FailedRun<'a> {
    program: &'a Program,
    job: &'a Job<'a>,
    outcome: &'a Outcome,
    /// Its standard error.
    said: Cow<'a, str>,
}

/// What stands in the way of judging a program.
struct Hindrance {
    /// The rest of a sentence that starts with the file's name.
    cause: String,
    line: Option<usize>,
    remedy: String,
}

pub(super) fn fault(program: &Program, job: &Job, outcome: &Outcome) -> Result<Option<String>> {
    let said = String::from_utf8_lossy(&outcome.stderr_tail);
    let run = FailedRun { program, job, outcome, said };
    Ok(hindrance(&run)?.map(|hindrance| hindrance.message(program)))
}

pub(super) fn misreading(program: &Program, text: &[u8]) -> Option<String> {
    encoding::contradicted(program.recipe(), text).map(|hindrance| hindrance.message(program))
}

impl Hindrance {
    fn message(self, program: &Program) -> String {
        let Self { cause, line, remedy } = self;
        let cause = format!("{} {cause}", program.source().display());
        match line {
            Some(_) => format!("{}\n{remedy}", Diagnosis::new(program, Fault::Crash, &cause, line)),
            None => format!("{cause}\n{remedy}"),
        }
    }
}

/// Those that need no further run come first.
fn hindrance(run: &FailedRun) -> Result<Option<Hindrance>> {
    let evident = ceilings::address_space(run)
        .or_else(|| ceilings::file_size(run))
        .or_else(|| packages::missing(run))
        .or_else(|| encoding::misread(run));
    if evident.is_some() {
        return Ok(evident);
    }
    match ceilings::stack(run)? {
        None if run.job.partner.is_none() => named_files::in_place_of_streams(run),
        found => Ok(found),
    }
}

/// The report of the exception that ended a program in Python, Java or Node. Errors that it caught
/// and printed before are left out.
fn uncaught(said: &str) -> Option<&str> {
    let openings = ["Traceback (most recent call last):", "Exception in thread \"", "^\n\n"];
    openings.iter().filter_map(|opening| said.rfind(opening)).max().map(|at| &said[at..])
}
