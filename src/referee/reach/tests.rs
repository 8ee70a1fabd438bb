use super::*;
use crate::Case;
use crate::input::generate::Entropy;
use crate::input::generate::tests::generator;

const PATIENCE: Duration = Duration::from_secs(1);

/// Learns the reach of a reference that takes `steps` nanoseconds, and counts its timeouts.
fn learnt(source: &str, steps: impl Fn(&Case) -> f64) -> (impl Fn(&str) -> bool, usize) {
    let generator = generator(source);
    let (mut reach, entropy, mut timeouts) =
        (Reach::unknown(&generator, PATIENCE), &mut Entropy::seeded(1), 0);
    while let Some(scale) = reach.probe() {
        let case = generator.generate(entropy, &scale).unwrap().case;
        let time =
            Duration::try_from_secs_f64(steps(&case) * 1e-9).ok().filter(|time| *time <= PATIENCE);
        timeouts += usize::from(time.is_none());
        reach.learn(Some(&case.into()), time);
    }
    (
        move |text: &str| {
            reach.covers(&generator.description.read(text.as_bytes()).unwrap().into())
        },
        timeouts,
    )
}

fn list(length: usize, value: i64) -> String {
    format!("{length}\n{}", format!("{value} ").repeat(length))
}

const LIST: &str = "N in 1..1e5\nA[N] in 1..1e9";

#[test]
fn a_quick_reference_is_trusted_with_everything() {
    let (covers, timeouts) = learnt(LIST, |case| case.size() as f64);
    assert!(covers(&list(100_000, 1_000_000_000)) && timeouts == 0);
}

#[test]
fn a_loop_over_subsets_is_left_before_it_times_out_or_wraps_around() {
    let (covers, timeouts) =
        learnt(LIST, |case| f64::from(1u32.wrapping_shl(case.int("N") as u32)) * 20.0);
    assert!(covers(&list(20, 1_000_000_000)) && !covers(&list(32, 1)) && timeouts == 0);
}

#[test]
fn only_the_number_that_is_to_blame_is_held_back() {
    let (covers, _) = learnt("n in 1..100, k in 1..1e18", |case| {
        f64::from(1u32.wrapping_shl(case.int("n") as u32)) * 20.0
    });
    assert!(covers("20 1000000000000000000") && !covers("33 1"));
}

#[test]
fn a_table_of_length_by_value_reaches_long_lists_and_large_values_but_not_both() {
    let (covers, _) = learnt(LIST, |case| {
        case.size() as f64 * *case.ints("A").iter().max().unwrap() as f64 * 100.0
    });
    assert!(
        covers(&list(5, 100_000)) && covers(&list(10_000, 10)) && !covers(&list(10_000, 100_000))
    );
}

#[test]
fn a_later_failure_takes_back_all_that_is_as_large() {
    let generator = generator(LIST);
    let input =
        |length| Input::from(generator.description.read(list(length, 1).as_bytes()).unwrap());
    let mut reach = Reach::everything(PATIENCE);
    reach.exclude(&input(40), false);
    assert!(reach.covers(&input(20)) && !reach.covers(&input(40)) && !reach.covers(&input(1000)));
}
