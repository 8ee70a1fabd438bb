//! Reads a problem of Library Checker.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Value;

use super::declared::{CRASHING, SLOW, WRONG};
use super::*;
use crate::program::MB;

pub const MANIFEST: &str = "info.toml";
const MAIN_SOLUTION: &str = "sol/correct.cpp";
const MOST_TESTS_OF_ONE_KIND: usize = 10_000;

#[derive(Deserialize)]
struct Manifest {
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
}

/// So many tests from one generator, or from numbered files.
#[derive(Deserialize)]
struct Tests {
    name: String,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    /// Whether it is linked with a grader.
    function: bool,
}

pub fn is_at(root: &Path) -> bool {
    root.join(MANIFEST).is_file() && root.join(MAIN_SOLUTION).is_file()
}

pub fn read(root: &Path) -> Result<Folder> {
    let path = root.join(MANIFEST);
    let text = read_text(&path)?;
    let read = || of_manifest(root, toml::from_slice(&text)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn of_manifest(root: &Path, manifest: Manifest) -> Result<Folder> {
    let program = |name: &str| ProgramFile {
        path: root.join(name),
        language: name.ends_with(".cpp").then(|| "cpp17".to_owned()),
    };
    let checkout = root.canonicalize()?;
    let common = checkout.ancestors().map(|above| above.join("common")).find(|dir| dir.is_dir());
    let mut package = Package {
        include_dirs: Vec::from_iter(common),
        header: Some(("params.h", header(&manifest.params)?)),
        ..Package::default()
    };
    let main = program(MAIN_SOLUTION);
    let mut folder = Folder {
        references: vec![main.clone()],
        submissions: vec![Submission { file: main, declared: Declared::default() }],
        validators: vec![program(manifest.verifier.as_deref().unwrap_or("verifier.cpp"))],
        checker: Some(program(manifest.checker.as_deref().unwrap_or("checker.cpp"))),
        time_limit: Some(seconds(manifest.timelimit, root)?),
        memory_limit: Some(1024 * MB),
        ..Folder::default()
    };
    for solution in &manifest.solutions {
        let file = program(&format!("sol/{}", solution.name));
        if solution.function {
            let parts = [format!("sol/{}", solution.name), "grader/grader.cpp".to_owned()];
            let includes =
                parts.map(|part| format!("#include \"{}\"\n", checkout.join(part).display()));
            package.wrapped.push((file.path.clone(), includes.concat()));
            package.include_dirs.push(root.join("grader"));
        }
        folder.submissions.push(Submission { file, declared: solution.declared()? });
    }
    for Tests { name: file, number } in &manifest.tests {
        ensure!(
            *number <= MOST_TESTS_OF_ONE_KIND,
            "{file} has over {MOST_TESTS_OF_ONE_KIND} tests"
        );
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        for index in 0..*number {
            let name = format!("{stem}_{index:02}");
            if extension == "in" {
                folder.cases.push(Stored::at(root.join(format!("gen/{name}.in"))));
            } else {
                let (generator, args) = (program(&format!("gen/{file}")), vec![index.to_string()]);
                folder.scripted.push(Scripted { name, generator, args, answer: None });
            }
        }
    }
    Ok(Folder { package: Some(package), ..folder })
}

/// The header from which the problem's programs take its bounds.
fn header(params: &toml::Table) -> Result<String> {
    let mut header = String::new();
    for (name, value) in params {
        match value {
            Value::Integer(number) => writeln!(header, "#define {name} (long long){number}"),
            Value::Float(number) => writeln!(header, "#define {name} {number:?}"),
            Value::String(text) => writeln!(header, "#define {name} \"{text}\""),
            _ => bail!("the parameter {name} is neither a number nor a text"),
        }?;
    }
    Ok(header)
}

impl Solution {
    fn declared(&self) -> Result<Declared> {
        let must = match self.expect.as_deref() {
            None | Some("AC") => &[],
            Some("WA") => WRONG,
            Some("TLE") => SLOW,
            Some("RE") => CRASHING,
            Some(other) => bail!("{} expects {other}, which is no verdict", self.name),
        };
        let allowed = [(self.allow_wa, WRONG), (self.allow_tle, SLOW), (self.allow_re, CRASHING)];
        let may = allowed.map(|(is_allowed, verdicts)| if is_allowed { verdicts } else { &[] });
        Ok(Declared::new(must, &may))
    }
}
