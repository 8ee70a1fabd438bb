//! The slots of a read that takes text: one for each part of its pattern.

use std::collections::BTreeSet;

use super::formula::Known;
use super::gaps::Gap;
use super::outline::Outliner;
use super::pattern::{Pattern, Piece};
use super::trace::{Read, ReadKind};
use super::values::samples;
use crate::input::description::MAX_DIGITS;
use crate::input::infer::sketch::{Slot, class, quoted};

/// For a string that nothing bounds.
const LONGEST: usize = 100;
const DIGITS_OF_A_LONG: usize = 18;

impl Outliner<'_> {
    pub fn text(&mut self, name: &str, reads: &[&Read], known: &Known) -> Vec<Slot> {
        let patterns = patterns(reads);
        let pieces = &patterns[0].pieces;
        let (mut slots, mut glue, mut next) = (Vec::<Slot>::new(), None, 0);
        while let Some(piece) = pieces.get(next) {
            let name = match slots.len() {
                0 => name.to_owned(),
                before => format!("{name}_part{}", before + 1),
            };
            let (index, number) = (next, number(&patterns[0], next));
            next += number.as_ref().map_or(1, |(_, pieces)| *pieces);
            let is_between = glue.as_deref() == Some("") && next < pieces.len();
            let slot = match (piece, number) {
                (_, Some((domain, _))) => Slot::new(name, domain),
                _ if is_between && piece.is_space() => {
                    glue = None;
                    continue;
                }
                (Piece::Words(words), _) if is_between && words.len() == 1 => {
                    glue = Some(words[0].clone());
                    continue;
                }
                (Piece::Words(words), _) => {
                    let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
                    Slot::new(name, format!("{{{}}}", words.join(", ")))
                }
                (Piece::Run { characters, .. }, _) => {
                    let characters =
                        characters.clone().unwrap_or_else(|| self.alphabet(&name, reads));
                    let runs: Vec<&Piece> =
                        patterns.iter().map(|pattern| &pattern.pieces[index]).collect();
                    let length = self.length(&name, &runs, reads, known);
                    Slot {
                        lengths: Vec::from_iter((length != "1").then_some(length)),
                        ..Slot::new(name, class(characters))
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
            self.gaps.push(Gap::Length(name.to_owned(), least.clone()));
            samples(reads).map(str::len).fold(LONGEST, usize::max).to_string()
        });
        if least == most { least } else { format!("{least}..{most}") }
    }

    /// The characters that get past the checks by hand. Or else the samples', with a whole alphabet
    /// where they have much of one.
    fn alphabet(&mut self, name: &str, reads: &[&Read]) -> Vec<char> {
        const MUCH: usize = 6;
        let mut seen: BTreeSet<char> = samples(reads).flat_map(str::chars).collect();
        seen.retain(|character| !character.is_control());
        let passing = self.traces.alphabets.get(&reads[0].site.0);
        if let Some(passing) = passing.filter(|passing| passing.is_superset(&seen)) {
            return passing.iter().copied().collect();
        }
        for alphabet in ['a'..='z', 'A'..='Z', '0'..='9'] {
            if seen.range(alphabet.clone()).count() >= MUCH || seen.is_empty() {
                seen.extend(alphabet);
            }
        }
        self.doubt(format!(
            "The reads do not say which characters `{name}` has; these are from the samples."
        ));
        seen.into_iter().collect()
    }
}

/// One for each read, all with the same number of pieces.
fn patterns(reads: &[&Read]) -> Vec<Pattern> {
    let parse = |read: &&Read| {
        if let ReadKind::Text(source) = &read.kind { Pattern::parse(source) } else { None }
    };
    let patterns: Option<Vec<Pattern>> = reads.iter().map(parse).collect();
    let patterns = patterns
        .filter(|all| all.iter().all(|pattern| pattern.pieces.len() == all[0].pieces.len()));
    patterns.unwrap_or_else(|| {
        let is_one = reads.iter().all(|read| read.text.chars().count() == 1) && reads.len() > 8;
        let any = Piece::Run { characters: None, least: 1, most: is_one.then_some(1) };
        vec![Pattern::of(vec![any]); reads.len()]
    })
}

/// The domain of the number that starts at some piece, and how many pieces it takes.
fn number(pattern: &Pattern, start: usize) -> Option<(String, usize)> {
    let (before, rest) = pattern.pieces.split_at(start);
    let count = rest.iter().take_while(|piece| piece.digits().is_some()).count();
    let is_apart = |piece: Option<&Piece>| piece.is_none_or(Piece::has_no_digit);
    if let [sign, digits @ ..] = &pattern.pieces[..]
        && start == 0
        && *sign == (Piece::Run { characters: Some(vec!['-']), least: 0, most: Some(1) })
        && let Some((0, most)) = unpadded(digits)
    {
        let high = nines(most);
        let domain = match pattern.has_zero {
            true => format!("-({high})..{high}"),
            false => format!("{{-({high})..-1, 1..{high}}}"),
        };
        return Some((domain, rest.len()));
    }
    if !is_apart(before.last()) || !is_apart(rest.get(count)) {
        return None;
    }
    let is_whole = count == pattern.pieces.len();
    let domain = match unpadded(&rest[..count]) {
        Some((0, most)) => {
            format!("{}..{}", u8::from(!(is_whole && pattern.has_zero)), nines(most))
        }
        Some((zeros, most)) => format!("10^{zeros}..{}", nines(most)),
        // On its own, that is more likely a string of digits.
        None if is_whole => return None,
        None => padded(&rest[..count])?,
    };
    Some((domain, count))
}

/// For `[1-9][0-9]{0,99}`: the fewest digits after the first, and the most in all.
fn unpadded(pieces: &[Piece]) -> Option<(usize, usize)> {
    match pieces {
        [
            head @ Piece::Run { least: 1, most: Some(1), .. },
            tail @ Piece::Run { least, most: Some(most), .. },
        ] if head.digits()? == ('1', '9') && tail.digits()? == ('0', '9') && *most < MAX_DIGITS => {
            Some((*least, most + 1))
        }
        _ => None,
    }
}

/// `[0-5][0-9]` is `0..59 digits 2`.
fn padded(pieces: &[Piece]) -> Option<String> {
    let mut greatest = String::new();
    for piece in pieces {
        let (&Piece::Run { least, most, .. }, ('0', high)) = (piece, piece.digits()?) else {
            return None;
        };
        let is_range = high == '9' || greatest.is_empty() && least == 1;
        if most != Some(least) || !is_range || greatest.len() + least > DIGITS_OF_A_LONG {
            return None;
        }
        greatest.extend(std::iter::repeat_n(high, least));
    }
    (greatest.len() > 1).then(|| format!("0..{greatest} digits {}", greatest.len()))
}

fn nines(digits: usize) -> String {
    if digits <= DIGITS_OF_A_LONG { "9".repeat(digits) } else { format!("10^{digits}-1") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_in_a_pattern_are_a_number_only_if_that_means_the_same() {
        let at = |source, start| number(&Pattern::parse(source).unwrap(), start).map(|it| it.0);
        assert_eq!(at("[0-9]{2}:[0-5][0-9]", 0).unwrap(), "0..99 digits 2");
        assert_eq!(at("[0-9]{2}:[0-5][0-9]", 2).unwrap(), "0..59 digits 2");
        assert_eq!(at("[1-9][0-9]{0,2}/[a-z]", 0).unwrap(), "1..999");
        assert_eq!(at("0|-?[1-9][0-9]{0,29}", 0).unwrap(), "-(10^30-1)..10^30-1");
        for source in ["[0-9]{3}", "[0-9][0-5]:", "[0-9]{1,2}:", "[0-9]{2}[a-z0-9]"] {
            assert_eq!(at(source, 0), None, "{source}");
        }
    }
}
