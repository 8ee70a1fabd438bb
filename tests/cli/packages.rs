//! Contest packages.

use super::*;

/// Wrong only where a value is negative.
const SUM_OF_ABS: &str = "input()\nprint(sum(abs(int(x)) for x in input().split()))\n";
const LIST_CTD: &str = "INT(1, 9, n) NEWLINE REP(n, SPACE) INT(-50, 50) END NEWLINE\n";

fn kattis(more: &[(&str, &str)]) -> Folder {
    let files = [
        ("p/problem.yaml", "name: Sum\nlimits:\n  time_limit: 20\n"),
        ("p/data/sample/1.in", "2\n1 2\n"),
        ("p/data/sample/1.ans", "3\n"),
        ("p/data/secret/small/1.in", "1\n-5\n"),
        ("p/data/secret/small/1.ans", "-5\n"),
        ("p/data/secret/2.in", "4\n50 1 2 3\n"),
        ("p/data/secret/2.ans", "56\n"),
        ("p/input_validators/list.ctd", LIST_CTD),
        ("p/submissions/accepted/sum.py", SUM),
        ("p/submissions/wrong_answer/abs.py", SUM_OF_ABS),
        ("p/submissions/run_time_error/crash/main.py", "raise ValueError\n"),
    ];
    Folder::with(&[&files, more].concat())
}

