//! The validators of a task, which are programs or Checktestdata scripts.

use anyhow::{Result, anyhow};

use super::Task;
use super::checktestdata::{self, Script};
use super::folder::Convention;
use super::roles::{Juror, ValidatorProgram};
use crate::engine::fixture::read_text;
use crate::engine::{Input, Start, Validator};
use crate::program::{self, Program};

#[derive(Default)]
pub struct Validators {
    all: Vec<Source>,
    /// Why some of a package's are not used.
    pub notices: Vec<String>,
}

enum Source {
    Program(Juror),
    Script(Script),
}

impl Source {
    fn validator(&self) -> Box<dyn Validator + '_> {
        match self {
            Self::Program(juror) => Box::new(ValidatorProgram::new(juror)),
            Self::Script(script) => Box::new(script.validator()),
        }
    }
}

impl Validators {
    /// A package's tests can be judged without its validators, so there a broken one is no error.
    pub fn of(task: &Task, programs: Vec<Result<Program>>) -> Result<Self> {
        let package = task.files.package.as_ref().filter(|_| task.overrides.validator.is_none());
        let (convention, flags) = match package {
            Some(package) => (task.files.convention, package.validator_flags.clone()),
            None => (Convention::Testlib, Vec::new()),
        };
        let paths = task.files.validators.iter().map(|file| &file.path);
        let scripts = paths.filter(|path| checktestdata::is_script(path));
        let as_juror =
            |program| Source::Program(Juror { program, convention, flags: flags.clone() });
        let sources = (scripts.map(|path| Script::read(path).map(Source::Script)))
            .chain(programs.into_iter().map(|built| built.map(as_juror)));
        let Some(package) = package else {
            return Ok(Self { all: sources.collect::<Result<_>>()?, notices: Vec::new() });
        };
        let (mut all, mut troubles) = (Vec::new(), package.unusable_validators.clone());
        for source in sources {
            match source.and_then(|source| try_on_first_test(task, source)) {
                Ok(source) => all.push(source),
                Err(error) if program::cancelled() => return Err(error),
                Err(error) => troubles.push(format!("{error:#}")),
            }
        }
        // The rest would let invalid inputs through, unless a description keeps those out.
        let is_unsafe = !troubles.is_empty() && task.description.is_none();
        let result =
            if is_unsafe { "so only the package's tests are run" } else { "so it is left out" };
        let notice = |why: String| {
            format!(
                "A validator cannot be used, {result}: {}",
                why.lines().next().unwrap_or_default()
            )
        };
        all.retain(|_| !is_unsafe);
        Ok(Self { all, notices: troubles.into_iter().map(notice).collect() })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.all.iter().filter_map(|source| match source {
            Source::Program(juror) => Some(&juror.program),
            Source::Script(_) => None,
        })
    }

    pub fn instance(&self) -> Option<Box<dyn Validator + '_>> {
        let each: Vec<_> = self.all.iter().map(Source::validator).collect();
        (!each.is_empty()).then(|| Box::new(each) as _)
    }
}

/// One that is for Python 2, or wants arguments that it does not get, refuses everything.
fn try_on_first_test(task: &Task, source: Source) -> Result<Source> {
    let Some(test) = task.files.cases.first() else { return Ok(source) };
    let input = Input::read(read_text(&test.input)?, None)?;
    let objection = source.validator().objection(&input, Start::Cold)?;
    let last_line = objection.as_deref().and_then(|said| said.lines().last());
    last_line.map_or(Ok(source), |said| Err(anyhow!("it refuses {}: {said}", test.input.display())))
}

impl Validator for Vec<Box<dyn Validator + '_>> {
    fn objection(&mut self, input: &Input, start: Start) -> Result<Option<String>> {
        self.iter_mut().find_map(|one| one.objection(input, start).transpose()).transpose()
    }
}
