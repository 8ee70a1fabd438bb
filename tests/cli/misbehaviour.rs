//! Solutions that do more than print a wrong answer, and a search that is cut short.

use super::*;

/// A solution that echoes `n`, after running `trouble` where it is 5 or more.
fn from_five_on(trouble: &str) -> Folder {
    let solution = format!(
        "import os, random, sys, time\nn = int(input())\nif n >= 5:\n    {trouble}\nprint(n)\n"
    );
    problem("n in 1..9", "print(input())", &solution)
}

#[test]
fn each_kind_of_failure_gets_its_verdict_and_keeps_it_while_shrinking() {
    for (verdict, trouble, limit) in [
        ("RE", "print(n); sys.exit(3)", ""),
        ("RE", "os.kill(os.getpid(), 11)", ""),
        ("TLE", "while True: pass", "--time-limit 0.4"),
        ("MLE", "hoard = bytearray(b'x') * (300 << 20)", "--memory-limit 100"),
        ("OLE", "while True: print('x' * 99999)", ""),
    ] {
        assert_eq!(
            from_five_on(trouble)
                .counterexample(verdict, &format!("{STRESS} {LEAST_FAILURE} {limit}")),
            "5\n",
            "{trouble}"
        );
    }
}

#[test]
fn a_solution_that_fails_only_on_some_runs_is_flaky() {
    let every_other_run =
        "open(os.environ['RUNS'], 'a').write('x'); n += os.path.getsize(os.environ['RUNS']) % 2";
    from_five_on(every_other_run)
        .counterexample("FLAKY", &format!("RUNS=$PWD/runs {STRESS} {ANY_FAILURE}"));
}

#[test]
fn output_with_escapes_or_markup_stays_text() {
    let folder = from_five_on(r"sys.stdout.buffer.write(b'\x1b[2J\xff</script><b>')");
    let report =
        folder.expect(1, &format!("CLICOLOR_FORCE=1 {STRESS} {ANY_FAILURE} --html report.html"));
    assert!(!report.contains("\u{1b}[2J") && report.contains("[2J"), "{report}");
    assert!(folder.read("report.html").contains("&lt;/script>&lt;b>"));
}

#[test]
fn the_report_and_the_page_show_the_standard_error_of_a_wrong_answer() {
    let folder = from_five_on("print('cache size', 6 * 7, file=sys.stderr); n = 0");
    let report = folder.expect(1, &format!("{STRESS} {ANY_FAILURE} --html report.html"));
    assert_says(&report, &["Wrong answer", "Standard error", "cache size 42"]);
    assert_says(&folder.read("report.html"), &["Standard error", "cache size 42"]);
}

#[test]
fn the_report_says_when_each_test_of_an_input_passes_alone() {
    let tests = "T in 1..20\nrepeat T: word[1..5] in [a-c]";
    let each = "for _ in range(int(input())):\n    print(len(set(input())))";
    let never_resets = "seen = set()\nfor _ in range(int(input())):\n    seen |= set(input())\n    print(len(seen))";
    let counts_repeats = "for _ in range(int(input())):\n    print(len(input()))";
    for (solution, is_noted) in [(never_resets, true), (counts_repeats, false)] {
        let report = problem(tests, each, solution).expect(1, &format!("{STRESS} {LEAST_FAILURE}"));
        assert_eq!(report.contains("Each test of this input passes alone"), is_noted, "{report}");
    }
}

#[test]
fn a_case_is_not_helped_by_what_an_earlier_one_did_to_a_library_class() {
    let solution = "\
from fractions import Fraction
n = int(input())
if n != 23:
    Fraction.twice = lambda self: 2 * self
print(Fraction(n).twice())
";
    let folder = problem("n in 1..40", "print(2 * int(input()))", solution);
    assert_eq!(folder.counterexample("RE", &format!("{STRESS} {ANY_FAILURE}")), "23\n");
}

#[test]
fn ctrl_c_while_shrinking_keeps_the_smallest_so_far() {
    // Each failing run leaves a mark and is slow, so the shrinker is certain to be at work.
    let solution = "import os, time\nif int(input()) > 500:\n    open(os.environ['MARKS'], 'a').write('x')\n    time.sleep(0.1)\n    exit(1)\n";
    let folder = Folder::with(&[("a.spec", LIST), ("a.py", solution)]);
    let (code, report) = folder.interrupt("banrye stress a.spec a.py --jobs 1 --time 600", 4);
    assert_eq!(code, 1, "{report}");
    let found = &report["counterexample"];
    assert_eq!(folder.read(found["fixture"].as_str().unwrap()), found["input"]);
}
