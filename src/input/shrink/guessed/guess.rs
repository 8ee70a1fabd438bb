//! Turns a layout into descriptions that leave room to shrink.
//!
//! Whatever is supposed here, such as that two columns are the edges of a tree, is kept only if the
//! text still reads. If it is wrong all the same, the validator refuses what comes of it.

use std::iter::zip;
use std::ops::RangeInclusive;

use crate::input::description::{Description, Number};
use crate::input::infer::layout::{Kind, Layout, Seen};
use crate::input::infer::sketch::{Part, Row, Sketch, Slot, class};

/// A slot is tried as a label of so many earlier ones.
const MOST_BOUNDS: usize = 3;

/// Which values are taken for positions up to an earlier number.
#[derive(Clone, Copy, PartialEq)]
enum Labels {
    /// Those that reach at least half of it.
    Likely,
    /// Likewise but for the first, since plain values may happen to look like the indices after them.
    Later,
    All,
    None,
}

/// Most problems count from 1, and a lowering that goes too far is refused as a whole.
pub fn descriptions<'a>(layout: &'a Layout, text: &'a [u8]) -> impl Iterator<Item = Description> {
    let ways = [
        (1, Labels::Likely),
        (1, Labels::Later),
        (1, Labels::All),
        (1, Labels::None),
        (0, Labels::None),
    ];
    let mut made = Vec::new();
    ways.into_iter().filter_map(move |(floor, labels)| {
        let mut guess =
            Guess { sketch: layout.sketch.clone(), seen: &layout.seen, text, tallies: Vec::new() };
        guess.open(floor);
        guess.find_tallies();
        guess.find_labels(labels);
        let description = guess.sketch.description().ok().filter(|_| !made.contains(&guess.sketch));
        made.push(guess.sketch);
        description
    })
}

struct Guess<'a> {
    sketch: Sketch,
    seen: &'a [Seen],
    text: &'a [u8],
    /// The names that count a kind of query.
    tallies: Vec<String>,
}

impl Guess<'_> {
    /// Lets values fall to `floor`, and lists and strings become as short.
    fn open(&mut self, floor: i64) {
        for (slot, seen) in zip(self.sketch.slots_mut(), self.seen) {
            slot.lengths.iter_mut().for_each(open_range);
            slot.domain = opened(slot, seen, floor).unwrap_or_else(|| slot.domain.clone());
        }
        open_repeats(&mut self.sketch.parts);
    }

    fn find_labels(&mut self, labels: Labels) {
        let mut previous = None;
        let mut unlabelled = (labels == Labels::Later).then(|| self.sketch.clone());
        for slot in (0..self.seen.len()).filter(|_| labels != Labels::None) {
            let bound = self.label(slot, labels);
            if let Some(sketch) = unlabelled.take_if(|_| bound.is_some()) {
                self.sketch = sketch;
                continue;
            }
            if bound.is_some() {
                let (u, v) = (name(slot - 1), name(slot));
                let mut conditions = vec![format!("permutation({v})")];
                if bound == previous {
                    let [tree, simple, connected] =
                        ["tree", "simple", "connected"].map(|is| format!("{is}({u}, {v})"));
                    conditions = vec![tree, format!("{simple}, {connected}"), simple];
                }
                conditions.iter().any(|condition| self.require(&v, condition));
            }
            previous = bound;
        }
    }

    /// Under a closing `repeat M+K`, each of the two may count one kind of query. Then any query can
    /// go, and the counts follow.
    fn find_tallies(&mut self) -> Option<()> {
        let mut sketch = self.sketch.clone();
        let Part::Repeat(header, body) = sketch.parts.last_mut()? else { return None };
        let sum = std::mem::replace(header, "until eof".to_owned());
        let (one, other) = sum.split_once('+')?;
        let kinds: Vec<_> = match body.first()? {
            Part::Choice(rows) => rows.iter().map(|row| row.slots[0].name.clone()).collect(),
            Part::Line(row) => {
                let tag = &row.slots.first()?.name;
                (0..=2).map(|kind| format!("{tag}, {kind}")).collect()
            }
            _ => return None,
        };
        let mut pairs = kinds.windows(2).flat_map(|two| [(&two[0], &two[1]), (&two[1], &two[0])]);
        let is_found = pairs.any(|(a, b)| {
            let mut sketch = sketch.clone();
            sketch.parts.push(Part::Where(format!("count({a}) = {one}, count({b}) = {other}")));
            self.adopt(sketch)
        });
        is_found.then(|| self.tallies = vec![one.to_owned(), other.to_owned()])
    }

    /// Bounds a slot by an earlier one, the least that will do, and says which.
    fn label(&mut self, slot: usize, labels: Labels) -> Option<usize> {
        let is_fixed = is_fixed(self.sketch.slots_mut()[slot]);
        let (least, greatest) =
            self.integers(slot).filter(|_| !is_fixed && !self.seen[slot].is_count)?;
        let is_bound = |&(most, _): &(i64, usize)| {
            least >= 0 && greatest <= most && (labels == Labels::All || greatest >= most / 2)
        };
        // A number of vertices may count no list, but then it stands just before a count.
        let bounds =
            (0..slot).filter(|&bound| !self.tallies.contains(&name(bound))).filter(|&bound| {
                self.seen[bound].is_count
                    || self.seen.get(bound + 1).is_some_and(|next| next.is_count)
            });
        let mut bounds: Vec<_> = bounds
            .filter_map(|bound| Some((self.integers(bound)?.1, bound)))
            .filter(is_bound)
            .collect();
        bounds.sort_unstable();
        bounds.into_iter().take(MOST_BOUNDS).map(|(_, bound)| bound).find(|&bound| {
            let bound = name(bound);
            let domains = [format!("1..{bound}"), format!("0..{bound}-1"), format!("0..{bound}")];
            domains.into_iter().any(|domain| {
                let mut sketch = self.sketch.clone();
                sketch.slots_mut()[slot].domain = domain;
                self.adopt(sketch)
            })
        })
    }

    fn integers(&self, slot: usize) -> Option<(i64, i64)> {
        let seen = &self.seen[slot];
        let values = seen.values.as_ref().filter(|_| seen.kind == Kind::Integer)?;
        values.start().as_int().zip(values.end().as_int())
    }

    /// Adds a condition to the innermost block in which `slot` is a list, if it holds.
    fn require(&mut self, slot: &str, condition: &str) -> bool {
        let mut sketch = self.sketch.clone();
        let mut block = &mut sketch.parts;
        while let Some(at) = block.iter().position(|part| has_list(part, slot)) {
            let Part::Repeat(_, body) = &mut block[at] else { return false };
            block = body;
        }
        block.push(Part::Where(condition.to_owned()));
        self.adopt(sketch)
    }

    fn adopt(&mut self, sketch: Sketch) -> bool {
        let reads = sketch.description().is_ok_and(|guess| guess.read(self.text).is_ok());
        if reads {
            self.sketch = sketch;
        }
        reads
    }
}

