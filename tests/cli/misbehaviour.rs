//! Solutions that do more than print a wrong answer, and a search that is cut short.

use std::time::Duration;

use super::*;

/// A solution that echoes `n`, after running `trouble` where it is 5 or more.
fn from_five_on(trouble: &str) -> Folder {
    let solution = format!(
        "import os, random, sys, time\nn = int(input())\nif n >= 5:\n    {trouble}\nprint(n)\n"
    );
    Folder::with(&[("a.spec", "n in 1..9"), ("echo.py", "print(input())"), ("a.py", &solution)])
}

const STRESS: &str = "banrye stress a.spec a.py --against echo.py --seed 1";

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
            from_five_on(trouble).counterexample(verdict, &format!("{STRESS} {limit}")),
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
        .counterexample("FLAKY", &format!("RUNS=$PWD/runs {STRESS} --jobs 1"));
}

#[test]
fn output_with_escapes_or_markup_stays_text() {
    let folder = from_five_on(r"sys.stdout.buffer.write(b'\x1b[2J\xff</script><b>')");
    let report = folder.expect(1, &format!("CLICOLOR_FORCE=1 {STRESS} --html report.html"));
    assert!(!report.contains("\u{1b}[2J") && report.contains("[2J"), "{report}");
    assert!(folder.read("report.html").contains("&lt;/script>&lt;b>"));
}

#[test]
fn sanitizers_catch_undefined_behaviour_that_prints_the_right_answer() {
    let source = "#include <cstdio>\nint seen[8], spare[8];\nint main() {\n int n;\n scanf(\"%d\", &n);\n seen[n] = 1;\n printf(\"%d\\n\", n);\n}\n";
    let folder =
        Folder::with(&[("a.spec", "n in 1..9"), ("echo.py", "print(input())"), ("a.cpp", source)]);
    folder.expect(0, "banrye stress a.spec a.cpp --against echo.py");
    let report = folder.json(1, "banrye stress a.spec a.cpp --against echo.py --sanitize");
    assert_eq!(report["counterexample"]["input"], "8\n");
    assert!(report["counterexample"]["cause"].as_str().unwrap().contains("a.cpp:6"), "{report}");
}

#[test]
fn ctrl_c_while_shrinking_keeps_the_smallest_so_far() {
    // Each failing run leaves a mark and is slow, so the shrinker is certain to be at work.
    let solution = "import os, time\nif int(input()) > 500:\n    open(os.environ['MARKS'], 'a').write('x')\n    time.sleep(0.1)\n    exit(1)\n";
    let folder = Folder::with(&[("a.spec", LIST), ("a.py", solution), ("marks", "")]);
    let mut command =
        folder.shell("MARKS=$PWD/marks exec banrye stress a.spec a.py --jobs 1 --time 600 --json");
    let mut child =
        command.stdout(fs::File::create(folder.path("report")).unwrap()).spawn().unwrap();
    while folder.read("marks").len() < 4 {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(Duration::from_millis(10));
    }
    folder.expect(0, &format!("kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    let found = &serde_json::from_str::<Value>(&folder.read("report")).unwrap()["counterexample"];
    assert_eq!(folder.read(found["fixture"].as_str().unwrap()), found["input"]);
}
