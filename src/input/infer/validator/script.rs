//! Runs a validator on the samples, and then on scripts that answer its reads.
//!
//! A script has a line each for how many reads to answer, how many to print at each site, the wishes
//! that choose the answers, and then each site's own answers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Traced;
use super::pattern::Pattern;
use super::trace::{Read, ReadKind, TextLine, Traces};
use crate::input::generate::Entropy;

const TRACE: &[u8] = b"\x01";
const SCRIPT: &str = "\x02";

const SCRIPTED_RUNS: usize = 24;
const RUNS_TO_FIND_AN_END: usize = 3;
/// A scripted run may hang on an input that no check has stopped.
const MOST_HANGS: usize = 2;
/// How many reads a run may make, spaces included, if all are printed or only the first of each site.
pub const MOST_READS: usize = 40_000;
const MOST_PROBED_READS: usize = 3_000_000;

pub struct Scripts<'a> {
    pub validator: &'a mut dyn Traced,
    pub traces: Traces,
    /// By site. The last is the one that the samples end on.
    pub answers: BTreeMap<usize, Vec<String>>,
    /// By site of a text: the words that it takes, if it is checked against a list by hand.
    pub words: BTreeMap<usize, Option<Vec<String>>>,
    pub entropy: Entropy<'static>,
    hangs: usize,
}

pub fn traces(validator: &mut dyn Traced, samples: &[&[u8]]) -> Result<Traces> {
    let (traces, answers, words) = Default::default();
    let mut scripts =
        Scripts { validator, traces, answers, words, entropy: Entropy::seeded(0), hangs: 0 };
    for sample in samples {
        let printed = scripts.validator.trace(&[TRACE, sample].concat())?.unwrap_or_default();
        let (lines, is_whole) = scripts.traces.parse(&printed, Some(sample));
        reads(&lines).for_each(|read| scripts.learn(read));
        scripts.traces.whole.extend(is_whole.then_some(lines));
    }
    for attempt in 0..2 * SCRIPTED_RUNS {
        let (lines, is_whole) = scripts.run(MOST_READS)?;
        // A run that had no fit answer for some text may have gone astray there.
        let mut is_fit = is_whole;
        for read in reads(&lines) {
            is_fit &= !scripts.learn_text(read)?;
        }
        if attempt == RUNS_TO_FIND_AN_END && !is_whole && scripts.traces.whole.is_empty() {
            scripts.learn_ending(&lines)?;
        }
        scripts.traces.whole.extend(is_fit.then_some(lines));
        if scripts.traces.whole.len() >= samples.len() + SCRIPTED_RUNS {
            break;
        }
    }
    for greatest in scripts.traces.worth_probing() {
        let printed = scripts.printed(MOST_PROBED_READS, &greatest)?;
        let (lines, _) = scripts.traces.parse(&printed, None);
        scripts
            .traces
            .probes
            .push(reads(&lines).map(|read| (read.site.clone(), read.clone())).collect());
    }
    for read in scripts.traces.whole.iter_mut().flatten().flat_map(|line| &mut line.reads) {
        if let Some(Some(words)) = scripts.words.get(&read.site.0) {
            read.kind = ReadKind::Text(Pattern::of_words(words));
        }
    }
    Ok(scripts.traces)
}

pub fn reads(lines: &[TextLine]) -> impl Iterator<Item = &Read> {
    lines.iter().flat_map(|line| &line.reads)
}

impl Scripts<'_> {
    /// The lines, and whether the run came to the end of the input.
    pub fn run(&mut self, most_reads: usize) -> Result<(Vec<TextLine>, bool)> {
        let printed = self.printed(most_reads, &BTreeSet::new())?;
        Ok(self.traces.parse(&printed, None))
    }

    /// A probe holds some sites at their `greatest`, and prints only the first read of each site.
    pub fn printed(&mut self, reads: usize, greatest: &BTreeSet<usize>) -> Result<Vec<u8>> {
        if self.hangs == MOST_HANGS || self.validator.is_late() {
            return Ok(Vec::new());
        }
        let printed = if greatest.is_empty() { reads } else { 1 };
        let (count, spread) = (self.entropy.between(40, 400), self.entropy.pick(&[4, 7, 13]));
        let wishes: Vec<_> = (0..count).map(|_| self.entropy.below(spread).to_string()).collect();
        let mut text = format!("{SCRIPT}{reads}\n{printed}\n{}\n", wishes.join("\t"));
        let sites = self.answers.keys().chain(greatest);
        for site in 0..sites.max().map_or(0, |last| last + 1) {
            let mut answers = self.answers.get(&site).cloned().unwrap_or_default();
            // A small wish reaches only the first few.
            let all_but_last = answers.len().saturating_sub(1);
            self.entropy.shuffle(&mut answers[..all_but_last]);
            let is_greatest = greatest.contains(&site);
            text += &if is_greatest { "high".to_owned() } else { answers.join("\t") };
            text.push('\n');
        }
        let printed = self.validator.trace(text.as_bytes())?;
        self.hangs += usize::from(printed.is_none() && greatest.is_empty());
        Ok(printed.unwrap_or_default())
    }
}
