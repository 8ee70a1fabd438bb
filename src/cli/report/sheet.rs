//! One solution's marks from `judge`, and the tables that show them.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::cli::output::{BAD, GOOD, HEADING, WARN, grouped};
use crate::engine::Verdict;
use crate::engine::display::clipped;
use crate::engine::grade::{Graded, Mark};
use crate::problem::folder::Declared;
use crate::program::MB;

const NOT_JUDGED: &str = "not judged";
const NOT_RUN: &str = "not run";
pub const INCONCLUSIVE: &str = "INCONCLUSIVE";

/// One solution's marks, or why it did not build.
pub struct Sheet<'a> {
    pub name: String,
    pub marks: Result<Vec<(&'a Graded, &'a Mark)>, String>,
    /// Whether enough was judged to accept it, if nothing failed.
    pub is_enough: bool,
    /// Whether some of the problem's tests could not be used.
    pub lacks_tests: bool,
    /// For one of the problem's own solutions.
    pub declared: Option<&'a Declared>,
}

/// Whether a solution got what the problem declares.
#[derive(PartialEq)]
pub enum Conformity {
    AsDeclared,
    Differs(String),
    Unknown,
}

impl Sheet<'_> {
    pub fn marks(&self) -> &[(&Graded, &Mark)] {
        self.marks.as_deref().unwrap_or_default()
    }

    fn failures(&self) -> impl Iterator<Item = (&Graded, Verdict)> {
        self.marks().iter().filter_map(|&(row, mark)| Some((row, mark.verdict()?)))
    }

    /// Layout stands only if nothing worse is found. Of a declared solution, the failure that tells most.
    pub fn first_failure(&self) -> Option<(&Graded, Verdict)> {
        self.failures().min_by_key(|&(_, verdict)| {
            let rank = |own: &Declared| (own.allows(verdict), !own.must.contains(&verdict));
            (self.declared.map(rank), verdict == Verdict::PresentationError)
        })
    }

    pub fn verdict(&self) -> &'static str {
        match (&self.marks, self.first_failure()) {
            (Err(why), _) if self.declared.is_some() && !why.contains("does not compile") => {
                NOT_RUN
            }
            (Err(_), _) => "CE",
            (_, Some((_, verdict))) => verdict.code(),
            _ if self.is_enough => "AC",
            _ => INCONCLUSIVE,
        }
    }

    pub fn conformity(&self) -> Conformity {
        let Some(declared) = self.declared else { return Conformity::Unknown };
        let differs = |how: String| Conformity::Differs(format!("declared {declared}, but {how}"));
        let has_gaps =
            self.lacks_tests || self.marks().iter().any(|(_, mark)| mark.result.is_err());
        match (self.verdict(), self.first_failure()) {
            (NOT_RUN, _) => Conformity::Unknown,
            ("CE", _) => differs("it does not compile".to_owned()),
            (code, Some((row, verdict))) if !declared.allows(verdict) => {
                differs(format!("{code} on {}", row.name))
            }
            (_, Some((_, verdict))) if declared.must.contains(&verdict) => Conformity::AsDeclared,
            (INCONCLUSIVE, _) => Conformity::Unknown,
            _ if declared.must.is_empty() => Conformity::AsDeclared,
            _ if has_gaps => Conformity::Unknown,
            _ => differs("no test gives that".to_owned()),
        }
    }

    pub fn passed(&self) -> usize {
        self.marks().iter().filter(|(_, mark)| matches!(mark.result, Ok(None))).count()
    }

    pub fn slowest(&self) -> Option<(&Graded, &Mark)> {
        self.marks().iter().copied().max_by_key(|(_, mark)| mark.time)
    }

    pub fn line(&self, tests: usize) -> [String; 6] {
        let time = self.slowest().map(|(_, mark)| milliseconds(mark)).unwrap_or_default();
        let fullest = self.marks().iter().map(|(_, mark)| *mark).max_by_key(|mark| mark.memory);
        let remark = match (self.conformity(), self.first_failure()) {
            (Conformity::Differs(how), _) => format!("{BAD}{how}{BAD:#}"),
            (_, failure) => failure.map(|(row, _)| row.name.clone()).unwrap_or_default(),
        };
        let (passed, memory) = (format!("{}/{tests}", self.passed()), fullest.map(megabytes));
        [self.name.clone(), self.verdict().into(), passed, time, memory.unwrap_or_default(), remark]
    }

    /// A row for each test.
    pub fn table(&self) -> String {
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
        table(["Test", "Verdict", "Time", "Memory", "Values", ""], self.marks().iter().map(line))
    }

    pub fn to_json(&self) -> Value {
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
        let mut sheet = json!({
            "solution": self.name,
            "verdict": self.verdict(),
            "passed": self.passed(),
            "tests": Vec::from_iter(self.marks().iter().map(test)),
            "build_error": self.marks.as_ref().err(),
        });
        if let Some(declared) = self.declared {
            let conformity = Some(self.conformity()).filter(|known| *known != Conformity::Unknown);
            sheet["declared"] = declared.to_string().into();
            sheet["as_declared"] = conformity.map(|known| known == Conformity::AsDeclared).into();
        }
        sheet
    }
}

/// A row for each solution.
pub fn overview(sheets: &[Sheet], tests: usize) -> String {
    let headings = ["Solution", "Verdict", "Passed", "Time", "Memory", "First failure"];
    table(headings, sheets.iter().map(|sheet| sheet.line(tests)))
}

fn code(mark: &Mark) -> &'static str {
    mark.result.as_ref().map_or(NOT_JUDGED, |verdict| verdict.map_or("AC", Verdict::code))
}

fn detail(mark: &Mark) -> Option<String> {
    mark.result.as_ref().err().map(ToString::to_string).or(mark.detail.clone())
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
                NOT_JUDGED | NOT_RUN | INCONCLUSIVE => WARN,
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
