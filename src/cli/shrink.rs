use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::options::{ProblemOptions, RunOptions, ShrinkOptions};
use super::output::{self, say};
use super::{Status, report};
use crate::confirm::Finding;
use crate::control::{Progress, interrupt};
use crate::program::Ending;
use crate::referee::{GENEROUS, Player, Referee, Verdict, Warmth, stored};
use crate::search::Search;
use crate::task::Needs;

/// Shrink a failing input that you already have
#[derive(clap::Args)]
#[command(after_help = "Example:\n  banrye shrink input.spec fast.cpp big.in --against brute.py")]
pub struct Shrink {
    #[command(flatten)]
    problem: ProblemOptions,
    /// A source file or an executable
    solution: PathBuf,
    /// The input on which it fails
    file: PathBuf,
    /// Write the counterexample as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    shrink: ShrinkOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Shrink {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let (task, settings) = (self.problem.open(&self.run)?, self.shrink.settings(&self.run));
        let (name, bytes) = output::inputs(std::slice::from_ref(&self.file))
            .next()
            .context("there is no input")??;
        // Before anything is compiled, so that a bad file is refused at once.
        task.description
            .as_ref()
            .map(|description| description.read(&bytes))
            .transpose()
            .map_err(|error| anyhow!("{name}:{error}"))?;
        ensure!(
            task.description.is_some() || task.files.validator.is_some(),
            "shrinking needs an input.spec or a validator, to tell which inputs are valid"
        );
        interrupt::listen()?;
        let progress = Progress::new();
        progress.say(|| "compiling".to_owned());
        let cast =
            task.cast(Needs { generators: false, ..Needs::ALL }, &[task.solution(&self.solution)])?;
        let mut referee = Referee::new(&task, &cast);
        let input = stored::admit(&mut referee, &name, bytes)?.map_err(|why| anyhow!(why))?;

        progress.say(|| format!("running {name}"));
        let answer = referee.answer(&input, GENEROUS.time, Warmth::Cold)?;
        let expected = answer
            .as_ref()
            .filter(|answer| answer.ending == Ending::Success)
            .map(|answer| answer.stdout.clone());
        let trial = referee.judge(
            &mut Player::solution(&task, &cast.solutions[0]),
            &input,
            expected.as_deref(),
            Warmth::Cold,
        )?;
        let mut summary = json!({ "verdict": Verdict::Accepted });
        if !trial.failed() {
            drop(progress);
            if let Some(answer) = answer.as_ref().filter(|_| expected.is_none()) {
                anyhow::bail!("the reference gives no answer for {name}: {}", answer.ending);
            }
            let how =
                if expected.is_some() { "passes" } else { "does not crash or exceed a limit on" };
            return if json {
                output::json(&summary)
            } else {
                say(format_args!("The solution {how} {name}, so there is nothing to shrink."))
            }
            .map(|()| Status::Passed);
        }
        let search = Search::new(&task, &cast, &cast.solutions[0], &settings, &progress);
        let counterexample = search
            .shrink_known(Finding { input, expected, trial }, answer.map(|answer| answer.time))?;
        let counterexample = counterexample.with_context(|| {
            format!(
                "the solution is so close to its time limit on {name} that it only fails at times"
            )
        })?;
        drop(progress);
        let replay =
            self.problem.command_line(&self.run, "stress", Some(&self.solution), &["--cases", "0"]);
        let failure = report::Failure {
            task: &task,
            counterexample: &counterexample,
            occasion: format!("on {name}"),
            replay,
        };
        failure.deliver(json.then_some(&mut summary), self.html.as_deref()).map(|()| Status::Failed)
    }
}
