//! Problem folders, with the user's own generators, validators and checkers.

use super::*;

const GENERATOR: &str = "\
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(20, 40)
print(n)
print(*(random.randint(1, 30) for _ in range(n)))
";
const VALIDATOR: &str = "\
import sys
n, a, end = sys.stdin.read().split('\\n')
assert not end and int(n) == len(a.split(' ')) and all(1 <= int(x) <= 30 for x in a.split(' '))
";
const STRESS_FOLDER: &str = "banrye stress p wrong.py --seed 1 --cases 500 --shrink-time 200";

fn sum_folder(files: &[(&str, &str)]) -> Folder {
    Folder::with(
        &[
            &[
                ("p/correct.py", SUM),
                ("p/generator.py", GENERATOR),
                ("wrong.py", SUM_OF_SET),
                ("right.py", SUM),
            ],
            files,
        ]
        .concat(),
    )
}

#[test]
fn a_new_folder_runs_as_it_is_and_is_never_overwritten() {
    let folder = Folder::with(&[]);
    let said = folder.expect(0, "banrye new 'my problem'");
    assert_eq!(folder.counterexample("WA", said.lines().last().unwrap()), "1\n-1\n");
    folder.refuses("banrye new 'my problem'", "exists already");
}

#[test]
fn samples_are_checked_against_the_description_and_the_reference_first() {
    let described = ("p/input.spec", LIST);
    sum_folder(&[described, ("p/sample_1.in", "2\n1\n")])
        .refuses(STRESS_FOLDER, "p/sample_1.in:2:2: expected `A in");
    sum_folder(&[described, ("p/sample_1.in", "1\n1\n"), ("p/sample_1.out", "2\n")])
        .refuses(STRESS_FOLDER, "the reference p/correct.py is broken: on p/sample_1.in");
}

#[test]
fn with_a_validator_and_no_description_the_text_is_shrunk() {
    assert_eq!(
        sum_folder(&[("p/validator.py", VALIDATOR)]).counterexample("WA", STRESS_FOLDER),
        "2\n1 1\n"
    );
}

#[test]
fn with_neither_only_the_generators_own_inputs_are_reported() {
    let input = sum_folder(&[]).counterexample("WA", STRESS_FOLDER);
    assert!((20..=40).contains(&input.lines().next().unwrap().parse::<u32>().unwrap()), "{input}");
}

#[test]
fn a_validator_filters_generated_and_shrunk_cases() {
    let only_even = "input()\nassert all(int(x) % 2 == 0 for x in input().split())\n";
    let folder = Folder::with(&[
        ("a.spec", "N in 1..9\nA[N] in 1..99"),
        ("sum.py", SUM),
        ("wrong.py", SUM_OF_SET),
        ("even.py", only_even),
        ("none.py", "exit(1)"),
    ]);
    let stress = "banrye stress a.spec wrong.py --against sum.py --seed 1 --cases 5000 --validator";
    assert_eq!(folder.counterexample("WA", &format!("{stress} even.py")), "2\n2 2\n");
    folder.refuses(&format!("{stress} none.py"), "the validator refuses every generated case");
}

#[test]
fn a_validator_that_crashes_is_broken_and_has_refused_nothing() {
    let folder = problem("n in 1..9", "print(input())", "print(min(int(input()), 6))");
    folder.write("validator.py", "import os\nif int(input()) > 6:\n    os.kill(os.getpid(), 11)\n");
    folder.refuses(
        &format!("{STRESS} --validator validator.py"),
        "the validator validator.py is broken: SIGSEGV",
    );
}

#[test]
fn a_broken_generator_is_reported_as_that() {
    sum_folder(&[("p/generator.py", "exit(3)")])
        .refuses(STRESS_FOLDER, "the generator p/generator.py is broken: exit code 3");
    sum_folder(&[("p/generator.py", "print('1\\n1')")])
        .refuses(STRESS_FOLDER, "always prints the same input");
    sum_folder(&[("p/input.spec", "N in 1..5\nA[N] in 1..30")])
        .refuses("banrye stress p right.py --generator p/generator.py", "printed an invalid input");
}

#[test]
fn a_missing_testlib_is_reported_with_where_to_get_it() {
    sum_folder(&[("p/validator.cpp", "#include \"testlib.h\"\n")])
        .refuses(STRESS_FOLDER, "get testlib.h from");
}

#[test]
fn a_special_judge_with_no_checker_gives_no_wrong_answer() {
    assert!(
        sum_folder(&[("p/metadata.yaml", "isSpecialJudge: true\n")])
            .expect(0, STRESS_FOLDER)
            .contains("no checker")
    );
}

#[test]
fn a_stored_case_saved_on_windows_passes_a_strict_validator() {
    let folder = sum_folder(&[
        ("p/validator.py", VALIDATOR),
        ("p/sample_1.in", "\u{feff}2\r\n1 2 \r\n\r\n"),
        ("p/sample_1.out", "\u{feff}3\r\n"),
    ]);
    folder.expect(0, "banrye stress p right.py --cases 0");
}

#[test]
fn judge_gives_a_verdict_time_and_memory_for_each_test_and_a_table_for_a_class() {
    let folder =
        sum_folder(&[("p/sample_1.in", "1\n1\n"), ("p/sample_1.out", "1\n"), ("broken.cpp", "no")]);
    let report = folder.json(0, "banrye judge p right.py --cases 5");
    let tests = report["tests"].as_array().unwrap();
    assert!(
        tests.len() == 6
            && tests.iter().all(|test| test["verdict"] == "AC"
                && test["seconds"].is_f64()
                && test["megabytes"].as_f64() > Some(1.0))
    );
    assert!(
        folder
            .expect(1, "banrye judge p wrong.py --cases 5")
            .contains("Wrong answer on generated 1")
    );
    let table = folder.expect(1, "banrye judge p right.py wrong.py broken.cpp --cases 5");
    let verdicts: Vec<_> =
        table.lines().skip(1).take(3).map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    assert_eq!(verdicts, ["AC", "WA", "CE"]);
}

#[test]
fn cover_writes_tests_that_fail_each_rejected_solution_and_names_a_survivor() {
    let positive = "input()\nprint(abs(sum(map(int, input().split()))))\n";
    let folder = Folder::with(&[
        ("p/input.spec", LIST),
        ("p/correct.py", SUM),
        ("p/rejected_set.py", SUM_OF_SET),
        ("p/rejected_abs.py", positive),
        ("p/rejected_right.py", SUM),
    ]);
    let report = folder.json(1, "banrye cover p --out t --cases 1000 --seed 1");
    assert_eq!(report["survivors"], serde_json::json!(["p/rejected_right.py"]));
    for (solution, code) in [("set", 1), ("abs", 1), ("right", 0)] {
        folder.expect(code, &format!("banrye judge t p/rejected_{solution}.py"));
    }
}
