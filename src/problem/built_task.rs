//! A task with its programs built: all that the engine needs of a problem.

use std::sync::OnceLock;

use anyhow::{Result, anyhow};

use super::folder::{ProgramFile, testlib_dir};
use super::roles::{self, *};
use super::{Task, derive};
use crate::engine::compare::{Comparison, Returned, Spacing};
use crate::engine::sources::Source;
use crate::engine::stored::{Loader, Provenance};
use crate::engine::{Check, Checks, Inspecting, Setup, Solver, Stage, Validator, parallel};
use crate::library::RustSolver;
use crate::program::{self, BuildOptions, Limits, Program, Toolchains};

/// A solution or a reference.
#[derive(Clone)]
pub enum Runnable {
    BuiltIn(RustSolver),
    Program(Program),
}

/// Which of a problem's programs a command runs.
#[derive(Clone, Copy)]
pub struct Needs {
    pub reference: bool,
    pub generators: bool,
    pub validator: bool,
    pub checker: bool,
    /// One that is derived from the validator, if the problem has no other.
    pub description: bool,
}

impl Needs {
    pub const ALL: Self = Self {
        reference: true,
        generators: true,
        validator: true,
        checker: true,
        description: true,
    };
    pub const NONE: Self = Self {
        reference: false,
        generators: false,
        validator: false,
        checker: false,
        description: false,
    };
}

pub struct BuiltTask {
    pub task: Task,
    pub comparison: Comparison,
    /// One that does not build need not stop the others.
    pub solutions: Vec<Result<Program>>,
    reference: Option<Runnable>,
    /// The folder's other references, which are built only when a second opinion is wanted.
    spare_references: Vec<(ProgramFile, OnceLock<Option<Program>>)>,
    generators: Vec<Program>,
    single_generators: Vec<Program>,
    validator: Option<Program>,
    checker: Option<Juror>,
    interactor: Option<Juror>,
    toolchains: Option<Toolchains>,
    observer: Box<dyn Fn(Stage) + Sync>,
}

impl Task {
    /// Builds the programs side by side.
    pub fn build(
        mut self,
        needs: Needs,
        solutions: &[ProgramFile],
        observer: Box<dyn Fn(Stage) + Sync>,
    ) -> Result<BuiltTask> {
        let files = &self.files;
        let groups: [Vec<&ProgramFile>; 7] = [
            solutions.iter().collect(),
            files.references.iter().take(needs.reference.into()).collect(),
            files.generators.iter().filter(|_| needs.generators).collect(),
            files
                .single_generators
                .iter()
                .filter(|_| needs.generators)
                .map(|(file, _)| file)
                .collect(),
            files.validator.iter().filter(|_| needs.validator).collect(),
            files.checker.iter().filter(|_| needs.checker).collect(),
            files.interactor.iter().filter(|_| needs.reference || !solutions.is_empty()).collect(),
        ];
        let (all, solvers) = (groups.concat(), groups[0].len() + groups[1].len());
        let derives =
            needs.description && self.description.is_none() && self.overrides.generator.is_none();
        let needs_toolchains = !all.is_empty() || self.overrides.site.is_some();
        let toolchains = needs_toolchains.then(|| self.toolchains()).transpose()?;
        let built = toolchains.iter().flat_map(|toolchains| {
            parallel::map(all.len(), parallel::cores(), |index| {
                let traced =
                    || derive::build_traced(toolchains, all[index], self.overrides.cold).ok();
                let is_source = derives && files.validator.as_ref() == Some(all[index]);
                let plain = || self.build_one(toolchains, all[index], index < solvers);
                is_source.then(traced).flatten().map_or_else(plain, Ok)
            })
        });
        let mut built = built.collect::<Vec<_>>().into_iter();
        let [solutions, rest @ ..] =
            groups.map(|group| built.by_ref().take(group.len()).collect::<Vec<_>>());
        let [reference, generators, single_generators, validator, checker, interactor] =
            rest.map(|group| group.into_iter().collect::<Result<Vec<_>>>());

        let built_in = self.builtin.as_ref().filter(|_| needs.reference);
        let built_in = built_in.map(|(_, problem)| Runnable::BuiltIn(problem.reference.clone()));
        let spare =
            files.references.iter().skip(1).map(|file| (file.clone(), OnceLock::new())).collect();
        let (convention, flags) = (files.convention, files.flags.clone());
        let juror = |program| Juror { program, convention, flags: flags.clone() };
        let validator = validator?.pop();
        if let Some(traced) = validator.as_ref().filter(|program| program.traces_reads()) {
            observer(Stage::Describing);
            self.derive_description(traced)?;
        }
        Ok(BuiltTask {
            comparison: self.comparison(toolchains.as_ref())?,
            solutions,
            reference: reference?.pop().map(Runnable::Program).or(built_in),
            spare_references: spare,
            generators: generators?,
            single_generators: single_generators?,
            validator,
            checker: checker?.pop().map(juror),
            interactor: interactor?.pop().map(juror),
            toolchains,
            observer,
            task: self,
        })
    }

