use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::json;

use super::Status;
use super::options::{ProblemOptions, RunOptions};
use super::output::{self, lossy};
use super::shrink::PATIENCE;
use super::workshop::Workshop;
use crate::engine::{Answer, Judge, Start};
use crate::input::case::decoded;
use crate::problem::{Needs, Task};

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
    pub(super) fn run(mut self, json: bool) -> Result<Status> {
        self.problem.hand_on(&mut self.files);
        let task = self.problem.open(&RunOptions::default())?;
        let mut answers = Vec::new();
        let solved = self.solve(task, &mut answers);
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

    fn solve(&self, task: Task, answers: &mut Vec<Vec<u8>>) -> Result<()> {
        if let Some((_, problem)) =
            task.builtin.as_ref().filter(|_| task.files.references.is_empty())
        {
            let solver = if self.reference { &problem.reference } else { &problem.solution };
            for file in output::inputs(&self.files) {
                let (name, bytes) = file?;
                let case = problem
                    .description
                    .read(&decoded(bytes))
                    .map_err(|error| anyhow!("{name}:{error}"))?;
                answers.push(
                    solver
                        .call(&case)
                        .map_err(|panic| anyhow!("on {name}, the solver {panic}"))?
                        .into_bytes(),
                );
            }
            return Ok(());
        }
        let needs = Needs { reference: true, validator: task.description.is_none(), ..Needs::NONE };
        let shop = Workshop::open(task, needs, &[])?;
        ensure!(
            shop.has_reference(),
            "there is no reference to solve with; name one with --against"
        );
        shop.progress.finish();
        let engine = shop.engine();
        let mut judge = Judge::new(&engine);
        for file in output::inputs(&self.files) {
            let (name, bytes) = file?;
            let input = judge
                .admit(shop.task.description.as_ref(), &name, bytes)?
                .map_err(|why| anyhow!(why))?;
            match judge.answer(&input, PATIENCE, Start::Cold)? {
                Answer::Computed(text, _) | Answer::Recorded(text) => answers.push(text),
                Answer::Missing(why) => bail!("there is no answer for {name}: {why}"),
            }
        }
        Ok(())
    }
}
