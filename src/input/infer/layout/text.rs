//! A sample as lines of tokens.

use crate::input::case::long_number;
use crate::input::description::Number;

pub struct Line<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub follows_blank: bool,
    /// How many lines from this one on have as many tokens as it has.
    pub alike: usize,
}

pub struct Token<'a> {
    pub text: &'a str,
    /// Only the canonical form is a number: `007` is not.
    pub number: Option<Number>,
    /// In characters.
    pub length: usize,
}

impl<'a> Token<'a> {
    pub fn new(text: &'a str) -> Self {
        let number = long_number(text.as_bytes()).map(|(number, _)| number);
        Self { text, number, length: text.chars().count() }
    }

    pub fn integer(&self) -> Option<i64> {
        self.number.as_ref()?.as_int()
    }
}

/// What an empty line is taken for.
#[derive(Clone, Copy, PartialEq)]
pub enum Blanks {
    Spacing,
    /// A row or a string that happens to be empty.
    Data,
}

pub fn lines(sample: &str, blanks: Blanks) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut follows_blank = false;
    for text in sample.lines() {
        let tokens: Vec<_> = text.split_ascii_whitespace().map(Token::new).collect();
        let is_blank = tokens.is_empty() && blanks == Blanks::Spacing;
        if !is_blank {
            lines.push(Line { text, tokens, follows_blank, alike: 1 });
        }
        follows_blank = is_blank;
    }
    for at in (1..lines.len()).rev() {
        if lines[at - 1].tokens.len() == lines[at].tokens.len() {
            lines[at - 1].alike += lines[at].alike;
        }
    }
    lines
}
