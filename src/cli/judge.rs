use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::options::{ProblemOptions, RunOptions};
use super::output::{self, BAD, GOOD, HEADING, WARN, counted, grouped, say, shown};
use super::workshop::Workshop;
use super::{Status, report};
use crate::engine::display::{clipped, printable};
use crate::engine::grade::{Graded, Grader, Mark, is_enough};
use crate::engine::test_set::TestSet;
use crate::engine::{Finding, NewSolver, Setup, Verdict};
use crate::problem::{Needs, Runnable};
use crate::program::MB;

const NOT_JUDGED: &str = "not judged";
const INCONCLUSIVE: &str = "INCONCLUSIVE";

/// Judge solutions offline, on the stored cases and a fixed generated set
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye judge cheese my.cpp
  banrye judge testcase/boj/1000 class/*.py")]
pub struct JudgeCommand {
    #[command(flatten)]
    problem: ProblemOptions,
    /// Source files or executables; several are shown as a table
    #[arg(required = true)]
    solutions: Vec<PathBuf>,
    /// How many cases to generate
    #[arg(long, value_name = "N", default_value_t = 60)]
    cases: usize,
    /// The seed of the generated set
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    run: RunOptions,
}

/// One solution's marks, or why it did not build.
struct Sheet<'a> {
    name: String,
    marks: Result<Vec<(&'a Graded, &'a Mark)>, String>,
    /// Whether enough was judged to accept it, if nothing failed.
    is_enough: bool,
}

impl JudgeCommand {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let task = self.problem.open(&self.run)?;
        let files: Vec<_> = self.solutions.iter().map(|path| task.solution(path)).collect();
        let mut shop = Workshop::open(task, Needs::ALL, &files)?;
        if shop.solutions.iter().all(Result::is_err) {
            shop.solutions()?;
        }
        let rows = self.grade(&shop)?;
        shop.progress.finish();

        let mut columns = 0..;
        let sheet = |(path, built): (&PathBuf, &Result<_>)| {
            let marks = built.as_ref().map_err(|error| format!("{error:#}")).map(|_| {
                let column = columns.next().unwrap_or_default();
                rows.iter()
                    .filter_map(|row| Some((row, row.marks[column].as_ref()?)))
                    .collect::<Vec<_>>()
            });
            let all: Vec<&Mark> = marks.iter().flatten().map(|(_, mark)| *mark).collect();
            Sheet {
                name: shown(path),
                is_enough: is_enough(&all, shop.checks_answers(), self.cases),
                marks,
            }
        };
        let sheets: Vec<Sheet> = self.solutions.iter().zip(&shop.solutions).map(sheet).collect();
        let verdicts = || sheets.iter().map(Sheet::verdict).filter(|verdict| *verdict != "AC");
        let verdict = verdicts().min_by_key(|verdict| *verdict == INCONCLUSIVE).unwrap_or("AC");
        let summary = |mut summary: Value| {
            let is_compared =
                |row: &&Graded| row.marks.iter().flatten().any(|mark| mark.result.is_ok());
            summary["compared"] = rows.iter().filter(is_compared).count().into();
            (summary["seed"], summary["cases"]) = (self.seed.into(), rows.len().into());
            output::json(&summary)
        };
        match (&sheets[..], json) {
            ([only], true) => summary(only.to_json()),
            (_, true) => summary(
                json!({ "verdict": verdict, "solutions": Vec::from_iter(sheets.iter().map(Sheet::to_json)) }),
            ),
            ([only], false) => self.print_tests(only, rows.len()),
            (_, false) => print_solutions(&sheets, rows.len(), self.seed),
        }?;
        Ok(if verdict == INCONCLUSIVE {
            Status::Inconclusive
        } else {
            Status::passed_if(verdict == "AC")
        })
    }

    fn grade(&self, shop: &Workshop) -> Result<Vec<Graded>> {
        let solutions = shop.solutions.iter().flatten().cloned().map(Runnable::Program);
        let makers: Vec<_> = solutions.map(|solution| move || shop.solver(&solution)).collect();
        let makers: Vec<_> = makers.iter().map(|maker| maker as NewSolver).collect();
        let (engine, describe) =
            (shop.engine(), |finding: &Finding| report::one_line(shop, finding));
        let (stored, _) = shop.stored(&engine)?;
        shop.ensure_something_to_run(&stored)?;
        let mut set = TestSet::new(&engine, shop.task.own_generator(), self.seed);
        Grader::new(&engine, &makers, &describe).run(&stored, &mut set, self.cases, self.run.jobs())
    }

    fn print_tests(&self, sheet: &Sheet, tests: usize) -> Result<()> {
        let line = |&(row, mark): &(&Graded, &Mark)| {
            let remark = clipped(&detail(mark).unwrap_or_default(), 70);
            [
                row.name.clone(),
                code(mark).into(),
                milliseconds(mark),
                megabytes(mark),
                grouped(row.values),
                remark,
            ]
        };
        say(table(
            ["Test", "Verdict", "Time", "Memory", "Values", ""],
            sheet.marks().iter().map(line),
        ))?;
        let ([_, _, passed, time, memory, _], seed) = (sheet.line(tests), self.seed);
        let stress = self.problem.command_line(&self.run, "stress", Some(&self.solutions[0]), &[]);
        let unjudged = sheet.marks().iter().filter(|(_, mark)| mark.result.is_err()).count();
        let rest = if unjudged > 0 { format!(" and {unjudged} not judged") } else { String::new() };
        let usage = format!("at most {time} and {memory} (seed {seed})");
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
}

fn code(mark: &Mark) -> &'static str {
    mark.result.as_ref().map_or(NOT_JUDGED, |verdict| verdict.map_or("AC", Verdict::code))
}

fn detail(mark: &Mark) -> Option<String> {
    mark.result.as_ref().err().map(ToString::to_string).or(mark.detail.clone())
}

fn print_solutions(sheets: &[Sheet], tests: usize, seed: u64) -> Result<()> {
    say(table(
        ["Solution", "Verdict", "Passed", "Time", "Memory", "First failure"],
        sheets.iter().map(|sheet| sheet.line(tests)),
    ))?;
    let accepted = sheets.iter().filter(|sheet| sheet.verdict() == "AC").count();
    say(format_args!(
        "\n{accepted} of {} accepted (seed {seed}).",
        counted(sheets.len(), "solution")
    ))?;
    sheets
        .iter()
        .filter_map(|sheet| sheet.marks.as_ref().err())
        .for_each(|error| output::note(printable(error.as_bytes())));
    Ok(())
}

impl Sheet<'_> {
    fn marks(&self) -> &[(&Graded, &Mark)] {
        self.marks.as_deref().unwrap_or_default()
    }

    /// Layout stands only if nothing worse is found.
    fn first_failure(&self) -> Option<(&Graded, Verdict)> {
        let failures = self.marks().iter().filter_map(|&(row, mark)| Some((row, mark.verdict()?)));
        failures.min_by_key(|(_, verdict)| *verdict == Verdict::PresentationError)
    }

    fn verdict(&self) -> &'static str {
        match self.first_failure() {
            _ if self.marks.is_err() => "CE",
            Some((_, verdict)) => verdict.code(),
            None if self.is_enough => "AC",
            None => INCONCLUSIVE,
        }
    }

    fn passed(&self) -> usize {
        self.marks().iter().filter(|(_, mark)| matches!(mark.result, Ok(None))).count()
    }

    fn line(&self, tests: usize) -> [String; 6] {
        let marks = || self.marks().iter().map(|(_, mark)| *mark);
        let time = marks().max_by_key(|mark| mark.time).map(milliseconds).unwrap_or_default();
        let memory = marks().max_by_key(|mark| mark.memory).map(megabytes).unwrap_or_default();
        let failure = self.first_failure().map(|(row, _)| row.name.clone()).unwrap_or_default();
        [
            self.name.clone(),
            self.verdict().into(),
            format!("{}/{tests}", self.passed()),
            time,
            memory,
            failure,
        ]
    }

    fn to_json(&self) -> Value {
        let test = |(row, mark): &(&Graded, &Mark)| {
            json!({
                "name": row.name,
                "verdict": code(mark),
                "seconds": mark.time.as_secs_f64(),
                "megabytes": mark.memory.map(in_megabytes),
                "values": row.values,
                "compared": mark.result.is_ok(),
                "detail": detail(mark),
            })
        };
        let tests: Vec<_> = self.marks().iter().map(test).collect();
        json!({ "solution": self.name, "verdict": self.verdict(), "passed": self.passed(), "tests": tests, "build_error": self.marks.as_ref().err() })
    }
}

fn milliseconds(mark: &Mark) -> String {
    format!("{} ms", grouped(mark.time.as_millis()))
}

fn in_megabytes(bytes: u64) -> f64 {
    bytes as f64 / MB as f64
}

fn megabytes(mark: &Mark) -> String {
    mark.memory.map_or(String::new(), |bytes| format!("{:.1} MB", in_megabytes(bytes)))
}

/// A name, a verdict, three figures and a remark in each row.
fn table(headings: [&str; 6], rows: impl Iterator<Item = [String; 6]>) -> String {
    let rows: Vec<_> = std::iter::once(headings.map(String::from)).chain(rows).collect();
    let widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |(index, row): (usize, &[String; 6])| {
        let cell = |(column, text): (usize, &String)| {
            let padding = " ".repeat(widths[column] - text.width());
            let verdict = match text.as_str() {
                "AC" => GOOD,
                NOT_JUDGED | INCONCLUSIVE => WARN,
                _ => BAD,
            };
            let style = if index == 0 {
                HEADING
            } else if column == 1 {
                verdict
            } else {
                anstyle::Style::new()
            };
            match column {
                2..5 => format!("{padding}{style}{text}{style:#}"),
                5 if text.is_empty() => String::new(),
                _ => format!("{style}{text}{style:#}{padding}"),
            }
        };
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}
