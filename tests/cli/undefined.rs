//! Checked builds: undefined behaviour, overflows, and which of them is named as the cause.

use super::*;

const ECHO: &str = r#"printf("%d\n", n);"#;

#[test]
fn undefined_behaviour_behind_a_right_answer_is_found_by_default() {
    let solution = format!("static int seen[8], spare[8];\nseen[n] = 1;\n{ECHO}");
    let folder = problem_in_c("n in 1..9", &on_number(ECHO), &on_number(&solution));
    folder.expect(0, &format!("{STRESS_C} --no-sanitize"));
    for option in ["", "--sanitize --fixtures other"] {
        let report = folder.json(1, &format!("{STRESS_C} {LEAST_FAILURE} {option}"));
        let found = &report["counterexample"];
        assert_eq!((&report["verdict"], &found["input"]), (&"UB".into(), &"8\n".into()));
        assert_says(found["cause"].as_str().unwrap(), &["out of bounds", "solution.c:6"]);
    }
    // The fixture fails until the fault is gone.
    assert_eq!(folder.counterexample("UB", &format!("{STRESS_C} --cases 0")), "8\n");
    folder.write("solution.c", on_number(ECHO));
    folder.expect(0, STRESS_C);
}

#[test]
fn a_wrong_answer_outranks_undefined_behaviour() {
    let solution =
        format!("static int seen[1], spare[64];\nseen[n % 2] = 1;\nn += n == 40;\n{ECHO}");
    let folder = problem_in_c("n in 1..50", &on_number(ECHO), &on_number(&solution));
    assert_eq!(folder.counterexample("WA", &format!("{STRESS_C} {LEAST_FAILURE}")), "40\n");
}

#[test]
fn a_hash_that_wraps_on_purpose_is_not_named_as_the_cause() {
    let hash = "volatile int hash = 7;\nfor (int i = 0; i < 20; i++) hash = hash * 131 + n;\n";
    let square = r#"printf("%lld\n", 1LL * n * n);"#;
    let cause = |mistake: &str| {
        let solution = on_number(&format!("{hash}{mistake}"));
        let folder = problem_in_c("n in 1..1e5", &on_number(square), &solution);
        let report = folder.json(1, &format!("{STRESS_C} {LEAST_FAILURE}"));
        assert_eq!(report["verdict"], "WA");
        report["counterexample"]["cause"].as_str().map(str::to_owned)
    };
    assert_eq!(cause(&format!("n += n % 10 == 7;\n{square}")), None);
    assert_says(&cause(r#"printf("%d\n", n * n);"#).unwrap(), &["overflow", "solution.c:7"]);
}

#[test]
fn a_hash_that_wraps_only_on_large_values_is_not_named_for_a_mistake_that_needs_them_too() {
    let solution = format!("volatile int hash = n * 31;\nif (n > 100000000) n--;\n{ECHO}");
    let folder = problem_in_c("n in 1..1e9", &on_number(ECHO), &on_number(&solution));
    let found = &folder.json(1, &format!("{STRESS_C} {LEAST_FAILURE}"))["counterexample"];
    assert_eq!((&found["input"], &found["cause"]), (&"100000001\n".into(), &Value::Null));
}

#[test]
fn a_java_overflow_gets_its_line() {
    let solution = "\
public class Main {
    public static void main(String[] args) {
        int n = new java.util.Scanner(System.in).nextInt();
        long square = n * n;
        System.out.println(square);
    }
}";
    let folder = problem("n in 1..1e5", "print(int(input()) ** 2)", "");
    folder.write("Main.java", solution);
    let line = format!("banrye stress input.spec Main.java --against reference.py {LEAST_FAILURE}");
    let report = folder.expect(1, &line);
    assert_says(&report, &["46341 * 46341 does not fit in an int", "Main.java:4: long square"]);
}

#[test]
fn a_java_overflow_beyond_the_reference_is_no_pass() {
    let solution = "\
public class Main {
    public static void main(String[] args) {
        int n = new java.util.Scanner(System.in).nextInt();
        System.out.println(n * 3);
    }
}";
    let hangs_on_large =
        "import time\nn = int(input())\nif n > 1000: time.sleep(600)\nprint(3 * n)";
    let folder = problem("n in 1..1e9", hangs_on_large, "");
    folder.write("Main.java", solution);
    let line = "banrye stress input.spec Main.java --against reference.py --seed 1 --cases 400";
    assert_says(&folder.inconclusive(line), &["does not fit in an int", "Main.java:4"]);
}
