//! Reads the trace that shims/trace.c leaves at the end of standard error.
//!
//! After the mark come numbers in hexadecimal, each with a space before it: how many features
//! follow, the features, and then pairs of numbers that were compared.

use crate::engine::Trace;

const MARK: &[u8] = b"\nbanrye-trace";

/// What the program and the sanitizers said, and the trace.
pub fn split(stderr: &[u8]) -> (&[u8], Option<Trace>) {
    match memchr::memmem::rfind(stderr, MARK) {
        Some(at) => (&stderr[..at], parse(&stderr[at + MARK.len()..])),
        None => (stderr, None),
    }
}

fn parse(text: &[u8]) -> Option<Trace> {
    let words = str::from_utf8(text).ok()?.lines().next()?.split_ascii_whitespace();
    let numbers: Vec<u64> =
        words.map(|word| u64::from_str_radix(word, 16).ok()).collect::<Option<_>>()?;
    let (&count, rest) = numbers.split_first()?;
    let (features, compared) = rest.split_at_checked(count as usize)?;
    Some(Trace {
        features: features.iter().map(|&feature| feature as u32).collect(),
        comparisons: compared.as_chunks().0.iter().map(|pair| pair.map(|n| n as i64)).collect(),
    })
}
