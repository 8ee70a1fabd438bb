//! The name and the domain of one read.

use super::formula::Known;
use super::gaps::{ANY_INTEGER, Gap};
use super::outline::Outliner;
use super::trace::{Read, ReadKind};
use crate::input::description::KEYWORDS;
use crate::input::infer::sketch::{Slot, numeral};

/// A validator's name for a value as a name of the language: `A` for `A_i` or `A[i][j]`.
pub fn identifier(name: &str) -> String {
    let words =
        name.split('[').next().unwrap_or_default().split(|c: char| !c.is_ascii_alphanumeric());
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    while words.len() > 1 && words.last().is_some_and(|last| ["i", "j", "ij"].contains(last)) {
        words.pop();
    }
    match words.join("_") {
        name if !name.starts_with(char::is_alphabetic) => format!("x{name}"),
        name if KEYWORDS.contains(&&*name) || ["let", "not"].contains(&&*name) => name + "_",
        name => name,
    }
}

impl Outliner<'_> {
    pub fn name(&mut self, reads: &[&Read]) -> String {
        let first = reads[0];
        if let Some(name) = self.names.get(&first.site) {
            return name.clone();
        }
        let mut others = self.traces.whole.iter().flatten().flat_map(|line| &line.reads);
        let is_indexed = others.any(|read| read.site == first.site && read.name != first.name);
        let stem = identifier(if is_indexed { &first.site.1 } else { &first.name });
        let numbered = (2..).map(|number| {
            format!("{stem}{}{number}", if stem.ends_with(char::is_numeric) { "_" } else { "" })
        });
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        let name =
            names.find(|name| !self.names.values().any(|taken| taken == name)).unwrap_or_default();
        self.names.insert(first.site.clone(), name.clone());
        name
    }

    /// One slot, or one for each part of a pattern. What the read makes known is added.
    pub fn slots(&mut self, reads: &[&Read], known: &mut Known) -> Vec<Slot> {
        let (name, first) = (self.name(reads), reads[0]);
        let mut slots = match &first.kind {
            ReadKind::Integer(_) => {
                let domain = self.integers(&name, reads, known);
                let values = reads.iter().map(|read| read.integer().unwrap_or_default());
                known.add(name.clone(), values.collect(), Some(&first.site), self.traces);
                vec![Slot::new(name, domain)]
            }
            ReadKind::Real(low, high, digits) => {
                let domain = self.reals(&name, reads, (*low, *high), digits.clone());
                vec![Slot::new(name, domain)]
            }
            ReadKind::Text(_) => {
                let slots = self.text(&name, reads, known);
                if matches!(&slots[..], [string] if !string.lengths.is_empty()) {
                    let lengths = reads.iter().map(|read| read.text.len() as i128);
                    known.add(format!("len({name})"), lengths.collect(), None, self.traces);
                }
                slots
            }
        };
        slots[0].glue = first.is_glued.then(String::new);
        slots
    }

    fn integers(&mut self, name: &str, reads: &[&Read], known: &Known) -> String {
        let bounds =
            |read: &Read| if let ReadKind::Integer(bounds) = read.kind { bounds } else { None };
        let Some(all) = reads.iter().map(|read| bounds(read)).collect::<Option<Vec<_>>>() else {
            let seen = samples(reads).filter_map(|text| text.parse().ok());
            let seen = seen
                .fold((1, 1), |(low, high): (i128, i128), value| (low.min(value), high.max(value)));
            self.gaps.push(Gap::Bounds(name.to_owned(), seen));
            return ANY_INTEGER.to_owned();
        };
        let probes = self.traces.probes.iter().map(|probe| bounds(probe.get(&reads[0].site)?));
        let probed: Vec<_> = probes.collect();
        let [low, high] = [false, true].map(|is_high| {
            let end = |(low, high): (i128, i128)| if is_high { high } else { low };
            let ends: Vec<i128> = all.iter().copied().map(end).collect();
            let probed: Vec<_> = probed.iter().map(|bounds| bounds.map(end)).collect();
            // A probe shows only the first read of a site, which may be of another alternative.
            known.fit(&ends, &probed).or_else(|| known.fit(&ends, &[])).unwrap_or_else(|| {
                let side = if is_high { "upper" } else { "lower" };
                self.doubt(format!(
                    "The {side} bound of `{name}` moves in a way that was not found."
                ));
                let ends = ends.into_iter().chain(probed.into_iter().flatten());
                numeral(if is_high { ends.max() } else { ends.min() }.unwrap_or_default())
            })
        });
        if low == high { format!("{{{low}}}") } else { format!("{low}..{high}") }
    }

    fn reals(
        &mut self,
        name: &str,
        reads: &[&Read],
        (low, high): (f64, f64),
        digits: Option<String>,
    ) -> String {
        let digits = digits.unwrap_or_else(|| {
            let seen = || {
                samples(reads)
                    .map(|text| text.split_once('.').map_or(0, |(_, digits)| digits.len()))
            };
            self.doubt(format!(
                "The reads do not say how many decimals `{name}` has; these are the samples'."
            ));
            format!("{}..{}", seen().min().unwrap_or(1), seen().max().unwrap_or(2))
        });
        if low <= high
            && low.is_finite()
            && high.is_finite()
            && reads.iter().all(|read| read.kind == reads[0].kind)
        {
            return format!("{low}..{high} decimals {digits}");
        }
        self.doubt(format!("The reads give `{name}` no fixed bounds; these are the samples'."));
        let seen = || samples(reads).filter_map(|text| text.parse::<f64>().ok());
        format!(
            "{}..{} decimals {digits}",
            seen().fold(1.0, f64::min).floor(),
            seen().fold(1.0, f64::max).ceil()
        )
    }
}

pub fn samples<'a>(reads: &'a [&Read]) -> impl Iterator<Item = &'a str> {
    reads.iter().filter(|read| read.is_from_sample).map(|read| &*read.text)
}
