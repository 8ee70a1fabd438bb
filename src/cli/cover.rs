use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Status;
use super::generate::write_test;
use super::options::{ProblemOptions, RunOptions, SearchOptions};
use super::output::{self, BAD, GOOD, counted, say, shown};
use super::workshop::Workshop;
use crate::engine::{NewSolver, cover};
use crate::problem::Needs;

/// Write a small set of tests that fails every wrong solution, for problem setters
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye cover my-problem --out tests
  banrye cover cheese wrong/*.cpp --out tests

--time and --cases apply to the search against each solution.")]
pub struct Cover {
    #[command(flatten)]
    problem: ProblemOptions,
    /// Wrong solutions, besides the problem's own
    solutions: Vec<PathBuf>,
    /// Where the .in and .out files go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Cover {
    pub(super) fn run(mut self, json: bool) -> Result<Status> {
        let task = self.problem.open_with(&self.run, &mut self.solutions)?;
        let mut sources: Vec<_> = task
            .files
            .rejected()
            .cloned()
            .chain(self.solutions.iter().map(|path| task.solution(path)))
            .collect();
        ensure!(
            !sources.is_empty(),
            "there is no wrong solution to fail: name some, or put them in the problem folder as `rejected*` (in a package, with its other wrong solutions)"
        );
        let mut shop = Workshop::open(task, Needs::ALL, &sources)?;
        let is_package = shop.task.files.package.is_some();
        if is_package {
            // This machine may lack some of a jury's languages.
            let mut built = shop.solutions.iter();
            sources.retain(|_| built.next().is_some_and(Result::is_ok));
            shop.leave_out_unbuilt();
        }
        let settings = self.search.settings(&shop.task, &self.run);
        let (solutions, shop) = (shop.solutions()?, &shop);
        ensure!(
            shop.has_reference() || shop.task.files.interactor.is_some(),
            "the .out files need a reference; name one with --against"
        );
        let makers: Vec<_> =
            solutions.iter().map(|solution| move || shop.solver(solution)).collect();
        let makers: Vec<_> = makers.iter().map(|maker| maker as NewSolver).collect();
        let engine = shop.engine();
        let (stored, _) = shop.stored(&engine)?;
        shop.ensure_something_to_run(&stored)?;
        let cover::Cover { tests, failed_before } =
            cover::cover(&engine, &makers, settings, stored, is_package)?;
        shop.progress.finish();

        std::fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot create {}", shown(&self.out)))?;
        let names: Vec<String> = sources.iter().map(|source| shown(&source.path)).collect();
        let (mut lines, mut entries) = (Vec::new(), Vec::new());
        for (index, (test, verdicts)) in tests.iter().enumerate() {
            let path = self.out.join(format!("{}.in", index + 1));
            write_test(&shop.task, &path, test.input.text(), test.answer.text())?;
            let failed = || {
                names
                    .iter()
                    .zip(verdicts)
                    .filter_map(|(name, verdict)| Some((name, verdict.as_ref()?.code())))
            };
            let answer = if test.answer.text().is_some() || shop.task.files.interactor.is_some() {
                ""
            } else {
                ", too large for the reference to give a .out"
            };
            lines.push(format!(
                "{} ({}{answer}) fails",
                shown(&path),
                counted(test.input.size(), "value")
            ));
            lines.extend(failed().map(|(name, verdict)| format!("  {verdict:<5} {name}")));
            let fails: serde_json::Map<_, _> =
                failed().map(|(name, verdict)| (name.clone(), json!(verdict))).collect();
            entries.push(json!({ "input": path.to_string_lossy(), "values": test.input.size(), "fails": fails }));
        }
        let survives = |solution: &usize| {
            !failed_before.contains(solution)
                && tests.iter().all(|(_, verdicts)| verdicts[*solution].is_none())
        };
        let survivors: Vec<&str> =
            (0..names.len()).filter(survives).map(|solution| &*names[solution]).collect();
        if is_package {
            lines.push(format!(
                "The package's own tests fail {} of {}.",
                failed_before.len(),
                counted(names.len(), "wrong solution")
            ));
        }
        lines.push(match &survivors[..] {
            [] if is_package && tests.is_empty() => {
                format!("{GOOD}Covered{GOOD:#}: no new test is needed.")
            }
            [] => format!(
                "{GOOD}Covered{GOOD:#}: {} failed by {} (seed {}).",
                counted(names.len() - failed_before.len(), "solution"),
                counted(tests.len(), "test"),
                settings.seed
            ),
            _ => format!(
                "{BAD}Survived{BAD:#} every test (seed {}):\n  {}",
                settings.seed,
                survivors.join("\n  ")
            ),
        });
        if json {
            output::json(
                &json!({ "seed": settings.seed, "tests": entries, "survivors": survivors }),
            )
        } else {
            say(lines.join("\n"))
        }?;
        Ok(Status::passed_if(survivors.is_empty()))
    }
}
