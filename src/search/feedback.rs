//! Keeps the cases worth varying: those with a new or an extreme answer, and the slowest.

use std::collections::BinaryHeap;
use std::time::Duration;

use foldhash::HashMap;

use super::tally::leading_number;
use crate::case::Case;
use crate::generate::Entropy;

/// All kept cases together have at most this many values, so memory stays flat.
const MOST_VALUES: usize = 2_000_000;

/// A kind of case, of which the best one is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Niche {
    /// The smallest case whose answer has this sign and number of binary digits.
    Answer(i8, u32),
    /// The greatest answer among cases with this many binary digits in their size.
    Greatest(u32),
}

/// How to grow a case. Which of its sizes matter is not known, so a slow case is grown both ways.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sizes {
    AllLargest,
    InProportion,
}

#[derive(Default)]
pub struct Feedback {
    /// Each with its score.
    kept: Vec<(i64, Case)>,
    niches: HashMap<Niche, usize>,
    values: usize,
    slowest: Option<(Duration, Case)>,
    /// By class of sizes: the longest time and the greatest answer so far.
    records: HashMap<usize, (Duration, u64)>,
    /// The seeds that set a record, each with its time per value.
    promising: BinaryHeap<(Duration, Sizes, u64)>,
}

impl Feedback {
    pub fn offer_answer(&mut self, case: &Case, answer: &[u8]) {
        let Some(number) = leading_number(answer).map(|number| number.saturate()) else { return };
        let size = case.size();
        let digits = |number: u64| number.checked_ilog2().map_or(0, |log| log + 1);
        self.offer(
            Niche::Answer(number.signum() as i8, digits(number.unsigned_abs())),
            -(size as i64),
            case,
        );
        self.offer(Niche::Greatest(digits(size as u64)), number.saturating_abs(), case);
    }

    fn offer(&mut self, niche: Niche, score: i64, case: &Case) {
        let holder = self.niches.get(&niche).map(|&slot| &self.kept[slot]);
        if holder.is_some_and(|(best, _)| score < *best) {
            return;
        }
        let values = self.values - holder.map_or(0, |(_, old)| old.size()) + case.size();
        if values > MOST_VALUES {
            return;
        }
        self.values = values;
        match self.niches.get(&niche) {
            Some(&slot) => self.kept[slot] = (score, case.clone()),
            None => {
                self.niches.insert(niche, self.kept.len());
                self.kept.push((score, case.clone()));
            }
        }
    }

    pub fn offer_time(&mut self, case: &Case, time: Duration) {
        // Below this, the time says more about the machine than about the case.
        const NOISE: Duration = Duration::from_millis(5);
        if time > self.slowest.as_ref().map_or(NOISE, |(slowest, _)| *slowest)
            && case.size() <= MOST_VALUES
        {
            self.slowest = Some((time, case.clone()));
        }
    }

    /// What is slow or extreme at a modest size is likely a timeout or an overflow at the largest.
    pub fn offer_seed(
        &mut self,
        seed: u64,
        class: usize,
        size: usize,
        time: Duration,
        answer: &[u8],
    ) {
        const MODEST: usize = 200;
        let answer = leading_number(answer).map_or(0, |number| number.saturate().unsigned_abs());
        let (slowest, greatest) = self.records.entry(class).or_insert((time, answer));
        let is_slow = time > (*slowest * 3 / 2).max(Duration::from_millis(2));
        if size >= MODEST && is_slow {
            self.promising.extend(
                [Sizes::AllLargest, Sizes::InProportion]
                    .map(|sizes| (time * 1000 / size as u32, sizes, seed)),
            );
        } else if size >= MODEST && answer > *greatest {
            self.promising.push((Duration::from_nanos(class as u64), Sizes::AllLargest, seed));
        }
        (*slowest, *greatest) = (time.max(*slowest), answer.max(*greatest));
    }

    pub fn take_promising(&mut self) -> Option<(u64, Sizes)> {
        self.promising.pop().map(|(_, sizes, seed)| (seed, sizes))
    }

    /// The smallest of a few, since small cases cost less to vary.
    pub fn interesting(&self, entropy: &mut Entropy) -> Option<&Case> {
        let draws = entropy.some(8);
        (0..draws)
            .filter_map(|_| self.kept.get(entropy.below(self.kept.len())))
            .map(|(_, case)| case)
            .min_by_key(|case| case.size())
    }

    pub fn slowest(&self) -> Option<&Case> {
        self.slowest.as_ref().map(|(_, case)| case)
    }
}
