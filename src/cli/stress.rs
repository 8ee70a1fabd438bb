use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::options::{ProblemOptions, RunOptions, SearchOptions};
use super::output::{self, HEADING, counted, say, shown};
use super::progress::{EXPLAINING, with_spinner};
use super::report::{Delivery, Summary};
use super::workshop::Workshop;
use super::{Status, interrupt, watch};
use crate::engine::search::{Conclusion, Search, Settings};
use crate::engine::stored::Test;
use crate::engine::{Engine, Finding, Judge, Setup};
use crate::problem::{Needs, Runnable};

/// Search for a counterexample, shrink it and save it as a fixture
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye stress cheese my.cpp
  banrye stress input.spec fast.cpp --against brute.py --time 60
  banrye stress a.cpp --against b.py --generator gen.py
  banrye stress input.spec mine.cpp yours.py theirs.java
  banrye stress garden Main.java --where \"N <= 8, M <= 8\" --html report.html")]
pub struct Stress {
    #[command(flatten)]
    problem: ProblemOptions,
    /// Source files or executables; with no reference, several are compared with each other [default: a built-in problem's optimized solver]
    solutions: Vec<PathBuf>,
    /// Write the counterexample as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Run again whenever a file is saved, until Ctrl-C
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    run: RunOptions,
}

/// What the searches of one command share.
struct Round<'a> {
    shop: &'a Workshop,
    engine: &'a Engine<'a>,
    settings: Settings,
    stored: Vec<Test>,
    stale: Vec<String>,
    json: bool,
}

impl Stress {
    pub(super) fn run(mut self, json: bool) -> Result<Status> {
        if !self.watch {
            return self.run_once(json);
        }
        watch::repeat(&self.run.lasting.watched.clone(), || self.run_once(json))
    }

    fn run_once(&mut self, json: bool) -> Result<Status> {
        let task = self.problem.open_with(&self.run, &mut self.solutions)?;
        let files = Vec::from_iter(self.solutions.iter().map(|path| task.solution(path)));
        let built_in =
            task.builtin.as_ref().map(|(_, problem)| Runnable::BuiltIn(problem.solution.clone()));
        ensure!(
            built_in.is_some() || !files.is_empty(),
            "name the solution to test: banrye stress PROBLEM SOLUTION"
        );
        let searches = !self.search.only_replays();
        let needs = Needs { generators: searches, scripted: searches, ..Needs::ALL };
        let mut shop = Workshop::open(task, needs, &files)?;
        let solutions = match shop.solutions()? {
            none if none.is_empty() => Vec::from_iter(built_in),
            several
                if several.len() > 1 && !shop.checks_answers() && !shop.task.lacks_checker() =>
            {
                vec![shop.convene()]
            }
            each => each,
        };
        let engine = shop.engine();
        let (stored, stale) = shop.stored(&engine)?;
        shop.ensure_something_to_run(&stored)?;
        let settings = self.search.settings(&shop.task, &self.run);
        let round = Round { shop: &shop, engine: &engine, settings, stored, stale, json };

        // With something to check by, each is searched in its turn, up to the first that fails.
        let mut worst: Option<(Status, Value)> = None;
        for (index, solution) in solutions.iter().enumerate() {
            let names =
                if solutions.len() > 1 { &self.solutions[index..=index] } else { &self.solutions };
            if solutions.len() > 1 && !json {
                shop.progress
                    .pause(|| say(format_args!("{HEADING}{}{HEADING:#}", shown(&names[0]))))?;
            }
            let (status, summary) = self.search(&round, solution, names)?;
            if status == Status::Failed {
                return Ok(status);
            }
            worst = worst.filter(|_| status == Status::Passed).or(Some((status, summary)));
            if status == Status::Interrupted {
                break;
            }
        }
        let (status, summary) = worst.unwrap_or((Status::Inconclusive, Value::Null));
        if json { output::json(&summary).map(|()| status) } else { Ok(status) }
    }

    /// Reports a counterexample in full. Any other result is printed as text, and returned as JSON.
    fn search(
        &self,
        round: &Round,
        solution: &Runnable,
        names: &[PathBuf],
    ) -> Result<(Status, Value)> {
        let Round { shop, engine, settings, stored, stale, json } = round;
        let report = Search::new(engine, &|| shop.solver(solution), *settings).run(stored)?;
        if interrupt::is_outdated() {
            return Ok((Status::Interrupted, Value::Null));
        }
        let summary =
            Summary { built: shop, settings, report: &report, refusals: engine.refusals() };
        let mut object = summary.to_json();
        (object["stored"], object["stale"]) = (stored.len().into(), stale.clone().into());
        object["solutions"] = names.iter().map(|name| name.to_string_lossy()).collect();
        let status = match &report.conclusion {
            Conclusion::Counterexample(conviction) => {
                shop.progress.finish();
                let (cases, seconds) =
                    (counted(report.tally.run.count, "case"), report.time.as_secs_f64());
                let occasion = match &report.origin {
                    Some(name) => format!("on {name}"),
                    None => format!("after {cases} ({seconds:.2} s, seed {})", settings.seed),
                };
                let replay =
                    self.problem.command_line(&self.run, "stress", names, &["--cases", "0"]);
                let delivery = Delivery { built: shop, conviction, occasion, replay };
                let explain = |finding: &Finding| {
                    with_spinner(EXPLAINING, || {
                        Judge::new(engine).explain(&mut *shop.solver(solution), finding)
                    })
                };
                delivery.deliver(explain, json.then_some(object), self.html.as_deref())?;
                return Ok((Status::Failed, Value::Null));
            }
            Conclusion::Passed => Status::Passed,
            Conclusion::Disputed(_) | Conclusion::Inconclusive(_) => Status::Inconclusive,
            Conclusion::Interrupted => Status::Interrupted,
        };
        if !json {
            shop.progress.pause(|| say(summary.text()))?;
        }
        Ok((status, object))
    }
}
