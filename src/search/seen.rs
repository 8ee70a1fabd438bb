//! Tells new inputs from repeats, and this shard's from the others'.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::quality::FixedState;

use super::Shard;

/// Larger cases differ by their seeds. Smaller ones would meet on every shard, so they are dealt out.
const DEALT_BYTES: usize = 256;

pub struct Seen {
    /// A new hash overwrites an old one, so memory stays flat.
    hashes: Vec<AtomicU64>,
    shard: Shard,
}

impl Seen {
    pub fn new(shard: Shard) -> Self {
        Self { hashes: std::iter::repeat_with(AtomicU64::default).take(1 << 17).collect(), shard }
    }

    /// The same text is a new case once the reference can answer it.
    pub fn is_new(&self, text: &[u8], is_covered: bool) -> bool {
        let Shard { index, count } = self.shard;
        // Unlike the table's hash, this one is the same on every machine.
        let owner = || {
            blake3::hash(text)
                .as_bytes()
                .first_chunk()
                .map_or(0, |bytes| u64::from_le_bytes(*bytes))
                % count
        };
        let hash = FixedState::default().hash_one((text, is_covered));
        let slot = &self.hashes[hash as usize % self.hashes.len()];
        (count == 1 || text.len() > DEALT_BYTES || owner() == index)
            && slot.swap(hash, Relaxed) != hash
    }
}
