//! The table of languages, and the user's config file that is laid over it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::{Table, Value};

use super::Limits;
use super::job::MB;

const BUILT_IN: &str = include_str!("languages.toml");

/// The built-in table with the user's changes.
#[derive(Debug)]
pub struct Config {
    /// The size in bytes to which the build cache is trimmed.
    pub cache_size: u64,
    /// The user's own languages come first, so that they win an extension.
    languages: Vec<Language>,
}

/// One file, checked alone so that an error can point at its line.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    cache_mb: Option<u64>,
    #[serde(default)]
    languages: BTreeMap<String, Language>,
}

/// How to build and run one language. docs/languages.md explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    like: Option<String>,
    extensions: Vec<String>,
    pub install: Option<String>,
    pub tool: Option<String>,
    pub runtime: Option<String>,
    pub locate: Words,
    pub file: String,
    pub standard: String,
    pub flags: Words,
    pub link: Words,
    pub sanitize: Words,
    pub testlib: Words,
    pub precompile: Words,
    pub compile: Words,
    pub run: Words,
    pub env: BTreeMap<String, String>,
    pub shim: Option<Shim>,
    pub warm: Vec<Mode>,
    pub out_of_memory: Option<String>,
    pub allowance: Allowance,
}

/// The code that runs a program warm, inside its runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shim {
    C,
    Rust,
    Python,
    Java,
    Node,
}

/// A rung of the ladder above cold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The loaded program runs again, once its state is put back.
    Reuse,
    /// A new copy runs in a runtime that is already started: a fork, or a new class loader.
    #[serde(alias = "fresh")]
    Isolated,
}

/// What a judge adds to a problem's limits for a slower runtime.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowance {
    pub time_factor: u32,
    pub extra_ms: u64,
    pub memory_factor: u64,
    pub extra_mb: u64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { time_factor: 1, extra_ms: 0, memory_factor: 1, extra_mb: 0 }
    }
}

impl Allowance {
    pub fn apply(self, limits: Limits) -> Limits {
        let time = limits.time.saturating_mul(self.time_factor);
        let memory = limits.memory.saturating_mul(self.memory_factor);
        Limits {
            time: time.saturating_add(Duration::from_millis(self.extra_ms)),
            memory: memory.saturating_add(self.extra_mb.saturating_mul(MB)),
            ..limits
        }
    }
}

impl Config {
    /// The built-in table changed by `user`, the text of a config file.
    pub fn parse(user: &str) -> Result<Self> {
        let own: ConfigFile = toml::from_str(user)?;
        let mut table: Table = BUILT_IN.parse()?;
        overlay(&mut table, user.parse()?);
        let all: ConfigFile = table.clone().try_into()?;

        let mut languages = Vec::new();
        for name in all.languages.keys() {
            let entry = inherited(&table["languages"], name, all.languages.len())?;
            let mut language: Language = entry.try_into()?;
            language.name = name.clone();
            ensure!(!language.run.is_empty(), "language `{name}` needs a `run` command");
            if language.file.is_empty() {
                let extension = language.extensions.first().unwrap_or(name);
                language.file = format!("Main.{}", extension.trim_start_matches('.'));
            }
            languages.push(language);
        }
        let claims = |name: &str| own.languages.get(name).is_some_and(|l| !l.extensions.is_empty());
        languages.sort_by_key(|language| !claims(&language.name));
        Ok(Self { cache_size: all.cache_mb.unwrap_or_default().saturating_mul(MB), languages })
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        self.languages.iter().find(|language| language.name == name).with_context(|| {
            let names: Vec<_> = self.languages.iter().map(|l| l.name.as_str()).collect();
            format!("there is no language `{name}`; the languages are {}", names.join(", "))
        })
    }

    pub fn for_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?;
        let matches =
            |known: &String| extension.eq_ignore_ascii_case(known.trim_start_matches('.'));
        self.languages.iter().find(|language| language.extensions.iter().any(matches))
    }

    pub fn extensions(&self) -> Vec<&str> {
        self.languages.iter().flat_map(|l| &l.extensions).map(String::as_str).collect()
    }
}

fn overlay(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(change)) => overlay(inner, change),
            (_, change) => drop(base.insert(key, change)),
        }
    }
}

/// A language's keys, laid over those of the one it is `like`.
fn inherited(languages: &Value, name: &str, depth_left: usize) -> Result<Table> {
    let Some(own) = languages.get(name).and_then(Value::as_table) else {
        bail!("`like` names `{name}`, which is not a language");
    };
    let Some(parent) = own.get("like").and_then(Value::as_str) else { return Ok(own.clone()) };
    ensure!(depth_left > 0, "`like` goes round in a circle through `{name}`");
    let mut table = inherited(languages, parent, depth_left - 1)?;
    table.remove("extensions");
    overlay(&mut table, own.clone());
    Ok(table)
}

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
