use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::options::{ProblemOptions, RunOptions, SearchOptions};
use super::output::{self, say, warn};
use super::{Status, report};
use crate::control::{Progress, interrupt};
use crate::referee::{Referee, Verdict, stored};
use crate::search::Search;
use crate::task::{Needs, Solver};

/// Search for a counterexample, shrink it and save it as a fixture
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye stress cheese my.cpp
  banrye stress input.spec fast.cpp --against brute.py --time 60
  banrye stress garden Main.java --where \"N <= 8, M <= 8\" --html report.html")]
pub struct Stress {
    #[command(flatten)]
    problem: ProblemOptions,
    /// A source file or an executable [default: a built-in problem's optimized solver]
    solution: Option<PathBuf>,
    /// Write the counterexample as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Stress {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let (task, settings) = (self.problem.open(&self.run)?, self.search.settings(&self.run));
        let native =
            task.builtin.as_ref().map(|(_, problem)| Solver::Native(problem.solution.clone()));
        let sources = Vec::from_iter(self.solution.as_deref().map(|path| task.solution(path)));
        anyhow::ensure!(
            native.is_some() || !sources.is_empty(),
            "name the solution to test: banrye stress PROBLEM SOLUTION"
        );
        interrupt::listen()?;
        let progress = Progress::new();
        progress.say(|| "compiling".to_owned());
        let cast =
            task.cast(Needs { generators: settings.cases != Some(0), ..Needs::ALL }, &sources)?;
        let solution =
            cast.solutions.first().or(native.as_ref()).context("there is no solution")?;
        progress.say(|| "checking the stored cases".to_owned());
        let stored = stored::load(&mut Referee::new(&task, &cast))?;
        let found = Search::new(&task, &cast, solution, &settings, &progress).run(&stored.tests)?;
        drop(progress);
        stored.stale.iter().for_each(|why| warn(format_args!("stale fixture, left out: {why}")));

        let tally = &found.tally;
        let mut summary = json!({
            "verdict": Verdict::Accepted, "seed": settings.seed, "cases": tally.cases, "compared": tally.compared,
            "seconds": found.time.as_secs_f64(), "cold": tally.cold, "discarded": tally.discarded, "stored": stored.tests.len(),
            "stale": stored.stale, "largest": tally.largest, "largest_compared": tally.largest_compared,
        });
        let Some(counterexample) = &found.counterexample else {
            if json {
                output::json(&summary)
            } else {
                say(report::pass(&task, &cast, &settings, &found, stored.tests.len()))
            }?;
            return Ok(if interrupt::is_requested() {
                Status::Interrupted
            } else {
                Status::Passed
            });
        };
        let occasion = match &found.origin {
            Some(name) => format!("on {name}"),
            None => format!(
                "after {} ({:.2} s, seed {})",
                output::counted(tally.cases, "case"),
                found.time.as_secs_f64(),
                settings.seed
            ),
        };
        let replay = self.problem.command_line(
            &self.run,
            "stress",
            self.solution.as_deref(),
            &["--cases", "0"],
        );
        let failure = report::Failure { task: &task, counterexample, occasion, replay };
        failure.deliver(json.then_some(&mut summary), self.html.as_deref()).map(|()| Status::Failed)
    }
}
