//! Makes a program of a file that has only a function or a class, as on LeetCode and Programmers.
//!
//! The file's *outline* is matched against the description's signature, which gives a *plan*. The
//! *driver* carries that out: it reads the arguments as JSON, makes the call and prints the answer.
//! No line of the user's moves, so every message points into their own file.

mod braces;
mod cpp;
mod java;
mod javascript;
mod misfit;
mod outline;
mod plan;
mod python;
mod script;
mod tokens;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
pub use cpp::flags_for_own_nodes;

use super::Recipe;
use super::cache::Key;
use super::java::Classes;
use super::neighbours::Neighbours;
use crate::engine::Outcome;
use crate::engine::display::{excerpt, printable};
use crate::input::description::Signature;
use crate::program::language::Shim;
use crate::program::lexer::Comments;
use crate::program::{Program, crashed};
use misfit::Misfit;
use outline::Outline;
use plan::Plan;
use tokens::Token;

const NODE_CLASSES: [&str; 2] = ["ListNode", "TreeNode"];

/// What a driver prints, at the start of a line, before the cause of a failure of its own.
const FAULT: &str = "\nbanrye: cannot make the call: ";

/// How the names of a driver's own files start, in lower case.
const OWN_FILES: &str = "banrye";

pub struct Driver {
    plan: Plan,
    brackets_match: bool,
    pub files: Files,
}

/// Where a function's answer is taken from, if only its own code says.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Answering {
    #[default]
    AsDeclared,
    /// This argument, because it returns nothing.
    InPlace(String),
    /// What it returns, because it has a `return` somewhere.
    Untyped,
}

/// What a driver adds to a build.
#[derive(Default)]
pub struct Files {
    contents: BTreeMap<PathBuf, Vec<u8>>,
    /// What the compiler is given in place of the user's file.
    pub compiled: Vec<String>,
    /// What the runtime starts in place of it.
    pub started: Option<&'static str>,
    /// The text that the compiler sees before the user's.
    pub head: String,
    pub classes: Option<Classes>,
}

/// The user's file, and what is known of it.
struct Solution<'a> {
    recipe: &'a Recipe,
    compiler: &'a Path,
    neighbours: &'a Neighbours,
    tokens: Vec<Token<'a>>,
    outline: Outline,
}

struct Dialect {
    outline: fn(&str, &[Token]) -> Outline,
    files: fn(&Solution, &Plan) -> Result<Files>,
}

impl Dialect {
    fn of(recipe: &Recipe) -> Result<Self> {
        let extension = recipe.file.rsplit('.').next().unwrap_or_default();
        Ok(match (recipe.language.shim, extension) {
            (Some(Shim::Python), _) => Self { outline: python::outline, files: python::files },
            (Some(Shim::Java), _) => Self { outline: java::outline, files: java::files },
            (Some(Shim::C), "cpp" | "cc") => Self { outline: cpp::outline, files: cpp::files },
            (Some(Shim::Node), "js" | "cjs") => {
                Self { outline: javascript::outline, files: javascript::files }
            }
            _ => bail!(
                "cannot call a function in {}: the description starts with `call`, which works \
                 for Python, Java, C++ and JavaScript (.js) files",
                recipe.source.display()
            ),
        })
    }
}

/// Refuses a function in a language that has no driver.
pub fn ensure_language(recipe: &Recipe) -> Result<()> {
    recipe.options.signature.as_ref().map_or(Ok(()), |_| Dialect::of(recipe).map(drop))
}

impl Driver {
    pub fn new(
        recipe: &Recipe,
        signature: &Signature,
        compiler: &Path,
        neighbours: &Neighbours,
    ) -> Result<Self> {
        let dialect = Dialect::of(recipe)?;
        let tokens = tokens::tokens(&recipe.text, Comments::of_file(&recipe.file));
        let outline = (dialect.outline)(&recipe.text, &tokens);
        let brackets_match = tokens::are_balanced(&tokens);
        let plan = Plan::new(&outline, signature)
            .map_err(|misfit| explained(misfit, brackets_match, recipe))?;
        let solution = Solution { recipe, compiler, neighbours, tokens, outline };
        Ok(Self { files: (dialect.files)(&solution, &plan)?, plan, brackets_match })
    }

