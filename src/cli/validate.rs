use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Status;
use super::options::{ProblemOptions, RunOptions};
use super::output::{self, GOOD};
use super::workshop::Workshop;
use crate::engine::display::printable;
use crate::engine::{Input, Judge, Start};
use crate::input::case::{InputError, Strictness, decoded};
use crate::problem::{Needs, Task};

/// Say whether each file, or standard input, is valid; if not, where and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  banrye validate input.spec tests/*.in --strict")]
pub struct Validate {
    #[command(flatten)]
    problem: ProblemOptions,
    /// Inputs [default: standard input]
    files: Vec<PathBuf>,
    /// Demand the canonical form: single spaces, LF line ends and nothing after the last line
    #[arg(long)]
    strict: bool,
}

impl Validate {
    pub(super) fn run(mut self, json: bool) -> Result<Status> {
        self.problem.hand_on(&mut self.files);
        let task = self.problem.open(&RunOptions::default())?;
        ensure!(
            task.description.is_some() || !task.files.validators.is_empty(),
            "{} has no input.spec and no validator",
            task.name
        );
        let shop = Workshop::open(task, Needs { validator: true, ..Needs::NONE }, &[])?;
        shop.progress.finish();
        let engine = shop.engine();
        let mut judge = Judge::new(&engine);
        let (mut entries, mut lines) = (Vec::new(), Vec::new());
        let checked = output::inputs(&self.files).try_for_each(|file| {
            let (name, bytes) = file?;
            let fault = self.fault(&shop.task, &mut judge, &name, bytes)?;
            lines.push(
                fault.as_ref().map_or(format!("{name}: {GOOD}valid{GOOD:#}"), |(line, _)| {
                    printable(line.as_bytes())
                }),
            );
            let mut entry = fault.map_or(json!({ "valid": true }), |(_, entry)| entry);
            entry["file"] = name.into();
            entries.push(entry);
            anyhow::Ok(())
        });
        let valid = entries.iter().all(|entry| entry["valid"] == true);
        match json {
            true => {
                checked.and_then(|()| output::json(&json!({ "valid": valid, "files": entries })))
            }
            false if lines.is_empty() => checked,
            false => output::say(lines.join("\n")).and(checked),
        }
        .map(|()| Status::passed_if(valid))
    }

    /// What is wrong with an input, as a line and as JSON.
    fn fault(
        &self,
        task: &Task,
        judge: &mut Judge,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<Option<(String, Value)>> {
        let strictness = if self.strict { Strictness::Canonical } else { Strictness::Lenient };
        let bytes = if self.strict { bytes } else { decoded(bytes) };
        if let Some(Err(error)) =
            task.generator.as_ref().map(|narrowed| narrowed.description.read_as(&bytes, strictness))
        {
            let InputError { line, column, message } = &error;
            return Ok(Some((
                format!("{name}:{error}"),
                json!({ "valid": false, "line": line, "column": column, "message": message }),
            )));
        }
        let objection = match task.files.validators.first() {
            None => None,
            Some(_) if self.strict => judge
                .objection(&Input::plain(bytes), Start::Cold)?
                .map(|why| format!("{name}: the validator refuses it: {why}")),
            Some(_) => judge.admit(task.description.as_ref(), name, bytes)?.err(),
        };
        Ok(objection.map(|why| (why.clone(), json!({ "valid": false, "message": why }))))
    }
}
