//! How outputs are compared, and what the report suggests when they nearly agree.

use super::*;

/// A problem of three inputs, whose programs call `printf` with these arguments.
fn printing(reference: &str, solution: &str) -> Folder {
    let program = |arguments| on_number(&format!("printf({arguments});"));
    problem_in_c("n in 1..3", &program(reference), &program(solution))
}

#[test]
fn layout_counts_where_the_answer_has_one_of_its_own() {
    let folder = printing(r#""%*d\n", n, n"#, r#""%-*d\n", n, n"#);
    assert_eq!(folder.counterexample("PE", STRESS_C), "2\n");
    folder.expect(0, &format!("{STRESS_C} --compare tokens"));
}

#[test]
fn line_breaks_count_only_when_lines_are_compared() {
    let folder = printing(r#""%d apples\n", n"#, r#""%d\napples\n", n"#);
    folder.expect(0, STRESS_C);
    folder.counterexample("PE", &format!("{STRESS_C} --compare lines"));
}

#[test]
fn trailing_blanks_count_only_in_an_exact_comparison() {
    let folder = printing(r#""%d apples\n", n"#, r#""%d apples \n", n"#);
    folder.expect(0, &format!("{STRESS_C} --compare lines"));
    folder.counterexample("PE", &format!("{STRESS_C} --compare exact"));
}

#[test]
fn a_site_brings_its_own_comparison_and_an_option_overrules_it() {
    let folder = printing(r#""%d apples\n", n"#, r#""%d\napples\n", n"#);
    folder.expect(0, &format!("{STRESS_C} --site boj"));

    let folder = printing(r#""%d apples\n", n"#, r#""%d  apples\n", n"#);
    folder.expect(0, &format!("{STRESS_C} --site codeforces"));
    folder.counterexample("PE", &format!("{STRESS_C} --site boj"));
    folder.expect(0, &format!("{STRESS_C} --site boj --compare tokens"));

    let folder = printing(r#""%d apples\n", n"#, r#""%d APPLES\n", n"#);
    folder.expect(0, &format!("{STRESS_C} --site kattis"));
    folder.counterexample("WA", &format!("{STRESS_C} --site boj"));
    folder.refuses(&format!("{STRESS_C} --site codeforce"), "codeforces");
}

#[test]
fn the_report_names_the_option_that_accepts_the_output() {
    for (reference, solution, option) in [
        (r#""%d apples\n", n"#, r#""%d APPLES\n", n"#, "--ignore-case"),
        (r#""%.12f\n", n / 7.0"#, r#""%.7f\n", n / 7.0"#, "--tolerance 1e-6"),
        (r#""%d\napples\n", n"#, r#""apples\n%d\n", n"#, "--unordered lines"),
        (r#""%d apples\n", n"#, r#""apples %d\n", n"#, "--unordered tokens"),
    ] {
        let folder = printing(reference, solution);
        assert_says(&folder.expect(1, STRESS_C), &["Wrong answer", &format!("give {option}\n")]);
        folder.expect(0, &format!("{STRESS_C} {option}"));
    }
}

#[test]
fn the_report_mentions_a_checker_only_where_several_answers_may_be_right() {
    let pairs = printing(r#""1 %d\n", n + 4"#, r#""2 %d\n", n + 3"#).expect(1, STRESS_C);
    assert_says(&pairs, &["give a --checker"]);
    let numbers = printing(r#""%d\n", n"#, r#""%d\n", -n"#).expect(1, STRESS_C);
    assert!(!numbers.contains("--checker"), "{numbers}");
}

#[test]
fn a_looser_comparison_still_finds_a_wrong_answer_and_the_replay_command_keeps_it() {
    let folder = printing(r#""%d apples\n", n"#, r#""APPLES %d\n", n % 3"#);
    let options = [
        "--site boj",
        "--compare tokens",
        "--unordered tokens",
        "--ignore-case",
        "--tolerance 1e-6",
    ];
    let report = folder.json(1, &format!("{STRESS_C} {}", options.join(" ")));
    assert_eq!(report["counterexample"]["input"], "3\n");
    let replay = report["counterexample"]["replay"].as_str().unwrap();
    assert_says(replay, &options);
    folder.expect(1, replay);
    folder.write("solution.c", on_number(r#"printf("APPLES %d\n", n);"#));
    folder.expect(0, replay);
}

#[test]
fn a_tolerance_is_kept_to_and_one_that_would_accept_anything_is_refused() {
    let folder = printing(r#""%.12f\n", n / 7.0"#, r#""%.7f\n", n / 7.0"#);
    folder.counterexample("WA", &format!("{STRESS_C} --tolerance 1e-9"));
    folder.refuses(&format!("{STRESS_C} --tolerance 1e9"), "did you mean 1e-9?");
}

#[test]
fn wrong_layout_does_not_stop_the_search_and_a_worse_failure_wins() {
    let reference = on_number(r#"printf("%5d\n", n);"#);
    let solution = on_number(r#"printf("%d\n", n + (n == 29));"#);
    let folder = problem_in_c("n in 1..40", &reference, &solution);
    assert_eq!(folder.counterexample("WA", &format!("{STRESS_C} {ANY_FAILURE}")), "29\n");
}
