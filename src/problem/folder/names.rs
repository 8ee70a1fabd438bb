//! Tells programs and cases by their names from the other files that gather in a folder.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::engine::fixture::visible_files;

/// Users can add languages, so a program is any file that is not known to be something else.
const NOT_PROGRAMS: [&[&str]; 3] = [
    &["in", "out", "ans", "txt", "md", "log", "spec", "json", "yaml", "yml", "toml", "pdf", "zip"],
    &["bak", "orig", "rej", "old", "save", "swp", "swo", "tmp"],
    &["h", "hpp", "gch", "o", "obj", "class", "pyc", "pdb", "hi"],
];
/// The extensions of a built program, the empty one included.
const BUILT: [&str; 3] = ["", "exe", "jar"];

/// The files of a folder, by name.
pub struct FileNames(BTreeMap<String, PathBuf>);

impl FileNames {
    pub fn read(dir: &Path) -> io::Result<Self> {
        let named = |path: PathBuf| Some((path.file_name()?.to_string_lossy().into_owned(), path));
        Ok(Self(visible_files(dir)?.into_iter().filter_map(named).collect()))
    }

    /// The path of a listed file.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0[name].clone()
    }

    pub fn find(&self, name: &str) -> Option<PathBuf> {
        self.0.get(name).cloned()
    }

    /// The names of the programs that start with one of `prefixes`. A prefix that ends in a dot
    /// also fits a name without an extension.
    pub fn programs(&self, prefixes: &[&str]) -> impl Iterator<Item = &str> {
        self.names().filter(|name| {
            prefixes.iter().any(|prefix| format!("{name}.").starts_with(prefix))
                && (self.is_source(name) || self.is_executable_without_source(name))
        })
    }

    /// Every source file, whatever its name.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.names().filter(|name| self.is_source(name)).map(|name| self.path(name)).collect()
    }

    /// The files that are named like inputs, with `sample_2` before `sample_10`.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut names: Vec<_> = self.names().filter(|name| is_input(name)).collect();
        names.sort_by_cached_key(|name| (name.replace(char::is_numeric, ""), name.len()));
        names.into_iter().map(|name| self.path(name)).collect()
    }

    /// The names of the descriptions, without `.spec`.
    pub fn description_stems(&self) -> impl Iterator<Item = &str> {
        let parts = self.names().map(split);
        parts.filter(|(_, extension)| extension.eq_ignore_ascii_case("spec")).map(|(stem, _)| stem)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(|name| !name.ends_with(['~', '#']))
    }

    fn is_source(&self, name: &str) -> bool {
        let (stem, extension) = split(name);
        let is_made_from_another = stem.contains('.') && self.0.contains_key(stem);
        extension.starts_with(char::is_alphabetic)
            && !is_made_from_another
            && !BUILT.contains(&extension)
            && !NOT_PROGRAMS.iter().any(|group| group.contains(&extension))
    }

    /// An executable beside its source is only a build of it, and may be out of date.
    fn is_executable_without_source(&self, name: &str) -> bool {
        let (stem, extension) = split(name);
        BUILT.contains(&extension)
            && is_executable(&self.0[name])
            && !self.names().any(|other| split(other).0 == stem && self.is_source(other))
    }
}

fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn is_executable(path: &Path) -> bool {
    use rustix::fs::{Access, access};
    access(path, Access::EXEC_OK).is_ok()
}

/// Accepts `a.in`, `a.in.txt`, `a.in.3`, `testcase3` and `testcase3.txt`.
fn is_input(name: &str) -> bool {
    let (stem, extension) = split(name);
    let is_plain = matches!(extension, "" | "txt") || extension.starts_with(char::is_numeric);
    let inner = split(stem).1;
    let is_answer = matches!(inner, "out" | "ans");
    extension == "in" || is_plain && (inner == "in" || name.starts_with("testcase") && !is_answer)
}
