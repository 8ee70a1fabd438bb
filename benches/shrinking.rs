//! The problems of jlink/shrinking-challenge that the language can state: how often the smallest
//! case comes out, and in how many runs after the first failure. It fails if a minimum is missed.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use banrye::{Case, Failure, Problem};

const SEEDS: u64 = 100;
const LIST: &str = "N in 0..100\nA[N] in -2^31..2^31-1";
const PAIR: &str = "a b in 1..2^31-1";

struct Challenge {
    name: &'static str,
    description: &'static str,
    fails: fn(&Case) -> bool,
    /// Each is the challenge's expected minimum, up to the order of its parts.
    is_minimum: fn(&str) -> bool,
    /// The lowest mean among the challenge's reports of libraries that reach that minimum.
    published: (&'static str, f64),
}

fn difference(case: &Case) -> Option<u64> {
    (case.int("a") >= 10).then(|| case.int("a").abs_diff(case.int("b")))
}

fn wrapped_sum(values: &[i64]) -> i16 {
    values.iter().sum::<i64>() as i16
}

const CHALLENGES: [Challenge; 11] = [
    Challenge {
        name: "reverse",
        description: LIST,
        fails: |case| !case.ints("A").iter().eq(case.ints("A").iter().rev()),
        is_minimum: |text| text == "2\n0 1\n",
        published: ("jqwik", 17.54),
    },
    Challenge {
        name: "lengthlist",
        description: "N in 1..100\nA[N] in 0..1000",
        fails: |case| case.ints("A").iter().any(|&x| x >= 900),
        is_minimum: |text| text == "1\n900\n",
        published: ("Hypothesis", 85.05),
    },
    Challenge {
        name: "bound5",
        description: "repeat 5: A[0..10] in -32768..32767",
        fails: |case| {
            case.rows("A").iter().all(|row| wrapped_sum(row) < 256)
                && wrapped_sum(&case.ints("A")) >= 5 * 256
        },
        is_minimum: |text| {
            text.lines().filter(|line| !line.is_empty()).collect::<BTreeSet<_>>()
                == ["-1", "-32768"].into()
        },
        published: ("Hypothesis", 136.86),
    },
    Challenge {
        name: "deletion",
        description: "N in 1..100\nA[N] in -2^31..2^31-1\ni in 1..N",
        fails: |case| {
            case.ints("A")
                .iter()
                .filter(|&&x| x == case.ints("A")[case.int("i") as usize - 1])
                .count()
                > 1
        },
        is_minimum: |text| text == "2\n0 0\n1\n",
        published: ("jqwik", 132.74),
    },
    Challenge {
        name: "distinct",
        description: LIST,
        fails: |case| case.ints("A").iter().collect::<BTreeSet<_>>().len() >= 3,
        is_minimum: |text| text == "3\n0 1 -1\n",
        published: ("jqwik", 24.38),
    },
    Challenge {
        name: "coupling",
        description: "N in 0..11\nA[N] in 0..N-1",
        fails: |case| {
            (0..)
                .zip(case.ints("A").iter())
                .any(|(i, &j)| i != j && case.ints("A")[j as usize] == i)
        },
        is_minimum: |text| text == "2\n1 0\n",
        published: ("jqwik", 140.04),
    },
    Challenge {
        name: "difference, zero",
        description: PAIR,
        fails: |case| difference(case) == Some(0),
        is_minimum: |text| text == "10 10\n",
        published: ("jqwik", 386.12),
    },
    Challenge {
        name: "difference, small",
        description: PAIR,
        fails: |case| matches!(difference(case), Some(1..=4)),
        is_minimum: |text| text == "10 6\n",
        published: ("elm-test", 244.0),
    },
    Challenge {
        name: "difference, one",
        description: PAIR,
        fails: |case| difference(case) == Some(1),
        is_minimum: |text| text == "10 9\n",
        published: ("elm-test", 366.5),
    },
    Challenge {
        name: "nested lists",
        description: "T in 0..100\nrepeat T: N in 0..100, A[N] in -2^31..2^31-1",
        fails: |case| case.ints("A").len() > 10,
        is_minimum: |text| text == "1\n11 0 0 0 0 0 0 0 0 0 0 0\n",
        published: ("jqwik", 20.58),
    },
    Challenge {
        name: "large union list",
        description: "T in 0..100\nrepeat T: N in 0..100, A[N] in -2^31..2^31-1",
        fails: |case| case.ints("A").iter().collect::<BTreeSet<_>>().len() >= 5,
        is_minimum: |text| text == "1\n5 0 1 -1 2 -2\n",
        published: ("jqwik", 80.54),
    },
];

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    println!("{:<18} {:>8} {:>10}   best published", "challenge", "minimum", "mean runs");
    for Challenge { name, description, fails, is_minimum, published: (library, their_runs) } in
        CHALLENGES
    {
        let folder = tempfile::tempdir().expect("a temporary folder");
        // Counts from the first failure on, that one included.
        let runs = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&runs);
        let solution = move |case: &Case| {
            let failed = fails(case);
            counter.fetch_add((failed || counter.load(Relaxed) > 0).into(), Relaxed);
            failed
        };
        let problem = Problem::new(name, description, |_| false, solution).fixtures(folder.path());
        let (mut total, mut others) = (0, BTreeMap::<String, u64>::new());
        for seed in 0..SEEDS {
            let Err(Failure::Counterexample(found)) = problem.search(seed, 1_000_000) else {
                panic!("{name} was not found")
            };
            total += runs.swap(0, Relaxed);
            if !is_minimum(&found.case.to_string()) {
                *others.entry(found.case.to_string()).or_default() += 1;
            }
        }
        let exact = SEEDS - others.values().sum::<u64>();
        println!(
            "{name:<18} {exact:>4}/{SEEDS} {:>10.1}   {their_runs} ({library})",
            total as f64 / SEEDS as f64
        );
        others.iter().take(3).for_each(|(text, count)| println!("    {count} ended at {text:?}"));
        if exact < SEEDS {
            status = ExitCode::FAILURE;
        }
    }
    status
}
