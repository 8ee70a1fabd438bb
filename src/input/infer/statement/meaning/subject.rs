//! Finds what a phrase such as "at most 100" or "distinct" is said of.

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Section, Sentence};
use super::{Known, Phrase, Reader};

impl<'a> Reader<'a> {
    /// The unread text of the phrase's clause, up to the phrase.
    pub(super) fn clause_before(&self, phrase: &Phrase) -> &str {
        let before = &self.unread[phrase.sentence][..phrase.start];
        let joint = pattern!(
            r";|\b(?:and|but) (?:the (?:[^s]|s[^u])|all|each)|(?:이고|이며|지고|지며|으며|않고|하고),? "
        );
        // In "at least 1 and at most 9" the second phrase has the subject of the first.
        let has_subject =
            |start: &usize| pattern!(r"<v>|[a-z]{3}|[은는이가] ").is_match(&before[*start..]);
        let starts = joint.find_iter(before).map(|joint| joint.end());
        &before[starts.filter(has_subject).last().unwrap_or(0)..]
    }

    /// The names of "distinct integers a and b".
    pub(super) fn names_after(&self, phrase: &Phrase) -> Vec<&'a Term> {
        let qualified = pattern!(
            r"^(?:[ _]|은|는|인|의|한|の|な|정수|수열|실수|수|문자열|두|세|整数|文字列|space|separated|-|integers?|numbers?
            |strings?|words?|distinct|binary|arrays?)*(<names>)"
        );
        let after = qualified.captures(&self.unread[phrase.sentence][phrase.end..]);
        let names = after.map(|found| self.sentences[phrase.sentence].terms(&found[1]));
        self.known_among(names.unwrap_or_default(), phrase)
    }

    /// The names nearest to the phrase that are not counts, as the `n` of "n lines" is.
    pub(super) fn names(&self, phrase: &Phrase) -> Vec<&'a Term> {
        let after = self.names_after(phrase);
        if !after.is_empty() {
            return after;
        }
        let counts = pattern!(
            r"<v>(?: ?-? ?th\b| ?번| ?개| ?個| ?줄|(?: [a-z_-]+){0,2} (?:integers|numbers|characters|lines|strings|letters)\b| _*$)"
        );
        let before = self.clause_before(phrase);
        let is_prenominal =
            pattern!(r"^[ _]*(?:integers|numbers|letters|characters|latin|english)")
                .is_match(&self.unread[phrase.sentence][phrase.end..]);
        let before = counts.replace_all(before, |found: &regex::Captures| {
            let is_last = found[0].ends_with([' ', '_']);
            if is_last && !is_prenominal { found[0].to_owned() } else { String::new() }
        });
        let sentence = &self.sentences[phrase.sentence];
        let groups = pattern!("<names>")
            .find_iter(&before)
            .map(|names| self.known_among(sentence.terms(names.as_str()), phrase));
        groups.filter(|names| !names.is_empty()).last().unwrap_or_default()
    }

    fn known_among(&self, mut terms: Vec<&'a Term>, phrase: &Phrase) -> Vec<&'a Term> {
        let is_known =
            |name: &&str| !self.fields.named(&Term::name(name), phrase.sentence).is_empty();
        terms.retain(|term| {
            !self.fields.named(term, phrase.sentence).is_empty()
                || term.names().iter().all(is_known)
        });
        terms
    }

    pub(super) fn fields_of(&self, names: &[&Term], phrase: &Phrase) -> Vec<&'a Known<'a>> {
        let members = names.iter().flat_map(|name| match name {
            Term::Call("" | "abs" | "len", members) => members.iter().collect(),
            _ => vec![*name],
        });
        members.flat_map(|name| self.fields.named(name, phrase.sentence)).collect()
    }

    /// For a phrase without names: the fitting fields that were introduced last before it.
    pub(super) fn implied(
        &self,
        phrase: &Phrase,
        fits: impl Fn(&Known) -> bool,
    ) -> Vec<&'a Known<'a>> {
        let mut fitting: Vec<_> = self.fields.all.iter().filter(|known| fits(known)).collect();
        let clause = self.clause_before(phrase);
        let is_of_all = pattern!(r"\ball (?:the )?(?:input|given|numbers in the input)|입력(?:으로|되는|에서| ?받는)|모든 입력").is_match(clause);
        let topic = pattern!(r"([가-힣]{2,}?)들?(?:은|는) ").captures_iter(clause).last();
        let noun = topic.as_ref().map(|topic| &topic[1]);
        for is_about in [Self::is_called, Self::is_on_a_line_with] {
            let about = fitting
                .iter()
                .copied()
                .filter(|known| noun.is_some_and(|noun| is_about(self, known, noun)));
            if let Some(about) = Some(Vec::from_iter(about)).filter(|about| !about.is_empty()) {
                return about;
            }
        }
        if is_of_all || self.sentences[phrase.sentence].section != Section::Input {
            return fitting;
        }
        let starts = fitting.iter().map(|known| known.field.passage.start);
        let latest = starts.filter(|start| *start <= (phrase.sentence, phrase.start)).max();
        fitting.retain(|known| Some(known.field.passage.start) == latest);
        fitting
    }

    /// Whether the sentence that introduces the field's line names this noun as given.
    fn is_on_a_line_with(&self, known: &Known, noun: &str) -> bool {
        let opening = known.field.sentences(self.sentences).first();
        let is_given = |sentence: &Sentence| {
            ["이 ", "가 "]
                .iter()
                .any(|particle| sentence.skeleton.contains(&format!("{noun}{particle}")))
        };
        known.field.base.is_empty() && opening.is_some_and(is_given)
    }

    /// Whether the field was introduced with this noun, as in "비용 c".
    fn is_called(&self, known: &Known, noun: &str) -> bool {
        self.sentences.iter().enumerate().any(|(index, sentence)| {
            let mut introductions =
                pattern!("([가-힣]+) (<names>)").captures_iter(&sentence.skeleton);
            introductions.any(|found| {
                let mut fields = sentence
                    .terms(&found[2])
                    .into_iter()
                    .flat_map(|name| self.fields.named(name, index));
                found[1] == *noun && fields.any(|other| other.field.name == known.field.name)
            })
        })
    }
}
