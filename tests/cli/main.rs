//! Drives the real binary in throwaway folders.
//!
//! No test may depend on the speed of the machine. One that expects a pass gives `--cases`, or a
//! problem with few inputs. One that expects a counterexample gives far more time than it needs.

mod built_in;
mod calls;
mod checkers;
mod claims;
mod comparing;
mod cost;
mod described;
mod feedback;
mod folders;
mod functions;
mod inputs;
mod interactive;
mod little;
mod manual;
mod misbehaviour;
mod named_files;
mod packages;
mod projects;
mod samples;
mod setup;
mod statements;
mod trust;
mod undefined;
mod validators;
mod watching;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

const BANRYE: &str = env!("CARGO_BIN_EXE_banrye");
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

const LIST: &str = "N in 1..1000\nA[N] in -1e9..1e9\n";
const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
/// Wrong where a value comes twice.
const SUM_OF_SET: &str = "input()\nprint(sum(set(map(int, input().split()))))\n";

/// The heights along a trail that starts at 0. The answer is how far it climbs in all.
const TRAIL: &str = "N in 1..1e5\nH[N] in 1..1e9\n";

/// A Python program that runs `body` with a trail in `n` and `h`, and a right `climb` at hand.
fn on_trail(body: &str) -> String {
    format!(
        "\
import os, time
def climb(h):
    return sum(max(to - start, 0) for start, to in zip([0] + h, h))
n, h = int(input()), list(map(int, input().split()))
{body}
"
    )
}

/// A C program that reads a number into `n`, and runs `body`.
fn on_number(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{
    int n;
    scanf("%d", &n);
    {body}
}}"#
    )
}

/// Searches the folder that [`problem`] makes.
const STRESS: &str =
    "banrye stress input.spec solution.py --against reference.py --seed 1 --jobs 1";
/// Searches the folder that [`problem_in_c`] makes.
const STRESS_C: &str =
    "banrye stress input.spec solution.c --against reference.c --seed 1 --jobs 1";
/// For a search that ends at its first counterexample, whatever its size.
const ANY_FAILURE: &str = "--time 600 --shrink-time 0";
/// For a search whose counterexample must be the smallest.
const LEAST_FAILURE: &str = "--time 600 --shrink-time 600";

fn problem(description: &str, reference: &str, solution: &str) -> Folder {
    Folder::with(&[
        ("input.spec", description),
        ("reference.py", reference),
        ("solution.py", solution),
    ])
}

/// Builds are cached, and a run then costs a tenth of Python's.
fn problem_in_c(description: &str, reference: &str, solution: &str) -> Folder {
    Folder::with(&[
        ("input.spec", description),
        ("reference.c", reference),
        ("solution.c", solution),
    ])
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

struct Folder(TempDir);

#[derive(Debug)]
struct Output {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A shell that has `banrye` on its path, and no settings of the user's.
    fn shell(&self, line: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BANRYE).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new("bash");
        command
            .args(["-o", "pipefail", "-c", line])
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
            .env("PATH", path)
            .env("PROJECT", PROJECT)
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
            .env("BANRYE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("BANRYE_CONFIG", "/dev/null");
        command
    }

    fn run(&self, line: &str) -> Output {
        let output = self.shell(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// What a command prints, given that it exits with `code`.
    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.code, code, "{line}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    #[track_caller]
    fn json(&self, code: i32, line: &str) -> Value {
        serde_json::from_str(&self.expect(code, &format!("{line} --json"))).unwrap()
    }

    /// The input of the counterexample that a command finds.
    #[track_caller]
    fn counterexample(&self, verdict: &str, line: &str) -> String {
        let report = self.json(1, line);
        assert_eq!(report["verdict"], verdict, "{report}");
        report["counterexample"]["input"].as_str().unwrap().to_owned()
    }

    /// Why a command came to no conclusion, given that it saved no counterexample.
    #[track_caller]
    fn inconclusive(&self, line: &str) -> String {
        let report = self.json(3, line);
        assert_eq!(report["verdict"], "INCONCLUSIVE", "{report}");
        assert!(!self.path("fixtures").exists(), "{line} saved a fixture");
        report["reason"].as_str().unwrap().to_owned()
    }

    /// The exit code and the JSON report of a command that gets Ctrl-C once its programs have
    /// written `count` bytes to the file `$MARKS`.
    fn interrupt(&self, line: &str, count: usize) -> (i32, Value) {
        self.write("marks", "");
        let line = format!("MARKS=$PWD/marks exec {line} --json > report");
        let mut child = self.shell(&line).spawn().unwrap();
        while self.read("marks").len() < count {
            assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
            std::thread::sleep(Duration::from_millis(10));
        }
        self.expect(0, &format!("kill -INT {}", child.id()));
        let code = child.wait().unwrap().code().unwrap();
        (code, serde_json::from_str(&self.read("report")).unwrap())
    }

    /// Checks that a command could not run, and said why.
    #[track_caller]
    fn refuses(&self, line: &str, why: &str) {
        let output = self.run(line);
        assert!(output.code == 2 && output.stderr.contains(why), "{line}\n{output:#?}");
    }
}
