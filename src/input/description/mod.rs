//! The input description language: its syntax tree, and the parser that builds one.

mod call;
mod error;
mod expression;
mod interval;
mod line;
mod number;
mod parse;
mod set;
mod signature;
mod state;
mod syntax;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub(crate) use call::*;
pub use error::DescriptionError;
pub(crate) use error::Mistake;
pub(crate) use expression::*;
pub(crate) use interval::{Estimator, Interval};
pub(crate) use line::*;
pub(crate) use number::{MAX_DIGITS, Number, TOO_LARGE, power_of_ten};
#[cfg(feature = "cli")]
pub(crate) use parse::KEYWORDS;
pub(crate) use set::{Set, Values, WideSet};
pub(crate) use signature::*;
pub(crate) use state::*;
pub(crate) use syntax::*;

/// No generated case has more values than this.
pub(crate) const MAX_VALUES: u64 = 10_000_000;

pub(crate) const LONE_CR: &str =
    "the lines end in a lone carriage return; save the file with LF or CRLF";

/// What a problem's input looks like: the source of its parser, generator and shrinker.
///
/// Clones are cheap.
///
/// ```
/// let description = banrye::Description::parse("N in 1..9\nA[N] in 0..5\nwhere sorted(A)")?;
/// assert_eq!(*description.read(b"3\r\n1 2  2")?.ints("A"), [1, 2, 2]);
/// assert!(description.read(b"2\n5 0\n").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Description(Arc<Syntax>);

impl Description {
    /// Parses a description.
    pub fn parse(source: &str) -> Result<Self, DescriptionError> {
        Self::parse_file("description", source)
    }

    /// Parses a description whose errors name `origin`.
    pub(crate) fn parse_file(origin: &str, source: &str) -> Result<Self, DescriptionError> {
        let source = source.trim_start_matches('\u{feff}');
        match parse::parse(origin, source) {
            Ok(syntax) => Ok(Self(Arc::new(syntax))),
            Err(mistake) => Err(mistake.render(origin, source)),
        }
    }

    /// This description with more conditions, written as after `where`.
    pub fn narrowed(&self, conditions: &str) -> Result<Self, DescriptionError> {
        Self::parse_file(&self.0.origin, &[&self.0.source, error::NARROWING, conditions].concat())
    }

    pub(crate) fn syntax(&self) -> &Syntax {
        &self.0
    }

    /// `None` unless the description starts with `call`.
    pub(crate) fn signature(&self) -> Option<&Signature> {
        self.0.signature.as_ref()
    }

    pub(crate) fn error(&self, mistake: Mistake) -> DescriptionError {
        mistake.render(&self.0.origin, &self.0.source)
    }
}

impl fmt::Debug for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Description").field(&self.0.source).finish()
    }
}
