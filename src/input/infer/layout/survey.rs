//! What each step of a structure reads in the samples.

use super::seen::{Extent, Tally};
use super::text::{Line, Token};
use super::walk::{Cell, Event, Step, Walk};

#[derive(Clone, Default)]
pub struct Survey<'a> {
    /// The tallies of a line's cells. A query has a list for each tag, and a line just one.
    pub variants: Vec<(&'a str, Vec<Tally<'a>>)>,
    /// Of a repeat, the lines at which it began.
    pub lines: usize,
    pub lines_after_blank: usize,
    pub rounds: Extent,
}

pub fn surveys<'a>(steps: &[Step], samples: &'a [Vec<Line<'a>>]) -> Option<Vec<Survey<'a>>> {
    let mut surveys = vec![Survey::default(); steps.len()];
    for lines in samples {
        // The blank before a line is an empty row's own, if one comes first.
        let mut follows_empty_row = false;
        let mut observe = |step: usize, event| match event {
            Event::Begun(line) => {
                surveys[step].lines += 1;
                surveys[step].lines_after_blank +=
                    usize::from(line.is_some_and(|line| line.follows_blank));
            }
            Event::Repeated(rounds) => surveys[step].rounds.add(rounds),
            Event::Read(None) => follows_empty_row = true,
            Event::Read(Some(line)) => {
                let is_set_off = !std::mem::take(&mut follows_empty_row) && line.follows_blank;
                surveys[step].lines_after_blank += usize::from(is_set_off);
                surveys[step].add(&steps[step], line);
            }
        };
        Walk::new(lines).run(steps, Some(&mut observe))?;
    }
    Some(surveys)
}

impl<'a> Survey<'a> {
    pub fn is_set_off(&self) -> bool {
        self.lines > 0 && self.lines_after_blank == self.lines
    }

    fn add(&mut self, step: &Step, line: &'a Line<'a>) {
        self.lines += 1;
        let Step::Line(cells) = step else {
            let tallies = self.variant(line.tokens[0].text, line.tokens.len());
            return tallies
                .iter_mut()
                .zip(&line.tokens)
                .for_each(|(tally, token)| tally.add(token));
        };
        for (at, tally) in self.variant("", cells.len()).iter_mut().enumerate() {
            let rest = &line.tokens[at..];
            match cells[at] {
                Cell::Value | Cell::String(_) => tally.add(&rest[0]),
                Cell::Row(_) | Cell::OpenRow => {
                    tally.widths.add(rest.len());
                    rest.iter().for_each(|token| tally.add(token));
                }
                Cell::Prose => {
                    tally.widths.add(rest.len());
                    tally.add_text(after(line.text, &line.tokens[..at]));
                }
            }
        }
    }

    fn variant(&mut self, tag: &'a str, width: usize) -> &mut [Tally<'a>] {
        let at = self.variants.iter().position(|(known, _)| *known == tag).unwrap_or_else(|| {
            self.variants.push((tag, vec![Tally::default(); width]));
            self.variants.len() - 1
        });
        &mut self.variants[at].1
    }
}

/// A line without its first tokens and the space that follows them.
fn after<'a>(line: &'a str, tokens: &[Token]) -> &'a str {
    tokens.iter().fold(line, |rest, token| {
        let rest = &rest.trim_ascii_start()[token.text.len()..];
        rest.trim_prefix(' ')
    })
}
