//! A program as a solution or a reference.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::interactor::Interactor;
use super::{GENEROUS, name, run};
use crate::engine::{
    Arithmetic, Checks, Ending, Input, Inspection, Outcome, Request, Solver, Start,
};
use crate::problem::folder::NamedFiles;
use crate::program::{AnswerFile, Inspector, Job, Limits, Program, Runner, Standby};

pub struct SolverProgram {
    program: Program,
    /// Taken from the standby at its first run, and put back at the end.
    runner: Option<Runner>,
    inspector: Inspector,
    limits: Limits,
    channel: Channel,
    standby: Standby,
}

/// How a solver gets its input and gives its answer.
pub enum Channel {
    Streams,
    /// With `or_streams`, it may use those instead, as a quickly written brute force does.
    Files {
        names: NamedFiles,
        or_streams: bool,
    },
    Interactor(Box<Interactor>),
}

impl Channel {
    /// Lends `run` the job for one input.
    fn on<T>(
        &self,
        input: &Input,
        answer: Option<&[u8]>,
        limits: Limits,
        run: impl FnOnce(&Job) -> T,
    ) -> T {
        let plain = Job::new(input.text(), limits);
        match self {
            Self::Streams => run(&plain),
            Self::Files { names, or_streams } => run(&Job {
                input: if *or_streams { plain.input } else { &[] },
                files: &[(&names.input, plain.input)],
                answer_file: Some(AnswerFile { name: &names.output, is_required: !or_streams }),
                ..plain
            }),
            Self::Interactor(interactor) => interactor.on(input, answer, |partner| {
                run(&Job { partner: Some(partner), ..Job::new(&[], limits) })
            }),
        }
    }
}

impl SolverProgram {
    pub fn new(program: &Program, limits: Limits, channel: Channel, standby: Standby) -> Self {
        Self {
            program: program.clone(),
            runner: None,
            inspector: Inspector::new(program),
            limits,
            channel,
            standby,
        }
    }
}

impl Drop for SolverProgram {
    fn drop(&mut self) {
        if let Some(runner) = self.runner.take() {
            self.standby.put_back(runner);
        }
    }
}

impl Solver for SolverProgram {
    fn name(&self) -> String {
        name(&self.program)
    }

    fn time_limit(&self) -> Duration {
        self.limits.time
    }

    fn run(&mut self, input: &Input, request: Request) -> Result<Outcome> {
        let Request { start, time, answer } = request;
        // A large input or answer is room for a large output.
        let room = (4 * input.text().len()).max(2 * answer.map_or(0, <[u8]>::len)) as u64;
        let limits = Limits { time, output: self.limits.output.max(room), ..self.limits };
        let runner = self.runner.get_or_insert_with(|| self.standby.take(&self.program));
        let mut outcome = self.channel.on(input, answer, limits, |job| run(runner, job, start))?;
        if let Some(fault) = self.program.driver_fault(&outcome) {
            return Err(anyhow!("{fault}\nit happened {}", input.quoted()));
        }
        if let Channel::Interactor(interactor) = &self.channel {
            return match interactor.rule(input, &mut outcome) {
                // Only a new process shows that it is broken.
                Err(_) if start == Start::Warm => {
                    self.run(input, Request { start: Start::Cold, ..request })
                }
                ruled => ruled.map(|()| outcome),
            };
        }
        // With no answer to go by, only a flood is too much.
        if outcome.ending == Ending::OutputLimit
            && answer.is_none()
            && limits.output < GENEROUS.output
        {
            self.limits.output = GENEROUS.output;
            return self.run(input, request);
        }
        Ok(outcome)
    }

    fn arithmetic(&self) -> Arithmetic {
        self.program.arithmetic()
    }

    fn distrust_warm(&mut self) {
        self.runner.iter_mut().for_each(Runner::distrust_warm);
        if let Channel::Interactor(interactor) = &self.channel {
            interactor.distrust_warm();
        }
    }

    fn ensure_set_up(&mut self, input: &Input, outcome: &Outcome) -> Result<()> {
        let fault = |job: &Job| self.program.hindrance(job, outcome);
        self.channel
            .on(input, None, self.limits, fault)?
            .map_or(Ok(()), |fault| Err(anyhow!(fault)))
    }

    fn ensure_legible(&self, text: &[u8]) -> Result<()> {
        self.program.misreading(text).map_or(Ok(()), |fault| Err(anyhow!(fault)))
    }

    fn constants(&self) -> Vec<i64> {
        self.program.constants()
    }

    fn checks(&self) -> Checks {
        self.program.checks()
    }

    fn is_ready_to_inspect(&self) -> bool {
        self.program.is_ready_to_inspect()
    }

    fn inspect(
        &mut self,
        input: &Input,
        printed: Option<&[u8]>,
        request: Request,
    ) -> Result<Inspection> {
        let limits = Limits { time: request.time, output: GENEROUS.output, ..self.limits };
        self.channel
            .on(input, None, limits, |job| self.inspector.inspect(job, printed, request.start))
    }
}
