//! What a run may claim, and what it may not lose.

use std::collections::BTreeSet;

use super::*;

const ECHO: &str = "print(input())";
const PRINT_N: &str = r#"printf("%d\n", n);"#;

#[test]
fn programs_that_never_read_their_input_do_not_pass() {
    let function = |body| format!("def longest(words):\n    {body}\nprint(longest(['a', 'bcd']))");
    let folder = problem(
        "N in 1..50\nrepeat N: word[1..9] in [a-z]",
        &function("return max(words, key=len)"),
        &function("return max(words)"),
    );
    let why = folder.inconclusive(&format!("{STRESS} --cases 50"));
    assert_says(&why, &["It must read its input"]);
}

#[test]
fn one_sample_is_too_little_for_a_pass_unless_no_more_was_asked_for() {
    let folder = Folder::with(&[("p/1.in", "7\n"), ("p/1.out", "7\n"), ("echo.py", ECHO)]);
    assert_says(&folder.inconclusive("banrye stress p echo.py"), &["input.spec", "--cases 0"]);
    let report = folder.expect(0, "banrye stress p echo.py --cases 0");
    assert_says(&report, &["Passed: 1 stored answer checked"]);
}

#[test]
fn an_input_that_comes_again_is_not_counted_again() {
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randrange(40))";
    let logs = "import os\nn = input()\nprint(n, file=open(os.environ['LOG'], 'a'))\nprint(n)";
    let folder =
        Folder::with(&[("p/generator.py", generator), ("p/correct.py", ECHO), ("logs.py", logs)]);
    let report =
        folder.json(0, "LOG=$PWD/log banrye stress p logs.py --seed 1 --jobs 1 --cases 35");
    assert_eq!([&report["cases"], &report["compared"]], [35, 35]);
    assert_eq!(folder.read("log").lines().collect::<BTreeSet<_>>().len(), 35);
}

#[test]
fn a_shard_with_no_share_of_the_inputs_passes_and_says_so() {
    let folder = problem_in_c("n in 1..2", &on_number(PRINT_N), &on_number(PRINT_N));
    let reports = [1, 2, 3].map(|shard| folder.expect(0, &format!("{STRESS_C} --shard {shard}/3")));
    assert_says(&reports.concat(), &["share of the inputs is empty"]);
}

#[test]
fn ctrl_c_before_anything_is_found_is_no_pass() {
    let marks = "import os\nopen(os.environ['MARKS'], 'a').write('x')\nprint(input())";
    let folder = problem("n in 1..1e9", ECHO, marks);
    let (code, report) = folder.interrupt(&format!("{STRESS} --time 600"), 50);
    assert_eq!((code, report["verdict"].as_str()), (130, Some("INTERRUPTED")), "{report}");
}

#[test]
fn a_failure_survives_the_error_of_another_worker() {
    // The first worker gets an input, and its solution waits until the second has met the error.
    let takes_one_seed = "\
import contextlib, os, sys
first_seed = os.environ['MARKS'] + '/first-seed'
with contextlib.suppress(FileExistsError):
    os.symlink(sys.argv[1], first_seed)
if os.readlink(first_seed) != sys.argv[1]:
    os.makedirs(os.environ['MARKS'] + '/broke', exist_ok=True)
    exit(3)
print(5)
";
    let waits = "\
import os, time
while not os.path.exists(os.environ['MARKS'] + '/broke'):
    time.sleep(0.01)
print(int(input()) + 1)
";
    let folder = Folder::with(&[
        ("p/generator.py", takes_one_seed),
        ("p/correct.py", ECHO),
        ("waits.py", waits),
    ]);
    let stress = "MARKS=$PWD banrye stress p waits.py --jobs 2 --time 200 --time-limit 100";
    assert_eq!(folder.counterexample("WA", stress), "5\n");
}

#[test]
fn judge_shows_what_it_could_not_judge_and_accepts_only_if_enough_was() {
    let answered_up_to = |most| {
        let reference = on_number(&format!("if (n > {most}) return 1; {PRINT_N}"));
        problem_in_c("n in 1..6", &reference, &on_number(PRINT_N))
    };
    let judge = "banrye judge input.spec solution.c --against reference.c";
    let report = answered_up_to(5).expect(0, judge);
    assert_says(&report, &["Accepted: 5/6 tests passed and 1 not judged"]);

    let report = answered_up_to(1).json(3, judge);
    let tests = report["tests"].as_array().unwrap();
    assert_eq!(report["verdict"], "INCONCLUSIVE");
    assert_eq!(tests.iter().filter(|test| test["verdict"] == "not judged").count(), 5, "{report}");
}
