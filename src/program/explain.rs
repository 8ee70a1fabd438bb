//! Says why a program goes wrong: what sanitizers and overflow checks find.

use anyhow::Result;

use super::{Diagnosis, Job, Program, crashed, ensure_not_cancelled};
use crate::engine::display::printable;

/// The cause of a diagnosis when the stack ran out.
pub(super) const STACK_OVERFLOW: &str = "stack overflow";

impl Diagnosis {
    pub(super) fn new(
        program: &Program,
        undefined: bool,
        cause: &str,
        line: Option<usize>,
    ) -> Self {
        let shown = |text: &str| printable(text.trim().as_bytes());
        let line = line.and_then(|number| Some((number, shown(program.recipe().line(number)?))));
        Self { undefined, cause: shown(cause), file: program.source().to_owned(), line }
    }
}

pub(super) fn explain(program: &Program, job: &Job) -> Result<Option<Diagnosis>> {
    let mut recipe = program.recipe().clone();
    recipe.options.sanitize = true;
    if !recipe.is_sanitized() {
        return Ok(None);
    }
    // A toolchain without sanitizers leaves the failure unexplained, but no less real.
    let unchecked = |why: &str| {
        let file = program.source().display();
        program.notice(format!("{file} was not checked for undefined behaviour, because {why}."));
        ensure_not_cancelled().map(|()| None)
    };
    let Ok(build) = recipe.build() else { return unchecked("it does not build with sanitizers") };
    let outcome = Program::new(recipe, build).runner().run_cold(job)?;
    if !crashed(&outcome) {
        return Ok(None);
    }
    let said = String::from_utf8_lossy(&outcome.stderr_tail);
    if sanitizer_did_not_start(&said) {
        return unchecked("sanitizers do not start on this system");
    }
    Ok(finding(&said).map(|(undefined, cause, report)| {
        Diagnosis::new(program, undefined, &cause, first_line_in(report, program))
    }))
}

pub(super) fn sanitizer_did_not_start(said: &str) -> bool {
    let signs = [
        "ReserveShadowMemoryRange failed",
        "Shadow memory range interleaves",
        "ASan runtime does not come first",
        "error while loading shared libraries: libasan",
    ];
    signs.iter().any(|sign| said.contains(sign))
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
        "stack-overflow" => (false, STACK_OVERFLOW.to_owned()),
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
