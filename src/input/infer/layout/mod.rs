//! Guesses the structure of an input from samples alone.
//!
//! [`search`] grows lists of steps from what [`propose`] offers, cheapest first, and keeps those by
//! which [`walk`] reads every sample. [`survey`] then gathers what each step read, for [`write`].

mod count;
mod propose;
mod search;
mod seen;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod walk;
mod write;

pub use seen::{Kind, Seen};

use super::sketch::Sketch;

const MAX_LAYOUTS: usize = 40;
/// More values than this on a line are a row.
const MAX_VALUES: usize = 12;
/// Long samples get fewer layouts, so that about this many bytes are read for them.
const MAX_BYTES: usize = 20 << 20;
const MIN_LAYOUTS: usize = 6;

/// One way to read the samples.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Its slots are `v1`, `v2`, ... in reading order, with domains just wide enough.
    pub sketch: Sketch,
    /// Lower is likelier. A plain line adds about 15.
    pub cost: u32,
    /// For each slot, in reading order.
    pub seen: Vec<Seen>,
}

/// The layouts that read every sample, likeliest first. Samples that are not text have none.
pub fn layouts(samples: &[&[u8]]) -> Vec<Layout> {
    let texts: Option<Vec<_>> = samples.iter().map(|sample| text::lines(sample)).collect();
    let Some(texts) = texts else { return Vec::new() };
    let Some(last) = texts.iter().find_map(|lines| lines.last()) else { return Vec::new() };
    let bytes: usize = samples.iter().map(|sample| sample.len()).sum();

    let structures = search::structures(&texts).into_iter();
    let written = structures.filter_map(|search::Structure { steps, cost }| {
        write::layout(&steps, &survey::surveys(&steps, &texts)?, last.text.trim(), cost)
    });
    let mut layouts: Vec<_> = written.take(MIN_LAYOUTS.max(MAX_BYTES / bytes)).collect();
    layouts.sort_by_key(|layout| layout.cost);
    layouts.into_iter().filter(|layout| layout.reads(samples)).take(MAX_LAYOUTS).collect()
}

impl Layout {
    fn reads(&self, samples: &[&[u8]]) -> bool {
        let Ok(description) = self.sketch.description() else { return false };
        samples.iter().all(|sample| description.read(sample).is_ok())
    }
}
