//! The wording of a failure and of a pass.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{
    self, BAD, GOOD, HEADING, WARN, counted, grouped, indented, lossy, say, shown,
};
use super::show;
use crate::cli::picture::Page;
use crate::confirm::{Counterexample, Finding};
use crate::control::interrupt;
use crate::engine::display::{excerpt, printable};
use crate::program::Ending;
use crate::referee::{Verdict, last_lines};
use crate::search::{Extremes, Report, Settings};
use crate::task::{Cast, Task};

/// A counterexample with more values than this is not drawn in the report.
const DRAWN: usize = 200;

pub struct Failure<'a> {
    pub task: &'a Task,
    pub counterexample: &'a Counterexample,
    /// Such as "after 412 cases".
    pub occasion: String,
    pub replay: String,
}

impl Failure<'_> {
    /// Saves the fixture, then reports it: as text, or added to `summary` as JSON.
    pub fn deliver(&self, summary: Option<&mut Value>, html: Option<&Path>) -> Result<()> {
        let Finding { input, expected, trial } = &self.counterexample.finding;
        // If it cannot be saved, it is still shown before the error.
        let saved = self.task.fixtures.save(&input.text, expected.as_deref());
        match summary {
            Some(summary) if saved.is_ok() => {
                summary["verdict"] = json!(trial.verdict);
                summary["counterexample"] = json!({
                    "input": lossy(&input.text), "expected": expected.as_deref().map(lossy), "actual": lossy(&trial.outcome.stdout),
                    "fixture": saved.as_ref().ok().map(|path| path.to_string_lossy()), "replay": self.replay, "ending": trial.outcome.ending.to_string(),
                    "stderr": last_lines(&trial.outcome.stderr_tail), "cause": self.counterexample.diagnosis.as_ref().map(ToString::to_string),
                });
                output::json(summary)?;
            }
            Some(_) => output::note(self.text()),
            None => say(self.text()).and_then(|()| match &saved {
                Ok(fixture) => say(format_args!(
                    "Saved as {}. Replay it with:\n  {}",
                    shown(fixture),
                    self.replay
                )),
                Err(_) => Ok(()),
            })?,
        }
        saved?;
        html.map_or(Ok(()), |path| self.write_page(path))
    }

    fn headline(&self) -> String {
        let (Counterexample { finding, original_size, is_unfinished, .. }, mut line) =
            (self.counterexample, String::new());
        let size = finding.input.size();
        line += &self.occasion;
        if size < *original_size {
            line +=
                &format!(", shrunk from {} to {}", grouped(original_size), counted(size, "value"));
        }
        line + if *is_unfinished { "; shrinking was cut short." } else { "." }
    }

    fn text(&self) -> String {
        let Finding { input, expected, trial } = &self.counterexample.finding;
        let (outcome, mut text) = (&trial.outcome, String::new());
        let mut section = |heading: &str, body: &str| {
            let body = if body.trim().is_empty() { "(nothing)" } else { body };
            let _ = write!(text, "\n{HEADING}{heading}{HEADING:#}\n{}\n", indented(body));
        };
        section("Input", &excerpt(&input.text, None));
        for picture in input
            .case
            .iter()
            .filter(|case| case.size() <= DRAWN)
            .flat_map(|case| show::pictures(self.task, case))
        {
            section("Picture", &picture.to_terminal(show::terminal_width().saturating_sub(2)));
        }
        let compared = expected
            .as_ref()
            .filter(|_| outcome.ending == Ending::Success && self.task.files.checker.is_none());
        let difference = compared
            .and_then(|expected| self.task.comparison.first_difference(expected, &outcome.stdout));
        if let Some(expected) = expected {
            section(
                "Expected",
                &excerpt(
                    expected,
                    difference.as_ref().map(|difference| difference.expected.clone()),
                ),
            );
        }
        if outcome.ending == Ending::Success || !outcome.stdout.is_empty() {
            section(
                "Got",
                &excerpt(
                    &outcome.stdout,
                    difference.as_ref().map(|difference| difference.actual.clone()),
                ),
            );
        }
        match (outcome.ending, &difference) {
            (Ending::Success, Some(difference)) => {
                section("First difference", &difference.to_string())
            }
            (Ending::Success, None) => {
                trial.remark.iter().for_each(|remark| section("The checker says", remark))
            }
            (ending, _) => section(
                "Ended with",
                format!("{ending}\n{}", last_lines(&outcome.stderr_tail)).trim_end(),
            ),
        }
        match (&self.counterexample.diagnosis, trial.verdict) {
            (Some(diagnosis), _) => section("Why", &diagnosis.to_string()),
            (None, Verdict::Flaky) => {
                section("Why", "look for uninitialised memory, randomness, the clock or threads")
            }
            (None, _) => {}
        }
        format!("{BAD}{}{BAD:#} {}\n{text}", trial.verdict.names().1, self.headline())
    }

    fn write_page(&self, path: &Path) -> Result<()> {
        let Finding { input, expected, trial } = &self.counterexample.finding;
        let pictures =
            input.case.as_ref().map_or(Vec::new(), |case| show::pictures(self.task, case));
        let mut outputs =
            Vec::from_iter(expected.as_deref().map(|expected| ("Expected".to_owned(), expected)));
        outputs.push(("Got".to_owned(), &trial.outcome.stdout));
        if trial.outcome.ending != Ending::Success {
            outputs.push((
                format!("Standard error: {}", trial.outcome.ending),
                &trial.outcome.stderr_tail,
            ));
        }
        let verdict = trial.verdict.names().1;
        let (title, summary) =
            (format!("{}: {verdict}", self.task.name), format!("{verdict} {}", self.headline()));
        show::write_page(
            path,
            &Page { title, summary, input: &input.text, outputs, pictures: &pictures },
        )
    }
}

