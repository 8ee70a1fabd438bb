//! Hands out the names of a description, each once.

use std::collections::HashSet;

use super::super::pattern::pattern;
use super::super::structure::RESERVED;

pub struct Names {
    taken: HashSet<String>,
    /// The words of the constraints, in lower case. A made-up name must not seem to be one of them.
    mentioned: HashSet<String>,
}

impl Names {
    pub fn new<'a>(constraints: impl Iterator<Item = &'a str>) -> Self {
        let words = constraints.flat_map(|text| pattern!("[A-Za-z][A-Za-z0-9_]*").find_iter(text));
        Self {
            taken: RESERVED.map(str::to_owned).into(),
            mentioned: words.map(|word| word.as_str().to_lowercase()).collect(),
        }
    }

    pub fn is_mentioned(&self, name: &str) -> bool {
        self.mentioned.contains(&name.to_lowercase())
    }

    /// This name of the statement's, with a number after it if it is taken.
    pub fn take(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        candidates.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    /// The first of the short names that is free and means nothing in the statement.
    pub fn make_up(&mut self, short: &[&str], otherwise: &str) -> String {
        let is_free = |name: &&&str| !self.is_mentioned(name) && !self.taken.contains(**name);
        self.take(short.iter().find(is_free).unwrap_or(&otherwise))
    }
}
