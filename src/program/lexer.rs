//! Tells code from comments and quoted text, closely enough for every language in the table.

use std::path::Path;

/// How a language writes comments: the marks that open and close each kind.
#[derive(Clone, Copy, Debug)]
pub struct Comments {
    marks: &'static [(&'static str, &'static str)],
    /// Regular expressions between slashes are left out like comments.
    regexes: bool,
}

impl Comments {
    pub const SLASHES: Self = Self { marks: &[("//", "\n"), ("/*", "*/")], regexes: false };
    const JAVASCRIPT: Self = Self { regexes: true, ..Self::SLASHES };
    const HASHES: Self = Self { marks: &[("#", "\n")], regexes: false };

    pub fn of_file(name: &str) -> Self {
        match Path::new(name).extension().and_then(|extension| extension.to_str()) {
            Some("py" | "rb" | "sh" | "pl" | "jl" | "r") => Self::HASHES,
            Some("js" | "cjs" | "mjs") => Self::JAVASCRIPT,
            _ => Self::SLASHES,
        }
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
        let regex = || regex_length(source, &pieces).filter(|_| comments.regexes);
        let length = if let Some(length) = comment_length(source, comments).or_else(regex) {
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
    code.split(|c| !is_part_of_word(c)).filter(|word| !word.is_empty())
}

pub fn is_part_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// A `/` starts a regular expression where no value comes before it to be divided.
fn regex_length(source: &str, before: &[Piece]) -> Option<usize> {
    let mut rest = source.strip_prefix('/')?.chars();
    let last = before.iter().rev().find(|piece| piece.quoted || !piece.text.trim().is_empty());
    let code = last.filter(|piece| !piece.quoted)?.text.trim_end();
    if !code.ends_with(['(', ',', '=', ':', '[', '!', '&', '|', '?']) && !code.ends_with("return") {
        return None;
    }
    let mut in_class = false;
    loop {
        match rest.next()? {
            '\\' => drop(rest.next()),
            '\n' => return None,
            mark @ ('[' | ']') => in_class = mark == '[',
            '/' if !in_class => return Some(source.len() - rest.as_str().len()),
            _ => {}
        }
    }
}

/// Whether the `'` at the start of `after` parts the digits of a number, as in `1'000`.
fn parts_digits(before: &str, after: &str) -> bool {
    let word = before.chars().rev().take_while(|&c| is_part_of_word(c) || c == '\'');
    let digits = after.strip_prefix('\'').unwrap_or_default();
    digits.starts_with(|c: char| c.is_ascii_hexdigit())
        && word.last().is_some_and(|first| first.is_ascii_digit())
}

fn comment_length(source: &str, comments: Comments) -> Option<usize> {
    let (open, close) = comments.marks.iter().find(|(open, _)| source.starts_with(open))?;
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
        let (before, after) = source.split_at(at);
        let mut marks = comments.marks.iter().map(|c| c.0).chain(QUOTES.map(|quote| quote.0));
        before.ends_with('\n')
            || (comments.regexes && after.starts_with('/'))
            || (marks.any(|mark| after.starts_with(mark)) && !parts_digits(before, after))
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
        assert_eq!(quoted("f(1'000'007, '}', u8'a')", "a.cpp"), [(1, "}"), (1, "a")]);
        assert_eq!(quoted("s.split(/['/]/, a / 2, 'b', c / 3)", "a.js"), [(1, "b")]);
    }
}
