//! Facts about which characters or values a field can have.

use std::collections::BTreeSet;

use super::super::pattern::pattern;
use super::super::term::Term;
use super::{Fact, Known, Phrase, Reader, Side};

impl<'a> Reader<'a> {
    /// "Exactly one `S`" and the like.
    pub(super) fn read_occurrences(&mut self) {
        let counted = pattern!(
            r"(?:(?<exactly1>exactly)|at least) one (?:occurrence of |character |letter |symbol |cell with )?(?<letter1><q>)
        |(?<letter2><q>) (?:occurs|appears|exists) (?:(?<exactly2>exactly)|at least) once"
        );
        for phrase in self.take(counted) {
            let sentence = &self.sentences[phrase.sentence];
            let letter = sentence.terms(phrase.group("letter").unwrap_or_default()).pop();
            let is_of_rows = pattern!(r"(?:each|every) (?:<v>|row|column|line)|<q>,? and")
                .is_match(&sentence.skeleton);
            let texts = Vec::from_iter(self.fields.all.iter().filter(|known| known.is_text));
            let ([known], Some(letter), false) =
                (&texts[..], letter, is_of_rows || self.is_story(phrase.sentence))
            else {
                self.untake(&phrase);
                continue;
            };
            let count = Term::Call("count", vec![known.field.term(), letter.clone()]);
            let relation = if phrase.group("exactly").is_some() { "=" } else { ">=" };
            self.add(
                phrase.sentence,
                Fact::Condition(Term::binary(relation, count, Term::Number(1))),
            );
        }
    }

    pub(super) fn read_alphabets(&mut self) {
        let named = pattern!(
            r"(?<both>(?:upper|lower)(?: ?-?case)? (?:and|or|and/or) (?:upper|lower) ?-?case|대소문자|대/소문자|대, ?소문자)
            |(?<lower>lower ?-?case|\bsmall (?:english |latin )?letter|소문자|小文字)|(?<upper>upper ?-?case|\bcapital (?:english |latin )?letter|대문자|大文字)
            |(?<printable>printable ascii)|(?<binary>binary string|zeroe?s and ones|이진 ?(?:수|문자열))|(?<digits>\bdigits?\b|숫자(?:로|와|만|,)|数字)"
        );
        let mut phrases = self.take(named);
        let letters = self.take(pattern!(
            r"(?<both>(?:english|latin) (?:letters|alphabets?)|알파벳|영문자|英字)"
        ));
        // Unlike "English letters", the Korean word alone is also used in passing.
        let is_bare = |phrase: &Phrase| phrase.group("both") == Some("알파벳");
        let is_qualified = |phrase: &Phrase| {
            phrases
                .iter()
                .filter(|other| {
                    other.sentence == phrase.sentence
                        || is_bare(phrase) && !self.is_story(other.sentence)
                })
                .any(|other| other.group("digits").is_none())
        };
        phrases.extend(Vec::from_iter(letters.into_iter().filter(|phrase| !is_qualified(phrase))));
        phrases.extend(self.take(pattern!(
            r"(?<from><q>) ?(?:-|~|to|through|부터|から|(?:, ?<q> ?)*, ?… ?,) ?(?<to><q>)
            |(?<listed>(?:<q>|<c>)(?:(?: ?\([^()]*\))?(?:,| |、|and|or|/|또는|혹은|이나|과|와|と|または|および|か)+(?:<q>|<c>))+|<q>)"
        )));
        phrases.extend(self.take_bare_letters());
        let narrowed = |named: &Phrase| phrases.iter().any(|list| self.spells_out(list, named));
        let narrowed: Vec<bool> = phrases.iter().map(narrowed).collect();
        let mut narrowed = narrowed.into_iter();
        phrases.retain(|_| narrowed.next() == Some(false));
        // The story is asked only for a text that nothing else describes.
        phrases.sort_by_key(|phrase| self.is_story(phrase.sentence));
        let mut described = BTreeSet::new();
        for phrase in &phrases {
            let facts = self.alphabet_facts(phrase);
            if facts.is_empty() && phrase.group("listed").is_some() {
                self.untake(phrase);
            }
            for (name, fact) in facts {
                if !self.is_story(phrase.sentence) {
                    described.insert(name);
                } else if described.contains(name) {
                    continue;
                }
                self.add(phrase.sentence, fact);
            }
        }
        self.share_alphabets();
    }

    /// The letters of "A, C, G로만", which look like names but name no field.
    fn take_bare_letters(&mut self) -> Vec<Phrase> {
        let phrases =
            self.take(pattern!("(?<listed><v>(?:(?:, ?| ?[와과] | and )<v>)+) ?(?:으?로만|only)"));
        let (letters, names): (Vec<_>, Vec<_>) = phrases.into_iter().partition(|phrase| {
            let listed =
                self.sentences[phrase.sentence].terms(phrase.group("listed").unwrap_or_default());
            !self.is_story(phrase.sentence)
                && self.fields_of(&listed, phrase).len() + 1 < listed.len()
        });
        names.iter().for_each(|phrase| self.untake(phrase));
        letters
    }

