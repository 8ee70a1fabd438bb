//! Saves a counterexample and reports it.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::finding::{hints, section, sections, to_json};
use crate::cli::output::{self, BAD, counted, grouped, say, shown};
use crate::cli::picture::Page;
use crate::cli::show;
use crate::engine::settle::Conviction;
use crate::engine::{Ending, Finding};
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
    pub fn deliver(&self, summary: Option<Value>, html: Option<&Path>) -> Result<()> {
        let Conviction { finding, explanation, .. } = self.conviction;
        // If it cannot be saved, it is still shown before the error.
        let saved = self.built.task.fixtures.save(finding.input.text(), finding.answer.text());
        match (summary, &saved) {
            (Some(mut summary), Ok(fixture)) => {
                let mut found = to_json(finding);
                found["fixture"] = json!(fixture.to_string_lossy());
                found["replay"] = json!(self.replay);
                found["cause"] = json!(explanation.cause.as_ref().map(ToString::to_string));
                found["cut_short"] = json!(self.conviction.is_unfinished);
                found["hints"] = json!(hints(self.built, self.conviction));
                (summary["verdict"], summary["counterexample"]) =
                    (finding.verdict.code().into(), found);
                output::json(&summary)?;
            }
            (Some(_), Err(_)) => output::note(self.text()),
            (None, Ok(fixture)) => {
                say(format_args!(
                    "{}\nSaved as {}. Replay it with:\n  {}",
                    self.text(),
                    shown(fixture),
                    self.replay
                ))?;
            }
            (None, Err(_)) => say(self.text())?,
        }
        saved?;
        html.map_or(Ok(()), |path| self.write_page(path))
    }

    fn headline(&self) -> String {
        let Conviction { finding, original_size, is_unfinished, .. } = self.conviction;
        let (mut line, size) = (self.occasion.clone(), finding.input.size());
        if size < *original_size {
            line +=
                &format!(", shrunk from {} to {}", grouped(original_size), counted(size, "value"));
        }
        line + if *is_unfinished {
            "; shrinking was cut short, so a smaller input may fail too."
        } else {
            "."
        }
    }

    fn text(&self) -> String {
        let Conviction { finding, explanation, .. } = self.conviction;
        let mut text = sections(self.built, finding);
        explanation.cause.iter().for_each(|cause| section(&mut text, "Why", &cause.to_string()));
        let hints = hints(self.built, self.conviction);
        if !hints.is_empty() {
            section(&mut text, "Note", &hints.join("\n"));
        }
        format!("{BAD}{}{BAD:#} {}\n{text}", finding.verdict.words(), self.headline())
    }

    fn write_page(&self, path: &Path) -> Result<()> {
        let (Finding { input, answer, outcome, verdict, .. }, task) =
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
        let title = format!("{}: {}", task.name, verdict.words());
        let summary = format!("{} {}", verdict.words(), self.headline());
        show::write_page(
            path,
            &Page { title, summary, input: input.text(), outputs, pictures: &pictures },
        )
    }
}
