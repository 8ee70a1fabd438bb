//! Guesses what one number counts.
//!
//! Scores only put guesses in order: above zero, a guess beats "it counts nothing". A wrong guess
//! costs a few runs of the validator and can never make a result invalid.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::axis::{Run, Unit};
use super::document::Document;
use super::records;

/// The most tokens on a line of counts.
pub const HEADER_WIDTH: usize = 8;
/// From this size on, a length that fits a number is hardly chance.
pub const TELLING: usize = 8;
/// The score of a run that fits at both of its ends.
pub const CONVINCING: i32 = 3;

/// Runs that may belong to a count, and how well they fit it.
#[derive(Clone, Default)]
pub struct Guess {
    pub runs: Vec<Run>,
    pub score: i32,
}

/// A number that may be a count.
pub struct Count {
    pub token: usize,
    pub value: usize,
    pub line: usize,
    /// Guesses that it counts tokens or characters.
    pub across: Vec<Guess>,
    /// Guesses that it counts lines.
    pub down: Vec<Guess>,
}

impl Count {
    pub fn new(document: &Document, token: usize) -> Option<Self> {
        let value = document.size(token).filter(|&value| value > 0)?;
        let line = document.tokens[token].line;
        let mut count = Self { token, value, line, across: Vec::new(), down: Vec::new() };
        let announced = count.announced_starts(document);
        count.across = count.guess_across(document, &announced);
        count.down = count.guess_down(document, &announced);
        Some(count)
    }

    /// Where a block would start or end if the numbers on this line or the first counted lines.
    fn announced_starts(&self, document: &Document) -> BTreeSet<usize> {
        let end = document.lines.len();
        let header = |line: usize| document.lines[line].clone().take(HEADER_WIDTH);
        let sizes = header(self.line).chain(header(0)).filter(|&token| token != self.token);
        let sizes = sizes.filter_map(|token| document.size(token));
        let below = self.line + 1;
        let starts = sizes.flat_map(|size| {
            [below + size - 1, below + size, below + size + 1, end.saturating_sub(size)]
        });
        starts.filter(|start| (below..end).contains(start)).collect()
    }

    /// A length that is off by one or a multiple is weak evidence until the count is large.
    fn loose_score(&self) -> i32 {
        if self.value >= TELLING { 2 } else { -1 }
    }

    /// Whether the line above `start` holds nothing but another count of these `pieces`.
    fn has_rival(&self, document: &Document, start: usize, pieces: usize) -> bool {
        start > self.line + 1
            && document.width(start - 1) == 1
            && document.size(document.lines[start - 1].start) == Some(pieces)
    }

    /// How `line` could have one piece for each item.
    fn fit(&self, document: &Document, line: usize) -> Option<(usize, Unit)> {
        let n = self.value;
        let mut tokens = document.lines[line].clone();
        let first = tokens.start;
        tokens.start = first.max(self.token + 1);
        let word_of = |pieces: usize| {
            let token = tokens.clone().last().filter(|_| tokens.len() <= 2)?;
            let is_word = document.number(token).is_none() || tokens.len() == 1 && pieces > 1;
            (is_word && document.characters(token).count() == pieces)
                .then_some((pieces, Unit::Characters(token - first)))
        };
        match tokens.len() {
            0 => None,
            width if width == n && n > 1 => Some((n, Unit::Tokens(1))),
            width => word_of(n)
                .or_else(|| (width.abs_diff(n) <= 1).then_some((width, Unit::Tokens(1))))
                .or_else(|| {
                    (width == 2 * n || width == 3 * n).then(|| (n, Unit::Tokens(width / n)))
                })
                .or_else(|| word_of(n - 1)),
        }
    }

