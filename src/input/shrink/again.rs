//! Searches again below the best size so far.
//!
//! No chain of small edits leads from some failing cases to the smallest: a 5 by 6 board that
//! fails need not look like the 6 by 6 one in hand. Fresh cases and near misses get there.

use std::hash::BuildHasher;
use std::time::Duration;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::{Attempt, Probe, is_smaller, shrink};
use crate::input::case::Case;
use crate::input::description::Number;
use crate::input::edit::{Dimension, Draft, Hints, Labels, mutate};
use crate::input::generate::{Aim, Entropy, Generator, Listing, Measure, Scale};

/// A case of so few values first gets this many tries at lowering them all together.
const FEW_VALUES: usize = 8;
const FIRST_TRIES: usize = 80;

/// How long to go on without a gain: for `most` candidates, or until `time` is up. Slow programs
/// get up to ten times as much CPU time to reach `least`, so that a busy machine gives the same result.
#[derive(Clone, Copy)]
pub struct Patience {
    pub least: usize,
    pub most: usize,
    pub time: Duration,
}

/// The time since any fixed moment: on the clock, and of the programs' own work.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub clock: Duration,
    pub work: Duration,
}

impl Patience {
    fn lasts(self, candidates: usize, since: Moment, now: Moment) -> bool {
        /// A validator's work and a program's sleep show only on the clock.
        const LONGEST_WAIT: u32 = 160;
        let (waited, worked) =
            (now.clock.saturating_sub(since.clock), now.work.saturating_sub(since.work));
        match candidates < self.least {
            true => worked < 10 * self.time && waited < LONGEST_WAIT * self.time,
            false => candidates < self.most && waited < self.time,
        }
    }
}

/// The caller learns of every gain through `test`.
pub fn search_again(
    generator: &Generator,
    mut best: Case,
    seed: u64,
    patience: Patience,
    now: &dyn Fn() -> Moment,
    test: Probe,
) {
    if !may_gain(generator, &best) {
        return;
    }
    let dimensions = Dimension::all(best.syntax(), &generator.plan);
    let (mut entropy, mut tried) = (Entropy::seeded(seed), HashSet::default());
    // Wanders among failing cases of the best size, one of which may have a row or an element to spare.
    let mut walker = best.clone();
    let (mut since, mut candidates, mut duds) = (now(), 0, 0);
    let mut near = one_shorter(generator, &dimensions, &best);
    let mut listed = least_cases(generator);
    while patience.lasts(candidates, since, now()) {
        let size = best.size();
        let next_listed = listed.pop_if(|case| size <= FEW_VALUES && is_smaller(case, &best));
        let is_listed = next_listed.is_some();
        let candidate = match entropy.below(4) {
            _ if is_listed => next_listed,
            _ if !near.is_empty() => near.pop(),
            _ if size <= FEW_VALUES && candidates < FIRST_TRIES => {
                lowered(generator, &mut entropy, &best)
            }
            0 | 1 => fresh(generator, &mut entropy, &best).filter(|case| is_smaller(case, &best)),
            _ => mutate(&mut entropy, &dimensions, &walker, Hints::NONE),
        };
        let is_new = |case: &Case| {
            case.size() <= size && tried.insert(FixedState::default().hash_one(case.to_bytes()))
        };
        let Some(candidate) = candidate.filter(is_new) else {
            // Few cases may be left below the best.
            duds += 1;
            candidates += usize::from(duds % 16 == 0);
            continue;
        };
        candidates += usize::from(!is_listed);
        match test(&candidate) {
            Attempt::Stop => break,
            Attempt::Fails if candidate.size() < size => {
                best = shrink(generator, candidate, test);
                (walker, since, candidates) = (best.clone(), now(), 0);
                near = one_shorter(generator, &dimensions, &best);
            }
            Attempt::Fails => {
                if is_smaller(&candidate, &best) {
                    best = shrink(generator, candidate.clone(), test);
                }
                walker = candidate;
            }
            Attempt::Passes | Attempt::Invalid => {}
        }
    }
}

/// The first cases that have only the least numbers, with the smallest last. Chance may miss one of them.
fn least_cases(generator: &Generator) -> Vec<Case> {
    const NUMBERS: u64 = 6;
    const MOST_STEPS: usize = 5000;
    const MOST_CASES: usize = 300;
    let cases = Listing::with_few(generator, NUMBERS).take(MOST_STEPS).flatten();
    let mut cases =
        Vec::from_iter(cases.take_while(|case| case.size() <= FEW_VALUES).take(MOST_CASES));
    cases.sort_by(|a, b| is_smaller(a, b).cmp(&is_smaller(b, a)));
    cases
}

/// A tiny case without one of its elements, and with a number that stands alone moved to make up for it.
fn one_shorter(generator: &Generator, dimensions: &[Dimension], best: &Case) -> Vec<Case> {
    let is_lone = |&var: &usize| {
        best.columns[var].cells.len() == 1 && generator.plan.is_quantity(best.syntax(), var)
    };
    let stretches = dimensions.iter().filter(|_| best.size() <= FEW_VALUES);
    let mut cases = Vec::new();
    for stretch in stretches.filter_map(|dimension| dimension.at(best, 0)) {
        for dropped in 0..stretch.len.min(FEW_VALUES) {
            let order: Vec<usize> = (0..stretch.len).filter(|&at| at != dropped).collect();
            for var in (0..best.columns.len()).filter(is_lone) {
                cases.extend([2, -2, 1, -1].into_iter().filter_map(|step| {
                    let mut draft = stretch.arranged(&order, Labels::Merge);
                    draft.set(var, 0, &best.value(var, 0) + &Number::Int(step));
                    draft.build()
                }));
            }
        }
    }
    cases
}

