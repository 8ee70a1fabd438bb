//! A Rust function behind the engine's seam for solvers.

use std::fmt::Display;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::unwind;
use super::watchdog::{self, Watchdog};
use crate::engine::{Ending, Input, Outcome, Request, Solver};
use crate::input::case::Case;

/// The code that a Rust program exits with after a panic.
const PANICKED: i32 = 101;

/// A solver in this process. A panic is its way of crashing.
#[derive(Clone)]
pub(crate) struct RustSolver(Arc<dyn Fn(&Case) -> String + Send + Sync>);

/// A [`RustSolver`] as one worker calls it.
pub(crate) struct Caller {
    solver: RustSolver,
    time_limit: Duration,
    manner: Manner,
}

/// A function cannot be stopped, only left behind.
enum Manner {
    /// On this thread, at no cost. If it does not return, it is up to the watchdog.
    Inline(Option<Arc<Watchdog>>),
    /// Each call on a thread of its own.
    Detached,
}

impl RustSolver {
    pub fn new<A: Display>(solver: impl Fn(&Case) -> A + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |case| solver(case).to_string()))
    }

    pub fn call_unguarded(&self, case: &Case) -> String {
        self.0(case)
    }

    /// The answer with a final newline, or the message of the panic.
    pub fn call(&self, case: &Case) -> Result<String, String> {
        let mut answer = unwind::catch(|| self.call_unguarded(case))?;
        answer.extend((!answer.ends_with('\n')).then_some('\n'));
        Ok(answer)
    }

    pub fn inline(&self, time_limit: Duration, watchdog: Option<Arc<Watchdog>>) -> Caller {
        Caller { solver: self.clone(), time_limit, manner: Manner::Inline(watchdog) }
    }

    pub fn detached(&self, time_limit: Duration) -> Caller {
        Caller { solver: self.clone(), time_limit, manner: Manner::Detached }
    }
}

impl Solver for Caller {
    fn name(&self) -> String {
        "function".to_owned()
    }

    fn time_limit(&self) -> Duration {
        self.time_limit
    }

    fn run(&mut self, input: &Input, request: Request) -> Result<Outcome> {
        let case = input.case().context("a function needs a parsed case")?;
        let began = Instant::now();
        let returned = match &self.manner {
            Manner::Inline(watchdog) => {
                watchdog.iter().for_each(|watchdog| watchdog.enter(input));
                let returned = self.solver.call(case);
                watchdog.iter().for_each(|watchdog| watchdog.leave());
                Some(returned)
            }
            Manner::Detached => {
                let (solver, case, watchdog) = (self.solver.clone(), case.clone(), Watchdog::new());
                let ((sender, receiver), inner) = (mpsc::channel(), watchdog.clone());
                watchdog.enter(input);
                watchdog::spawn(move || {
                    inner.adopt_this_thread();
                    sender.send(solver.call(&case))
                })?;
                watchdog.wait_for(&receiver, request.time).ok()
            }
        };
        let (ending, stdout, stderr) = match returned {
            Some(Ok(answer)) => (Ending::Success, answer, String::new()),
            Some(Err(panic)) => (Ending::Exit(PANICKED), String::new(), panic),
            None => (Ending::TimeLimit, String::new(), String::new()),
        };
        let (stdout, stderr_tail) = (stdout.into(), stderr.into());
        let time = began.elapsed();
        Ok(Outcome { stdout, stderr_tail, time, cold: true, ..Outcome::of(ending) })
    }

    fn can_start_cold(&self) -> bool {
        false
    }
}
