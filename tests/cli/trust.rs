//! References that overflow, crash or give up: when they are believed, and when they are not.

use super::*;

const FACTORIAL: &str = "import math\nprint(math.factorial(int(input())))\n";
/// Overflows from 13 on.
const FACTORIAL_IN_AN_INT: &str = r#"#include <stdio.h>
int main(void) {
    int n, product = 1;
    scanf("%d", &n);
    while (n) product *= n--;
    printf("%d\n", product);
}"#;

/// The most bits that the OR of a subset can have, with a shift that wraps as Java's does.
const BITS_BY_SUBSETS: &str = "\
n, a = int(input()), list(map(int, input().split()))
most = 0
for subset in range(1 << n % 32):
    union = 0
    for i in range(n):
        union |= a[i] * (subset >> i & 1)
    most = max(most, bin(union).count('1'))
print(most)
";
const BITS: &str = "\
input()
union = 0
for value in input().split():
    union |= int(value)
print(bin(union).count('1'))
";
const UP_TO_64_VALUES: &str = "N in 1..64\nA[N] in 1..255";

#[test]
fn a_reference_that_wraps_without_undefined_behaviour_convicts_nobody() {
    let wraps = "public class Main {
    public static void main(String[] args) {
        int product = 1;
        for (int n = new java.util.Scanner(System.in).nextInt(); n > 0; n--) product *= n;
        System.out.println(product);
    }
}";
    let folder =
        Folder::with(&[("a.spec", "n in 1..15"), ("Main.java", wraps), ("right.py", FACTORIAL)]);
    let why = folder.inconclusive("banrye stress a.spec right.py --against Main.java --jobs 1");
    assert_says(&why, &["does not fit in an int", "Main.java:4"]);
}

#[test]
fn a_disagreement_past_the_precision_of_a_double_comes_with_a_warning() {
    let folder =
        problem("n in 1..1e18", "print(int(int(input()) / 3))", "print(int(input()) // 3)");
    let report = folder.expect(1, &format!("{STRESS} {LEAST_FAILURE}"));
    assert_says(&report, &["Floating-point", "it may be the one that is wrong"]);
}

#[test]
fn a_trusted_reference_is_believed_where_it_seems_to_wrap() {
    let modulo = "import math\nprint(math.factorial(int(input())) % 2 ** 32)\n";
    let folder = problem("n in 1..15", modulo, FACTORIAL);
    assert_says(&folder.inconclusive(STRESS), &["seems to overflow"]);
    let report = folder.json(1, &format!("{STRESS} {LEAST_FAILURE} --trust-reference"));
    assert_eq!(report["counterexample"]["input"], "13\n");
    folder.expect(1, report["counterexample"]["replay"].as_str().unwrap());
}

fn with_a_reference_that_overflows(solution: &str) -> Folder {
    Folder::with(&[
        ("p/input.spec", "n in 1..15"),
        ("p/correct_1.c", FACTORIAL_IN_AN_INT),
        ("solution.py", solution),
    ])
}

#[test]
fn a_second_reference_clears_a_right_solution_where_the_first_overflows() {
    let folder = with_a_reference_that_overflows(FACTORIAL);
    let stress = "banrye stress p solution.py --seed 1 --jobs 1";
    assert_says(&folder.inconclusive(stress), &["correct_1.c:5"]);
    folder.write("p/correct_2.py", FACTORIAL);
    let report = folder.json(0, stress);
    assert_eq!(report["compared"], 15, "the first answers only 12: {report}");
}

#[test]
fn a_second_reference_convicts_a_wrong_solution_where_the_first_overflows() {
    let saturates = "import math\nprint(min(math.factorial(int(input())), 2 ** 31 - 1))\n";
    let folder = with_a_reference_that_overflows(saturates);
    let stress = format!("banrye stress p solution.py --seed 1 --jobs 1 {LEAST_FAILURE}");
    assert_says(&folder.inconclusive(&stress), &["correct_1.c:5"]);
    folder.write("p/correct_2.py", FACTORIAL);
    let found = &folder.json(1, &stress)["counterexample"];
    assert_eq!([&found["input"], &found["expected"]], ["13\n", "6227020800\n"]);
}

#[test]
fn judge_accepts_no_solution_that_a_doubtful_reference_disagrees_with() {
    let harmless_overflow = r#"#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    volatile int nanoseconds = n * 1000000000;
    printf("%d\n", n * n);
}"#;
    let folder = Folder::with(&[
        ("a.spec", "n in 1..500"),
        ("square.c", harmless_overflow),
        ("wrong.py", "print(min(int(input()), 4) ** 2)"),
    ]);
    let report = folder.expect(3, "banrye judge a.spec wrong.py --against square.c --cases 6");
    assert_says(&report, &["not judged", "undefined behaviour", "Inconclusive"]);
}

