//! Runs of a validator, as the reads that they made.
//!
//! A trace has a line for each event: its kind, its site in the source, a name, two bounds and a
//! value, with tabs between them.

use std::collections::{BTreeMap, BTreeSet};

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
    pub is_whole_line: bool,
    pub is_from_sample: bool,
    /// Whether a check by hand failed before the next line, or the run ended there.
    pub is_suspect: bool,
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
    /// By site of a text with no class: the characters that get past its checks by hand.
    pub alphabets: BTreeMap<usize, BTreeSet<char>>,
    pub asks_for_eof: bool,
}

impl Read {
    pub fn integer(&self) -> Option<i128> {
        self.text.parse().ok().filter(|_| matches!(self.kind, ReadKind::Integer(_)))
    }
}

impl Traces {
    /// A bound such as `min(n - 1, 200)` shows its cap only when `n` is large.
    pub fn worth_probing(&self) -> Vec<BTreeSet<usize>> {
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
    pub fn parse(&mut self, printed: &[u8], sample: Option<&[u8]>) -> (Vec<TextLine>, bool) {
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
            TextLine { reads: std::mem::take(reads), end }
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
            if event == "f" {
                suspect(&mut reads, &mut lines);
                continue;
            }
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
                // Only `seekEof`, which skips blanks, can have come between two integers.
                let follows_integer =
                    reads.last().is_some_and(|last: &Read| last.integer().is_some());
                if was_glued && follows_integer && event == "i" {
                    lines.push(end_line(&mut reads, 0));
                }
                let is_glued = was_glued && !reads.is_empty();
                reads.push(Read {
                    site,
                    name,
                    kind,
                    text,
                    is_glued,
                    is_whole_line: event == "l",
                    is_from_sample: sample.is_some(),
                    is_suspect: false,
                });
            }
            if matches!((event, value), ("n" | "l", _) | ("o", "yes") | ("c", "\x0b")) {
                lines.push(end_line(&mut reads, site));
            }
        }
        if !is_whole {
            suspect(&mut reads, &mut lines);
        }
        if !reads.is_empty() {
            lines.push(end_line(&mut reads, 0));
        }
        (lines, is_whole)
    }
}

/// The source's lines whose checks failed in a run that could make so many reads. `None` stands for
/// a check that ended it.
pub fn failures(printed: &[u8], most_reads: usize) -> BTreeSet<Option<usize>> {
    let printed = String::from_utf8_lossy(printed);
    let (failed, reads): (Vec<&str>, Vec<&str>) =
        printed.lines().partition(|it| it.starts_with("f\t"));
    let is_cut = reads.len() < most_reads && !reads.last().is_some_and(|it| it.starts_with("z\t"));
    let lines = failed.iter().map(|event| event.split('\t').nth(1)?.parse().ok());
    lines.chain(is_cut.then_some(None)).collect()
}

/// Marks the reads of the line in hand, or of the one before if it has none yet.
fn suspect(reads: &mut [Read], lines: &mut [TextLine]) {
    let before = lines.last_mut().filter(|_| reads.is_empty()).map(|line| &mut line.reads[..]);
    before.unwrap_or(reads).iter_mut().for_each(|read| read.is_suspect = true);
}
