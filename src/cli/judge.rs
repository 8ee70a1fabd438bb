use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::options::{ProblemOptions, RunOptions};
use super::output::{self, BAD, GOOD, WARN, counted, say, shown};
use super::report::sheet::{Conformity, INCONCLUSIVE, Sheet, overview};
use super::workshop::Workshop;
use super::{Status, report};
use crate::engine::display::printable;
use crate::engine::grade::{Graded, Grader, Mark, is_enough};
use crate::engine::test_set::TestSet;
use crate::engine::{Finding, NewSolver, Setup};
use crate::problem::folder::{Declared, ProgramFile};
use crate::problem::{Needs, Runnable};

/// Judge solutions offline, on the stored cases and a fixed generated set
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye judge cheese my.cpp
  banrye judge testcase/boj/1000 class/*.py
  banrye judge contest/problem-a")]
pub struct JudgeCommand {
    #[command(flatten)]
    problem: ProblemOptions,
    /// Source files or executables; several are shown as a table [default: the problem's own, which must get their declared verdicts]
    solutions: Vec<PathBuf>,
    /// How many cases to generate [default: 60, or 0 for a contest package]
    #[arg(long, value_name = "N")]
    cases: Option<usize>,
    /// The seed of the generated set
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    run: RunOptions,
}

impl JudgeCommand {
    pub(super) fn run(mut self, json: bool) -> Result<Status> {
        let task = self.problem.open_with(&self.run, &mut self.solutions)?;
        let (files, declared): (Vec<ProgramFile>, Vec<Option<Declared>>) =
            match self.solutions.is_empty() {
                true => task
                    .files
                    .submissions
                    .iter()
                    .map(|own| (own.file.clone(), Some(own.declared.clone())))
                    .unzip(),
                false => self.solutions.iter().map(|path| (task.solution(path), None)).unzip(),
            };
        ensure!(
            !files.is_empty(),
            "{} has no solutions of its own; name one: banrye judge PROBLEM SOLUTION",
            task.name
        );
        let cases = self.cases.unwrap_or(if task.files.package.is_some() { 0 } else { 60 });
        let needs = Needs { generators: cases > 0, description: cases > 0, ..Needs::ALL };
        let mut shop = Workshop::open(task, needs, &files)?;
        if shop.solutions.iter().all(Result::is_err) {
            shop.solutions()?;
        }
        let rows = self.grade(&shop, cases)?;
        shop.progress.finish();

        let (mut sheets, mut columns, package) =
            (Vec::new(), 0.., shop.task.files.package.as_ref());
        for ((file, built), declared) in files.iter().zip(&shop.solutions).zip(&declared) {
            let marks = built.as_ref().map_err(|error| format!("{error:#}")).map(|_| {
                let column = columns.next().unwrap_or_default();
                Vec::from_iter(
                    rows.iter().filter_map(|row| Some((row, row.marks[column].as_ref()?))),
                )
            });
            let all: Vec<&Mark> = marks.iter().flatten().map(|(_, mark)| *mark).collect();
            let is_enough = is_enough(&all, shop.checks_answers(), cases);
            sheets.push(Sheet {
                name: shown(&file.path),
                is_enough,
                lacks_tests: package.is_some_and(|package| !package.unusable_tests.is_empty()),
                marks,
                declared: declared.as_ref(),
            });
        }
        let verdict = self.verdict(&shop, &sheets);
        match (&sheets[..], self.solutions.len()) {
            ([only], 1) if json => self.print_json(only.to_json(), &rows),
            _ if json => {
                let solutions = Vec::from_iter(sheets.iter().map(Sheet::to_json));
                self.print_json(json!({ "verdict": verdict, "solutions": solutions }), &rows)
            }
            ([only], 1) => self.print_tests(&shop, only, rows.len()),
            _ => self.print_solutions(&shop, &sheets, rows.len()),
        }?;
        Ok(if verdict == INCONCLUSIVE {
            Status::Inconclusive
        } else {
            Status::passed_if(verdict == "AC")
        })
    }

    fn grade(&self, shop: &Workshop, cases: usize) -> Result<Vec<Graded>> {
        let solutions = shop.solutions.iter().flatten().cloned().map(Runnable::Program);
        let makers: Vec<_> = solutions.map(|solution| move || shop.solver(&solution)).collect();
        let makers: Vec<_> = makers.iter().map(|maker| maker as NewSolver).collect();
        let (engine, describe) =
            (shop.engine(), |finding: &Finding| report::one_line(shop, finding));
        let (stored, _) = shop.stored(&engine)?;
        shop.ensure_something_to_run(&stored)?;
        let mut set = TestSet::new(&engine, shop.task.own_generator(), self.seed);
        Grader::new(&engine, &makers, &describe).run(&stored, &mut set, cases, self.run.jobs())
    }

    fn verdict(&self, shop: &Workshop, sheets: &[Sheet]) -> &'static str {
        let of_one = |sheet: &Sheet| match sheet.conformity() {
            _ if sheet.declared.is_none() => sheet.verdict(),
            Conformity::AsDeclared => "AC",
            Conformity::Differs(_) => "NOT AS DECLARED",
            Conformity::Unknown => INCONCLUSIVE,
        };
        let is_partial = shop
            .task
            .files
            .package
            .as_ref()
            .is_some_and(|package| package.left_out().next().is_some());
        let verdicts = sheets
            .iter()
            .map(of_one)
            .chain((is_partial && self.solutions.is_empty()).then_some(INCONCLUSIVE));
        verdicts
            .filter(|verdict| *verdict != "AC")
            .min_by_key(|verdict| *verdict == INCONCLUSIVE)
            .unwrap_or("AC")
    }

    fn print_json(&self, mut summary: Value, rows: &[Graded]) -> Result<()> {
        let is_compared =
            |row: &&Graded| row.marks.iter().flatten().any(|mark| mark.result.is_ok());
        summary["compared"] = rows.iter().filter(is_compared).count().into();
        (summary["seed"], summary["cases"]) = (self.seed.into(), rows.len().into());
        output::json(&summary)
    }

    fn print_tests(&self, shop: &Workshop, sheet: &Sheet, tests: usize) -> Result<()> {
        say(sheet.table())?;
        let ([_, _, passed, time, memory, _], seed) = (sheet.line(tests), self.seed);
        let stress = self.problem.command_line(&self.run, "stress", &self.solutions, &[]);
        let unjudged = sheet.marks().iter().filter(|(_, mark)| mark.result.is_err()).count();
        let rest = if unjudged > 0 { format!(" and {unjudged} not judged") } else { String::new() };
        let limit = shop
            .solutions
            .iter()
            .flatten()
            .map(|built| shop.solver(&Runnable::Program(built.clone())).time_limit())
            .max();
        let usage = format!(
            "at most {time} and {memory} (seed {seed}).\nThe slowest is {}, and the time limit is {} s",
            sheet.slowest().map_or("", |(row, _)| &row.name),
            limit.unwrap_or_default().as_secs_f64()
        );
        say(match sheet.first_failure() {
            Some((row, verdict)) => format!(
                "\n{BAD}{}{BAD:#} on {}: {passed} tests passed{rest} (seed {seed}). For a small counterexample, run:\n  {stress}",
                verdict.words(),
                row.name
            ),
            None if !sheet.is_enough => format!(
                "\n{WARN}Inconclusive{WARN:#}: {passed} tests passed{rest} (seed {seed}). For the reason in full, run:\n  {stress}"
            ),
            None if sheet.passed() == 0 => format!(
                "\n{GOOD}Accepted{GOOD:#}: no crash or limit in {}, {usage}; answers were not checked.",
                counted(tests, "test")
            ),
            None => format!("\n{GOOD}Accepted{GOOD:#}: {passed} tests passed{rest}, {usage}."),
        })
    }

    fn print_solutions(&self, shop: &Workshop, sheets: &[Sheet], tests: usize) -> Result<()> {
        say(overview(sheets, tests))?;
        let all = counted(sheets.len(), "solution");
        say(if self.solutions.is_empty() {
            let count = |kind| sheets.iter().filter(|sheet| sheet.conformity() == kind).count();
            let (right, unknown) = (count(Conformity::AsDeclared), count(Conformity::Unknown));
            let rest = if unknown > 0 {
                format!(" {unknown} could not be run or judged here.")
            } else {
                String::new()
            };
            let limit =
                shop.task.overrides.time_limit.unwrap_or(shop.task.limits().time).as_secs_f64();
            format!(
                "\n{right} of {all} got the declared verdict, with a time limit of {limit} s.{rest}"
            )
        } else {
            let accepted = sheets.iter().filter(|sheet| sheet.verdict() == "AC").count();
            format!("\n{accepted} of {all} accepted (seed {}).", self.seed)
        })?;
        let errors = sheets.iter().filter_map(|sheet| sheet.marks.as_ref().err());
        errors.for_each(|error| output::note(printable(error.as_bytes())));
        Ok(())
    }
}
