//! Searches again below the best size so far.
//!
//! No chain of small edits leads from some failing cases to the smallest: a 5 by 6 board that
//! fails need not look like the 6 by 6 one in hand. Fresh cases and near misses get there.

use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::{Attempt, Test, shrink};
use crate::case::Case;
use crate::edit::{Dimension, mutate};
use crate::generate::{Aim, Entropy, Generator, Scale};

/// How long to go on without a gain: for `most` candidates, or once `time` is up, for `least`.
#[derive(Clone, Copy)]
pub struct Patience {
    pub least: usize,
    pub most: usize,
    pub time: Duration,
}

/// The caller learns of every gain through `test`.
pub fn search_again(
    generator: &Generator,
    mut best: Case,
    seed: u64,
    patience: Patience,
    test: Test,
) {
    if !may_gain(generator, &best) {
        return;
    }
    let dimensions = Dimension::all(best.syntax(), &generator.plan);
    let (mut entropy, mut tried) = (Entropy::seeded(seed), HashSet::default());
    // Wanders among failing cases of the best size, one of which may have a row or an element to spare.
    let mut walker = best.clone();
    let (mut since, mut candidates, mut duds) = (Instant::now(), 0, 0);
    while candidates < patience.least
        || (candidates < patience.most && since.elapsed() < patience.time)
    {
        let size = best.size();
        let candidate = match entropy.below(4) {
            0 | 1 => {
                let budget = entropy.pick(&[size - size.min(1), size * 3 / 4, size * 9 / 10]);
                generator
                    .generate(&mut entropy, &Scale::new(budget as u64, Aim::Varied))
                    .ok()
                    .map(|generated| generated.case)
            }
            _ => mutate(&mut entropy, &dimensions, &walker),
        };
        let is_new = |case: &Case| {
            case.size() <= size && tried.insert(FixedState::default().hash_one(case.to_bytes()))
        };
        let Some(candidate) = candidate.filter(is_new) else {
            // Few cases may be left below the best.
            duds += 1;
            candidates += usize::from(duds % 4 == 0);
            continue;
        };
        candidates += 1;
        match test(&candidate) {
            Attempt::Stop => break,
            Attempt::Fails if candidate.size() < size => {
                best = shrink(generator, candidate, test);
                (walker, since, candidates) = (best.clone(), Instant::now(), 0);
            }
            Attempt::Fails => walker = candidate,
            Attempt::Passes | Attempt::Invalid => {}
        }
    }
}

/// Dropping elements finds the minimum of a very short list, and of one that fails for its length
/// alone. On a grid it does not, because a row cannot go without moving all that is past it.
fn may_gain(generator: &Generator, case: &Case) -> bool {
    const FEW: u64 = 3;
    let variables = &case.syntax().variables;
    let has_content = |var: usize| {
        let floor = generator.plan.floor(var);
        !generator.plan.roles[var].is_size()
            && (0..case.columns[var].cells.len()).any(|cell| case.value(var, cell) != floor)
    };
    let spare = (case.size() as u64).saturating_sub(generator.least_values);
    let slack = if variables.iter().any(|variable| variable.rank == 2) { 0 } else { FEW };
    spare > slack && (0..variables.len()).any(has_content)
}
