//! Turns sentences into facts about the fields, and keeps track of what was not understood.

mod alphabets;
mod arguments;
mod chains;
mod fields;
mod guarantees;
mod leftovers;
mod phrases;
mod relations;
mod subject;

use std::collections::BTreeSet;

pub use arguments::restricts as restricts_arguments;
pub use fields::{Fields, Known};
use regex::Regex;

use super::term::Term;
use super::text::{Section, Sentence};

/// A sum over all tests. It is written as `sum`, outside every repeat.
pub const TOTAL: &str = "total";

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    AtMost {
        small: Term,
        big: Term,
        is_strict: bool,
    },
    Members(String, Vec<Term>),
    Characters(String, BTreeSet<char>),
    /// The fewest and the most digits after the point.
    Decimals(String, i128, i128),
    /// One value that is allowed outside the range, such as -1.
    Exception(String, i128),
    Condition(Term),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub fact: Fact,
    pub sentence: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Low,
    High,
}

struct Reader<'a> {
    sentences: &'a [Sentence],
    fields: &'a Fields<'a>,
    /// Each skeleton, with what has been read blanked out. Offsets stay as they were.
    unread: Vec<String>,
    /// The sentences with a part that was recognised but could not be applied with confidence.
    unsure: BTreeSet<usize>,
    /// The sentences that gave a fact, new or not.
    used: BTreeSet<usize>,
    findings: Vec<Finding>,
}

/// A match of a pattern in what is unread of a sentence.
struct Phrase {
    sentence: usize,
    start: usize,
    end: usize,
    /// The text of each group that took part, by its name.
    groups: Vec<(&'static str, String)>,
}

/// The facts, and the sentences that say more than those.
pub fn read(sentences: &[Sentence], fields: &Fields) -> (Vec<Finding>, BTreeSet<usize>) {
    let unread = sentences.iter().map(|sentence| sentence.skeleton.clone()).collect();
    let mut reader = Reader {
        sentences,
        fields,
        unread,
        unsure: BTreeSet::new(),
        used: BTreeSet::new(),
        findings: Vec::new(),
    };
    reader.read_permissions();
    reader.read_exceptions();
    reader.read_chains(false);
    reader.read_phrases();
    reader.read_occurrences();
    reader.read_alphabets();
    reader.read_guarantees();
    let unused = reader.unused();
    (reader.findings, unused)
}

impl Reader<'_> {
    /// Finds a pattern in every sentence, and blanks it out.
    fn take(&mut self, pattern: &'static Regex) -> Vec<Phrase> {
        let mut phrases = Vec::new();
        for (sentence, unread) in self.unread.iter_mut().enumerate() {
            for found in pattern.captures_iter(&unread.clone()) {
                let names = pattern.capture_names().flatten();
                let groups =
                    names.filter_map(|name| Some((name, found.name(name)?.as_str().to_owned())));
                let range = found.get_match().range();
                phrases.push(Phrase {
                    sentence,
                    start: range.start,
                    end: range.end,
                    groups: groups.collect(),
                });
                unread.replace_range(range.clone(), &"_".repeat(range.len()));
            }
        }
        phrases
    }

    /// Makes `text` unread again, at the start of a phrase that is at least as long.
    fn put_back(&mut self, phrase: &Phrase, text: &str) {
        self.unread[phrase.sentence].replace_range(phrase.start..phrase.start + text.len(), text);
    }

    fn untake(&mut self, phrase: &Phrase) {
        self.put_back(phrase, &self.sentences[phrase.sentence].skeleton[phrase.start..phrase.end]);
    }

    fn doubt(&mut self, sentence: usize) {
        if !self.is_story(sentence) {
            self.unsure.insert(sentence);
        }
    }

    fn add(&mut self, sentence: usize, fact: Fact) {
        self.used.insert(sentence);
        if self.findings.iter().all(|known| known.fact != fact) {
            self.findings.push(Finding { fact, sentence });
        }
    }

    fn is_story(&self, sentence: usize) -> bool {
        self.sentences[sentence].section == Section::Story
    }

    /// Whether a fact bounds `subject` on that side, perhaps only by another field.
    fn is_bounded(&self, subject: &Term, side: Side) -> bool {
        self.findings.iter().any(|finding| match &finding.fact {
            Fact::AtMost { small, big, .. } => {
                subject == if side == Side::High { small } else { big }
            }
            Fact::Members(name, _) => subject.base() == Some(name),
            _ => false,
        })
    }
}

impl Phrase {
    /// Groups whose names differ only in a closing digit are the same group.
    fn group(&self, name: &str) -> Option<&str> {
        let is_it = |own: &str| own.trim_end_matches(|c: char| c.is_ascii_digit()) == name;
        self.groups.iter().find(|(own, _)| is_it(own)).map(|(_, text)| text.as_str())
    }
}
