//! Reads problem folders: testcase.ac's layout, plus an optional `input.spec`.

mod metadata;
mod names;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::engine::fixture::{Stored, visible_files};
use metadata::Metadata;
use names::Listing;

/// A program in a problem folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// A source file or an executable.
    pub path: PathBuf,
    /// The language that `metadata.yaml` pins it to, as a tag such as `cpp14`.
    pub language: Option<String>,
}

/// What a problem folder holds. Every part is optional, and programs are in name order.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// `input.spec`.
    pub description: Option<PathBuf>,
    /// `correct*` and `reference.*`.
    pub references: Vec<Source>,
    /// `generator*`, which take a seed.
    pub generators: Vec<Source>,
    /// `rejected*`: solutions known to be wrong.
    pub rejected: Vec<Source>,
    /// `singlegen*`, which print one fixed input, each with its answer file if it has one.
    pub single_generators: Vec<(Source, Option<PathBuf>)>,
    /// `validator.*`.
    pub validator: Option<Source>,
    /// `checker.*`.
    pub checker: Option<Source>,
    /// `*.in` and `testcase*`, samples first.
    pub cases: Vec<Stored>,
    /// The time limit for one case.
    pub time_limit: Option<Duration>,
    /// The memory limit in bytes.
    pub memory_limit: Option<u64>,
    /// Whether the problem's only case is the empty input.
    pub output_only: bool,
    /// Whether several answers can be right, even if the folder has no checker.
    pub special_judge: bool,
}

impl Folder {
    /// Sorts the files of the folder at `path` by their names, and reads its metadata.
    pub fn read(path: &Path) -> Result<Self> {
        let listing = Listing::new(visible_files(path)?);
        let metadata = listing.find("metadata.yaml").map(|file| Metadata::read(&file));
        let metadata = metadata.transpose()?.unwrap_or_default();

        let source = |name: &str| Source { path: listing.path(name), language: metadata.tag(name) };
        let programs = |prefixes| listing.programs(prefixes).map(source).collect();
        let only = |prefix| match listing.programs(&[prefix]).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [name] => Ok(Some(source(name))),
            [first, second, ..] => {
                bail!("{} has both {first} and {second}; rename one", path.display())
            }
        };
        Ok(Self {
            description: listing.find("input.spec"),
            references: programs(&["correct", "reference."]),
            generators: programs(&["generator"]),
            rejected: programs(&["rejected"]),
            single_generators: listing
                .programs(&["singlegen"])
                .map(|name| (source(name), listing.find(&format!("{name}.out"))))
                .collect(),
            validator: only("validator.")?,
            checker: only("checker.")?,
            cases: listing.cases(),
            time_limit: metadata.time_limit(),
            memory_limit: metadata.memory_limit(),
            output_only: metadata.output_only,
            special_judge: metadata.is_special_judge,
        })
    }
}

/// Finds the folder with the `testlib.h` for the file or folder `near`: its own folder, or
/// `third_party/testlib` in the testcase.ac checkout around it.
pub fn testlib_dir(near: &Path) -> Option<PathBuf> {
    let near = near.canonicalize().ok()?;
    let dir = if near.is_dir() { &near } else { near.parent()? };
    let checkouts = dir.ancestors().map(|root| root.join("third_party/testlib"));
    [dir.to_owned()].into_iter().chain(checkouts).find(|dir| dir.join("testlib.h").is_file())
}

#[cfg(test)]
mod tests;