/// Each solution's file name, verdict, and whether that is as declared.
fn outcomes(report: &Value) -> Vec<String> {
    let line = |own: &Value| {
        let name = own["solution"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{name} {} {}", own["verdict"].as_str().unwrap(), own["as_declared"])
    };
    report["solutions"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_submission_must_get_its_declared_verdict() {
    let report = kattis(&[]).json(0, "banrye judge p");
    assert_eq!(outcomes(&report), ["sum.py AC true", "abs.py WA true", "main.py RE true"]);
    assert_eq!(report["cases"], 3);

    let folder = kattis(&[
        ("p/submissions/wrong_answer/set.py", SUM_OF_SET),
        ("p/submissions/accepted/abs.py", SUM_OF_ABS),
    ]);
    assert_says(
        &folder.expect(1, "banrye judge p"),
        &[
            "declared AC, but WA on p/data/secret/small/1.in",
            "declared WA, but no test gives that",
            "3 of 5 solutions",
        ],
    );
}

#[test]
fn a_submission_that_cannot_be_run_here_is_no_pass() {
    let report = kattis(&[("p/submissions/accepted/sum.cob", "")]).json(3, "banrye judge p");
    assert_eq!(outcomes(&report)[0], "sum.cob not run null");
}

#[test]
fn cover_writes_only_what_the_packages_tests_let_through() {
    let folder = kattis(&[("p/submissions/wrong_answer/set.py", SUM_OF_SET)]);
    let report =
        folder.json(0, &format!("banrye cover p --out p/data/secret/new --seed 1 {LEAST_FAILURE}"));
    assert_eq!(report["tests"].as_array().unwrap().len(), 1);
    assert_eq!(
        (folder.read("p/data/secret/new/1.in"), folder.read("p/data/secret/new/1.ans")),
        ("2\n1 1\n".into(), "2\n".into())
    );
    folder.expect(0, "banrye judge p");
}

#[test]
fn every_input_validator_has_its_say_by_exit_code_42() {
    let no_ones = "import sys\ninput()\nsys.exit(43 if input().split().count('1') > 1 else 42)\n";
    let folder = kattis(&[("p/input_validators/ones.py", no_ones), ("a.py", SUM_OF_SET)]);
    let input =
        folder.counterexample("WA", &format!("banrye stress p a.py --seed 1 {LEAST_FAILURE}"));
    assert_eq!(input, "2\n2 2\n");
    folder.expect(1, "echo -e '1\\n51' | banrye validate p");
}

#[test]
fn with_a_validator_missing_no_input_is_invented() {
    let folder = kattis(&[("p/input_validators/more.viva", "<n>;"), ("a.py", SUM_OF_SET)]);
    let output = folder.run("banrye stress p a.py");
    assert_eq!(output.code, 3, "{output:?}");
    assert_says(&output.stderr, &["more.viva", "only the package's tests"]);
}

#[test]
fn an_output_validator_gets_kattiss_arguments_and_leaves_a_message() {
    let validator = "\
import sys
answer, feedback, slack = int(open(sys.argv[2]).read()), sys.argv[3], int(sys.argv[4])
if abs(int(input()) - answer) <= slack:
    sys.exit(42)
open(feedback + 'judgemessage.txt', 'w').write('too far off')
sys.exit(43)
";
    let folder = kattis(&[
        ("p/problem.yaml", "validation: custom\nvalidator_flags: 1\n"),
        ("p/.timelimit", "20\n"),
        ("p/output_validators/near/near.py", validator),
        ("p/submissions/accepted/near.py", &SUM.replace("print(", "print(1 + ")),
    ]);
    folder.expect(0, "banrye judge p");
    assert_says(
        &folder.expect(1, "banrye judge p p/submissions/wrong_answer/abs.py"),
        &["too far off"],
    );
}

#[test]
fn the_default_validator_takes_its_tolerance_from_the_flags() {
    let scaled = SUM.replace("print(", "print(1.001 * ");
    for (flag, code) in [("float_relative_tolerance", 0), ("float_absolute_tolerance", 1)] {
        let manifest = format!("validator_flags: {flag} 2e-3\nlimits:\n  time_limit: 20\n");
        kattis(&[("p/problem.yaml", &manifest), ("a.py", &scaled)])
            .expect(code, "banrye judge p a.py");
    }
}

#[test]
fn with_no_time_limit_the_slowest_accepted_solution_sets_it() {
    let spin = format!("import time\nwhile time.process_time() < 0.5: pass\n{SUM}");
    let folder = kattis(&[
        ("p/problem.yaml", "limits:\n  time_multiplier: 20\n"),
        ("p/submissions/accepted/spin.py", &spin),
        ("a.py", SUM),
    ]);
    let limit = folder.json(0, "banrye stress p a.py --cases 0")["time_limit"].as_f64().unwrap();
    assert!(limit >= 10.0, "{limit}");
}

#[test]
fn an_interactive_package_is_judged_by_its_output_validator() {
    let validator = "\
import sys
print(open(sys.argv[1]).read(), end='', flush=True)
sys.exit(42 if sys.stdin.readline() == open(sys.argv[2]).read() else 43)
";
    let manifest =
        "problem_format_version: 2023-07-draft\ntype: interactive\nlimits:\n  time_limit: 20\n";
    let folder = kattis(&[("p/problem.yaml", manifest), ("p/output_validator/talk.py", validator)]);
    assert_eq!(
        outcomes(&folder.json(0, "banrye judge p")),
        ["sum.py AC true", "abs.py WA true", "main.py RE true"]
    );
}

const SAME_TOKENS: &str =
    "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())\n";

#[test]
fn a_polygon_package_makes_its_missing_tests_and_uses_its_files() {
    let manifest = r#"<?xml version="1.0" encoding="utf-8"?>
<problem>
  <judging input-file="sum.in" output-file="sum.out">
    <testset name="tests">
      <time-limit>20000</time-limit><memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual" sample="true"/><test cmd="same 3 7" method="generated"/></tests>
    </testset>
  </judging>
  <files><executables><executable><source path="files/same.py" type="python.3"/></executable></executables></files>
  <assets>
    <checker><source path="files/check.py" type="python.3"/></checker>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/set.py" type="python.3"/></solution>
      <solution tag="do-not-run"><source path="solutions/absent.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>"#;
    let with_files = |body| {
        format!("import sys\nsys.stdin, sys.stdout = open('sum.in'), open('sum.out', 'w')\n{body}")
    };
    let folder = Folder::with(&[
        ("problem.xml", manifest),
        ("tests/01", "2\r\n1 2\r\n"),
        (
            "files/same.py",
            "import sys\nprint(sys.argv[1])\nprint(*[sys.argv[2]] * int(sys.argv[1]))\n",
        ),
        ("files/check.py", SAME_TOKENS),
        ("solutions/sum.py", &with_files(SUM)),
        ("solutions/set.py", &with_files(SUM_OF_SET)),
    ]);
    let report = folder.json(0, "banrye judge");
    assert_eq!(outcomes(&report), ["sum.py AC true", "set.py WA true"]);
    assert_eq!(report["solutions"][1]["tests"][1]["name"], "test 2");

    folder.write("problem.xml", manifest.replace("</assets>", ""));
    folder.refuses("banrye judge", "problem.xml");
}

#[test]
fn a_library_checker_problem_gets_its_header_and_stays_as_it_is() {
    let manifest = "\
timelimit = 20.0
checker = 'check.py'
verifier = 'verify.py'
tests = [{ name = 'example.in', number = 1 }, { name = 'near_max.cpp', number = 2 }]
solutions = [{ name = 'narrow.cpp', expect = 'WA' }]
[params]
N_MAX = 100_000
";
    let square = |kind| {
        format!(
            "#include <cstdio>\nint main() {{ {kind} n; long long in; scanf(\"%lld\", &in); n = in; n *= n; printf(\"%lld\\n\", (long long)n); }}"
        )
    };
    let generator = "#include \"say.h\"\n#include \"../params.h\"\nint main(int, char **argv) { say(N_MAX - (argv[1][0] - '0')); }";
    let folder = Folder::with(&[
        ("common/say.h", "#include <cstdio>\nvoid say(long long n) { printf(\"%lld\\n\", n); }\n"),
        ("math/square/info.toml", manifest),
        ("math/square/check.py", SAME_TOKENS),
        ("math/square/verify.py", "assert int(input()) <= 100000\n"),
        ("math/square/gen/example_00.in", "3\n"),
        ("math/square/gen/near_max.cpp", generator),
        ("math/square/sol/correct.cpp", &square("long long")),
        ("math/square/sol/narrow.cpp", &square("unsigned")),
    ]);
    let before = folder.expect(0, "find . | sort");
    let report = folder.json(0, "banrye judge math/square");
    assert_eq!(outcomes(&report), ["correct.cpp AC true", "narrow.cpp WA true"]);
    assert_says(&report["solutions"][1]["tests"][2].to_string(), &["near_max_01", "WA"]);
    assert_eq!(folder.expect(0, "find . | sort"), before);
}

#[test]
fn a_kattis_answer_file_need_not_be_a_right_output() {
    let validator =
        "import sys\nsys.exit(42 if input() == open(sys.argv[1]).read().split()[0] else 43)\n";
    let folder = kattis(&[
        ("p/problem.yaml", "validation: custom\nlimits:\n  time_limit: 20\n"),
        ("p/output_validators/count.py", validator),
        ("count.py", "print(input())\n"),
        ("sum.py", SUM),
    ]);
    folder.expect(0, "banrye judge p count.py");
    assert_eq!(folder.json(1, "banrye judge p sum.py")["passed"], 0);
}

#[test]
fn a_group_with_flags_of_its_own_is_left_out_and_decides_nothing() {
    let flags = "output_validator_flags: case_sensitive\n";
    let report = kattis(&[
        ("p/data/sample/testdata.yaml", flags),
        ("p/submissions/wrong_answer/set.py", SUM_OF_SET),
    ])
    .json(3, "banrye judge p");
    assert_eq!((&report["cases"], &*outcomes(&report)[2]), (&2.into(), "set.py AC null"));
}
