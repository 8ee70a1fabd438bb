//! What the user asks of a search.

use std::time::Duration;

use crate::engine::Input;
use crate::engine::sources::Strategy;

#[derive(Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// How long a search may take in all, if it has judged too little when `time` is up.
    pub overtime: Option<Duration>,
    pub shrink_time: Duration,
    pub workers: usize,
    pub shard: Shard,
    pub strategy: Strategy,
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub(super) fn owns(self, input: &Input) -> bool {
        // Larger cases differ by their seeds. Smaller ones would meet on every shard.
        const DEALT_BYTES: usize = 256;
        if self.count == 1 || input.text().len() > DEALT_BYTES {
            return true;
        }
        // Unlike an input's identity, this hash is the same on every machine.
        let hash = blake3::hash(input.text());
        hash.as_bytes().first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)) % self.count
            == self.index
    }
}
