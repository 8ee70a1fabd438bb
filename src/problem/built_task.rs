//! A task with its programs built: all that the engine needs of a problem.

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};

use super::Task;
use super::build::{Builder, Role};
use super::folder::{Convention, Package, ProgramFile};
use super::package::GUESS_ORIGIN;
use super::roles::{self, *};
use super::validators::Validators;
use crate::engine::compare::{Comparison, Returned, Scaling, Spacing};
use crate::engine::panel::{Minutes, Panel};
use crate::engine::sources::Source;
use crate::engine::stored::{Loader, Provenance};
use crate::engine::{Check, Checks, Inspecting, Setup, Solver, Stage, Validator};
use crate::library::RustSolver;
use crate::program::{self, Limits, Program, Site, Toolchains};

const GUESSED: &str =
    "New cases only look like the package's small tests. An input.spec would reach further.";

/// A solution or a reference.
#[derive(Clone)]
pub enum Runnable {
    BuiltIn(RustSolver),
    Program(Program),
    /// All of the task's solutions, tried against each other.
    Panel(Minutes),
}

/// Which of a problem's programs a command runs.
#[derive(Clone, Copy)]
pub struct Needs {
    pub reference: bool,
    pub generators: bool,
    /// The generators of fixed tests.
    pub scripted: bool,
    pub validator: bool,
    pub checker: bool,
    /// One that is derived from the validator, if the problem has no other.
    pub description: bool,
}

impl Needs {
    pub const ALL: Self = Self {
        reference: true,
        generators: true,
        scripted: true,
        validator: true,
        checker: true,
        description: true,
    };
    pub const NONE: Self = Self {
        reference: false,
        generators: false,
        scripted: false,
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
    scripts: Vec<Program>,
    pub(super) validators: Validators,
    checker: Option<Juror>,
    interactor: Option<Juror>,
    pub(super) builder: Option<Builder>,
    observer: Box<dyn Fn(Stage) + Sync>,
}

impl Task {
    /// Builds the programs, and works out what the problem leaves unsaid.
    pub fn build(
        self,
        needs: Needs,
        solutions: &[ProgramFile],
        observer: Box<dyn Fn(Stage) + Sync>,
    ) -> Result<BuiltTask> {
        let (files, wanted) = (&self.files, self.wanted(needs, solutions));
        let has_work = !wanted.is_empty() || self.overrides.site.is_some();
        let builder =
            has_work.then(|| Builder::new(files, &self.overrides, self.signature())).transpose()?;
        let mut batch = builder.as_ref().map(|builder| builder.batch(&wanted)).unwrap_or_default();

        let built_in = self.builtin.as_ref().filter(|_| needs.reference);
        let built_in = built_in.map(|(_, problem)| Runnable::BuiltIn(problem.reference.clone()));
        let spare = files.references.iter().skip(1).map(|file| (file.clone(), OnceLock::new()));
        let juror = |program, named: &Option<_>| match named {
            Some(_) => Juror { program, convention: Convention::Testlib, flags: Vec::new() },
            None => Juror { program, convention: files.convention, flags: files.flags.clone() },
        };
        let mut built = BuiltTask {
            comparison: self
                .comparison(builder.as_ref().map(|builder| builder.toolchains.site()))?,
            solutions: batch.take(Role::Solution),
            reference: batch.take_all(Role::Reference)?.pop().map(Runnable::Program).or(built_in),
            spare_references: spare.collect(),
            generators: batch.take_all(Role::Generator)?,
            scripts: batch.take_all(Role::Script)?,
            validators: match needs.validator {
                true => Validators::of(&self, batch.take(Role::Validator))?,
                false => Validators::default(),
            },
            checker: batch
                .take_all(Role::Checker)?
                .pop()
                .map(|own| juror(own, &self.overrides.checker)),
            interactor: batch
                .take_all(Role::Interactor)?
                .pop()
                .map(|own| juror(own, &self.overrides.interactor)),
            builder,
            observer,
            task: self,
        };
        if let Some(Runnable::Program(reference)) = &built.reference {
            built
                .solutions
                .iter()
                .flatten()
                .try_for_each(|own| own.ensure_answers_like(reference))?;
        }
        if let Some(traced) = built.validators.programs().find(|program| program.traces_reads()) {
            built.observe(Stage::Describing);
            built.task.derive_description(traced)?;
        }
        if built.task.files.package.is_some() && built.task.lacks_description(needs) {
            built.guess_description()?;
        }
        if built.solutions.iter().any(Result::is_ok) {
            built.measure_time_limit()?;
        }
        Ok(built)
    }

