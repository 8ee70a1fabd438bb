use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::Status;
use super::options::{ProblemOptions, RunOptions};
use super::output::{self, BAD, GOOD, HEADING, counted, grouped, say, shown, warn};
use crate::control::{Progress, interrupt};
use crate::engine::display::clipped;
use crate::judge::{Exam, Mark, Row};
use crate::program::MB;
use crate::referee::{Referee, Verdict, stored};
use crate::task::{Needs, Solver};

/// Judge solutions offline, on the stored cases and a fixed generated set
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye judge cheese my.cpp
  banrye judge testcase/boj/1000 class/*.py")]
pub struct Judge {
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
    marks: Result<Vec<(&'a Row, &'a Mark)>, String>,
}

impl Judge {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let task = self.problem.open(&self.run)?;
        interrupt::listen()?;
        let progress = Progress::new();
        progress.say(|| "compiling".to_owned());
        let sources: Vec<_> = self.solutions.iter().map(|path| task.solution(path)).collect();
        let (cast, mut built) = task.cast_leniently(Needs::ALL, &sources)?;
        if built.iter().all(Result::is_err) {
            built.swap_remove(0)?;
        }
        let solutions: Vec<&Solver> = built.iter().flatten().collect();
        let stored = stored::load(&mut Referee::new(&task, &cast))?;
        let exam = Exam {
            task: &task,
            cast: &cast,
            solutions: &solutions,
            jobs: self.run.jobs(),
            progress: &progress,
        };
        let rows = exam.run(&stored.tests, self.seed, self.cases)?;
        drop(progress);
        stored.stale.iter().for_each(|why| warn(format_args!("stale fixture, left out: {why}")));

        let mut columns = 0..;
        let sheet = |(path, built): (&PathBuf, &Result<Solver>)| {
            let column = built
                .as_ref()
                .map(|_| columns.next().unwrap_or_default())
                .map_err(|error| format!("{error:#}"));
            Sheet {
                name: shown(path),
                marks: column.map(|column| {
                    rows.iter().filter_map(|row| Some((row, row.marks[column].as_ref()?))).collect()
                }),
            }
        };
        let sheets: Vec<Sheet> = self.solutions.iter().zip(&built).map(sheet).collect();
        let compared = rows.iter().filter(|row| row.is_compared).count();
        match (&sheets[..], json) {
            ([only], true) => output::json(&self.summary(only.to_json(), rows.len(), compared))?,
            (_, true) => {
                let verdict = sheets
                    .iter()
                    .map(Sheet::verdict)
                    .find(|verdict| *verdict != "AC")
                    .unwrap_or("AC");
                let all = json!({ "verdict": verdict, "solutions": sheets.iter().map(Sheet::to_json).collect::<Vec<_>>() });
                output::json(&self.summary(all, rows.len(), compared))?;
            }
            ([only], false) => self.print_tests(only, rows.len())?,
            (_, false) => print_solutions(&sheets, rows.len(), self.seed)?,
        }
        if compared < rows.len() {
            warn(format_args!(
                "{} of {} had no answer to compare with, and tested only crashes and limits",
                rows.len() - compared,
                counted(rows.len(), "test")
            ));
        }
        Ok(Status::passed_if(sheets.iter().all(|sheet| sheet.verdict() == "AC")))
    }

    fn summary(&self, mut summary: Value, cases: usize, compared: usize) -> Value {
        (summary["seed"], summary["cases"], summary["compared"]) =
            (self.seed.into(), cases.into(), compared.into());
        summary
    }

    fn print_tests(&self, sheet: &Sheet, tests: usize) -> Result<()> {
        let line = |&(row, mark): &(&Row, &Mark)| {
            let remark =
                mark.detail.as_deref().unwrap_or(if row.is_compared { "" } else { "not compared" });
            [
                row.name.clone(),
                mark.verdict.names().0.into(),
                milliseconds(mark),
                megabytes(mark),
                grouped(row.values),
                clipped(remark, 70),
            ]
        };
        say(table(
            ["Test", "Verdict", "Time", "Memory", "Values", ""],
            sheet.marks().iter().map(line),
        ))?;
        let [_, _, passed, time, memory, _] = sheet.line(tests);
        let Some((row, mark)) = sheet.first_failure() else {
            return say(format_args!(
                "\n{GOOD}Accepted{GOOD:#}: {passed} tests passed, at most {time} and {memory} (seed {}).",
                self.seed
            ));
        };
        let stress = self.problem.command_line(&self.run, "stress", Some(&self.solutions[0]), &[]);
        let verdict = mark.verdict.names().1;
        say(format_args!(
            "\n{BAD}{verdict}{BAD:#} on {}: {passed} tests passed (seed {}). For a small counterexample, run:\n  {stress}",
            row.name, self.seed
        ))
    }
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
        .for_each(|error| output::note(crate::engine::display::printable(error.as_bytes())));
    Ok(())
}

impl Sheet<'_> {
    fn marks(&self) -> &[(&Row, &Mark)] {
        self.marks.as_deref().unwrap_or_default()
    }

    fn first_failure(&self) -> Option<(&Row, &Mark)> {
        self.marks().iter().copied().find(|(_, mark)| mark.verdict != Verdict::Accepted)
    }

    fn verdict(&self) -> &'static str {
        if self.marks.is_err() {
            "CE"
        } else {
            self.first_failure().map_or(Verdict::Accepted, |(_, mark)| mark.verdict).names().0
        }
    }

    fn passed(&self) -> usize {
        self.marks().iter().filter(|(_, mark)| mark.verdict == Verdict::Accepted).count()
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
        let test = |(row, mark): &(&Row, &Mark)| {
            json!({
                "name": row.name, "verdict": mark.verdict, "seconds": mark.time.as_secs_f64(), "megabytes": mark.memory.map(in_megabytes),
                "values": row.values, "compared": row.is_compared, "detail": mark.detail,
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
            let verdict = if text == "AC" { GOOD } else { BAD };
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
