//! Reads the problems and turns each mistake into a wrong solution.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

pub const CORRECT: &str = "correct.cpp";
pub const BRUTE: &str = "brute.cpp";
/// The generator that a contestant would write: a few small random values.
pub const SMALL: &str = "small.cpp";

/// A folder with an `input.spec`, a right solution and the mistakes that can be made in it.
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    pub correct: String,
}

/// One of a problem's two lists of mistakes.
#[derive(Clone, Copy)]
pub enum Set {
    /// May be studied while working on the search.
    Open,
    /// Only for a final measurement: tuning on these would leave nothing to test the tuning.
    HeldOut,
}

/// A wrong solution, stated as its difference from the right one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    pub name: String,
    /// What an input needs to show it, such as `size` or `phases`.
    pub kind: String,
    pub why: String,
    /// The reference's file, where it is not the right solution itself.
    pub against: Option<String>,
    #[serde(rename = "edit")]
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    find: String,
    replace: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MistakeFile {
    mistake: Vec<Mistake>,
}

/// Every problem, in order of name.
pub fn problems() -> Result<Vec<Problem>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/mistakes/problems");
    let mut problems = Vec::new();
    for entry in fs::read_dir(&root).with_context(|| format!("cannot list {}", root.display()))? {
        let entry = entry?;
        let folder = entry.path();
        if folder.is_dir() {
            let name = entry.file_name().to_string_lossy().into_owned();
            problems.push(Problem { name, correct: read(&folder.join(CORRECT))?, folder });
        }
    }
    problems.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(problems)
}

impl Problem {
    pub fn mistakes(&self, set: Set) -> Result<Vec<Mistake>> {
        let path = self.folder.join(match set {
            Set::Open => "mistakes.toml",
            Set::HeldOut => "held_out.toml",
        });
        let file: MistakeFile =
            toml::from_str(&read(&path)?).with_context(|| format!("in {}", path.display()))?;
        Ok(file.mistake)
    }
}

impl Mistake {
    /// Makes the edits in order. Each must match exactly once, so that a change to the right
    /// solution cannot quietly move a mistake or undo it.
    pub fn apply(&self, correct: &str) -> Result<String> {
        let mut source = correct.to_owned();
        for Edit { find, replace } in &self.edits {
            let matches = source.matches(find).count();
            ensure!(matches == 1, "{find:?} must occur once in {CORRECT}, not {matches} times");
            source = source.replace(find, replace);
        }
        ensure!(source != correct, "the edits leave {CORRECT} as it is");
        Ok(source)
    }
}

/// Reads a file with LF line ends, so that edits match in a CRLF checkout too.
fn read(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}
