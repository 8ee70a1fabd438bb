//! Writes a structure and what it read as a layout.

use foldhash::HashMap;

use super::Layout;
use super::count::{Count, Source};
use super::parts::Parts;
use super::search::Structure;
use super::seen::{Kind, Tally};
use super::survey::Survey;
use super::walk::{Cell, Rounds, Step, end_of};
use crate::input::infer::sketch::{Part, Row, Sketch, Slot, quoted};

/// A slot that holds both numbers and text.
const MIXTURE: u32 = 30;
const STRAY_BLANK: u32 = 6;
/// A repeat or a row that never has more than one element.
const SINGLE: u32 = 12;
/// Taken off for a string whose length a count explains.
const EXPLAINED: u32 = 14;
/// Each slot of a query.
const VARIANT: u32 = 1;
/// Each line whose width nothing explains, up to a limit.
const LOOSE: u32 = 4;
const MOST_LOOSE: usize = 12;

struct Writer<'s, 'a> {
    steps: &'s [Step],
    surveys: &'s [Survey<'a>],
    closing: &'a str,
    splits: bool,
    names: HashMap<Source, String>,
    layout: Layout,
}

/// One with tokens split into their parts, and one with them whole, which may be the same. There are
/// none if the samples give no ground for some step, so that a simpler structure says as much.
pub fn layouts(structure: &Structure, surveys: &[Survey], closing: &str) -> Vec<Layout> {
    let Structure { steps, cost } = structure;
    let layout = |splits| {
        let layout = Layout { sketch: Sketch::default(), cost: *cost, seen: Vec::new() };
        let mut writer =
            Writer { steps, surveys, closing, splits, names: HashMap::default(), layout };
        writer.layout.sketch.parts = writer.parts(0, steps.len())?;
        Some(writer.layout)
    };
    [true, false].into_iter().filter_map(layout).collect()
}

