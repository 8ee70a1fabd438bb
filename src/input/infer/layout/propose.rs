//! The steps that could come next, each with its cost.

use std::iter::zip;

use super::MAX_VALUES;
use super::count::{Count, Source};
use super::text::{Line, Token};
use super::walk::{Cell, Rounds, Step, Walk, end_of, is_tag};

const LINE: u32 = 10;
const VALUE: u32 = 4;
const ROW: u32 = 6;
const REPEAT: u32 = 6;
/// A count that no value gives.
const FIXED: u32 = 20;
const QUERY: u32 = 32;
const OPEN_ROW: u32 = 40;
const PROSE: u32 = 36;
const UNTIL_EOF: u32 = 32;
const UNTIL_CLOSING: u32 = 12;
/// A repeat with no line of its own before the next one inside it.
const NESTED: u32 = 14;
/// Each further step in a repeat that is not one of tests.
const LONGER_ROUND: u32 = 12;

const MAX_DEPTH: usize = 3;
const MAX_SOURCES: usize = 10;
/// The most values that stand before a row on its line.
const MAX_HEAD: usize = 3;
/// A formula that costs more is tried for a repeat only where the text bears it out.
const USUAL_FORMULA: u32 = 10;

/// Where a walk has run out of steps.
struct Gap<'s, 'a> {
    steps: &'s [Step],
    walk: &'s Walk<'a>,
    /// Each with its cost and its value. Some refer to the start of the next line.
    counts: Vec<(Count, u32, usize)>,
}

pub fn proposals(steps: &[Step], walk: &Walk) -> Vec<(Step, u32)> {
    let mut gap = Gap { steps, walk, counts: Vec::new() };
    gap.counts = gap.all_counts();
    gap.proposals()
}

impl Gap<'_, '_> {
    fn proposals(&self) -> Vec<(Step, u32)> {
        let mut found = Vec::new();
        let depth = self.walk.open.len();
        let is_first = matches!(self.steps.last(), Some(Step::Repeat(_)));
        let empty = self.counts(0).filter(|&(count, _, value)| value == 0 && count.is_plain());
        found.extend(empty.map(|(count, cost, _)| line_of(0, Cell::Row(count), 2 * ROW + cost)));
        if let Some(line) = self.walk.rest().first() {
            self.rows(line, &mut found);
            if (1..=MAX_VALUES).contains(&line.tokens.len()) {
                self.values(line, &mut found);
                found
                    .extend((depth > 0 && is_tag(&line.tokens[0])).then_some((Step::Query, QUERY)));
            }
            if depth < MAX_DEPTH {
                let nested = if is_first { NESTED } else { 0 };
                let repeats = self.repeats(line).into_iter();
                found.extend(repeats.map(|(rounds, cost)| (Step::Repeat(rounds), cost + nested)));
            }
        }
        if depth > 0 && !is_first {
            if depth > usize::from(self.walk.is_in_tests(self.steps)) {
                found.iter_mut().for_each(|(_, cost)| *cost += LONGER_ROUND);
            }
            found.push((Step::End, 0));
        }
        found
    }

    fn values(&self, line: &Line, found: &mut Vec<(Step, u32)>) {
        let width = line.tokens.len();
        let plain = Step::Line(vec![Cell::Value; width]);
        let written_out = self.steps.iter().rev().take_while(|step| **step == plain).count();
        // Two lone counts in a row are usual; longer lines that are alike are mostly repeated.
        let doubt = if width == 1 { written_out.saturating_sub(1) } else { 2 * written_out };
        let cost = LINE + VALUE * (width + doubt) as u32;
        found.push((plain, cost));
        let lengths: Vec<_> = line.tokens.iter().map(|token| token.length).collect();
        for &(count, extra, length) in self.counts.iter().filter(|c| lengths.contains(&c.2)) {
            let cell = |at: usize| match lengths[at] == length && self.is_known(count, at) {
                true => Cell::String(count),
                false => Cell::Value,
            };
            let cells: Vec<_> = (0..width).map(cell).collect();
            let is_telling = length > 2
                || width == 1 && count.is_plain()
                || zip(&cells, &line.tokens).any(|(c, t)| *c != Cell::Value && t.number.is_none());
            if is_telling && cells.contains(&Cell::String(count)) {
                found.push((Step::Line(cells), cost + ROW + extra));
            }
        }
    }

    fn rows(&self, line: &Line, found: &mut Vec<(Step, u32)>) {
        let width = line.tokens.len();
        for head in 0..=width.min(MAX_HEAD) {
            for (count, cost, length) in self.counts(head) {
                if length == width - head && (length > 0 || head > 0 && count.is_plain()) {
                    let doubt = if head > 0 { 2 * VALUE } else { self.chance(count, length) };
                    found.push(line_of(head, Cell::Row(count), ROW + cost + doubt));
                }
            }
        }
        if width > 2 {
            found.push(line_of(0, Cell::Row(Count::fixed(width)), ROW + FIXED));
        }
        if width > MAX_VALUES / 2 {
            found.push(line_of(1, Cell::Row(Count::fixed(width - 1)), ROW + FIXED));
        }
        found.push(line_of(0, Cell::OpenRow, OPEN_ROW));
        let is_word = |token: &Token| token.number.is_none();
        if width == 0 || line.tokens.iter().take(MAX_VALUES).any(is_word) {
            found.push(line_of(0, Cell::Prose, PROSE));
        }
        if width > 1 && is_word(&line.tokens[0]) != is_word(&line.tokens[1]) {
            let rest = if is_word(&line.tokens[1]) { Cell::Prose } else { Cell::OpenRow };
            found.push(line_of(1, rest, OPEN_ROW));
        }
    }

