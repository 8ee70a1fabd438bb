use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;

use super::output;
use super::progress::Spinner;
use super::{Status, interrupt};
use crate::engine::fixture::read_text;
use crate::input::infer::sketch::doubts_in;
use crate::problem::derive;
use crate::problem::folder::{Folder, ProgramFile};
use crate::program::Toolchains;

/// Print a description, worked out from a validator or a statement
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye describe testcase/boj/1253 > input.spec
  banrye describe --validator validator.cpp --sample 1.in
  banrye describe --statement problem.txt

Whatever it is unsure of is a `# TODO` comment. Read those before you use it.")]
pub struct Describe {
    /// A problem folder, whose validator and samples are used
    folder: Option<PathBuf>,
    /// A validator that uses testlib.h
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
        let named = self.validator.clone().map(|path| ProgramFile { path, language: None });
        let Some(validator) = named.or(folder.validator.clone()) else {
            bail!(
                "there is nothing to describe: give a --statement, a --validator, or a folder that has a validator"
            );
        };
        interrupt::listen()?;
        let progress = Spinner::new();
        progress.say(|| "compiling".to_owned());
        let program = derive::build_traced(&Toolchains::load()?, &validator, false)
            .map_err(crate::problem::with_testlib_advice)?;
        progress.say(|| "trying inputs on the validator".to_owned());
        let description = derive::describe(&program, &samples);
        progress.finish();
        let description = description?;
        if json {
            output::json(&json!({ "description": description, "doubts": doubts_in(&description) }))
        } else {
            output::data(description.as_bytes())
        }
        .map(|()| Status::Passed)
    }
}
