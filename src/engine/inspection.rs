//! What a checked build of a solver can tell, beyond its output.

use std::fmt;
use std::path::PathBuf;

use super::display::shown;

/// How much a search uses the solution's checked build.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Inspecting {
    /// Only to explain a failure.
    Never,
    #[default]
    Sometimes,
    /// On every case, and then an overflow fails even where the language defines it.
    Always,
}

/// What a solver's checked build looks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Checks {
    /// There is no such build.
    None,
    /// Integers that wrap, as the language lets them.
    Overflow,
    /// What the language forbids.
    Undefined,
}

/// One run of a checked build.
#[derive(Default)]
pub struct Inspection {
    /// In the order in which they happened.
    pub faults: Vec<Diagnosis>,
    pub trace: Option<Trace>,
}

/// The way that a run took through the code.
#[derive(Clone, Debug)]
pub struct Trace {
    /// Each stands for an edge, and roughly how often it was taken.
    pub features: Vec<u32>,
    /// Unequal numbers that it compared.
    pub comparisons: Vec<[i64; 2]>,
}

/// A kind of thing that goes wrong in a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The language forbids it, as it does an access out of bounds.
    Undefined,
    /// An overflow that the language forbids. People still write it on purpose, in hashes.
    Overflow,
    /// An overflow that the language defines.
    Wrap,
    /// Any other end to the run.
    Crash,
}

impl Fault {
    /// Whether the output of the run means nothing.
    pub fn is_undefined(self) -> bool {
        matches!(self, Self::Undefined | Self::Overflow)
    }

    pub fn may_be_on_purpose(self) -> bool {
        matches!(self, Self::Overflow | Self::Wrap)
    }
}

/// One thing that goes wrong in a program on one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    pub fault: Fault,
    /// What happened, in one line.
    pub cause: String,
    /// The same whenever the same thing happens, on whichever input.
    pub site: String,
    /// The program's source file.
    pub file: PathBuf,
    /// The number and the text of the line where it happened.
    pub line: Option<(usize, String)>,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, file) = (&self.cause, shown(&self.file));
        match &self.line {
            Some((number, text)) => write!(f, "{cause}\n  at {file}:{number}: {text}"),
            None => write!(f, "{cause}\n  in {file}"),
        }
    }
}
