//! Compares the gaps of two outputs: the white space before each token, and after the last.

use std::iter::successors;
use std::ops::Range;

use super::Spacing;
use super::tokens::{common_prefix, last_token_start, next_token};
use crate::engine::display::line_start;

/// Whether some line has leading or repeated blanks, which nobody prints by accident.
pub fn is_deliberate(output: &[u8]) -> bool {
    let has = |pattern: &str| memchr::memmem::find(output, pattern.as_bytes()).is_some();
    // Most outputs are ruled out without being split into lines.
    let may_be = output.starts_with(b" ") || has("  ") || has("\n ") || has("\t");
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
    may_be
        && output.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).any(|line| {
            line.first().is_some_and(is_blank)
                || line.windows(2).any(|pair| pair.iter().all(is_blank))
        })
}

/// The first expected and actual gap that disagree, in outputs with equally many tokens.
pub fn first_wrong_gap(
    spacing: Spacing,
    expected: &[u8],
    actual: &[u8],
) -> Option<(Range<usize>, Range<usize>)> {
    let agreed = last_token_start(expected[..common_prefix(expected, actual)].trim_ascii_end());
    gaps(expected, agreed).zip(gaps(actual, agreed)).find(|(wanted, got)| {
        let is_last = wanted.end == expected.len();
        let (wanted, got) = (&expected[wanted.clone()], &actual[got.clone()]);
        match spacing {
            Spacing::Auto | Spacing::Tokens => false,
            Spacing::Spaces => !is_last && width(wanted) != width(got),
            Spacing::Lines => !is_last && visible(wanted) != visible(got),
            Spacing::Exact => wanted != got && without_returns(wanted) != got,
        }
    })
}

fn gaps(text: &[u8], from: usize) -> impl Iterator<Item = Range<usize>> {
    let gap_at = |start| start..next_token(text, start).start;
    successors(Some(gap_at(from)), move |gap| {
        (gap.end < text.len()).then(|| gap_at(next_token(text, gap.end).end))
    })
}

/// What a reader sees of a gap: how many line breaks it has, and the blanks after the last.
pub fn visible(gap: &[u8]) -> (usize, &[u8]) {
    (gap.iter().filter(|&&byte| byte == b'\n').count(), &gap[line_start(gap)..])
}

/// How wide a gap would be if its line breaks were spaces.
fn width(gap: &[u8]) -> usize {
    let (breaks, blanks) = visible(gap);
    breaks + blanks.len()
}

/// A gap of a stored answer, as it was before an editor on Windows saved it.
pub fn without_returns(gap: &[u8]) -> Vec<u8> {
    gap.iter().copied().filter(|&byte| byte != b'\r').collect()
}
