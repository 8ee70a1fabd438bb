//! No text makes the description parser panic, and whatever it accepts generates only valid cases.
#![no_main]

use banrye::{Description, Problem};

libfuzzer_sys::fuzz_target!(|source: &str| {
    // Long numbers would spend the fuzzer's time on cases of millions of values.
    let is_small =
        !source.contains(['e', '^']) || !source.contains(|c: char| c.is_ascii_digit() && c > '2');
    if Description::parse(source).is_err()
        || !is_small
        || source.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() > 3)
    {
        return;
    }
    let problem = Problem::new("fuzzed", source, |_| "", |_| "");
    if let Some(case) = problem.generate(&[]) {
        problem.description().read(case.to_string().as_bytes()).unwrap();
    }
});
