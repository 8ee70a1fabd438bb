//! What a problem says that one of its own solutions should get.

use std::fmt;

use crate::engine::Verdict::{self, *};

/// Judges have fewer verdicts than Banrye, so each of theirs is a group.
pub const WRONG: &[Verdict] = &[WrongAnswer, PresentationError, OutputLimit];
pub const SLOW: &[Verdict] = &[TimeLimit];
pub const CRASHING: &[Verdict] = &[RuntimeError, MemoryLimit, Undefined];
pub const FAILING: &[Verdict] =
    &[WrongAnswer, PresentationError, OutputLimit, TimeLimit, RuntimeError, MemoryLimit, Undefined];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    /// Some test must give one of these. With none, the solution may pass.
    pub must: Vec<Verdict>,
    /// What other tests may give.
    pub may: Vec<Verdict>,
}

impl Declared {
    pub fn new(must: &[Verdict], may: &[&[Verdict]]) -> Self {
        Self { must: must.to_vec(), may: may.concat() }
    }

    pub fn is_accepted(&self) -> bool {
        self.must.is_empty() && self.may.is_empty()
    }

    pub fn allows(&self, verdict: Verdict) -> bool {
        self.must.contains(&verdict) || self.may.contains(&verdict)
    }
}

impl fmt::Display for Declared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.must[..], &self.may[..]) {
            ([], []) => f.write_str("AC"),
            ([], [first, ..]) => write!(f, "AC or {}", first.code()),
            (FAILING, _) => f.write_str("not AC"),
            ([first, ..], _) => f.write_str(first.code()),
        }
    }
}
