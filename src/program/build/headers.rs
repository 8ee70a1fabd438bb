//! The local headers of a C or C++ source, on which its build depends.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::cache::Key;
use super::{Recipe, listed};
use crate::program::words::Placeholders;

/// The flags that find local headers, and those that define the user's macros.
pub fn flags(recipe: &Recipe) -> Result<Vec<OsString>> {
    let mut flags = vec!["-iquote".into(), recipe.folder()?.into()];
    for include in &recipe.options.include_dirs {
        flags.extend(["-I".into(), path::absolute(include)?.into()]);
    }
    flags.extend(recipe.options.defines.iter().map(|define| format!("-D{define}").into()));
    Ok(flags)
}

/// Adds to `key` the macros, and what the headers hold. Reading the `#include` lines is enough,
/// unless one of them names its header through a macro.
pub fn add_to(key: &mut Key, recipe: &Recipe, values: &Placeholders) -> Result<()> {
    key.add_all(&recipe.options.defines);
    let all_named = add_named(key, recipe, &recipe.folder()?, &search_path(recipe));
    let forced = recipe.language.flags.0.iter().any(|flag| flag.starts_with("-include"));
    if forced || !all_named {
        listed::add_to(key, recipe, values)?;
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

pub fn search_path(recipe: &Recipe) -> Vec<PathBuf> {
    let mut search = recipe.options.include_dirs.clone();
    // Any word of the flags may name a folder of headers, with or without `-I` in front.
    let configured = recipe.language.flags.0.iter().map(|word| word.trim_start_matches("-I"));
    search.extend(configured.map(PathBuf::from).filter(|path| path.is_absolute()));
    for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
        search.extend(env::var_os(variable).iter().flat_map(env::split_paths));
    }
    search
}

/// Adds every header that the source, a file in `folder`, can reach through the folders of `search`,
/// and tells whether each `#include` had a plain name. Conditions are ignored, which at worst costs
/// a needless build.
fn add_named(key: &mut Key, recipe: &Recipe, folder: &Path, search: &[PathBuf]) -> bool {
    let mut all_named = true;
    let mut seen = BTreeSet::new();
    let mut pending = vec![(recipe.text.clone(), folder.to_owned())];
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
                    && let Ok(header) = recipe.read(&path)
                {
                    key.add(name).add(&header);
                    let text = String::from_utf8_lossy_owned(header);
                    pending.push((text, path.parent().unwrap_or(base).to_owned()));
                }
            }
        }
    }
    all_named
}
