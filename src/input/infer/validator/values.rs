//! The name and the domain of one read.

use super::formula::Known;
use super::gaps::{ANY_INTEGER, Gap};
use super::outline::Outliner;
use super::pattern::{Pattern, Piece};
use super::trace::{Read, ReadKind};
use crate::input::description::KEYWORDS;
use crate::input::infer::sketch::{Slot, class, numeral, quoted};

/// For a string that nothing bounds.
const LONGEST: usize = 100;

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

    fn text(&mut self, name: &str, reads: &[&Read], known: &Known) -> Vec<Slot> {
        let parse = |read: &&Read| {
            if let ReadKind::Text(source) = &read.kind { Pattern::parse(source) } else { None }
        };
        let patterns: Option<Vec<Pattern>> = reads.iter().map(parse).collect();
        let patterns = patterns
            .filter(|all| all.iter().all(|pattern| pattern.pieces.len() == all[0].pieces.len()));
        let patterns = patterns.unwrap_or_else(|| {
            let is_one = reads.iter().all(|read| read.text.chars().count() == 1) && reads.len() > 8;
            vec![
                Pattern::of(vec![Piece::Run {
                    characters: None,
                    least: 1,
                    most: is_one.then_some(1)
                }]);
                reads.len()
            ]
        });
        if let Some(domain) = long_integers(&patterns[0]) {
            return vec![Slot::new(name, domain)];
        }
        let (mut slots, mut glue) = (Vec::<Slot>::new(), None);
        let last = patterns[0].pieces.len() - 1;
        for (index, piece) in patterns[0].pieces.iter().enumerate() {
            let name = if slots.is_empty() {
                name.to_owned()
            } else {
                format!("{name}_part{}", slots.len() + 1)
            };
            let slot = match piece {
                Piece::Words(words)
                    if words.len() == 1 && glue.as_deref() == Some("") && index < last =>
                {
                    glue = Some(words[0].clone());
                    continue;
                }
                Piece::Words(words) => {
                    let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
                    Slot::new(name, format!("{{{}}}", words.join(", ")))
                }
                Piece::Run { characters, .. } => {
                    let domain =
                        characters.clone().map_or_else(|| self.seen_class(&name, reads), class);
                    let runs: Vec<&Piece> =
                        patterns.iter().map(|pattern| &pattern.pieces[index]).collect();
                    let length = self.length(&name, &runs, reads, known);
                    Slot {
                        lengths: Vec::from_iter((length != "1").then_some(length)),
                        ..Slot::new(name, domain)
                    }
                }
            };
            slots.push(Slot { glue: glue.replace(String::new()), ..slot });
        }
        slots
    }

    fn length(&mut self, name: &str, runs: &[&Piece], reads: &[&Read], known: &Known) -> String {
        let ends = |end: fn(usize, Option<usize>) -> Option<usize>| {
            let ends = runs.iter().map(|run| match run {
                Piece::Run { least, most, .. } => end(*least, *most).map(|end| end as i128),
                Piece::Words(_) => None,
            });
            known.fit(&ends.collect::<Option<Vec<_>>>()?, &[])
        };
        let least = ends(|least, _| Some(least)).unwrap_or("1".to_owned());
        let most = ends(|_, most| most).unwrap_or_else(|| {
            self.gaps.push(Gap::Length(name.to_owned()));
            samples(reads).map(str::len).fold(LONGEST, usize::max).to_string()
        });
        if least == most { least } else { format!("{least}..{most}") }
    }

    /// The samples' characters, with a whole alphabet where they have much of one.
    fn seen_class(&mut self, name: &str, reads: &[&Read]) -> String {
        const MUCH: usize = 6;
        let mut seen: std::collections::BTreeSet<char> =
            samples(reads).flat_map(str::chars).collect();
        seen.retain(|character| !character.is_control());
        for alphabet in ['a'..='z', 'A'..='Z', '0'..='9'] {
            if seen.range(alphabet.clone()).count() >= MUCH || seen.is_empty() {
                seen.extend(alphabet);
            }
        }
        self.doubt(format!(
            "The reads do not say which characters `{name}` has; these are from the samples."
        ));
        class(seen)
    }
}

fn samples<'a>(reads: &'a [&Read]) -> impl Iterator<Item = &'a str> {
    reads.iter().filter(|read| read.is_from_sample).map(|read| &*read.text)
}

/// `[1-9][0-9]{0,99}` is a number that is too long for `readLong`.
fn long_integers(pattern: &Pattern) -> Option<String> {
    let is = |characters: &Option<Vec<char>>, first: char| {
        characters.as_ref().is_some_and(|own| own.iter().copied().eq(first..='9'))
    };
    match &pattern.pieces[..] {
        [
            Piece::Run { characters: head, least: 1, most: Some(1) },
            Piece::Run { characters: tail, least, most: Some(most) },
        ] if is(head, '1') && is(tail, '0') && *most < crate::input::description::MAX_DIGITS => {
            let low = if *least > 0 {
                format!("10^{least}")
            } else {
                u8::from(!pattern.has_zero).to_string()
            };
            Some(format!("{low}..10^{}-1", most + 1))
        }
        _ => None,
    }
}
