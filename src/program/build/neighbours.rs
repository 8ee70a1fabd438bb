//! The user's own modules and classes beside a source, which are copied into its build.
//!
//! A folder of solutions often holds a `queue.py` or a `Stack.java` that is no library, so the
//! standard library always comes first.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::cache::{Key, files_below};
use super::{Recipe, source, tool};
use crate::program::language::Shim;
use crate::program::lexer::{self, Comments};

/// Prints those of its arguments that are modules of the standard library.
const STANDARD_MODULES: &str =
    "import importlib.util, sys; print(*filter(importlib.util.find_spec, sys.argv[1:]))";

/// What Node tries after a name that is required.
const NODE_ENDINGS: [&str; 5] = ["", ".js", ".cjs", ".json", "/index.js"];

/// Files as they were saved, by their paths from the source's folder.
#[derive(Debug, Default)]
pub struct Neighbours(BTreeMap<PathBuf, Vec<u8>>);

impl Neighbours {
    /// Every file that the source may use, directly or through another.
    pub fn find(recipe: &Recipe) -> Result<Self> {
        let folder = recipe.folder()?;
        let mut found = BTreeMap::new();
        let mut pending = vec![(PathBuf::new(), recipe.text.clone())];
        while let Some((user, text)) = pending.pop() {
            let named = match recipe.language.shim {
                Some(Shim::Python) => python_modules(&text, &folder),
                Some(Shim::Node) => node_modules(&text, &user),
                Some(Shim::Java) => java_classes(&text, &recipe.text),
                _ => Vec::new(),
            };
            for path in named {
                let is_source = recipe.source.file_name() == Some(path.as_os_str());
                if !is_source
                    && path != Path::new(&recipe.file)
                    && !found.contains_key(&path)
                    && folder.join(&path).is_file()
                    && let Ok(saved) = recipe.read(&folder.join(&path))
                {
                    pending.push((path.clone(), source::decode(&saved)));
                    found.insert(path, saved);
                }
            }
        }
        Ok(Self(found))
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.0.keys().map(PathBuf::as_path).collect()
    }

    pub fn add_to(&self, key: &mut Key) {
        for (path, saved) in &self.0 {
            key.add_all([path]).add(saved);
        }
    }

    pub fn copy_into(&self, build: &Path, recipe: &Recipe, interpreter: &Path) -> Result<()> {
        let mut standard = String::new();
        if recipe.language.shim == Some(Shim::Python) && !self.0.is_empty() {
            let mut command = vec![interpreter.into()];
            command.extend(["-I", "-S", "-c", STANDARD_MODULES].map(OsString::from));
            command.extend(self.0.keys().map(|path| top_module(path).into()));
            let said = tool::run(command, build, &recipe.language.env)?.stdout;
            standard = String::from_utf8_lossy_owned(said);
        }
        for (path, saved) in &self.0 {
            if !standard.split_whitespace().any(|module| module == top_module(path)) {
                let copy = build.join(path);
                fs::create_dir_all(copy.parent().unwrap_or(build))?;
                fs::write(copy, source::for_compiler(saved, &source::decode(saved)))?;
            }
        }
        Ok(())
    }
}

fn top_module(path: &Path) -> String {
    path.to_string_lossy().split(['/', '.']).next().unwrap_or_default().to_owned()
}

/// A module or a whole package for each word on a line that imports.
fn python_modules(text: &str, folder: &Path) -> Vec<PathBuf> {
    let imports = |word| matches!(word, "import" | "__import__" | "import_module");
    let code = text.lines().filter_map(|line| line.split('#').next());
    let mut paths = Vec::new();
    for name in code.filter(|line| lexer::words(line).any(imports)).flat_map(lexer::words) {
        paths.push(format!("{name}.py").into());
        for file in files_below(&folder.join(name)).unwrap_or_default() {
            if file.extension().is_some_and(|extension| extension == "py") {
                paths.extend(file.strip_prefix(folder).map(Path::to_owned));
            }
        }
    }
    paths
}

/// The files that the quoted relative paths in the file `user` may stand for.
fn node_modules(text: &str, user: &Path) -> Vec<PathBuf> {
    let pieces = lexer::pieces(text, Comments::SLASHES);
    let mut paths = Vec::new();
    for (before, name) in pieces.iter().zip(pieces.iter().skip(1)) {
        let loads = matches!(lexer::words(before.text).last(), Some("require" | "import" | "from"));
        if loads && name.quoted && name.text.starts_with('.') {
            let named = NODE_ENDINGS.map(|ending| format!("{}{ending}", name.text));
            paths.extend(named.iter().filter_map(|name| resolved(user, name)));
        }
    }
    paths
}

/// Where `name` leads from the file `user`, unless that is outside the source's folder.
fn resolved(user: &Path, name: &str) -> Option<PathBuf> {
    let mut path = user.parent().unwrap_or(user).to_owned();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir => path = path.parent()?.to_owned(),
            _ => {}
        }
    }
    Some(path)
}

/// A file for each name that neither this text nor the main source declares.
fn java_classes(text: &str, main_source: &str) -> Vec<PathBuf> {
    let mut names: BTreeSet<_> = code_words(text).into_iter().collect();
    for pair in [text, main_source].map(code_words).concat().windows(2) {
        if matches!(pair[0], "class" | "interface" | "enum" | "record") {
            names.remove(pair[1]);
        }
    }
    names.iter().map(|name| format!("{name}.java").into()).collect()
}

fn code_words(text: &str) -> Vec<&str> {
    let code = lexer::pieces(text, Comments::SLASHES).into_iter().filter(|piece| !piece.quoted);
    code.flat_map(|piece| lexer::words(piece.text)).collect()
}
