//! Solvers that never return, under each driver of the library.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use banrye::{Case, Failure, Problem};
use quickcheck::{Gen, QuickCheck};
use tempfile::tempdir;

fn double(case: &Case) -> i64 {
    2 * case.int("n")
}

/// It sleeps, because the thread is left behind and a spin would slow every other test.
fn hangs_from_seven_on(case: &Case) -> i64 {
    while case.int("n") >= 7 {
        thread::park();
    }
    double(case)
}

fn problem(reference: fn(&Case) -> i64, solution: fn(&Case) -> i64, fixtures: &Path) -> Problem {
    Problem::new("double", "n in 1..99", reference, solution)
        .time_limit(Duration::from_millis(200))
        .fixtures(fixtures)
}

fn hanging_solution(fixtures: &Path) -> Problem {
    problem(double, hangs_from_seven_on, fixtures)
}

fn saved_inputs(fixtures: &Path) -> Vec<String> {
    let files = fs::read_dir(fixtures).unwrap().map(|entry| entry.unwrap().path());
    let inputs = files.filter(|file| file.extension().is_some_and(|extension| extension == "in"));
    inputs.map(|file| fs::read_to_string(file).unwrap()).collect()
}

#[track_caller]
fn assert_reported_and_saved(report: &str, fixtures: &Path) {
    assert!(report.contains("the solution exceeded the time limit"), "{report}");
    assert_eq!(saved_inputs(fixtures), ["7\n"], "{report}");
}

#[track_caller]
fn counterexample<T: std::fmt::Debug>(result: Result<T, Failure>) -> String {
    let Err(Failure::Counterexample(found)) = result else { panic!("{result:?}") };
    found.to_string()
}

#[test]
fn a_hang_fails_a_search_and_then_a_replay() {
    let fixtures = tempdir().unwrap();
    let problem = hanging_solution(fixtures.path());
    assert_reported_and_saved(&counterexample(problem.search(1, 99)), fixtures.path());
    assert_reported_and_saved(&counterexample(problem.replay()), fixtures.path());
}

#[test]
fn a_hang_fails_a_check_of_one_case() {
    let fixtures = tempdir().unwrap();
    let problem = hanging_solution(fixtures.path());
    let case = problem.description().read(b"80\n").unwrap();
    assert_reported_and_saved(&counterexample(problem.check(&case)), fixtures.path());
}

#[test]
fn a_hang_fails_a_test() {
    let fixtures = tempdir().unwrap();
    let problem = hanging_solution(fixtures.path());
    let panic = catch_unwind(AssertUnwindSafe(|| problem.test(1, 99))).unwrap_err();
    assert_reported_and_saved(panic.downcast_ref::<String>().unwrap(), fixtures.path());
}

#[test]
fn a_hang_fails_quickcheck() {
    let fixtures = tempdir().unwrap();
    let mut quickcheck = QuickCheck::new().rng(Gen::from_size_and_seed(100, 1));
    let result = quickcheck.quicktest(hanging_solution(fixtures.path())).unwrap_err();
    assert_reported_and_saved(&format!("{result:?}"), fixtures.path());
}

/// The process cannot go on, so the test runs itself again as a child that does the fuzzing.
#[test]
fn a_hang_ends_a_fuzzer_with_the_report() {
    const CHILD_FIXTURES: &str = "HANGS_CHILD_FIXTURES";
    if let Some(fixtures) = env::var_os(CHILD_FIXTURES) {
        let problem = hanging_solution(Path::new(&fixtures));
        (0..=u16::MAX).for_each(|bytes| problem.fuzz(&bytes.to_le_bytes()));
        return;
    }
    let fixtures = tempdir().unwrap();
    let child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "a_hang_ends_a_fuzzer_with_the_report", "--nocapture"])
        .env(CHILD_FIXTURES, fixtures.path())
        // An abort may leave a core file.
        .current_dir(fixtures.path())
        .output()
        .unwrap();
    assert!(!child.status.success(), "{child:?}");
    assert_reported_and_saved(&String::from_utf8_lossy(&child.stderr), fixtures.path());
}

#[test]
fn a_reference_that_hangs_is_not_blamed_on_the_solution() {
    let fixtures = tempdir().unwrap();
    let result = problem(hangs_from_seven_on, double, fixtures.path()).search(1, 99);
    let Err(Failure::Setup(message)) = result else { panic!("{result:?}") };
    assert!(message.starts_with("the reference exceeded the time limit"), "{message}");
    assert_eq!(saved_inputs(fixtures.path()), [""; 0]);
}
