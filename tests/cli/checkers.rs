//! Checkers, for a problem that asks for any divisor of `n`.

use super::*;

const ONE: &str = r#"puts("1");"#;
const ITSELF: &str = r#"printf("%d\n", n);"#;
/// Wrong from 5 on.
const AT_MOST_FOUR: &str = r#"printf("%d\n", n < 4 ? n : 4);"#;

/// Has testlib's exit codes and messages.
const CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define END(code, ...) (fprintf(stderr, __VA_ARGS__), exit(code))
#define OK END(0, "ok\n")
#define WA(why) END(1, "wrong answer " why "\n")
#define PE(why) END(2, "wrong output format " why "\n")
#define FAIL(why) END(3, "FAIL " why "\n")
#define PC(score) END(score, "partially correct (%d) \n", score)
#define QUITP(score) END(7, "points %.1f\n", score)
char *text(const char *path) {
    char *all = calloc(100, 1);
    fread(all, 1, 99, fopen(path, "rb"));
    return all;
}
int main(int count, char **paths) {
    char *output = text(paths[2]), *answer = text(paths[3]);
    char *after_number = output + strspn(output, "0123456789");
    int n = atoi(text(paths[1])), divides = n % atoi(output) == 0;
    RULING;
}"#;
const PLAIN: &str = r#"divides ? OK : WA("not a divisor")"#;

const ALONE: &str = "banrye stress input.spec solution.c --checker checker.c --seed 1 --jobs 1";
const WITH_REFERENCE: &str = "banrye stress input.spec solution.c --checker checker.c --seed 1 --jobs 1 --against reference.c";

fn divisors(ruling: &str, solution: &str) -> Folder {
    let folder = problem_in_c("n in 1..6", &on_number(ONE), &on_number(solution));
    folder.write("checker.c", CHECKER.replace("RULING", ruling));
    folder
}

/// Returns the report on the wrong solution.
#[track_caller]
fn assert_tells_right_from_wrong(ruling: &str, stress: &str) -> String {
    assert_says(&divisors(ruling, ITSELF).expect(0, stress), &["6 answers checked"]);
    let report = divisors(ruling, AT_MOST_FOUR).expect(1, stress);
    assert_says(&report, &["Wrong answer", "Input\n  5\n"]);
    report
}

#[test]
fn a_checker_accepts_any_right_answer_and_says_what_is_wrong_with_another() {
    assert_says(&assert_tells_right_from_wrong(PLAIN, WITH_REFERENCE), &["not a divisor"]);
}

#[test]
fn a_checker_needs_no_reference() {
    assert_says(&assert_tells_right_from_wrong(PLAIN, ALONE), &["not a divisor"]);
}

#[test]
fn a_checker_that_needs_an_answer_gives_no_verdict_without_a_reference() {
    let ruling =
        r#"!*answer ? FAIL("no answer") : atoi(output) == atoi(answer) ? OK : WA("differs")"#;
    assert_says(&divisors(ruling, ITSELF).inconclusive(ALONE), &["--against"]);
}

#[test]
fn a_checker_may_want_a_final_newline() {
    let ruling = format!(r#"strcmp(after_number, "\n") ? PE("Expected EOLN") : {PLAIN}"#);
    assert_tells_right_from_wrong(&ruling, WITH_REFERENCE);
    divisors(&ruling, r#"printf("%d ", n);"#).expect(0, WITH_REFERENCE);
}

#[test]
fn a_checker_may_want_no_final_newline() {
    let ruling = format!(r#"*after_number ? PE("Expected EOF") : {PLAIN}"#);
    assert_tells_right_from_wrong(&ruling, WITH_REFERENCE);
    divisors(&ruling, r#"printf("%d \r\n\n", n);"#).expect(0, WITH_REFERENCE);
}

#[test]
fn a_score_of_nothing_is_wrong_although_the_checker_exits_with_zero() {
    assert_tells_right_from_wrong("divides ? OK : PC(0)", WITH_REFERENCE);
    assert_tells_right_from_wrong("divides ? OK : PC(0)", ALONE);
}

#[test]
fn a_partial_score_is_wrong_even_with_the_exit_code_of_a_failed_checker() {
    assert_tells_right_from_wrong("divides ? OK : PC(3)", WITH_REFERENCE);
}

#[test]
fn a_score_is_full_when_it_is_the_references_own() {
    assert_tells_right_from_wrong("divides ? PC(100) : PC(40)", WITH_REFERENCE);
    assert_tells_right_from_wrong("divides ? QUITP(1.0) : QUITP(0.5)", WITH_REFERENCE);
}

#[test]
fn a_checker_that_fails_is_broken_and_convicts_nobody() {
    let folder = divisors(r#"strcmp(output, answer) ? FAIL("beats the jury") : OK"#, ITSELF);
    folder.refuses(WITH_REFERENCE, "the checker checker.c is broken");
    assert!(!folder.path("fixtures").exists());
}

#[test]
fn an_exception_in_a_checker_is_no_wrong_answer_although_it_exits_with_one() {
    let folder = divisors(PLAIN, ITSELF);
    folder.write("checker.py", "1 / 0");
    let stress = WITH_REFERENCE.replace("checker.c", "checker.py");
    folder.refuses(&stress, "the checker checker.py is broken");
}

#[test]
fn a_failure_survives_a_checker_that_fails_while_it_is_shrunk() {
    let ruling = format!(r#"n < 4 ? FAIL("too small") : {PLAIN}"#);
    let folder = divisors(&ruling, r#"printf("%d\n", n + 1);"#);
    folder.write("six.txt", "6\n");
    let shrink =
        "banrye shrink input.spec solution.c six.txt --checker checker.c --against reference.c";
    let report = folder.json(1, shrink);
    let saved = folder.read(report["counterexample"]["fixture"].as_str().unwrap());
    assert!(["4\n", "5\n", "6\n"].contains(&saved.as_str()), "{report}");
}
