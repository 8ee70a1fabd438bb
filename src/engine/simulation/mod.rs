//! Drives the whole engine with fake programs and a simulated clock, from many seeds.

mod fakes;

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use fakes::{Behaviour, Deed, Fake, RIGHT, World, sum};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::search::{Conclusion, Report, Search, Settings, Shard};
use super::sources::Strategy;
use super::*;
use crate::input::description::Description;

const TIME: Duration = Duration::from_secs(10);
const FOR_EVER: f64 = 1e9;

static GENERATOR: LazyLock<Generator> = LazyLock::new(|| generator("N in 1..100\nA[N] in 1..1e9"));

fn generator(description: &str) -> Generator {
    Generator::new(&Description::parse(description).unwrap())
}

#[derive(Clone, Copy)]
struct Scenario {
    name: &'static str,
    reference: Fake,
    validator: Option<Fake>,
    /// Whether a right solution should get a pass, and not only escape the blame.
    is_sound: bool,
}

const fn sound(name: &'static str, reference: Fake) -> Scenario {
    Scenario { name, reference, validator: None, is_sound: true }
}

const fn unsound(name: &'static str, deed: Behaviour) -> Scenario {
    Scenario { is_sound: false, ..sound(name, Fake { deed, ..USUAL }) }
}

fn largest(list: &[i64]) -> f64 {
    list.iter().max().map_or(0.0, |&most| most as f64)
}

fn has_equal_neighbours(list: &[i64]) -> bool {
    list.windows(2).any(|pair| pair[0] == pair[1])
}

/// Tries every subset, with a loop up to `1 << n` in 32 bits.
fn subsets(list: &[i64]) -> i32 {
    1i32.wrapping_shl(list.len() as u32)
}

const USUAL: Fake = Fake { start_up: (0.04, 1.5), ..RIGHT };

const SCENARIOS: [Scenario; 19] = [
    sound("a usual start", USUAL),
    sound("a slow start", Fake { start_up: (0.4, 1.0), ..RIGHT }),
    sound("a very slow start", Fake { start_up: (1.0, 1.2), ..RIGHT }),
    sound("a noisy start", Fake { start_up: (0.05, 20.0), ..RIGHT }),
    sound(
        "a table unless the list is tiny",
        Fake { work: |list| if list.len() > 3 { 0.3 } else { 0.0 }, ..USUAL },
    ),
    sound(
        "a cliff in length",
        Fake { work: |list| if list.len() > 12 { FOR_EVER } else { 0.0 }, ..USUAL },
    ),
    sound(
        "a cliff in magnitude",
        Fake { work: |list| if largest(list) > 1000.0 { FOR_EVER } else { 0.0 }, ..USUAL },
    ),
    sound("exponential", Fake { work: |list| 1e-6 * 2f64.powi(list.len() as i32), ..USUAL }),
    sound(
        "factorial",
        Fake { work: |list| (1..=list.len()).fold(1e-6, |work, n| work * n as f64), ..USUAL },
    ),
    sound(
        "pseudo-polynomial",
        Fake { work: |list| 1e-7 * list.len() as f64 * list.iter().sum::<i64>() as f64, ..USUAL },
    ),
    sound(
        "hangs by a slip",
        Fake {
            work: |list| if list.len() > 1 && list[0] == list[1] { FOR_EVER } else { 0.0 },
            ..USUAL
        },
    ),
    sound(
        "crashes by a slip",
        Fake {
            deed: |list| if has_equal_neighbours(list) { Deed::Crashes } else { sum(list) },
            ..USUAL
        },
    ),
    sound(
        "crashes past a length",
        Fake { deed: |list| if list.len() > 15 { Deed::Crashes } else { sum(list) }, ..USUAL },
    ),
    sound(
        "shifts too far",
        Fake {
            work: |list| 1e-8 * list.len() as f64 * f64::from(subsets(list).max(0)),
            deed: |list| sum(&list[..subsets(list).checked_ilog2().unwrap_or(0) as usize]),
            ..USUAL
        },
    ),
    Scenario {
        validator: Some(Fake {
            work: |list| if list.len() > 50 { 2.5 } else { 0.0 },
            deed: |list| if list.len() > 50 { Deed::Crashes } else { Deed::IsSilent },
            ..RIGHT
        }),
        ..sound("a validator that refuses slowly", USUAL)
    },
    Scenario {
        validator: Some(Fake { start_up: (0.3, 2.0), ..RIGHT }),
        ..sound("a slow validator", USUAL)
    },
    unsound("wraps", |list| Deed::Prints((list.iter().sum::<i64>() as i32).into())),
    unsound(
        "is silent past a length",
        |list| if list.len() > 20 { Deed::IsSilent } else { sum(list) },
    ),
    unsound(
        "answers only the tiniest",
        |list| if list.len() > 2 { Deed::Crashes } else { sum(list) },
    ),
];