    fn guess_across(&self, document: &Document, announced: &BTreeSet<usize>) -> Vec<Guess> {
        const MOST_RUNS: usize = 4;
        let end = document.lines.len();
        let breaks = document.breaks_after(self.line).iter().take(8);
        let mut starts: BTreeSet<_> = breaks.flat_map(|&start| [start, start + 1]).collect();
        starts.extend((self.line..self.line + 5).chain(announced.iter().copied()));

        let mut runs: Vec<Run> = Vec::new();
        for &start in starts.range(..end) {
            if runs.len() < MOST_RUNS
                && runs.last().is_none_or(|run| run.lines.end <= start)
                && let Some((pieces, unit)) = self.fit(document, start)
                && (pieces < TELLING || !self.has_rival(document, start, pieces))
            {
                let fit = Some((pieces, unit.clone()));
                let stop = if start == self.line { start + 1 } else { end };
                let alike = (start..stop).take_while(|&line| self.fit(document, line) == fit);
                runs.push(Run { lines: start..start + alike.count(), pieces, unit });
            }
        }

        let is_exact =
            |run: &Run| run.pieces == self.value && !matches!(run.unit, Unit::Tokens(2..));
        let mut guesses: Vec<Guess> = Vec::new();
        let mut add = |runs: Vec<Run>, score: i32| {
            if !runs.is_empty() && guesses.iter().all(|guess| guess.runs != runs) {
                let loose = !runs.iter().all(is_exact);
                guesses.push(Guess {
                    runs,
                    score: score + if loose { self.loose_score() - 3 } else { 0 },
                });
            }
        };
        add(runs.iter().filter(|run| is_exact(run)).cloned().collect(), 4);
        add(runs.clone(), if self.value >= TELLING { 6 } else { 3 });
        runs.iter().for_each(|run| add(vec![run.clone()], 3));
        // Lines can be equally wide by chance: two arrays, or a grid and what follows it.
        for run in runs.iter().filter(|run| run.lines.len() > 1 && is_exact(run)) {
            let Range { start, end } = run.lines;
            let cuts = announced.range(start + 1..end).copied().chain([start + 1, end - 1]);
            for lines in cuts.flat_map(|cut| [start..cut, cut..end]) {
                add(vec![Run { lines, ..run.clone() }], 1);
            }
        }
        guesses
    }

    fn guess_down(&self, document: &Document, announced: &BTreeSet<usize>) -> Vec<Guess> {
        const MOST_GUESSES: usize = 6;
        let (n, below, end) = (self.value, self.line + 1, document.lines.len());
        let counts_the_rest = |line: usize| {
            document.lines[line]
                .clone()
                .take(2)
                .any(|token| document.size(token) == Some(end - line - 1))
        };
        // How surely a block starts or ends at a line.
        let edge = |line: usize| match line {
            _ if line == below || line == end => 3,
            _ if document.breaks.binary_search(&line).is_ok() => 2,
            _ if counts_the_rest(line) => 2,
            _ => i32::from(announced.contains(&line)),
        };
        let mut guesses = Vec::new();
        let mut add = |lines: Range<usize>, pieces, unit, bonus: i32| {
            if below <= lines.start && lines.start < lines.end && lines.end <= end {
                let is_even = document.breaks_after(lines.start)[0] >= lines.end;
                // Any number fits at one end, so it is the weaker end that tells.
                let [a, b] = [lines.start, lines.end].map(edge);
                let score = a + b + a.min(b) + i32::from(is_even) + bonus - 5;
                let score =
                    if self.has_rival(document, lines.start, pieces) { score - 4 } else { score };
                guesses.push(Guess { runs: vec![Run { lines, pieces, unit }], score });
            }
        };

        let mut starts = announced.clone();
        starts.extend(document.breaks_after(self.line).iter().take(3).chain(&[below, below + 1]));
        for (pieces, bonus) in [(n, 0), (n - 1, self.loose_score() - 2), (n + 1, -3)] {
            let mut starts = starts.clone();
            starts.extend([end, end - 1].map(|end| end.saturating_sub(pieces)));
            for start in starts {
                add(start..start + pieces, pieces, Unit::Lines(1), bonus);
            }
        }
        let rest = end - below;
        if n > 1 && rest > n && rest % n == 0 {
            add(below..end, n, Unit::Lines(rest / n), 0);
            add(below..end, n, Unit::Lines(1), -1);
        }
        if n > 2 && n <= rest && (0..n).all(|row| document.width(below + row) == row + 1) {
            add(below..below + n, n, Unit::Triangle, 2);
        }
        // Updates and questions may be mixed in the last block, each kind with a count of its own.
        let last_block = (below..end)
            .rfind(|&line| document.width(line) < 2)
            .map_or(below, |line| line + 1)..end;
        if n < last_block.len() && self.line == 0 {
            for kind in 0..=3 {
                if document.lines_of_kind(last_block.clone(), kind).count() == n {
                    add(last_block.clone(), n, Unit::Kind(kind), self.loose_score() - 2);
                }
            }
        }
        if self.token == 0 && document.width(0) == 1 && rest > n {
            for heights in records::splits(document, below..end, Some(n)) {
                add(below..end, n, Unit::Records(heights), 1);
            }
        }
        guesses.sort_by_key(|guess| Reverse(guess.score));
        guesses.truncate(MOST_GUESSES);
        guesses
    }
}
