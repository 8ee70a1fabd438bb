//! A source as words and marks, which is enough to find what it declares.

use crate::program::lexer::{self, Comments};

const LONG_MARKS: [&str; 4] = ["...", "::", "->", "=>"];

/// A word, a mark, or a quotation with its marks.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Where it starts in the source.
    pub at: usize,
    pub line: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(lexer::is_part_of_word)
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

pub fn tokens(source: &str, comments: Comments) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for piece in lexer::pieces(source, comments) {
        let start = piece.text.as_ptr().addr() - source.as_ptr().addr();
        let (end, line) = (start + piece.text.len(), piece.line);
        if piece.quoted {
            tokens.push(Token { text: &source[start - 1..=end], at: start - 1, line });
            continue;
        }
        let mut rest = piece.text.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match LONG_MARKS.iter().find(|mark| rest.starts_with(**mark)) {
                Some(mark) => mark.len(),
                None => rest.find(|c| !lexer::is_part_of_word(c)).unwrap_or(rest.len()),
            };
            let (text, after) = rest.split_at(length.max(first.len_utf8()));
            tokens.push(Token { text, at: end - rest.len(), line });
            rest = after.trim_start();
        }
    }
    tokens
}

/// The text of a token, or nothing past the end.
pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

pub fn has(tokens: &[Token], text: &str) -> bool {
    tokens.iter().any(|token| token.text == text)
}

/// What stands in the bracket that opens at `open`, and the index after it. One that is never
/// closed holds all the rest.
pub fn bracket<'t, 'a>(tokens: &'t [Token<'a>], open: usize) -> (&'t [Token<'a>], usize) {
    let inside = tokens.get(open + 1..).unwrap_or_default();
    let mut depth = 1;
    let length = inside.iter().position(|token| {
        depth += isize::from(token.opens()) - isize::from(token.closes());
        depth == 0
    });
    length.map_or((inside, tokens.len()), |length| (&inside[..length], open + length + 2))
}

/// The index after a token, or after the whole bracket that it opens.
pub fn skip(tokens: &[Token], index: usize) -> usize {
    if tokens[index].opens() { bracket(tokens, index).1 } else { index + 1 }
}

/// The first of these marks that is in no bracket, counting `<` and `>` as brackets too.
pub fn find_outside(tokens: &[Token], marks: &[&str]) -> Option<usize> {
    let (mut index, mut angles, mut in_value) = (0, 0usize, false);
    while let Some(token) = tokens.get(index) {
        match token.text {
            text if angles == 0 && marks.contains(&text) => return Some(index),
            "=" if angles == 0 => in_value = true,
            // In a value it may be a comparison or a shift.
            "<" if !in_value => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            _ => {}
        }
        index = skip(tokens, index);
    }
    None
}

/// The parts of a list with commas.
pub fn items<'t, 'a>(mut tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut items = Vec::new();
    while let Some(comma) = find_outside(tokens, &[","]) {
        items.push(&tokens[..comma]);
        tokens = &tokens[comma + 1..];
    }
    items.push(tokens);
    items.retain(|item| !item.is_empty());
    items
}

/// The tokens with a space only between two words.
pub fn spelled<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut spelling = String::new();
    for text in texts {
        if spelling.ends_with(lexer::is_part_of_word) && text.starts_with(lexer::is_part_of_word) {
            spelling.push(' ');
        }
        spelling.push_str(text);
    }
    spelling
}

/// The source of some tokens, on one line.
pub fn quoted(source: &str, tokens: &[Token]) -> String {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return String::new() };
    source[first.at..last.end()].split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn are_balanced(tokens: &[Token]) -> bool {
    let count = |test: fn(&Token) -> bool| tokens.iter().filter(|token| test(token)).count();
    count(|token| token.opens()) == count(|token| token.closes())
}