    fn toolchains(&self) -> Result<Toolchains> {
        match self.overrides.site.as_deref().or(self.files.site) {
            Some(site) => Toolchains::load()?.for_site(site),
            None => Toolchains::load(),
        }
    }

    fn build_one(
        &self,
        toolchains: &Toolchains,
        file: &ProgramFile,
        solves: bool,
    ) -> Result<Program> {
        let signature = self.description.as_ref().and_then(|own| own.signature());
        let own_dirs = self.overrides.include_dirs.iter().cloned();
        let options = BuildOptions {
            language: file.language.clone(),
            include_dirs: own_dirs.chain(testlib_dir(&file.path)).collect(),
            defines: self.overrides.defines.clone(),
            signature: signature.filter(|_| solves).cloned(),
            cold: self.overrides.cold,
            traces_reads: false,
        };
        toolchains.build(&file.path, &options).map_err(with_testlib_advice)
    }

    /// The site's, with what the user has asked for in its place.
    fn comparison(&self, toolchains: Option<&Toolchains>) -> Result<Comparison> {
        let (site, asked) = (toolchains.map(Toolchains::site), &self.overrides);
        // A site hands decimals and free order to a checker, which reads tokens.
        let is_plain = asked.tolerance.is_none() && asked.unordered.is_none();
        let usual = site.filter(|_| is_plain).and_then(|site| site.compare.as_deref());
        let usual = usual
            .map_or(Ok(Spacing::Auto), str::parse)
            .map_err(|why| anyhow!("the site's `compare`: {why}"))?;
        let signature = self.description.as_ref().and_then(|own| own.signature());
        Ok(Comparison {
            json: signature.map(|called| match called.methods.is_empty() {
                true => Returned::Once,
                false => Returned::ByEachCall,
            }),
            spacing: asked.spacing.unwrap_or(usual),
            ignore_case: asked.ignore_case || site.is_some_and(|site| site.ignore_case),
            unordered: asked.unordered,
            tolerance: asked.tolerance,
            ..Comparison::default()
        })
    }
}

impl BuiltTask {
    /// A solution under the task's limits: the user's as they are, the problem's with the language's allowance.
    pub fn solver(&self, solution: &Runnable) -> Box<dyn Solver> {
        let (limits, overrides) = (self.task.limits(), &self.task.overrides);
        self.instance(solution, false, |allowed| Limits {
            time: overrides.time_limit.unwrap_or(allowed.time),
            memory: overrides.memory_limit.unwrap_or(allowed.memory),
            ..limits
        })
    }

