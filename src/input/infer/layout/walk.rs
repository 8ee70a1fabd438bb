//! A structure as a list of steps, and how it reads a sample.

use std::iter::zip;

use super::count::{Count, Source};
use super::text::{Line, Token};

/// More kinds of query than this are data.
const MAX_TAGS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Line(Vec<Cell>),
    /// A line whose first token tells how many follow.
    Query,
    Repeat(Rounds),
    End,
}

/// Each takes one token, but for the last three, which take the rest of the line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Value,
    String(Count),
    Row(Count),
    OpenRow,
    Prose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounds {
    Counted(Count),
    UntilEof,
    /// Until a line like the sample's last.
    UntilClosing,
}

/// What a walk tells its observer.
pub enum Event<'a> {
    /// `None` for an empty row.
    Read(Option<&'a Line<'a>>),
    /// A repeat begins at this line.
    Begun(Option<&'a Line<'a>>),
    Repeated(usize),
}

pub type Observer<'o, 'a> = &'o mut dyn FnMut(usize, Event<'a>);

/// Reads a sample by steps that may still be incomplete, as far as they go.
pub struct Walk<'a> {
    lines: &'a [Line<'a>],
    pub at: usize,
    /// For each step, the line that it last read, or the round that it is in.
    marks: Vec<usize>,
    /// The repeats that are under way, each with the line where its round began.
    pub open: Vec<(usize, usize)>,
    /// Each query's step, tag and width.
    tags: Vec<(usize, &'a str, usize)>,
    pub effort: usize,
}

/// The `End` of the repeat at `start`.
pub fn end_of(steps: &[Step], start: usize) -> Option<usize> {
    let mut depth = 0;
    (start..steps.len()).find(|&at| {
        match steps[at] {
            Step::Repeat(_) => depth += 1,
            Step::End => depth -= 1,
            Step::Line(_) | Step::Query => {}
        }
        depth == 0
    })
}

pub fn is_tag(token: &Token) -> bool {
    token.number.is_none() || token.integer().is_some_and(|tag| (0..=9).contains(&tag))
}

