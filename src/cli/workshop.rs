//! What every command that runs programs sets up: the builds, progress, Ctrl-C and the engine.

use std::ops::Deref;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::interrupt;
use super::output::warn;
use super::progress::{Spinner, with_spinner};
use crate::engine::display::printable;
use crate::engine::stored::{Loader, Test};
use crate::engine::{Clock, Engine, Judge, Stage};
use crate::problem::folder::ProgramFile;
use crate::problem::{BuiltTask, Needs, Runnable, Task};

/// When it is dropped, it says which checks were weakened, however the command ends.
pub struct Workshop {
    built: BuiltTask,
    pub progress: Spinner,
    began: Instant,
}

impl Workshop {
    pub fn open(task: Task, needs: Needs, solutions: &[ProgramFile]) -> Result<Self> {
        interrupt::listen()?;
        let progress = Spinner::new();
        progress.say(|| "compiling".to_owned());
        let shown = progress.clone();
        let built = task.build(needs, solutions, Box::new(move |stage| observe(&shown, stage)))?;
        Ok(Self { built, progress, began: Instant::now() })
    }

    /// The solutions, all of which must have been built.
    pub fn solutions(&mut self) -> Result<Vec<Runnable>> {
        let solutions = &mut self.built.solutions;
        if let Some(broken) = solutions.iter().position(Result::is_err) {
            solutions.remove(broken)?;
        }
        Ok(solutions.iter().flatten().cloned().map(Runnable::Program).collect())
    }

    /// Goes on without the solutions that did not build, and says so.
    pub fn leave_out_unbuilt(&mut self) {
        for error in
            self.built.solutions.extract_if(.., |built| built.is_err()).filter_map(Result::err)
        {
            let why = format!("{error:#}");
            self.progress.pause(|| {
                warn(format_args!(
                    "Left out: {}",
                    printable(why.lines().next().unwrap_or_default().as_bytes())
                ))
            });
        }
    }

    pub fn convene(&mut self) -> Runnable {
        self.built.convene()
    }

    pub fn engine(&self) -> Engine<'_> {
        let engine = Engine::new(&self.built, self, self.task.generator.as_ref());
        let overrides = &self.task.overrides;
        engine.trusting(overrides.trusts_reference).inspecting(overrides.inspecting)
    }

    pub fn ensure_something_to_run(&self, stored: &[Test]) -> Result<()> {
        let Task { name, description, files, .. } = &self.task;
        ensure!(
            !stored.is_empty() || description.is_some() || !files.generators.is_empty(),
            "there is nothing to run: {name} has no input.spec, generator or stored case\nname a description, or give a --generator"
        );
        Ok(())
    }

    /// The stored cases, and why each stale fixture was left out.
    pub fn stored<'a>(&'a self, engine: &'a Engine<'a>) -> Result<(Vec<Test>, Vec<String>)> {
        let advice = |answer: &[u8], printed: &[u8]| match self
            .comparison
            .option_that_accepts(answer, printed)
        {
            _ if self.task.files.checker.is_some() => String::new(),
            Some(option) => format!("\nif both are right, give {option}"),
            None => "\nif several answers are right, give a --checker".to_owned(),
        };
        let mut judge = Judge::new(engine);
        let mut loader = Loader::new(&mut judge, self.task.description.as_ref());
        loader.advice = &advice;
        self.load_stored(&mut loader)?;
        loader.stale.iter().for_each(|why| {
            self.progress.pause(|| {
                warn(format_args!(
                    "stale fixture, left out: {why}\n  if it is wrong, delete its .in and .out"
                ))
            })
        });
        Ok((loader.tests, loader.stale))
    }
}

fn observe(progress: &Spinner, stage: Stage) {
    match stage {
        Stage::Running(name) => progress.say(|| format!("running {name}")),
        Stage::Searched { cases } if cases < 64 || cases % 64 == 0 => {
            progress.say(|| format!("searching: {cases} cases"));
        }
        Stage::Searched { .. } => {}
        Stage::Failing(input) => {
            interrupt::allow_a_moment(true);
            progress.say(|| format!("shrinking: {} values so far", input.size()));
        }
        Stage::Describing => {
            progress.say(|| "reading the input's form from the validator".to_owned())
        }
        Stage::Timing => {
            progress.say(|| "timing the accepted solutions; --time-limit skips this".to_owned())
        }
        Stage::Inspecting => progress.say(|| "looking for undefined behaviour".to_owned()),
        Stage::Doubting => progress.say(|| "checking the reference".to_owned()),
        Stage::Settled => interrupt::allow_a_moment(false),
    }
}

impl Deref for Workshop {
    type Target = BuiltTask;

    fn deref(&self) -> &BuiltTask {
        &self.built
    }
}

impl Clock for Workshop {
    fn now(&self) -> Duration {
        self.began.elapsed()
    }

    fn is_interrupted(&self) -> bool {
        interrupt::is_stopping()
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        self.progress.finish();
        self.notices().iter().for_each(warn);
        if let Some(toolchains) = self.toolchains().filter(|toolchains| toolchains.has_chores()) {
            with_spinner("precompiling headers, so that the next runs are quicker", || {
                toolchains.do_chores()
            });
        }
        self.stop_building();
    }
}