    fn instance(
        &self,
        runnable: &Runnable,
        is_reference: bool,
        limits: impl Fn(Limits) -> Limits,
    ) -> Box<dyn Solver> {
        match runnable {
            Runnable::BuiltIn(function) => Box::new(function.inline(self.task.limits().time, None)),
            Runnable::Program(program) => {
                let channel = match (&self.interactor, self.task.files.named_files.clone()) {
                    (Some(juror), _) => Channel::Interactor(Box::new(Interactor::new(
                        juror,
                        self.checker.is_some(),
                    ))),
                    (None, Some(names)) => Channel::Files { names, or_streams: is_reference },
                    (None, None) => Channel::Streams,
                };
                let limits = limits(program.allowance(self.task.limits()));
                Box::new(SolverProgram::new(program, limits, channel))
            }
        }
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub fn can_generate(&self) -> bool {
        self.task.own_generator().is_some() || !self.generators.is_empty()
    }

    /// Reads the samples, the problem's other tests and the fixtures.
    pub fn load_stored(&self, loader: &mut Loader) -> Result<()> {
        let files = &self.task.files;
        if files.output_only {
            loader.add("no input".into(), Vec::new(), None, Provenance::Sample)?;
        }
        for case in &files.cases {
            loader.add_file(
                case,
                if case.is_sample { Provenance::Sample } else { Provenance::Problem },
            )?;
        }
        for (generator, (_, answer)) in self.single_generators.iter().zip(&files.single_generators)
        {
            let input = roles::run_once(generator)?;
            loader.add(roles::name(generator), input, answer.as_deref(), Provenance::Problem)?;
        }
        self.task
            .fixtures
            .list()?
            .iter()
            .try_for_each(|case| loader.add_file(case, Provenance::Fixture))
    }

    /// Stops the compilers that are still at work in the background. Nothing can run after this.
    pub fn stop_building(&self) {
        program::cancel();
        self.solutions.iter().flatten().for_each(Program::wait_for_builds);
    }

    /// Each fallback that has weakened a check, once.
    pub fn notices(&self) -> Vec<String> {
        let reference = match &self.reference {
            Some(Runnable::Program(program)) => Some(program),
            _ => None,
        };
        let spare = self.spare_references.iter().filter_map(|(_, built)| built.get()?.as_ref());
        let helpers = self
            .generators
            .iter()
            .chain(&self.validator)
            .chain(self.checker.iter().chain(&self.interactor).map(|juror| &juror.program));
        let programs = self.solutions.iter().flatten().chain(reference).chain(spare).chain(helpers);
        let mut notices: std::collections::BTreeSet<_> =
            programs.flat_map(Program::notices).collect();
        notices.extend(self.task.doubts());
        let is_asked = self.task.overrides.inspecting == Inspecting::Always;
        for solution in self.solutions.iter().flatten() {
            if is_asked && solution.checks() == Checks::None {
                let file = roles::name(solution);
                notices.insert(format!(
                    "{file} runs without sanitizers, because there are none for it."
                ));
            }
        }
        notices.into_iter().collect()
    }
}

impl Setup for BuiltTask {
    fn reference(&self, index: usize) -> Option<Box<dyn Solver + '_>> {
        let spare = self.spare_references.iter().filter_map(|(file, built)| {
            let build = || self.task.build_one(self.toolchains.as_ref()?, file, true).ok();
            built.get_or_init(build).clone().map(Runnable::Program)
        });
        let reference = self.reference.clone().into_iter().chain(spare).nth(index);
        let reference = reference.filter(|_| self.has_reference())?;
        Some(
            self.instance(&reference, true, |allowed| Limits {
                time: allowed.time,
                ..roles::GENEROUS
            }),
        )
    }

    fn check(&self) -> Option<Box<dyn Check + '_>> {
        match &self.checker {
            Some(checker) => Some(Box::new(CheckerProgram::new(checker))),
            None if self.interactor.is_some() => Some(Box::new(LeftToInteractor)),
            None if self.task.lacks_checker() => None,
            None => Some(Box::new(self.comparison)),
        }
    }

    fn checks_answers(&self) -> bool {
        self.checker.is_some()
            || self.interactor.is_some()
            || (self.has_reference() && !self.task.lacks_checker())
    }

    fn validator(&self) -> Option<Box<dyn Validator + '_>> {
        Some(Box::new(ValidatorProgram::new(self.validator.as_ref()?)))
    }

    fn generators(&self) -> Vec<Box<dyn Source + '_>> {
        // Together they get as much time as the description's classes of sizes.
        let share = 16.0 / self.generators.len() as f64;
        let new = |program| {
            Box::new(GeneratorProgram::new(program, &self.task, share)) as Box<dyn Source>
        };
        self.generators.iter().map(new).collect()
    }

    fn observe(&self, stage: Stage) {
        (self.observer)(stage);
    }
}

pub fn with_testlib_advice(error: anyhow::Error) -> anyhow::Error {
    let said = format!("{error:#}");
    // As GCC and Clang put it.
    if !said.contains("testlib.h: No such file") && !said.contains("'testlib.h' file not found") {
        return error;
    }
    anyhow!(
        "{}\nget testlib.h from https://github.com/MikeMirzayanov/testlib and put it beside this file or on the include path, or keep the problem inside its testcase.ac checkout",
        said.trim_end()
    )
}
