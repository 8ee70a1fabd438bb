//! Tests that build and run real programs.

mod building;
mod calls;
mod ceilings;
mod diagnoses;
mod languages;
mod leaks;
mod memory;
mod named_files;
mod neighbours;
mod notices;
mod saved_files;
mod setup_faults;
mod shared_state;
mod sites;
mod verdicts;
mod warmth;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;

use super::job::MB;
use super::language::Mode;
use super::*;
use crate::engine::{Diagnosis, Start};

const LIMITS: Limits = Limits { time: Duration::from_secs(10), memory: 256 * MB, output: MB };

const REUSE: Option<Mode> = Some(Mode::Reuse);
const ISOLATED: Option<Mode> = Some(Mode::Isolated);
const COLD: Option<Mode> = None;
/// The fastest mode of C and C++.
const NATIVE: Option<Mode> = if cfg!(target_arch = "x86_64") { REUSE } else { ISOLATED };

const DOUBLE_C: &str = r#"#include <stdio.h>
int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n); }"#;
const DOUBLE_PYTHON: &str = "print(2 * int(input()))";

/// A cache beside the test binary, so that a second run of the suite compiles nothing.
fn shared_cache() -> PathBuf {
    env::current_exe().unwrap().with_file_name("banrye-test-cache")
}

fn toolchains() -> Toolchains {
    configured("")
}

fn save(folder: &Path, name: &str, source: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, source).unwrap();
    path
}

fn try_build(
    name: &str,
    source: impl AsRef<[u8]>,
    options: &BuildOptions,
) -> anyhow::Result<Program> {
    let folder = TempDir::new().unwrap();
    toolchains().build(&save(folder.path(), name, source), options)
}

/// A program that is built with these toolchains, in place of the built-in ones.
#[track_caller]
fn build_by(toolchains: &Toolchains, name: &str, source: &str) -> Program {
    let folder = TempDir::new().unwrap();
    toolchains.build(&save(folder.path(), name, source), &BuildOptions::default()).unwrap()
}

fn configured(config: &str) -> Toolchains {
    Toolchains::new(config, &shared_cache()).unwrap()
}

#[track_caller]
fn build(name: &str, source: impl AsRef<[u8]>) -> Program {
    try_build(name, source, &BuildOptions::default()).unwrap()
}

fn job(input: &str) -> Job<'_> {
    Job::new(input.as_bytes(), LIMITS)
}

/// A C program with the usual headers.
#[track_caller]
fn c(code: &str) -> Program {
    let headers = ["signal", "stdio", "stdlib", "string", "sys/mman", "time", "unistd"];
    build("a.c", headers.map(|name| format!("#include <{name}.h>\n")).concat() + code)
}

/// A Java program whose class `Main` has these members. `input()` reads a number.
#[track_caller]
fn java(members: &str) -> Program {
    let input = "static int input() { return new Scanner(System.in).nextInt(); }";
    build(
        "Main.java",
        format!("import java.io.*; import java.util.*; public class Main {{ {input} {members} }}"),
    )
}

/// Checks that a program doubles its input, job after job, and stays in `mode` while it does.
/// In a warm mode most of these jobs are not repeated cold, so a leak between them would show.
#[track_caller]
fn assert_doubles(program: &Program, mode: Option<Mode>) {
    let mut runner = program.runner();
    let mut warm_runs = 0;
    for number in (10..if mode.is_some() { 40 } else { 18 }).rev() {
        let outcome = runner.run(&job(&format!("{number}\n")));
        warm_runs += usize::from(outcome.as_ref().is_ok_and(|outcome| !outcome.cold));
        assert_eq!(printed(outcome), (2 * number).to_string());
    }
    assert_eq!(program.mode(), mode);
    assert_eq!(warm_runs > 0, mode.is_some());
}

/// A runner that is past its first jobs, which are always repeated cold.
#[track_caller]
fn warmed_up(program: &Program, job: &Job) -> Runner {
    let mut runner = program.runner();
    assert!((0..50).any(|_| !runner.run(job).unwrap().cold), "it never ran warm");
    runner
}

/// What a successful run printed.
#[track_caller]
fn printed(outcome: anyhow::Result<Outcome>) -> String {
    let outcome = outcome.unwrap();
    assert_eq!(
        outcome.ending,
        Ending::Success,
        "{}",
        String::from_utf8_lossy(&outcome.stderr_tail)
    );
    String::from_utf8(outcome.stdout).unwrap().trim_end().to_owned()
}

/// Runs the calling test again in a process of its own, with `folder` for its temporary files.
/// There it returns `None`.
fn in_own_process(folder: &Path) -> Option<Child> {
    const ROLE: &str = "BANRYE_TEST_HARNESS";
    env::var_os(ROLE).is_none().then(|| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
        command.env(ROLE, "1").env("TMPDIR", folder).stdout(Stdio::null()).spawn().unwrap()
    })
}

/// Runs the calling test in a process of its own, and tells whether that has been done. A process
/// that another test is starting holds this one's files and locks for a moment.
fn ran_alone() -> bool {
    let folder = TempDir::new().unwrap();
    let Some(mut own) = in_own_process(folder.path()) else { return false };
    assert!(own.wait().unwrap().success());
    true
}

/// What the checked build finds on `input`.
fn faults(program: &Program, input: &str) -> Vec<Diagnosis> {
    let usual = program.runner().run_cold(&job(input)).unwrap();
    Inspector::new(program).inspect(&job(input), usual.printed(), Start::Cold).unwrap().faults
}

/// What is said of a cold run on `input`, which is taken to have failed.
fn setup_fault(program: &Program, input: &str) -> Option<String> {
    let outcome = program.runner().run_cold(&job(input)).unwrap();
    program.setup_fault(input.as_bytes(), LIMITS, &outcome).unwrap()
}

#[track_caller]
fn assert_setup_fault(program: &Program, input: &str, parts: &[&str]) {
    let Some(message) = setup_fault(program, input) else {
        panic!("no fault is found in\n{}", program.recipe().text)
    };
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[track_caller]
fn assert_notice(program: &Program, part: &str) {
    let notices = program.notices();
    assert!(matches!(&notices[..], [only] if only.contains(part)), "{notices:?}");
}