#[test]
fn a_reference_that_gives_up_in_silence_convicts_nobody() {
    let gives_up = on_trail("if n <= 8:\n    print(climb(h))");
    let folder = problem(TRAIL, &gives_up, &on_trail("print(climb(h))"));
    let why = folder.inconclusive(&format!("{STRESS} --cases 150 --where 'N <= 100'"));
    assert_says(&why, &["prints nothing"]);
}

#[test]
fn a_crash_is_no_counterexample_where_the_reference_crashes_too() {
    // The statement promises that each name is on the list, and the description does not.
    let description = "N Q in 1..50\nlist[N] in 1..1e6\nwhere distinct(list)\nasked[Q] in 1..1e6";
    let by_search = "\
input()
names = input().split()
print(*(names.index(name) for name in input().split()))
";
    let by_table = "\
input()
place = {name: i for i, name in enumerate(input().split())}
print(*(place[name] for name in input().split()))
";
    let folder = problem(description, by_search, by_table);
    let why = folder.inconclusive(&format!("{STRESS} --cases 40"));
    assert_says(&why, &["the reference crashes too"]);
}

#[test]
fn a_reference_that_refuses_nearly_every_input_gives_no_pass() {
    let root = "n = int(input())\nroot = round(n ** (1 / 3))\n";
    let asserts = format!("{root}assert root ** 3 == n, 'not a cube'\nprint(root)");
    let report = problem("n in 1..70", &asserts, &format!("{root}print(root)")).expect(3, STRESS);
    assert_says(
        &report,
        &["Inconclusive: 4 answers checked", "The smallest is\n  2\n", "not a cube", "`where`"],
    );
}

#[test]
fn a_slip_of_the_reference_on_some_small_inputs_hides_no_mistake() {
    for slip in ["1 / (max(h) - min(h))", "while n > 1 and h[0] == h[1]: pass"] {
        let reference = on_trail(&format!("{slip}\nprint(climb(h))"));
        problem(TRAIL, &reference, &on_trail("print(climb(h[:4]))"))
            .counterexample("WA", &format!("{STRESS} {ANY_FAILURE}"));
    }
}

#[test]
fn stored_cases_do_not_pass_when_the_reference_crashes_on_them_all() {
    let folder = Folder::with(&[
        ("p/input.spec", "word[1..9] in [a-z]"),
        ("p/correct.py", "print(input().reverse())"),
        ("p/short.in", "ab\n"),
        ("p/long.in", "abcdef\n"),
        ("echo.py", "print(input())"),
    ]);
    folder.refuses("banrye stress p echo.py --cases 0", "the reference p/correct.py is broken");
}

#[test]
fn shrinking_keeps_to_the_inputs_that_the_reference_answers() {
    // Only the generator knows that one candidate always has a majority.
    let generator = "\
import random, sys
random.seed(sys.argv[1])
votes = [random.randint(1, 99)] * 6 + random.choices(range(1, 100), k=5)
random.shuffle(votes)
print(len(votes))
print(*votes)
";
    let majority = "\
n, votes = int(input()), input().split()
for name in set(votes):
    if 2 * votes.count(name) > n:
        print(name)
";
    let folder =
        problem("N in 2..50\nV[N] in 1..99", majority, "input()\nprint(input().split()[0])");
    folder.write("generator.py", generator);
    let report = folder.json(1, &format!("{STRESS} {LEAST_FAILURE} --generator generator.py"));
    let found = &report["counterexample"];
    assert!(found["input"].as_str().unwrap().starts_with("3\n"), "{report}");
    assert_ne!(found["expected"].as_str().unwrap().trim(), "", "{report}");
}

#[test]
fn a_stored_case_past_the_limit_of_a_brute_force_is_not_judged() {
    let folder = problem(UP_TO_64_VALUES, BITS_BY_SUBSETS, BITS);
    folder.write("kept/large.in", format!("64\n{}\n", ["5"; 64].join(" ")));
    folder.write("kept/small.in", "2\n5 6\n");
    let report = folder.json(0, &format!("{STRESS} --fixtures kept --cases 0"));
    assert_eq!(report["stored_passed"], 1, "{report}");
    assert_eq!(report["stored_not_judged"], serde_json::json!(["kept/large.in"]));
    assert_eq!(folder.expect(0, "ls kept"), "large.in\nsmall.in\n");
}

#[test]
fn gen_writes_no_answer_past_the_limit_of_a_brute_force() {
    let folder = problem(UP_TO_64_VALUES, BITS_BY_SUBSETS, BITS);
    let generate = "banrye gen input.spec --against reference.py --seed 1 --max";
    folder.expect(0, &format!("{generate} --out small --where 'N <= 6'"));
    assert_eq!(folder.expect(0, "ls small"), "1.in\n1.out\n");
    folder.expect(0, &format!("{generate} --out large"));
    assert!(folder.read("large/1.in").starts_with("64\n"));
    assert_eq!(folder.expect(0, "ls large"), "1.in\n");
}

