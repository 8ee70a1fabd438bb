//! Finds JSON values in a text, without copying them. Each keeps its place, for the errors.
//!
//! It also takes what Python prints: single quotes, `True`, `False` and `None`.

use crate::input::case::long_number;
use crate::input::case::read::{Cause, Fault};
use crate::input::description::Number;

/// What web pages have between words.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// One value, whose brackets, commas and quotes are known to be in order.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    text: &'a [u8],
    pub at: usize,
    pub end: usize,
}

#[inline]
pub fn after_blanks(text: &[u8], mut at: usize) -> usize {
    loop {
        match text.get(at) {
            Some(byte) if byte.is_ascii_whitespace() => at += 1,
            Some(0xc2) if text[at..].starts_with(NO_BREAK_SPACE) => at += NO_BREAK_SPACE.len(),
            _ => return at,
        }
    }
}

/// Where the word or the number at `at` ends.
#[inline]
pub fn word_end(text: &[u8], at: usize) -> usize {
    let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-._".contains(byte);
    at + text[at..].iter().take_while(is_inside).count()
}

/// Where the string that starts at `at` ends, if it does so on its line.
fn string_end(text: &[u8], at: usize) -> Option<usize> {
    let mut next = at + 1;
    loop {
        next += memchr::memchr3(text[at], b'\\', b'\n', text.get(next..)?)?;
        match text[next] {
            b'\\' => next += 2,
            b'\n' => return None,
            _ => return Some(next + 1),
        }
    }
}

/// Where the string, the word or the one character at `at` ends.
pub fn token_end(text: &[u8], at: usize) -> usize {
    let Some(&first) = text.get(at) else { return at };
    let character_end = (at + first.leading_ones().max(1) as usize).min(text.len());
    let string = matches!(first, b'"' | b'\'').then(|| string_end(text, at)).flatten();
    string.unwrap_or(word_end(text, at).max(character_end))
}

impl<'a> Json<'a> {
    /// The value that starts at `start`.
    #[inline]
    pub fn scan(text: &'a [u8], start: usize) -> Result<Self, Fault<'static>> {
        let (mut at, mut depth) = (start, 0usize);
        loop {
            // A value is due here.
            at = match text.get(at) {
                Some(b'[') => {
                    (at, depth) = (after_blanks(text, at + 1), depth + 1);
                    if text.get(at) != Some(&b']') {
                        continue;
                    }
                    at
                }
                Some(b'"' | b'\'') => string_end(text, at)
                    .ok_or(Fault { at, cause: Cause::Plain("this string is never closed") })?,
                _ => Some(word_end(text, at))
                    .filter(|&end| end > at)
                    .ok_or(Fault { at, cause: Cause::Expected("a value") })?,
            };
            // Then lists end, until a comma goes on with one.
            loop {
                if depth == 0 {
                    return Ok(Self { text, at: start, end: at });
                }
                at = after_blanks(text, at);
                match text.get(at) {
                    Some(b']') => (at, depth) = (at + 1, depth - 1),
                    Some(b',') => break at = after_blanks(text, at + 1),
                    _ => return Err(Fault { at, cause: Cause::Expected("`,` or `]`") }),
                }
            }
        }
    }

    #[inline]
    fn bytes(self) -> &'a [u8] {
        &self.text[self.at..self.end]
    }

    pub fn fault<'f>(self, cause: Cause<'f>) -> Fault<'f> {
        Fault { at: self.at, cause }
    }

    #[inline]
    pub fn elements(self) -> Result<impl Iterator<Item = Self> + Clone + use<'a>, Fault<'static>> {
        if self.text[self.at] != b'[' {
            return Err(self.fault(Cause::Expected("a list")));
        }
        let (text, mut at) = (&self.text[..self.end], self.at + 1);
        Ok(std::iter::from_fn(move || {
            let element = Self::scan(text, after_blanks(text, at)).ok()?;
            at = after_blanks(text, element.end) + 1;
            Some(element)
        }))
    }

    pub fn is_null(self) -> bool {
        matches!(self.bytes(), b"null" | b"None")
    }

    pub fn boolean(self) -> Option<bool> {
        match self.bytes() {
            b"true" | b"True" => Some(true),
            b"false" | b"False" => Some(false),
            _ => None,
        }
    }

    /// With as many digits after the point as it is written with.
    #[inline]
    pub fn number(self) -> Option<Number> {
        const GREATEST_EXPONENT: u32 = 400;
        let written = str::from_utf8(self.bytes()).ok()?;
        if let Ok(int) = written.parse() {
            return Some(Number::Int(int));
        }
        let (digits, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
        let exponent = exponent.parse::<i32>().ok()?;
        let (unsigned, _) = long_number(digits.trim_prefix('-').as_bytes())?;
        if exponent.unsigned_abs() > GREATEST_EXPONENT {
            return None;
        }
        let scale = unsigned.scale().saturating_add_signed(-exponent);
        let number = Number::new(unsigned.floor_at(scale.saturating_add_signed(exponent)), scale);
        Some(if digits.starts_with('-') { -&number } else { number })
    }

    /// The characters of a string, each with where it is written.
    pub fn characters(self) -> Result<Vec<(usize, char)>, Fault<'static>> {
        let [b'"' | b'\'', inside @ .., _] = self.bytes() else {
            return Err(self.fault(Cause::Expected("a string")));
        };
        let not_utf8 = |_| self.fault(Cause::Plain("this string is not UTF-8"));
        let mut rest = str::from_utf8(inside).map_err(not_utf8)?;
        let mut characters = Vec::with_capacity(rest.len());
        while !rest.is_empty() {
            let at = self.end - 1 - rest.len();
            let character = next_character(&mut rest)
                .ok_or(Fault { at, cause: Cause::Plain("this escape is not valid") })?;
            characters.push((at, character));
        }
        Ok(characters)
    }
}

fn next_character(rest: &mut &str) -> Option<char> {
    let mut characters = rest.chars();
    let character = match characters.next()? {
        '\\' => match characters.next()? {
            'u' => return escaped_units(rest),
            same @ ('"' | '\'' | '\\' | '/') => same,
            letter => ['\u{8}', '\u{c}', '\n', '\r', '\t']["bfnrt".find(letter)?],
        },
        plain => plain,
    };
    *rest = characters.as_str();
    Some(character)
}

/// One `\uXXXX`, or the two that make a character together.
fn escaped_units(rest: &mut &str) -> Option<char> {
    let unit = || {
        let (digits, after) = rest.strip_prefix("\\u")?.split_at_checked(4)?;
        *rest = after;
        u16::from_str_radix(digits, 16).ok()
    };
    char::decode_utf16(std::iter::from_fn(unit)).next()?.ok()
}
