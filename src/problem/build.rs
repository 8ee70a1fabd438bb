//! Builds the programs of a task that a command needs.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use tempfile::TempDir;

use super::folder::{Folder, Package, ProgramFile, testlib_dir};
use super::{Needs, Overrides, Task, checktestdata};
use crate::engine::parallel;
use crate::input::description::Signature;
use crate::program::{BuildOptions, Program, Toolchains};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solution,
    Reference,
    Generator,
    /// A generator of fixed tests.
    Script,
    Validator,
    /// A validator whose reads can be watched. In a batch, one that allows no such build gets a plain one.
    TracedValidator,
    Checker,
    Interactor,
}

pub struct Builder {
    pub toolchains: Toolchains,
    options: BuildOptions,
    /// The files that a package expects to be made. Checked builds need them later too.
    made: Option<(TempDir, Vec<(PathBuf, PathBuf)>)>,
}

/// Programs that have been built, or have failed to be.
#[derive(Default)]
pub struct Batch(Vec<(Role, Result<Program>)>);

impl Batch {
    pub fn take(&mut self, role: Role) -> Vec<Result<Program>> {
        self.0.extract_if(.., |built| built.0 == role).map(|built| built.1).collect()
    }

    pub fn take_all(&mut self, role: Role) -> Result<Vec<Program>> {
        self.take(role).into_iter().collect()
    }
}

impl Task {
    /// Each program that the command needs, with the slowest to build among the first.
    pub(super) fn wanted<'a>(
        &'a self,
        needs: Needs,
        solutions: &'a [ProgramFile],
    ) -> Vec<(Role, &'a ProgramFile)> {
        let files = &self.files;
        let mut scripts: Vec<_> = files.scripted.iter().map(|test| &test.generator).collect();
        scripts.sort_by_key(|file| &file.path);
        scripts.dedup();
        let validators =
            files.validators.iter().filter(|file| !checktestdata::is_script(&file.path));
        let validator =
            if self.lacks_description(needs) { Role::TracedValidator } else { Role::Validator };
        let solves = needs.reference || !solutions.is_empty();
        let groups: [(Role, bool, Vec<&ProgramFile>); 7] = [
            (Role::Solution, true, solutions.iter().collect()),
            (Role::Reference, needs.reference, files.references.iter().take(1).collect()),
            (validator, needs.validator, validators.collect()),
            (Role::Generator, needs.generators, files.generators.iter().collect()),
            (Role::Script, needs.scripted, scripts),
            (Role::Checker, needs.checker, files.checker.iter().collect()),
            (Role::Interactor, solves, files.interactor.iter().collect()),
        ];
        let needed = groups.into_iter().filter(|(_, is_needed, _)| *is_needed);
        needed
            .flat_map(|(role, _, files)| files.into_iter().map(move |file| (role, file)))
            .collect()
    }

    pub(super) fn lacks_description(&self, needs: Needs) -> bool {
        needs.description && self.description.is_none() && self.overrides.generator.is_none()
    }
}

impl Builder {
    pub fn new(
        files: &Folder,
        overrides: &Overrides,
        signature: Option<&Signature>,
    ) -> Result<Self> {
        let package = files.package.as_ref();
        let toolchains = match overrides.site.as_deref().or(files.site) {
            Some(site) => Toolchains::load()?.for_site(site)?,
            None => Toolchains::load()?,
        };
        let mut options = BuildOptions {
            include_dirs: overrides.include_dirs.clone(),
            defines: overrides.defines.clone(),
            signature: signature.cloned(),
            watched: overrides.lasting.watched.clone(),
            cold: overrides.cold,
            ..BuildOptions::default()
        };
        options
            .include_dirs
            .extend(package.iter().flat_map(|package| package.include_dirs.clone()));
        let made = package.filter(|package| package.header.is_some());
        let made = made.map(|package| make_files(package, &mut options)).transpose()?;
        Ok(Self { toolchains, options, made })
    }

    /// Builds side by side.
    pub fn batch(&self, wanted: &[(Role, &ProgramFile)]) -> Batch {
        Batch(parallel::map(wanted.len(), parallel::cores(), |index| {
            let (role, file) = wanted[index];
            match (role, self.build(file, role)) {
                (Role::TracedValidator, Err(_)) => {
                    (Role::Validator, self.build(file, Role::Validator))
                }
                (Role::TracedValidator, traced) => (Role::Validator, traced),
                other => other,
            }
        }))
    }

    pub fn build(&self, file: &ProgramFile, role: Role) -> Result<Program> {
        let mut options = BuildOptions { language: file.language.clone(), ..self.options.clone() };
        options.include_dirs.extend(testlib_dir(&file.path));
        options.traces_reads = role == Role::TracedValidator;
        if !matches!(role, Role::Solution | Role::Reference) {
            (options.signature, options.defines) = Default::default();
        }
        let mut wrappers = self.made.iter().flat_map(|(_, wrappers)| wrappers);
        let source =
            wrappers.find(|(inner, _)| *inner == file.path).map_or(&file.path, |(_, outer)| outer);
        self.toolchains.build(source, &options).map_err(with_header_advice)
    }
}

/// Writes them into a folder of their own, so that the package stays as it is.
fn make_files(
    package: &Package,
    options: &mut BuildOptions,
) -> Result<(TempDir, Vec<(PathBuf, PathBuf)>)> {
    let folder = tempfile::Builder::new().prefix("banrye-").tempdir()?;
    // Programs in subfolders ask for `../params.h` and `../../params.h`.
    let deepest = folder.path().join("1/2");
    fs::create_dir_all(&deepest)?;
    options.include_dirs.extend(deepest.ancestors().take(3).map(PathBuf::from));
    package.header.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
    let mut wrappers = Vec::new();
    for (inner, text) in &package.wrapped {
        let outer = folder.path().join(inner.file_name().unwrap_or_default());
        fs::write(&outer, text)?;
        wrappers.push((inner.clone(), outer));
    }
    Ok((folder, wrappers))
}

fn with_header_advice(error: anyhow::Error) -> anyhow::Error {
    let said = format!("{error:#}");
    // As GCC and Clang put it.
    let lacks = |line: &&str| {
        line.contains("fatal error: ")
            && (line.contains(": No such file") || line.contains("' file not found"))
    };
    let advice = match said.lines().find(lacks) {
        Some(line) if line.contains("testlib.h") => {
            "get testlib.h from https://github.com/MikeMirzayanov/testlib and put it beside this file or on the include path, or keep the problem inside its testcase.ac checkout"
        }
        Some(_) => "name the folder that has this header with -I DIR",
        None => return error,
    };
    anyhow!("{}\n{advice}", said.trim_end())
}
