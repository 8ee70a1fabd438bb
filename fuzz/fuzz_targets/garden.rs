#![no_main]

use std::sync::LazyLock;

static PROBLEM: LazyLock<banrye::Problem> = LazyLock::new(banrye::builtin::garden);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PROBLEM.fuzz(bytes));
