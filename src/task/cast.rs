//! Builds the programs that a command needs, side by side.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Task;
use crate::library::Function;
use crate::problem::folder::{ProgramFile, testlib_dir};
use crate::program::{BuildOptions, Limits, Program, Toolchains};

/// A solution or a reference.
#[derive(Clone)]
pub enum Solver {
    Native(Function),
    Program(Program),
}

impl Solver {
    pub fn program(&self) -> Option<&Program> {
        if let Self::Program(program) = self { Some(program) } else { None }
    }

    pub fn name(&self) -> String {
        self.program()
            .map_or("the built-in solver".into(), |program| program.source().display().to_string())
    }

    pub fn allowance(&self, limits: Limits) -> Limits {
        self.program().map_or(limits, |program| program.allowance(limits))
    }
}

#[derive(Clone, Copy)]
pub struct Needs {
    pub reference: bool,
    pub generators: bool,
    pub validator: bool,
    pub checker: bool,
}

impl Needs {
    pub const ALL: Self =
        Self { reference: true, generators: true, validator: true, checker: true };
    pub const NONE: Self =
        Self { reference: false, generators: false, validator: false, checker: false };
}

pub struct Cast {
    pub solutions: Vec<Solver>,
    pub reference: Option<Solver>,
    pub generators: Vec<Program>,
    /// Each with the file that holds its answer.
    pub single_generators: Vec<(Program, Option<PathBuf>)>,
    pub validator: Option<Program>,
    pub checker: Option<Program>,
}

impl Task {
    /// A solution by its path, in the language that the problem folder gives it, if any.
    pub fn solution(&self, path: &Path) -> ProgramFile {
        let is_same =
            |known: &&ProgramFile| known.path.canonicalize().ok() == path.canonicalize().ok();
        let language = self
            .files
            .references
            .iter()
            .chain(&self.files.rejected)
            .find(is_same)
            .and_then(|known| known.language.clone());
        ProgramFile { path: path.to_owned(), language }
    }

    /// Fails if any program does not build.
    pub fn cast(&self, needs: Needs, solutions: &[ProgramFile]) -> Result<Cast> {
        let (mut cast, solutions) = self.cast_leniently(needs, solutions)?;
        cast.solutions = solutions.into_iter().collect::<Result<_>>()?;
        Ok(cast)
    }

    /// Leaves the solutions to the caller, since one that does not build need not stop the others.
    pub fn cast_leniently(
        &self,
        needs: Needs,
        solutions: &[ProgramFile],
    ) -> Result<(Cast, Vec<Result<Solver>>)> {
        let files = &self.files;
        let singles = files.single_generators.iter().filter(|_| needs.generators);
        let groups: [Vec<&ProgramFile>; 6] = [
            solutions.iter().collect(),
            files.references.iter().take(needs.reference.into()).collect(),
            files.generators.iter().filter(|_| needs.generators).collect(),
            singles.clone().map(|(source, _)| source).collect(),
            files.validator.iter().filter(|_| needs.validator).collect(),
            files.checker.iter().filter(|_| needs.checker).collect(),
        ];
        let mut built = self.build_all(&groups.concat(), solutions.len())?.into_iter();
        let [solutions, rest @ ..] =
            groups.map(|group| built.by_ref().take(group.len()).collect::<Vec<_>>());
        let [reference, generators, single_generators, validator, checker] =
            rest.map(|group| group.into_iter().collect::<Result<Vec<_>>>());

        let native = self
            .builtin
            .as_ref()
            .filter(|_| needs.reference)
            .map(|(_, problem)| Solver::Native(problem.reference.clone()));
        let cast = Cast {
            solutions: Vec::new(),
            reference: reference?.pop().map(Solver::Program).or(native),
            generators: generators?,
            single_generators: single_generators?
                .into_iter()
                .zip(singles.map(|(_, answer)| answer.clone()))
                .collect(),
            validator: validator?.pop(),
            checker: checker?.pop(),
        };
        Ok((cast, solutions.into_iter().map(|built| built.map(Solver::Program)).collect()))
    }

    /// The first `solutions` of the sources are the ones under test.
    fn build_all(
        &self,
        sources: &[&ProgramFile],
        solutions: usize,
    ) -> Result<Vec<Result<Program>>> {
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let toolchains = Toolchains::load()?;
        let build = |index: usize| {
            let source = sources[index];
            let options = BuildOptions {
                language: source.language.clone(),
                include_dirs: testlib_dir(&source.path).into_iter().collect(),
                sanitize: self.overrides.sanitize && index < solutions,
                cold: self.overrides.cold,
            };
            toolchains.build(&source.path, &options).map_err(with_testlib_advice)
        };
        Ok(crate::control::parallel::map(
            sources.len(),
            crate::control::parallel::cores(),
            || (),
            |(), index| build(index),
        ))
    }
}

fn with_testlib_advice(error: anyhow::Error) -> anyhow::Error {
    let said = format!("{error:#}");
    // As GCC and Clang put it.
    if !said.contains("testlib.h: No such file") && !said.contains("'testlib.h' file not found") {
        return error;
    }
    anyhow::anyhow!(
        "{}\nget testlib.h from https://github.com/MikeMirzayanov/testlib and put it beside this file or on the include path, or keep the problem inside its testcase.ac checkout",
        said.trim_end()
    )
}
