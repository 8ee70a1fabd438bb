//! Says where and how two outputs disagree.

use std::fmt;
use std::ops::Range;

use super::layout::{visible, without_returns};
use super::tokens::{common_prefix, next_token, tokens};
use super::unordered::Unpaired;
use super::{Spacing, Unordered};
use crate::engine::display::{self, line_start};

const END: &str = "the end of the output";

/// The first place where two outputs disagree.
///
/// Displays as `line 2, token 1: expected 1, got 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The bytes to point at in the expected output; empty and at its end if it lacks them.
    pub expected: Range<usize>,
    /// The same for the actual output.
    pub actual: Range<usize>,
    /// Whether the tokens agree, so that only white space differs.
    pub is_layout: bool,
    message: String,
}

impl Difference {
    pub(super) fn in_token(
        expected: &[u8],
        wanted: Range<usize>,
        actual: &[u8],
        got: Range<usize>,
    ) -> Self {
        // Where the two are laid out differently, the user looks at their own output.
        let before = if got.is_empty() { &expected[..wanted.start] } else { &actual[..got.start] };
        let line = line_after(before);
        let token = tokens(&before[line_start(before)..]).count() + 1;

        let (wanted_text, got_text) = (&expected[wanted.clone()], &actual[got.clone()]);
        let focus = common_prefix(wanted_text, got_text);
        let [wanted_text, got_text] = [wanted_text, got_text].map(|text| match text {
            [] => END.to_owned(),
            _ => display::token(text, focus),
        });
        let message = format!("line {line}, token {token}: expected {wanted_text}, got {got_text}");
        Self { expected: wanted, actual: got, is_layout: false, message }
    }

    pub(super) fn in_value(expected: Range<usize>, actual: Range<usize>, message: String) -> Self {
        Self { expected, actual, is_layout: false, message }
    }

    /// Points at the tokens after the two gaps, since white space cannot be seen.
    pub(super) fn in_gap(
        spacing: Spacing,
        expected: &[u8],
        wanted: Range<usize>,
        actual: &[u8],
        got: Range<usize>,
    ) -> Self {
        let (wanted_gap, got_gap) = (&expected[wanted.clone()], &actual[got.clone()]);
        let [wanted_text, got_text] = match (visible(wanted_gap), visible(got_gap)) {
            _ if spacing == Spacing::Exact => [&without_returns(wanted_gap), got_gap].map(spelled),
            (wanted, got) if wanted.0 == got.0 => [wanted.1, got.1].map(spelled),
            (wanted, got) => [wanted, got].map(|(breaks, blanks)| match breaks {
                0 => spelled(blanks),
                _ => counted(breaks, b'\n'),
            }),
        };
        let next = next_token(actual, got.end);
        let (line, place) = match &actual[next.clone()] {
            [] => (line_after(&actual[..got.start]), format!("at {END}")),
            token => (line_after(&actual[..got.end]), format!("before {}", quoted(token))),
        };
        let message = format!("line {line}: expected {wanted_text} {place}, got {got_text}");
        Self { expected: next_token(expected, wanted.end), actual: next, is_layout: true, message }
    }

    pub(super) fn unpaired(
        unit: Unordered,
        unpaired: Unpaired,
        expected: &[u8],
        actual: &[u8],
    ) -> Self {
        let named = |text: &[u8]| match unit {
            Unordered::Lines if text.trim_ascii().is_empty() => "an empty line".to_owned(),
            Unordered::Lines => format!("the line {}", quoted(text)),
            Unordered::Tokens => format!("the token {}", quoted(text)),
        };
        let end = |output: &[u8]| output.len()..output.len();
        let (message, expected, actual) = match unpaired {
            Unpaired::Missing(wanted) => {
                (format!("{} is missing", named(&expected[wanted.clone()])), wanted, end(actual))
            }
            Unpaired::Extra(got) => {
                let (line, name) = (line_after(&actual[..got.start]), named(&actual[got.clone()]));
                (format!("line {line}: {name} is one too many"), end(expected), got)
            }
        };
        Self { expected, actual, is_layout: false, message }
    }

    pub(super) fn in_layout_of_line(unpaired: Unpaired, expected: &[u8], actual: &[u8]) -> Self {
        let plain = Self::unpaired(Unordered::Lines, unpaired, expected, actual);
        Self { is_layout: true, message: format!("{plain}, counting white space"), ..plain }
    }

    /// The same difference, in outputs that have so many more bytes at the start.
    pub(super) fn shifted(self, expected_by: usize, actual_by: usize) -> Self {
        Self {
            expected: self.expected.start + expected_by..self.expected.end + expected_by,
            actual: self.actual.start + actual_by..self.actual.end + actual_by,
            ..self
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The number of the line that goes on after `before`.
fn line_after(before: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', before).count() + 1
}

fn quoted(text: &[u8]) -> String {
    format!("`{}`", display::token(text, 0))
}

/// White space in words, such as `1 space and 2 line breaks`.
fn spelled(gap: &[u8]) -> String {
    const MOST_RUNS: usize = 3;
    let mut runs = gap.chunk_by(u8::eq).map(|run| counted(run.len(), run[0]));
    let mut words: Vec<String> = runs.by_ref().take(MOST_RUNS).collect();
    words.extend(runs.next().map(|_| "more".to_owned()));
    if words.is_empty() { "none".to_owned() } else { words.join(" and ") }
}

fn counted(count: usize, white_space: u8) -> String {
    let name = match white_space {
        b' ' => "space",
        b'\t' => "tab",
        b'\n' => "line break",
        b'\r' => "carriage return",
        _ => "form feed",
    };
    format!("{count} {name}{}", if count == 1 { "" } else { "s" })
}
