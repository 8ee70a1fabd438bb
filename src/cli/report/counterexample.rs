//! Saves a counterexample and reports it.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::disagreement::Disagreement;
use super::finding::{hints, section, sections, to_json};
use crate::cli::output::{self, BAD, counted, grouped, lossy, say, shown};
use crate::cli::picture::Page;
use crate::cli::show;
use crate::engine::settle::{Conviction, Explanation};
use crate::engine::{Answer, Ending, Finding};
use crate::problem::BuiltTask;

pub struct Delivery<'a> {
    pub built: &'a BuiltTask,
    pub conviction: &'a Conviction,
    /// Such as "after 412 cases".
    pub occasion: String,
    pub replay: String,
}

impl Delivery<'_> {
    /// Saves the fixture, then reports it: as text, or added to `summary` as JSON.
    pub fn deliver(
        &self,
        explain: impl FnOnce(&Finding) -> Explanation,
        summary: Option<Value>,
        html: Option<&Path>,
    ) -> Result<()> {
        let (finding, has_panel) = (&self.conviction.finding, self.built.has_panel());
        // Of solutions that disagree, even the most may be wrong.
        let is_believed = !has_panel || matches!(finding.answer, Answer::Recorded(_));
        let answer = finding.answer.text().filter(|_| is_believed);
        // If it cannot be saved, it is still shown before the error.
        let saved = self.built.task.fixtures.save(finding.input.text(), answer);
        // After Ctrl-C nothing runs any more, and the two outputs at hand are shown.
        let split = has_panel.then(|| Disagreement::on(self.built, finding).ok()).flatten();
        let split = split.as_ref();
        match (summary, &saved) {
            (Some(mut summary), Ok(fixture)) => {
                let (mut found, explanation) = (to_json(finding), explain(finding));
                found["expected"] = json!(answer.map(lossy));
                found["outputs"] = json!(split.map(Disagreement::to_json));
                found["fixture"] = json!(fixture.to_string_lossy());
                found["replay"] = json!(self.replay);
                found["cause"] = json!(explanation.cause.as_ref().map(ToString::to_string));
                found["cut_short"] = json!(self.conviction.is_unfinished);
                found["hints"] = json!(hints(self.built, finding, &explanation));
                (summary["verdict"], summary["counterexample"]) =
                    (finding.verdict.code().into(), found);
                output::json(&summary)?;
            }
            (Some(_), Err(_)) => output::note(self.text(split)),
            (None, _) => {
                say(self.text(split).trim_end())?;
                let mut rest = self.reasons(&explain(finding));
                if let Ok(fixture) = &saved {
                    rest += &format!(
                        "\nSaved as {}. Replay it with:\n  {}",
                        shown(fixture),
                        self.replay
                    );
                }
                say(rest)?;
            }
        }
        saved?;
        html.map_or(Ok(()), |path| self.write_page(path, split))
    }

    fn headline(&self) -> String {
        let Conviction { finding, shrunk_from, is_unfinished, .. } = self.conviction;
        let (mut line, size) = (self.occasion.clone(), finding.input.size());
        line += &match *shrunk_from {
            Some(before) if before > size => {
                format!(", shrunk from {} to {}", grouped(before), counted(size, "value"))
            }
            Some(_) => ", shrunk from larger values".to_owned(),
            None => String::new(),
        };
        line + if *is_unfinished {
            "; shrinking was cut short, so a smaller input may fail too."
        } else {
            "."
        }
    }

    fn words(&self) -> &'static str {
        let Finding { answer, verdict, .. } = &self.conviction.finding;
        let is_open = self.built.has_panel() && !matches!(answer, Answer::Recorded(_));
        if is_open { "The solutions disagree" } else { verdict.words() }
    }

    fn text(&self, split: Option<&Disagreement>) -> String {
        let finding = &self.conviction.finding;
        let text = match split {
            Some(split) => split.sections(self.built, finding),
            None => sections(self.built, finding),
        };
        format!("{BAD}{}{BAD:#} {}\n{text}", self.words(), self.headline())
    }

    fn reasons(&self, explanation: &Explanation) -> String {
        let mut text = String::new();
        explanation.cause.iter().for_each(|cause| section(&mut text, "Why", &cause.to_string()));
        let hints = hints(self.built, &self.conviction.finding, explanation);
        if !hints.is_empty() {
            section(&mut text, "Note", &hints.join("\n"));
        }
        text
    }

    fn write_page(&self, path: &Path, split: Option<&Disagreement>) -> Result<()> {
        let (Finding { input, answer, outcome, .. }, task) =
            (&self.conviction.finding, &self.built.task);
        let pictures = input.case().map_or(Vec::new(), |case| show::pictures(task, case));
        let mut outputs =
            Vec::from_iter(answer.text().map(|expected| ("Expected".to_owned(), expected)));
        let conversation = outcome.conversation.as_ref().map(|it| it.transcript.to_string());
        outputs.push(match &conversation {
            Some(conversation) => ("Conversation".to_owned(), conversation.as_bytes()),
            None => ("Got".to_owned(), &outcome.stdout),
        });
        outputs.extend(
            outcome.objection().map(|said| ("The interactor says".to_owned(), said.as_bytes())),
        );
        if outcome.ending != Ending::Success {
            outputs.push((format!("Standard error: {}", outcome.ending), &outcome.stderr_tail));
        } else if !outcome.stderr_tail.is_empty() {
            outputs.push(("Standard error".to_owned(), &outcome.stderr_tail));
        }
        let outputs = split.map_or(outputs, |split| split.outputs().collect());
        let title = format!("{}: {}", task.name, self.words());
        let summary = format!("{} {}", self.words(), self.headline());
        show::write_page(
            path,
            &Page { title, summary, input: input.text(), outputs, pictures: &pictures },
        )
    }
}
