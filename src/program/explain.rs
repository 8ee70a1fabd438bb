//! Says why a program goes wrong: a local file that it still reads, or a sanitizer's finding.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::{Ending, Job, Program, ensure_not_cancelled};
use crate::engine::display::printable;

/// Why a program goes wrong on one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    /// Whether the program did what its language forbids, such as an access out of bounds or an
    /// overflow, so that its output means nothing. Otherwise this is a hint.
    pub undefined: bool,
    /// What happened, in one line.
    pub cause: String,
    /// The program's source file.
    pub file: PathBuf,
    /// The number and the text of the line where it happened.
    pub line: Option<(usize, String)>,
}

impl Diagnosis {
    fn new(program: &Program, undefined: bool, cause: &str, line: Option<usize>) -> Self {
        let shown = |text: &str| printable(text.trim().as_bytes());
        let text = |number: usize| program.recipe().text.lines().nth(number.checked_sub(1)?);
        let line = line.and_then(|number| Some((number, shown(text(number)?))));
        Self { undefined, cause: shown(cause), file: program.source().to_owned(), line }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, file) = (&self.cause, self.file.display());
        match &self.line {
            Some((number, text)) => write!(f, "{cause}\n  at {file}:{number}: {text}"),
            None => write!(f, "{cause}\n  in {file}"),
        }
    }
}

pub(super) fn explain(program: &Program, job: &Job) -> Result<Option<Diagnosis>> {
    // A missing file comes first: all that follows from unread input is only its effect.
    match local_file(program, job)? {
        Some(hint) => Ok(Some(hint)),
        None => sanitizer_finding(program, job),
    }
}

/// Finds a file that the program reads in place of standard input.
///
/// Naming one proves nothing, since `#ifndef ONLINE_JUDGE` or the like usually guards it. The
/// program must complain of the file, or behave differently when the file is there.
fn local_file(program: &Program, job: &Job) -> Result<Option<Diagnosis>> {
    let names: Vec<_> = file_names(&program.recipe().text).take(4).collect();
    if names.is_empty() {
        return Ok(None);
    }
    let mut runner = program.runner();
    let without = runner.run_cold(job)?;
    let complaint = String::from_utf8_lossy(&without.stderr_tail);
    for (line, name) in names {
        let complained = without.ending != Ending::Success
            && complaint.lines().any(|said| {
                said.contains(&name) && said.to_ascii_lowercase().contains("no such file")
            });
        let mut changes_behaviour = || {
            let job = Job { files: &[(&name, job.input)], ..*job };
            let with = runner.run_cold(&job)?;
            anyhow::Ok(!with.agrees_with(&without) && with.agrees_with(&runner.run_cold(&job)?))
        };
        let stays_in_scratch = Path::new(&name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if complained || (stays_in_scratch && changes_behaviour()?) {
            let cause = format!(
                "it still reads the file {name}, but a judge gives the input on standard input"
            );
            return Ok(Some(Diagnosis::new(program, false, &cause, Some(line))));
        }
    }
    Ok(None)
}

/// The quoted names of likely input files, with their line numbers.
fn file_names(source: &str) -> impl Iterator<Item = (usize, String)> {
    let is_input_file = |quoted: &&str| {
        let extension = Path::new(quoted).extension().unwrap_or_default();
        quoted.len() < 200
            && ["txt", "in", "inp", "dat"].iter().any(|e| extension.eq_ignore_ascii_case(e))
    };
    let is_code = |(_, line): &(usize, &str)| {
        !["//", "#"].iter().any(|comment| line.trim_start().starts_with(comment))
            || line.contains("define")
    };
    (1..).zip(source.lines()).filter(is_code).flat_map(move |(number, line)| {
        let quoted = line.split(['"', '\'', '`']).skip(1).filter(is_input_file);
        quoted.map(move |name| (number, name.replace(r"\\", r"\")))
    })
}

fn sanitizer_finding(program: &Program, job: &Job) -> Result<Option<Diagnosis>> {
    let mut recipe = program.recipe().clone();
    if recipe.language.sanitize.is_empty() {
        return Ok(None);
    }
    recipe.options.sanitize = true;
    // A toolchain without sanitizers leaves the failure unexplained, but no less real.
    let Ok(build) = recipe.build() else { return ensure_not_cancelled().map(|()| None) };
    let outcome = Program::new(recipe, build).runner().run_cold(job)?;
    if !matches!(outcome.ending, Ending::Exit(_) | Ending::Signal(_)) {
        return Ok(None);
    }
    let said = String::from_utf8_lossy(&outcome.stderr_tail);
    Ok(finding(&said).map(|(undefined, cause, report)| {
        Diagnosis::new(program, undefined, &cause, first_line_in(report, program))
    }))
}

/// Reads standard error: whether the behaviour was undefined, its cause, and the report from
/// where it starts to name places.
fn finding(said: &str) -> Option<(bool, String, &str)> {
    let from_line_with = |marker: &str| {
        let at = said.rfind(marker)?;
        let report = &said[said[..at].rfind('\n').map_or(0, |end| end + 1)..];
        Some((said[at + marker.len()..].lines().next().unwrap_or_default(), report))
    };
    if let Some((cause, report)) = from_line_with(": runtime error: ") {
        return Some((true, cause.to_owned(), report));
    }
    if let Some((_, report)) = from_line_with(" panicked at ") {
        let cause = report.lines().nth(1).unwrap_or("panic");
        let signs = ["overflow", "out of bounds", "out of range", "unsafe precondition"];
        return Some((signs.iter().any(|sign| cause.contains(sign)), cause.to_owned(), report));
    }
    let (headline, report) = from_line_with("ERROR: AddressSanitizer: ")?;
    let (undefined, cause) = match headline.split([' ', ':']).next()? {
        "ABRT" => {
            // libstdc++ quotes its assertions with ', and assert() opens with `.
            if let Some((check, _)) = from_line_with("Assertion '") {
                let check = check.trim_end_matches("' failed.");
                let what = if check.contains("size()") { "index out of bounds" } else { "misuse" };
                (true, format!("{what} in a standard container: `{check}` does not hold"))
            } else if let Some((check, _)) = from_line_with("Assertion `") {
                (false, format!("assertion failed: {}", check.trim_end_matches("' failed.")))
            } else if let Some((kind, _)) = from_line_with("after throwing an instance of ") {
                (false, format!("uncaught exception {kind}"))
            } else {
                (false, "aborted".to_owned())
            }
        }
        "stack-overflow" => (false, "stack overflow".to_owned()),
        "allocator" | "out" | "requested" => (false, "it asks for too much memory".to_owned()),
        "SEGV" => (true, "access to an invalid address".to_owned()),
        "FPE" => (true, "division by zero".to_owned()),
        "attempting" => (true, "invalid or repeated free".to_owned()),
        kind if kind.ends_with("flow") => (true, format!("access out of bounds ({kind})")),
        kind => (true, kind.replace('-', " ")),
    };
    Some((undefined, cause, report))
}

/// The first line of the program that a report names: the innermost frame of the user's own code.
fn first_line_in(report: &str, program: &Program) -> Option<usize> {
    let file = format!("{}:", program.recipe().file);
    let report = report.replace(&format!("{}:", program.source().display()), &file);
    let digits = |after: &str| after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    report.split(&file).skip(1).find_map(digits)
}