    /// The package's or the site's, with what the user has asked for in its place.
    fn comparison(&self, site: Option<&Site>) -> Result<Comparison> {
        let asked = &self.overrides;
        // A site hands decimals and free order to a checker, which reads tokens.
        let is_plain = asked.tolerance.is_none() && asked.unordered.is_none();
        let spacing = site.filter(|_| is_plain).and_then(|site| site.compare.as_deref());
        let spacing = spacing
            .map_or(Ok(Spacing::Auto), str::parse)
            .map_err(|why| anyhow!("the site's `compare`: {why}"))?;
        let ignore_case = site.is_some_and(|site| site.ignore_case);
        let own = self.files.package.as_ref().and_then(|package| package.comparison);
        let usual = own.unwrap_or(Comparison { spacing, ignore_case, ..Comparison::default() });
        Ok(Comparison {
            spacing: asked.spacing.unwrap_or(usual.spacing),
            ignore_case: asked.ignore_case || usual.ignore_case,
            unordered: asked.unordered,
            tolerance: asked.tolerance.or(usual.tolerance),
            scaling: if asked.tolerance.is_some() { Scaling::Either } else { usual.scaling },
            json: self.signature().map(|called| match called.methods.is_empty() {
                true => Returned::Once,
                false => Returned::ByEachCall,
            }),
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
            Runnable::Panel(minutes) => {
                let programs = self.solutions.iter().flatten().cloned().map(Runnable::Program);
                let members = programs.map(|member| self.solver(&member)).collect();
                Box::new(Panel::new(members, self.comparison, minutes.clone(), is_reference))
            }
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
                let standby = is_reference.then(|| self.task.overrides.lasting.reference.clone());
                Box::new(SolverProgram::new(program, limits, channel, standby.unwrap_or_default()))
            }
        }
    }

    /// Makes the solutions each other's reference, and returns them as one.
    pub fn convene(&mut self) -> Runnable {
        // Nobody is blamed, so there is nobody to clear.
        self.task.overrides.trusts_reference = true;
        self.reference.insert(Runnable::Panel(Minutes::default())).clone()
    }

    pub fn minutes(&self) -> Option<&Minutes> {
        if let Some(Runnable::Panel(minutes)) = &self.reference { Some(minutes) } else { None }
    }

    pub fn has_panel(&self) -> bool {
        self.minutes().is_some()
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    /// Whether the description rests on a package's tests alone.
    pub fn is_guessed(&self) -> bool {
        self.task.is_derived()
            && self.task.description.as_ref().is_some_and(|own| own.syntax().origin == GUESS_ORIGIN)
    }

    pub fn can_generate(&self) -> bool {
        self.task.own_generator().is_some() || !self.generators.is_empty()
    }

    /// Reads the samples, the fixtures and the problem's other tests.
    pub fn load_stored(&self, loader: &mut Loader) -> Result<()> {
        let files = &self.task.files;
        if files.output_only {
            loader.add("no input".into(), Vec::new(), None, Provenance::Sample)?;
        }
        // A reference that the user brings is tried on the answers, as anywhere else.
        let is_jurys = files.package.is_some() && self.task.overrides.reference.is_none();
        let provenance = |is_sample| match is_sample {
            _ if is_jurys => Provenance::Jury,
            true => Provenance::Sample,
            false => Provenance::Problem,
        };
        // Solutions that are their own reference are held to an answer file, not tried on it.
        loader.believes_answers = self.has_panel();
        let (samples, others): (Vec<_>, Vec<_>) =
            files.cases.iter().partition(|case| case.is_sample);
        samples.iter().try_for_each(|case| loader.add_file(case, provenance(true)))?;
        // After an edit, what failed before is the likeliest to fail.
        for case in self.task.fixtures.list()? {
            loader.add_file(&case, Provenance::Fixture)?;
        }
        others.iter().try_for_each(|case| loader.add_file(case, provenance(false)))?;
        for test in files.scripted.iter().filter(|_| !self.scripts.is_empty()) {
            let script = self.scripts.iter().find(|built| built.source() == test.generator.path);
            let input = roles::run_once(script.context("a generator was not built")?, &test.args)?;
            loader.add(test.name.clone(), input, test.answer.as_deref(), provenance(false))?;
        }
        Ok(())
    }

    pub fn toolchains(&self) -> Option<&Toolchains> {
        self.builder.as_ref().map(|builder| &builder.toolchains)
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
            .chain(self.validators.programs())
            .chain(self.checker.iter().chain(&self.interactor).map(|juror| &juror.program));
        let programs = self.solutions.iter().flatten().chain(reference).chain(spare).chain(helpers);
        let mut notices: std::collections::BTreeSet<_> =
            programs.flat_map(Program::notices).collect();
        notices.extend(match self.is_guessed() {
            true => Some(GUESSED.to_owned()),
            false => self.task.doubts(),
        });
        notices.extend(self.validators.notices.clone());
        let left_out = self.task.files.package.iter().flat_map(Package::left_out);
        notices.extend(left_out.map(|why| format!("Left out: {why}.")));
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
            let build = || self.builder.as_ref()?.build(file, Role::Reference).ok();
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
        self.validators.instance()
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
