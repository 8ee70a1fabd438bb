//! The command line: one file for each command, and no logic but wiring and wording.

mod cover;
mod describe;
mod generate;
mod interrupt;
mod judge;
mod new;
mod options;
mod output;
pub(crate) mod picture;
mod progress;
mod report;
mod show;
mod shrink;
mod solve;
mod stress;
mod validate;
mod watch;
mod workshop;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use output::say;

const EXAMPLES: &str = "\
Examples:
  banrye stress cheese my.cpp                            a built-in problem
  banrye stress input.spec fast.cpp --against brute.py   any problem, from its description
  banrye judge testcase/boj/1000 Main.java               a problem folder, as an offline judge
  banrye new sum && banrye stress sum sum/solution.py    start from an example

Exit status: 0 passed, 1 the thing under test failed, 2 could not run, 3 inconclusive.";

/// Finds the smallest input on which an online-judge solution is wrong
#[derive(Parser)]
#[command(name = "banrye", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output, and nothing else there
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Stress(stress::Stress),
    Judge(judge::JudgeCommand),
    Gen(generate::Generate),
    Solve(solve::Solve),
    Validate(validate::Validate),
    Shrink(shrink::Shrink),
    Show(show::Show),
    Cover(cover::Cover),
    Describe(describe::Describe),
    New(new::New),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  banrye completions bash > ~/.local/share/bash-completion/completions/banrye"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command that could run came out.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    Failed,
    Inconclusive,
    Interrupted,
}

impl Status {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// Runs the `banrye` command with the arguments of this process.
pub fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    match run(command, json) {
        Ok(Status::Passed) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::from(1),
        Ok(Status::Inconclusive) => ExitCode::from(3),
        Ok(Status::Interrupted) => ExitCode::from(interrupt::INTERRUPTED),
        Err(_) if interrupt::is_requested() => {
            output::note("Interrupted.");
            if json {
                let _ = output::json(&serde_json::json!({ "verdict": "INTERRUPTED" }));
            }
            ExitCode::from(interrupt::INTERRUPTED)
        }
        Err(error) => {
            let message = output::error(&error);
            if json {
                // The error has been told; there is nowhere to tell of another.
                let _ = output::json(&serde_json::json!({ "error": message }));
            }
            ExitCode::from(2)
        }
    }
}

fn run(command: Command, json: bool) -> Result<Status> {
    match command {
        Command::Stress(stress) => stress.run(json),
        Command::Judge(judge) => judge.run(json),
        Command::Gen(generate) => generate.run(json),
        Command::Solve(solve) => solve.run(json),
        Command::Validate(validate) => validate.run(json),
        Command::Shrink(shrink) => shrink.run(json),
        Command::Show(show) => show.run(json),
        Command::Cover(cover) => cover.run(json),
        Command::Describe(describe) => describe.run(json),
        Command::New(new) => new.run(json),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "banrye", &mut script);
            say(String::from_utf8_lossy(&script).trim_end()).map(|()| Status::Passed)
        }
    }
}
