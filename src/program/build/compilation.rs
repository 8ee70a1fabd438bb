//! Fills the folder of a build that the cache does not have.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};

use super::driver::{self, Driver};
use super::neighbours::Neighbours;
use super::{Recipe, java, precompiled, tool};
use crate::engine::display::printable;
use crate::program::language::Shim;
use crate::program::words::Placeholders;
use crate::program::{Ending, Outcome};

/// How many lines of a compiler's complaint are shown. The first error is the one that matters.
const ERROR_LINES: usize = 40;

/// A file that exists in a build that was linked without its `link` flags and its shim.
pub const PLAIN_LINK: &str = "plain-link";

/// A file with what the compiler said of a checked build.
pub const WARNINGS: &str = "warnings";

pub struct Compilation<'a> {
    pub recipe: &'a Recipe,
    pub compiler: &'a Path,
    pub neighbours: Neighbours,
    pub driver: Option<Driver>,
}

impl Compilation<'_> {
    pub fn run(&self, folder: &Path, mut values: Placeholders) -> Result<()> {
        let Self { recipe, compiler, neighbours, driver } = self;
        let (language, files) = (&recipe.language, driver.as_ref().map(|driver| &driver.files));
        recipe.write_source(folder)?;
        neighbours.copy_into(folder, recipe, compiler)?;
        if let Some(files) = files {
            files.write(folder)?;
            values.set_all("file", &files.compiled);
        }
        if language.shim == Some(Shim::Node) {
            // Or else a package.json above the cache would decide what kind of module it is.
            fs::write(folder.join("package.json"), "{}")?;
        }
        if language.compile.is_empty() {
            return Ok(());
        }
        values.set("build", folder);
        let text = files.map_or(&recipe.text, |files| &files.head);
        let header = precompiled::header_for(text, recipe, &values, compiler)?;
        if let Some(header) = &header {
            values.extend("includes", ["-include".into(), header.folder.join(precompiled::HEADER)]);
        }
        if self.is_java() && recipe.is_sanitized() {
            values.extend("file", [java::add_overflow_source(folder)?]);
        }
        let outcome = self.compile(folder, values)?;
        if outcome.ending != Ending::Success {
            return Err(self.complaint(&outcome, folder));
        }
        if recipe.is_sanitized() {
            fs::write(folder.join(WARNINGS), &outcome.stdout)?;
        }
        if self.is_java() && recipe.is_sanitized() {
            java::check_overflows(folder, &recipe.file)?;
        }
        if self.is_java() {
            let known = files.and_then(|files| files.classes.clone());
            java::finish(folder, &recipe.file, &neighbours.paths(), known)
                .with_context(|| format!("cannot run {}", recipe.source.display()))?;
        }
        Ok(())
    }

    fn is_java(&self) -> bool {
        self.recipe.language.shim == Some(Shim::Java)
    }

    /// Runs the compiler, and again for each failure that has a remedy.
    fn compile(&self, folder: &Path, mut values: Placeholders) -> Result<Outcome> {
        let failed = |outcome: &Outcome| outcome.ending != Ending::Success;
        let mut outcome = self.attempt(folder, &values)?;
        let own_nodes = driver::flags_for_own_nodes(&String::from_utf8_lossy(&outcome.stdout));
        if self.driver.is_some() && !own_nodes.is_empty() {
            values.extend("includes", own_nodes);
            outcome = self.attempt(folder, &values)?;
        }
        // There may be no static libraries here, or the program may clash with the shim.
        if failed(&outcome) && blames_linker(&outcome) {
            values.set_all("link", None::<&str>);
            fs::write(folder.join(PLAIN_LINK), "")?;
            outcome = self.attempt(folder, &values)?;
        }
        // Only now, so that a neighbour takes the place of no standard class without need.
        if failed(&outcome) && self.is_java() && !self.neighbours.paths().is_empty() {
            values.extend("file", self.neighbours.paths());
            outcome = self.attempt(folder, &values)?;
        }
        Ok(outcome)
    }

    fn attempt(&self, folder: &Path, values: &Placeholders) -> Result<Outcome> {
        let (recipe, language) = (self.recipe, &self.recipe.language);
        let run = |values| tool::run(language.compile.expand(values), folder, &language.env);
        if !recipe.is_sanitized() || language.fill.is_empty() {
            return run(values);
        }
        let mut filled = values.clone();
        filled.extend("sanitize", recipe.fill_flags());
        // GCC can fill variables only from version 12 on.
        let outcome = run(&filled)?;
        if outcome.ending == Ending::Success { Ok(outcome) } else { run(values) }
    }

    /// The start of what the compiler said, in terms of the user's own file.
    fn complaint(&self, outcome: &Outcome, folder: &Path) -> Error {
        let Recipe { source, file, .. } = self.recipe;
        let mut said =
            String::from_utf8_lossy(&outcome.stdout).replace(&format!("{}/", folder.display()), "");
        if let Some(driver) = &self.driver {
            said = match driver.complaint(&said, self.recipe) {
                Ok(said) => said,
                Err(misfit) => return misfit,
            };
        }
        said = match said.is_empty() {
            true => format!("the compiler ended with {}", outcome.ending),
            false => said.replace(file, &source.to_string_lossy()),
        };
        anyhow!("{} does not compile:\n{}", source.display(), first_lines(&said))
    }
}

pub fn first_lines(said: &str) -> String {
    let mut lines: Vec<_> = said.trim_end().lines().take(ERROR_LINES + 1).collect();
    if let Some(more) = lines.get_mut(ERROR_LINES) {
        *more = "...";
    }
    printable(lines.join("\n").as_bytes())
}

fn blames_linker(outcome: &Outcome) -> bool {
    let said = String::from_utf8_lossy(&outcome.stdout);
    ["ld returned", "linker command failed", "linking with", "specify -static"]
        .iter()
        .any(|sign| said.contains(sign))
}
