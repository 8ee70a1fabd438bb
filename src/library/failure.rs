//! What the drivers report.

use std::fmt;
use std::path::PathBuf;

use crate::engine::display::excerpt;
use crate::engine::settle::Dispute;
use crate::engine::{Ending, Finding, Input};
use crate::input::case::Case;

/// Why a run did not pass.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The solution is wrong.
    #[error("{0}")]
    Counterexample(Box<Counterexample>),
    /// The solution is not at fault: the reference panicked, hung or cannot be believed, a fixture
    /// is stale or cannot be written, or the description gives no case.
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
    /// The solution's answer, or the message that it panicked with, or that it exceeded the time limit.
    pub actual: Result<String, String>,
    /// The `.in` file that holds it.
    pub fixture: PathBuf,
    /// Whether shrinking ran out of time, so that a smaller case may fail too.
    pub is_cut_short: bool,
}

impl Failure {
    pub(super) fn found(finding: Finding, fixture: PathBuf, is_cut_short: bool) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let actual = match finding.outcome.ending {
            Ending::Success => Ok(text(&finding.outcome.stdout)),
            Ending::TimeLimit => Err("exceeded the time limit".to_owned()),
            _ => Err(text(&finding.outcome.stderr_tail)),
        };
        let case = finding.input.case().expect("a problem has a description").clone();
        let expected = text(finding.answer.text().unwrap_or_default());
        Self::Counterexample(Box::new(Counterexample {
            case,
            expected,
            actual,
            fixture,
            is_cut_short,
        }))
    }

    pub(super) fn refused(input: &Input, how: &str) -> Self {
        // The first line is an exit code, which a function does not really have.
        let panic = how.split_once('\n').map_or(how, |(_, panic)| panic);
        Self::Setup(format!("the reference {panic}\n{}", input.quoted()))
    }

    pub(super) fn disputed(Dispute { finding, doubt }: &Dispute) -> Self {
        let [expected, actual] =
            [finding.answer.text().unwrap_or_default(), &finding.outcome.stdout]
                .map(|text| excerpt(text, None));
        Self::Setup(format!(
            "{doubt}\n{}\nexpected:\n{expected}\ngot:\n{actual}\nmend the reference, or see `Problem::trust_reference`",
            finding.input.quoted()
        ))
    }
}

#[doc(hidden)]
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Setup(format!("{error:#}"))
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
        if self.is_cut_short {
            writeln!(f, "shrinking was cut short, so a smaller case may fail too")?;
        }
        write!(f, "saved as {}, which `Problem::test` replays", self.fixture.display())
    }
}
