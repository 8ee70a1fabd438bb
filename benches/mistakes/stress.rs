//! One search by the real `banrye` binary.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

/// A solution to test, and what to test it with.
pub struct Subject {
    pub name: String,
    pub source: String,
    pub spec: PathBuf,
    pub reference: PathBuf,
    pub small_generator: PathBuf,
}

/// A search with a limit on its time.
#[derive(Clone, Copy)]
pub struct Search {
    pub seconds: f64,
    /// Whether it runs only the small generator's cases, and no checked build.
    pub is_baseline: bool,
}

/// What `banrye stress --json` prints, as far as it matters here.
#[derive(Deserialize)]
pub struct Report {
    pub verdict: String,
    pub compared: u64,
    /// The search alone, without compiling.
    pub seconds: f64,
    pub counterexample: Option<Counterexample>,
    /// Why the search was inconclusive, if it was.
    pub reason: Option<String>,
}

#[derive(Deserialize)]
pub struct Counterexample {
    pub input: String,
}

impl Search {
    /// Searches in a fresh folder, so that no run can replay what an earlier one found.
    pub fn run(&self, subject: &Subject, seed: u64) -> Result<Report> {
        let folder = tempfile::tempdir()?;
        let solution = folder.path().join("solution.cpp");
        fs::write(&solution, &subject.source)?;

        let banrye = env!("CARGO_BIN_EXE_banrye");
        let mut command = Command::new(banrye);
        command.arg("stress").arg(&subject.spec).arg(&solution);
        if self.is_baseline {
            command.arg("--generator").arg(&subject.small_generator).arg("--no-sanitize");
        }
        command.arg("--against").arg(&subject.reference);
        command.args(["--json", "--seed", &seed.to_string()]);
        command.args(["--time", &self.seconds.to_string(), "--shrink-time", "0"]);
        command.arg("--fixtures").arg(folder.path().join("fixtures"));
        let output = command.output().with_context(|| format!("cannot run {banrye}"))?;

        let failed = match output.status.code() {
            // An inconclusive search has run, and found nothing.
            Some(0 | 3) => false,
            Some(1) => true,
            _ => bail!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr).trim_end()),
        };
        let report: Report = serde_json::from_slice(&output.stdout).context("unreadable report")?;
        if failed != report.counterexample.is_some() {
            bail!("the report ({}) contradicts the {}", report.verdict, output.status);
        }
        Ok(report)
    }

    /// The time to find, if a counterexample came within the time allowed. A run that began in
    /// time can end after it, and that is a miss. Undefined behaviour is found in time, but
    /// reported only once nothing worse has come.
    pub fn time_to_find(&self, report: &Report) -> Option<f64> {
        let is_in_time = report.seconds <= self.seconds || report.verdict == "UB";
        (report.counterexample.is_some() && is_in_time).then_some(report.seconds)
    }
}
