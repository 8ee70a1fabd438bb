//! Finds compilers and interpreters, and runs them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use anyhow::{Context, Result};

use super::cache::{Cache, Key};
use crate::program::job::MB;
use crate::program::language::Language;
use crate::program::process::{Chamber, Launch};
use crate::program::words::Placeholders;
use crate::program::{Ending, Limits, Outcome};

/// Enough for any honest build; `#include "/dev/zero"` and runaway templates are stopped.
const LIMITS: Limits =
    Limits { time: Duration::from_secs(300), memory: 4096 * MB, output: 64 * MB };

/// How long a version manager's answer is believed. Nothing tells when its default changes.
const LOCATION_LIFE: Duration = Duration::from_secs(600);

/// The path of `name`, one of the tools of `language`.
pub fn find(name: &str, language: &Language) -> Result<PathBuf> {
    let path = which::which(name).ok().with_context(|| {
        let what = language.install.as_deref().unwrap_or("it");
        format!(
            "`{name}` was not found, and {} needs it: install {what}, or name another under \
             [languages.{0}] in the config file",
            language.name
        )
    })?;
    Ok(std::path::absolute(path)?)
}

/// The real tool behind a version manager's stand-in, such as those of pyenv and rustup.
/// A stand-in is slow to start, and stays the same when the tool behind it changes.
pub fn behind_stand_in(tool: PathBuf, language: &Language, cache: &Cache) -> Result<PathBuf> {
    if language.locate.is_empty() {
        return Ok(tool);
    }
    let mut values = Placeholders::default();
    values.set("tool", &tool);
    let command = language.locate.expand(&values);
    let here = env::current_dir().unwrap_or_else(|_| env::temp_dir());
    let period = SystemTime::UNIX_EPOCH.elapsed()?.as_secs() / LOCATION_LIFE.as_secs();
    let choices = env::vars_os().filter(|(name, _)| {
        name == "PATH"
            || name == "RUSTUP_TOOLCHAIN"
            || name.as_encoded_bytes().ends_with(b"_VERSION")
    });
    let mut key = Key::new("location");
    key.add_tool(&tool).add_all(&command).add_all([&here]).add(period.to_le_bytes());
    key.add_all(choices.map(|(_, value)| value));

    let entry = cache.entry(&key, |folder| {
        let answer = run(command.clone(), &here, &language.env)?;
        let path = if answer.ending == Ending::Success { answer.stdout } else { Vec::new() };
        Ok(fs::write(folder.join("path"), path)?)
    })?;
    let answer = fs::read(entry.folder.join("path"))?;
    let answer = PathBuf::from(String::from_utf8_lossy(&answer).lines().last().unwrap_or_default());
    let installed = answer.join("bin").join(tool.file_name().unwrap_or_default());
    Ok([answer, installed]
        .into_iter()
        .find(|path| path.is_absolute() && path.is_file())
        .unwrap_or(tool))
}

/// Runs a tool in `folder`. All that it prints is in the outcome's `stdout`.
pub fn run(
    command: Vec<OsString>,
    folder: &Path,
    env: &BTreeMap<String, String>,
) -> Result<Outcome> {
    let launch = Launch { folder: Some(folder.into()), ..Launch::new(command, env) };
    Chamber::new()?.run_tool(&launch, LIMITS)
}
