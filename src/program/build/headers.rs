//! The local headers of a C or C++ source, on which its build depends.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};

use super::cache::{Cache, Key};
use super::{Recipe, tool};
use crate::program::words::Placeholders;
use crate::program::{Ending, ensure_not_cancelled};

/// The file of a cache entry that holds the compiler's list of headers.
const RULE: &str = "rule";

/// The flags that find local headers.
pub fn include_flags(recipe: &Recipe) -> Result<Vec<OsString>> {
    let mut flags = vec!["-iquote".into(), recipe.folder()?.into()];
    for include in &recipe.options.include_dirs {
        flags.extend(["-I".into(), path::absolute(include)?.into()]);
    }
    Ok(flags)
}

/// Adds to `key` what the headers hold. Reading the `#include` lines is enough, unless one of them
/// names its header through a macro.
pub fn add_to(key: &mut Key, recipe: &Recipe, values: &Placeholders, cache: &Cache) -> Result<()> {
    let all_named = add_named(key, &recipe.text, &recipe.folder()?, &search_path(recipe));
    let forced = recipe.language.flags.0.iter().any(|flag| flag.starts_with("-include"));
    if (forced || !all_named) && add_listed(key, recipe, values, cache).is_err() {
        ensure_not_cancelled()?;
        // Nothing is known of the headers, so no build is reused.
        key.add(rand::random::<u128>().to_le_bytes());
    }
    Ok(())
}

/// The header that a line includes.
pub fn included_name(line: &str) -> Option<&str> {
    include_operand(line)?.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}

fn include_operand(line: &str) -> Option<&str> {
    let directive = line.trim_start_matches('\u{feff}').trim_start().strip_prefix('#')?;
    Some(directive.trim_start().strip_prefix("include")?.trim_start())
}

fn search_path(recipe: &Recipe) -> Vec<PathBuf> {
    let mut search = recipe.options.include_dirs.clone();
    // Any word of the flags may name a folder of headers, with or without `-I` in front.
    let configured = recipe.language.flags.0.iter().map(|word| word.trim_start_matches("-I"));
    search.extend(configured.map(PathBuf::from).filter(|path| path.is_absolute()));
    for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
        search.extend(env::var_os(variable).iter().flat_map(env::split_paths));
    }
    search
}

/// Adds every header that `text`, a file in `folder`, can reach through the folders of `search`,
/// and tells whether each `#include` had a plain name. Conditions are ignored, which at worst costs
/// a needless build.
fn add_named(key: &mut Key, text: &str, folder: &Path, search: &[PathBuf]) -> bool {
    let mut all_named = true;
    let mut seen = BTreeSet::new();
    let mut pending = vec![(text.to_owned(), folder.to_owned())];
    while let Some((text, including)) = pending.pop() {
        for line in text.lines().filter(|line| include_operand(line).is_some()) {
            let Some(name) = included_name(line) else {
                all_named = false;
                continue;
            };
            for base in [&including, folder].into_iter().chain(search.iter().map(PathBuf::as_path))
            {
                if let Ok(path) = base.join(name).canonicalize()
                    && seen.insert(path.clone())
                    && let Ok(header) = fs::read(&path)
                {
                    key.add(name).add(&header);
                    let text = String::from_utf8_lossy(&header).into_owned();
                    pending.push((text, path.parent().unwrap_or(base).to_owned()));
                }
            }
        }
    }
    all_named
}

/// Adds the headers that the compiler lists. A kept list may be out of date, so the next one is
/// looked up by what those headers hold now, until one names nothing new.
fn add_listed(key: &mut Key, recipe: &Recipe, values: &Placeholders, cache: &Cache) -> Result<()> {
    let command = recipe.language.list_headers.expand(values);
    ensure!(!command.is_empty(), "the language cannot list headers");
    let mut seen = BTreeSet::new();
    loop {
        let entry = cache.entry(key.clone().add_all(&command), |folder| {
            recipe.write_source(folder)?;
            let outcome = tool::run(command.clone(), folder, &recipe.language.env)?;
            ensure!(outcome.ending == Ending::Success, "a header is missing");
            Ok(fs::write(folder.join(RULE), outcome.stdout)?)
        })?;
        let mut listed = prerequisites(&fs::read_to_string(entry.folder.join(RULE))?);
        listed.retain(|path| path.is_absolute() && seen.insert(path.clone()));
        if listed.is_empty() {
            return Ok(());
        }
        for path in listed {
            key.add_all([&path]).add(fs::read(&path).unwrap_or_else(|_| b"missing".into()));
        }
    }
}

/// The words of a rule for `make`, without its escapes.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    rule.split_ascii_whitespace().map(|word| word.replace('\0', " ").into()).collect()
}