    /// Whether a list says which part of an alphabet is meant, as in `capital letters "A", "C"`.
    fn spells_out(&self, list: &Phrase, named: &Phrase) -> bool {
        let sentence = &self.sentences[named.sentence];
        let gap = sentence
            .skeleton
            .get(named.end..list.start)
            .filter(|_| list.sentence == named.sentence);
        if !gap.is_some_and(|gap| {
            pattern!(r"^(?:s|english|latin|letters|from|알파벳|[ :(])*$").is_match(gap)
        }) {
            return false;
        }
        let listed = sentence.terms(list.group("listed").unwrap_or_default());
        let ends =
            ["from", "to"].map(|end| sentence.terms(list.group(end).unwrap_or_default())).concat();
        let (part, whole) = (characters(list, &listed, &ends), characters(named, &[], &[]));
        part.zip(whole).is_some_and(|(part, whole)| part.len() > 1 && part.is_subset(&whole))
    }

    /// A text of which nothing is said takes an alphabet of another that fits all its samples.
    fn share_alphabets(&mut self) {
        for known in self.fields.all.iter().filter(|known| known.is_text) {
            let alphabets = || {
                self.findings.iter().filter_map(|finding| match &finding.fact {
                    Fact::Characters(name, characters) => {
                        Some((name, characters, finding.sentence))
                    }
                    _ => None,
                })
            };
            let fitting = alphabets().find(|(_, characters, _)| {
                characters.len() > 9 && characters.is_superset(&known.seen.characters)
            });
            if let Some((_, characters, sentence)) = fitting
                && alphabets().all(|(name, ..)| *name != known.field.name)
            {
                self.add(sentence, Fact::Characters(known.field.name.clone(), characters.clone()));
            }
        }
    }

    fn alphabet_facts(&self, phrase: &Phrase) -> Vec<(&'a str, Fact)> {
        let sentence = &self.sentences[phrase.sentence];
        let terms = |group| sentence.terms(phrase.group(group).unwrap_or_default());
        let listed = terms("listed");
        let fact = |known: &'a Known<'a>| {
            let name = known.field.name.clone();
            let is_word =
                |term: &&Term| matches!(term, Term::Text(text) if text.chars().count() > 1);
            let fact = if !known.is_text {
                let numbers =
                    listed.iter().map(|term| spelling(term).parse().ok().map(Term::Number));
                Fact::Members(name, numbers.collect::<Option<_>>()?)
            } else if listed.iter().any(is_word) {
                let words = listed.iter().map(|term| Term::Text(spelling(term)));
                (listed.len() > 1 && !known.seen.is_joined)
                    .then(|| Fact::Members(name, words.collect()))?
            } else {
                let characters =
                    characters(phrase, &listed, &[terms("from"), terms("to")].concat())?;
                let is_remote = self.is_story(phrase.sentence)
                    && characters.is_disjoint(&known.seen.characters)
                    && listed.is_empty();
                // "n digits" is also said of a string of zeroes and ones.
                let is_loose = phrase.group("digits").is_some() && known.seen.characters.len() <= 2;
                (!is_remote && !is_loose).then_some(Fact::Characters(name, characters))?
            };
            Some((known.field.name.as_str(), fact))
        };
        let is_choice = listed.len() > 1
            && (pattern!("or|또는|혹은|이나|または|か|いずれ|중 하나|one of|로만 ")
                .is_match(&sentence.skeleton[phrase.start..])
                || pattern!("only (?:of )?$").is_match(self.clause_before(phrase)));
        let is_open = |known: &Known| {
            is_choice
                && !self.is_bounded(&known.field.term(), Side::High)
                && !self.is_story(phrase.sentence)
        };
        let has_digits_only =
            !listed.is_empty() && listed.iter().all(|term| matches!(term, Term::Number(_)));
        let is_written_in_digits =
            |known: &Known| known.seen.characters.iter().all(char::is_ascii_digit);
        let fits = |known: &Known| {
            if known.is_text {
                !has_digits_only || is_written_in_digits(known)
            } else {
                is_open(known)
            }
        };
        let mut fields = self.fields_of(&self.names(phrase), phrase);
        fields.retain(|known| fits(known));
        if fields.is_empty() {
            fields = self.implied(phrase, |known| known.is_text && fits(known));
        }
        if fields.is_empty() {
            fields = self.implied(phrase, fits);
        }
        fields.into_iter().filter_map(fact).collect()
    }
}

fn spelling(term: &Term) -> String {
    if let Term::Text(text) = term { text.clone() } else { term.to_string() }
}

fn characters(phrase: &Phrase, listed: &[&Term], ends: &[&Term]) -> Option<BTreeSet<char>> {
    let character = |term: &&Term| spelling(term).parse::<char>().ok().filter(|c| !c.is_control());
    if let [from, to] = ends {
        return Some(character(from)?..=character(to)?)
            .filter(|range| range.end().is_ascii())
            .map(BTreeSet::from_iter);
    }
    let classes = [
        ("both", 'a'..='z'),
        ("both", 'A'..='Z'),
        ("lower", 'a'..='z'),
        ("upper", 'A'..='Z'),
        ("printable", ' '..='~'),
        ("binary", '0'..='1'),
        ("digits", '0'..='9'),
    ];
    let named = classes.into_iter().filter(|(group, _)| phrase.group(group).is_some());
    named.flat_map(|(_, range)| range.map(Some)).chain(listed.iter().map(character)).collect()
}
