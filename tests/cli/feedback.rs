//! Mistakes that no random input shows, and what the report makes of a large one.

use super::*;

/// A C program that adds up a list, and runs `body` for each `x` first.
fn summing(body: &str) -> String {
    on_number(&format!(
        r#"long long sum = 0, x;
    while (n--) {{ scanf("%lld", &x); {body} sum += x; }}
    printf("%lld\n", sum);"#
    ))
}

#[test]
fn a_constant_of_the_source_is_tried_as_a_value() {
    let solution = "input()\nprint(sum(x for x in map(int, input().split()) if x != 7_345_123))";
    let folder = problem(LIST, SUM, solution);
    assert_eq!(folder.counterexample("WA", &format!("{STRESS} {LEAST_FAILURE}")), "1\n7345123\n");
}

#[test]
fn a_number_that_the_solution_works_out_and_compares_with_is_tried_as_a_value() {
    let skips =
        "volatile int root = 9; if (x == root * root * root * root * root * root * root) continue;";
    let folder = problem_in_c(LIST, &summing(""), &summing(skips));
    assert_eq!(folder.counterexample("WA", &format!("{STRESS_C} {LEAST_FAILURE}")), "1\n4782969\n");
}

#[test]
fn a_large_counterexample_is_told_in_words() {
    let chain = "N in 2..1000\nrepeat N-1: u v in 1..N\nwhere tree(u, v)";
    let fails_on_a_long_chain = on_number(
        r#"static int degree[1001]; int v, most = 0;
    while (scanf("%d", &v) == 1) if (++degree[v] > most) most = degree[v];
    return n >= 300 && most == 2;"#,
    );
    let folder = Folder::with(&[("a.spec", chain), ("a.c", &fails_on_a_long_chain)]);
    let found =
        &folder.json(1, &format!("banrye stress a.spec a.c {ANY_FAILURE}"))["counterexample"];
    assert_says(found["shape"].as_str().unwrap(), &["u, v: a chain of "]);
    assert_eq!(found["cut_short"], true);
}
