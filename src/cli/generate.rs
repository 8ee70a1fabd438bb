use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Status;
use super::options::{ProblemOptions, RunOptions, seed_or_random};
use super::output::{self, counted, lossy, note, read_file, say, shown, warn};
use super::workshop::Workshop;
use crate::engine::display::printable;
use crate::engine::fixture::write_new;
use crate::engine::test_set::{Sizes, TestSet};
use crate::engine::{Answer, Judge};
use crate::problem::folder::Convention;
use crate::problem::{Needs, Task};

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
        let print = |text: &[u8], seed: Option<u64>| match json {
            true => output::json(&json!({ "seed": seed, "input": lossy(text) })),
            false => output::data(text),
        };
        if let Some(artifact) = &self.bytes {
            return print(&decode(&task, artifact)?, None).map(|()| Status::Passed);
        }
        let needs = Needs {
            reference: self.out.is_some(),
            generators: !self.max,
            validator: true,
            description: true,
            ..Needs::NONE
        };
        let (shop, seed) = (Workshop::open(task, needs, &[])?, seed_or_random(self.seed));
        ensure!(
            !self.max || shop.task.own_generator().is_some(),
            "--max needs a description to generate from"
        );
        let engine = shop.engine();
        let (mut judge, mut set) =
            (Judge::new(&engine), TestSet::new(&engine, shop.task.own_generator(), seed));
        if self.max {
            set.sizes = Sizes::Largest;
        }
        if let Some(folder) = &self.out {
            self.write(&shop, &mut judge, &mut set, folder, seed, json)?;
        } else {
            let input = set.next(&mut judge)?.context("found no case")?;
            shop.progress.finish();
            self.seed.is_none().then(|| note(format_args!("seed {seed}")));
            print(input.text(), Some(seed))?;
        }
        if let Some(condition) = &set.held_back_by {
            let condition = printable(condition.as_bytes());
            warn(format_args!("larger cases were tried, but none met `{condition}`"));
        }
        if set.capped {
            warn(
                "the description allows more, but a generated case has at most ten million values",
            );
        }
        Ok(Status::Passed)
    }

    fn write(
        &self,
        shop: &Workshop,
        judge: &mut Judge,
        set: &mut TestSet,
        folder: &Path,
        seed: u64,
        json: bool,
    ) -> Result<()> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", shown(folder)))?;
        let (mut files, mut answers, width) = (Vec::new(), 0, self.count.to_string().len());
        while files.len() < self.count
            && let Some(input) = set.next(judge)?
        {
            shop.progress.say(|| format!("writing case {} of {}", files.len() + 1, self.count));
            let answer = match judge.answer_test(&input)? {
                Answer::Computed(text, effort) => judge.is_sound(&input, effort)?.then_some(text),
                _ => None,
            };
            let path = folder.join(format!("{:0width$}.in", files.len() + 1));
            write_test(&shop.task, &path, input.text(), answer.as_deref())?;
            answers += usize::from(answer.is_some());
            files.push(path.to_string_lossy().into_owned());
        }
        shop.progress.finish();
        judge.ensure_reference_works()?;
        if files.len() < self.count {
            warn(format_args!("found only {}", counted(files.len(), "distinct case")));
        }
        if answers < files.len() && shop.has_reference() {
            let unanswered = counted(files.len() - answers, "case");
            warn(format_args!("the reference could not answer {unanswered}, which have no .out"));
        }
        if json {
            return output::json(&json!({ "seed": seed, "files": files, "answers": answers }));
        }
        let (cases, answers) = (counted(files.len(), "case"), counted(answers, "answer"));
        say(format_args!("Wrote {cases} and {answers} to {} (seed {seed}).", shown(folder)))
    }
}

/// Writes `path` and its answer, neither over a file that differs.
pub fn write_test(task: &Task, path: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<()> {
    write_new(path, input)?;
    let (extension, answer) = match task.files.convention {
        // Every test needs one there, even if an interactor has no use for it.
        Convention::Kattis => ("ans", answer.or(task.files.interactor.as_ref().map(|_| &[][..]))),
        _ => ("out", answer),
    };
    Ok(answer.map_or(Ok(()), |answer| write_new(&path.with_extension(extension), answer))?)
}

fn decode(task: &Task, artifact: &Path) -> Result<Vec<u8>> {
    let generator = task.generator.as_ref().context("--bytes needs a description")?;
    let case = generator.decode(&read_file(artifact)?);
    Ok(case.with_context(|| format!("the generator discards {}", shown(artifact)))?.to_bytes())
}