    pub fn answering(&self) -> Answering {
        let call = &self.plan.first;
        match (call.changes, &call.function.returns) {
            _ if call.described.changes.is_some() || !self.plan.methods.is_empty() => {
                Answering::AsDeclared
            }
            (Some(place), _) => Answering::InPlace(call.described.arguments[place].name.clone()),
            (None, None) => Answering::Untyped,
            (None, Some(_)) => Answering::AsDeclared,
        }
    }

    /// A compiler's complaint without the driver's part in it. If the first error is in the
    /// driver, the file is sound but cannot be called like this.
    pub fn complaint(&self, said: &str, recipe: &Recipe) -> Result<String> {
        let is_own = |line: &str| line.to_ascii_lowercase().starts_with(OWN_FILES);
        let first = said.lines().find_map(|line| line.split_once(" error: "));
        if let Some((_, error)) = first.filter(|(place, _)| is_own(place)) {
            let cause = format!("the call does not compile: {error}");
            let declared = self.plan.calls().map(|call| &call.function);
            let misfit = Misfit::new(cause, &self.plan.first.described, declared);
            return Err(explained(misfit, self.brackets_match, recipe));
        }
        let is_inclusion = |line: &str| line.split_once("from ").is_some_and(|own| is_own(own.1));
        let mut lines: Vec<_> = said.lines().filter(|line| !is_inclusion(line)).collect();
        let (head, indent) = (&self.files.head, " ".repeat(self.files.head.len()));
        // javac quotes the line with the imports in it, and then marks the place.
        for at in 1..lines.len() {
            if !head.is_empty() && lines[at - 1].contains(head) {
                lines[at] = lines[at].strip_prefix(&indent).unwrap_or(lines[at]);
            }
        }
        lines.splice(..0, cpp::advice(said));
        Ok(lines.join("\n").replace(head, ""))
    }
}

fn explained(mut misfit: Misfit, brackets_match: bool, recipe: &Recipe) -> Error {
    if !brackets_match {
        misfit.cause += " (its brackets do not match, which may be why)";
    }
    misfit.in_file(&recipe.source)
}

impl Files {
    fn add(&mut self, name: impl Into<PathBuf>, content: impl Into<Vec<u8>>) {
        self.contents.insert(name.into(), content.into());
    }

    pub fn add_to(&self, key: &mut Key) {
        for (name, content) in &self.contents {
            key.add_all([name]).add(content);
        }
    }

    pub fn write(&self, build: &Path) -> Result<()> {
        for (name, content) in &self.contents {
            let path = build.join(name);
            fs::create_dir_all(path.parent().unwrap_or(build))?;
            fs::write(path, content)?;
        }
        Ok(())
    }
}

impl Program {
    /// Says why the function was not called, if a run failed in the driver and not in the solution.
    pub fn driver_fault(&self, outcome: &Outcome) -> Option<String> {
        self.recipe().options.signature.as_ref().filter(|_| crashed(outcome))?;
        let said = String::from_utf8_lossy(&outcome.stderr_tail);
        let (before, rest) = said.rsplit_once(FAULT)?;
        let (cause, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let report = excerpt(format!("{before}{after}").trim().as_bytes(), None);
        let (file, cause) = (self.source().display(), printable(cause.as_bytes()));
        Some(format!("{file} cannot be called: {cause}\n{report}").trim_end().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_of_a_file_has_an_outline() {
        let source = "#define a a b\nusing b = a a; template<class T> @A(1) class S { public: S(): x{1} {}
            [[z]] a f(const b& x[], int = 1 < 2) -> é; };\n@staticmethod\ndef f(a: 'List[é]', /, *b) -> T:
            '''\n'''; return \\\n 1\ng = lambda: 1\n/** @param {é[]} a */ var h = (a, ...b) => /[/]/
            A.prototype.m = function* n() { return; }; class B { m = a => `\n` }";
        let cuts: Vec<_> = source.char_indices().map(|(at, _)| at).collect();
        let outlines = [python::outline, java::outline, cpp::outline, javascript::outline];
        for (outline, file) in outlines.into_iter().zip(["a.py", "a.java", "a.cpp", "a.js"]) {
            for (&start, &end) in cuts.iter().zip(&cuts[1..]) {
                let gapped = [&source[..start], &source[end..]].concat();
                for part in [&source[..start], &source[start..], &gapped] {
                    outline(part, &tokens::tokens(part, Comments::of_file(file)));
                }
            }
        }
    }
}
