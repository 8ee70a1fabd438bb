//! Reads what sanitizers and overflow checks say.

use crate::engine::display::printable;
use crate::engine::{Checks, Diagnosis, Fault};
use crate::program::Program;
use crate::program::process::RUNTIME_ERROR;

/// The cause of a diagnosis when the stack ran out.
pub const STACK_OVERFLOW: &str = "stack overflow";

const ADDRESS_ERROR: &str = "ERROR: AddressSanitizer: ";

impl Diagnosis {
    pub(in crate::program) fn new(
        program: &Program,
        fault: Fault,
        cause: &str,
        line: Option<usize>,
    ) -> Self {
        let shown = |text: &str| printable(text.trim().as_bytes());
        let line = line.and_then(|number| Some((number, shown(program.recipe().line(number)?))));
        let (site, file) = (cause.to_owned(), program.source().to_owned());
        Self { fault, cause: shown(cause), site, file, line }
    }
}

pub fn sanitizer_did_not_start(said: &str) -> bool {
    let signs = [
        "ReserveShadowMemoryRange failed",
        "Shadow memory range interleaves",
        "ASan runtime does not come first",
        "error while loading shared libraries: libasan",
    ];
    signs.iter().any(|sign| said.contains(sign))
}

/// Each fault that standard error tells of, in order. Only the last can have ended the run.
pub fn faults(program: &Program, said: &str) -> Vec<Diagnosis> {
    let mut faults: Vec<_> = said
        .match_indices(RUNTIME_ERROR)
        .filter_map(|(at, _)| survived(program, from_line_at(said, at)))
        .collect();
    faults.extend(panic(said).or_else(|| address_error(said)).map(|(fault, cause, report)| {
        Diagnosis::new(program, fault, &cause, first_line_in(report, program))
    }));
    faults
}

fn from_line_at(said: &str, at: usize) -> &str {
    &said[said[..at].rfind('\n').map_or(0, |end| end + 1)..]
}

/// The rest of the last line that has `marker`, and all from that line on.
fn from_line_with<'a>(said: &'a str, marker: &str) -> Option<(&'a str, &'a str)> {
    let at = said.rfind(marker)?;
    Some((said[at + marker.len()..].lines().next().unwrap_or_default(), from_line_at(said, at)))
}

fn survived(program: &Program, report: &str) -> Option<Diagnosis> {
    let (place, cause) = report.lines().next()?.split_once(RUNTIME_ERROR)?;
    // A program's own messages have no line number there.
    place.ends_with(|c: char| c.is_ascii_digit()).then_some(())?;
    let fault = match program.checks() {
        Checks::Overflow => Fault::Wrap,
        _ if cause.starts_with("signed integer overflow") || cause.starts_with("left shift") => {
            Fault::Overflow
        }
        _ => Fault::Undefined,
    };
    let own = report.split("\n\n").next()?;
    // Without the folder, which differs from build to build.
    let site = place.rsplit('/').next()?.to_owned();
    Some(Diagnosis { site, ..Diagnosis::new(program, fault, cause, first_line_in(own, program)) })
}

fn panic(said: &str) -> Option<(Fault, String, &str)> {
    let (_, report) = from_line_with(said, " panicked at ")?;
    let cause = report.lines().nth(1).unwrap_or("panic");
    let fault = match cause {
        _ if cause.ends_with("with overflow") => Fault::Wrap,
        _ if cause.contains("unsafe precondition") => Fault::Undefined,
        _ => Fault::Crash,
    };
    Some((fault, cause.to_owned(), report))
}

fn address_error(said: &str) -> Option<(Fault, String, &str)> {
    let (headline, report) = from_line_with(said, ADDRESS_ERROR)?;
    let (fault, cause) = match headline.split([' ', ':']).next()? {
        "ABRT" => abort(said),
        "stack-overflow" => (Fault::Crash, STACK_OVERFLOW.to_owned()),
        "allocator" | "out" | "requested" => (Fault::Crash, "it asks for too much memory".into()),
        "SEGV" => (Fault::Undefined, "access to an invalid address".to_owned()),
        "FPE" => (Fault::Undefined, "division by zero".to_owned()),
        "attempting" => (Fault::Undefined, "invalid or repeated free".to_owned()),
        "invalid-pointer-pair" => {
            (Fault::Undefined, "pointers into different arrays are subtracted".to_owned())
        }
        kind if kind.ends_with("flow") => {
            (Fault::Undefined, format!("access out of bounds ({kind})"))
        }
        "failed" => return None,
        kind => (Fault::Undefined, kind.replace('-', " ")),
    };
    Some((fault, cause, report))
}

fn abort(said: &str) -> (Fault, String) {
    // libstdc++ quotes its assertions with ', and assert() opens with `.
    if let Some((check, _)) = from_line_with(said, "Assertion '") {
        let check = check.trim_end_matches("' failed.");
        let cause = match check.contains("size()") {
            true => "index out of bounds in a standard container".to_owned(),
            false => format!("misuse of a standard container: `{check}` does not hold"),
        };
        (Fault::Undefined, cause)
    } else if let Some((check, _)) = from_line_with(said, "Assertion `") {
        (Fault::Crash, format!("assertion failed: {}", check.trim_end_matches("' failed.")))
    } else if let Some((kind, _)) = from_line_with(said, "after throwing an instance of ") {
        (Fault::Crash, format!("uncaught exception {kind}"))
    } else {
        (Fault::Crash, "aborted".to_owned())
    }
}

/// The first line of the program that a report names: the innermost frame of the user's own code.
pub fn first_line_in(report: &str, program: &Program) -> Option<usize> {
    let file = format!("{}:", program.recipe().file);
    let report = report.replace(&format!("{}:", program.source().display()), &file);
    let digits = |after: &str| after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    report.split(&file).skip(1).find_map(digits)
}
