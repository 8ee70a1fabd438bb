//! Runs jobs warm where it can, and steps down the ladder of modes when warmth shows.

mod dialogue;
mod standby;

use std::time::{Duration, Instant};

use anyhow::Result;
pub use dialogue::Partner;
pub use standby::Standby;

use super::language::Mode;
use super::process::Chamber;
use super::spot_check::SpotChecks;
use super::warm::{self, Server, WarmRun};
use super::{Ending, Job, Outcome, Program};
use crate::engine::Start;

/// Inputs of this size always run cold. Starting a process is little beside reading them, and
/// they are where limits and stacks are tested.
const LARGE_INPUT: usize = 128 << 10;

/// After a job that took this long, and this many times as long as the quickest cold run, the
/// next one runs cold: warmth would gain nothing.
const SLOW_JOB: Duration = Duration::from_millis(100);
const SLOW_JOB_STARTS: u32 = 10;

/// A mode is given up after more setbacks than this, plus one for every `SETBACK_RATE` jobs.
const FORGIVEN_SETBACKS: u64 = 3;
const SETBACK_RATE: u64 = 64;

/// Runs one program for one worker. Dropping it ends its processes.
pub struct Runner {
    program: Program,
    cold: Option<Chamber>,
    warm: Option<Warm>,
    quickest_cold: Duration,
    last_time: Duration,
}

/// A runner's experience of one mode.
struct Warm {
    program: Program,
    mode: Mode,
    server: Option<Server>,
    checks: SpotChecks,
    runs: u64,
    unsure: u64,
    setbacks: u64,
    last_timed_out: bool,
}

impl Runner {
    pub(super) fn new(program: Program) -> Self {
        let (quickest_cold, last_time) = (Duration::MAX, Duration::ZERO);
        Self { program, cold: None, warm: None, quickest_cold, last_time }
    }

    /// Runs a job, warm if possible.
    ///
    /// Some warm runs are repeated cold, and the cold outcome is then the one returned. Most are
    /// not, failures included: confirm a failure with [`run_cold`](Self::run_cold) before
    /// believing it.
    pub fn run(&mut self, job: &Job) -> Result<Outcome> {
        let slow = SLOW_JOB.max(self.quickest_cold.saturating_mul(SLOW_JOB_STARTS));
        let outcome = match job.partner {
            _ if job.size() >= LARGE_INPUT || self.last_time > slow => self.run_cold(job)?,
            Some(partner) => self.talk(job, partner, Start::Warm)?,
            None => self.run_on_ladder(job)?,
        };
        self.last_time = outcome.time;
        Ok(outcome)
    }

    /// Runs a job in a new process, as a judge does.
    pub fn run_cold(&mut self, job: &Job) -> Result<Outcome> {
        let outcome = if let Some(partner) = job.partner {
            self.talk(job, partner, Start::Cold)?
        } else {
            let mut chamber = self.take_chamber()?;
            let outcome = self.program.run_in(&mut chamber, job)?;
            self.cold = Some(chamber);
            outcome
        };
        self.quickest_cold = self.quickest_cold.min(outcome.time);
        Ok(outcome)
    }

    fn take_chamber(&mut self) -> Result<Chamber> {
        self.cold.take().map_or_else(Chamber::new, Ok)
    }

    /// Reports that a cold run disagreed with this runner's last warm one. Every runner of the
    /// program moves to a safer mode.
    pub fn distrust_warm(&mut self) {
        if let Some(warm) = &mut self.warm {
            warm.disagreed(warm.last_timed_out);
        }
    }

    fn run_on_ladder(&mut self, job: &Job) -> Result<Outcome> {
        while let Some(mut server) = self.take_server(job)? {
            let run = server.run(&self.program.enforced(job))?;
            let outcome = match self.take_back(server, run) {
                WarmRun::Done(outcome) => outcome,
                WarmRun::Unsure => break,
                WarmRun::Unfit => continue,
            };
            // A timeout is too costly to repeat unasked.
            let is_checked = !outcome.ending.is_limit()
                && self
                    .warm
                    .as_mut()
                    .is_some_and(|warm| warm.checks.wants(job.size(), outcome.time));
            return if is_checked { self.check(job, &outcome) } else { Ok(outcome) };
        }
        self.run_cold(job)
    }