/// Each is off by one where its condition holds.
const MISTAKES: [(&str, Behaviour); 6] = {
    fn wrong_if(condition: bool, list: &[i64]) -> Deed {
        Deed::Prints(list.iter().sum::<i64>() + i64::from(condition))
    }
    [
        ("three values", |list| wrong_if(list.len() > 2, list)),
        ("nine values", |list| wrong_if(list.len() > 8, list)),
        ("a value that comes thrice", |list| {
            wrong_if(list.iter().any(|x| list.iter().filter(|&y| x == y).count() > 2), list)
        }),
        ("two peaks", |list| {
            wrong_if(list.windows(3).filter(|w| w[0] < w[1] && w[1] > w[2]).count() > 1, list)
        }),
        ("a seven before a smaller one", |list| {
            wrong_if(list.windows(2).any(|w| w[0] == 7 && w[1] < 7), list)
        }),
        ("equal ends", |list| wrong_if(list.len() > 4 && list.first() == list.last(), list)),
    ]
};

fn search(world: &World, solution: Fake, seed: u64, overtime: Option<Duration>) -> Report {
    search_with(&GENERATOR, world, solution, seed, overtime)
}

fn search_with(
    generator: &Generator,
    world: &World,
    solution: Fake,
    seed: u64,
    overtime: Option<Duration>,
) -> Report {
    let settings = Settings {
        seed,
        cases: None,
        time: Some(TIME),
        overtime,
        shrink_time: Duration::from_secs(3),
        workers: 1,
        shard: Shard::WHOLE,
        strategy: Strategy::ByTime,
    };
    let engine = Engine::new(world, world, Some(generator));
    Search::new(&engine, &|| world.solution(solution), settings).run(&[]).unwrap()
}

fn is_found(report: &Report) -> bool {
    matches!(report.conclusion, Conclusion::Counterexample(_))
}

fn worlds(seeds: u64) -> impl Iterator<Item = (Scenario, u64, World)> {
    SCENARIOS.into_iter().flat_map(move |scenario| {
        (0..seeds).map(move |seed| {
            (scenario, seed, World::new(scenario.reference, scenario.validator, seed))
        })
    })
}

#[test]
fn a_right_solution_is_never_blamed_and_passes_only_on_enough() {
    for (scenario, seed, world) in worlds(60) {
        let place = format!("{}, seed {seed}", scenario.name);
        let report = search(&world, RIGHT, seed, Some(6 * TIME));
        assert!(!is_found(&report), "blamed: {place}");
        assert!(report.time >= TIME, "ended after {:?}: {place}", report.time);

        let (answered, run) = (locked(&world.answered), locked(&world.run));
        let checked: Vec<_> = answered.intersection(&run).collect();
        assert!(report.tally.checked.count <= checked.len() as u64, "counted too many: {place}");
        if let Conclusion::Passed = report.conclusion {
            let larger = checked.iter().filter(|list| list.len() >= 5).count();
            assert!(checked.len() >= 30 && larger >= 10, "passed on too little: {place}");
        } else {
            assert!(!scenario.is_sound, "no pass after {} answers: {place}", checked.len());
        }
    }
}

#[test]
fn the_edge_cases_are_among_the_few_that_a_pass_rests_on() {
    fn wrong_if(condition: bool, list: &[i64]) -> Deed {
        Deed::Prints(list.iter().sum::<i64>() + i64::from(condition))
    }
    let signed = generator("N in 1..1e5\nA[N] in -1e9..1e9");
    let mistakes: [(&str, Behaviour); 3] = [
        ("one value", |list| wrong_if(list.len() == 1, list)),
        ("all negative", |list| wrong_if(list.len() > 1 && list.iter().all(|&x| x < 0), list)),
        ("all positive", |list| wrong_if(list.len() > 1 && list.iter().all(|&x| x > 0), list)),
    ];
    for (name, deed) in mistakes {
        for seed in 0..40 {
            let world = World::new(Fake { start_up: (0.5, 1.2), ..RIGHT }, None, seed);
            let report = search_with(&signed, &world, Fake { deed, ..RIGHT }, seed, Some(6 * TIME));
            assert!(is_found(&report), "{name}, seed {seed}");
        }
    }
}

