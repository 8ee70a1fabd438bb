//! The domain and the lengths of one field. What the statement leaves open, the samples fill in.

use std::collections::BTreeSet;

use super::super::meaning::{Fact, Known, Side};
use super::super::pattern::pattern;
use super::super::structure::{Extent, Field};
use super::super::term::{Term, listed};
use super::Writer;
use crate::input::infer::sketch::{Slot, class, quoted};

/// The upper end of a range that neither the statement nor a sample gives.
const BLIND_GUESS: i128 = 100;

impl Writer<'_> {
    /// The slot, and the count of the `repeat ... across` that a list of strings needs.
    pub(super) fn slot(&mut self, field: &Field) -> (Slot, Option<String>) {
        let mut slot = Slot::new(&field.name, "");
        let known = match (&field.extent, self.fields.get(&field.name)) {
            (Extent::Fixed(word), _) => {
                return (Slot::new(&field.name, format!("{{{word}}}")), None);
            }
            (_, Some(known)) => known,
            (_, None) => return (slot, None),
        };
        let count = match &field.extent {
            Extent::List(length) => Some(length.to_string()),
            Extent::Open => {
                Some(self.guessed_range("the number of values in", known, known.seen.counts))
            }
            _ => None,
        };
        slot.lengths.extend(count.clone());
        if known.seen.is_boolean {
            slot.domain = "{true, false}".to_owned();
            return (slot, None);
        }
        if let Some(members) = self.members(known) {
            slot.domain = format!("{{{}}}", listed(members));
            return (slot, None);
        }
        if !known.is_text {
            slot.domain = self.numbers(known);
            return (slot, None);
        }
        let characters = self.characters(known);
        slot.domain = class(characters.iter().copied());
        let is_unbounded = self
            .facts
            .iter()
            .all(|fact| !matches!(fact, Fact::AtMost { small, .. } if *small == known.measure()));
        let is_letter = is_unbounded && known.seen.lengths.is_some_and(|(_, longest)| longest == 1);
        let is_spaced = known.seen.counts.is_some_and(|(_, most)| most > 1);
        match count {
            Some(_) if !is_spaced => {}
            Some(_) if is_letter => {
                // No word may be a blank. If a sample has one, the draft says that it is refused.
                let letters = characters.iter().filter(|letter| !letter.is_whitespace());
                let words = Vec::from_iter(letters.map(|letter| quoted(&letter.to_string())));
                slot.domain = format!("{{{}}}", words.join(", "));
            }
            None if is_letter => {}
            _ => {
                slot.lengths = vec![self.length(known)];
                return (slot, count);
            }
        }
        (slot, None)
    }

    fn members(&self, known: &Known) -> Option<&Vec<Term>> {
        self.facts.iter().find_map(|fact| match fact {
            Fact::Members(name, members) if *name == known.field.name && !known.seen.is_joined => {
                Some(members)
            }
            _ => None,
        })
    }

    fn doubt(&mut self, missing: &str, known: &Known, guess: &str) {
        let doubt = format!("found no {missing} `{}`; {guess} is a guess", known.field.name);
        self.doubts.push(doubt);
    }

    fn guessed_range(&mut self, what: &str, known: &Known, seen: Option<(usize, usize)>) -> String {
        let (fewest, most) = seen.unwrap_or((1, BLIND_GUESS as usize));
        let range = format!("{fewest}..{most}");
        self.doubt(&format!("bound on {what}"), known, &range);
        range
    }

    fn numbers(&mut self, known: &Known) -> String {
        let decimals = self.decimals(known);
        let step = i128::from(decimals.is_none());
        let [low, high] =
            [Side::Low, Side::High].map(|side| self.bounds.end(&known.field.term(), side, step));
        let (least, greatest) = known.seen.values.unwrap_or((1, BLIND_GUESS));
        let missing = match (&low, &high) {
            (None, None) => Some("bounds for"),
            (None, _) => Some("lower bound for"),
            (_, None) => Some("upper bound for"),
            _ => None,
        };
        let low = low.unwrap_or(Term::Number(least.min(1)));
        let longest = known.seen.lengths.map_or(0, |(_, longest)| longest as i128);
        let beyond_i128 =
            (longest > 37).then(|| Term::binary("^", Term::Number(10), Term::Number(longest)));
        let high = high
            .or(beyond_i128)
            .or_else(|| self.numbered_things(known))
            .unwrap_or(Term::Number(greatest.max(low.constant().unwrap_or(1))));
        let range = format!("{low}..{high}");
        if let Some(missing) = missing {
            self.doubt(missing, known, &range);
        }
        let exception = self.facts.iter().find_map(|fact| match fact {
            Fact::Exception(name, value) if *name == known.field.name => Some(value),
            _ => None,
        });
        match exception {
            Some(value) => format!("{{{value}, {range}}}"),
            None => range + &decimals.unwrap_or_default(),
        }
    }

    /// Where values seem to number vertices or the like, the count of those.
    fn numbered_things(&self, known: &Known) -> Option<Term> {
        let mut sentences = known.field.sentences(self.sentences).iter();
        let words = pattern!(
            "vert|node|edge|road|cit[yi]|ind[ei]|번호|정점|간선|노드|도시|도로|연결|<t> ?번|頂点"
        );
        let is_numbering = sentences.any(|sentence| words.is_match(&sentence.skeleton));
        let is_count = |name: &&String| {
            self.bounds.visible.contains(&name.as_str())
                && self.fields.get(name).is_some_and(|other| {
                    !other.is_many()
                        && other.depth + usize::from(known.column_of.is_some()) == known.depth
                })
        };
        known
            .seen
            .ceilings
            .iter()
            .flatten()
            .find(is_count)
            .filter(|_| is_numbering)
            .map(|count| Term::name(count))
    }

    fn decimals(&mut self, known: &Known) -> Option<String> {
        let stated = self.facts.iter().find_map(|fact| match fact {
            Fact::Decimals(name, fewest, most) if *name == known.field.name => {
                Some((*fewest, *most))
            }
            _ => None,
        });
        let written = |fewest, most| {
            if fewest == most {
                format!(" decimals {most}")
            } else {
                format!(" decimals {fewest}..{most}")
            }
        };
        if let Some((fewest, most)) = stated {
            return Some(written(fewest, most));
        }
        let (fewest, most) = known.seen.decimals.filter(|(_, most)| *most > 0)?;
        self.doubt("number of decimals for", known, &most.to_string());
        Some(written(fewest as i128, most as i128))
    }

    fn length(&mut self, known: &Known) -> String {
        let [low, high] =
            [Side::Low, Side::High].map(|side| self.bounds.end(&known.measure(), side, 1));
        let Some(high) = high else {
            let is_visible = |name: &&String| self.bounds.visible.contains(&name.as_str());
            let Some(measure) = known.seen.measures.iter().flatten().rfind(is_visible) else {
                return self.guessed_range("the length of", known, known.seen.lengths);
            };
            self.doubt("length for", known, measure);
            return measure.clone();
        };
        match low.unwrap_or(Term::Number(1)) {
            low if low == high => high.to_string(),
            low => format!("{low}..{high}"),
        }
    }

    fn characters(&mut self, known: &Known) -> BTreeSet<char> {
        let mut stated = BTreeSet::new();
        for fact in self.facts {
            match fact {
                Fact::Characters(name, characters) if *name == known.field.name => {
                    stated.extend(characters)
                }
                Fact::Members(name, members) if *name == known.field.name => {
                    stated.extend(members.iter().filter_map(|member| {
                        member.to_string().trim_matches('"').parse::<char>().ok()
                    }));
                }
                _ => {}
            }
        }
        let digit = |end: Option<Term>| char::from_digit(end?.constant()?.try_into().ok()?, 10);
        if let [Some(low), Some(high)] =
            [Side::Low, Side::High].map(|side| digit(self.bounds.end(&known.field.term(), side, 1)))
        {
            stated = (low..=high).collect();
        }
        if !stated.is_empty() && stated.is_superset(&known.seen.characters) {
            return stated;
        }
        stated.extend(&known.seen.characters);
        for letters in ['a'..='z', 'A'..='Z', '0'..='9'] {
            if stated.is_empty() || stated.range(letters.clone()).count() > 6 {
                stated.extend(letters);
            }
        }
        self.doubt("complete alphabet for", known, &class(stated.iter().copied()));
        stated
    }
}
