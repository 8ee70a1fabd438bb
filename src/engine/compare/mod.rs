//! Compares two outputs token by token, and shows where they differ.

use std::fmt;
use std::ops::Range;

use super::display::{self, bom_length, line_start};

/// How two outputs are compared. White space only separates tokens.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparison {
    /// The absolute or relative error allowed in a decimal. Two integers must still be equal.
    pub tolerance: Option<f64>,
}

impl Comparison {
    /// Returns the first pair of tokens that disagree, or `None` if the outputs match.
    pub fn first_difference(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        // An editor may add a BOM to a stored answer, but no judge accepts one from a solution.
        let mut expected_at = bom_length(expected);
        let mut actual_at = bom_length(actual).min(expected_at);
        loop {
            let agreed = identical_tokens(&expected[expected_at..], &actual[actual_at..]);
            let wanted = next_token(expected, expected_at + agreed);
            let got = next_token(actual, actual_at + agreed);
            if wanted.is_empty() && got.is_empty() {
                return None;
            }
            if !self.accepts(&expected[wanted.clone()], &actual[got.clone()]) {
                return Some(Difference::new(expected, wanted, actual, got));
            }
            (expected_at, actual_at) = (wanted.end, got.end);
        }
    }

    fn accepts(&self, wanted: &[u8], got: &[u8]) -> bool {
        wanted == got || self.tolerance.is_some_and(|tolerance| is_close(wanted, got, tolerance))
    }
}

/// The first place where two outputs disagree.
///
/// Displays as `line 2, token 1: expected 1, got 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The bytes of the token in the expected output; empty if that output has ended.
    pub expected: Range<usize>,
    /// The bytes of the token in the actual output; empty if that output has ended.
    pub actual: Range<usize>,
    message: String,
}

impl Difference {
    fn new(expected: &[u8], wanted: Range<usize>, actual: &[u8], got: Range<usize>) -> Self {
        // Where the two are laid out differently, the user looks at their own output.
        let before = if got.is_empty() {
            &expected[bom_length(expected)..wanted.start]
        } else {
            &actual[..got.start]
        };
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let on_line = before[line_start(before)..].split(u8::is_ascii_whitespace);
        let token = on_line.filter(|token| !token.is_empty()).count() + 1;

        let (wanted_text, got_text) = (&expected[wanted.clone()], &actual[got.clone()]);
        let focus = common_prefix(wanted_text, got_text);
        let [wanted_text, got_text] = [wanted_text, got_text].map(|text| match text {
            [] => "the end of the output".to_owned(),
            _ => display::token(text, focus),
        });
        let message = format!("line {line}, token {token}: expected {wanted_text}, got {got_text}");
        Self { expected: wanted, actual: got, message }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let whole = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// The length of the longest common prefix that ends between tokens. Most outputs agree byte
/// for byte, so they are never split into tokens at all.
fn identical_tokens(a: &[u8], b: &[u8]) -> usize {
    a[..common_prefix(a, b)].iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1)
}

fn next_token(text: &[u8], from: usize) -> Range<usize> {
    let rest = text[from..].trim_ascii_start();
    let start = text.len() - rest.len();
    start..start + rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len())
}

fn is_close(wanted: &[u8], got: &[u8], tolerance: f64) -> bool {
    /// Keeps an error of exactly the tolerance from being rejected over binary rounding.
    const ROUNDING: f64 = 1e-15;

    if is_integer(wanted) && is_integer(got) {
        // C++ streams print a floating-point negative zero as `-0`.
        return matches!((wanted, got), (b"0", b"-0") | (b"-0", b"0"));
    }
    let (Some(wanted), Some(got)) = (finite_number(wanted), finite_number(got)) else {
        return false;
    };
    (got - wanted).abs() <= (tolerance + ROUNDING) * wanted.abs().max(1.0)
}

fn is_integer(token: &[u8]) -> bool {
    token.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'))
}

