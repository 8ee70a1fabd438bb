//! Checked builds: the same source again, with sanitizers, overflow checks and a trace.

mod report;
mod trace;
mod uninitialised;

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};
use std::thread::JoinHandle;

use anyhow::Result;
pub(super) use report::{STACK_OVERFLOW, sanitizer_did_not_start};

use super::build::Fill;
use super::{Job, Outcome, Program, Runner, ensure_not_cancelled};
use crate::engine::{Checks, Inspection, Start, locked};

/// The checked builds of one program. Each is made when it is first wanted.
#[derive(Debug, Default)]
pub(super) struct CheckedBuilds {
    patterned: OnceLock<Option<Program>>,
    zeroed: OnceLock<Option<Program>>,
    background: Mutex<Option<JoinHandle<()>>>,
    /// Whether one build has given two outputs for one input, so that no difference proves anything.
    is_erratic: AtomicBool,
}

impl Program {
    pub fn checks(&self) -> Checks {
        self.recipe().language.checks()
    }

    /// Whether an inspection would not have to wait for a build. The first call starts that.
    pub fn is_ready_to_inspect(&self) -> bool {
        let builds = self.checked_builds();
        if builds.patterned.get().is_some() {
            return true;
        }
        locked(&builds.background).get_or_insert_with(|| {
            let program = self.clone();
            std::thread::spawn(move || {
                program.checked(Fill::Pattern);
            })
        });
        false
    }

    /// Returns once no compiler is at work in the background. [`cancel`](super::cancel) hastens that.
    pub fn wait_for_builds(&self) {
        let background = locked(&self.checked_builds().background).take();
        background.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn checked(&self, fill: Fill) -> Option<&Program> {
        let builds = self.checked_builds();
        let build = || {
            let recipe = self.recipe().checked(fill);
            match recipe.build() {
                Ok(build) => Some(Program::new(recipe, build)),
                Err(_) => self.go_unchecked("it does not build with sanitizers"),
            }
        };
        let cell = if fill == Fill::Pattern { &builds.patterned } else { &builds.zeroed };
        cell.get_or_init(build).as_ref()
    }

    /// A toolchain without sanitizers leaves a failure unexplained, but no less real.
    fn go_unchecked<T>(&self, why: &str) -> Option<T> {
        ensure_not_cancelled().ok()?;
        let file = self.source().display();
        self.notice(format!("{file} was not checked for undefined behaviour, because {why}."));
        None
    }
}

/// Runs a program's checked build, for one worker.
pub struct Inspector {
    program: Program,
    runner: Option<Runner>,
}

impl Inspector {
    pub fn new(program: &Program) -> Self {
        Self { program: program.clone(), runner: None }
    }

    /// `usual` is what the usual build printed for this job, if it ran to its end. Only a cold run
    /// is sure to find each fault's line.
    pub fn inspect(&mut self, job: &Job, usual: Option<&[u8]>, start: Start) -> Result<Inspection> {
        let program = &self.program;
        let checked = (program.checks() != Checks::None).then(|| program.checked(Fill::Pattern));
        let Some(checked) = checked.flatten() else {
            return ensure_not_cancelled().map(|()| Inspection::default());
        };
        let runner = self.runner.get_or_insert_with(|| checked.runner());
        let outcome = if start == Start::Cold { runner.run_cold(job) } else { runner.run(job) }?;
        let (said, trace) = trace::split(&outcome.stderr_tail);
        let said = String::from_utf8_lossy(said);
        if sanitizer_did_not_start(&said) {
            let nothing = program.go_unchecked("sanitizers do not start on this system");
            return Ok(nothing.unwrap_or_default());
        }
        let mut faults = report::faults(program, &said);
        if uninitialised::is_suspected(&faults, &outcome, usual)
            && let Some(read) = uninitialised::prove(program, job, &outcome)?
        {
            faults.insert(0, read);
        }
        Ok(Inspection { faults, trace })
    }
}

/// What two checked runs must share to count as alike.
fn behaviour(program: &Program, outcome: &Outcome) -> impl PartialEq + use<> {
    let faults = report::faults(program, &String::from_utf8_lossy(&outcome.stderr_tail));
    let sites: Vec<String> = faults.into_iter().map(|fault| fault.site).collect();
    (outcome.ending, outcome.stdout.clone(), sites)
}
