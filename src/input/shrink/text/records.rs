//! Splits lines into tests whose heights depend on their own first lines.

use std::ops::Range;

use super::document::Document;

/// A line of counts and the lines that it announces.
#[derive(Clone, Copy)]
struct Section {
    /// A bit for each of the first tokens whose value is a number of lines.
    counts: u8,
    /// Further lines, the line of counts among them. A tree has none: `1 + (N - 1)` is `N`.
    fixed: usize,
}

const COUNT_COLUMNS: usize = 3;

impl Section {
    fn all() -> impl Iterator<Item = Self> + Clone {
        let with = |fixed| (0..1 << COUNT_COLUMNS).map(move |counts| Self { counts, fixed });
        [1, 2, 0, 3, 4].into_iter().flat_map(with).filter(|s| s.counts != 0 || s.fixed != 0)
    }

    /// The line after the section that starts at `line`.
    fn end(self, document: &Document, line: usize) -> Option<usize> {
        let tokens = document.lines.get(line)?;
        let mut end = line + self.fixed;
        for column in (0..COUNT_COLUMNS).filter(|column| self.counts >> column & 1 == 1) {
            end += document.size(tokens.clone().nth(column)?)?;
        }
        (end > line).then_some(end)
    }
}

/// Ways to split `lines` into `count` tests, or into any number from two, as the height of each.
/// A test is one or two sections, and every test starts with a line of the same width.
pub fn splits(document: &Document, lines: Range<usize>, count: Option<usize>) -> Vec<Vec<usize>> {
    const MOST: usize = 3;
    let split = |sections: &[Section]| {
        let mut heights = Vec::new();
        let mut line = lines.start;
        while line < lines.end && Some(heights.len()) != count {
            if document.width(line) != document.width(lines.start) {
                return None;
            }
            let end =
                sections.iter().try_fold(line, |line, section| section.end(document, line))?;
            heights.push(end - line);
            line = end;
        }
        let is_complete = line == lines.end && count.is_none_or(|count| count == heights.len());
        (is_complete && heights.len() > 1).then_some(heights)
    };
    let counted = Section::all().filter(|section| section.counts != 0);
    let single = counted.clone().chain(Section::all().filter(|s| s.counts == 0 && s.fixed > 1));
    let double = Section::all().flat_map(|a| counted.clone().map(move |b| vec![a, b]));
    let mut found = Vec::new();
    for heights in single.map(|one| vec![one]).chain(double).filter_map(|rule| split(&rule)) {
        if !found.contains(&heights) {
            found.push(heights);
        }
        if found.len() == MOST {
            break;
        }
    }
    found
}
