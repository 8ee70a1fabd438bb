//! Explanations name the cause and the line.

use super::*;

#[track_caller]
fn assert_explains(program: &Program, input: &str, undefined: bool, cause: &str, line: usize) {
    let diagnosis = program.explain(input.as_bytes(), LIMITS).unwrap().expect("no diagnosis");
    assert!(diagnosis.cause.contains(cause), "{diagnosis}");
    assert_eq!((diagnosis.undefined, diagnosis.line.map(|line| line.0)), (undefined, Some(line)));
}

const FAULTY_CPP: &str = r#"#include <cassert>
#include <cstdio>
#include <vector>
int table[4], after[4];
int deep(int n) { volatile int own = n; return deep(n + 1) + own; }
int main() {
    int n; scanf("%d", &n);
    std::vector<int> list(2);
    if (n == 4) table[n] = 1;
    if (n == 2) printf("%d", list[n]);
    if (n == 3) printf("%d", list.data()[n]);
    if (n == 5) printf("%d", n * 1000000000);
    if (n == 6) printf("%d", list.at(n));
    if (n == 7) printf("%d", deep(n));
    assert(n != 8);
}"#;

#[test]
fn cpp_faults_are_traced_to_their_line() {
    let program = build("풀이.cpp", FAULTY_CPP);
    assert_explains(&program, "4", true, "index 4 out of bounds", 9);
    assert_explains(&program, "2", true, "index out of bounds", 10);
    assert_explains(&program, "3", true, "heap-buffer-overflow", 11);
    assert_explains(&program, "5", true, "signed integer overflow", 12);
    assert_explains(&program, "6", false, "std::out_of_range", 13);
    assert_explains(&program, "7", false, "stack overflow", 5);
    assert_explains(&program, "8", false, "n != 8", 15);
    assert_eq!(program.explain(b"0", LIMITS).unwrap(), None);

    let shown = program.explain(b"4", LIMITS).unwrap().unwrap().to_string();
    assert!(shown.ends_with("풀이.cpp:9: if (n == 4) table[n] = 1;"), "{shown}");
}

#[test]
fn searching_with_sanitizers_catches_a_fault_behind_a_right_answer() {
    assert_eq!(printed(build("a.cpp", FAULTY_CPP).runner().run(&job("3"))), "0");
    let options = BuildOptions { sanitize: true, ..BuildOptions::default() };
    let program = try_build("a.cpp", FAULTY_CPP, &options).unwrap();
    // Less memory than the sanitizer needs for itself.
    let limits = Limits { memory: 4 * MB, ..LIMITS };
    let mut runner = warmed_up(&program, &Job::new(b"0", limits));
    assert_eq!(runner.run(&Job::new(b"0", limits)).unwrap().ending, Ending::Success);
    assert_eq!(runner.run(&Job::new(b"3", limits)).unwrap().ending, Ending::Exit(1));
}

#[test]
fn a_rust_overflow_is_traced_to_its_line() {
    let source = "fn main() {
        let n = std::io::read_to_string(std::io::stdin()).unwrap().parse::<i32>().unwrap();
        println!(\"{}\", n * n);\n}";
    let program = build("a.rs", source);
    assert_explains(&program, "100000", true, "multiply with overflow", 3);
    assert_explains(&program, "x", false, "unwrap", 2);
}
