//! The commands on the built-in problems.

use std::collections::BTreeSet;

use super::*;

const RING: &str = "5 5\n0 0 0 0 0\n0 1 1 1 0\n0 1 0 1 0\n0 1 1 1 0\n0 0 0 0 0\n";
const WRONG_CHEESE: &str = "\"$PROJECT/examples/cheese_wrong.cpp\"";

#[test]
fn stress_ends_with_a_fixture_and_a_command_that_replays_it() {
    let folder = Folder::with(&[]);
    folder.expect(0, &format!("cp {WRONG_CHEESE} '내 풀이 $(x).cpp'"));
    let report = folder.expect(1, "banrye stress 2636 내*.cpp --seed 1 --cases 100000");
    for part in [
        "Wrong answer after",
        "Input",
        "melting",
        "Expected",
        "Got",
        "First difference",
        "Saved as fixtures/cheese/",
    ] {
        assert!(report.contains(part), "no {part} in\n{report}");
    }
    assert!(!report.contains('\u{1b}'));
    let replay = report.lines().last().unwrap();
    assert!(folder.expect(1, replay).starts_with("Wrong answer on fixtures/cheese/"));
    folder.expect(0, "for f in fixtures/cheese/*.in; do banrye solve cheese $f | cmp - ${f%.in}.out || exit 1; done");
}

#[test]
fn a_python_solution_shrinks_to_the_smallest_garden() {
    let input = Folder::with(&[]).counterexample(
        "WA",
        "banrye stress garden \"$PROJECT/examples/garden_wrong.py\" --seed 1 --cases 100000 --shrink-time 200",
    );
    assert_eq!(input.split_whitespace().count(), 4 + 6, "{input}");
}

#[test]
fn without_a_solution_the_optimized_solver_is_tested_for_exactly_the_cases_asked() {
    let folder = Folder::with(&[]);
    let report =
        folder.json(0, "banrye stress garden --cases 300 --seed 5 --where 'N <= 8, M <= 8'");
    assert_eq!(
        [&report["verdict"], &report["seed"], &report["cases"], &report["compared"]],
        [&Value::from("AC"), &5.into(), &300.into(), &300.into()]
    );
    assert!(
        report["largest"].as_u64().unwrap() <= 4 + 64 && report.get("counterexample").is_none()
    );
    let output = folder.run("banrye stress cheese --cases 300 --seed 1");
    assert!(
        output.stdout.starts_with("Passed: 300 answers checked") && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn a_stale_fixture_is_reported_and_left_alone() {
    let folder = Folder::with(&[
        ("fixtures/cheese/a.in", "1 1\n1\n"),
        ("fixtures/cheese/b.in", RING),
        ("fixtures/cheese/b.out", "9\n9\n"),
    ]);
    let report = folder.json(0, "banrye stress cheese --cases 10");
    assert_eq!(report["stale"].as_array().unwrap().len(), 2);
    assert_eq!(folder.read("fixtures/cheese/b.out"), "9\n9\n");
}

#[test]
fn solve_answers_each_file_in_order_with_either_solver() {
    let folder = Folder::with(&[("ring.in", RING), ("dot.in", "3 3\n0 0 0\n0 1 0\n0 0 0\n")]);
    for line in
        ["banrye solve cheese ring.in dot.in", "banrye solve cheese ring.in - --reference < dot.in"]
    {
        assert_eq!(folder.expect(0, line), "1\n8\n1\n1\n");
    }
}

#[test]
fn gen_depends_on_the_seed_alone_and_writes_distinct_cases_with_answers() {
    let folder = Folder::with(&[]);
    assert_eq!(
        folder.expect(0, "banrye gen garden --seed 3"),
        folder.expect(0, "banrye gen garden --seed 3")
    );
    assert!(folder.run("banrye gen garden").stderr.starts_with("seed "));
    assert!(folder.expect(0, "banrye gen cheese --max").starts_with("100 100\n"));
    folder.expect(
        0,
        "banrye gen cheese --count 30 --out t --seed 1 && banrye validate cheese t/*.in --strict",
    );
    assert_eq!(
        (1..=30)
            .map(|number| folder.read(format!("t/{number:02}.in")))
            .collect::<BTreeSet<_>>()
            .len(),
        30
    );
    assert_eq!(folder.expect(0, "banrye solve cheese t/*.in"), folder.expect(0, "cat t/*.out"));
    folder.refuses("banrye gen cheese --count 30 --out t --seed 2", "t/01.in");
}

#[test]
fn a_fuzzer_artifact_becomes_the_text_that_the_target_saw() {
    let folder = Folder::with(&[("crash", "any bytes at all")]);
    let seen = banrye::builtin::garden().generate(b"any bytes at all").unwrap();
    assert_eq!(folder.expect(0, "banrye gen garden --bytes crash"), seen.to_string());
}

#[test]
fn shrink_takes_a_failing_input_down_and_leaves_a_passing_one() {
    let folder = Folder::with(&[("ring.in", RING)]);
    assert!(
        folder
            .expect(0, &format!("banrye shrink cheese {WRONG_CHEESE} ring.in"))
            .contains("nothing to shrink")
    );
    folder.expect(0, &format!("banrye gen cheese --count 20 --out t --seed 1; for f in t/*.in; do banrye shrink cheese {WRONG_CHEESE} $f --shrink-time 200 --json > shrunk || exit 0; done; exit 1"));
    let shrunk: Value = serde_json::from_str(&folder.read("shrunk")).unwrap();
    assert!(
        shrunk["counterexample"]["input"].as_str().unwrap().split_whitespace().count() == 2 + 49,
        "{shrunk}"
    );
}

#[test]
fn show_draws_the_steps_in_colour_only_where_colour_is_wanted() {
    let folder = Folder::with(&[("ring.in", RING), ("notes.html", "mine")]);
    let plain = folder.expect(0, "banrye show cheese ring.in");
    assert!(
        plain.contains("hour 1: 8 melt") && plain.contains("* o *") && !plain.contains('\u{1b}'),
        "{plain}"
    );
    assert!(folder.expect(0, "CLICOLOR_FORCE=1 banrye show cheese ring.in").contains('\u{1b}'));
    assert_eq!(folder.expect(0, "CLICOLOR_FORCE=1 NO_COLOR=1 banrye show cheese ring.in"), plain);
    folder.expect(0, "banrye show cheese ring.in --html p.html && banrye show cheese ring.in --html p.html && grep -q 'hour 1' p.html");
    folder.refuses("banrye show cheese ring.in --html notes.html", "not a page that Banrye wrote");
}
