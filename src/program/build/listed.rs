//! The files that a compiler says went into a build: headers in C, and modules in Rust.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::cache::Key;
use super::{Recipe, tool};
use crate::program::words::Placeholders;
use crate::program::{Ending, ensure_not_cancelled};

/// The file of a cache entry that holds the compiler's list.
const RULE: &str = "rule";

/// Adds to `key` what those files hold. If the compiler cannot list them, no build is reused.
pub fn add_to(key: &mut Key, recipe: &Recipe, values: &Placeholders) -> Result<()> {
    if add_contents(key, recipe, values).is_err() {
        ensure_not_cancelled()?;
        key.add(rand::random::<u128>().to_le_bytes());
    }
    Ok(())
}

/// A kept list may be out of date, so the next one is looked up by what its files hold now, until
/// one names nothing new.
fn add_contents(key: &mut Key, recipe: &Recipe, values: &Placeholders) -> Result<()> {
    let command = recipe.language.list_headers.expand(values);
    ensure!(!command.is_empty(), "the language cannot list its files");
    let mut seen = BTreeSet::new();
    loop {
        let entry = recipe.cache.entry(key.clone().add_all(&command), |folder| {
            recipe.write_source(folder)?;
            let outcome = tool::run(command.clone(), folder, &recipe.language.env)?;
            ensure!(outcome.ending == Ending::Success, "a file is missing");
            Ok(fs::write(folder.join(RULE), outcome.stdout)?)
        })?;
        let mut listed = prerequisites(&fs::read_to_string(entry.folder.join(RULE))?);
        listed.retain(|path| path.is_absolute() && seen.insert(path.clone()));
        if listed.is_empty() {
            return Ok(());
        }
        for path in listed {
            key.add_all([&path]).add(recipe.read(&path).unwrap_or_else(|_| b"missing".into()));
        }
    }
}

/// The words of rules for `make`, without their escapes. rustc gives each file a rule of its own.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    rule.split_ascii_whitespace()
        .map(|word| word.trim_end_matches(':').replace('\0', " ").into())
        .collect()
}