impl Writer<'_, '_> {
    fn parts(&mut self, mut step: usize, end: usize) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        while step < end {
            parts.extend(self.blank(step));
            match &self.steps[step] {
                Step::Line(cells) => parts.push(Part::Line(self.line(step, cells)?)),
                Step::Query => parts.push(self.query(step)?),
                Step::Repeat(rounds) => {
                    let end = end_of(self.steps, step)?;
                    parts.push(self.repeat(step, end, *rounds)?);
                    step = end;
                }
                Step::End => {}
            }
            step += 1;
        }
        Some(parts)
    }

    /// An empty line before every round belongs inside the repeat.
    fn blank(&mut self, step: usize) -> Option<Part> {
        let survey = &self.surveys[step];
        if let Step::Repeat(_) = self.steps[step] {
            let is_own = survey.is_set_off() && !self.surveys[step + 1].is_set_off();
            return is_own.then(|| Part::Line(Row::default()));
        }
        let is_stray = survey.lines_after_blank > 0 && !survey.is_set_off();
        self.layout.cost += if is_stray { STRAY_BLANK } else { 0 };
        survey.is_set_off().then(|| Part::Line(Row::default()))
    }

    fn repeat(&mut self, step: usize, end: usize, rounds: Rounds) -> Option<Part> {
        let seen = self.surveys[step].rounds;
        self.layout.cost += if seen.most() <= 1 { SINGLE } else { 0 };
        let mut header = match rounds {
            Rounds::Counted(count) => self.written(count),
            Rounds::UntilEof => format!("{} until eof", seen.written()),
            Rounds::UntilClosing => format!("{} until {}", seen.written(), quoted(self.closing)),
        };
        let round = Source { step, cell: 0 };
        let is_numbered = self.is_count(round);
        if is_numbered {
            self.names.insert(round, format!("i{step}"));
            header += &format!(" as i{step}");
        }
        let mut body = self.parts(step + 1, end)?;
        // Repeated rows are a grid.
        if let (Rounds::Counted(_), false, [Part::Line(row)]) = (rounds, is_numbered, &mut body[..])
            && let (None, [slot]) = (&row.across, &mut row.slots[..])
            && slot.lengths.len() == 1
        {
            slot.lengths.insert(0, header);
            return body.pop();
        }
        Some(Part::Repeat(header, body))
    }

    fn line(&mut self, step: usize, cells: &[Cell]) -> Option<Row> {
        let (_, tallies) = self.surveys[step].variants.first()?;
        let mut row = Row::default();
        for (at, (&cell, tally)) in cells.iter().zip(tallies).enumerate() {
            let source = Source { step, cell: at };
            self.names.insert(source, self.next_name());
            self.cell(&mut row, cell, tally, self.is_count(source))?;
        }
        if let Some(Cell::OpenRow | Cell::Prose) = cells.last() {
            self.layout.cost += LOOSE * self.surveys[step].lines.min(MOST_LOOSE) as u32;
        }
        Some(row)
    }

    fn query(&mut self, step: usize) -> Option<Part> {
        let mut variants = Vec::from_iter(&self.surveys[step].variants);
        variants.sort_by_key(|(tag, _)| *tag);
        if variants.len() < 2 || variants.iter().all(|(_, tallies)| tallies.len() == 1) {
            return None;
        }
        if variants.len() == self.surveys[step].lines {
            self.layout.cost += SINGLE;
        }
        let is_numeric = variants.iter().all(|(_, tallies)| tallies[0].is_numeric());
        let mut rows = Vec::new();
        for (tag, tallies) in variants {
            self.layout.cost += VARIANT * tallies.len() as u32;
            let mut row = Row::default();
            let (kind, tag) = match is_numeric {
                true => (Kind::Integer, tag.to_string()),
                false => (Kind::Word, quoted(tag)),
            };
            self.slot(&mut row, &tallies[0], kind, Vec::new(), false).domain = format!("{{{tag}}}");
            for tally in &tallies[1..] {
                self.cell(&mut row, Cell::Value, tally, false)?;
            }
            rows.push(row);
        }
        Some(Part::Choice(rows))
    }

    fn cell(&mut self, row: &mut Row, cell: Cell, tally: &Tally, is_count: bool) -> Option<()> {
        let is_loose = matches!(cell, Cell::OpenRow | Cell::Prose);
        if tally.tokens == 0 || is_loose && tally.widths.most() < 2 && self.steps.len() > 3 {
            return None;
        }
        self.layout.cost += if tally.numbers > 0 && tally.texts > 0 { MIXTURE } else { 0 };
        if let (Cell::Value, Parts::Regular(parts), true) = (cell, &tally.parts, self.splits) {
            for (glue, part) in parts {
                self.slot(row, part, Kind::Integer, Vec::new(), false).glue =
                    (!glue.is_empty()).then(|| glue.to_string());
            }
            return Some(());
        }
        let own_length = tally.lengths.written();
        let (kind, length) = match cell {
            Cell::Value if tally.kind() == Kind::String => (Kind::String, Some(own_length)),
            Cell::Value => (tally.kind(), None),
            Cell::String(count) => {
                let by_chance = match (count.is_plain(), tally.is_numeric()) {
                    (true, false) => 0,
                    (true, true) => 2,
                    (false, _) => 4,
                };
                let is_telling = tally.lengths.most() > by_chance;
                self.layout.cost =
                    self.layout.cost.saturating_sub(EXPLAINED * u32::from(is_telling));
                (Kind::String, Some(self.written(count)))
            }
            Cell::Prose => (Kind::String, Some(own_length)),
            Cell::Row(_) | Cell::OpenRow => {
                self.layout.cost += if tally.widths.most() <= 1 { SINGLE } else { 0 };
                let width = match cell {
                    Cell::Row(count) => self.written(count),
                    _ => tally.widths.written(),
                };
                match tally.kind() {
                    Kind::String if tally.has_few_words() && tally.lengths.most() == 1 => {
                        (Kind::Word, Some(width))
                    }
                    Kind::String => {
                        row.across = Some((width, 1));
                        (Kind::String, Some(own_length))
                    }
                    kind => (kind, Some(width)),
                }
            }
        };
        self.slot(row, tally, kind, Vec::from_iter(length), is_count);
        Some(())
    }

    fn slot<'r>(
        &mut self,
        row: &'r mut Row,
        tally: &Tally,
        kind: Kind,
        lengths: Vec<String>,
        is_count: bool,
    ) -> &'r mut Slot {
        let slot = Slot { lengths, ..Slot::new(self.next_name(), tally.domain(kind)) };
        self.layout.seen.push(tally.seen(kind, is_count));
        row.slots.push_mut(slot)
    }

    fn next_name(&self) -> String {
        format!("v{}", self.layout.seen.len() + 1)
    }

    fn is_count(&self, source: Source) -> bool {
        self.steps.iter().any(|step| step.is_counted_by(source))
    }

    fn written(&self, count: Count) -> String {
        count.written(|source| self.names[&source].clone())
    }
}
