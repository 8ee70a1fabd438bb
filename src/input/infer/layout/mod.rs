//! Guesses the structure of an input from samples alone.
//!
//! [`search`] grows lists of steps from what [`propose`] offers, cheapest first, and keeps those by
//! which [`walk`] reads every sample. [`survey`] then gathers what each step read, for [`write`].

mod count;
mod parts;
mod propose;
mod search;
mod seen;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod walk;
mod write;

use foldhash::HashSet;
pub use seen::{Kind, Seen};
use text::Blanks;

use super::sketch::Sketch;
use crate::input::case::BOM;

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
    let texts = samples.iter().map(|sample| str::from_utf8(sample.trim_prefix(BOM)));
    let Ok(texts) = texts.collect::<Result<Vec<_>, _>>() else { return Vec::new() };
    let mut layouts = unchecked(&texts, Blanks::Spacing);
    if texts.iter().any(|text| text.lines().any(|line| line.trim_ascii().is_empty())) {
        layouts.extend(unchecked(&texts, Blanks::Data));
    }
    layouts.sort_by_key(|layout| layout.cost);
    let mut written = HashSet::default();
    layouts.retain(|layout| written.insert(layout.sketch.to_string()));
    layouts.into_iter().filter(|layout| layout.reads(samples)).take(MAX_LAYOUTS).collect()
}

/// A draft from nothing but samples, with a doubt that says so.
pub fn likeliest(samples: &[&[u8]]) -> Option<Sketch> {
    let mut sketch = layouts(samples).into_iter().next()?.sketch;
    sketch.doubts.push("the layout and every bound come from the samples alone".to_owned());
    Some(sketch)
}

fn unchecked(texts: &[&str], blanks: Blanks) -> Vec<Layout> {
    let samples: Vec<_> = texts.iter().map(|text| text::lines(text, blanks)).collect();
    let Some(last) = samples.iter().find_map(|lines| lines.last()) else { return Vec::new() };
    let bytes: usize = texts.iter().map(|text| text.len()).sum();
    let structures = search::structures(&samples);
    let layouts = structures.iter().filter_map(|structure| {
        let surveys = survey::surveys(&structure.steps, &samples)?;
        Some(write::layouts(structure, &surveys, last.text.trim())).filter(|both| !both.is_empty())
    });
    layouts.take(MIN_LAYOUTS.max(MAX_BYTES / bytes)).flatten().collect()
}

impl Layout {
    fn reads(&self, samples: &[&[u8]]) -> bool {
        let Ok(description) = self.sketch.description() else { return false };
        samples.iter().all(|sample| description.read(sample).is_ok())
    }
}
