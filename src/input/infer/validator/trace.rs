//! Runs of a validator, as the reads that they made.
//!
//! A trace has a line for each event: its kind, its site in the source, a name, two bounds and a
//! value, with tabs between them. A script has a line each for how many reads to answer, how many to
//! print at each site, the wishes that choose the answers, and then each site's own answers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Traced;
use super::pattern::Pattern;
use crate::input::generate::Entropy;

const TRACE: &[u8] = b"\x01";
const SCRIPT: &str = "\x02";

const SCRIPTED_RUNS: usize = 24;
/// A scripted run may hang on an input that no check has stopped.
const MOST_HANGS: usize = 2;
/// How many reads a run may make, spaces included, if all are printed or only the first of each site.
const MOST_READS: usize = 40_000;
const MOST_PROBED_READS: usize = 3_000_000;

/// A call in the source, and the name that it is given without any index.
pub type Site = (usize, String);

#[derive(Clone)]
pub struct Read {
    pub site: Site,
    pub name: String,
    pub kind: ReadKind,
    pub text: String,
    /// Whether it follows the read before it with no space.
    pub is_glued: bool,
    pub is_from_sample: bool,
}

#[derive(Clone, PartialEq)]
pub enum ReadKind {
    Integer(Option<(i128, i128)>),
    /// With its digits after the point, if those are given.
    Real(f64, f64, Option<String>),
    /// With its pattern, which may be empty.
    Text(String),
}

#[derive(Clone)]
pub struct TextLine {
    pub reads: Vec<Read>,
    /// Where its end was read.
    pub end: usize,
}

#[derive(Default)]
pub struct Traces {
    /// The runs that came to the end of the input.
    pub whole: Vec<Vec<TextLine>>,
    /// Of runs with some values at their greatest: the first read of each site.
    pub probes: Vec<BTreeMap<Site, Read>>,
    pub asks_for_eof: bool,
}

impl Read {
    pub fn integer(&self) -> Option<i128> {
        self.text.parse().ok().filter(|_| matches!(self.kind, ReadKind::Integer(_)))
    }
}

impl Traces {
    pub fn gather(validator: &mut dyn Traced, samples: &[&[u8]]) -> Result<Self> {
        let (mut traces, mut script) = (Self::default(), Script::default());
        for sample in samples {
            let printed = validator.trace(&[TRACE, sample].concat())?.unwrap_or_default();
            let (lines, is_whole) = traces.parse(&printed, Some(sample));
            lines.iter().flat_map(|line| &line.reads).for_each(|read| script.learn(read));
            traces.whole.extend(is_whole.then_some(lines));
        }
        let (entropy, mut hangs) = (&mut Entropy::seeded(0), 0);
        for run in 0..2 * SCRIPTED_RUNS {
            let Some(printed) = validator.trace(&script.text(entropy, run, None))? else {
                hangs += 1;
                if hangs == MOST_HANGS {
                    break;
                }
                continue;
            };
            let (lines, is_whole) = traces.parse(&printed, None);
            let reads = lines.iter().flat_map(|line| &line.reads);
            // A run that had no fit answer for some read may have gone astray there.
            let strays = reads.filter(|read| script.learn_pattern(entropy, read)).count();
            traces.whole.extend((is_whole && strays == 0).then_some(lines));
            if traces.whole.len() >= samples.len() + SCRIPTED_RUNS {
                break;
            }
        }
        for greatest in traces.worth_probing() {
            let printed = validator.trace(&script.text(entropy, 0, Some(&greatest)))?;
            let reads = traces
                .parse(&printed.unwrap_or_default(), None)
                .0
                .into_iter()
                .flat_map(|line| line.reads);
            traces.probes.push(reads.map(|read| (read.site.clone(), read)).collect());
        }
        Ok(traces)
    }

    /// A bound such as `min(n - 1, 200)` shows its cap only when `n` is large.
    fn worth_probing(&self) -> Vec<BTreeSet<usize>> {
        const MOST_SITES: usize = 4;
        let (mut kinds, mut last_moving) = (BTreeMap::new(), 0);
        for read in self.whole.iter().flatten().flat_map(|line| &line.reads) {
            if *kinds.entry(read.site.0).or_insert(&read.kind) != &read.kind {
                last_moving = last_moving.max(read.site.0);
            }
        }
        let earlier = kinds
            .range(..last_moving)
            .filter(|(_, kind)| matches!(kind, ReadKind::Integer(Some(_))));
        let earlier: BTreeSet<usize> = earlier.map(|(&site, _)| site).take(MOST_SITES).collect();
        let alone = earlier.iter().map(|&site| BTreeSet::from([site]));
        alone.chain((earlier.len() > 1).then(|| earlier.clone())).collect()
    }

