//! Finds the order and the loops in some sequences of symbols.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A stretch that every sequence goes through once, or leaves out.
pub struct Stage {
    /// By sequence.
    pub spans: Vec<Range<usize>>,
}

impl Stage {
    /// Whether it is exactly one symbol of every sequence.
    pub fn is_single(&self) -> bool {
        self.spans.iter().all(|span| span.len() == 1)
    }
}

/// Symbols that can follow each other both ways round are in one loop, and so in one stage.
pub fn stages<S: Ord + Copy>(sequences: &[Vec<S>]) -> Vec<Stage> {
    let mut next: BTreeMap<S, BTreeSet<S>> = BTreeMap::new();
    for sequence in sequences {
        for (index, &symbol) in sequence.iter().enumerate() {
            next.entry(symbol).or_default().extend(sequence.get(index + 1));
        }
    }
    let reached = |&start: &S| {
        let (mut seen, mut pending) = (BTreeSet::from([start]), vec![start]);
        while let Some(symbol) = pending.pop() {
            pending.extend(next[&symbol].iter().filter(|&&other| seen.insert(other)));
        }
        seen
    };
    // Symbols of one loop reach the same ones, and a stage reaches more than any after it.
    let mut groups: BTreeMap<_, BTreeSet<S>> = BTreeMap::new();
    for symbol in next.keys() {
        let reached = reached(symbol);
        groups.entry((std::cmp::Reverse(reached.len()), reached)).or_default().insert(*symbol);
    }
    let mut starts = vec![0; sequences.len()];
    let stage = |group: BTreeSet<S>| {
        let spans = sequences.iter().zip(&mut starts).map(|(sequence, start)| {
            let length =
                sequence[*start..].iter().take_while(|symbol| group.contains(symbol)).count();
            *start += length;
            *start - length..*start
        });
        Stage { spans: spans.collect() }
    };
    groups.into_values().map(stage).collect()
}

/// The rounds of a loop, each from one appearance of its first symbol to the next. If the first
/// symbol is an inner loop of its own, a run of it counts as one appearance.
pub fn rounds<S: Eq>(symbols: &[S], first: &S, has_inner_loop: bool) -> Vec<Range<usize>> {
    let goes_on = |before: &S, symbol: &S| symbol != first || (has_inner_loop && before == first);
    let lengths = symbols.chunk_by(goes_on).map(<[S]>::len);
    lengths
        .scan(0, |start, length| Some(std::mem::replace(start, *start + length)..*start))
        .collect()
}
