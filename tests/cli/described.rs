//! Problems from a description, with references that are slow, wrong or missing.

use super::*;

#[test]
fn a_counterexample_is_minimal_and_is_filed_under_the_folder_name() {
    let folder = problem(LIST, SUM, SUM_OF_SET);
    let report = folder.json(1, &format!("{STRESS} {LEAST_FAILURE}"));
    let found = &report["counterexample"];
    assert_eq!([&found["input"], &found["expected"], &found["actual"]], ["2\n1 1\n", "2\n", "1\n"]);
    let name = folder.0.path().file_name().unwrap().to_str().unwrap();
    assert!(found["fixture"].as_str().unwrap().starts_with(&format!("fixtures/{name}/")));
}

#[test]
fn values_that_must_stay_equal_lose_their_signs_together() {
    let folder = problem(LIST, SUM, SUM_OF_SET);
    folder.write("negative.txt", "2\n-5 -5\n");
    let shrink = "banrye shrink input.spec solution.py negative.txt --against reference.py";
    assert_eq!(folder.counterexample("WA", &format!("{shrink} --shrink-time 600")), "2\n1 1\n");
}

#[test]
fn shrinking_keeps_to_the_extra_conditions() {
    assert_eq!(
        problem(LIST, SUM, SUM_OF_SET)
            .counterexample("WA", &format!("{STRESS} {LEAST_FAILURE} --where 'N >= 3, A > 4'")),
        "3\n5 5 5\n"
    );
}

#[test]
fn a_brute_force_checks_the_small_cases_and_larger_ones_run_alone() {
    let subsets = r#"#include <cstdio>
int main() {
    int n; static long long a[100000], best;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", a + i);
    for (unsigned mask = 0; mask < 1u << (n & 31); mask++) {
        long long sum = 0;
        for (int i = 0; i < n; i++) if (mask >> i & 1) sum += a[i];
        if (sum > best) best = sum;
    }
    printf("%lld\n", best);
}"#;
    let positives = "input()\nprint(sum(max(int(a), 0) for a in input().split()))\n";
    let folder = Folder::with(&[("a.spec", LIST), ("brute.cpp", subsets), ("fast.py", positives)]);
    let report =
        folder.json(0, "banrye stress a.spec fast.py --against brute.cpp --seed 1 --cases 100");
    assert!(
        report["largest_compared"].as_u64().unwrap() < 31
            && report["largest"].as_u64().unwrap() > 100,
        "{report}"
    );
    folder.expect(0, "banrye judge a.spec fast.py --against brute.cpp --cases 10");
}

#[test]
fn past_the_reference_the_solution_still_runs_for_crashes() {
    let folder = problem(
        LIST,
        &format!("import sys\nn = int(input())\nassert n < 10\n{}", &SUM[8..]),
        &format!("assert int(input()) < 700\n{}", &SUM[8..]),
    );
    let report = folder.json(1, &format!("{STRESS} {LEAST_FAILURE}"));
    assert!(report["verdict"] == "RE" && report["counterexample"]["expected"].is_null());
    assert!(report["counterexample"]["input"].as_str().unwrap().starts_with("700\n0 0 0"));
}

#[test]
fn undefined_behaviour_of_the_reference_is_not_blamed_on_the_solution() {
    let overflows = "#include <cstdio>\nint main() {\n int n, a, sum = 0;\n scanf(\"%d\", &n);\n while (n--) scanf(\"%d\", &a), sum += a;\n printf(\"%d\\n\", sum);\n}\n";
    let folder = Folder::with(&[
        ("a.spec", "N in 3..5\nA[N] in 0..1e9"),
        ("brute.cpp", overflows),
        ("sum.py", SUM),
    ]);
    let why =
        folder.inconclusive("banrye stress a.spec sum.py --against brute.cpp --seed 1 --cases 300");
    assert_says(&why, &["undefined behaviour", "overflow", "brute.cpp:5"]);
    let report = folder.expect(
        1,
        &format!("banrye stress a.spec brute.cpp --against sum.py --seed 1 {LEAST_FAILURE}"),
    );
    assert_says(&report, &["147483648 1000000000 1000000000", "brute.cpp:5"]);
}

