//! Moves through the text. All that is lenient about blanks and line ends is here.

use super::{Cause, Strictness};
use crate::input::description::Until;

#[derive(Clone)]
pub struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
    pub lenient: bool,
    pub line_has_values: bool,
    /// Whether the form before has left its line open.
    pub is_mid_line: bool,
}

pub const BOM: &[u8] = "\u{feff}".as_bytes();

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

/// The start of `text`, up to the first blank or line end.
pub fn token(text: &[u8]) -> &[u8] {
    &text[..text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len())]
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], strictness: Strictness) -> Self {
        let lenient = strictness == Strictness::Lenient;
        Self {
            text,
            at: if lenient && text.starts_with(BOM) { BOM.len() } else { 0 },
            lenient,
            line_has_values: false,
            is_mid_line: false,
        }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn rest_of_line(&self) -> &'a [u8] {
        let line = &self.rest()[..memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len())];
        line.strip_suffix(b"\r").filter(|_| self.lenient).unwrap_or(line)
    }

    pub fn at_eof(&self) -> bool {
        self.at == self.text.len()
    }

    #[inline]
    pub fn skip_blanks(&mut self) {
        while self.lenient && self.text.get(self.at).is_some_and(|&byte| is_blank(byte)) {
            self.at += 1;
        }
    }

    #[inline]
    pub fn at_line_end(&self) -> bool {
        let mut ahead = self.clone();
        ahead.skip_blanks();
        matches!(ahead.rest().first(), None | Some(b'\n'))
    }

    #[inline]
    pub fn begin_line(&mut self) -> usize {
        self.line_has_values &= self.is_mid_line;
        self.at
    }

    /// Moves to the next value of the line.
    #[inline]
    pub fn begin_value(&mut self) {
        self.begin_spaced_text();
        self.skip_blanks();
    }

    /// Like `begin_value`, where any further spaces belong to the value.
    #[inline]
    pub fn begin_spaced_text(&mut self) {
        if std::mem::replace(&mut self.line_has_values, true) && self.rest().first() == Some(&b' ')
        {
            self.at += 1;
        }
    }

    #[inline]
    pub fn end_line(&mut self) -> Result<(), Cause<'a>> {
        self.skip_blanks();
        match self.rest().first() {
            Some(b'\n') => self.at += 1,
            None if self.lenient => {}
            _ => return Err(Cause::Expected("the end of the line")),
        }
        Ok(())
    }

    pub fn skip_line(&mut self) -> Result<(), Cause<'a>> {
        self.at += self.rest_of_line().len();
        self.end_line()
    }

    /// Whether the line at `start` is empty and may be skipped.
    pub fn is_stray_line(&self, start: usize) -> bool {
        self.lenient && !self.is_mid_line && Self { at: start, ..*self }.at_line_end()
    }

    pub fn skip_empty_lines(&mut self) {
        while self.lenient && !self.at_eof() && self.at_line_end() && self.end_line().is_ok() {}
    }

    pub fn at_end_of(&self, until: &Until) -> bool {
        fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
            line.split(|&byte| is_blank(byte)).filter(|word| !word.is_empty())
        }
        match until {
            Until::Eof => self.at_eof(),
            Until::LineEnd => self.at_line_end(),
            Until::Line(closing) if self.lenient => {
                words(self.rest_of_line()).eq(words(closing.as_bytes()))
            }
            Until::Line(closing) => !self.at_eof() && self.rest_of_line() == closing.as_bytes(),
        }
    }

    pub fn only_empty_lines_before(&self, until: &Until) -> bool {
        let mut ahead = self.clone();
        ahead.skip_empty_lines();
        (ahead.at > self.at || ahead.at_eof()) && ahead.at_end_of(until)
    }
}
