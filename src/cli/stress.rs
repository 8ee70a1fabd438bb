use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Status;
use super::options::{ProblemOptions, RunOptions, SearchOptions};
use super::output::{self, counted, say};
use super::report::{Delivery, Summary};
use super::workshop::Workshop;
use crate::engine::search::{Conclusion, Search};
use crate::problem::{Needs, Runnable};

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
        let task = self.problem.open(&self.run)?;
        let files = Vec::from_iter(self.solution.as_deref().map(|path| task.solution(path)));
        let built_in =
            task.builtin.as_ref().map(|(_, problem)| Runnable::BuiltIn(problem.solution.clone()));
        let needs = {
            let searches = !self.search.only_replays();
            Needs { generators: searches, scripted: searches, ..Needs::ALL }
        };
        let has_solution = built_in.is_some() || !files.is_empty();
        let mut shop =
            Workshop::open(task, if has_solution { needs } else { Needs::NONE }, &files)?;
        let settings = self.search.settings(&shop.task, &self.run);
        let solution = shop.solutions()?.pop().or(built_in);
        let solution =
            solution.context("name the solution to test: banrye stress PROBLEM SOLUTION")?;

        let (engine, new_solver) = (shop.engine(), || shop.solver(&solution));
        let (stored, stale) = shop.stored(&engine)?;
        shop.ensure_something_to_run(&stored)?;
        let report = Search::new(&engine, &new_solver, settings).run(&stored)?;
        shop.progress.finish();

        let summary = Summary {
            built: &shop,
            settings: &settings,
            report: &report,
            refusals: engine.refusals(),
        };
        let mut object = summary.to_json();
        (object["stored"], object["stale"]) = (stored.len().into(), stale.into());
        let status = match &report.conclusion {
            Conclusion::Counterexample(conviction) => {
                let (cases, seconds) =
                    (counted(report.tally.run.count, "case"), report.time.as_secs_f64());
                let occasion = match &report.origin {
                    Some(name) => format!("on {name}"),
                    None => format!("after {cases} ({seconds:.2} s, seed {})", settings.seed),
                };
                let replay = self.problem.command_line(
                    &self.run,
                    "stress",
                    self.solution.as_slice(),
                    &["--cases", "0"],
                );
                let delivery = Delivery { built: &shop, conviction, occasion, replay };
                delivery.deliver(json.then_some(object), self.html.as_deref())?;
                return Ok(Status::Failed);
            }
            Conclusion::Passed => Status::Passed,
            Conclusion::Disputed(_) | Conclusion::Inconclusive(_) => Status::Inconclusive,
            Conclusion::Interrupted => Status::Interrupted,
        };
        if json { output::json(&object) } else { say(summary.text()) }?;
        Ok(status)
    }
}
