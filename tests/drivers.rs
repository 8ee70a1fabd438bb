//! The built-in problems under each driver of the library, and each driver against wrong solvers.

#[path = "support/wrong.rs"]
mod wrong;

use std::collections::BTreeSet;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex};

use banrye::{Case, Failure, Problem, builtin};
use quickcheck::{Gen, QuickCheck};

fn quickcheck(seed: u64, cases: u64) -> QuickCheck {
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, seed))
        .tests(cases)
        .max_tests(cases)
        .min_tests_passed(cases)
}

#[test]
fn the_optimized_solvers_pass_every_fixture() {
    for problem in [builtin::cheese(), builtin::garden()] {
        assert!(problem.replay().unwrap() > 0);
    }
}

#[test]
fn the_solvers_agree_under_quickcheck_without_a_discard() {
    quickcheck(1, 3000).quickcheck(builtin::cheese());
    quickcheck(1, 1000).quickcheck(builtin::garden());
}

/// Searches, and returns each value that the names took.
fn agree(
    problem: fn() -> Problem,
    solver: fn(&Case) -> String,
    names: &'static [&str],
    cases: u64,
) -> Vec<BTreeSet<i64>> {
    let seen = Arc::new(Mutex::new(vec![BTreeSet::new(); names.len()]));
    let record = Arc::clone(&seen);
    let watched = move |case: &Case| {
        for (values, &name) in record.lock().unwrap().iter_mut().zip(names) {
            values.insert(if name == "spots" {
                case.ints("A").iter().filter(|&&cell| cell == 2).count() as i64
            } else {
                case.int(name)
            });
        }
        solver(case)
    };
    assert_eq!(
        problem().solution(watched).search(1, cases).unwrap(),
        0,
        "a built-in problem never discards"
    );
    seen.lock().unwrap().clone()
}

fn agree_at_both_ends_of_every_bound(cases: u64) {
    let ends = |seen: Vec<BTreeSet<i64>>| {
        seen.iter()
            .map(|values| (*values.first().unwrap(), *values.last().unwrap()))
            .collect::<Vec<_>>()
    };
    let cheese = |case: &Case| {
        let (hours, last) = builtin::cheese::solve(case.int("C") as usize, &case.ints("A"));
        format!("{hours} {last}")
    };
    assert_eq!(ends(agree(builtin::cheese, cheese, &["R", "C"], cases)), [(3, 100); 2]);
    let garden = |case: &Case| {
        let [columns, green, red] = ["M", "G", "R"].map(|name| case.int(name) as usize);
        builtin::garden::solve(columns, &case.ints("A"), green, red).to_string()
    };
    assert_eq!(
        ends(agree(builtin::garden, garden, &["N", "M", "G", "R", "spots"], cases)),
        [(2, 50), (2, 50), (1, 5), (1, 5), (2, 10)]
    );
}

#[test]
fn the_solvers_agree_on_seeded_cases() {
    agree_at_both_ends_of_every_bound(3000);
}

#[test]
#[ignore = "takes minutes; run it with --release"]
fn the_solvers_agree_on_a_million_cases() {
    agree_at_both_ends_of_every_bound(1_000_000);
}

#[test]
fn a_few_bytes_reach_varied_full_size_boards_and_no_bytes_give_a_case() {
    for (problem, cells) in [(builtin::cheese(), 10_000), (builtin::garden(), 2500)] {
        assert!(problem.generate(&[]).is_some());
        let cases =
            (0..20_000u16).map(|bytes| problem.generate(&bytes.to_le_bytes()).expect("no discard"));
        let full: BTreeSet<String> = cases
            .filter(|case| case.ints("A").len() == cells)
            .map(|case| case.to_string())
            .collect();
        assert!(full.len() >= 5, "{} different full boards", full.len());
    }
}

fn only_fixture(problem: &Problem, folder: &Path) -> Case {
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 2, "an input and its answer");
    problem.description().read(&fs::read(files[0].with_extension("in")).unwrap()).unwrap()
}

fn finds_and_shrinks_every_wrong_solver(fails: impl Fn(&Problem) -> bool) {
    for wrong in wrong::all() {
        let folder = tempfile::tempdir().unwrap();
        let problem = wrong.problem.fixtures(folder.path());
        assert!(fails(&problem), "{} survived", wrong.name);
        let fixture = only_fixture(&problem, folder.path());
        assert_eq!(fixture.ints("A").len(), wrong.cells, "{} on\n{fixture}", wrong.name);
        assert!(matches!(problem.replay(), Err(Failure::Counterexample(_))));
    }
}

#[test]
fn a_seeded_search_finds_and_shrinks_every_wrong_solver() {
    finds_and_shrinks_every_wrong_solver(|problem| {
        matches!(problem.search(1, 20_000), Err(Failure::Counterexample(_)))
    });
}

#[test]
fn quickcheck_finds_and_shrinks_every_wrong_solver() {
    finds_and_shrinks_every_wrong_solver(|problem| {
        quickcheck(1, 20_000).quicktest(problem.clone()).is_err()
    });
}

#[test]
fn the_fuzz_body_finds_and_shrinks_every_wrong_solver() {
    let fuzz =
        |problem: &Problem| (0..20_000u16).for_each(|bytes| problem.fuzz(&bytes.to_le_bytes()));
    finds_and_shrinks_every_wrong_solver(|problem| {
        catch_unwind(AssertUnwindSafe(|| fuzz(problem))).is_err()
    });
}