    /// A process for this job, in the fastest mode that still works.
    fn take_server(&mut self, job: &Job) -> Result<Option<Server>> {
        while let Some(mode) = self.program.mode().filter(|_| warm::can_take(job)) {
            let warm = match &mut self.warm {
                Some(warm) if warm.mode == mode => warm,
                other => other.insert(Warm::new(self.program.clone(), mode)),
            };
            match warm.take_server(job)? {
                None => self.program.step_down_from(mode),
                server => return Ok(server),
            }
        }
        self.warm = None;
        Ok(None)
    }

    /// Keeps a process for the next job, and learns from how its run went.
    fn take_back(&mut self, server: Server, run: WarmRun) -> WarmRun {
        match &mut self.warm {
            Some(warm) => warm.take_back(server, run),
            None => run,
        }
    }

    /// Repeats a warm run cold. A program whose output is random differs in every mode, so it
    /// ends up cold, where each run also gets its own addresses and hash seeds.
    fn check(&mut self, job: &Job, warm_outcome: &Outcome) -> Result<Outcome> {
        let started = Instant::now();
        let cold = self.run_cold(job)?;
        if let Some(warm) = &mut self.warm {
            warm.checks.charge(started.elapsed());
            if !cold.agrees_with(warm_outcome) {
                warm.disagreed(cold.ending == Ending::TimeLimit);
            }
        }
        Ok(cold)
    }
}

impl Warm {
    fn new(program: Program, mode: Mode) -> Self {
        let checks = SpotChecks::new();
        Self {
            program,
            mode,
            server: None,
            checks,
            runs: 0,
            unsure: 0,
            setbacks: 0,
            last_timed_out: false,
        }
    }

    fn take_server(&mut self, job: &Job) -> Result<Option<Server>> {
        let server = match self.server.take().filter(|server| server.suits(self.mode, job)) {
            None => Server::start(&self.program, self.mode, job)?,
            running => running,
        };
        if server.as_ref().is_some_and(Server::seed_may_show) {
            self.checks.try_many_seeds();
        }
        Ok(server)
    }

    fn take_back(&mut self, server: Server, run: WarmRun) -> WarmRun {
        let run = match run {
            WarmRun::Done(outcome) => match self.program.interpret(outcome) {
                // The memory may be the shim's, or garbage from earlier jobs.
                Outcome { ending: Ending::MemoryLimit, .. } => WarmRun::Unsure,
                outcome => WarmRun::Done(outcome),
            },
            other => other,
        };
        self.runs += 1;
        self.last_timed_out = matches!(&run, WarmRun::Done(o) if o.ending == Ending::TimeLimit);
        if let WarmRun::Unsure = run {
            self.unsure += 1;
            // Running a job twice is slower than cold, and more so if it took a new server.
            if !server.is_alive() || self.unsure > self.runs / 2 {
                self.set_back();
            }
        }
        if let WarmRun::Unfit = run {
            self.program.step_down_from(self.mode);
        }
        self.server = Some(server).filter(Server::is_alive);
        run
    }

    /// A case near the time limit passes on one run and not on the next, warm or not. So one
    /// timeout does not condemn a mode, but it has to prove itself again.
    fn disagreed(&mut self, over_timeout: bool) {
        if over_timeout {
            self.checks.start_over();
            self.set_back();
        } else {
            self.program.step_down_from(self.mode);
        }
    }

    fn set_back(&mut self) {
        self.setbacks += 1;
        if self.setbacks > FORGIVEN_SETBACKS + self.runs / SETBACK_RATE {
            self.program.step_down_from(self.mode);
        }
    }
}
