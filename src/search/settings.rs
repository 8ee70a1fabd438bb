//! What the user asks of a search.

use std::time::Duration;

/// Ways of finding cases, which a benchmark can switch off.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Technique {
    Shapes,
    Listing,
    Feedback,
    /// Leaves uniform random cases.
    All,
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0.
    pub index: u64,
    pub count: u64,
}

pub struct Settings {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    pub jobs: usize,
    pub shard: Shard,
    pub without: Vec<Technique>,
}

impl Settings {
    pub(super) fn uses(&self, technique: Technique) -> bool {
        !self.without.iter().any(|&off| off == technique || off == Technique::All)
    }
}
