//! What the drivers report.

use std::fmt;
use std::path::PathBuf;

use crate::engine::display::{excerpt, printable};
use crate::input::case::Case;

/// Why a run did not pass.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The solution is wrong.
    #[error("{0}")]
    Counterexample(Box<Counterexample>),
    /// The solution is not at fault: the reference panicked, a fixture is stale or cannot be
    /// written, or the description gives no case.
    #[error("{0}")]
    Setup(String),
}

/// The smallest case found on which the solvers disagree.
#[derive(Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The input.
    pub case: Case,
    /// The reference's answer.
    pub expected: String,
    /// The solution's answer, or the message that it panicked with.
    pub actual: Result<String, String>,
    /// The `.in` file that holds it.
    pub fixture: PathBuf,
}

impl Failure {
    pub(super) fn broken_reference(case: &Case, panic: &str) -> Self {
        Self::Setup(format!(
            "the reference {} on this input:\n{}",
            printable(panic.as_bytes()),
            excerpt(&case.to_bytes(), None)
        ))
    }

    pub(super) fn unsaved(case: &Case, error: &std::io::Error) -> Self {
        Self::Setup(format!(
            "the solvers disagree on this input, which could not be saved ({error}):\n{case}"
        ))
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |text: &str| excerpt(text.as_bytes(), None).trim_end().to_owned();
        writeln!(
            f,
            "counterexample:\n{}\nexpected:\n{}",
            shown(&self.case.to_string()),
            shown(&self.expected)
        )?;
        match &self.actual {
            Ok(actual) => writeln!(f, "got:\n{}", shown(actual))?,
            Err(panic) => writeln!(f, "the solution {}", shown(panic))?,
        }
        write!(f, "saved as {}, which `Problem::test` replays", self.fixture.display())
    }
}
