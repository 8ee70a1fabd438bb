//! Compares the tokens of two outputs in order, whatever white space lies between them.

use std::iter::successors;
use std::ops::Range;

use super::{Comparison, Scaling};

impl Comparison {
    /// The first expected and actual token that disagree.
    pub(super) fn first_wrong_token(
        &self,
        expected: &[u8],
        actual: &[u8],
    ) -> Option<(Range<usize>, Range<usize>)> {
        let (mut expected_at, mut actual_at) = (0, 0);
        loop {
            let agreed = identical_tokens(&expected[expected_at..], &actual[actual_at..]);
            let wanted = next_token(expected, expected_at + agreed);
            let got = next_token(actual, actual_at + agreed);
            if wanted.is_empty() && got.is_empty() {
                return None;
            }
            if !self.accepts_token(&expected[wanted.clone()], &actual[got.clone()]) {
                return Some((wanted, got));
            }
            (expected_at, actual_at) = (wanted.end, got.end);
        }
    }

    fn accepts_token(&self, wanted: &[u8], got: &[u8]) -> bool {
        wanted == got
            || (self.ignore_case && wanted.eq_ignore_ascii_case(got))
            || self.tolerance.is_some_and(|tolerance| self.is_close(wanted, got, tolerance))
    }

    fn is_close(&self, wanted: &[u8], got: &[u8], tolerance: f64) -> bool {
        if is_integer(wanted) && is_integer(got) {
            // C++ streams print a floating-point negative zero as `-0`.
            return matches!((wanted, got), (b"0", b"-0") | (b"-0", b"0"));
        }
        let numbers = finite_number(wanted).zip(finite_number(got));
        numbers.is_some_and(|(wanted, got)| self.is_within(wanted, got, tolerance))
    }

    pub(super) fn is_within(&self, wanted: f64, got: f64, tolerance: f64) -> bool {
        /// Keeps an error of exactly the tolerance from being rejected over binary rounding.
        const ROUNDING: f64 = 1e-15;
        let scale = match self.scaling {
            Scaling::Either => wanted.abs().max(1.0),
            Scaling::Absolute => 1.0,
            Scaling::Relative => wanted.abs(),
        };
        (got - wanted).abs() <= tolerance * scale + ROUNDING * scale.max(wanted.abs())
    }
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let whole = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// The length of the longest common prefix that ends between tokens. Most outputs agree byte
/// for byte, so they are never split into tokens at all.
fn identical_tokens(a: &[u8], b: &[u8]) -> usize {
    last_token_start(&a[..common_prefix(a, b)])
}

/// The place after the last white space.
pub fn last_token_start(text: &[u8]) -> usize {
    text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1)
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    successors(Some(next_token(text, 0)), |last| Some(next_token(text, last.end)))
        .take_while(|token| !token.is_empty())
}

/// Empty, and at the end of `text`, if no token is left.
pub fn next_token(text: &[u8], from: usize) -> Range<usize> {
    let rest = text[from..].trim_ascii_start();
    let start = text.len() - rest.len();
    start..start + rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())
}

pub fn is_integer(token: &[u8]) -> bool {
    token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'))
}

pub fn finite_number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
