//! Explanations name the cause and the line.

use super::*;
use crate::engine::Fault::{self, Crash, Overflow, Undefined, Wrap};

#[track_caller]
fn assert_explains(program: &Program, input: &str, fault: Fault, cause: &str, line: usize) {
    let found = faults(program, input).into_iter().next().expect("no diagnosis");
    assert!(found.cause.contains(cause), "{found}");
    assert_eq!((found.fault, found.line.map(|line| line.0)), (fault, Some(line)));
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
    assert_explains(&program, "4", Undefined, "index 4 out of bounds", 9);
    assert_explains(&program, "2", Undefined, "index out of bounds", 10);
    assert_explains(&program, "3", Undefined, "heap-buffer-overflow", 11);
    assert_explains(&program, "5", Overflow, "signed integer overflow", 12);
    assert_explains(&program, "6", Crash, "std::out_of_range", 13);
    assert_explains(&program, "7", Crash, "stack overflow", 5);
    assert_explains(&program, "8", Crash, "n != 8", 15);
    assert_eq!(faults(&program, "0"), []);

    let shown = faults(&program, "4")[0].to_string();
    assert!(shown.ends_with("풀이.cpp:9: if (n == 4) table[n] = 1;"), "{shown}");
}

#[test]
fn an_uninitialised_read_is_named_only_where_it_happens() {
    let source = r#"#include <stdio.h>
int main() {
    int n, best; scanf("%d", &n);
    for (int i = 0; i < n; i++) { int x; scanf("%d", &x); if (x > 0) best = x; }
    printf("%d\n", best);
}"#;
    let program = build("a.c", source);
    assert_explains(&program, "1 0", Undefined, "uninitialised value", 5);
    assert!(faults(&program, "1 0")[0].cause.contains("best"));
    assert_eq!(faults(&program, "1 7"), []);
}

#[test]
fn a_flood_of_debug_output_hides_no_fault() {
    let program = c(r#"int main() { volatile int big = 2000000000; volatile double huge = 1e18;
        big = getchar() == '+' ? big + big : (int)huge;
        for (int i = 0; i < 50000; i++) fputs("debug, debug\n", stderr);
    }"#);
    assert_explains(&program, "+", Overflow, "signed integer overflow", 9);
    assert_explains(&program, "", Undefined, "1e+18 is outside the range", 9);
}

#[test]
fn an_allocator_of_ones_own_and_a_hash_code_are_no_faults() {
    let bump = "#include <vector>
        alignas(16) static char arena[1 << 20]; static std::size_t used;
        void* operator new(std::size_t size) { char* own = arena + used; used += (size + 15) / 16 * 16; return own; }
        void operator delete(void*) noexcept {}
        int main() { std::vector<int> list; for (int i = 0; i < 99; i++) list.push_back(i); }";
    assert_eq!(faults(&build("a.cpp", bump), ""), []);
    let hashing = java(
        "int key = input(); public int hashCode() { return key * 1000003; }
        public static void main(String[] args) { System.out.println(new Main().hashCode()); }",
    );
    assert_eq!(faults(&hashing, "1000000"), []);
}

#[test]
fn a_random_output_is_no_uninitialised_read() {
    let program = c(r#"int main() { printf("%d\n", getpid()); }"#);
    assert_eq!(faults(&program, ""), []);
}

#[test]
fn a_trace_tells_the_way_through_the_code_and_what_was_compared() {
    let program = c(r#"int main() {
        int n; scanf("%d", &n);
        if (n == 123456789) fputs("rare", stderr);
    }"#);
    let mut inspector = Inspector::new(&program);
    let mut trace =
        |input| inspector.inspect(&job(input), Some(b""), Start::Warm).unwrap().trace.unwrap();
    let (usual, alike, rare) = (trace("1000"), trace("2000"), trace("123456789"));
    assert_eq!(usual.features, alike.features);
    assert_ne!(usual.features, rare.features);
    assert!(usual.comparisons.contains(&[123_456_789, 1000]), "{usual:?}");
}

#[test]
fn a_rust_overflow_is_traced_to_its_line() {
    let source = "fn main() {
        let n = std::io::read_to_string(std::io::stdin()).unwrap().parse::<i32>().unwrap();
        println!(\"{}\", n * n);\n}";
    let program = build("a.rs", source);
    assert_explains(&program, "100000", Wrap, "multiply with overflow", 3);
    assert_explains(&program, "x", Crash, "unwrap", 2);
}

#[test]
fn a_java_overflow_is_traced_to_its_line() {
    let program = java(
        r#"public static void main(String[] args) {
        int n = input(), big = 2000000000; long huge = Long.MAX_VALUE - n, all = 0;
        switch (n) {
            case 1: all = big + big * n; break;
            case 2: all = -big - big; break;
            case 3: all = big * n; break;
            case 4: all = huge + 5; break;
            case 5: all = huge * n; break;
            case 6: all = (int) huge; break;
            case 40: all = 1 << n; break;
        }
        java.util.function.IntUnaryOperator square = x -> x * x;
        try { all += square.applyAsInt(n) / n; } catch (ArithmeticException e) { all = -1; }
        System.out.println(all);
    }"#,
    );
    assert_explains(&program, "1", Wrap, "2000000000 + 2000000000 does not fit in an int", 4);
    assert_explains(&program, "2", Wrap, "-2000000000 - 2000000000", 5);
    assert_explains(&program, "3", Wrap, "2000000000 * 3", 6);
    assert_explains(&program, "4", Wrap, "+ 5 does not fit in a long", 7);
    assert_explains(&program, "5", Wrap, "* 5 does not fit in a long", 8);
    assert_explains(&program, "6", Wrap, "does not fit in an int", 9);
    assert_explains(&program, "40", Wrap, "1 << 40", 10);
    assert_explains(&program, "50000", Wrap, "50000 * 50000", 12);
    for harmless in ["0", "7"] {
        assert_eq!(faults(&program, harmless), []);
    }
}