#[test]
fn a_busy_machine_does_not_stretch_the_wait_for_the_reference() {
    let cubic = Fake { work: |list| 1e-4 * (list.len() as f64).powi(3), ..RIGHT };
    for seed in 0..30 {
        let mut world = World::new(cubic, None, seed);
        world.load = 12;
        let report = search(&world, RIGHT, seed, Some(6 * TIME));
        assert!(matches!(report.conclusion, Conclusion::Passed), "seed {seed}");
        assert!(report.time < 6 * TIME, "seed {seed}: {:?}", report.time);
    }
}

#[test]
fn a_solution_that_crashes_only_where_the_reference_does_is_not_blamed() {
    let deed = |list: &[i64]| if has_equal_neighbours(list) { Deed::Crashes } else { sum(list) };
    for seed in 0..50 {
        let world = World::new(Fake { deed, ..USUAL }, None, seed);
        let Conclusion::Disputed(dispute) =
            search(&world, Fake { deed, ..RIGHT }, seed, None).conclusion
        else {
            panic!("seed {seed}")
        };
        assert!(matches!(dispute.doubt, Doubt::CrashesToo(_)));
    }
}

/// Whether a shell loop over lists of ten values up to ten would show the mistake in `TIME`.
fn plain_loop(world: &World, solution: Fake, seed: u64) -> bool {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    loop {
        let list: Vec<i64> = (0..10).map(|_| rng.random_range(1..=10)).collect();
        let programs = world.validator.into_iter().chain([world.reference, solution]);
        let deeds: Vec<_> = programs.map(|fake| world.execute(fake, &list, TIME).0).collect();
        let differ =
            matches!(deeds[..], [.., Some(Deed::Prints(a)), Some(Deed::Prints(b))] if a != b);
        if differ || world.now() > TIME {
            return world.now() <= TIME;
        }
    }
}

#[test]
fn what_a_plain_loop_finds_is_found_in_the_same_time() {
    // Both draw at random, so where only a few runs fit, each finds some that the other misses.
    const MOST_BEHIND_IN_20: i32 = 2;
    let (mut both, mut only_ours, mut only_theirs) = (0, 0, 0);
    for (name, deed) in MISTAKES {
        let mut behind = BTreeMap::new();
        for (scenario, seed, world) in worlds(20) {
            let solution = Fake { deed, ..RIGHT };
            let is_theirs = plain_loop(
                &World::new(scenario.reference, scenario.validator, seed),
                solution,
                seed,
            );
            let is_ours = is_found(&search(&world, solution, seed, None));
            *behind.entry(scenario.name).or_default() += i32::from(is_theirs) - i32::from(is_ours);
            match (is_ours, is_theirs) {
                (true, true) => both += 1,
                (true, false) => only_ours += 1,
                (false, true) => only_theirs += 1,
                (false, false) => {}
            }
        }
        assert!(behind.values().all(|&by: &i32| by <= MOST_BEHIND_IN_20), "{name}: {behind:?}");
    }
    let totals = format!("both {both}, only the engine {only_ours}, only the loop {only_theirs}");
    println!("{totals}");
    assert!(only_theirs * 100 <= both && only_theirs < only_ours, "{totals}");
}

#[test]
fn lengths_and_magnitudes_trade_off() {
    let past_fifty = |list: &[i64]| sum(&list[..list.len().min(50)]);
    let overflows = |list: &[i64]| Deed::Prints((list.iter().sum::<i64>() as i32).into());
    let cases: [(&str, Behaviour); 6] = [
        ("a cliff in magnitude", past_fifty),
        ("pseudo-polynomial", past_fifty),
        ("a slow start", past_fifty),
        ("a slow start", overflows),
        ("a cliff in length", overflows),
        ("exponential", overflows),
    ];
    for (name, deed) in cases {
        for (_, seed, world) in worlds(30).filter(|(scenario, ..)| scenario.name == name) {
            let report = search(&world, Fake { deed, ..RIGHT }, seed, Some(6 * TIME));
            assert!(is_found(&report), "{name}, seed {seed}");
        }
    }
}
