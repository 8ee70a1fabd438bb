//! Finds the numbers of a text that may be counts, and combines the guesses about each into axes.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::axis::{Run, TextAxis, Unit};
use super::count::{CONVINCING, Count, Guess, HEADER_WIDTH, TELLING};
use super::document::Document;
use super::graph::Edges;

pub struct TextLayout {
    pub document: Document,
    /// In the order of the text.
    pub counts: Vec<Count>,
}

impl TextLayout {
    /// Looks for counts at the top, around the first `headers` breaks, and on as many other lines.
    pub fn new(text: &[u8], headers: usize) -> Self {
        let document = Document::new(text);
        let mut counts = Vec::new();
        let mut waiting: BTreeSet<_> = (0..3).collect();
        waiting.extend(document.breaks.iter().take(headers).flat_map(|&at| [at.max(1) - 1, at]));
        let mut spare = headers;
        while let Some(line) = waiting.pop_first().filter(|&line| line < document.lines.len()) {
            let tokens = document.lines[line].clone();
            let leading = if tokens.len() <= HEADER_WIDTH { HEADER_WIDTH } else { 2 };
            for count in tokens.take(leading).filter_map(|token| Count::new(&document, token)) {
                // The next count may hide among lines of its own width, right after these.
                for guess in count.down.iter().filter(|guess| guess.score > 0) {
                    if spare > 0 && waiting.insert(guess.runs[0].lines.end) {
                        spare -= 1;
                    }
                }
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
        let convinces =
            |guess: &Guess| guess.score >= if is_placed_like_one { 1 } else { CONVINCING };
        (is_placed_like_one || *value >= TELLING) && across.iter().chain(down).any(convinces)
    }

    /// The likeliest axes of `count`, best first.
    pub fn axes(&self, count: &Count, most: usize) -> Vec<TextAxis> {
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
        let axes = guesses.into_iter().take(most).map(|(_, runs, edges)| TextAxis {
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
