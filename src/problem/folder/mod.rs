//! Problem folders. Each layout has a small reader, and all give the same [`Folder`].

mod cases;
mod declared;
mod kattis;
mod library_checker;
mod metadata;
mod names;
mod polygon;
mod testcase_ac;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
pub use declared::Declared;
use names::FileNames;
use serde::de::DeserializeOwned;

use crate::engine::Ending;
use crate::engine::compare::Comparison;
use crate::engine::display::shown;
use crate::engine::fixture::{Stored, read_start, read_text};

const DESCRIPTION: &str = "input.spec";

/// What a problem folder holds. Every part is optional.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    pub description: Option<PathBuf>,
    /// The first is the usual one.
    pub references: Vec<ProgramFile>,
    /// All of its solutions, right and wrong.
    pub submissions: Vec<Submission>,
    /// These take a seed.
    pub generators: Vec<ProgramFile>,
    /// An input is valid if all of them accept it.
    pub validators: Vec<ProgramFile>,
    pub checker: Option<ProgramFile>,
    pub interactor: Option<ProgramFile>,
    pub convention: Convention,
    /// More arguments for the checker or the interactor.
    pub flags: Vec<String>,
    pub named_files: Option<NamedFiles>,
    /// Samples first.
    pub cases: Vec<Stored>,
    pub scripted: Vec<Scripted>,
    /// The time limit for one case.
    pub time_limit: Option<Duration>,
    /// The memory limit in bytes.
    pub memory_limit: Option<u64>,
    /// Whether the problem's only case is the empty input.
    pub output_only: bool,
    /// Whether several answers can be right, even if the folder has no checker.
    pub special_judge: bool,
    /// The judge that the folder shows the problem to be from.
    pub site: Option<&'static str>,
    pub package: Option<Package>,
}

/// What only a contest's package has. Its tests are the ones that the contest was judged on.
#[derive(Clone, Debug, Default)]
pub struct Package {
    pub comparison: Option<Comparison>,
    pub validator_flags: Vec<String>,
    /// With no time limit, that is this many times what the slowest accepted solution takes.
    pub time_multiplier: f64,
    pub include_dirs: Vec<PathBuf>,
    /// The name and text of a header that its programs expect in the problem's folder.
    pub header: Option<(&'static str, String)>,
    /// Programs that are built from this text, which includes them.
    pub wrapped: Vec<(PathBuf, String)>,
    /// A sentence for each solution, test and validator that cannot be used.
    pub unusable_solutions: Vec<String>,
    pub unusable_tests: Vec<String>,
    pub unusable_validators: Vec<String>,
}

impl Package {
    pub fn left_out(&self) -> impl Iterator<Item = &String> {
        self.unusable_solutions.iter().chain(&self.unusable_tests)
    }
}

/// A program in a problem folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramFile {
    /// A source file or an executable.
    pub path: PathBuf,
    /// The language that the folder gives it, as a name such as `cpp14`.
    pub language: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub file: ProgramFile,
    pub declared: Declared,
}

/// A fixed test that a generator prints.
#[derive(Clone, Debug)]
pub struct Scripted {
    pub name: String,
    pub generator: ProgramFile,
    pub args: Vec<String>,
    pub answer: Option<PathBuf>,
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

impl NamedFiles {
    pub fn new(input: &str, output: &str) -> Result<Self> {
        for name in [input, output] {
            let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
            ensure!(is_plain, "`{name}` must be a file's name with no folder, such as milk.in");
        }
        ensure!(input != output, "the input file and the output file are both {input}");
        Ok(Self { input: input.to_owned(), output: output.to_owned() })
    }
}

impl Folder {
    /// The files that say more of a folder, in each layout.
    pub const MANIFESTS: [&str; 5] = [
        DESCRIPTION,
        testcase_ac::MANIFEST,
        kattis::MANIFEST,
        polygon::MANIFEST,
        library_checker::MANIFEST,
    ];

    pub fn read(path: &Path) -> Result<Self> {
        let folder = if kattis::is_at(path) {
            kattis::read(path)
        } else if polygon::is_at(path) {
            polygon::read(path)
        } else if library_checker::is_at(path) {
            library_checker::read(path)
        } else {
            testcase_ac::read(path)
        }?;
        Ok(Self {
            description: Some(path.join(DESCRIPTION)).filter(|file| file.is_file()),
            ..folder
        })
    }

    /// The samples' inputs, each with its file.
    pub fn samples(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let paths = self.cases.iter().filter(|case| case.is_sample).map(|case| &case.input);
        paths.map(|path| Ok((path.clone(), read_text(path)?))).collect()
    }

    /// Holds only the samples that belong to a bare description file, and its interactor: without
    /// that, a right solution would fail.
    pub fn beside(description: &Path) -> Result<Self> {
        let dir = description.parent().filter(|dir| !dir.is_empty()).unwrap_or(Path::new("."));
        let files = FileNames::read(dir)?;
        let is_own = description.ends_with("input.spec") || files.description_stems().count() == 1;
        let interactor = files.programs(&["interactor."]).next().filter(|_| is_own);
        Ok(Self {
            cases: cases::of_description(description, dir, &files)?,
            interactor: interactor
                .map(|name| ProgramFile { path: files.path(name), language: None }),
            ..Self::default()
        })
    }

    /// The solutions that some test should fail.
    pub fn rejected(&self) -> impl Iterator<Item = &ProgramFile> {
        let wrong = self.submissions.iter().filter(|own| !own.declared.must.is_empty());
        wrong.map(|own| &own.file)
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

fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    // Only a title is likely to be in another encoding, and it is not used.
    let read: Result<Option<T>, _> =
        serde_saphyr::from_str(&String::from_utf8_lossy(&read_text(path)?));
    Ok(read.with_context(|| format!("cannot read {}", path.display()))?.unwrap_or_default())
}

fn seconds(limit: f64, package: &Path) -> Result<Duration> {
    let is_sensible = limit > 0.0 && limit < 1e6;
    ensure!(is_sensible, "the time limit of {} is not a number of seconds", shown(package));
    Ok(Duration::from_secs_f64(limit))
}

/// Judges that have PyPy set their time limits for it.
fn pypy_if_installed() -> Option<String> {
    which::which("pypy3").ok().map(|_| "pypy3".to_owned())
}
