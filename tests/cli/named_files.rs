//! Programs that read and write named files.

use super::*;

const FILES: &str = "--files sum.in sum.out";

fn with_files(input: &str, output: &str, body: &str) -> String {
    format!(
        "import sys\nprint('debug')\nsys.stdin, sys.stdout = open('{input}'), open('{output}', 'w')\n{body}"
    )
}

#[test]
fn the_answer_is_the_file_and_the_reference_may_print_its_own() {
    let folder = problem(LIST, SUM, &with_files("sum.in", "sum.out", SUM));
    folder.refuses(&format!("{STRESS} --cases 50"), "sum.in");
    assert_eq!(folder.json(0, &format!("{STRESS} {FILES} --cases 50"))["compared"], 50);

    folder.write("solution.py", with_files("sum.in", "sum.out", SUM_OF_SET));
    let report = folder.json(1, &format!("{STRESS} {FILES} {LEAST_FAILURE}"));
    let found = &report["counterexample"];
    assert_eq!((&found["input"], &found["actual"]), (&"2\n1 1\n".into(), &"1\n".into()));
    assert_eq!(found["stderr"], "debug");
    folder.expect(1, found["replay"].as_str().unwrap());
}

#[test]
fn an_answer_file_is_not_left_over_from_the_case_before() {
    let forgetful = "n, *a = map(int, open('sum.in').read().split())\nif n != 3: print(0, file=open('sum.out', 'w'))\n";
    let folder = problem(LIST, "print(0)\n", forgetful);
    assert_eq!(
        folder.counterexample("WA", &format!("{STRESS} {FILES} {LEAST_FAILURE}")),
        "3\n0 0 0\n"
    );
}

#[test]
fn other_names_or_the_standard_streams_are_no_counterexample() {
    let prints = format!("import sys\nsys.stdin = open('sum.in')\n{SUM}");
    for (solution, why) in [
        (&*with_files("milk.in", "sum.out", SUM), "milk.in"),
        (&with_files("sum.in", "milk.out", SUM).replace("print('debug')", ""), "milk.out"),
        (SUM, "reads standard input"),
        (&prints, "prints its answer"),
    ] {
        let folder = problem(LIST, SUM, solution);
        folder.refuses(&format!("{STRESS} {FILES} --cases 50"), why);
        assert!(!folder.path("fixtures").exists());
    }
    problem(LIST, SUM, SUM).refuses(&format!("{STRESS} --files ../a b"), "no folder");
}