fn name(slot: usize) -> String {
    format!("v{}", slot + 1)
}

/// Whether a part is a repeat in whose body the slot is a list.
fn has_list(part: &Part, name: &str) -> bool {
    fn rank(part: &Part, name: &str) -> Option<usize> {
        match part {
            Part::Line(row) => Some(row.slots.iter().find(|slot| slot.name == name)?.lengths.len()),
            Part::Repeat(_, body) => body.iter().find_map(|part| Some(rank(part, name)? + 1)),
            _ => None,
        }
    }
    matches!(part, Part::Repeat(..)) && rank(part, name) > Some(1)
}

/// `None` for a domain that stays as it is.
fn opened(slot: &Slot, seen: &Seen, floor: i64) -> Option<String> {
    if seen.kind == Kind::String {
        let has_any = |run: &RangeInclusive<char>| seen.characters.range(run.clone()).count() > 0;
        let runs = ['0'..='9', 'A'..='Z', 'a'..='z'].into_iter().filter(has_any);
        return Some(class(runs.map(|run| *run.start()).chain(seen.characters.iter().copied())));
    }
    let values = seen.values.as_ref().filter(|_| !is_fixed(slot))?;
    let floor = Number::Int(floor);
    let notation = slot.domain.find(' ').map_or("", |at| &slot.domain[at..]);
    Some(format!("{}..{}{notation}", values.start().min(&floor), values.end().max(&floor)))
}

fn is_fixed(slot: &Slot) -> bool {
    slot.domain.starts_with('{')
}

/// Lets `3..7`, or the header `3..7 until eof`, start from 1.
fn open_range(text: &mut String) {
    if let Some((least, rest)) = text.split_once("..")
        && least.parse().is_ok_and(|least: usize| least > 1)
    {
        *text = format!("1..{rest}");
    }
}

fn open_repeats(parts: &mut [Part]) {
    for part in parts {
        match part {
            Part::Repeat(header, body) => {
                open_range(header);
                open_repeats(body);
            }
            Part::Line(Row { across: Some((count, _)), .. }) => open_range(count),
            _ => {}
        }
    }
}
