//! The commands of the language table, and their placeholders.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use anyhow::{Result, anyhow};
use serde::Deserialize;

/// A command or some flags, split as a shell would, though no shell ever runs them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Words(pub Vec<String>);

impl TryFrom<String> for Words {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        shlex::split(&text).map(Self).ok_or_else(|| anyhow!("a quotation mark is not closed"))
    }
}

impl Words {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fills in the `{placeholders}`. One that is a whole word may become several words, or none.
    /// What is filled in is never read again, so a path may hold any character.
    pub fn expand(&self, values: &Placeholders) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in &self.0 {
            match values.at_start_of(word) {
                Some((value, "")) => words.extend_from_slice(value),
                _ => words.push(values.fill(word)),
            }
        }
        words
    }
}

/// What the placeholders of a command stand for.
#[derive(Clone, Debug, Default)]
pub struct Placeholders(BTreeMap<&'static str, Vec<OsString>>);

impl Placeholders {
    pub fn set(&mut self, name: &'static str, word: impl Into<OsString>) {
        self.set_all(name, [word]);
    }

    pub fn set_all(&mut self, name: &'static str, words: impl IntoIterator<Item: Into<OsString>>) {
        self.0.insert(name, words.into_iter().map(Into::into).collect());
    }

    pub fn extend(&mut self, name: &'static str, words: impl IntoIterator<Item: Into<OsString>>) {
        self.0.entry(name).or_default().extend(words.into_iter().map(Into::into));
    }

    /// The value of the placeholder that `text` starts with, and the text after it.
    fn at_start_of<'a>(&self, text: &'a str) -> Option<(&[OsString], &'a str)> {
        let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
        Some((self.0.get(name)?, rest))
    }

    fn fill(&self, mut text: &str) -> OsString {
        let mut word = OsString::new();
        while let Some(first) = text.chars().next() {
            if let Some((value, rest)) = self.at_start_of(text) {
                word.push(value.join(OsStr::new(" ")));
                text = rest;
            } else {
                let (plain, rest) = text.split_at(first.len_utf8());
                word.push(plain);
                text = rest;
            }
        }
        word
    }
}
