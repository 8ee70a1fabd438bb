use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::Status;
use super::options::{ProblemOptions, RunOptions, seed_or_random};
use super::output::{self, counted, lossy, note, say, shown, warn};
use crate::control::{Progress, interrupt};
use crate::engine::fixture::write_new;
use crate::judge::TestSet;
use crate::referee::{Input, Oracle, Referee, Warmth, stored};
use crate::task::{Needs, Task};

/// Print a case, or write a set of tests
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye gen garden --seed 7
  banrye gen input.spec --max > largest.in
  banrye gen cheese --count 50 --out tests
  banrye gen cheese --bytes fuzz/artifacts/cheese/crash-1f0e")]
pub struct Generate {
    #[command(flatten)]
    problem: ProblemOptions,
    /// The seed [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many distinct cases to write
    #[arg(long, value_name = "N", default_value_t = 1, requires = "out")]
    count: usize,
    /// Write .in files here, each with its .out where there is a reference
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only cases of the largest size
    #[arg(long)]
    max: bool,
    /// Print the case that a libFuzzer artifact stands for
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "out", "max"])]
    bytes: Option<PathBuf>,
}

impl Generate {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let task = self.problem.open(&RunOptions::default())?;
        let print = |input: &Input, seed: Option<u64>| {
            if json {
                output::json(&json!({ "seed": seed, "input": lossy(&input.text) }))
            } else {
                output::data(&input.text)
            }
            .map(|()| Status::Passed)
        };
        if let Some(artifact) = &self.bytes {
            return print(&decode(&task, artifact)?, None);
        }
        anyhow::ensure!(
            !self.max || task.own_generator().is_some(),
            "--max needs a description to generate from"
        );
        interrupt::listen()?;
        let needs = Needs {
            reference: self.out.is_some(),
            generators: !self.max,
            validator: true,
            checker: false,
        };
        let (cast, seed) = (task.cast(needs, &[])?, seed_or_random(self.seed));
        let mut referee = Referee::new(&task, &cast);
        let mut set = TestSet::new(&referee, seed);
        set.only_largest = self.max;
        let status = match &self.out {
            Some(folder) => self.write(&mut referee, &mut set, folder, seed, json),
            None => {
                let input = set.next(&mut referee)?.context("found no case")?;
                self.seed.is_none().then(|| note(format_args!("seed {seed}")));
                print(&input, Some(seed))
            }
        };
        if set.capped {
            warn(
                "the description allows more, but a generated case has at most ten million values",
            );
        }
        status
    }

    fn write(
        &self,
        referee: &mut Referee,
        set: &mut TestSet,
        folder: &Path,
        seed: u64,
        json: bool,
    ) -> Result<Status> {
        let (progress, oracle) = (Progress::new(), Oracle::patient(referee.task, referee.cast));
        oracle.explore(referee, std::time::Duration::MAX)?;
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", shown(folder)))?;
        let (mut files, mut answers) = (Vec::new(), 0);
        while let Some(input) = if files.len() < self.count { set.next(referee)? } else { None } {
            progress.say(|| format!("writing case {} of {}", files.len() + 1, self.count));
            let answer = oracle.answer(referee, &input, Warmth::Cold)?;
            let path = folder.join(format!(
                "{:0width$}.in",
                files.len() + 1,
                width = self.count.to_string().len()
            ));
            write_test(&path, &input.text, answer.as_deref())?;
            answers += usize::from(answer.is_some());
            files.push(path.to_string_lossy().into_owned());
        }
        drop(progress);
        if files.len() < self.count {
            warn(format_args!("found only {}", counted(files.len(), "distinct case")));
        }
        if answers < files.len() && referee.compares() {
            warn(format_args!(
                "the reference could not answer {}, which have no .out",
                counted(files.len() - answers, "case")
            ));
        }
        match json {
            true => output::json(&json!({ "seed": seed, "files": files, "answers": answers })),
            false => say(format_args!(
                "Wrote {} and {} to {} (seed {seed}).",
                counted(files.len(), "case"),
                counted(answers, "answer"),
                shown(folder)
            )),
        }
        .map(|()| Status::Passed)
    }
}

/// Writes `path` and its `.out`, neither over a file that differs.
pub fn write_test(path: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<()> {
    write_new(path, input)?;
    Ok(answer.map_or(Ok(()), |answer| write_new(&path.with_extension("out"), answer))?)
}

fn decode(task: &Task, artifact: &Path) -> Result<Input> {
    let generator = task.generator.as_ref().context("--bytes needs a description")?;
    let case = generator.any(arbitrary::Unstructured::new(&stored::read_file(artifact)?));
    Ok(case.ok().with_context(|| format!("the generator discards {}", shown(artifact)))?.into())
}
