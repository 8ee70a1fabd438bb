use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::Status;
use super::options::{ProblemOptions, RunOptions};
use super::output::{self, lossy};
use crate::control::interrupt;
use crate::program::Ending;
use crate::referee::{GENEROUS, Referee, Warmth, stored};
use crate::task::{Needs, Task};

/// Print the answer for each file in order, or for standard input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye solve cheese tests/*.in
  banrye gen garden | banrye solve garden --reference")]
pub struct Solve {
    #[command(flatten)]
    problem: ProblemOptions,
    /// Inputs [default: standard input]
    files: Vec<PathBuf>,
    /// Use a built-in problem's naive solver
    #[arg(long)]
    reference: bool,
}

impl Solve {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let task = self.problem.open(&RunOptions::default())?;
        let mut answers = Vec::new();
        let solved = self.solve(&task, &mut answers);
        if json {
            solved?;
            output::json(
                &json!({ "answers": answers.iter().map(|answer| lossy(answer)).collect::<Vec<_>>() }),
            )?;
        } else {
            // The answers before a bad file are still printed.
            output::data(&answers.concat()).and(solved)?;
        }
        Ok(Status::Passed)
    }

    fn solve(&self, task: &Task, answers: &mut Vec<Vec<u8>>) -> Result<()> {
        if let Some((_, problem)) =
            task.builtin.as_ref().filter(|_| task.files.references.is_empty())
        {
            let solver = if self.reference { &problem.reference } else { &problem.solution };
            for file in output::inputs(&self.files) {
                let (name, bytes) = file?;
                let case =
                    problem.description.read(&bytes).map_err(|error| anyhow!("{name}:{error}"))?;
                answers.push(
                    solver
                        .call(&case)
                        .map_err(|panic| anyhow!("on {name}, the solver {panic}"))?
                        .into_bytes(),
                );
            }
            return Ok(());
        }
        interrupt::listen()?;
        let cast = task.cast(
            Needs { reference: true, validator: task.description.is_none(), ..Needs::NONE },
            &[],
        )?;
        let mut referee = Referee::new(task, &cast);
        for file in output::inputs(&self.files) {
            let (name, bytes) = file?;
            let input = stored::admit(&mut referee, &name, bytes)?.map_err(|why| anyhow!(why))?;
            let outcome = referee
                .answer(&input, GENEROUS.time, Warmth::Cold)?
                .context("there is no reference to solve with; name one with --against")?;
            if outcome.ending != Ending::Success {
                return Err(referee.broken_reference(&outcome, &format!("on {name}")));
            }
            answers.push(outcome.stdout);
        }
        Ok(())
    }
}
