//! Small cases per second in each language, beside a fresh process for every case and beside the
//! peers `stressed` and `cpast` where they are on the path. The reference is C++ throughout.
//! With `--kinds`, functions and interactive problems. With `--edits`, the time from a saved file to
//! its counterexample.

mod edits;
mod kinds;
mod programs;

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const TIME: Duration = Duration::from_secs(10);

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    std::env::set_current_dir(folder.path())?;
    fs::write("input.spec", programs::DESCRIPTION)?;
    for (name, source) in [("reference", programs::REFERENCE), ("generator", programs::GENERATOR)] {
        fs::write(format!("{name}.cpp"), source)?;
        output(&["g++", "-O2", "-o", name, &format!("{name}.cpp")])?;
    }
    if std::env::args().any(|word| word == "--kinds") {
        return kinds::run();
    } else if std::env::args().any(|word| word == "--edits") {
        return edits::run();
    }
    let python = python()?;

    println!(
        "{:<8}{:>9}{:>10}{:>9}{:>11}{:>8}{:>12}{:>8}",
        "", "afresh", "stressed", "cpast", "1 worker", "ratio", "2 workers", "gain"
    );
    for (language, file, source) in programs::SOLUTIONS {
        fs::write(file, source)?;
        let command = command_for(language, file)?;
        let command = Vec::from_iter(command.iter().map(String::as_str));
        let afresh = afresh(&command)?;
        let cases = (afresh * 3.0).ceil();
        let peers = [stressed(&command, cases)?, cpast(file, Path::new(&python), cases)];
        let [stressed, cpast] =
            peers.map(|rate| rate.map_or("-".to_owned(), |rate| format!("{rate:.0}")));
        let problem = ["input.spec", file, "--against", "reference.cpp"];
        let [one, two] = [banrye(&problem, "1")?, banrye(&problem, "2")?];
        println!(
            "{language:<8}{afresh:>9.0}{stressed:>10}{cpast:>9}{one:>11.0}{:>7.0}x{two:>12.0}{:>7.2}x",
            one / afresh,
            two / one
        );
    }
    Ok(())
}

/// A version manager's wrapper would slow only the baseline down.
fn python() -> Result<String> {
    Ok(output(&["python3", "-c", "import sys; print(sys.executable)"])?.trim().to_owned())
}

/// Builds a solution, and says how to start it.
fn command_for(language: &str, file: &str) -> Result<Vec<String>> {
    Ok(match language {
        "C++" => {
            output(&["g++", "-O2", "-o", "solution", file]).map(|_| vec!["./solution".into()])?
        }
        "Java" => output(&["javac", file]).map(|_| vec!["java".into(), "Main".into()])?,
        "Python" => vec![python()?, file.into()],
        _ => vec![output(&["node", "-p", "process.execPath"])?.trim().into(), file.into()],
    })
}

fn output(command: &[&str]) -> Result<String> {
    let output = Command::new(command[0])
        .args(&command[1..])
        .output()
        .with_context(|| format!("cannot run {}", command[0]))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Starts the reference and the solution for each case, and pays nothing for generating it.
fn afresh(solution: &[&str]) -> Result<f64> {
    let answer = |command: &[&str]| {
        let mut child = Command::new(command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        child.stdin.take().context("no pipe")?.write_all(b"5\n3 -4 500 -6 70\n")?;
        anyhow::Ok(child.wait_with_output()?.stdout)
    };
    let (start, mut cases) = (Instant::now(), 0.0);
    while start.elapsed() < TIME / 2 {
        ensure!(answer(&["./reference"])? == answer(solution)?, "the programs disagree");
        cases += 1.0;
    }
    Ok(cases / start.elapsed().as_secs_f64())
}

/// From command to exit with builds cached, so warm-up counts.
fn banrye(problem: &[&str], jobs: &str) -> Result<f64> {
    let stress =
        [&[env!("CARGO_BIN_EXE_banrye"), "stress", "--json", "--jobs", jobs], problem].concat();
    output(&[&stress[..], &["--cases", "1"]].concat())?;
    let start = Instant::now();
    let report: serde_json::Value = serde_json::from_str(&output(
        &[&stress[..], &["--time", &TIME.as_secs().to_string()]].concat(),
    )?)?;
    Ok(report["compared"].as_f64().context("no count")? / start.elapsed().as_secs_f64())
}

/// A peer's rate on every core, without what it spends before its first case. `None` if it is missing or fails.
fn peer(cases: f64, command: impl Fn(&str) -> Command) -> Option<f64> {
    let timed = |cases: f64| {
        let start = Instant::now();
        command(&cases.to_string())
            .output()
            .ok()
            .filter(|output| output.status.success())
            .map(|_| start.elapsed().as_secs_f64())
    };
    timed(1.0)?;
    Some(cases / (timed(cases + 1.0)? - timed(1.0)?))
}

fn stressed(solution: &[&str], cases: f64) -> Result<Option<f64>> {
    // It takes only executables.
    let executable = if let [only] = solution { only } else { "./wrapper" };
    fs::write(
        "wrapper",
        format!("#!/bin/sh\nexec {}\n", shlex::try_join(solution.iter().copied())?),
    )?;
    fs::set_permissions("wrapper", fs::Permissions::from_mode(0o755))?;
    Ok(peer(cases, |cases| {
        let mut command = Command::new("stressed");
        command.args([
            "--sampler",
            "./generator",
            "--checker",
            "./reference",
            "--no-progress",
            "-n",
            cases,
            executable,
        ]);
        command
    }))
}

fn cpast(solution: &str, python: &Path, cases: f64) -> Option<f64> {
    let path = std::env::var_os("PATH")?;
    let path = std::env::join_paths(
        python.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&path)),
    )
    .ok()?;
    peer(cases, |cases| {
        let mut command = Command::new("cpast");
        command
            .args([
                "test",
                "-c",
                "reference.cpp",
                "-t",
                solution,
                "-g",
                programs::CLEX,
                "-i",
                cases,
            ])
            .env("PATH", &path);
        command
    })
}