#[test]
fn a_broken_reference_is_an_error_and_no_verdict() {
    for (reference, why) in [
        ("raise ValueError('oops')", "ValueError: oops"),
        ("pass", "printed nothing"),
        ("import random\nprint(random.random())", "different answers"),
    ] {
        let solution = if reference == "pass" { reference } else { SUM };
        problem(LIST, reference, solution).refuses(&format!("{STRESS} --cases 50"), why);
    }
}

#[test]
fn a_reference_that_never_prints_is_not_held_against_a_solution_that_does() {
    problem(LIST, "pass", SUM).refuses(&format!("{STRESS} --cases 50"), "printed nothing");
}

#[test]
fn without_a_reference_the_report_says_what_was_not_tested() {
    let report = problem(LIST, "", SUM_OF_SET)
        .expect(0, "banrye stress input.spec solution.py --seed 1 --cases 100");
    assert_says(&report, &["Passed: no crash or limit in 100 cases", "answers were not checked"]);
}

#[test]
fn a_problem_with_few_inputs_is_listed_in_full_and_a_constant_answer_is_warned_of() {
    let always_yes = "input()\nprint('YES')";
    let report =
        problem("a b in 1..5", always_yes, always_yes).expect(0, &format!("{STRESS} --cases 1000"));
    assert!(
        report.contains("all 25 inputs agree")
            && report.contains("answers were `YES`")
            && report.contains("a 1..5"),
        "{report}"
    );
}

#[test]
fn shards_run_different_cases() {
    let folder = problem(
        "N in 1..9\nA[N] in 0..9",
        "",
        "import os, sys\nopen(os.environ['LOG'], 'a').write(repr(sys.stdin.read()) + '\\n')",
    );
    let logs = [1, 2].map(|shard| {
        folder.expect(0, &format!("LOG=$PWD/log{shard} banrye stress input.spec solution.py --seed 1 --cases 300 --shard {shard}/2"));
        folder.read(format!("log{shard}")).lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    });
    assert!(logs[0].len() > 200 && logs[0].is_disjoint(&logs[1]));
}

#[test]
fn a_typographic_dash_in_a_class_is_a_mistake_and_no_character() {
    problem("code[4] in [0–9]", "print(int(input()))", "print(int(input()))")
        .refuses(STRESS, "`–` does not make a range");
}

#[test]
fn problems_of_one_name_keep_their_fixtures_apart() {
    let folder = Folder::with(&[
        ("monday/B/input.spec", "n in 2..5"),
        ("tuesday/B/input.spec", "n in 2..5"),
        ("square.c", &on_number(r#"printf("%d\n", n * n);"#)),
        ("cube.c", &on_number(r#"printf("%d\n", n * n * n);"#)),
    ]);
    folder.expect(1, "banrye stress monday/B/input.spec cube.c --against square.c");
    assert_eq!(folder.json(0, "banrye stress tuesday/B/input.spec cube.c")["stored"], 0);
    folder.expect(1, "banrye stress monday/B/input.spec cube.c --cases 0");
}

#[test]
fn grids_trees_and_graphs_are_drawn() {
    let description = "R C in 1..9\nG[R][C] in [.#]\nN in 1..9\nrepeat N-1: u v in 1..N, w in 1..99\nwhere tree(u, v)";
    let drawn =
        Folder::with(&[("a.spec", description), ("a.in", "2 2\n.#\n#.\n3\n1 2 77\n3 2 88\n")])
            .expect(0, "banrye show a.spec a.in");
    assert!(drawn.contains(". #") && drawn.contains("77") && drawn.contains('└'), "{drawn}");
}

#[test]
fn a_condition_that_keeps_the_largest_case_small_is_named() {
    let rare = "N in 1..1000\nA[N] in 1..1e9\nwhere prime(sum(A) * count(A > 0)) or N < 9\n";
    let made = Folder::with(&[("a.spec", rare)]).run("banrye gen a.spec --max --seed 1");
    assert_says(&made.stderr, &["larger cases were tried, but none met `prime(sum(A)"]);
}
