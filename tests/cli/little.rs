//! Searches with no problem named, or with no reference.

use super::*;

const GENERATOR: &str = "\
import random, sys
random.seed(int(sys.argv[-1]))
n = random.randint(2, int(sys.argv[1]) if len(sys.argv) > 2 else 9)
print(n)
print(*(random.randint(1, 4) for _ in range(n)))
";

#[test]
fn with_no_problem_named_it_is_the_current_folder() {
    let files = [("a.py", SUM_OF_SET), ("b.py", SUM), ("gen.py", GENERATOR), ("scratch.in", "x\n")];
    let folder = Folder::with(&files);
    let report = folder
        .json(1, &format!("banrye stress a.py --against b.py --generator gen.py {ANY_FAILURE}"));
    assert_eq!(report["verdict"], "WA");
    folder.expect(1, report["counterexample"]["replay"].as_str().unwrap());
    // The next problem, under the same names, is not given that fixture.
    folder.write("gen.py", "print('hello')\n");
    assert_eq!(folder.json(0, "banrye stress a.py --generator gen.py --cases 0")["stored"], 0);
    folder.refuses("banrye stress missing.py --against b.py", "no such file");
}

#[test]
fn a_generator_takes_arguments_with_the_seed_among_them_or_last() {
    let folder = Folder::with(&[("my gen.py", GENERATOR)]);
    for command in [r#"'"my gen.py" 2 {seed}'"#, r#"'"my gen.py" 2'"#] {
        folder.expect(0, &format!("rm -rf t; banrye gen --generator {command} --count 8 --out t"));
        assert_eq!(folder.expect(0, "head -qn 1 t/*.in | uniq"), "2\n");
    }
    folder.expect(0, "banrye gen --generator 'my gen.py'");
}

#[test]
fn solutions_with_no_reference_are_compared_with_each_other() {
    let folder =
        Folder::with(&[("input.spec", LIST), ("a.py", SUM), ("b.py", SUM_OF_SET), ("c.py", SUM)]);
    let report =
        folder.expect(1, &format!("banrye stress a.py b.py c.py --seed 1 {LEAST_FAILURE}"));
    assert_says(
        &report,
        &["The solutions disagree", "  2\n  1 1\n", "a.py, c.py\n  2\n", "b.py\n  1\n"],
    );
    assert_eq!(folder.expect(0, "find fixtures -name '*.out'"), "");
    let again = folder.json(1, report.lines().last().unwrap());
    assert_eq!(again["counterexample"]["outputs"][1]["solutions"][0], "b.py");
    folder.expect(0, "banrye stress a.py c.py --cases 50");
}

#[test]
fn a_crash_of_one_is_a_disagreement_but_a_slow_one_is_not() {
    let crashes = format!("{}assert n != 3\n", SUM.replace("input()\n", "n = int(input())\n"));
    let slow = SUM.replace("input()\n", "if int(input()) > 12:\n    while True: pass\n");
    let folder = Folder::with(&[
        ("input.spec", LIST),
        ("a.py", SUM),
        ("crashes.py", &crashes),
        ("slow.py", &slow),
    ]);
    folder.expect(0, "banrye stress slow.py a.py --cases 40 --time 600 --seed 1 --jobs 1");
    for order in ["a.py crashes.py", "crashes.py a.py"] {
        let line =
            format!("banrye stress {order} --seed 1 --fixtures $(mktemp -dp .) {LEAST_FAILURE}");
        assert_eq!(folder.counterexample("RE", &line), "3\n0 0 0\n");
    }
}

#[test]
fn with_a_reference_each_of_several_is_searched() {
    let folder = problem(LIST, SUM, SUM_OF_SET);
    folder.write("right.py", SUM);
    let report = folder.json(1, "banrye stress right.py solution.py --cases 200 --seed 1");
    assert_eq!(report["solutions"], serde_json::json!(["solution.py"]));
}

#[test]
fn a_hang_on_an_input_like_those_it_answers_is_a_disagreement() {
    let hangs = "x = int(input())\nwhile x == 50: pass\nprint(x)\n";
    let folder =
        Folder::with(&[("input.spec", "x in 1..60"), ("a.py", "print(input())"), ("b.py", hangs)]);
    let report =
        folder.json(1, &format!("banrye stress a.py b.py --seed 1 --time-limit 1 {ANY_FAILURE}"));
    assert_eq!(
        (&report["verdict"], &report["counterexample"]["input"]),
        (&"TLE".into(), &"50\n".into())
    );
    folder.expect(1, report["counterexample"]["replay"].as_str().unwrap());
}
