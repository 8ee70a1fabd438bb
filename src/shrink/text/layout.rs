//! Guesses which numbers of a text are counts, and what they count.
//!
//! Scores only put guesses in order: above zero, a guess beats "it counts nothing". A wrong guess
//! costs a few runs of the validator and can never make a result invalid.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::axis::{Axis, Run, Unit};
use super::document::Document;
use super::graph::Edges;
use super::records;

/// The most tokens on a line of counts.
const HEADER_WIDTH: usize = 8;
/// From this size on, a length that fits a number is hardly chance.
const TELLING: usize = 8;

/// Runs that may belong to a count, and how well they fit it.
#[derive(Clone, Default)]
struct Guess {
    runs: Vec<Run>,
    score: i32,
}

/// A number that may be a count.
pub struct Count {
    pub token: usize,
    value: usize,
    line: usize,
    /// Guesses that it counts tokens or characters.
    across: Vec<Guess>,
    /// Guesses that it counts lines.
    down: Vec<Guess>,
}

pub struct Layout {
    pub document: Document,
    /// In the order of the text.
    pub counts: Vec<Count>,
}

impl Layout {
    /// Looks for counts on at most `headers` lines.
    pub fn new(text: &[u8], headers: usize) -> Self {
        let document = Document::new(text);
        let mut counts = Vec::new();
        let mut waiting: BTreeSet<_> = (0..3).collect();
        waiting.extend(document.breaks.iter().take(headers).flat_map(|&at| [at.max(1) - 1, at]));
        for _ in 0..headers {
            let Some(line) = waiting.pop_first().filter(|&line| line < document.lines.len()) else {
                break;
            };
            let tokens = document.lines[line].clone();
            let leading = if tokens.len() <= HEADER_WIDTH { HEADER_WIDTH } else { 2 };
            for count in tokens.take(leading).filter_map(|token| Count::new(&document, token)) {
                // The next count may hide among lines of its own width, right after these.
                waiting.extend(count.down.iter().map(|guess| guess.runs[0].lines.end));
                counts.push(count);
            }
        }
        Self { document, counts }
    }

    /// Whether `token` seems to be a count, seen from the count `from`.
    pub fn is_count(&self, token: usize, from: &Count) -> bool {
        let Ok(index) = self.counts.binary_search_by_key(&token, |count| count.token) else {
            return false;
        };
        let Count { value, line, across, down, .. } = &self.counts[index];
        let is_placed_like_one = *line == from.line || self.document.width(*line) == 1;
        (is_placed_like_one || *value >= TELLING)
            && across.iter().chain(down).any(|guess| guess.score > 0)
    }

    /// The likeliest axes of `count`, best first.
    pub fn axes(&self, count: &Count, most: usize) -> Vec<Axis> {
        let nothing = Guess::default();
        let edge_lists = self.edge_lists(count);
        let mut guesses = Vec::new();
        for across in [&nothing].into_iter().chain(&count.across) {
            for down in [&nothing].into_iter().chain(&count.down) {
                let cuts_across = |rows: &Run| {
                    let within = |run: &&Run| overlap(&run.lines, &rows.lines);
                    let shared: usize =
                        across.runs.iter().filter(within).map(|r| r.lines.len()).sum();
                    shared != 0 && shared != rows.lines.len()
                };
                if down.runs.iter().any(cuts_across) {
                    continue;
                }
                let runs = || across.runs.iter().chain(&down.runs);
                let score = across.score + down.score;
                guesses.push((score, runs(), None));
                for (edges, fit) in &edge_lists {
                    if !runs().any(|run| overlap(&run.lines, &edges.lines)) {
                        // After an array, pairs of indices are more often queries than edges.
                        let is_doubtful = edges.count.is_some() && score > 0;
                        let score = if is_doubtful { score } else { score + fit };
                        guesses.push((score, runs(), Some(edges)));
                    }
                }
            }
        }
        guesses.sort_by_key(|(score, ..)| Reverse(*score));
        let axes = guesses.into_iter().take(most).map(|(_, runs, edges)| Axis {
            count: Some(count.token),
            len: count.value,
            runs: runs.cloned().collect(),
            edges: edges.cloned(),
        });
        axes.collect()
    }

    /// The lists of edges that may have `count` vertices, each with its score.
    fn edge_lists(&self, count: &Count) -> Vec<(Edges, i32)> {
        let mut lists = Vec::new();
        if count.value > self.document.tokens.len() {
            return lists;
        }
        let near = self.counts.iter().filter(|other| other.line >= count.line).take(HEADER_WIDTH);
        for other in near {
            let is_own = other.token == count.token;
            for Guess { runs, score } in &other.down {
                let Run { lines, pieces, unit } = &runs[0];
                if *unit == Unit::Lines(1) && lines.len() == *pieces {
                    let is_tree = is_own && pieces + 1 == count.value;
                    if is_tree || !is_own && *pieces == other.value {
                        let counted = (!is_own).then_some(other.token);
                        let edges =
                            Edges::read(&self.document, lines.clone(), counted, count.value);
                        lists.extend(edges.map(|edges| (edges, score + 3 * i32::from(is_tree))));
                    }
                }
            }
        }
        lists.sort_by_key(|(_, score)| Reverse(*score));
        lists.truncate(2);
        lists
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Count {
    fn new(document: &Document, token: usize) -> Option<Self> {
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
