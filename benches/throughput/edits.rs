//! From saving a file to seeing its counterexample, beside compiling it and running a shell loop.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{output, python};

const EDITS: usize = 9;
/// The first is the first run, and the second is the one that precompiles.
const EARLY: usize = 2;

/// Each takes an empty run for the best of negative numbers. `EDIT` makes the file new.
const MISTAKES: [(&str, &str, &str); 5] = [
    (
        "C++",
        "wrong.cpp",
        "#include <bits/stdc++.h>
using namespace std;
int main() {
    int n, here = 0, best = 0; // EDIT
    cin >> n;
    vector<int> a(n);
    for (int& x : a) cin >> x;
    for (int x : a) best = max(best, here = max(here + x, x));
    cout << best << endl;
}",
    ),
    (
        "C++, few headers",
        "few.cpp",
        "#include <algorithm>
#include <iostream>
#include <vector>
int main() {
    int n, here = 0, best = 0; // EDIT
    std::cin >> n;
    std::vector<int> a(n);
    for (int& x : a) std::cin >> x;
    for (int x : a) best = std::max(best, here = std::max(here + x, x));
    std::cout << best << std::endl;
}",
    ),
    (
        "Java",
        "Main.java",
        "public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int here = 0, best = 0; // EDIT
        for (int n = in.nextInt(); n > 0; n--) {
            int x = in.nextInt();
            best = Math.max(best, here = Math.max(here + x, x));
        }
        System.out.println(best);
    }
}",
    ),
    (
        "Python",
        "wrong.py",
        "input()
here = best = 0  # EDIT
for x in map(int, input().split()):
    here = max(here + x, x)
    best = max(best, here)
print(best)
",
    ),
    (
        "Rust",
        "wrong.rs",
        r#"fn main() {
    let (mut here, mut best) = (0, 0); // EDIT
    for word in std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().skip(1) {
        let x: i32 = word.parse().unwrap();
        here = x.max(here + x);
        best = here.max(best);
    }
    println!("{best}");
}"#,
    ),
];

pub fn run() -> Result<()> {
    let python = python()?;
    println!(
        "{:<18}{:>11}{:>8}{:>9}{:>8}{:>9}",
        "seconds", "first run", "loop", "banrye", "ratio", "to exit"
    );
    for (language, file, source) in MISTAKES {
        let (compile, start) = match file.rsplit('.').next() {
            Some("cpp") => (format!("g++ -O2 -o wrong {file}"), "./wrong".to_owned()),
            Some("rs") => (format!("rustc -O {file}"), "./wrong".to_owned()),
            Some("java") => (format!("javac {file}"), "java Main".to_owned()),
            _ => ("true".to_owned(), format!("{python} {file}")),
        };
        let cache = tempfile::tempdir()?;
        let (mut loops, mut shown, mut ended) = (Vec::new(), Vec::new(), Vec::new());
        for edit in 0..EDITS {
            fs::write(file, source.replace("EDIT", &edit.to_string()))?;
            loops.push(shell_loop(&compile, &start, edit)?);
            let mut stress = Command::new(env!("CARGO_BIN_EXE_banrye"));
            stress.args(["stress", "input.spec", file, "--against", "reference.cpp"]);
            // With no fixture to replay, it has to search as the loop does.
            stress.arg("--fixtures").arg(cache.path().join(edit.to_string()));
            let (first_line, exit) = timed(stress.env("BANRYE_CACHE", cache.path()))?;
            shown.push(first_line);
            ended.push(exit);
        }
        let first = shown[0];
        let [by_loop, shown, ended] = [loops, shown, ended].map(|mut times| {
            times[EARLY..].sort_by(f64::total_cmp);
            times[(EARLY + EDITS) / 2]
        });
        println!(
            "{language:<18}{first:>11.2}{by_loop:>8.2}{shown:>9.2}{:>8.2}{ended:>9.2}",
            shown / by_loop
        );
    }
    Ok(())
}

/// The generator and the reference are built already, and nothing is shrunk.
fn shell_loop(compile: &str, solution: &str, edit: usize) -> Result<f64> {
    let script = format!(
        "{compile} && for seed in $(seq {edit}001 {edit}999); do
            ./generator $seed > in; ./reference < in > expected; {solution} < in > got
            cmp -s expected got || exit 0
        done; exit 1"
    );
    let start = Instant::now();
    output(&["sh", "-c", &script])?;
    Ok(start.elapsed().as_secs_f64())
}

/// The seconds until it has shown the counterexample, and until it ends.
fn timed(stress: &mut Command) -> Result<(f64, f64)> {
    let start = Instant::now();
    let mut child = stress.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("no pipe")?).lines();
    let has_shown = lines.any(|line| line.is_ok_and(|line| line == "First difference"));
    let shown = start.elapsed().as_secs_f64();
    lines.for_each(drop);
    ensure!(child.wait()?.code() == Some(1) && has_shown, "{stress:?} found nothing");
    Ok((shown, start.elapsed().as_secs_f64()))
}
