//! A package, class or library that is not installed.

use super::{FailedRun, Hindrance, uncaught};
use crate::engine::display::printable;
use crate::program::{crashed, lexer};

const FOR_PYTHON: &str =
    "install it for the Python that runs this file, or put your own module beside the file";
const FOR_NODE: &str =
    "put your own module beside the file, or name the folder of installed packages in NODE_PATH";
const FOR_JAVA: &str = "put the source of that class beside the file";
const FOR_LOADER: &str = "install that library, or name its folder in LD_LIBRARY_PATH";

/// What a runtime says just before the name of the missing thing, and what to do.
const SIGNS: [(&str, &str); 11] = [
    ("ModuleNotFoundError: No module named ", FOR_PYTHON),
    ("ImportError: cannot import name ", "use a version of Python, or of the package, that has it"),
    ("ImportError: ", FOR_PYTHON),
    ("Cannot find module ", FOR_NODE),
    ("Cannot find package ", FOR_NODE),
    ("java.lang.NoClassDefFoundError: ", FOR_JAVA),
    ("java.lang.ClassNotFoundException: ", FOR_JAVA),
    ("java.lang.UnsatisfiedLinkError: ", FOR_LOADER),
    ("error while loading shared libraries: ", FOR_LOADER),
    ("symbol lookup error: ", FOR_LOADER),
    ("' not found (required by ", "build the program again on this machine"),
];

/// Java's words for a class that is there, but whose static initializer has thrown.
const INITIALIZER_FAILED: &str = "Could not initialize class";

pub fn missing(run: &FailedRun) -> Option<Hindrance> {
    let report = uncaught(&run.said).unwrap_or(&run.said);
    if !crashed(run.outcome) || report.contains(INITIALIZER_FAILED) {
        return None;
    }
    // Indented lines quote the source.
    let mut lines = report.lines().filter(|line| !line.starts_with(' '));
    let (complaint, rest, remedy) = lines.find_map(|line| {
        SIGNS.iter().find_map(|(sign, remedy)| Some((line, line.split_once(sign)?.1, *remedy)))
    })?;
    let complaint = printable(complaint.trim().as_bytes());
    Some(Hindrance {
        cause: format!("needs something that this machine does not have: {complaint}"),
        line: lexer::words(rest).next().and_then(|name| first_mention(run, name)),
        remedy: remedy.to_owned(),
    })
}

fn first_mention(run: &FailedRun, name: &str) -> Option<usize> {
    let pieces = run.program.recipe().pieces();
    let mention = pieces.iter().find(|piece| lexer::words(piece.text).any(|word| word == name));
    mention.map(|piece| piece.line)
}
