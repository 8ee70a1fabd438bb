//! Errors point at the user's own file and lines.

use super::*;

#[test]
fn a_compiler_error_has_nothing_of_the_driver() {
    let files = [
        ("mine.py", "def f(n):\n    return n n", "mine.py\", line 2"),
        ("mine.java", "class Solution { int f(int n) { return m; } }", "mine.java:1: error"),
        ("mine.cpp", "int f(int n) {\n    return m; }", "mine.cpp:2:12: error"),
        ("mine.js", "var f = function(n) {\n    return n n; }", "mine.js:2"),
    ];
    for (file, source, place) in files {
        let said =
            format!("{:#}", try_called(file, source, &signature("f", &[SMALL])).unwrap_err());
        assert_has(&said, &["does not compile", place, source.lines().last().unwrap().trim()]);
        assert!(!said.to_lowercase().contains("banrye_") && !said.contains("import"), "{said}");
    }
}

#[test]
fn a_traceback_ends_in_the_users_file() {
    let files = [
        ("mine.py", "def f(n):\n    return [][n]", "mine.py\", line 2"),
        (
            "mine.java",
            "class Solution { int f(int n) {\n    return 1 / (n - 1); } }",
            "(mine.java:2)",
        ),
        ("mine.js", "var f = function(n) {\n    return n.a.b; }", "mine.js:2:16"),
    ];
    for (file, source, place) in files {
        let program = called(file, source, &signature("f", &[SMALL]));
        let outcome = program.runner().run_cold(&job("1")).unwrap();
        let said = String::from_utf8_lossy(&outcome.stderr_tail);
        assert_has(&said, &[place]);
        assert!(crashed(&outcome) && !said.contains("banrye"), "{said}");
    }
}

#[test]
fn a_checked_build_finds_the_users_overflow_and_no_other() {
    let files = [
        ("a.java", "class Solution { long f(long[] a, int n) {\n    return n * n; } }"),
        ("a.cpp", "long f(vector<long>& a, int n) {\n    return n * n; }"),
    ];
    let wanted = signature("f", &[list(JsonType::Integer(i64::MIN, i64::MAX)), SMALL]);
    for (file, source) in files {
        let program = called(file, source, &wanted);
        let extremes = format!("[{},{}]", i64::MIN, i64::MAX);
        assert!(faults(&program, &format!("{extremes}\n2")).is_empty(), "{file}");
        let found = faults(&program, &format!("{extremes}\n100000"));
        let lines: Vec<_> = found.into_iter().map(|fault| fault.line).collect();
        assert_eq!(lines, [Some((2, source.lines().last().unwrap().trim().to_owned()))]);
    }
}
