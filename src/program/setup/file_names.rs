//! The names of files that a source may open. They are only guesses, for a run to try.

use std::fmt;

use crate::engine::display::printable;
use crate::program::build::Recipe;

/// The extensions of data files, likeliest input first.
const EXTENSIONS: [&str; 8] = [".in", ".inp", ".txt", ".dat", ".input", ".out", ".ans", ".output"];

/// Parts of the names of functions and types that open a file, in lower case.
const OPENERS: [&str; 6] = ["open", "fstream", "file", "path", "streamreader", "read_to_string"];

/// Arguments of those functions that are no names.
const MODES: [&str; 10] = ["rb", "rt", "wb", "wt", "fs", "utf8", "utf-8", "ascii", "linux", "line"];

const LOG_WORDS: [&str; 5] = ["log", "debug", "dbg", "err", "trace"];

#[derive(Clone, Debug)]
pub struct FileName {
    pub path: String,
    /// Where the source names it.
    pub line: Option<usize>,
}

impl FileName {
    /// `path`, with its line if it is among `known`.
    pub fn find(path: &str, known: &[Self]) -> Self {
        let line = known.iter().find(|name| name.path == path).and_then(|name| name.line);
        Self { path: path.to_owned(), line }
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.path.as_bytes()))
    }
}

/// The likeliest names come first.
pub fn in_source(recipe: &Recipe) -> Vec<FileName> {
    let lines: Vec<_> = recipe.text.lines().map(str::to_ascii_lowercase).collect();
    let opens = |line: usize| OPENERS.iter().any(|opener| lines[line - 1].contains(opener));
    let mut quoted = Vec::new();
    for piece in recipe.pieces().iter().filter(|piece| piece.quoted) {
        // What follows a format's placeholder, as in "%s.in" or "{name}.in".
        let text = piece.text.rsplit('}').next().unwrap_or_default().trim_start_matches("%s");
        if !lines[piece.line - 1].contains("include") && may_be_path(text) {
            quoted.push((text.replace(r"\\", r"\"), piece.line));
        }
    }
    let (endings, texts): (Vec<_>, Vec<_>) = quoted.into_iter().partition(|(text, _)| {
        extension_rank(text).is_some_and(|rank| text.len() == EXTENSIONS[rank].len())
    });

    let mut names = Vec::new();
    for (text, line) in &texts {
        let has_extension = extension_rank(text).is_some();
        if has_extension || opens(*line) {
            names.push(FileName { path: text.clone(), line: Some(*line) });
        }
        // A task's name is often written once, and given its extensions elsewhere.
        for (ending, line) in endings.iter().filter(|_| !has_extension) {
            names.push(FileName { path: format!("{text}{ending}"), line: Some(*line) });
        }
    }
    // Words that a program prints, such as YES, are seldom in lower case.
    names.sort_by_key(|name| {
        (extension_rank(&name.path).unwrap_or(usize::MAX), name.path.contains(char::is_uppercase))
    });
    names
}

/// The name in a runtime's line about a missing file.
pub fn in_complaint(complaint: &str) -> Option<&str> {
    let between_quotes = complaint.rsplit('\'').nth(1);
    let after_exception = || complaint.rsplit_once("Exception: ")?.1.split(" (").next();
    between_quotes.or_else(after_exception)
}

/// Whether a file that the program wrote is meant for its author, and not for the judge.
pub fn is_log(name: &str, recipe: &Recipe) -> bool {
    let lower = name.to_ascii_lowercase();
    let is_named_so = LOG_WORDS.iter().any(|word| lower.contains(word)) && !lower.ends_with(".out");
    is_named_so || recipe.text.lines().any(|line| takes_over_stderr(line, name))
}

fn takes_over_stderr(line: &str, name: &str) -> bool {
    line.split(';').any(|statement| statement.contains(name) && statement.contains("stderr"))
}

fn extension_rank(path: &str) -> Option<usize> {
    let path = path.to_ascii_lowercase();
    EXTENSIONS.iter().position(|extension| path.ends_with(extension))
}

fn may_be_path(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "._-/\\: ".contains(c);
    let is_sentence = text.contains([' ', '\\']) && extension_rank(text).is_none();
    (2..200).contains(&text.len())
        && text.chars().all(is_allowed)
        && text.ends_with(char::is_alphanumeric)
        && !is_sentence
        && !text.starts_with("/dev/")
        && !text.starts_with("/proc/")
        && !MODES.contains(&text.to_ascii_lowercase().as_str())
}