fn finite_number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(expected: &str, actual: &str) -> Option<Difference> {
        Comparison::default().first_difference(expected.as_bytes(), actual.as_bytes())
    }

    fn close(expected: &str, actual: &str) -> bool {
        let comparison = Comparison { tolerance: Some(1e-6) };
        comparison.first_difference(expected.as_bytes(), actual.as_bytes()).is_none()
    }

    #[test]
    fn white_space_only_separates_tokens() {
        assert_eq!(exact("1 2\n3\n", "  1\t2 3"), None);
        assert_eq!(exact("", " \n"), None);
        assert!(exact("1 2", "12").is_some());
    }

    #[test]
    fn a_stored_answer_may_have_a_bom_and_crlf() {
        assert_eq!(exact("\u{feff}1\r\n2\r\n", "1\n2\n"), None);
        assert_eq!(exact("\u{feff}1\r\n2\r\n", "1\n3\n").unwrap().expected, 6..7);
    }

    #[test]
    fn a_solution_may_not_add_a_bom() {
        let difference = exact("1", "\u{feff}1").unwrap();
        assert_eq!(difference.to_string(), r"line 1, token 1: expected 1, got \u{feff}1");
    }

    #[test]
    fn names_the_line_the_token_and_both_values() {
        let difference = exact("5\n1 10\n", "5\n1  11\n").unwrap();
        assert_eq!(difference.to_string(), "line 2, token 2: expected 10, got 11");
        assert_eq!((difference.expected, difference.actual), (4..6, 5..7));
    }

    #[test]
    fn an_output_that_ends_early_or_late_differs() {
        let early = exact("1\n2\n", "1\n").unwrap();
        assert_eq!(early.to_string(), "line 2, token 1: expected 2, got the end of the output");
        assert_eq!(early.actual, 2..2);
        let late = exact("1", "1 2").unwrap();
        assert_eq!(late.to_string(), "line 1, token 2: expected the end of the output, got 2");
    }

    #[test]
    fn long_tokens_are_shown_around_the_first_differing_character() {
        let [wanted, got] = ["b", "c"].map(|odd| "a".repeat(5000) + odd + &"z".repeat(5000));
        let message = exact(&wanted, &got).unwrap().to_string();
        assert!(message.contains("abz") && message.contains("acz"), "{message}");
        assert!(message.len() < 160, "{message}");
    }

    #[test]
    fn the_tolerance_is_absolute_or_relative() {
        assert!(close("0.5", "0.500001") && !close("0.5", "0.500002"));
        assert!(close("-1000000.0", "-1000000.9") && !close("-1000000.0", "-1000001.1"));
        assert!(close("3", "3.0000001") && close("0.0000001", "1e-7") && close("0", "-0"));
        assert!(exact("0.5", "0.50").is_some());
    }

    #[test]
    fn the_tolerance_leaves_integers_and_words_exact() {
        assert!(!close("1000000000", "1000000001"));
        assert!(!close("7", "007"));
        assert!(!close("1.0", "one"));
        assert!(!close("0.0", ""));
    }

    #[test]
    fn the_tolerance_never_lets_nan_or_infinity_through() {
        for odd in ["nan", "-nan", "NaN", "inf", "-inf", "1e999"] {
            assert!(!close("1.0", odd) && !close(odd, "1.0"), "{odd}");
        }
    }

    #[test]
    fn agrees_with_splitting_on_every_short_pair() {
        // The shared head moves the pair across the edge of a block.
        let texts = (0..=4).flat_map(|length| {
            (0..3usize.pow(length)).map(move |code| {
                let tail = (0..length).map(|place| ['a', 'b', ' '][code / 3usize.pow(place) % 3]);
                "0123456789 abc".chars().chain(tail).collect::<String>()
            })
        });
        for a in texts.clone() {
            for b in texts.clone() {
                let same = a.split_whitespace().eq(b.split_whitespace());
                assert_eq!(exact(&a, &b).is_none(), same, "{a:?} {b:?}");
            }
        }
    }
}
