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
/// A scripted run may hang on an input that no check has stopped.
const MOST_HANGS: usize = 2;
/// How many reads a run may make, spaces included, if all are printed or only the first of each site.
const MOST_READS: usize = 40_000;
const MOST_PROBED_READS: usize = 3_000_000;
const MOST_WORDS: usize = 100;

struct Scripts<'a> {
    validator: &'a mut dyn Traced,
    traces: Traces,
    /// By site. The last is the one that the samples end on.
    answers: BTreeMap<usize, Vec<String>>,
    /// By site of a text: the words that it takes, if it is checked against a list by hand.
    words: BTreeMap<usize, Option<Vec<String>>>,
    entropy: Entropy<'static>,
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
    for _ in 0..2 * SCRIPTED_RUNS {
        let (lines, is_whole) = scripts.run(None)?;
        // A run that had no fit answer for some text may have gone astray there.
        let mut is_fit = is_whole;
        for read in reads(&lines) {
            is_fit &= !scripts.learn_text(read)?;
        }
        scripts.traces.whole.extend(is_fit.then_some(lines));
        if scripts.traces.whole.len() >= samples.len() + SCRIPTED_RUNS {
            break;
        }
    }
    for greatest in scripts.traces.worth_probing() {
        let (lines, _) = scripts.run(Some(&greatest))?;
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

fn reads(lines: &[TextLine]) -> impl Iterator<Item = &Read> {
    lines.iter().flat_map(|line| &line.reads)
}

impl Scripts<'_> {
    fn learn(&mut self, read: &Read) {
        let answers = self.answers.entry(read.site.0).or_default();
        answers.retain(|answer| *answer != read.text);
        answers.truncate(MOST_WORDS);
        answers.push(read.text.clone());
    }

    /// Finds answers for the site of a text. Returns whether it is a new one.
    fn learn_text(&mut self, read: &Read) -> Result<bool> {
        let (ReadKind::Text(source), site) = (&read.kind, read.site.0) else { return Ok(false) };
        if self.words.contains_key(&site) {
            return Ok(false);
        }
        let pattern = Pattern::parse(source);
        let seen = self.answers.get(&site).cloned().unwrap_or_default();
        let listed = pattern.as_ref().and_then(Pattern::words);
        let mut literals = self.validator.literals();
        literals.retain(|word| (1..=20).contains(&word.len()) && !word.contains([' ', '%', '\\']));
        let examples =
            pattern.map_or(vec!["other".into()], |pattern| pattern.examples(&mut self.entropy));
        let may_be_listed = seen.iter().all(|word| literals.contains(word));
        let words = match listed {
            Some(all) => {
                Some(self.taken(site, &seen, &all)?).filter(|words| words.len() < all.len())
            }
            None if may_be_listed && self.taken(site, &seen, &examples)?.len() == seen.len() => {
                Some(self.taken(site, &seen, &literals)?)
            }
            None => None,
        };
        // With no word beyond the samples', it may be something else that fails.
        let words =
            words.filter(|words| words.len() > 1 && (may_be_listed || words.len() > seen.len()));
        let mut answers = words.clone().unwrap_or(examples);
        answers.extend(seen);
        self.answers.insert(site, answers);
        self.words.insert(site, words);
        Ok(true)
    }

    /// The words that the samples have at a site, and those of `others` that get past its checks.
    fn taken(&mut self, site: usize, seen: &[String], others: &[String]) -> Result<Vec<String>> {
        const TRIES: usize = 4;
        let mut taken = Vec::new();
        for word in others.iter().take(MOST_WORDS) {
            if taken.contains(word) {
                continue;
            }
            for attempt in 0..TRIES {
                // Alone it is sure to come up. Among the others, it may have what it needs before it.
                let company = if attempt == 0 { &[] } else { seen };
                let own = std::iter::repeat_n(word, company.len().max(1));
                self.answers.insert(site, own.chain(company).cloned().collect());
                let passes =
                    |read: &Read| read.site.0 == site && read.text == *word && !read.is_suspect;
                if seen.contains(word) || reads(&self.run(None)?.0).any(passes) {
                    taken.push(word.clone());
                    break;
                }
            }
        }
        let unlisted: Vec<String> =
            seen.iter().filter(|word| !taken.contains(word)).cloned().collect();
        Ok([taken, unlisted].concat())
    }

    /// A probe holds the sites in `greatest` at their upper bounds.
    fn run(&mut self, greatest: Option<&BTreeSet<usize>>) -> Result<(Vec<TextLine>, bool)> {
        if self.hangs == MOST_HANGS || self.validator.is_late() {
            return Ok(Default::default());
        }
        let (reads, printed) =
            if greatest.is_some() { (MOST_PROBED_READS, 1) } else { (MOST_READS, MOST_READS) };
        let (count, spread) = (self.entropy.between(40, 400), self.entropy.pick(&[4, 7, 13]));
        let wishes: Vec<_> = (0..count).map(|_| self.entropy.below(spread).to_string()).collect();
        let mut text = format!("{SCRIPT}{reads}\n{printed}\n{}\n", wishes.join("\t"));
        let sites = self.answers.keys().chain(greatest.into_iter().flatten());
        for site in 0..sites.max().map_or(0, |last| last + 1) {
            let mut answers = self.answers.get(&site).cloned().unwrap_or_default();
            // A small wish reaches only the first few.
            let all_but_last = answers.len().saturating_sub(1);
            self.entropy.shuffle(&mut answers[..all_but_last]);
            let is_greatest = greatest.is_some_and(|sites| sites.contains(&site));
            text += &if is_greatest { "high".to_owned() } else { answers.join("\t") };
            text.push('\n');
        }
        let printed = self.validator.trace(text.as_bytes())?;
        self.hangs += usize::from(printed.is_none() && greatest.is_none());
        Ok(self.traces.parse(&printed.unwrap_or_default(), None))
    }
}
