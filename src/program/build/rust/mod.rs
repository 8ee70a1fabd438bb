//! A Rust program of several files: with modules, or in a Cargo project.

mod cargo;
mod manifest;

use std::ffi::OsString;
use std::path::{self, Path};

use anyhow::Result;

use super::cache::{Entry, Key};
use super::{Recipe, listed};
use crate::program::lexer;
use crate::program::words::Placeholders;
use cargo::Package;

/// Words with which a source can take in another file.
const INCLUDING: [&str; 4] = ["mod", "include", "include_bytes", "include_str"];

/// Adds to the command and to the key all that the source uses besides itself. The entry holds the
/// dependencies of its package, and has to live until the source is compiled.
pub fn add_crate(
    recipe: &Recipe,
    rustc: &Path,
    values: &mut Placeholders,
    key: &mut Key,
) -> Result<Option<Entry>> {
    let pieces = recipe.pieces();
    let code: Vec<_> = pieces.iter().filter(|piece| !piece.quoted).map(|own| own.text).collect();
    let code = code.join(" ");
    let mut dependencies = None;
    if let Some(package) = Package::of(recipe, rustc, &path_words(&code))? {
        values.set("standard", &package.edition);
        dependencies = package.add_dependencies(values, key)?;
    }
    if lexer::words(&code).any(|word| INCLUDING.contains(&word)) {
        // It is compiled where it is, but messages call it what they call a copy.
        let source = path::absolute(&recipe.source)?;
        values.set("file", &source);
        values.extend("flags", ["--crate-name", "main"]);
        listed::add_to(key, recipe, values)?;
        let mut renaming = OsString::from(source);
        renaming.push(format!("={}", recipe.file));
        values.extend("flags", ["--remap-path-prefix".into(), renaming]);
    }
    Ok(dependencies)
}

/// The words that may name a crate: those before `::`, and those after `extern crate`.
fn path_words(code: &str) -> Vec<&str> {
    let before = code.rsplit("::").skip(1).filter_map(|part| lexer::words(part).last());
    let after = code.split("extern crate ").skip(1).filter_map(|part| lexer::words(part).next());
    before.chain(after).collect()
}