#[test]
fn the_committed_fixtures_catch_every_wrong_solver() {
    for wrong in wrong::all() {
        assert!(
            matches!(wrong.problem.replay(), Err(Failure::Counterexample(_))),
            "{}",
            wrong.name
        );
    }
}

fn identity(folder: &Path) -> Problem {
    Problem::new("identity", "n in 1..9", |case| case.int("n"), |case| case.int("n"))
        .fixtures(folder)
}

#[test]
fn a_stale_fixture_is_not_blamed_on_the_solution() {
    for (input, answer, why) in [("10\n", "10\n", "n in 1..9"), ("3\n", "4\n", "no longer gives")] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("old.in"), input).unwrap();
        fs::write(folder.path().join("old.out"), answer).unwrap();
        let Err(Failure::Setup(message)) = identity(folder.path()).replay() else {
            panic!("not reported as stale")
        };
        assert!(["stale", "old.in", why].iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn a_reference_that_panics_is_not_blamed_on_the_solution() {
    let problem = Problem::new(
        "broken",
        "n in 0..9",
        |case| 1 / case.int("n"),
        |case| i64::from(case.int("n") == 1),
    );
    let Err(Failure::Setup(message)) = problem.search(1, 1000) else {
        panic!("not reported as broken")
    };
    assert!(message.starts_with("the reference panicked"), "{message}");
}

#[test]
fn a_description_with_no_case_names_the_condition_in_the_way() {
    let folder = tempfile::tempdir().unwrap();
    let Err(Failure::Setup(message)) = identity(folder.path()).only("n * n = 2").search(1, 10)
    else {
        panic!("found a case")
    };
    assert!(message.contains("found no case that meets `n * n = 2`"), "{message}");
}

#[test]
fn the_mutator_turns_a_fuzzers_input_into_the_text_of_a_case_near_it() {
    let problem = Problem::new("near", "N in 1..50\nA[N] in 0..1e9", |_| 0, |_| 0);
    let parent = b"4\n111111 222222 333333 444444\n";
    assert_eq!(problem.generate(parent).unwrap().to_string().as_bytes(), parent);
    let is_near = |&seed: &u32| {
        let mut data = parent.to_vec();
        data.resize(200, 0);
        let size = problem.mutate(&mut data, parent.len(), 200, seed);
        let Ok(child) = problem.description().read(&data[..size]) else { return false };
        data[..size] != parent[..] && child.ints("A").iter().any(|a| a % 111_111 == 0 && *a > 0)
    };
    assert!((0..200).filter(is_near).count() > 120);
}

#[test]
fn a_description_with_no_case_fails_under_quickcheck_and_the_fuzz_body() {
    let folder = tempfile::tempdir().unwrap();
    let problem = identity(folder.path()).only("n * n = 2");
    let result = QuickCheck::new().quicktest(problem.clone()).unwrap_err();
    assert!(format!("{result:?}").contains("found no case"), "{result:?}");
    let panic = catch_unwind(AssertUnwindSafe(|| problem.fuzz(b"any bytes"))).unwrap_err();
    let message = panic.downcast_ref::<String>().unwrap();
    assert!(message.contains("found no case"), "{message}");
}

#[test]
fn a_reference_that_wraps_is_not_believed_unless_it_is_trusted() {
    let folder = tempfile::tempdir().unwrap();
    let wraps = |case: &Case| (case.int("n") as i32).wrapping_pow(3);
    let problem = Problem::new("cube", "n in 1..2000", wraps, |case| case.int("n").pow(3))
        .fixtures(folder.path());
    let Err(Failure::Setup(message)) = problem.search(1, 500) else { panic!("not doubted") };
    assert!(message.contains("wrapped to 32 bits"), "{message}");
    assert_eq!(problem.replay().unwrap(), 0, "nothing is saved");

    let Err(Failure::Counterexample(found)) = problem.trust_reference().search(1, 500) else {
        panic!("not believed")
    };
    assert_eq!(found.case.int("n"), 1291);
}

#[test]
fn a_search_of_a_problem_with_few_inputs_tries_them_all_and_ends() {
    let folder = tempfile::tempdir().unwrap();
    let seen = Arc::new(Mutex::new(BTreeSet::new()));
    let record = Arc::clone(&seen);
    let problem = identity(folder.path()).solution(move |case| {
        record.lock().unwrap().insert(case.int("n"));
        case.int("n")
    });
    problem.search(1, u64::MAX).unwrap();
    assert_eq!(*seen.lock().unwrap(), (1..=9).collect());
}

#[test]
fn numbers_that_depend_on_each_other_are_lowered_together() {
    let fewest = |case: &Case| {
        let mut table: Vec<i64> = (0..=case.int("M")).collect();
        for &coin in case.ints("C").iter() {
            for total in coin as usize..table.len() {
                table[total] = table[total].min(table[total - coin as usize] + 1);
            }
        }
        table[table.len() - 1]
    };
    let greedy = |case: &Case| {
        let take = |(count, rest), coin: &i64| (count + rest / coin, rest % coin);
        case.ints("C").iter().rev().fold((0, case.int("M")), take).0
    };
    let folder = tempfile::tempdir().unwrap();
    let description =
        "K in 1..9, M in 1..999\nC[K] in 1..999\nwhere sorted(C), distinct(C), C[1] = 1";
    let problem = Problem::new("coins", description, fewest, greedy).fixtures(folder.path());
    for seed in 0..10 {
        let Err(Failure::Counterexample(found)) = problem.search(seed, 10_000) else {
            panic!("seed {seed}")
        };
        assert_eq!(found.case.to_string(), "3 6\n1 3 4\n", "seed {seed}");
    }
}
