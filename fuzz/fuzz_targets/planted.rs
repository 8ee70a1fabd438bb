//! Tests the tester: this target must fail. `PLANTED` names the wrong solver, `FIXTURES` the folder.
#![no_main]

#[path = "../../tests/support/wrong.rs"]
#[expect(dead_code, reason = "only the tests know the smallest cases")]
mod wrong;

static PROBLEM: std::sync::LazyLock<banrye::Problem> = std::sync::LazyLock::new(|| {
    let [name, folder] =
        ["PLANTED", "FIXTURES"].map(|variable| std::env::var(variable).expect(variable));
    wrong::all()
        .into_iter()
        .find(|wrong| wrong.name == name)
        .expect("a wrong solver")
        .problem
        .fixtures(folder)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PROBLEM.fuzz(bytes));