fn against(description: &str, reference: (&str, &str), solution: &str) -> (Folder, String) {
    let folder = Folder::with(&[("a.spec", description), reference, ("solution.py", solution)]);
    (folder, format!("a.spec solution.py --against {}", reference.0))
}

#[test]
fn an_overflow_inside_a_stream_is_doubted_too() {
    let positive = "public class Ref { public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        long n = in.nextLong();
        System.out.println(java.util.stream.IntStream.generate(in::nextInt).limit(n).sum() >= 0);
    } }";
    let (folder, rest) =
        against("N in 1..5\nA[N] in 0..1e9", ("Ref.java", positive), "print('true')");
    folder.write("big.in", "3\n900000000 900000000 900000000\n");
    let report = folder.json(3, &format!("banrye shrink {rest} big.in --shrink-time 600"));
    assert_says(report["disagreement"]["doubt"].as_str().unwrap(), &["needs `long`"]);
}

#[test]
fn an_overflow_that_leaves_no_trace_in_the_answer_is_doubted_where_there_is_only_int() {
    let greatest_prefix = "public class Ref { public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int best = 0;
        for (int n = in.nextInt(), sum = 0; n > 0; n--) best = Math.max(best, sum += in.nextInt());
        System.out.println(best);
    } }";
    let (folder, rest) = against("N in 1..5\nA[N] in 0..1e9", ("Ref.java", greatest_prefix), SUM);
    folder.write("big.in", "3\n900000000 900000000 900000000\n");
    let report = folder.json(3, &format!("banrye shrink {rest} big.in --shrink-time 600"));
    assert_says(report["disagreement"]["doubt"].as_str().unwrap(), &["does not fit in an int"]);
}

#[test]
fn a_loop_over_subsets_that_leaves_early_is_not_believed_past_its_shift() {
    let has_a_one = "const [n, ...a] = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/);
        let found = 0;
        for (let set = 1; set < 1 << n && !found; set++) found = +a.some((x, i) => set >> i & 1 && x == 1);
        console.log(found);";
    let solution = "input()\nprint(int('1' in input().split()))\n";
    let (folder, rest) = against("N in 1..40\nA[N] in 1..1", ("ref.js", has_a_one), solution);
    assert_says(&folder.inconclusive(&format!("banrye stress {rest} --time 600")), &["`1 << n`"]);
}

#[test]
fn a_reference_that_is_slow_on_small_numbers_only_is_believed_on_large_ones() {
    let slow_below = "n = int(input())\nwhile n < 200: pass\nprint(n)\n";
    let (folder, rest) =
        against("n in 1..1e6", ("ref.py", slow_below), "print(min(int(input()), 5000))");
    folder.write("big.in", "9000\n");
    folder.counterexample("WA", &format!("banrye shrink {rest} big.in --shrink-time 0"));
}

#[test]
fn infinity_for_minus_one_is_the_solutions_mistake_and_nan_is_the_references() {
    let (folder, rest) =
        against("n in 1..3", ("ref.py", "input()\nprint(-1)"), "print(2 ** 63 - 1)");
    folder.counterexample("WA", &format!("banrye stress {rest}"));
    let nan = "n = int(input())\nprint(n if n < 3 else 'NaN')";
    let (folder, rest) = against("n in 1..3", ("ref.py", nan), "print(input())");
    assert_says(&folder.inconclusive(&format!("banrye stress {rest}")), &["not a number"]);
}

#[test]
fn recursion_too_deep_for_both_programs_is_the_solutions_failure() {
    let depth = "def depth(n): return n and depth(n - 1) + 1\nprint(depth(int(input())))\n";
    let (folder, rest) = against("n in 1..5000", ("ref.py", depth), depth);
    folder.counterexample("RE", &format!("banrye stress {rest} --time 600 --shrink-time 0"));
}

#[test]
fn a_checker_with_no_reference_neither_skips_outputs_nor_blames_them_for_its_own_crash() {
    let reads_the_answer = "import sys\n_, got, want = (open(path).read() for path in sys.argv[1:])\nsys.exit(got.strip() == 'none' and got != want)\n";
    let crashes = "import sys\nif int(open(sys.argv[1]).read()) == 4: [][0]\n";
    let folder = Folder::with(&[
        ("a.spec", "n in 1..9"),
        ("a.py", "n = int(input())\nprint('none' if n == 4 else n)"),
        ("reads.py", reads_the_answer),
        ("crashes.py", crashes),
    ]);
    assert_says(
        &folder.inconclusive("banrye stress a.spec a.py --checker reads.py"),
        &["--against"],
    );
    folder.refuses("banrye stress a.spec a.py --checker crashes.py", "IndexError");
}
