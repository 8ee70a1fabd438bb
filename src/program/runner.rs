//! Runs jobs warm where it can, and steps down the ladder of modes when warmth shows.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::language::Mode;
use super::process::Chamber;
use super::spot_check::SpotChecks;
use super::warm::{Server, WarmRun};
use super::{Ending, Job, Outcome, Program};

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
        let outcome = if job.size() >= LARGE_INPUT || self.last_time > slow {
            self.run_cold(job)?
        } else {
            self.run_on_ladder(job)?
        };
        self.last_time = outcome.time;
        Ok(outcome)
    }

    /// Runs a job in a new process, as a judge does.
    pub fn run_cold(&mut self, job: &Job) -> Result<Outcome> {
        let mut chamber = self.cold.take().map_or_else(Chamber::new, Ok)?;
        let outcome = self.program.run_in(&mut chamber, job)?;
        self.cold = Some(chamber);
        self.quickest_cold = self.quickest_cold.min(outcome.time);
        Ok(outcome)
    }

    /// Reports that a cold run disagreed with this runner's last warm one. Every runner of the
    /// program moves to a safer mode.
    pub fn distrust_warm(&mut self) {
        if let Some(warm) = &mut self.warm {
            warm.disagreed(warm.last_timed_out);
        }
    }

    fn run_on_ladder(&mut self, job: &Job) -> Result<Outcome> {
        while let Some(mode) = self.program.mode() {
            let warm = match &mut self.warm {
                Some(warm) if warm.mode == mode => warm,
                other => other.insert(Warm::new(self.program.clone(), mode)),
            };
            match warm.run(job)? {
                // A timeout is too costly to repeat unasked.
                WarmRun::Done(outcome)
                    if outcome.ending.is_limit()
                        || !warm.checks.wants(job.size(), outcome.time) =>
                {
                    return Ok(outcome);
                }
                WarmRun::Done(outcome) => return self.check(job, &outcome),
                WarmRun::Unsure => return self.run_cold(job),
                WarmRun::Unfit => self.program.step_down_from(mode),
            }
        }
        self.warm = None;
        self.run_cold(job)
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

    fn run(&mut self, job: &Job) -> Result<WarmRun> {
        let server = match self.server.take().filter(|server| server.suits(self.mode, job)) {
            None => Server::start(&self.program, self.mode, job)?,
            running => running,
        };
        let Some(mut server) = server else { return Ok(WarmRun::Unfit) };
        if server.seed_may_show() {
            self.checks.try_many_seeds();
        }
        let run = match server.run(&self.program.enforced(job))? {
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
        self.server = Some(server).filter(Server::is_alive);
        Ok(run)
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