/// All numbers a little lower at once, and large ones far lower. Numbers that depend on each other,
/// as an amount does on its coins, cannot go down one at a time.
fn lowered(generator: &Generator, entropy: &mut Entropy, best: &Case) -> Option<Case> {
    const SMALL: u64 = 20;
    let mut draft = Draft::new(best);
    for (var, variable) in best.syntax().variables.iter().enumerate() {
        if !variable.is_numeric() || variable.is_hidden() || generator.plan.roles[var].is_size() {
            continue;
        }
        for cell in 0..best.columns[var].cells.len() {
            let value = best.value(var, cell).saturate();
            let magnitude = match value.unsigned_abs() {
                small @ ..=SMALL => small.saturating_sub(entropy.up_to(2)),
                _ => entropy.up_to(SMALL),
            };
            draft.set(var, cell, Number::Int(value.signum() * magnitude as i64));
        }
    }
    draft.build()
}

/// A case with fewer values than `best`, or with as many and smaller ones.
fn fresh(generator: &Generator, entropy: &mut Entropy, best: &Case) -> Option<Case> {
    let size = best.size() as u64;
    let mut scale = Scale::new(
        entropy.pick(&[size.saturating_sub(1), size * 3 / 4, size * 9 / 10]),
        Aim::Varied,
    );
    if entropy.one_in(if size < 20 { 2 } else { 8 }) {
        let caps = Measure::filled(best.syntax(), size + entropy.any_scale(4 * size));
        scale = Scale {
            values: size.saturating_sub(entropy.up_to(1)),
            aim: entropy.pick(&[Aim::Varied, Aim::Uniform]),
            caps: Some(caps),
            temper: None,
        };
    }
    generator.generate(entropy, &scale).ok().map(|generated| generated.case)
}

/// The passes find the minimum of a very short list with a number or two that matter, and of a case
/// that fails for its length alone. On a grid they do not: a row cannot go without moving all past it.
fn may_gain(generator: &Generator, case: &Case) -> bool {
    const FEW: usize = 3;
    let variables = &case.syntax().variables;
    let content = |var: usize| {
        let floor = generator.plan.floor(var);
        (0..case.columns[var].cells.len()).filter(|&cell| case.value(var, cell) != floor).count()
    };
    let content: usize =
        (0..variables.len()).filter(|&var| !generator.plan.roles[var].is_size()).map(content).sum();
    let spare = case.size().saturating_sub(generator.least_values as usize);
    let slack = if variables.iter().any(|variable| variable.rank == 2) { 0 } else { FEW };
    content >= FEW || (spare > slack && content > 0)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::input::generate::tests::generator;

    #[test]
    fn patience_runs_out_on_the_given_clock() {
        let generator = generator("N in 1..50\nA[N] in 0..99");
        let best = generator.description.read(b"8\n9 8 7 6 5 4 3 2\n").unwrap();
        let hours = Cell::new(0);
        let patience = Patience { least: 0, most: 1000, time: Duration::from_hours(5) };
        search_again(
            &generator,
            best,
            1,
            patience,
            &|| Moment { clock: Duration::from_hours(hours.get()), ..Moment::default() },
            &mut |_| {
                hours.set(hours.get() + 1);
                Attempt::Passes
            },
        );
        assert_eq!(hours.get(), 5);
    }

    /// On a busy machine only the least number of candidates is tried.
    #[test]
    fn a_tiny_minimum_is_found_on_every_seed() {
        let generator = generator(
            "K in 1..100, M in 1..1e4\nC[K] in 1..1e4\nwhere sorted(C), distinct(C), C[1] = 1",
        );
        let greed_fails = |case: &Case| {
            let (amount, coins) = (case.columns[1].cells[0], &case.columns[2].cells);
            let mut fewest = vec![0];
            for sum in 1..=amount {
                let ways = coins.iter().filter(|&&coin| coin <= sum);
                fewest.push(1 + ways.map(|coin| fewest[(sum - coin) as usize]).min().unwrap());
            }
            let take = |(rest, count), coin: &i64| (rest % coin, count + rest / coin);
            coins.iter().rfold((amount, 0), take).1 != fewest[amount as usize]
        };
        let patience = Patience { least: 0, most: 300, time: Duration::MAX / 1000 };
        let mut misses = Vec::new();
        for start in
            ["4 21\n1 3 18 19\n", "4 61\n1 3 58 59\n", "5 50\n1 2 5 45 46\n", "3 34\n1 17 20\n"]
        {
            for seed in 0..15 {
                let mut best = generator.description.read(start.as_bytes()).unwrap();
                search_again(
                    &generator,
                    best.clone(),
                    seed,
                    patience,
                    &Moment::default,
                    &mut |case| {
                        if !greed_fails(case) {
                            return Attempt::Passes;
                        } else if is_smaller(case, &best) {
                            best = case.clone();
                        }
                        Attempt::Fails
                    },
                );
                misses.extend(Some(best.to_string()).filter(|text| text != "3 6\n1 3 4\n"));
            }
        }
        assert_eq!(misses, [""; 0]);
    }

    #[test]
    fn waiting_for_a_core_does_not_use_up_the_first_candidates() {
        let (second, start) = (Duration::from_secs(1), Moment::default());
        let patience = Patience { least: 10, most: 100, time: second };
        let (busy, slow) = (
            Moment { clock: 50 * second, work: second },
            Moment { clock: 11 * second, work: 11 * second },
        );
        assert_eq!([9, 10].map(|tried| patience.lasts(tried, start, busy)), [true, false]);
        assert!(!patience.lasts(9, start, slow));
    }
}
