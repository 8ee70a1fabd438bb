//! Makes a failing case smaller: fewer values first, then values nearer zero.
//!
//! Every candidate is valid, is smaller than the best so far, and is tried once.

mod again;
#[cfg(feature = "cli")]
pub mod guessed;
mod lists;
mod order;
#[cfg(test)]
mod tests;
mod trees;
mod values;

use std::hash::BuildHasher;

pub use again::{Moment, Patience, search_again};
use foldhash::HashSet;
use foldhash::quality::FixedState;
use order::Rank;

use crate::input::case::Case;
use crate::input::edit::{Dimension, Draft};
use crate::input::generate::Generator;

/// What came of trying one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// It is valid, and the failure is still there.
    Fails,
    /// It is valid, but the failure is gone.
    Passes,
    /// It is not valid, or could not be judged.
    Invalid,
    /// Time is up.
    Stop,
}

pub type Probe<'a> = &'a mut dyn FnMut(&Case) -> Attempt;

/// Whether a step made progress. `None` once time is up, so that `?` unwinds the passes.
type Gained = Option<bool>;

/// A pass, which is told whether to be thorough.
type Pass = fn(&mut Shrinker, bool) -> Gained;

/// Each of these tends to make the next cheaper: once values are alike, so are many candidates.
const QUICK: [Pass; 6] = [
    values::flatten,
    lists::join,
    lists::drop_to_allowed_length,
    lists::drop_runs,
    values::compress,
    values::zero_runs,
];

/// Ways out of a local minimum. They cost more runs, so the first that gains hands back to `QUICK`.
const THOROUGH: [Pass; 15] = [
    trees::prune,
    lists::drop_runs,
    lists::drop_and_raise,
    values::try_small,
    values::lower_equal,
    values::shift,
    values::zero_runs,
    values::lower_each,
    lists::drop_crosswise,
    lists::drop_and_absorb,
    lists::drop_and_spread,
    values::transfer,
    lists::reorder,
    values::drop_signs,
    trees::tidy,
];

pub fn shrink(generator: &Generator, case: Case, test: Probe) -> Case {
    let dimensions = Dimension::all(case.syntax(), &generator.plan);
    let mut shrinker = Shrinker {
        generator,
        dimensions: &dimensions,
        rank: Rank::of(&case),
        best: case,
        tried: HashSet::default(),
        test,
    };
    shrinker.run();
    shrinker.best
}

pub fn is_smaller(case: &Case, than: &Case) -> bool {
    Rank::of(case).is_below(case, &Rank::of(than), than)
}

struct Shrinker<'a> {
    generator: &'a Generator,
    dimensions: &'a [Dimension],
    best: Case,
    rank: Rank,
    /// Hashes of the texts tried.
    tried: HashSet<u64>,
    test: Probe<'a>,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Option<()> {
        loop {
            for pass in QUICK {
                pass(self, false)?;
            }
            let size = self.best.size();
            let mut gained = false;
            for pass in THOROUGH {
                gained |= pass(self, true)?;
                if self.best.size() < size {
                    break;
                }
            }
            if !gained {
                return Some(());
            }
        }
    }

    /// Takes the draft if it is valid, smaller and still failing.
    fn attempt(&mut self, draft: &Draft) -> Gained {
        draft.build().map_or(Some(false), |case| self.attempt_case(case))
    }

    fn attempt_case(&mut self, case: Case) -> Gained {
        let rank = Rank::of(&case);
        if !rank.is_below(&case, &self.rank, &self.best)
            || !self.tried.insert(FixedState::default().hash_one(case.to_bytes()))
        {
            return Some(false);
        }
        match (self.test)(&case) {
            Attempt::Stop => return None,
            Attempt::Passes | Attempt::Invalid => return Some(false),
            Attempt::Fails => (self.best, self.rank) = (case, rank),
        }
        Some(true)
    }

    /// Offers `remove` runs of positions, from long to short. `len` says how many there are by now.
    ///
    /// Where there are more than `patience` runs of one length, it moves on after that many misses:
    /// a failure that needs a large case would otherwise cost a run for each element.
    fn by_runs(
        &mut self,
        patience: usize,
        len: impl Fn(&Self) -> usize,
        remove: impl Fn(&mut Self, usize, usize) -> Gained,
    ) -> Gained {
        let (mut width, mut gained) = (len(self), false);
        while width > 0 {
            let (mut end, mut misses) = (len(self), 0);
            let stride = (end / width / patience).max(1) * width;
            // From the back, so that positions still to be tried stay where they are.
            while end > 0 && misses < patience + 1 {
                let start = end.saturating_sub(width);
                let hit = remove(self, start, end)?;
                (gained, misses) = (gained | hit, misses + usize::from(!hit));
                end = if hit { start.min(len(self)) } else { end.saturating_sub(stride) };
            }
            width = if width == 1 { 0 } else { width.min(len(self).max(2)).div_ceil(2) };
        }
        Some(gained)
    }
}
