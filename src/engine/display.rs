//! Shows a program's output, which may be huge or hostile, as a little plain text.

use std::ops::Range;
use std::path::Path;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::input::case::BOM;

/// A text of up to this many lines is shown whole.
const WHOLE_LINES: usize = 30;
/// A longer one is cut to this many.
const CUT_LINES: usize = 9;
const COLUMNS: usize = 120;
/// The bytes kept before the point of interest when the start of a line or token is cut.
const LEAD: usize = 12;
const TOKEN_COLUMNS: usize = 40;

/// Returns `bytes` as text that cannot drive a terminal or hide anything.
///
/// Invalid UTF-8, control characters and invisible or direction-changing characters become
/// escapes such as `\xff` and `\u{1b}`. Tabs and line ends are kept, CRLF as LF.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let mut characters = chunk.valid().chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\r' if characters.peek() == Some(&'\n') => {}
                '\t' | '\n' | ' '..='~' => text.push(character),
                _ => text.extend(character.escape_debug()),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// Returns the part of `bytes` that a terminal report should show, with carets under `mark`.
///
/// Small texts are shown whole. Of others it shows the lines around the mark, or else the first
/// lines, and says what it left out. The result is printable and has no final newline.
pub fn excerpt(bytes: &[u8], mark: Option<Range<usize>>) -> String {
    // A stored file's BOM is noise, unless it is the very thing marked.
    let skipped = bom_length(bytes).min(mark.as_ref().map_or(usize::MAX, |mark| mark.start));
    let text = bytes[skipped..].trim_ascii_end();
    if text.is_empty() {
        return "(empty)".to_owned();
    }
    let clamp = |at: usize| (at - skipped).min(text.len());
    let mark = mark.map(|mark| clamp(mark.start)..clamp(mark.end));
    let newlines = |text| memchr::memchr_iter(b'\n', text).count();

    let total = newlines(text) + 1;
    let marked_line = mark.as_ref().map_or(0, |mark| newlines(&text[..mark.start]));
    let count = if total <= WHOLE_LINES { total } else { CUT_LINES };
    let first = marked_line.saturating_sub(count / 2).min(total - count);

    let mut shown = Vec::new();
    if first > 0 {
        shown.push(omitted(first, "above"));
    }
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    for (index, end) in ends.enumerate().skip(first).take(count) {
        let start = line_start(&text[..end]);
        let line = text[start..end].trim_ascii_end();
        let within = |at: usize| (at - start).min(line.len());
        shown.push(match &mark {
            Some(mark) if index == marked_line => {
                underline(line, within(mark.start)..within(mark.end))
            }
            _ => head(line, COLUMNS),
        });
    }
    if first + count < total {
        shown.push(omitted(total - first - count, "below"));
    }
    shown.join("\n")
}

/// Returns `text` as one printable line of at most `columns` columns, or a lone ellipsis.
pub fn clipped(text: &str, columns: usize) -> String {
    let whole = head(text.as_bytes(), columns);
    if whole.width() <= columns { whole } else { head(text.as_bytes(), columns.saturating_sub(1)) }
}

/// Shows a token briefly, keeping the byte at `focus` in view.
pub(super) fn token(token: &[u8], focus: usize) -> String {
    let focus = character_start(token, focus);
    let before = lead_up(&token[..focus], TOKEN_COLUMNS - LEAD);
    let rest = head(&token[focus..], TOKEN_COLUMNS.saturating_sub(before.width()).max(LEAD));
    before + &rest
}

/// A path, fit for a terminal.
pub fn shown(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

pub(super) fn bom_length(text: &[u8]) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}

/// Where the last line of `text` starts.
pub(super) fn line_start(text: &[u8]) -> usize {
    memchr::memrchr(b'\n', text).map_or(0, |newline| newline + 1)
}

fn omitted(lines: usize, side: &str) -> String {
    format!("… {lines} more line{} {side}", if lines == 1 { "" } else { "s" })
}

/// Shows `line` scrolled to `mark`, and a line of carets.
fn underline(line: &[u8], mark: Range<usize>) -> String {
    let mut shown = lead_up(&line[..mark.start], COLUMNS - 1);
    // An empty mark stands for a missing token, which would follow a space.
    let indent = shown.width() + usize::from(mark.is_empty() && mark.start == line.len());
    let room = COLUMNS.saturating_sub(shown.width()).max(LEAD);
    shown += &head(&line[mark.start..], room);
    let carets = head(&line[mark], room).width().max(1);
    format!("{shown}\n{}{}", " ".repeat(indent), "^".repeat(carets))
}

