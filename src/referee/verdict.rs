//! What a judge says of a run.

use crate::program::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(into = "&str")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// It fails only on some fresh runs of one input.
    Flaky,
}

impl Verdict {
    /// The judge's abbreviation, and the words for it.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "Accepted"),
            Self::WrongAnswer => ("WA", "Wrong answer"),
            Self::RuntimeError => ("RE", "Runtime error"),
            Self::TimeLimit => ("TLE", "Time limit exceeded"),
            Self::MemoryLimit => ("MLE", "Memory limit exceeded"),
            Self::OutputLimit => ("OLE", "Output limit exceeded"),
            Self::Flaky => ("FLAKY", "Fails on some runs only"),
        }
    }
}

impl From<Verdict> for &str {
    fn from(verdict: Verdict) -> Self {
        verdict.names().0
    }
}

/// One run of a solution, judged.
pub struct Trial {
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// What the checker had against the output.
    pub remark: Option<String>,
}

impl Trial {
    pub fn failed(&self) -> bool {
        self.verdict != Verdict::Accepted
    }
}
