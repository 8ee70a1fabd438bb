//! The steps that could come next, each with its cost.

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
/// Taking it for chance that a string is as long as a count says.
const COINCIDENCE: u32 = 12;

const MAX_DEPTH: usize = 3;
const MAX_SOURCES: usize = 8;
/// The most values that stand before a row on its line.
const MAX_HEAD: usize = 3;
/// A formula that costs more is tried for a repeat only where the text bears it out.
const USUAL_FORMULA: u32 = 10;

/// Where a walk has run out of steps.
pub struct Gap<'s, 'a> {
    pub steps: &'s [Step],
    pub walk: &'s Walk<'a>,
}

impl Gap<'_, '_> {
    pub fn proposals(&self) -> Vec<(Step, u32)> {
        let mut found = Vec::new();
        let counts = self.counts(0);
        let depth = self.walk.open.len();
        if depth > 0 && !matches!(self.steps.last(), Some(Step::Repeat(_))) {
            found.push((Step::End, 0));
        }
        let empty = counts.iter().filter(|&&(count, _, value)| value == 0 && count.is_plain());
        found.extend(empty.map(|&(count, cost, _)| line_of(0, Cell::Row(count), 2 * ROW + cost)));
        let Some(line) = self.walk.rest().first() else { return found };
        self.values(line, &mut found);
        self.rows(line, &mut found);
        if depth > 0 && is_tag(&line.tokens[0]) {
            found.push((Step::Query, QUERY));
        }
        if depth < MAX_DEPTH {
            let repeats = self.repeats(line, &counts).into_iter();
            found.extend(repeats.map(|(rounds, cost)| (Step::Repeat(rounds), cost)));
        }
        found
    }

    fn values(&self, line: &Line, found: &mut Vec<(Step, u32)>) {
        let width = line.tokens.len();
        if width > MAX_VALUES {
            return;
        }
        let cost = LINE + VALUE * width as u32;
        let mut coincidence = 0;
        for (count, extra, length) in self.counts(width - 1) {
            let cell = |(at, token): (usize, &Token)| {
                let is_known = count.sources().all(|s| s.step < self.steps.len() || s.cell < at);
                let is_string = is_known && token.length() == length && length > 0;
                if is_string { Cell::String(count) } else { Cell::Value }
            };
            let is_telling = length > 2 || line.tokens.iter().all(|token| token.number.is_none());
            let cells: Vec<_> = line.tokens.iter().enumerate().map(cell).collect();
            if cells.contains(&Cell::String(count))
                && (is_telling || count.is_plain() && width == 1)
            {
                found.push((Step::Line(cells), cost + extra + if is_telling { 0 } else { ROW }));
                coincidence =
                    coincidence.max(if is_telling && count.is_plain() { COINCIDENCE } else { 0 });
            }
        }
        found.push((Step::Line(vec![Cell::Value; width]), cost + coincidence));
    }

    fn rows(&self, line: &Line, found: &mut Vec<(Step, u32)>) {
        let width = line.tokens.len();
        for head in 0..=width.min(MAX_HEAD) {
            for (count, cost, length) in self.counts(head) {
                if length == width - head && (length > 0 || head > 0 && count.is_plain()) {
                    let shared_line = if head > 0 { 2 * VALUE } else { 0 };
                    found.push(line_of(head, Cell::Row(count), ROW + cost + shared_line));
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
        if line.tokens.iter().any(is_word) {
            found.push(line_of(0, Cell::Prose, PROSE));
        }
        if width > 1 && is_word(&line.tokens[0]) != is_word(&line.tokens[1]) {
            let rest = if is_word(&line.tokens[1]) { Cell::Prose } else { Cell::OpenRow };
            found.push(line_of(1, rest, OPEN_ROW));
        }
    }

    fn repeats(&self, line: &Line, counts: &[(Count, u32, usize)]) -> Vec<(Rounds, u32)> {
        let rest = self.walk.rest();
        let is_evident = |rounds| rounds > 1 && [line.alike, rest.len()].contains(&rounds);
        let mut found: Vec<_> = counts
            .iter()
            .filter(|&&(_, cost, rounds)| cost <= USUAL_FORMULA || is_evident(rounds))
            .map(|&(count, cost, _)| (Rounds::Counted(count), REPEAT + cost))
            .collect();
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

    /// Every count with its cost and value, given the first `head` tokens of the next line.
    fn counts(&self, head: usize) -> Vec<(Count, u32, usize)> {
        let sources = self.sources(head);
        let mut counts = Vec::new();
        for (at, &(a, price)) in sources.iter().enumerate() {
            counts.extend(Count::of(a).map(|(count, cost)| (count, cost + price)));
            for &(b, other) in &sources[at + 1..] {
                let price = price.max(other);
                counts.extend(Count::of_both(a, b).map(|(count, cost)| (count, cost + price)));
            }
        }
        let valued = |(count, cost)| Some((count, cost, self.walk.count(self.steps, count)?));
        counts.into_iter().filter_map(valued).collect()
    }

    /// The latest integers in scope, in reading order, each with the cost of counting by it.
    fn sources(&self, head: usize) -> Vec<(Source, u32)> {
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
        sources.extend((0..head).map(|cell| Source { step, cell }));
        sources.retain(|&source| self.walk.value(self.steps, source).is_some_and(|n| n >= 0));
        let latest = &sources[sources.len().saturating_sub(MAX_SOURCES)..];
        latest.iter().map(|&source| (source, self.price(source))).collect()
    }

    /// Counts tend to come first on their line, and to be used once and in order.
    fn price(&self, source: Source) -> u32 {
        let is_used = |source| self.steps.iter().any(|step| step.is_counted_by(source));
        if let Some(Step::Repeat(_)) = self.steps.get(source.step) {
            return FIXED;
        }
        let passed_over = (0..source.cell).filter(|&cell| !is_used(Source { cell, ..source }));
        passed_over.count() as u32 + 3 * u32::from(is_used(source))
    }
}

fn line_of(head: usize, last: Cell, cost: u32) -> (Step, u32) {
    let mut cells = vec![Cell::Value; head];
    cells.push(last);
    (Step::Line(cells), LINE + VALUE * head as u32 + cost)
}

/// `None` for a line that is unlikely to be there only to close the input.
fn closing_cost(line: &Line) -> Option<u32> {
    let is_mark = |token: &&Token| {
        matches!(token.text, "0" | "-1" | "0.0" | "0.00")
            || !token.text.contains(char::is_alphanumeric) && token.length() <= 3
            || token.text.to_ascii_lowercase().starts_with("end")
    };
    match line.tokens.iter().filter(is_mark).count() {
        marks if marks == line.tokens.len() => Some(UNTIL_CLOSING),
        0 if line.tokens.len() > 1 => None,
        _ => Some(UNTIL_EOF + UNTIL_CLOSING),
    }
}
