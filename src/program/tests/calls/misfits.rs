//! A file that does not fit the description is refused before it runs.

use super::*;

#[track_caller]
fn assert_refused(file: &str, source: &str, signature: &Signature, parts: &[&str]) {
    assert_has(&format!("{:#}", try_called(file, source, signature).unwrap_err()), parts);
}

#[test]
fn a_misfit_shows_both_signatures() {
    let wanted = signature("f", &[list(JsonType::Integer(0, 3_000_000_000)), JsonType::Text]);
    let cases = [
        ("a.py", "def f(b, a): return 1", "its `b` would get `a`", "def f(b, a)"),
        ("a.py", "def f(a: List[Span], b): return 1", "which is not `List[Span]`", "def f(a: "),
        (
            "a.py",
            "\ndef f(a): return 1",
            "takes 1 argument, but is given 2",
            "line 2 declares        def f(a)",
        ),
        (
            "a.py",
            "def f(a, b: int): return 1",
            "`b` is a string, which is not `int`",
            "def f(a, b: int)",
        ),
        ("a.py", "def g(a, b): return 1\ndef h(a, b): return 1", "no function `f`", "def h(a, b)"),
        (
            "a.java",
            "class Solution { int f(int[] a, String b) { return 1; } }",
            "`a` can hold 3000000000, which does not fit in `int[]`",
            "int f(int[] a, String b)",
        ),
        (
            "a.cpp",
            "typedef vector<int> vi; int f(vi& a, string b) { return 1; }",
            "does not fit in `vector<int>`",
            "int f(vi& a, string b)",
        ),
        (
            "a.cpp",
            "class Solution { int f(vector<long> a, string b) { return 1; } };",
            "is private",
            "int f(",
        ),
        (
            "a.js",
            "/** @param {number} a */ var f = function(a, b) { return 1; }",
            "`a` is `integer[]`, which is not `number`",
            "var f = function(a, b)",
        ),
    ];
    for (file, source, cause, declared) in cases {
        let parts = ["does not fit the description", cause, "f(a: integer[], b: string)", declared];
        assert_refused(file, source, &wanted, &parts);
    }
}

#[test]
fn javascript_cannot_take_every_integer() {
    let wanted = signature("f", &[list(JsonType::Integer(0, 1 << 60))]);
    assert_refused("a.js", "var f = a => 1", &wanted, &["does not fit in `number`"]);
}

#[test]
fn a_function_that_only_prints_has_no_answer() {
    assert_refused("a.py", "def f(n): print(n)", &signature("f", &[SMALL]), &["returns nothing"]);
}

#[test]
fn a_class_needs_every_method() {
    let wanted = Signature { methods: vec![signature("pop", &[])], ..signature("Bag", &[]) };
    assert_refused(
        "a.py",
        "class Bag:\n  def top(self): pass",
        &wanted,
        &["no method `pop`", "def top(self)"],
    );
}

#[test]
fn another_language_is_refused() {
    for file in ["a.c", "a.rs", "a.mjs"] {
        assert_refused(file, "", &signature("f", &[]), &["Python, Java, C++ and JavaScript"]);
    }
}

#[test]
fn a_failure_before_the_call_is_not_the_functions() {
    let files = [
        ("a.py", "def f(c): return c", "\"a"),
        ("a.py", "input()\ndef f(c): return c", "\"a\""),
        ("a.java", "class Solution { char f(char c) { return c; } }", "\"ab\""),
        ("a.cpp", "char f(char c) { return c; }", "\"ab\""),
        ("a.py", "def f(c): return c\nassert f(1) == 2", "\"a\""),
        ("a.js", "var f = c => c", "1\n2"),
        ("a.js", "var f = c => c; JSON.parse(require('fs').readFileSync(0))", "\"a\""),
        ("a.js", "var f = c => c; process.exit()", "\"a\""),
    ];
    for (file, source, input) in files {
        let program = called(file, source, &signature("f", &[JsonType::Text]));
        let outcome = program.runner().run_cold(&job(input)).unwrap();
        assert_has(
            &program.driver_fault(&outcome).unwrap_or_default(),
            &[file, "cannot be called"],
        );
    }
}
