//! A built program, and what its runners have learnt about it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use super::build::{Build, Recipe};
use super::job::MB;
use super::language::{Allowance, Mode};
use super::process::Launch;
use super::{Diagnosis, Ending, Job, Limits, Outcome, Runner, explain};

/// The deepest stack that the JVM accepts.
const MAX_STACK: u64 = 1024 * MB;

/// A limit against which a few megabytes matter.
const TIGHT_MEMORY: u64 = 16 * MB;

/// Code that has been compiled just in time has smaller frames than it has in a cold run. With
/// this much less stack it overflows first, and its shim then asks for a cold run.
const WARM_STACK_DIVISOR: u64 = 16;

/// Sanitizers' own use of time and memory must not count against the program.
const SANITIZER_ALLOWANCE: Allowance =
    Allowance { time_factor: 5, extra_ms: 1000, memory_factor: 4, extra_mb: 512 };

/// A built program. Clones share the build and the ladder of warm modes.
#[derive(Clone, Debug)]
pub struct Program(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    recipe: Recipe,
    build: Build,
    /// How many of the build's warm modes have been given up.
    rung: AtomicUsize,
}

impl Program {
    pub(super) fn new(recipe: Recipe, build: Build) -> Self {
        Self(Arc::new(Shared { recipe, build, rung: AtomicUsize::new(0) }))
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

    /// Looks for the reason why the program goes wrong on `input`: a local file that it still
    /// reads, or what sanitizers and overflow checks find. It may have to build it again.
    pub fn explain(&self, input: &[u8], limits: Limits) -> Result<Option<Diagnosis>> {
        explain::explain(self, &Job::new(input, limits))
    }

    pub(super) fn recipe(&self) -> &Recipe {
        &self.0.recipe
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

    /// The job as it is really run.
    pub(super) fn adjusted<'a>(&self, job: &Job<'a>) -> Job<'a> {
        let sanitized = self.0.recipe.options.sanitize;
        Job {
            limits: if sanitized { SANITIZER_ALLOWANCE.apply(job.limits) } else { job.limits },
            ..*job
        }
    }

    /// How to start the program for `job`, cold or under its shim.
    pub(super) fn launch(&self, job: &Job, warm: bool) -> Launch {
        let Shared { recipe, build, .. } = &*self.0;
        let stack = job.limits.memory.clamp(8 * MB, MAX_STACK);
        // A runtime that counts its own stack must stop before the system's runs out.
        let counted_stack = if warm { stack / WARM_STACK_DIVISOR } else { stack - MB };
        let mut values = if warm { &build.warm } else { &build.cold }.clone();
        values.set("memory_mb", (job.limits.memory / MB).clamp(16, 1 << 20).to_string());
        values.set("stack_kb", (counted_stack / 1024).to_string());

        let mut command = recipe.language.run.expand(&values);
        command.extend(job.args.iter().map(OsString::from));
        // The watch enforces the output limit; this bounds a flood between two of its looks.
        let file_size = job.limits.output.saturating_add(1).clamp(64 * MB, i64::MAX as u64);
        let launch = Launch::new(command, &recipe.language.env);
        let exact_memory = job.limits.memory <= TIGHT_MEMORY;
        Launch { stack: Some(stack), file_size: Some(file_size), exact_memory, ..launch }
    }

    /// Reads a crash in the user's fixed: their file's name, and their verdict for a runtime whose
    /// heap is capped at the memory limit, which crashes instead of passing it.
    pub(super) fn interpret(&self, mut outcome: Outcome) -> Outcome {
        let Shared { recipe, build, .. } = &*self.0;
        if let Ending::Exit(_) | Ending::Signal(_) = outcome.ending {
            let said = String::from_utf8_lossy(&outcome.stderr_tail);
            if recipe.language.out_of_memory.as_ref().is_some_and(|sign| said.contains(sign)) {
                outcome.ending = Ending::MemoryLimit;
            }
            if let Some(copy) = build.source_copy.as_ref().filter(|copy| said.contains(*copy)) {
                outcome.stderr_tail = said.replace(copy, &recipe.source.to_string_lossy()).into();
            }
        }
        outcome
    }
}
