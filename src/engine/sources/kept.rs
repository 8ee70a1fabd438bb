//! Cases that build on earlier ones.

use std::collections::BinaryHeap;
use std::time::Duration;

use anyhow::Result;
use foldhash::HashMap;

use super::{Draw, Origin, Source, Turn, generate};
use crate::engine::search::leading_number;
use crate::engine::{Input, Judgement, Unjudged};
use crate::input::description::MAX_VALUES;
use crate::input::edit::{Dimension, mutate};
use crate::input::generate::{Aim, Entropy, Generator, Scale};

/// Makes again, at the largest size, the cases that ran longest or gave the greatest answer.
///
/// What is slow or extreme at a modest size is likely a timeout or an overflow at the largest, and
/// hundreds of modest cases cost as much as one of those.
pub struct Regrown<'a> {
    generator: &'a Generator,
    /// By class of sizes: the longest time and the greatest answer so far.
    records: HashMap<usize, (Duration, u64)>,
    promising: BinaryHeap<(Promise, Growth, u64)>,
}

/// Slow cases come first, by their time for each value; then extreme answers, by their class of sizes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    Extreme(usize),
    Slow(Duration),
}

/// Which of a slow case's sizes matter is not known, so it is grown both ways.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Growth {
    AllLargest,
    InProportion,
}

impl<'a> Regrown<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        Self { generator, records: HashMap::default(), promising: BinaryHeap::new() }
    }
}

impl Source for Regrown<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let Some((_, growth, seed)) = self.promising.pop() else { return Ok(Draw::Nothing) };
        let aim = if growth == Growth::AllLargest { Aim::Largest } else { Aim::Varied };
        let scale = Scale::new(MAX_VALUES, aim);
        Ok(generate(self.generator, &mut Entropy::seeded(seed), &scale, turn, None))
    }

    fn learn(&mut self, input: &Input, origin: Option<Origin>, judgement: &Judgement) {
        // A smaller case has too little shape to go by.
        const MODEST: u64 = 200;
        // Below this, a time says more about the machine than about the case.
        const NOISE: Duration = Duration::from_millis(2);
        let (Some(Origin { seed, class }), Some(outcome), MODEST..) =
            (origin, judgement.outcome(), input.size())
        else {
            return;
        };
        let time = outcome.time;
        let answer =
            leading_number(&outcome.stdout).map_or(0, |number| number.saturate().unsigned_abs());
        let (slowest, greatest) = self.records.entry(class).or_insert((time, answer));
        if time > (*slowest * 3 / 2).max(NOISE) {
            let slow = |growth| (Promise::Slow(time * 1000 / input.size() as u32), growth, seed);
            self.promising.extend([Growth::AllLargest, Growth::InProportion].map(slow));
        } else if answer > *greatest {
            self.promising.push((Promise::Extreme(class), Growth::AllLargest, seed));
        }
        (*slowest, *greatest) = (time.max(*slowest), answer.max(*greatest));
    }

    fn share(&self) -> f64 {
        8.0
    }

    fn values(&self) -> u64 {
        self.generator.classes.last().copied().unwrap_or_default()
    }
}

/// Varies the cases that were accepted, when the reference or the validator refuses most.
pub struct Nearby<'a> {
    generator: &'a Generator,
    dimensions: Vec<Dimension>,
    /// The latest accepted case of each size, roughly.
    accepted: Vec<Input>,
    /// Above zero while more than one case in five is refused.
    balance: i64,
}

impl<'a> Nearby<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        let dimensions = Dimension::all(generator.description.syntax(), &generator.plan);
        Self { generator, dimensions, accepted: Vec::new(), balance: 0 }
    }
}

impl Source for Nearby<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let entropy = &mut Entropy::seeded(turn.seed);
        let parent = self.accepted.get(entropy.below(self.accepted.len())).and_then(Input::case);
        let child = parent
            .filter(|_| self.balance > 0)
            .and_then(|parent| mutate(entropy, &self.dimensions, parent));
        Ok(child
            .map_or(Draw::Nothing, |case| Draw::Case(Input::parsed(case, self.generator), None)))
    }

    fn learn(&mut self, input: &Input, _: Option<Origin>, judgement: &Judgement) {
        const MOST_VALUES: u64 = 10_000;
        if let Judgement::NotJudged(Unjudged::Invalid(_) | Unjudged::Refused(_), _) = judgement {
            self.balance += 4;
        } else if matches!(judgement, Judgement::Passes(_)) && input.size() <= MOST_VALUES {
            self.balance -= 1;
            let is_alike = |kept: &&mut Input| kept.size().isqrt() == input.size().isqrt();
            match self.accepted.iter_mut().find(is_alike) {
                Some(kept) => *kept = input.clone(),
                None => self.accepted.push(input.clone()),
            }
        }
    }

    fn share(&self) -> f64 {
        8.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Ending, Outcome};
    use crate::input::description::Description;

    #[test]
    fn only_records_are_regrown_and_slow_ones_come_first() {
        let generator = Generator::new(&Description::parse("A[1000] in 0..9").unwrap());
        let mut regrown = Regrown::new(&generator);
        let input = Input::plain(b"0 ".repeat(1000));
        for (seed, milliseconds, answer) in [(1, 4, "5"), (2, 4, "-9"), (3, 40, "1"), (4, 41, "9")]
        {
            let outcome = Outcome {
                ending: Ending::Success,
                stdout: answer.into(),
                stderr_tail: Vec::new(),
                time: Duration::from_millis(milliseconds),
                memory: None,
                cold: false,
            };
            regrown.learn(&input, Some(Origin { seed, class: 0 }), &Judgement::Passes(outcome));
        }
        let seeds: Vec<_> =
            std::iter::from_fn(|| regrown.promising.pop()).map(|(.., seed)| seed).collect();
        assert_eq!(seeds, [3, 3, 2]);
    }
}
