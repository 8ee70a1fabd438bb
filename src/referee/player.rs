//! A solution or a reference as one worker runs it.

use std::time::Instant;

use anyhow::{Context, Result};

use super::{Input, Warmth};
use crate::library::Function;
use crate::program::{Ending, Job, Limits, Outcome, Runner};
use crate::task::{Solver, Task};

/// The code that a Rust program exits with after a panic.
const PANICKED: i32 = 101;

pub struct Player {
    engine: Engine,
    pub limits: Limits,
}

enum Engine {
    Native(Function),
    Program(Box<Runner>),
}

impl Player {
    pub fn new(solver: &Solver, limits: Limits) -> Self {
        let engine = match solver {
            Solver::Native(function) => Engine::Native(function.clone()),
            Solver::Program(program) => Engine::Program(Box::new(program.runner())),
        };
        Self { engine, limits }
    }

    /// A solution under the task's limits: the user's as they are, the problem's with the language's allowance.
    pub fn solution(task: &Task, solver: &Solver) -> Self {
        let allowed = solver.allowance(task.limits());
        let (time, memory) = (
            task.overrides.time_limit.unwrap_or(allowed.time),
            task.overrides.memory_limit.unwrap_or(allowed.memory),
        );
        Self::new(solver, Limits { time, memory, ..allowed })
    }

    pub fn run(&mut self, input: &Input, expected_bytes: usize, warmth: Warmth) -> Result<Outcome> {
        match &mut self.engine {
            Engine::Program(runner) => {
                // A large input or answer is room for a large output.
                let output = self
                    .limits
                    .output
                    .max(4 * input.text.len() as u64)
                    .max(2 * expected_bytes as u64);
                super::run(runner, &Job::new(&input.text, Limits { output, ..self.limits }), warmth)
            }
            Engine::Native(function) => {
                let start = Instant::now();
                let (ending, stdout, stderr) = match function
                    .call(input.case.as_ref().context("a built-in solver needs a parsed case")?)
                {
                    Ok(answer) => (Ending::Success, answer, String::new()),
                    Err(panic) => (Ending::Exit(PANICKED), String::new(), panic),
                };
                Ok(Outcome {
                    ending,
                    stdout: stdout.into(),
                    stderr_tail: stderr.into(),
                    time: start.elapsed(),
                    memory: None,
                    cold: true,
                })
            }
        }
    }

    pub fn distrust_warm(&mut self) {
        if let Engine::Program(runner) = &mut self.engine {
            runner.distrust_warm();
        }
    }
}