    /// Repeated lines of a few values often have, by chance, as many as some count says.
    fn chance(&self, count: Count, width: usize) -> u32 {
        let Some(rounds @ Step::Repeat(_)) = self.steps.last() else { return 0 };
        let counts_another = |source| self.is_used(source) && !rounds.is_counted_by(source);
        let narrow = if width <= 3 { VALUE } else { 0 };
        narrow + if count.sources().any(counts_another) { 3 * VALUE } else { 0 }
    }

    fn repeats(&self, line: &Line) -> Vec<(Rounds, u32)> {
        let rest = self.walk.rest();
        let is_evident = |rounds| rounds > 1 && [line.alike, rest.len()].contains(&rounds);
        let mut found = Vec::new();
        for (count, cost, rounds) in self.counts(0).filter(|count| count.2 <= rest.len()) {
            let is_outer = |source| {
                self.walk.open.iter().any(|&(start, _)| self.steps[start].is_counted_by(source))
            };
            let again = if count.sources().any(is_outer) { NESTED } else { 0 };
            if cost + again <= USUAL_FORMULA && rounds > 0 || is_evident(rounds) {
                found.push((Rounds::Counted(count), REPEAT + cost + again));
            }
        }
        let mut fixed = vec![line.alike - 1, line.alike, rest.len()];
        fixed.dedup();
        for rounds in fixed.into_iter().filter(|&rounds| rounds > 1) {
            let cost = REPEAT + FIXED + if is_evident(rounds) { VALUE } else { FIXED };
            found.push((Rounds::Counted(Count::fixed(rounds)), cost));
        }
        if self.walk.open.is_empty() {
            found.push((Rounds::UntilEof, UNTIL_EOF));
        }
        if let [_, .., last] = rest
            && let Some(cost) = closing_cost(last)
        {
            found.push((Rounds::UntilClosing, cost + FIXED * self.walk.open.len() as u32));
        }
        found
    }

    /// The counts that need no more than the first `head` tokens of the next line.
    fn counts(&self, head: usize) -> impl Iterator<Item = (Count, u32, usize)> {
        self.counts.iter().copied().filter(move |&(count, ..)| self.is_known(count, head))
    }

    fn is_known(&self, count: Count, head: usize) -> bool {
        count.sources().all(|source| source.step < self.steps.len() || source.cell < head)
    }

    fn all_counts(&self) -> Vec<(Count, u32, usize)> {
        let sources = self.sources();
        let mut counts = Vec::new();
        for (at, &(a, price)) in sources.iter().enumerate() {
            counts.extend(Count::of(a).map(|(count, cost)| (count, cost + price)));
            let is_near = |b: &&(Source, u32)| b.0.step <= a.step + 1 || self.is_round(b.0);
            for &(b, other) in sources[at + 1..].iter().filter(is_near) {
                let price = price.max(other);
                counts.extend(Count::of_both(a, b).map(|(count, cost)| (count, cost + price)));
            }
        }
        let valued = |(count, cost)| Some((count, cost, self.walk.count(self.steps, count)?));
        counts.into_iter().filter_map(valued).collect()
    }

    /// The latest integers in scope, in reading order, each with the cost of counting by it.
    fn sources(&self) -> Vec<(Source, u32)> {
        let mut sources = Vec::new();
        let mut step = 0;
        while step < self.steps.len() {
            match &self.steps[step] {
                Step::Line(cells) => {
                    let values = (0..cells.len()).filter(|&cell| cells[cell] == Cell::Value);
                    sources.extend(values.map(|cell| Source { step, cell }));
                }
                Step::Repeat(_) => match end_of(self.steps, step) {
                    Some(end) => step = end,
                    None => sources.push(Source { step, cell: 0 }),
                },
                Step::Query | Step::End => {}
            }
            step += 1;
        }
        sources.extend((0..MAX_HEAD).map(|cell| Source { step, cell }));
        sources.retain(|&source| self.walk.value(self.steps, source).is_some_and(|n| n >= 0));
        let latest = &sources[sources.len().saturating_sub(MAX_SOURCES)..];
        latest.iter().map(|&source| (source, self.price(source))).collect()
    }

    fn is_used(&self, source: Source) -> bool {
        self.steps.iter().any(|step| step.is_counted_by(source))
    }

    fn is_round(&self, source: Source) -> bool {
        matches!(self.steps.get(source.step), Some(Step::Repeat(_)))
    }

    /// Counts tend to come first on their line, and to be used once and in order.
    fn price(&self, source: Source) -> u32 {
        if self.is_round(source) {
            return FIXED;
        }
        let passed_over = (0..source.cell).filter(|&cell| !self.is_used(Source { cell, ..source }));
        passed_over.count() as u32 + 3 * u32::from(self.is_used(source))
    }
}

fn line_of(head: usize, last: Cell, cost: u32) -> (Step, u32) {
    let mut cells = vec![Cell::Value; head];
    cells.push(last);
    (Step::Line(cells), LINE + VALUE * head as u32 + cost)
}

/// `None` for a line that is unlikely to be there only to close the input.
fn closing_cost(line: &Line) -> Option<u32> {
    const MAX_BYTES: usize = 24;
    if line.tokens.is_empty() || line.text.len() > MAX_BYTES {
        return None;
    }
    let is_mark = |token: &&Token| {
        matches!(token.text, "0" | "-1" | "0.0" | "0.00")
            || !token.text.contains(char::is_alphanumeric) && token.length <= 3
            || token.text.to_ascii_lowercase().starts_with("end")
    };
    match line.tokens.iter().filter(is_mark).count() {
        marks if marks == line.tokens.len() => Some(UNTIL_CLOSING),
        0 if line.tokens.len() > 1 => None,
        _ => Some(UNTIL_EOF + UNTIL_CLOSING),
    }
}
