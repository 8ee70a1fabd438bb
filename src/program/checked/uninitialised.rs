//! Proves that a program reads uninitialised memory: it acts otherwise when that holds a pattern
//! than when it holds zeros.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::behaviour;
use super::report::first_line_in;
use crate::engine::{Checks, Diagnosis, Fault};
use crate::program::build::Fill;
use crate::program::{Ending, Job, Outcome, Program};

/// The patterns as an `int` and as a `long long`: GCC's, Clang's and AddressSanitizer's.
const PATTERNS: [&str; 6] = [
    "-16843010",
    "-72340172838076674",
    "-1431655766",
    "-6148914691236517206",
    "-1094795586",
    "-4702111234474983746",
];

/// A program that picks one of two outputs at random gets through this many turns once in 500 tries.
const TURNS: usize = 5;

/// The warnings that can name the variable, surest first. A `scanf` with the wrong format fills
/// only a part of its variable.
const WARNINGS: [&str; 3] = ["[-Wuninitialized]", "[-Wmaybe-uninitialized]", "[-Wformat=]"];

/// Whether the pattern seems to have changed what the program did.
pub fn is_suspected(faults: &[Diagnosis], patterned: &Outcome, usual: Option<&[u8]>) -> bool {
    let shows_pattern = |fault: &Diagnosis| PATTERNS.iter().any(|text| fault.cause.contains(text));
    if faults.iter().any(shows_pattern) {
        return true;
    }
    match (patterned.ending, usual) {
        (Ending::Success, _) => usual != Some(&patterned.stdout),
        (ending, Some(_)) => !ending.is_limit() && faults.iter().all(|f| f.fault == Fault::Crash),
        (_, None) => false,
    }
}

/// The two builds take turns, so that a change of the clock cannot pass for a difference.
pub fn prove(program: &Program, job: &Job, patterned: &Outcome) -> Result<Option<Diagnosis>> {
    let is_erratic = &program.checked_builds().is_erratic;
    if program.checks() != Checks::Undefined || is_erratic.load(Relaxed) {
        return Ok(None);
    }
    let Some((pattern, zero)) = program.checked(Fill::Pattern).zip(program.checked(Fill::Zero))
    else {
        return Ok(None);
    };
    let (mut with_pattern, mut with_zeros) = (pattern.runner(), zero.runner());
    let zeroed = with_zeros.run_cold(job)?;
    let known = [patterned, &zeroed].map(|outcome| behaviour(program, outcome));
    if known[0] == known[1] || zeroed.ending.is_limit() {
        return Ok(None);
    }
    for _ in 1..TURNS {
        let again = [with_pattern.run_cold(job)?, with_zeros.run_cold(job)?];
        if again.each_ref().map(|outcome| behaviour(program, outcome)) != known {
            is_erratic.store(true, Relaxed);
            return Ok(None);
        }
    }
    Ok(Some(diagnosis(program, pattern.warnings())))
}

fn diagnosis(program: &Program, warnings: &str) -> Diagnosis {
    const READ: &str = "it reads an uninitialised value";
    let suspects = WARNINGS.iter().map(|kind| suspects(program, warnings, kind));
    let (cause, line) = match &suspects.into_iter().find(|lines| !lines.is_empty()).as_deref() {
        None => (format!("{READ}; look at local arrays, members, `new` and `malloc`"), None),
        Some([(line, warning)]) => (format!("{READ}: {warning}"), Some(*line)),
        Some(several) => {
            let lines: Vec<_> = several.iter().map(|(line, _)| line.to_string()).collect();
            (format!("{READ}; the compiler suspects the lines {}", lines.join(", ")), None)
        }
    };
    Diagnosis { site: READ.to_owned(), ..Diagnosis::new(program, Fault::Undefined, &cause, line) }
}

/// The line and the words of each warning of one kind, once for each wording.
fn suspects<'a>(program: &Program, warnings: &'a str, kind: &str) -> Vec<(usize, &'a str)> {
    let mut found: Vec<(usize, &str)> = Vec::new();
    let mut start = 0;
    for line in warnings.split_inclusive('\n') {
        // A warning inside a header is followed by a note on the user's own variable.
        if let Some(headline) = line.trim_end().strip_suffix(kind)
            && let Some((_, words)) = headline.trim_end().split_once(": warning: ")
            && let Some(number) = first_line_in(&warnings[start..], program)
            && found.iter().all(|known| known.1 != words)
        {
            found.push((number, words));
        }
        start += line.len();
    }
    found
}
