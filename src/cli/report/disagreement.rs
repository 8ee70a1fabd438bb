//! Shows who says what, on an input where several solutions disagree.

use anyhow::Result;
use serde_json::{Value, json};

use super::finding::{input_sections, section};
use crate::cli::output::lossy;
use crate::engine::display::excerpt;
use crate::engine::{Answer, Finding, Outcome, Request, Start};
use crate::problem::{BuiltTask, Runnable};

/// Each different result, with the solutions that gave it.
pub struct Disagreement(Vec<(Vec<String>, Outcome)>);

impl Disagreement {
    /// Runs each solution once more.
    pub fn on(built: &BuiltTask, finding: &Finding) -> Result<Self> {
        let mut groups: Vec<(Vec<String>, Outcome)> = Vec::new();
        for program in built.solutions.iter().flatten() {
            let mut solver = built.solver(&Runnable::Program(program.clone()));
            let request = Request {
                start: Start::Cold,
                time: solver.time_limit(),
                answer: finding.answer.text(),
            };
            let outcome = solver.run(&finding.input, request)?;
            let is_alike = |other: &Outcome| {
                let outputs = other.printed().zip(outcome.printed());
                outputs.is_some_and(|(a, b)| built.comparison.first_difference(a, b).is_none())
            };
            match groups.iter_mut().find(|(_, other)| is_alike(other)) {
                Some((names, _)) => names.push(solver.name()),
                None => groups.push((vec![solver.name()], outcome)),
            }
        }
        Ok(Self(groups))
    }

    pub fn sections(&self, built: &BuiltTask, finding: &Finding) -> String {
        let mut text = input_sections(built, finding);
        if let Answer::Recorded(answer) = &finding.answer {
            section(&mut text, "Expected", &excerpt(answer, None));
        }
        let outputs = Vec::from_iter(self.0.iter().filter_map(|(_, outcome)| outcome.printed()));
        for (names, outcome) in &self.0 {
            let body = outcome.printed().map_or_else(
                || format!("ended with {}", outcome.account()),
                |own| {
                    let mut differences = outputs
                        .iter()
                        .filter_map(|other| built.comparison.first_difference(other, own));
                    excerpt(own, differences.next().map(|first| first.actual))
                },
            );
            section(&mut text, &names.join(", "), &body);
        }
        text
    }

    pub fn outputs(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.0.iter().map(|(names, outcome)| match outcome.printed() {
            Some(output) => (names.join(", "), output),
            None => (format!("{}: {}", names.join(", "), outcome.ending), &outcome.stderr_tail[..]),
        })
    }

    pub fn to_json(&self) -> Value {
        let group = |(names, outcome): &(Vec<String>, Outcome)| json!({ "solutions": names, "output": lossy(&outcome.stdout), "ending": outcome.ending.to_string() });
        self.0.iter().map(group).collect()
    }
}