impl<'a> Walk<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self { lines, at: 0, marks: Vec::new(), open: Vec::new(), tags: Vec::new(), effort: 0 }
    }

    pub fn rest(&self) -> &'a [Line<'a>] {
        &self.lines[self.at..]
    }

    /// The value of a source. One past the steps stands for the next line.
    pub fn value(&self, steps: &[Step], source: Source) -> Option<i64> {
        let line = match steps.get(source.step) {
            Some(Step::Repeat(_)) => return Some(self.marks[source.step] as i64),
            Some(_) => self.marks[source.step],
            None => self.at,
        };
        self.lines.get(line)?.tokens.get(source.cell)?.integer()
    }

    pub fn count(&self, steps: &[Step], count: Count) -> Option<usize> {
        count.value(|source| self.value(steps, source))
    }

    /// `None` if the sample does not fit.
    pub fn run(&mut self, steps: &[Step], mut observer: Option<Observer<'_, 'a>>) -> Option<()> {
        self.marks.resize(steps.len(), 0);
        let mut step = 0;
        while step < steps.len() {
            self.effort += 1;
            let start = match &steps[step] {
                Step::Line(_) | Step::Query => {
                    let line = self.read(steps, step)?;
                    observer.iter_mut().for_each(|observe| observe(step, Event::Read(line)));
                    step += 1;
                    continue;
                }
                Step::Repeat(_) => {
                    self.marks[step] = 0;
                    let line = self.rest().first();
                    observer.iter_mut().for_each(|observe| observe(step, Event::Begun(line)));
                    step
                }
                // A round that reads nothing could be repeated without end.
                Step::End => self.open.pop().filter(|&(_, began)| began < self.at)?.0,
            };
            let left = self.rounds_left(steps, start)?;
            if left == 0 {
                let rounds = self.marks[start];
                observer.iter_mut().for_each(|observe| observe(start, Event::Repeated(rounds)));
                step = end_of(steps, start).map_or(steps.len(), |end| end + 1);
                continue;
            }
            if observer.is_none() {
                self.skip_alike(&steps[start + 1..], start, left);
            }
            self.marks[start] += 1;
            self.open.push((start, self.at));
            step = start + 1;
        }
        Some(())
    }

    /// Whether the outermost repeat under way is of the kind that holds whole tests.
    pub fn is_in_tests(&self, steps: &[Step]) -> bool {
        match (self.open.first(), steps) {
            (Some((0, _)), [Step::Repeat(rounds), ..]) => !matches!(rounds, Rounds::Counted(_)),
            (Some((1, _)), [Step::Line(cells), Step::Repeat(Rounds::Counted(count)), ..]) => {
                cells.len() == 1 && count.is_plain()
            }
            _ => false,
        }
    }

    /// Whether enough lines are left for the other rounds of the repeats that are under way.
    pub fn has_room(&self, steps: &[Step]) -> bool {
        let needed = self.open.iter().map(|&(start, _)| {
            let Step::Repeat(Rounds::Counted(count)) = steps[start] else { return 0 };
            let is_certain = |step: &&Step| matches!(step, Step::Line(_) | Step::Query);
            let lines = steps[start + 1..].iter().take_while(is_certain).count();
            (self.count(steps, count).unwrap_or(1) - 1) * lines.max(1)
        });
        needed.sum::<usize>() <= self.rest().len()
    }

    /// How many more rounds are certain. Takes the closing line if it is next.
    fn rounds_left(&mut self, steps: &[Step], start: usize) -> Option<usize> {
        match steps[start] {
            Step::Repeat(Rounds::Counted(count)) => {
                let left = self.count(steps, count)?.checked_sub(self.marks[start])?;
                (left <= self.rest().len()).then_some(left)
            }
            Step::Repeat(Rounds::UntilClosing) => {
                let closes = self.rest().first()?.text.trim() == self.lines.last()?.text.trim();
                self.at += usize::from(closes);
                Some(usize::from(!closes))
            }
            _ => Some(self.rest().len().min(1)),
        }
    }

    /// Of lines that only need the same width, the last speaks for all.
    fn skip_alike(&mut self, body: &[Step], start: usize, left: usize) {
        if let [Step::Line(cells), Step::End, ..] = body
            && cells.iter().all(|cell| *cell == Cell::Value)
        {
            let skipped = self.lines[self.at].alike.min(left) - 1;
            self.at += skipped;
            self.marks[start] += skipped;
        }
    }

    fn read(&mut self, steps: &[Step], step: usize) -> Option<Option<&'a Line<'a>>> {
        self.marks[step] = self.at;
        if let Step::Line(cells) = &steps[step]
            && let [Cell::Row(count) | Cell::String(count)] = cells[..]
            && self.count(steps, count)? == 0
        {
            return Some(None);
        }
        let line = self.lines.get(self.at)?;
        let fits = match &steps[step] {
            Step::Line(cells) => self.fits(steps, cells, &line.tokens),
            _ => self.fits_tag(step, &line.tokens),
        };
        self.at += 1;
        fits.then_some(Some(line))
    }

    fn fits(&self, steps: &[Step], cells: &[Cell], tokens: &[Token]) -> bool {
        let Some(rest) = (tokens.len() + 1).checked_sub(cells.len()) else { return false };
        let is_wide_enough = match cells[cells.len() - 1] {
            Cell::Value | Cell::String(_) => rest == 1,
            Cell::Row(count) => self.count(steps, count) == Some(rest),
            Cell::OpenRow | Cell::Prose => true,
        };
        is_wide_enough
            && zip(cells, tokens).all(|(cell, token)| match cell {
                Cell::String(count) => self.count(steps, *count) == Some(token.length),
                _ => true,
            })
    }

    fn fits_tag(&mut self, step: usize, tokens: &[Token<'a>]) -> bool {
        let Some(tag) = tokens.first() else { return false };
        match self.tags.iter().find(|known| (known.0, known.1) == (step, tag.text)) {
            Some(&(.., width)) => width == tokens.len(),
            None => {
                self.tags.push((step, tag.text, tokens.len()));
                is_tag(tag) && tokens.len() <= super::MAX_VALUES && self.tags.len() <= MAX_TAGS
            }
        }
    }
}

impl Step {
    pub fn is_counted_by(&self, source: Source) -> bool {
        let mentions = |count: &Count| count.sources().any(|other| other == source);
        match self {
            Self::Repeat(Rounds::Counted(count)) => mentions(count),
            Self::Line(cells) => cells.iter().any(
                |cell| matches!(cell, Cell::String(count) | Cell::Row(count) if mentions(count)),
            ),
            _ => false,
        }
    }
}
