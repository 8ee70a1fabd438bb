//! Repairs the numbers that refer to the items of an axis, after some items are dropped.

use super::axis::TextAxis;
use super::document::{Document, Edit, TextDraft};
use super::numbers::ranks;

/// A guess at which numbers are indices.
#[derive(Clone, Copy)]
pub enum Repair {
    /// Numbers outside the axis follow their items, except in so many first and last columns,
    /// which may hold the kind of a query or a weight.
    Renumber { first: usize, last: usize },
    /// None are.
    Nothing,
    /// Numbers outside the axis are at most its length, like the K of "choose K of N".
    Clamp,
    /// The axis's own values are at most its length, as in a permutation.
    Rank,
    /// The axis's own values point at items, as in a list of parents.
    Follow,
}

impl Repair {
    /// Whether it mainly serves to get past the validator, rather than to keep the failure.
    pub fn is_for_validity(self) -> bool {
        matches!(self, Self::Clamp | Self::Rank | Self::Follow)
    }
}

/// The numbers that may depend on one axis.
#[derive(Default)]
pub struct Indices {
    len: usize,
    /// Tokens outside the axis, with a value from 1 to its length.
    outside: Vec<usize>,
    /// The same, less those that seem to count something else.
    references: Vec<usize>,
    /// The axis's own lists whose values could all be indices.
    lists: Vec<Vec<usize>>,
}

impl Indices {
    pub fn new(document: &Document, axis: &TextAxis, is_count: impl Fn(usize) -> bool) -> Self {
        let len = axis.len;
        let Some(count) = axis.count else {
            return Self::default();
        };
        let mut is_own = vec![false; document.tokens.len()];
        is_own[count] = true;
        for run in &axis.runs {
            let tokens = document.tokens_of(&run.lines);
            is_own[tokens.start.max(count)..tokens.end].fill(true);
        }
        if let Some(edges) = &axis.edges {
            is_own[document.tokens_of(&edges.lines)].fill(true);
            edges.count.into_iter().for_each(|count| is_own[count] = true);
        }
        let is_within = |token: usize, least: i64| {
            document.number(token).is_some_and(|number| (least..=len as i64).contains(&number))
        };
        // Indices stand beside the count or after the items, as queries do.
        let header = document.lines[document.tokens[count].line].clone();
        let items = axis.runs.iter().map(|run| document.lines[run.lines.start].start).min();
        let later = items.unwrap_or(0).max(header.end)..is_own.len();
        let outside: Vec<_> =
            header.chain(later).filter(|&token| !is_own[token] && is_within(token, 1)).collect();
        let references = outside.iter().copied().filter(|&token| !is_count(token)).collect();
        let lists = axis.runs.iter().flat_map(|run| run.lists(document));
        let lists = lists.filter(|list| list.iter().all(|&token| is_within(token, -1))).collect();
        Self { len, outside, references, lists }
    }

    /// The repairs worth trying, likeliest first.
    pub fn repairs(&self) -> Vec<Repair> {
        let mut repairs = vec![Repair::Nothing];
        if !self.references.is_empty() {
            let columns = [(0, 0), (1, 0), (0, 1), (1, 1)];
            repairs.splice(..0, columns.map(|(first, last)| Repair::Renumber { first, last }));
        }
        if !self.lists.is_empty() {
            repairs.extend([Repair::Rank, Repair::Follow]);
        }
        if !self.outside.is_empty() {
            repairs.push(Repair::Clamp);
        }
        repairs
    }

    /// The items that some number may refer to, in rising order.
    pub fn referenced(&self, document: &Document) -> Vec<usize> {
        let sizes = self.references.iter().filter_map(|&token| document.size(token));
        let mut items: Vec<_> = sizes.map(|size| size - 1).collect();
        items.sort_unstable();
        items.dedup();
        items
    }

    pub fn repair(&self, draft: &mut TextDraft, kept: &[usize], repair: Repair) {
        match repair {
            Repair::Nothing => {}
            Repair::Renumber { first, last } => self.renumber(draft, kept, first, last),
            Repair::Clamp => {
                for &token in &self.outside {
                    if draft.document.size(token) > Some(kept.len()) {
                        draft.set(token, kept.len());
                    }
                }
            }
            Repair::Rank => {
                self.renumber(draft, kept, 0, 0);
                self.lists.iter().for_each(|list| rank(draft, list, kept.len()));
            }
            Repair::Follow => {
                self.renumber(draft, kept, 0, 0);
                self.lists.iter().for_each(|list| self.follow(draft, list, kept));
            }
        }
    }

    /// A reference to a dropped item moves to the kept one before it, so ranges stay in order.
    fn renumber(&self, draft: &mut TextDraft, kept: &[usize], first: usize, last: usize) {
        let document = draft.document;
        for &token in &self.references {
            let line = &document.lines[document.tokens[token].line];
            if let Some(index) = document.size(token)
                && (line.start + first..line.end - last).contains(&token)
            {
                draft.set(token, kept.partition_point(|&item| item < index).max(1));
            }
        }
    }

    /// A pointer to a dropped item takes over that item's pointer.
    fn follow(&self, draft: &mut TextDraft, list: &[usize], kept: &[usize]) {
        let document = draft.document;
        let has = |value| list.iter().any(|&token| document.number(token) == Some(value));
        // A root is marked by the number just below the first index, or has no entry at all.
        let base = usize::from(!(has(-1) && has(0) || list.len() < self.len && has(0)));
        let target = |token| document.size(token)?.checked_sub(base).filter(|&to| to < self.len);
        let entry = |item: usize| list.get((item + list.len()).checked_sub(self.len)?).copied();

        let mut next: Vec<_> = (0..self.len).map(|item| entry(item).and_then(target)).collect();
        kept.iter().for_each(|&item| next[item] = Some(item));
        // Pointer doubling: after these rounds every chain that reaches a kept item is at its end.
        for _ in 0..=self.len.ilog2() {
            next = next.iter().map(|&to| next[to?]).collect();
        }
        for &token in list {
            if let (Some(_), Some(to)) = (draft.number(token), target(token)) {
                let position = next[to].and_then(|item| kept.binary_search(&item).ok());
                draft.set(token, position.unwrap_or(0) + base);
            }
        }
    }
}

/// Replaces what is left of `list` by its ranks, if it has a value too large for `len` items.
fn rank(draft: &mut TextDraft, list: &[usize], len: usize) {
    let least = list.iter().filter_map(|&token| draft.document.number(token)).min();
    let base = least.unwrap_or(1).clamp(0, 1);
    let (tokens, values): (Vec<_>, Vec<_>) =
        list.iter().filter_map(|&token| Some((token, draft.number(token)?))).unzip();
    if values.iter().any(|&value| value >= len as i64 + base) {
        for (token, rank) in tokens.into_iter().zip(ranks(&values, base)) {
            draft.edits[token] = Edit::Number(rank);
        }
    }
}
