//! Builds programs and runs them as a judge would.
//!
//! [`Toolchains`] turns a source file into a [`Program`], and each worker runs jobs on its own
//! [`Runner`]. A *cold* run is a new process, and is the truth. A *warm* run reuses a process
//! that a small shim puts back in its starting state; the runner compares the two as it goes.

mod arithmetic;
mod budget;
mod build;
mod built;
mod checked;
mod config;
mod constants;
mod job;
mod language;
mod lexer;
mod process;
mod runner;
mod setup;
mod spot_check;
#[cfg(test)]
mod tests;
mod warm;
mod watched;
mod words;

use std::sync::atomic::{AtomicBool, Ordering};

pub use build::{BuildOptions, Toolchains};
pub use built::Program;
pub use checked::Inspector;
pub use config::Site;
pub use job::{AnswerFile, Job, Limits, MB};
pub use runner::{Partner, Runner, Standby};
pub use watched::Watched;

pub use crate::engine::{Diagnosis, Ending, Outcome};

static CANCELLED: AtomicBool = AtomicBool::new(false);

/// Ends every build and run in flight with an error, and all later ones until [`resume`].
pub fn cancel() {
    CANCELLED.store(true, Ordering::Relaxed);
}

pub fn resume() {
    CANCELLED.store(false, Ordering::Relaxed);
}

/// Whether [`cancel`] has been called.
pub fn cancelled() -> bool {
    CANCELLED.load(Ordering::Relaxed)
}

/// What this process has used so far.
pub fn own_cpu_time() -> std::time::Duration {
    let used = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    used.try_into().unwrap_or_default()
}

fn ensure_not_cancelled() -> anyhow::Result<()> {
    anyhow::ensure!(!cancelled(), "interrupted");
    Ok(())
}

/// Whether a run failed by itself, without passing a limit.
fn crashed(outcome: &Outcome) -> bool {
    matches!(outcome.ending, Ending::Exit(_) | Ending::Signal(_))
}
