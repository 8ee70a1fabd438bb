//! Pairs off the lines or tokens of two outputs, in any order.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use super::layout::first_wrong_gap;
use super::tokens::{finite_number, tokens};
use super::{Comparison, Spacing, Unordered};

/// A line or token for which the other output has no partner left.
pub enum Unpaired {
    /// In the expected output.
    Missing(Range<usize>),
    /// In the actual output.
    Extra(Range<usize>),
}

/// A line or token that waits for a partner.
struct Item<'a> {
    key: Vec<SortKey<'a>>,
    text: &'a [u8],
    place: Range<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey<'a> {
    Number(i64),
    Word(Cow<'a, [u8]>),
}

impl Comparison {
    /// Sorts both outputs, so that partners nearly always meet at the front. A tolerance can put
    /// them a little apart, and so the least piece looks on until it finds one that fits.
    pub(super) fn first_unpaired(
        &self,
        unit: Unordered,
        spacing: Spacing,
        expected: &[u8],
        actual: &[u8],
    ) -> Option<Unpaired> {
        let fits = |wanted: &Item, got: &Item| {
            self.first_wrong_token(wanted.text, got.text).is_none()
                && first_wrong_gap(spacing, wanted.text, got.text).is_none()
        };
        let mut wanted = self.sorted(expected, places(unit, spacing, expected));
        let mut got = self.sorted(actual, places(unit, spacing, actual));
        loop {
            let is_least =
                |piece: &mut Item| got.front().is_none_or(|other| piece.key <= other.key);
            if let Some(piece) = wanted.pop_front_if(is_least) {
                let Some(partner) = got.iter().position(|other| fits(&piece, other)) else {
                    return Some(Unpaired::Missing(piece.place));
                };
                got.remove(partner);
            } else {
                let piece = got.pop_front()?;
                let Some(partner) = wanted.iter().position(|other| fits(other, &piece)) else {
                    return Some(Unpaired::Extra(piece.place));
                };
                wanted.remove(partner);
            }
        }
    }

    fn sorted<'a>(&self, output: &'a [u8], places: Vec<Range<usize>>) -> VecDeque<Item<'a>> {
        let piece = |place: Range<usize>| {
            let text = &output[place.clone()];
            Item { key: self.sort_keys(text), text, place }
        };
        let mut pieces: Vec<_> = places.into_iter().map(piece).collect();
        pieces.sort_by(|a, b| (&a.key, a.text).cmp(&(&b.key, b.text)));
        pieces.into()
    }

    /// Numbers count roughly at first, so that an error in one does not outweigh the next.
    fn sort_keys<'a>(&self, text: &'a [u8]) -> Vec<SortKey<'a>> {
        const FINEST_STEP: f64 = 1e-15;
        let steps: &[f64] = match self.tolerance {
            Some(tolerance) => &[FINEST_STEP.max(16.0 * tolerance), FINEST_STEP],
            None => &[FINEST_STEP],
        };
        let key = |token: &'a [u8], step: f64| {
            match self.tolerance.and_then(|_| finite_number(token)) {
                // Like the tolerance, this scale is absolute near zero and relative far from it.
                Some(number) => SortKey::Number((number.asinh() / step).round() as i64),
                None if self.ignore_case => SortKey::Word(token.to_ascii_lowercase().into()),
                None => SortKey::Word(token.into()),
            }
        };
        let mut keys = Vec::with_capacity(steps.len());
        for &step in steps {
            keys.extend(tokens(text).map(|token| key(&text[token], step)));
        }
        keys
    }
}

/// Where the pieces of an output lie. Empty lines are among them as far as `spacing` counts them.
fn places(unit: Unordered, spacing: Spacing, output: &[u8]) -> Vec<Range<usize>> {
    if unit == Unordered::Tokens {
        return tokens(output).collect();
    }
    let output = if spacing == Spacing::Exact { output } else { output.trim_ascii_end() };
    let mut lines = Vec::new();
    let mut start = 0;
    for line in output.split(|&byte| byte == b'\n') {
        if spacing != Spacing::Tokens || !line.trim_ascii().is_empty() {
            lines.push(start..start + line.len());
        }
        start += line.len() + 1;
    }
    lines
}
