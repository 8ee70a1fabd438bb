//! One direction in which a text can get shorter, and the edit that shortens it.

use std::ops::Range;

use super::document::{Document, Edit, TextDraft};
use super::graph::Edges;

/// A sequence of items, each of which may have a piece in several places: item 3 can be the third
/// value of two arrays, or the third row and the third column of a square.
#[derive(Clone, Default)]
pub struct TextAxis {
    /// The token that says how many items there are.
    pub count: Option<usize>,
    pub len: usize,
    pub runs: Vec<Run>,
    /// Edges whose vertices are the items.
    pub edges: Option<Edges>,
}

/// Lines that hold one piece for each item, or one fewer (the gaps between items), or one more.
#[derive(Clone, PartialEq)]
pub struct Run {
    pub lines: Range<usize>,
    pub pieces: usize,
    pub unit: Unit,
}

/// What one piece of a run is.
#[derive(Clone, PartialEq)]
pub enum Unit {
    /// This many lines. The pieces start over if lines remain, as with two matrices.
    Lines(usize),
    /// Some lines: this many for each piece in turn.
    Records(Vec<usize>),
    /// A line that starts with this number, such as a query of one kind.
    Kind(i64),
    /// A row of a triangle, with the column that starts at its end.
    Triangle,
    /// This many tokens of each line. The pieces end where the line does.
    Tokens(usize),
    /// A character of the token in this column of each line.
    Characters(usize),
}

impl TextAxis {
    /// An axis with nothing to keep in step.
    pub fn uncounted(run: Run) -> Self {
        Self { len: run.pieces, runs: vec![run], ..Self::default() }
    }

    /// The document with only the `kept` items, which are in rising order.
    pub fn keep<'a>(&self, document: &'a Document, kept: &[usize]) -> TextDraft<'a> {
        let mut draft = TextDraft::new(document);
        if let Some(count) = self.count {
            draft.set(count, kept.len());
        }
        for run in &self.runs {
            let mut stays = vec![false; run.pieces];
            // With a piece too few the first item has none, and a piece too many comes first.
            let skipped = self.len.saturating_sub(run.pieces);
            stays[..run.pieces.saturating_sub(self.len)].fill(true);
            for item in kept.iter().skip(skipped) {
                stays[item + run.pieces - self.len] = true;
            }
            run.keep(&mut draft, &stays);
        }
        if let Some(edges) = &self.edges {
            edges.contract(&mut draft, self.len, kept);
        }
        draft
    }
}

impl Run {
    fn keep(&self, draft: &mut TextDraft, stays: &[bool]) {
        let document = draft.document;
        let mut drop_lines = |heights: &mut dyn Iterator<Item = usize>| {
            let pieces = heights.zip(stays.iter().cycle());
            let flags = pieces.flat_map(|(height, stays)| std::iter::repeat_n(!stays, height));
            self.lines.clone().zip(flags).for_each(|(line, flag)| draft.dropped_lines[line] = flag);
        };
        match &self.unit {
            Unit::Lines(height) => drop_lines(&mut std::iter::repeat(*height)),
            Unit::Records(heights) => drop_lines(&mut heights.iter().copied()),
            Unit::Kind(kind) => {
                for (line, stays) in document.lines_of_kind(self.lines.clone(), *kind).zip(stays) {
                    draft.dropped_lines[line] = !stays;
                }
            }
            Unit::Triangle => {
                drop_lines(&mut std::iter::repeat(1));
                for line in &document.lines[self.lines.clone()] {
                    drop_tokens(&mut draft.edits[line.clone()], 1, stays);
                }
            }
            Unit::Tokens(each) => {
                for line in &document.lines[self.lines.clone()] {
                    let tokens = &mut draft.edits[line.end - each * self.pieces..line.end];
                    drop_tokens(tokens, *each, stays);
                }
            }
            Unit::Characters(column) => {
                for token in document.column(self.lines.clone(), *column) {
                    let left = document.characters(token).zip(stays).filter(|(_, stays)| **stays);
                    let left: Box<[u8]> = left.flat_map(|(bytes, _)| bytes).copied().collect();
                    draft.edits[token] =
                        if left.is_empty() { Edit::Drop } else { Edit::Text(left) };
                }
            }
        }
    }

    /// The lists of tokens that have one token for each piece: a line, or a column.
    pub fn lists(&self, document: &Document) -> Vec<Vec<usize>> {
        let lines = &document.lines[self.lines.clone()];
        let lists: Vec<Vec<_>> = match self.unit {
            Unit::Lines(1) => (0..lines[0].len().min(4))
                .map(|column| document.column(self.lines.clone(), column).collect())
                .collect(),
            Unit::Tokens(1) => {
                lines.iter().map(|line| (line.end - self.pieces..line.end).collect()).collect()
            }
            _ => Vec::new(),
        };
        lists.into_iter().filter(|list| list.len() == self.pieces).collect()
    }
}

fn drop_tokens(tokens: &mut [Edit], each: usize, stays: &[bool]) {
    for (piece, _) in tokens.chunks_mut(each).zip(stays).filter(|(_, stays)| !**stays) {
        piece.fill(Edit::Drop);
    }
}
