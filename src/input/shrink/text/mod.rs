//! Shrinks an input that has no description, with a validator as the only judge of its format.
//!
//! A plain delta debugger gets nowhere on judge input, because dropping an element leaves its
//! count wrong. So [`layout`] guesses what each number counts, [`axis`] drops elements together
//! with their counts and indices, and [`prune`] keeps to the guesses that the validator accepts.
//! Then [`numbers`] and [`characters`] simplify what is left.

mod axis;
mod characters;
mod count;
mod document;
mod graph;
mod indices;
mod layout;
mod numbers;
mod prune;
mod records;
mod trials;

use trials::Trials;

use super::Attempt;

/// An effort is the most pieces that a pass cuts anything into. Passes also take it as a measure
/// of how many unlikely guesses they may try.
const LOW_EFFORT: usize = 8;
const EFFORT_STEP: usize = 4;
/// Even the smallest text gets this much.
const HIGH_EFFORT: usize = LOW_EFFORT * EFFORT_STEP * EFFORT_STEP;

/// Returns the smallest text found that still fails, which is `input` if there is none.
///
/// `attempt` never sees `input` or the same text twice, and is not called again after
/// [`Attempt::Stop`]. Each text that it sees is smaller than the last one that failed: shorter,
/// or as long but with lower digits and plainer characters.
pub fn shrink(input: Vec<u8>, attempt: &mut dyn FnMut(&[u8]) -> Attempt) -> Vec<u8> {
    let mut trials = Trials::new(input, attempt);
    trials.attempt(document::tidy(trials.best()));
    loop {
        let before = trials.successes();
        escalate(&mut trials);
        if trials.is_over() || trials.successes() == before {
            return trials.into_best();
        }
    }
}

/// Runs the passes with more and more effort. A large gain ends that, since cheap edits that
/// failed before may work on the smaller text.
fn escalate(trials: &mut Trials) {
    let start = trials.best().len();
    let mut effort = LOW_EFFORT;
    loop {
        for pass in [prune::prune, numbers::lower, characters::simplify] {
            pass(trials, effort);
            if trials.is_over() || trials.best().len() * 4 < start * 3 {
                return;
            }
        }
        if effort >= start.max(HIGH_EFFORT) {
            return;
        }
        effort *= EFFORT_STEP;
    }
}

#[cfg(test)]
mod tests;
