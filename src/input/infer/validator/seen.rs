//! What a condition can know of a name.

use crate::input::description::Description;
use crate::input::infer::sketch::{Slot, quoted};

/// A name as it is seen from some place.
#[derive(Clone)]
pub struct Seen<'a> {
    pub slot: &'a Slot,
    /// How many closed repeats make a list of it.
    pub repeats: usize,
}

impl Seen<'_> {
    pub fn is_text(&self) -> bool {
        self.slot.domain.starts_with('[') || self.slot.domain.starts_with("{\"")
    }

    pub fn is_string(&self) -> bool {
        self.slot.domain.starts_with('[') && !self.slot.lengths.is_empty()
    }

    pub fn depth(&self) -> usize {
        self.slot.lengths.len() + self.repeats
    }

    pub fn is_number(&self) -> bool {
        !self.is_text() && self.depth() == 0
    }

    /// Whether the two are lists whose elements pair up.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.repeats == other.repeats && self.slot.lengths == other.slot.lengths
    }

    /// How much there is of a list: its sum, or for text its number of cells.
    pub fn total(&self) -> String {
        format!("{}({})", if self.is_text() { "count" } else { "sum" }, self.slot.name)
    }

    /// The values that a condition may single out: all of a small domain, or else the least.
    pub fn kinds(&self) -> Vec<String> {
        const FEW: u64 = 8;
        let alone = Description::parse(&format!("x in {}", self.slot.domain)).ok();
        let set = alone.as_ref().and_then(|alone| alone.syntax().fields()[0].1.domain.constant());
        let Some((set, alone)) = set.zip(alone) else {
            return Vec::from_iter(
                self.slot.domain.split_once("..").map(|(low, _)| low.to_owned()),
            );
        };
        let spelled = |cell: i64| match self.is_text() {
            true => quoted(
                &alone
                    .syntax()
                    .spell(&cell)
                    .iter()
                    .filter_map(|&code| char::from_u32(code as u32))
                    .collect::<String>(),
            ),
            false => cell.to_string(),
        };
        let count = if set.size() <= FEW { set.size() } else { 2 };
        let mut cells: Vec<i64> = (0..count).map(|position| set.nth(position)).collect();
        cells.extend((set.contains(0) && !cells.contains(&0)).then_some(0));
        cells.into_iter().map(spelled).collect()
    }
}
