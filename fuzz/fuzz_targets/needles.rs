//! Tests the fuzzer's feedback: this target must fail. Each solver is wrong only on a coincidence
//! that random values never give. `PLANTED` names it, and `FIXTURES` the folder.
#![no_main]

use banrye::{Case, Problem};

const INPUT: &str = "N in 1..100\nA[N] in 0..1e9";

fn needle(name: &str) -> fn(&[i64]) -> bool {
    match name {
        "constant" => |list| list.contains(&738_291_047),
        "neighbours" => {
            |list| list.windows(2).any(|pair| pair[0] == 271_828_182 && pair[1] == 314_159_265)
        }
        "place" => |list| list.get(69) == Some(&604_118_923),
        "sum" => |list| list.len() > 5 && list.iter().sum::<i64>() == 4_815_162_342,
        "steps" => has_every_step,
        _ => panic!("there is no needle {name:?}"),
    }
}

/// A loop, so that a further step reaches no new edge.
fn has_every_step(list: &[i64]) -> bool {
    const STEPS: [i64; 8] = [90_210, 17, 555_000_111, 4096, 31_337, 8_675_309, 42, 1_234_321];
    let mut taken = 0;
    list.iter().any(|&value| {
        taken = if value == STEPS[taken] { taken + 1 } else { 0 };
        taken == STEPS.len()
    })
}

static PROBLEM: std::sync::LazyLock<Problem> = std::sync::LazyLock::new(|| {
    let [name, folder] =
        ["PLANTED", "FIXTURES"].map(|variable| std::env::var(variable).expect(variable));
    let is_hit = needle(&name);
    let largest = |case: &Case| case.ints("A").iter().copied().max().unwrap_or(0);
    let solution = move |case: &Case| i64::from(is_hit(&case.ints("A"))) + largest(case);
    Problem::new(&name, INPUT, largest, solution).fixtures(folder)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PROBLEM.fuzz(bytes));
