use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;

use super::Status;
use super::options::{ProblemOptions, RunOptions, ShrinkOptions};
use super::output::{self, WARN, say};
use super::progress::{EXPLAINING, with_spinner};
use super::report::{self, Delivery};
use super::workshop::Workshop;
use crate::engine::settle::{Diligence, Settled};
use crate::engine::{Ask, Inspecting, Judge, Judgement, Setup, Start, Terms, Unjudged};
use crate::problem::Needs;

/// What the reference gets for an input that the user has chosen.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Shrink a failing input that you already have
#[derive(clap::Args)]
#[command(after_help = "Example:\n  banrye shrink input.spec fast.cpp big.in --against brute.py")]
pub struct Shrink {
    #[command(flatten)]
    problem: ProblemOptions,
    /// A source file or an executable
    solution: Option<PathBuf>,
    /// The input on which it fails
    file: Option<PathBuf>,
    /// Write the counterexample as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    shrink: ShrinkOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Shrink {
    pub(super) fn run(mut self, json: bool) -> Result<Status> {
        let mut words = Vec::from_iter(self.solution.take().into_iter().chain(self.file.take()));
        let task = self.problem.open_with(&self.run, &mut words)?;
        let [source, file] = &words[..] else {
            bail!("name a solution and an input: banrye shrink PROBLEM SOLUTION FILE");
        };
        let (name, bytes) =
            output::inputs(std::slice::from_ref(file)).next().context("there is no input")??;
        // Before anything is compiled, so that a bad file is refused at once.
        task.read(bytes.clone()).map_err(|error| anyhow!("{name}:{error}"))?;
        ensure!(
            task.description.is_some() || !task.files.validators.is_empty(),
            "shrinking needs an input.spec or a validator, to tell which inputs are valid"
        );
        let files = [task.solution(source)];
        let mut shop = Workshop::open(
            task,
            Needs { generators: false, scripted: false, ..Needs::ALL },
            &files,
        )?;
        let solution = shop.solutions()?.remove(0);
        let (engine, mut solution) = (shop.engine(), shop.solver(&solution));
        let mut judge = Judge::new(&engine);
        let input = judge
            .admit(shop.task.description.as_ref(), &name, bytes)?
            .map_err(|why| anyhow!(why))?;
        // The samples come first here too: they catch most wrong references.
        shop.stored(&engine)?;

        let inspects = engine.inspecting != Inspecting::Never;
        let terms = Terms { inspects, ..Terms::new(Start::Cold, Ask::Within(PATIENCE)) };
        let diligence =
            Diligence { shrink_time: self.shrink.shrink_time, seed: 0, known_to_pass: 0 };
        let tell = |status, object, text: String| {
            shop.progress.finish();
            if json { output::json(&object) } else { say(text) }.map(|()| status)
        };
        let passed = |how: &str| {
            tell(
                Status::Passed,
                json!({ "verdict": "AC" }),
                format!("The solution {how} {name}, so there is nothing to shrink."),
            )
        };
        let inconclusive = |reason: String, mut object: serde_json::Value, more: &str| {
            let text = format!("{WARN}Inconclusive{WARN:#} on {name}: {reason}\n{more}")
                .trim_end()
                .to_owned();
            (object["verdict"], object["reason"]) = ("INCONCLUSIVE".into(), reason.into());
            tell(Status::Inconclusive, object, text)
        };
        let seen = match judge.judge(&mut *solution, &input, terms)? {
            Judgement::Fails(seen) => seen,
            Judgement::Passes(_) => return passed("passes"),
            Judgement::NotJudged(Unjudged::NothingToCheckBy, _) if !shop.checks_answers() => {
                return passed("does not crash or exceed a limit on");
            }
            Judgement::NotJudged(why, _) => return inconclusive(why.to_string(), json!({}), ""),
        };
        match judge.settle(&mut *solution, *seen, diligence)? {
            Settled::Convicted(conviction) => {
                shop.progress.finish();
                let replay = self.problem.command_line(
                    &self.run,
                    "stress",
                    std::slice::from_ref(source),
                    &["--cases", "0"],
                );
                let delivery = Delivery {
                    built: &shop,
                    conviction: &conviction,
                    occasion: format!("on {name}"),
                    replay,
                };
                delivery
                    .deliver(
                        |finding| {
                            with_spinner(EXPLAINING, || judge.explain(&mut *solution, finding))
                        },
                        json.then(|| json!({})),
                        self.html.as_deref(),
                    )
                    .map(|()| Status::Failed)
            }
            Settled::Disputed(dispute) => {
                let object = json!({ "disagreement": report::dispute_json(&dispute) });
                inconclusive(
                    "the reference cannot be believed.".into(),
                    object,
                    &report::dispute(&shop, &dispute),
                )
            }
            Settled::Cleared => passed("passes"),
            Settled::Dismissed => inconclusive(Unjudged::Unsteady.to_string(), json!({}), ""),
        }
    }
}
