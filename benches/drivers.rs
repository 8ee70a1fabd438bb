//! Cases per second under each driver, and the cost of generating and reading large cases.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use banrye::{Problem, builtin};
use quickcheck::{Gen, QuickCheck};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const TIME: Duration = Duration::from_secs(3);
const BATCH: u64 = 1000;

const LARGE: [(&str, &str); 6] = [
    ("list", "N in 1..SIZE\nA[N] in -1e9..1e9"),
    ("permutation", "N in 1..SIZE\nA[N] in 1..N\nwhere permutation(A)"),
    ("tree", "N in 2..SIZE/2\nrepeat N-1: u v in 1..N\nwhere tree(u, v)"),
    (
        "simple graph",
        "N in 2..SIZE/10, M in 1..SIZE/2\nrepeat M: u v in 1..N\nwhere simple(u, v), connected(u, v)",
    ),
    (
        "queries",
        "N Q in 1..SIZE/3\nrepeat Q:\n  | op = 1, l in 1..N, r in l..N\n  | op = 2, i in 1..N, x in 0..1e9",
    ),
    (
        "many tests",
        "T in SIZE/10..SIZE/10\nrepeat T:\n  N in 1..1e5\n  A[N] in 1..1e9\nwhere sum(N) <= SIZE*9/10",
    ),
];

fn main() {
    println!(
        "{:<10}{:>12}{:>12}{:>12}{:>12}   cases per second, one thread",
        "problem", "stress", "search", "quickcheck", "fuzz"
    );
    for (name, problem) in [("cheese", builtin::cheese()), ("garden", builtin::garden())] {
        let rates = [
            stress(name),
            rate(|seed| search(&problem, seed)),
            rate(|seed| quickcheck(&problem, seed)),
            rate(|seed| fuzz(&problem, seed)),
        ];
        println!("{name:<10}{}", rates.map(|rate| format!("{rate:>12.0}")).concat());
    }
    println!(
        "\n{:<14}{:>12}{:>14}{:>14}   milliseconds, start-up and files included",
        "description", "values", "gen --max", "validate"
    );
    for (name, description) in LARGE {
        for size in ["1e6", "1e7"] {
            let [generating, validating] = large(&description.replace("SIZE", size));
            println!(
                "{name:<14}{size:>12}{:>14}{:>14}",
                generating.as_millis(),
                validating.as_millis()
            );
        }
    }
}

fn rate(mut batch: impl FnMut(u64)) -> f64 {
    let start = Instant::now();
    let batches = (0..).take_while(|_| start.elapsed() < TIME).map(&mut batch).count();
    (batches as u64 * BATCH) as f64 / start.elapsed().as_secs_f64()
}

fn search(problem: &Problem, seed: u64) {
    black_box(problem.search(seed, BATCH).expect("the solvers agree"));
}

fn quickcheck(problem: &Problem, seed: u64) {
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, seed))
        .tests(BATCH)
        .quickcheck(problem.clone());
}

/// The body of a fuzz target. Under `cargo fuzz`, instrumentation comes on top.
fn fuzz(problem: &Problem, seed: u64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..BATCH).for_each(|_| problem.fuzz(&rng.random::<[u8; 64]>()));
}

fn banrye(folder: &tempfile::TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_banrye"));
    command.current_dir(folder.path());
    command
}

fn stress(problem: &str) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let output = banrye(&folder)
        .args(["stress", problem, "--jobs", "1", "--json", "--time", &TIME.as_secs().to_string()])
        .output();
    let report: serde_json::Value =
        serde_json::from_slice(&output.expect("banrye runs").stdout).expect("a report");
    report["cases"]
        .as_f64()
        .zip(report["seconds"].as_f64())
        .map(|(cases, seconds)| cases / seconds)
        .expect("a count and a time")
}

/// The median over five seeds, since shapes differ in cost.
fn large(description: &str) -> [Duration; 2] {
    let folder = tempfile::tempdir().expect("a temporary folder");
    std::fs::write(folder.path().join("a.spec"), description).expect("a description file");
    let timed = |arguments: &[&str], output: &str| {
        let output = std::fs::File::create(folder.path().join(output)).expect("an output file");
        let start = Instant::now();
        let status = banrye(&folder)
            .args(arguments)
            .stdout(output)
            .stderr(std::process::Stdio::null())
            .status();
        assert!(status.expect("banrye runs").success());
        start.elapsed()
    };
    let runs = ["1", "2", "3", "4", "5"].map(|seed| {
        [
            timed(&["gen", "a.spec", "--max", "--seed", seed], "a.in"),
            timed(&["validate", "a.spec", "a.in"], "said"),
        ]
    });
    [0, 1].map(|step| {
        let mut times = runs.map(|run| run[step]);
        times.sort();
        times[times.len() / 2]
    })
}
