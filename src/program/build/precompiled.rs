//! A precompiled `bits/stdc++.h`, which takes most of the time out of compiling a typical solution.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::cache::{Cache, Entry, Key};
use super::{headers, tool};
use crate::program::job::MB;
use crate::program::language::Language;
use crate::program::words::Placeholders;

const HEADER: &str = "bits/stdc++.h";

/// Precompiling costs about as much as it saves in this many builds, so it waits for that many:
/// someone who builds one file never pays, and nobody pays more than twice the least they could.
const BUILDS_BEFORE: u8 = 4;

/// A smaller cache would keep throwing the header out.
const ROOM_NEEDED: u64 = 512 * MB;

/// A folder for the include path that holds the precompiled header, if `text` can use one.
pub fn header_for(
    text: &str,
    language: &Language,
    values: &Placeholders,
    compiler: &Path,
    cache: &Cache,
) -> Result<Option<Entry>> {
    // A pragma or a macro before the header could change what it means.
    let first_directive = text.lines().find(|line| line.trim_start().starts_with('#'));
    if first_directive.and_then(headers::included_name) != Some(HEADER)
        || language.precompile.is_empty()
        || cache.size_limit < ROOM_NEEDED
    {
        return Ok(None);
    }
    let command = language.precompile.expand(values);
    let mut key = Key::new("header");
    key.add_tool(compiler).add_all(&command);
    if let Some(entry) = cache.existing(&key) {
        return Ok(Some(entry));
    }
    // Empty entries keep the count.
    let mut tallies = (0..BUILDS_BEFORE).map(|build| key.clone().add([build]).clone());
    if let Some(tally) = tallies.find(|tally| cache.existing(tally).is_none()) {
        return cache.entry(&tally, |_| Ok(())).map(|_| None);
    }
    let entry = cache.entry(&key, |folder| {
        fs::create_dir(folder.join("bits"))?;
        // If precompiling fails or its result does not fit, this leads on to the real header.
        fs::write(folder.join(HEADER), format!("#include_next <{HEADER}>\n"))?;
        tool::run(command.clone(), folder, &language.env).map(drop)
    })?;
    Ok(Some(entry))
}
