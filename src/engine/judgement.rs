//! What an input can show.

use std::fmt;
use std::time::Duration;

use super::{Doubt, Input, Outcome};

pub enum Judgement {
    Passes(Outcome),
    Fails(Box<Finding>),
    /// Never a pass. It has the solution's run if there was one, which broke no limit.
    NotJudged(Unjudged, Option<Outcome>),
}

impl Judgement {
    /// Whether the validator or the reference turned the input down.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::NotJudged(Unjudged::Invalid(_) | Unjudged::Refused(_), _))
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Passes(outcome) => Some(outcome),
            Self::Fails(finding) => Some(&finding.outcome),
            Self::NotJudged(_, outcome) => outcome.as_ref(),
        }
    }

    pub fn outcome_mut(&mut self) -> Option<&mut Outcome> {
        match self {
            Self::Passes(outcome) => Some(outcome),
            Self::Fails(finding) => Some(&mut finding.outcome),
            Self::NotJudged(_, outcome) => outcome.as_mut(),
        }
    }

    /// Whether the solution ran to its end, and nothing speaks against it or against the input.
    pub fn ran_cleanly(&self) -> bool {
        use Unjudged::{NothingToCheckBy, TooSlow};
        matches!(self, Self::Passes(_) | Self::NotJudged(TooSlow | NothingToCheckBy, Some(_)))
    }

    pub fn into_finding(self) -> Option<Finding> {
        if let Self::Fails(finding) = self { Some(*finding) } else { None }
    }
}

/// Why an input was not judged.
#[derive(Clone, Debug)]
pub enum Unjudged {
    /// With what the validator said.
    Invalid(String),
    /// The reference crashed, and this is how.
    Refused(String),
    /// The reference ran out of time, or was expected to.
    TooSlow,
    NothingToCheckBy,
    /// The solution seems to fail, but the reference cannot be believed.
    Doubted(Doubt),
    /// It failed once, but not when that was looked into.
    Unsteady,
}

impl fmt::Display for Unjudged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(objection) => write!(f, "the validator refuses it: {objection}"),
            Self::Refused(how) => write!(f, "the reference fails with {how}"),
            Self::TooSlow => f.write_str("the reference is too slow for it"),
            Self::NothingToCheckBy => {
                f.write_str("there is no answer to check by; name a reference with --against")
            }
            Self::Doubted(doubt) => doubt.fmt(f),
            Self::Unsteady => f.write_str("it failed once, but not again"),
        }
    }
}

/// What a solution's output is held to.
#[derive(Clone, Debug)]
pub enum Answer {
    /// The reference's, and the time that it took beyond its fixed cost.
    Computed(Vec<u8>, Duration),
    /// From a file that came with the problem, so beyond doubt.
    Recorded(Vec<u8>),
    Missing(Unjudged),
}

impl Answer {
    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Computed(text, _) | Self::Recorded(text) => Some(text),
            Self::Missing(_) => None,
        }
    }

    /// Whether the reference ran and printed nothing.
    pub fn is_silent(&self) -> bool {
        matches!(self, Self::Computed(text, _) if text.trim_ascii().is_empty())
    }

    /// How the reference crashed, if it did.
    pub fn refusal(&self) -> Option<&str> {
        if let Self::Missing(Unjudged::Refused(how)) = self { Some(how) } else { None }
    }
}

/// A failing run.
#[derive(Clone)]
pub struct Finding {
    pub input: Input,
    pub answer: Answer,
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// What the checker had against the output.
    pub remark: Option<String>,
}

impl Finding {
    pub fn undefined(input: &Input, answer: Answer, outcome: &Outcome) -> Self {
        let (input, outcome) = (input.clone(), outcome.clone());
        Self { input, answer, verdict: Verdict::Undefined, outcome, remark: None }
    }
}

/// How a solution fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    WrongAnswer,
    /// Only the layout is wrong.
    PresentationError,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// It fails only on some cold runs of one input.
    Flaky,
    /// It does what its language forbids, though nothing else is known to be wrong.
    Undefined,
}

impl Verdict {
    /// Whether a search goes on for something worse.
    pub fn is_lesser(self) -> bool {
        matches!(self, Self::PresentationError | Self::Undefined)
    }

    /// A judge's abbreviation.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::WrongAnswer => ("WA", "Wrong answer"),
            Self::PresentationError => ("PE", "Presentation error"),
            Self::RuntimeError => ("RE", "Runtime error"),
            Self::TimeLimit => ("TLE", "Time limit exceeded"),
            Self::MemoryLimit => ("MLE", "Memory limit exceeded"),
            Self::OutputLimit => ("OLE", "Output limit exceeded"),
            Self::Undefined => ("UB", "Undefined behaviour"),
            Self::Flaky => ("FLAKY", "Fails on some runs only"),
        }
    }
}
