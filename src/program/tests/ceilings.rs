//! The system's hard limits are not held against a program.

use rustix::process::{Resource, Rlimit, setrlimit};

use super::*;

/// Lowers a hard limit for good, so `test` runs in a process of its own.
fn under_hard_limit<const N: usize>(
    resource: Resource,
    bytes: u64,
    programs: [Program; N],
    test: impl FnOnce([Program; N]),
) {
    if ran_alone() {
        return;
    }
    setrlimit(resource, Rlimit { current: Some(bytes), maximum: Some(bytes) }).unwrap();
    test(programs);
}

#[test]
fn only_an_overflow_is_blamed_on_a_low_stack() {
    let programs = [
        c(r#"char table[1 << 26];
            int depth(int n) { volatile char frame[100] = {1}; return n ? depth(n - 1) + frame[0] : 0; }
            __attribute__((noipa)) int wide(void) { volatile char frame[1 << 26]; frame[0] = 0; return frame[0]; }
            int main() { int kind = getchar();
                if (kind == 'd') return !depth(1000000);
                if (kind == 'w') return wide();
                memset(table, kind, sizeof table); return *(volatile int *)(long)table[kind]; }"#),
        build("a.js", "const depth = n => n && 1 + depth(n - 1); console.log(depth(1e6))"),
        build(
            "a.py",
            "import functools, sys\nsys.setrecursionlimit(10**7)
depth = functools.cache(lambda n: n and 1 + depth(n - 1))\nprint(depth(200000))",
        ),
        java(
            "static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
            public static void main(String[] a) { System.out.println(depth(1500000)); }",
        ),
    ];
    under_hard_limit(Resource::Stack, 16 * MB, programs, |[native, node, python, jvm]| {
        for (program, input) in [(&native, "d"), (&native, "w"), (&node, ""), (&python, "")] {
            assert_setup_fault(program, input, &["ulimit -Hs", "16 MB"]);
            assert_notice(program, "16 MB");
        }
        assert_eq!(setup_fault(&native, "n"), None);
        assert_eq!(node.runner().run_cold(&job("")).unwrap().ending, Ending::Exit(1));
        assert_eq!(printed(jvm.runner().run_cold(&job(""))), "1500000");
        assert!(jvm.notices().is_empty());
    });
}

#[test]
fn a_low_address_space_is_named() {
    let programs = [
        build("a.py", "print(len(bytes(200 << 20)) // int(input()))"),
        java("public static void main(String[] a) {}"),
        build("a.py", "1 // 0"),
    ];
    under_hard_limit(Resource::Data, 128 * MB, programs, |[python, jvm, wrong]| {
        assert_setup_fault(&python, "1", &["ulimit -Hd", "128 MB"]);
        assert_setup_fault(&jvm, "", &["ulimit -Hd"]);
        assert_eq!(setup_fault(&wrong, ""), None);
    });
}

#[test]
fn a_low_file_size_is_named() {
    let programs =
        [c(r#"int main() { printf("%600000d", 1); }"#), build("a.py", "print('1' * 600000)")];
    under_hard_limit(Resource::Fsize, MB / 2, programs, |programs| {
        for program in programs {
            assert_setup_fault(&program, "", &["ulimit -Hf", "0.5 MB"]);
        }
    });
}
