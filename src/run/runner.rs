//! Runs jobs warm where it can, and steps down the ladder of modes when warmth shows.

use std::time::Instant;

use anyhow::Result;

use super::language::Mode;
use super::process::Cell;
use super::spot_check::SpotChecks;
use super::warm::{Answer, Server};
use super::{Ending, Job, Outcome, Program};

/// Inputs of this size always run cold. Starting a process is little beside reading them, and
/// they are where limits and stacks are tested.
const LARGE_INPUT: usize = 128 << 10;

/// A mode is given up when more than these few jobs, and more than one in `SETBACK_RATE`, have
/// cost it its process or its credit.
const FORGIVEN_SETBACKS: u64 = 3;
const SETBACK_RATE: u64 = 16;

/// Runs one program for one worker. Dropping it ends its processes.
pub struct Runner {
    program: Program,
    cold: Option<Cell>,
    warm: Option<Warm>,
}

/// A runner's experience of one mode.
struct Warm {
    mode: Mode,
    server: Option<Server>,
    checks: SpotChecks,
    runs: u64,
    setbacks: u64,
    last_timed_out: bool,
}

impl Runner {
    pub(super) fn new(program: Program) -> Self {
        Self { program, cold: None, warm: None }
    }

    /// Runs a job, warm if possible.
    ///
    /// Some warm runs are repeated cold, and the cold outcome is then the one returned. Most are
    /// not, failures included: confirm a failure with [`run_cold`](Self::run_cold) before
    /// believing it.
    pub fn run(&mut self, job: &Job) -> Result<Outcome> {
        while let Some(mode) = self.program.mode() {
            if job.size() >= LARGE_INPUT {
                return self.run_cold(job);
            }
            let warm = match &mut self.warm {
                Some(warm) if warm.mode == mode => warm,
                other => other.insert(Warm::new(mode)),
            };
            match warm.run(&self.program, job)? {
                // A timeout is too costly to repeat unasked.
                Answer::Done(outcome)
                    if outcome.ending.is_limit()
                        || !warm.checks.wants(job.size(), outcome.time) =>
                {
                    return Ok(outcome);
                }
                Answer::Done(outcome) => return self.check(job, mode, &outcome),
                Answer::Unsure => return self.run_cold(job),
                Answer::Unfit => self.program.step_down_from(mode),
            }
        }
        self.warm = None;
        self.run_cold(job)
    }

    /// Runs a job in a fresh process, as a judge does.
    pub fn run_cold(&mut self, job: &Job) -> Result<Outcome> {
        let job = self.program.adjusted(job);
        let mut cell = self.cold.take().map_or_else(Cell::new, Ok)?;
        let outcome = cell.run(&self.program.launch(&job, false), &job)?;
        self.cold = Some(cell);
        Ok(self.program.recognise_full_heap(outcome))
    }

    /// Reports that a cold run disagreed with this runner's last warm one. Every runner of the
    /// program moves to a safer mode.
    pub fn distrust_warm(&mut self) {
        match &mut self.warm {
            // A case near the time limit passes on one run and not on the next, warm or not.
            Some(warm) if warm.last_timed_out && warm.setbacks < FORGIVEN_SETBACKS => {
                warm.setbacks += 1;
            }
            Some(warm) => self.program.step_down_from(warm.mode),
            None => {}
        }
    }

    /// Repeats a warm run cold. A program whose output is random differs in every mode, so it
    /// ends up cold, where each run also gets its own addresses and hash seeds.
    fn check(&mut self, job: &Job, mode: Mode, warm: &Outcome) -> Result<Outcome> {
        let started = Instant::now();
        let cold = self.run_cold(job)?;
        if let Some(warm) = &mut self.warm {
            warm.checks.charge(started.elapsed());
        }
        // A limit that is less than twice the warm time, or than the runtime needs to start,
        // is a matter of timing and not of behaviour.
        if !cold.agrees_with(warm) && cold.ending != Ending::TimeLimit {
            self.program.step_down_from(mode);
        }
        Ok(cold)
    }
}

impl Warm {
    fn new(mode: Mode) -> Self {
        let checks = SpotChecks::new();
        Self { mode, server: None, checks, runs: 0, setbacks: 0, last_timed_out: false }
    }

    fn run(&mut self, program: &Program, job: &Job) -> Result<Answer> {
        let job = program.adjusted(job);
        let server = match self.server.take().filter(|server| server.suits(self.mode, &job)) {
            None => Server::start(program, self.mode, &job)?,
            running => running,
        };
        let Some(mut server) = server else { return Ok(Answer::Unfit) };
        let answer = match server.run(&job)? {
            Answer::Done(outcome) => match program.recognise_full_heap(outcome) {
                // The memory may be the shim's, or garbage from earlier jobs.
                Outcome { ending: Ending::MemoryLimit, .. } => Answer::Unsure,
                outcome => Answer::Done(outcome),
            },
            other => other,
        };
        self.runs += 1;
        self.last_timed_out = matches!(&answer, Answer::Done(o) if o.ending == Ending::TimeLimit);
        if server.is_alive() {
            self.server = Some(server);
        } else if matches!(answer, Answer::Unsure) {
            // Starting a server for one job and then running that job cold is the slowest way.
            self.setbacks += 1;
            if self.setbacks > FORGIVEN_SETBACKS + self.runs / SETBACK_RATE {
                program.step_down_from(self.mode);
            }
        }
        Ok(answer)
    }
}
