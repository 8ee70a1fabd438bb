//! Reads problem folders: testcase.ac's layout, plus an optional `input.spec`.

mod cases;
mod metadata;
mod names;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use crate::engine::Ending;
use crate::engine::fixture::{Stored, read_text};
use metadata::Metadata;
use names::FileNames;

/// A program in a problem folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramFile {
    /// A source file or an executable.
    pub path: PathBuf,
    /// The language that `metadata.yaml` pins it to, as a tag such as `cpp14`.
    pub language: Option<String>,
}

/// How a problem's validators, checker and interactor are called, and how they answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Convention {
    #[default]
    Testlib,
    /// Like that, but an interactor is given the answer too.
    Polygon,
    Kattis,
}

impl Convention {
    /// The file in which Kattis's programs explain themselves.
    pub const KATTIS_MESSAGE: &str = "judgemessage.txt";

    /// How such a program ends when it has nothing to object to.
    pub fn approval(self) -> Ending {
        if self == Self::Kattis { Ending::Exit(42) } else { Ending::Success }
    }
}

/// The files that solutions read and write in place of the standard streams.
#[derive(Clone, Debug)]
pub struct NamedFiles {
    pub input: String,
    pub output: String,
}

/// What a problem folder holds. Every part is optional, and programs are in name order.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// `input.spec`.
    pub description: Option<PathBuf>,
    /// `correct*` and `reference.*`.
    pub references: Vec<ProgramFile>,
    /// `generator*`, which take a seed.
    pub generators: Vec<ProgramFile>,
    /// `rejected*`: solutions known to be wrong.
    pub rejected: Vec<ProgramFile>,
    /// `singlegen*`, which print one fixed input, each with its answer file if it has one.
    pub single_generators: Vec<(ProgramFile, Option<PathBuf>)>,
    /// `validator.*`.
    pub validator: Option<ProgramFile>,
    /// `checker.*`.
    pub checker: Option<ProgramFile>,
    /// `interactor.*`.
    pub interactor: Option<ProgramFile>,
    pub convention: Convention,
    /// More arguments for the checker or the interactor.
    pub flags: Vec<String>,
    pub named_files: Option<NamedFiles>,
    /// `*.in` and `testcase*`, here and in `test/`, samples first.
    pub cases: Vec<Stored>,
    /// The time limit for one case.
    pub time_limit: Option<Duration>,
    /// The memory limit in bytes.
    pub memory_limit: Option<u64>,
    /// Whether the problem's only case is the empty input.
    pub output_only: bool,
    /// Whether several answers can be right, even if the folder has no checker.
    pub special_judge: bool,
    /// The judge that the folder's place shows the problem to be from.
    pub site: Option<&'static str>,
}

impl Folder {
    /// Sorts the files of the folder at `path` by their names, and reads its metadata.
    pub fn read(path: &Path) -> Result<Self> {
        let files = FileNames::read(path)?;
        let metadata = files.find("metadata.yaml").map(|file| Metadata::read(&file));
        let site = (metadata.is_some() && is_under_boj(path)).then_some("boj");
        let metadata = metadata.transpose()?.unwrap_or_default();

        let source =
            |name: &str| ProgramFile { path: files.path(name), language: metadata.tag(name) };
        let programs = |prefixes| files.programs(prefixes).map(source).collect();
        let only = |prefix| match files.programs(&[prefix]).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [name] => Ok(Some(source(name))),
            [first, second, ..] => {
                bail!("{} has both {first} and {second}; rename one", path.display())
            }
        };
        Ok(Self {
            description: files.find("input.spec"),
            references: programs(&["correct", "reference."]),
            generators: programs(&["generator"]),
            rejected: programs(&["rejected"]),
            single_generators: files
                .programs(&["singlegen"])
                .map(|name| (source(name), files.find(&format!("{name}.out"))))
                .collect(),
            validator: only("validator.")?,
            checker: only("checker.")?,
            interactor: only("interactor.")?,
            cases: cases::of_folder(path, &files)?,
            time_limit: metadata.time_limit(),
            memory_limit: metadata.memory_limit(),
            output_only: metadata.output_only,
            special_judge: metadata.is_special_judge,
            site,
            ..Self::default()
        })
    }

    /// The samples' inputs, each with its file.
    pub fn samples(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let paths = self.cases.iter().filter(|case| case.is_sample).map(|case| &case.input);
        paths.map(|path| Ok((path.clone(), read_text(path)?))).collect()
    }

    /// Holds only the samples that belong to a bare description file.
    pub fn beside(description: &Path) -> Result<Self> {
        Ok(Self { cases: cases::of_description(description)?, ..Self::default() })
    }
}

/// Whether `dir` is `boj/NUMBER`, as testcase.ac names the folders of Baekjoon's problems.
fn is_under_boj(dir: &Path) -> bool {
    let Ok(dir) = dir.canonicalize() else { return false };
    let name = dir.file_name().unwrap_or_default().as_encoded_bytes();
    name.iter().all(u8::is_ascii_digit) && dir.parent().is_some_and(|site| site.ends_with("boj"))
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
