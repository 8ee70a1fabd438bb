//! A built program, and what its runners have learnt about it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use super::budget::Budget;
use super::build::{Answering, Build, Recipe};
use super::checked::CheckedBuilds;
use super::job::{MB, in_megabytes};
use super::language::Mode;
use super::process::{Chamber, Launch};
use super::{Ending, Job, Limits, Outcome, Runner, crashed, setup};
use crate::engine::locked;

/// A limit against which a few megabytes matter.
const TIGHT_MEMORY: u64 = 16 * MB;

/// A built program. Clones share the build, the ladder of warm modes and the notices.
#[derive(Clone, Debug)]
pub struct Program(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    recipe: Recipe,
    build: Build,
    /// How many of the build's warm modes have been given up.
    rung: AtomicUsize,
    notices: Mutex<Vec<String>>,
    checked: CheckedBuilds,
}

impl Program {
    pub(super) fn new(recipe: Recipe, build: Build) -> Self {
        let notices = Mutex::new(build.notices.clone());
        let (rung, checked) = Default::default();
        Self(Arc::new(Shared { recipe, build, rung, notices, checked }))
    }

    /// The file, as the user named it.
    pub fn source(&self) -> &Path {
        &self.0.recipe.source
    }

    /// A problem's limits, with what a judge adds for this program's language.
    pub fn allowance(&self, limits: Limits) -> Limits {
        self.0.recipe.language.allowance.apply(limits)
    }

    /// A runner for one worker. It starts no process until its first job.
    pub fn runner(&self) -> Runner {
        Runner::new(self.clone())
    }

    /// Says why a cold run's failure is the fault of this machine or of how the program is set up,
    /// and what to do about it. `None` means that the failure is the program's own.
    pub fn hindrance(&self, job: &Job, outcome: &Outcome) -> Result<Option<String>> {
        setup::fault(self, job, outcome)
    }

    #[cfg(test)]
    pub fn setup_fault(
        &self,
        input: &[u8],
        limits: Limits,
        outcome: &Outcome,
    ) -> Result<Option<String>> {
        setup::fault(self, &Job::new(input, limits), outcome)
    }

    /// Fails if the reference answers in an argument, and this function may be meant to as well.
    pub fn ensure_answers_like(&self, reference: &Self) -> Result<()> {
        let ways = (&self.0.build.answering, &reference.0.build.answering);
        let (Answering::Untyped, Answering::InPlace(name)) = ways else { return Ok(()) };
        bail!(
            "{} returns a value, but {} answers in `{name}`\nif the problem wants it changed in place, add `changes {name}` to the `call`; if not, let the reference return it",
            self.source().display(),
            reference.source().display()
        )
    }

    /// Says what to do, if `text` shows that the source was read in the wrong encoding.
    pub fn misreading(&self, text: &[u8]) -> Option<String> {
        setup::misreading(self, text)
    }

    /// One sentence for each fallback that has weakened a check so far. Those about the machine
    /// are the same for every program.
    pub fn notices(&self) -> Vec<String> {
        locked(&self.0.notices).clone()
    }

    /// Whether it was built so that its reads can be watched.
    pub fn traces_reads(&self) -> bool {
        self.0.recipe.options.traces_reads
    }

    /// The text that `compute` works out from this program and some inputs, kept in the build cache.
    pub fn remembered(
        &self,
        inputs: &[&[u8]],
        compute: impl FnMut() -> Result<String>,
    ) -> Result<String> {
        self.0.recipe.remembered(&self.0.build, inputs, compute)
    }

    pub(super) fn is_same_build(&self, other: &Self) -> bool {
        self.0.build.folders().eq(other.0.build.folders())
            && self.0.recipe.language.run.0 == other.0.recipe.language.run.0
    }

    pub(super) fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    pub(super) fn checked_builds(&self) -> &CheckedBuilds {
        &self.0.checked
    }

    pub(super) fn warnings(&self) -> &str {
        &self.0.build.warnings
    }

    /// The fastest warm mode that is still trusted.
    pub(super) fn mode(&self) -> Option<Mode> {
        self.0.build.ladder.get(self.0.rung.load(Ordering::Relaxed)).copied()
    }

    /// Gives up `mode` for every runner. Two that find the same fault take one step, not two.
    pub(super) fn step_down_from(&self, mode: Mode) {
        if let Some(rung) = self.0.build.ladder.iter().position(|&own| own == mode) {
            self.0.rung.fetch_max(rung + 1, Ordering::Relaxed);
        }
    }

    pub(super) fn budget(&self, limits: Limits) -> Budget {
        let recipe = self.recipe();
        Budget::new(&recipe.language, recipe.is_sanitized(), limits)
    }

    /// The job with the limits that its process is held to.
    pub(super) fn enforced<'a>(&self, job: &Job<'a>) -> Job<'a> {
        Job { limits: self.budget(job.limits).enforced, ..*job }
    }

    /// Adds to the [`notices`](Self::notices).
    pub fn notice(&self, sentence: String) {
        let mut notices = locked(&self.0.notices);
        if !notices.contains(&sentence) {
            notices.push(sentence);
        }
    }

    /// How to start the program for `job`, cold or under its shim.
    pub(super) fn launch(&self, job: &Job, warm: bool) -> Launch {
        let Shared { recipe, build, .. } = &*self.0;
        let budget = self.budget(job.limits);
        if let Some(stack) = budget.lowered_stack() {
            self.notice(format!(
                "This system's hard limit (`ulimit -Hs`) keeps the stack to {}, so recursion \
                 cannot go as deep as on a judge.",
                in_megabytes(stack)
            ));
        }
        let mut values = if warm { &build.warm } else { &build.cold }.clone();
        budget.fill(&mut values, warm);

        let mut command = recipe.language.run.expand(&values);
        command.extend(job.args.iter().map(OsString::from));
        // The watch enforces the output limit; this bounds a flood between two of its looks.
        let file_size = job.limits.output.saturating_add(1).clamp(64 * MB, i64::MAX as u64);
        let mut launch = Launch::new(command, &recipe.language.env);
        if warm && recipe.is_sanitized() {
            // Looking up the lines of a report takes a hundred times as long as a warm run.
            for options in ["ASAN_OPTIONS", "UBSAN_OPTIONS"] {
                launch.env.entry(options.into()).or_default().push_str(":symbolize=0");
            }
        }
        let exact_memory = budget.enforced.memory <= TIGHT_MEMORY;
        Launch { stack: Some(budget.stack), file_size: Some(file_size), exact_memory, ..launch }
    }

    /// Runs a job in a new process.
    pub(super) fn run_in(&self, chamber: &mut Chamber, job: &Job) -> Result<Outcome> {
        let outcome = chamber.run(&self.launch(job, false), &self.enforced(job))?;
        Ok(self.interpret(outcome))
    }

    /// Reads a crash in the user's terms: their file's name, and their verdict for a runtime whose
    /// heap is capped at the memory limit, which crashes instead of passing it.
    pub(super) fn interpret(&self, mut outcome: Outcome) -> Outcome {
        let Shared { recipe, build, .. } = &*self.0;
        if crashed(&outcome) {
            let mut said = String::from_utf8_lossy_owned(outcome.stderr_tail);
            if recipe.language.out_of_memory.as_ref().is_some_and(|sign| said.contains(sign)) {
                outcome.ending = Ending::MemoryLimit;
            }
            for (copy, original) in &build.copies {
                said = said.replace(&*copy.to_string_lossy(), &original.to_string_lossy());
            }
            outcome.stderr_tail = said.into();
        }
        outcome
    }
}