    /// The lines, and whether the run came to the end of the input.
    fn parse(&mut self, printed: &[u8], sample: Option<&[u8]>) -> (Vec<TextLine>, bool) {
        let (mut lines, mut reads, mut is_glued) = (Vec::new(), Vec::new(), false);
        let sample_text = String::from_utf8_lossy(sample.unwrap_or_default());
        let mut sample_lines = sample_text.lines();
        let mut end_line = |reads: &mut Vec<Read>, end| {
            // A real number is printed as its digits, so its own text is taken from the sample.
            let tokens = sample_lines.next().unwrap_or_default().split(' ');
            for (read, token) in reads.iter_mut().zip(tokens) {
                if let ReadKind::Real(..) = read.kind {
                    read.text = token.to_owned();
                }
            }
            lines.push(TextLine { reads: std::mem::take(reads), end });
        };
        let mut is_whole = false;
        for event in String::from_utf8_lossy(printed).lines() {
            let [event, site, name, low, high, value] = event.split('\t').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let site = site.parse().unwrap_or_default();
            self.asks_for_eof |= event == "e";
            is_whole |= event == "z";
            let kind = match event {
                "i" => Some(ReadKind::Integer(low.parse().ok().zip(high.parse().ok()))),
                "d" => {
                    let [low, high] = [low, high].map(|end| end.parse().unwrap_or(f64::NAN));
                    Some(ReadKind::Real(low, high, (!value.is_empty()).then(|| value.to_owned())))
                }
                "c" if value == " " || value == "\x0b" => None,
                "t" | "l" | "c" => Some(ReadKind::Text(low.to_owned())),
                _ => None,
            };
            let was_glued = is_glued;
            is_glued = kind.is_some() || (was_glued && event == "e");
            if let Some(kind) = kind {
                let (site, name, text) =
                    ((site, name.replace(char::is_numeric, "")), name.to_owned(), value.to_owned());
                let is_glued = was_glued && !reads.is_empty();
                reads.push(Read {
                    site,
                    name,
                    kind,
                    text,
                    is_glued,
                    is_from_sample: sample.is_some(),
                });
            }
            if matches!((event, value), ("n" | "l", _) | ("o", "yes") | ("c", "\x0b")) {
                end_line(&mut reads, site);
            }
        }
        if !reads.is_empty() {
            end_line(&mut reads, 0);
        }
        (lines, is_whole)
    }
}

/// What each site may be answered with. Its last answer is the one that the samples end on.
#[derive(Default)]
struct Script {
    answers: BTreeMap<usize, Vec<String>>,
    patterned: BTreeSet<usize>,
}

impl Script {
    fn learn(&mut self, read: &Read) {
        let answers = self.answers.entry(read.site.0).or_default();
        answers.retain(|answer| *answer != read.text);
        answers.truncate(16);
        answers.push(read.text.clone());
    }

    /// Returns whether the read's site had no answer so far.
    fn learn_pattern(&mut self, entropy: &mut Entropy, read: &Read) -> bool {
        let ReadKind::Text(source) = &read.kind else { return false };
        if !self.patterned.insert(read.site.0) {
            return false;
        }
        let examples =
            Pattern::parse(source).map_or(Vec::new(), |pattern| pattern.examples(entropy));
        let answers = self.answers.entry(read.site.0).or_default();
        let was_empty = answers.is_empty();
        answers.splice(..0, examples);
        was_empty
    }

    /// A probe holds the sites in `greatest` at their upper bounds.
    fn text(
        &self,
        entropy: &mut Entropy,
        run: usize,
        greatest: Option<&BTreeSet<usize>>,
    ) -> Vec<u8> {
        let (reads, printed) =
            if greatest.is_some() { (MOST_PROBED_READS, 1) } else { (MOST_READS, MOST_READS) };
        let (count, spread) = (entropy.between(40, 400), [4, 7, 13][run % 3]);
        let wishes: Vec<_> = (0..count).map(|_| entropy.below(spread).to_string()).collect();
        let mut text = format!("{SCRIPT}{reads}\n{printed}\n{}\n", wishes.join("\t"));
        let sites = self.answers.keys().chain(greatest.into_iter().flatten());
        for site in 0..sites.max().map_or(0, |last| last + 1) {
            match self.answers.get(&site) {
                _ if greatest.is_some_and(|sites| sites.contains(&site)) => text += "high",
                Some(answers) => text += &answers.join("\t"),
                None => {}
            }
            text.push('\n');
        }
        text.into_bytes()
    }
}