/// Says what was tried, and never that the solution is correct.
pub fn pass(
    task: &Task,
    cast: &Cast,
    settings: &Settings,
    report: &Report,
    stored: usize,
) -> String {
    let (tally, mut lines) = (&report.tally, Vec::new());
    let mut row = |label: &str, text: String| lines.push(format!("  {label:<10} {text}"));
    if stored > 0 {
        row("stored", format!("{}, all passed", counted(stored, "case")));
    }
    if tally.compared > 0 {
        row(
            "compared",
            format!(
                "{} of up to {}",
                counted(tally.compared, "case"),
                counted(tally.largest_compared, "value")
            ),
        );
    }
    if tally.cases > tally.compared {
        row(
            "run alone",
            format!(
                "{} of up to {}, for crashes and limits only",
                counted(tally.cases - tally.compared, "case"),
                counted(tally.largest, "value")
            ),
        );
    }
    if let Some((bounds, _)) = &report.reach {
        let bounds = if bounds.is_empty() {
            counted(tally.largest_compared, "value")
        } else {
            bounds.join(", ")
        };
        row("reference", format!("trusted up to {bounds}"));
    }
    let listed = tally.listed;
    if listed.cases > 1 && tally.compared > 0 && settings.shard.count == 1 {
        let size = if listed.is_finished {
            String::new()
        } else {
            format!(" of up to {}", counted(listed.values, "value"))
        };
        let numbers = if listed.is_partial { " with only the smallest numbers" } else { "" };
        row("listed", format!("all {}{size}{numbers} agree", counted(listed.cases, "input")));
    }
    let range = |Extremes(low, high): &Extremes| format!("{}..{}", grouped(low), grouped(high));
    let ranges = task.description.iter().flat_map(|description| tally.ranges(description.syntax()));
    let ranges: Vec<_> =
        ranges.map(|(name, extremes)| format!("{name} {}", range(extremes))).collect();
    if !ranges.is_empty() {
        row("inputs", ranges.join("  "));
    }
    if let Some(answers) = &tally.answers {
        row("answers", range(answers));
    }
    if tally.cases > 0 && cast.solutions.iter().any(|solution| solution.program().is_some()) {
        row("cold", format!("{} in a fresh process", counted(tally.cold, "case")));
    }
    if tally.discarded > 0 {
        row("discarded", counted(tally.discarded, "case"));
    }

    let mut warnings = Vec::new();
    if cast.reference.is_none() {
        warnings.push(
            "with no reference, only crashes and limits were looked for; name one with --against"
                .to_owned(),
        );
    } else if task.lacks_checker() {
        warnings.push("several answers are right and there is no checker, so only crashes and limits were looked for; give --checker or --tolerance".to_owned());
    }
    warnings.extend(report.reach.iter().filter_map(|(_, troubles)| {
        Some(format!("the reference could not go further: {}", troubles.first()?))
    }));
    if let Some((count, answer)) = tally.dominant_answer() {
        let answer = printable(answer.trim_ascii()).replace('\n', " ");
        warnings.push(format!("{} of {} answers were `{answer}`, so little was tested; --where can steer towards other cases", grouped(count), grouped(tally.compared)));
    }
    lines.extend(warnings.iter().map(|warning| format!("{WARN}warning:{WARN:#} {warning}")));
    let word = if interrupt::is_requested() {
        format!("{WARN}Interrupted{WARN:#}")
    } else {
        format!("{GOOD}Passed{GOOD:#}")
    };
    let headline = match tally.cases {
        0 => format!("{word}: no counterexample in {}.", counted(stored, "stored case")),
        cases => format!(
            "{word}: no counterexample in {} ({:.1} s, seed {}).",
            counted(cases, "case"),
            report.time.as_secs_f64(),
            settings.seed
        ),
    };
    std::iter::once(headline).chain(lines).collect::<Vec<_>>().join("\n")
}
