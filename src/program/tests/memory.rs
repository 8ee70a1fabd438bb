//! The memory limit holds for what a program keeps, and not for its runtime or its garbage.

use super::*;

/// Each program reads how many megabytes to keep. It then makes much garbage.
fn keepers() -> [Program; 3] {
    [
        java(
            "public static void main(String[] a) { int[][] kept = new int[input() * 256 + 1][];
            for (int i = 0; i < kept.length + 100000; i++) kept[i % kept.length] = new int[1020]; }",
        ),
        build(
            "a.js",
            "const kept = new Uint8Array(require('fs').readFileSync(0) * 2 ** 20).fill(1);
            for (let i = 0; i < 30; i++) Array.from({length: 50000}, (_, i) => ({i}));
            console.log(kept.length)",
        ),
        build("a.py", "kept = b'y' * (int(input()) << 20)"),
    ]
}

#[track_caller]
fn assert_ending(program: &Program, limits: Limits, megabytes: u32, ending: Ending) {
    let outcome = program.runner().run_cold(&Job::new(megabytes.to_string().as_bytes(), limits));
    let (outcome, file) = (outcome.unwrap(), program.source().display());
    assert_eq!(outcome.ending, ending, "{file} keeps {megabytes} MB, of {:?}", outcome.memory);
}

#[test]
fn a_runtime_starts_under_a_tiny_limit_but_cannot_hoard() {
    let tiny = Limits { memory: 4 * MB, ..LIMITS };
    for program in keepers() {
        for limits in [tiny, program.allowance(tiny)] {
            assert_ending(&program, limits, 0, Ending::Success);
            assert_ending(&program, limits, 64, Ending::MemoryLimit);
        }
        warmed_up(&program, &Job::new(b"0", program.allowance(tiny)));
    }
}

#[test]
fn garbage_does_not_count_but_keeping_too_much_does() {
    for program in keepers() {
        assert_ending(&program, LIMITS, 220, Ending::Success);
        assert_ending(&program, LIMITS, 310, Ending::MemoryLimit);
    }
}

#[test]
fn one_array_may_take_most_of_the_limit() {
    let jvm =
        java("public static void main(String[] a) { Arrays.fill(new int[input() << 18], 1); }");
    let node = build("a.js", "new Array(require('fs').readFileSync(0) * 2 ** 17).fill(1)");
    for program in [&jvm, &node] {
        assert_ending(program, LIMITS, 240, Ending::Success);
    }
    assert_ending(&jvm, LIMITS, 260, Ending::MemoryLimit);
}
