//! Slow programs and slow descriptions: they change what is tried, and hide no mistake.

use super::*;

const RIGHT: &str = "print(climb(h))";
const WRONG_PAST_THREE: &str = "print(climb(h[:3]))";
const WRONG_PAST_SIXTY: &str = "print(climb(h[:60]))";
const OVERFLOWS: &str = "print((climb(h) + 2 ** 31) % 2 ** 32 - 2 ** 31)";

/// Stands for a table of primes or factorials.
const BUILDS_A_TABLE: &str = "\
ready = time.process_time() + 0.06
while time.process_time() < ready: pass
";

/// The reference and the solution are bodies for [`on_trail`].
#[track_caller]
fn assert_found(reference: &str, solution: &str) {
    problem(TRAIL, &on_trail(reference), &on_trail(solution))
        .counterexample("WA", &format!("{STRESS} {ANY_FAILURE}"));
}

#[test]
fn a_reference_that_is_slow_to_start_hides_no_mistake() {
    assert_found(&format!("time.sleep(0.4)\n{RIGHT}"), WRONG_PAST_THREE);
}

#[test]
fn a_reference_that_builds_a_table_first_hides_no_overflow() {
    assert_found(&format!("{BUILDS_A_TABLE}{RIGHT}"), OVERFLOWS);
}

#[test]
fn a_solution_that_builds_a_table_first_hides_no_mistake() {
    assert_found(RIGHT, &format!("{BUILDS_A_TABLE}{WRONG_PAST_THREE}"));
}

#[test]
fn a_reference_in_java_is_asked_well_past_the_smallest_cases() {
    let reference = "public class Main {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        long climb = 0, start = 0;
        for (int n = in.nextInt(); n > 0; n--) {
            long to = in.nextLong();
            climb += Math.max(to - start, 0);
            start = to;
        }
        System.out.println(climb);
    }
}";
    let folder = Folder::with(&[
        ("a.spec", TRAIL),
        ("Main.java", reference),
        ("wrong.py", &on_trail(WRONG_PAST_SIXTY)),
    ]);
    let stress = format!(
        "banrye stress a.spec wrong.py --against Main.java --seed 1 --jobs 1 {ANY_FAILURE}"
    );
    folder.counterexample("WA", &stress);
}

#[test]
fn a_reference_that_is_slow_for_large_numbers_is_asked_about_many_small_ones() {
    let level_by_level = "\
steps = list(zip([0] + h, h))
print(sum(start < level <= to for level in range(max(h) + 1) for start, to in steps))";
    assert_found(level_by_level, "print(climb(h) + (n > 14 and h[14] >= 25))");
}

#[test]
fn a_reference_that_hangs_on_large_numbers_does_not_end_the_search() {
    assert_found(&format!("while sum(h) > 500 * n: pass\n{RIGHT}"), WRONG_PAST_SIXTY);
}

#[test]
fn an_overflow_that_needs_a_very_large_test_is_found() {
    let days = "T in 1..5\nrepeat T:\n  N in 1..1e6\n  price[N] in 1..20000";
    let revenue = |kept_in: &str| {
        on_number(&format!(
            r#"for (int sales, price; n-- && scanf("%d", &sales);) {{
        {kept_in} total = 0;
        while (sales-- && scanf("%d", &price)) total += price;
        printf("%lld\n", (long long) total);
    }}"#
        ))
    };
    problem_in_c(days, &revenue("long long"), &revenue("int"))
        .counterexample("WA", &format!("{STRESS_C} {ANY_FAILURE}"));
}

#[test]
fn a_reference_that_is_too_slow_for_the_last_of_a_few_inputs_is_not_broken() {
    let slow_at_nine = "import time\nn = int(input())\ntime.sleep(600 * (n == 9))\nprint(3 ** n)";
    let report = problem("n in 1..9", slow_at_nine, "print(3 ** int(input()))").expect(0, STRESS);
    assert_says(&report, &["Passed: 8 answers checked", "n 1..8", "run alone"]);
}

#[test]
fn a_validator_that_is_slow_to_refuse_does_not_end_the_search() {
    let slow_once = on_trail(
        "\
if n > 50 and not os.path.exists(os.environ['MARK']):
    os.mkdir(os.environ['MARK'])
    time.sleep(2.5)
assert n <= 50",
    );
    let folder = problem("N in 1..100\nH[N] in 1..100", &on_trail(RIGHT), &on_trail(RIGHT));
    folder.write("validator.py", slow_once);
    let stress = format!("MARK=$PWD/mark {STRESS} --validator validator.py --cases 300");
    assert_eq!(folder.json(0, &stress)["cases"], 300);
    assert!(folder.path("mark").exists(), "the validator was never slow");
}

#[test]
fn the_time_ends_a_search_whose_case_would_take_hours_to_generate() {
    let quadratic =
        "N in 5e5..1e6\nA[N] in 1..1e9\nrepeat N:\n  x in 1..1e9\n  where count(A, x) = 0";
    let folder = problem(quadratic, "print(input())", "print(input())");
    folder.inconclusive(&format!("timeout -s KILL 300 {STRESS} --time 0.5"));
}
