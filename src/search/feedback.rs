//! Keeps the seeds whose cases ran longest or gave the greatest answer.
//!
//! What is slow or extreme at a modest size is likely a timeout or an overflow at the largest, and
//! hundreds of modest cases cost as much as one of those.

use std::collections::BinaryHeap;
use std::time::Duration;

use foldhash::HashMap;

use super::tally::leading_number;

/// A smaller case has too little shape to go by.
const MODEST: usize = 200;
/// Below this, a time says more about the machine than about the case.
const NOISE: Duration = Duration::from_millis(2);

/// How to grow a case. Which of its sizes matter is not known, so a slow case is grown both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Growth {
    AllLargest,
    InProportion,
}

/// Slow cases come first, by their time for each value; then extreme answers, by their class of sizes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    Extreme(usize),
    Slow(Duration),
}

#[derive(Default)]
pub struct Feedback {
    /// By class of sizes: the longest time and the greatest answer so far.
    records: HashMap<usize, (Duration, u64)>,
    promising: BinaryHeap<(Promise, Growth, u64)>,
}

impl Feedback {
    pub fn offer(&mut self, seed: u64, class: usize, size: usize, time: Duration, answer: &[u8]) {
        if size < MODEST {
            return;
        }
        let answer = leading_number(answer).map_or(0, |number| number.saturate().unsigned_abs());
        let (slowest, greatest) = self.records.entry(class).or_insert((time, answer));
        if time > (*slowest * 3 / 2).max(NOISE) {
            let slow = |growth| (Promise::Slow(time * 1000 / size as u32), growth, seed);
            self.promising.extend([Growth::AllLargest, Growth::InProportion].map(slow));
        } else if answer > *greatest {
            self.promising.push((Promise::Extreme(class), Growth::AllLargest, seed));
        }
        (*slowest, *greatest) = (time.max(*slowest), answer.max(*greatest));
    }

    pub fn take(&mut self) -> Option<(u64, Growth)> {
        self.promising.pop().map(|(_, growth, seed)| (seed, growth))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_records_are_kept_and_slow_ones_come_first() {
        let mut feedback = Feedback::default();
        for (seed, milliseconds, answer) in [(1, 4, "5"), (2, 4, "-9"), (3, 40, "1"), (4, 41, "9")]
        {
            feedback.offer(seed, 0, 1000, Duration::from_millis(milliseconds), answer.as_bytes());
        }
        let taken: Vec<_> = std::iter::from_fn(|| feedback.take()).collect();
        assert_eq!(
            taken,
            [(3, Growth::InProportion), (3, Growth::AllLargest), (2, Growth::AllLargest)]
        );
    }
}
