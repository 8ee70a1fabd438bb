#![no_main]

#[path = "../../examples/segment_tree.rs"]
#[expect(dead_code, reason = "the example has a main of its own")]
mod example;

static PROBLEM: std::sync::LazyLock<banrye::Problem> = std::sync::LazyLock::new(example::problem);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PROBLEM.fuzz(bytes));