/// Shows the start of a line in `columns` columns, and an ellipsis if there is more.
fn head(line: &[u8], columns: usize) -> String {
    let mut shown = String::new();
    let mut used = 0;
    // Every character takes a column and at most four bytes.
    for character in flat(&line[..line.len().min(4 * (columns + 2))]).chars() {
        used += character.width().unwrap_or(0).max(1);
        if used > columns {
            return shown + "…";
        }
        shown.push(character);
    }
    shown
}

/// Shows `before` whole if it fits in `columns` columns, and otherwise only its end.
fn lead_up(before: &[u8], columns: usize) -> String {
    if before.len() <= 4 * columns {
        let whole = flat(before);
        if whole.width() <= columns {
            return whole;
        }
    }
    let start = character_start(before, before.len().saturating_sub(LEAD));
    format!("…{}", flat(&before[start..]))
}

/// The start of the UTF-8 sequence that holds the byte at `at`.
fn character_start(text: &[u8], at: usize) -> usize {
    let starts_one = |&index: &usize| text.get(index).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts_one).unwrap_or(at)
}

/// Printable text without tabs and newlines, which have no width.
fn flat(line: &[u8]) -> String {
    printable(line).replace(['\t', '\n'], " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str, word: &str) -> String {
        let start = text.find(word).unwrap();
        excerpt(text.as_bytes(), Some(start..start + word.len()))
    }

    #[test]
    fn ordinary_text_is_printable_as_it_is() {
        let text = "반례 'a' \"b\" c\\d\té\n";
        assert_eq!(printable(text.as_bytes()), text);
        assert_eq!(printable(b"a\r\nb"), "a\nb");
    }

    #[test]
    fn nothing_printable_can_drive_a_terminal() {
        assert_eq!(printable(b"\x1b[2J\xff\0a\rb"), r"\u{1b}[2J\xff\0a\rb");
        assert_eq!(printable("\u{202e}\u{9b}\u{200b}".as_bytes()), r"\u{202e}\u{9b}\u{200b}");
    }

    #[test]
    fn a_small_text_is_shown_whole() {
        let text = vec!["x".repeat(COLUMNS); WHOLE_LINES].join("\n");
        assert_eq!(excerpt(text.as_bytes(), None), text);
        assert_eq!(excerpt("\u{feff}1 \r\n2\r\n".as_bytes(), None), "1\n2");
        assert_eq!(excerpt(b"\n", Some(1..1)), "(empty)");
    }

    #[test]
    fn carets_stand_under_the_mark() {
        assert_eq!(marked("1\n2 34 5\n6\n", "34"), "1\n2 34 5\n  ^^\n6");
        assert_eq!(marked("반례 없음", "없음"), "반례 없음\n     ^^^^");
        assert_eq!(marked("\u{feff}1 2", "2"), "1 2\n  ^");
        assert_eq!(excerpt(b"1 2\n", Some(4..4)), "1 2\n    ^");
    }

    #[test]
    fn a_tall_text_is_cut_around_the_mark() {
        let text: String = (1..=1000).map(|line| format!("{line}\n")).collect();
        let shown = marked(&text, "500");
        assert!(shown.starts_with("… 495 more lines above\n496\n"), "{shown}");
        assert!(shown.contains("\n500\n^^^\n501\n"), "{shown}");
        assert!(shown.ends_with("\n504\n… 496 more lines below"), "{shown}");
    }

    #[test]
    fn a_wide_line_is_scrolled_to_the_mark() {
        let shown = marked(&format!("{0}x {0}", "가 ".repeat(10_000)), "x");
        let (line, carets) = shown.split_once('\n').unwrap();
        assert!(line.starts_with("…가 ") && line.ends_with('…'), "{shown}");
        assert!(line.width() <= COLUMNS + 1, "{shown}");
        assert_eq!(line[..line.find('x').unwrap()].width(), carets.find('^').unwrap());
    }

    #[test]
    fn tokens_that_differ_inside_a_character_are_shown_in_whole_characters() {
        assert_eq!(token("가나".as_bytes(), 4), "가나");
    }
}
