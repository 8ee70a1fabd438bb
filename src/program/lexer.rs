//! Tells code from comments and quoted text, closely enough for every language in the table.

use std::path::Path;

/// How a language writes comments: the marks that open and close each kind.
#[derive(Clone, Copy, Debug)]
pub struct Comments(&'static [(&'static str, &'static str)]);

impl Comments {
    pub const SLASHES: Self = Self(&[("//", "\n"), ("/*", "*/")]);
    const HASHES: Self = Self(&[("#", "\n")]);

    pub fn of_file(name: &str) -> Self {
        let extension = Path::new(name).extension().unwrap_or_default();
        let uses_hashes = ["py", "rb", "sh", "pl", "jl", "r"].iter().any(|&own| extension == own);
        if uses_hashes { Self::HASHES } else { Self::SLASHES }
    }
}

/// Quotation marks, and whether their text may go on over several lines.
const QUOTES: [(&str, bool); 5] =
    [("\"\"\"", true), ("'''", true), ("`", true), ("\"", false), ("'", false)];

/// A stretch of source that is all code, or all between two quotation marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub quoted: bool,
    /// The line on which it starts.
    pub line: usize,
}

/// The source without its comments. No piece of code is longer than a line.
pub fn pieces(mut source: &str, comments: Comments) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut line = 1;
    while !source.is_empty() {
        let length = if let Some(length) = comment_length(source, comments) {
            length
        } else if let Some((text, length)) = quotation(source) {
            pieces.push(Piece { text, quoted: true, line });
            length
        } else {
            let length = code_length(source, comments);
            pieces.push(Piece { text: &source[..length], quoted: false, line });
            length
        };
        line += source[..length].matches('\n').count();
        source = &source[length..];
    }
    pieces
}

/// The names, keywords and numbers in some code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$')).filter(|w| !w.is_empty())
}

fn comment_length(source: &str, comments: Comments) -> Option<usize> {
    let (open, close) = comments.0.iter().find(|(open, _)| source.starts_with(open))?;
    let inside = source[open.len()..].find(close);
    Some(inside.map_or(source.len(), |inside| open.len() + inside + close.len()))
}

/// The quoted text at the start, and its length with the marks. A mark that is not closed is code,
/// such as a Rust lifetime.
fn quotation(source: &str) -> Option<(&str, usize)> {
    let &(mark, spans_lines) = QUOTES.iter().find(|(mark, _)| source.starts_with(mark))?;
    let inside = &source[mark.len()..];
    let mut rest = inside.chars();
    while !rest.as_str().starts_with(mark) {
        match rest.next()? {
            '\\' => drop(rest.next()),
            '\n' if !spans_lines => return None,
            _ => {}
        }
    }
    let text = &inside[..inside.len() - rest.as_str().len()];
    Some((text, text.len() + 2 * mark.len()))
}

fn code_length(source: &str, comments: Comments) -> usize {
    let ends_code = |&at: &usize| {
        let mut marks = comments.0.iter().map(|c| c.0).chain(QUOTES.map(|quote| quote.0));
        source[..at].ends_with('\n') || marks.any(|mark| source[at..].starts_with(mark))
    };
    source.char_indices().skip(1).map(|(at, _)| at).find(ends_code).unwrap_or(source.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted<'a>(source: &'a str, file: &str) -> Vec<(usize, &'a str)> {
        let pieces = pieces(source, Comments::of_file(file));
        pieces.iter().filter(|piece| piece.quoted).map(|piece| (piece.line, piece.text)).collect()
    }

    #[test]
    fn quotations_are_found_past_comments_escapes_and_lone_marks() {
        let rust = "/* \"a\"\n */ fn f(x: &'a str) {\n g(\"b\\\"//\"); } // \"c\"";
        assert_eq!(quoted(rust, "a.rs"), [(3, "b\\\"//")]);
        assert_eq!(quoted("a // 2, '#' # 'b'\n'''\n'''", "a.py"), [(1, "#"), (2, "\n")]);
    }
}
