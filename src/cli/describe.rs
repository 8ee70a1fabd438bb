use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::output::{self, shown};
use super::progress::Spinner;
use super::{Status, interrupt};
use crate::engine::fixture::{read_start, read_text};
use crate::input::case::decoded;
use crate::input::infer::layout::likeliest;
use crate::input::infer::sketch::doubts_in;
use crate::input::infer::statement::{self, Reading};
use crate::problem::folder::{Folder, ProgramFile};
use crate::problem::{Builder, Overrides, Role, derive};
use crate::program::MB;

/// Print a description, worked out from a statement or a validator
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye describe --statement problem.txt > input.spec
  banrye describe testcase/boj/1253
  banrye describe --validator validator.cpp --sample 1.in

Whatever it is unsure of is a `# TODO` comment. Read those before you use it.")]
pub struct Describe {
    /// A problem folder, whose validator and samples are used
    folder: Option<PathBuf>,
    /// The problem's statement, as text, Markdown or HTML
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// A validator that uses testlib.h; it is preferred to a statement
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// A sample input; give this once for each
    #[arg(long, value_name = "FILE")]
    sample: Vec<PathBuf>,
}

impl Describe {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let folder = self.folder.as_deref().map(Folder::read).transpose()?.unwrap_or_default();
        let mut samples = folder.samples()?;
        for path in &self.sample {
            samples.push((path.clone(), read_text(path)?));
        }
        let texts: Vec<&[u8]> = samples.iter().map(|(_, text)| &text[..]).collect();
        let named = self.validator.map(|path| ProgramFile { path, language: None });
        let validator =
            named.as_ref().or(folder.validators.first().filter(|_| self.statement.is_none()));
        let description = match (validator, &self.statement) {
            (Some(validator), _) => of_validator(&folder, validator, &samples)?,
            (None, Some(statement)) => read_statement(statement, &texts)?.sketch.to_string(),
            (None, None) => of_samples(&texts)?,
        };
        if json {
            output::json(
                &json!({ "description": description, "doubts": doubts_in(&description) }),
            )?;
        } else {
            output::data(description.as_bytes())?;
        }
        Ok(Status::Passed)
    }
}

fn of_validator(
    folder: &Folder,
    validator: &ProgramFile,
    samples: &[(PathBuf, Vec<u8>)],
) -> Result<String> {
    interrupt::listen()?;
    let (builder, progress) = (Builder::new(folder, &Overrides::default(), None)?, Spinner::new());
    progress.say(|| "compiling".to_owned());
    let built = builder.build(validator, Role::TracedValidator);
    progress.say(|| "trying inputs on the validator".to_owned());
    let description = built.and_then(|program| derive::describe(&program, samples));
    progress.finish();
    description
}

fn of_samples(samples: &[&[u8]]) -> Result<String> {
    if samples.is_empty() {
        bail!(
            "there is nothing to describe: give a --statement, a --validator, or a folder that has a validator"
        );
    }
    Ok(likeliest(samples).context("the samples have no layout in common")?.to_string())
}

pub fn read_statement(path: &Path, samples: &[&[u8]]) -> Result<Reading> {
    // More than a statement may have even as UTF-16, so that the reader is the one to refuse.
    let bytes = decoded(read_start(path, 4 * MB)?);
    statement::read(bytes, samples).with_context(|| shown(path))
}
