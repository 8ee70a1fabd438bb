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
    let code = pieces.iter().filter(|piece| !piece.quoted);
    let words: Vec<_> = code.flat_map(|piece| lexer::words(piece.text)).collect();
    let mut dependencies = None;
    if let Some(package) = Package::of(recipe, rustc, &words)? {
        values.set("standard", &package.edition);
        dependencies = package.add_dependencies(values, key)?;
    }
    if words.iter().any(|word| INCLUDING.contains(word)) {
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
