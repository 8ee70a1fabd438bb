//! Tests that build and run real programs.

mod languages;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use tempfile::TempDir;

use super::job::MB;
use super::*;

const LIMITS: Limits = Limits { time: Duration::from_secs(10), memory: 256 * MB, output: MB };

/// A cache beside the test binary, so that a second run of the suite compiles nothing.
fn shared_cache() -> PathBuf {
    env::current_exe().unwrap().with_file_name("banrye-test-cache")
}

fn toolchains() -> Toolchains {
    Toolchains::new("", &shared_cache()).unwrap()
}

fn save(folder: &Path, name: &str, source: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, source).unwrap();
    path
}

fn try_build(
    name: &str,
    source: impl AsRef<[u8]>,
    options: &BuildOptions,
) -> anyhow::Result<Program> {
    let folder = TempDir::new().unwrap();
    toolchains().build(&save(folder.path(), name, source), options)
}

#[track_caller]
fn build(name: &str, source: impl AsRef<[u8]>) -> Program {
    try_build(name, source, &BuildOptions::default()).unwrap()
}

fn job(input: &str) -> Job<'_> {
    Job::new(input.as_bytes(), LIMITS)
}

/// What a successful run printed.
#[track_caller]
fn printed(outcome: anyhow::Result<Outcome>) -> String {
    let outcome = outcome.unwrap();
    assert_eq!(
        outcome.ending,
        Ending::Success,
        "{}",
        String::from_utf8_lossy(&outcome.stderr_tail)
    );
    String::from_utf8(outcome.stdout).unwrap().trim_end().to_owned()
}
