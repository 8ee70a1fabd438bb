//! A text as lines of tokens, and drafts that edit it.

use std::ops::Range;

use crate::input::case::{BOM, with_one_final_newline};

/// Drops a BOM, carriage returns and trailing blanks, which would hide numbers and widths.
pub fn tidy(text: &[u8]) -> Vec<u8> {
    with_one_final_newline(text.strip_prefix(BOM).unwrap_or(text))
}

pub struct TextToken {
    pub span: Range<usize>,
    pub line: usize,
    /// Its value, if it is an integer written in the usual way.
    pub number: Option<i64>,
}

/// A text split at every newline and every single space, so that joining it loses nothing.
pub struct Document {
    bytes: Vec<u8>,
    pub tokens: Vec<TextToken>,
    /// The tokens of each line.
    pub lines: Vec<Range<usize>>,
    /// The lines that are not as wide as the line above, and the end.
    pub breaks: Vec<usize>,
}

impl Document {
    pub fn new(bytes: &[u8]) -> Self {
        let (mut tokens, mut lines) = (Vec::new(), Vec::new());
        let mut line_start = 0;
        for whole in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = whole.strip_suffix(b"\n").unwrap_or(whole);
            let (first, mut start) = (tokens.len(), line_start);
            for token in line.split(|&byte| byte == b' ').filter(|_| !line.is_empty()) {
                let span = start..start + token.len();
                start = span.end + 1;
                tokens.push(TextToken { span, line: lines.len(), number: integer(token) });
            }
            lines.push(first..tokens.len());
            line_start += whole.len();
        }
        let breaks = (1..lines.len()).filter(|&line| lines[line].len() != lines[line - 1].len());
        let breaks = breaks.chain([lines.len()]).collect();
        Self { bytes: bytes.to_vec(), tokens, lines, breaks }
    }

    pub fn width(&self, line: usize) -> usize {
        self.lines[line].len()
    }

    pub fn number(&self, token: usize) -> Option<i64> {
        self.tokens[token].number
    }

    /// The token's value, if it could be a count or an index.
    pub fn size(&self, token: usize) -> Option<usize> {
        usize::try_from(self.number(token)?).ok().filter(|&size| size <= u32::MAX as usize)
    }

    pub fn text(&self, token: usize) -> &[u8] {
        &self.bytes[self.tokens[token].span.clone()]
    }

    /// The token's UTF-8 characters.
    pub fn characters(&self, token: usize) -> impl Iterator<Item = &[u8]> {
        self.text(token).chunk_by(|_, next| next & 0xc0 == 0x80)
    }

    /// The tokens of these lines, of which there must be at least one.
    pub fn tokens_of(&self, lines: &Range<usize>) -> Range<usize> {
        self.lines[lines.start].start..self.lines[lines.end - 1].end
    }

    /// The token in this column of each line that has one.
    pub fn column(&self, lines: Range<usize>, column: usize) -> impl Iterator<Item = usize> {
        self.lines[lines].iter().filter_map(move |line| line.clone().nth(column))
    }

    /// Those of `lines` that start with the number `kind`.
    pub fn lines_of_kind(&self, lines: Range<usize>, kind: i64) -> impl Iterator<Item = usize> {
        let starts = self.column(lines, 0).filter(move |&token| self.number(token) == Some(kind));
        starts.map(|token| self.tokens[token].line)
    }

    /// The breaks below `line`.
    pub fn breaks_after(&self, line: usize) -> &[usize] {
        &self.breaks[self.breaks.partition_point(|&start| start <= line)..]
    }

    /// The longest stretches of lines of one width.
    pub fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.breaks.iter().copied());
        starts.zip(&self.breaks).map(|(start, &end)| start..end).filter(|lines| !lines.is_empty())
    }
}

fn integer(token: &[u8]) -> Option<i64> {
    let is_usual = matches!(token, b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
    is_usual.then(|| str::from_utf8(token).ok()?.parse().ok())?
}

#[derive(Clone)]
pub enum Edit {
    Keep,
    Drop,
    Number(i64),
    Text(Box<[u8]>),
}

/// Pending changes to a document.
#[derive(Clone)]
pub struct TextDraft<'a> {
    pub document: &'a Document,
    pub edits: Vec<Edit>,
    pub dropped_lines: Vec<bool>,
}

impl<'a> TextDraft<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            edits: vec![Edit::Keep; document.tokens.len()],
            dropped_lines: vec![false; document.lines.len()],
        }
    }

    /// The token's value in this draft, if it is still there and an integer.
    pub fn number(&self, token: usize) -> Option<i64> {
        match self.edits[token] {
            _ if self.dropped_lines[self.document.tokens[token].line] => None,
            Edit::Keep => self.document.number(token),
            Edit::Number(number) => Some(number),
            Edit::Drop | Edit::Text(_) => None,
        }
    }

    pub fn set(&mut self, token: usize, size: usize) {
        self.edits[token] = Edit::Number(size as i64);
    }

    pub fn render(&self) -> Vec<u8> {
        let Document { bytes, lines, .. } = self.document;
        let mut text = Vec::with_capacity(bytes.len());
        let mut digits = itoa::Buffer::new();
        for (line, _) in lines.iter().zip(&self.dropped_lines).filter(|(_, dropped)| !**dropped) {
            let start = text.len();
            for token in line.clone() {
                text.extend_from_slice(match &self.edits[token] {
                    Edit::Keep => self.document.text(token),
                    Edit::Drop => continue,
                    Edit::Number(number) => digits.format(*number).as_bytes(),
                    Edit::Text(new) => new,
                });
                text.push(b' ');
            }
            text.truncate(start.max(text.len().saturating_sub(1)));
            text.push(b'\n');
        }
        if !bytes.ends_with(b"\n") {
            text.pop();
        }
        text
    }
}
