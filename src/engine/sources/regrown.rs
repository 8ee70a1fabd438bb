//! Finds costly shapes at a modest size, and makes them again at the largest.
//!
//! What is slow or extreme at a modest size is likely a timeout or an overflow at the largest, and
//! hundreds of modest cases cost as much as one of those.

use std::collections::BinaryHeap;
use std::time::Duration;

use anyhow::Result;

use super::{Draw, Origin, Source, Turn, generate};
use crate::engine::search::leading_number;
use crate::engine::{Input, Judgement};
use crate::input::description::MAX_VALUES;
use crate::input::generate::{Aim, Bounds, Entropy, Generator, Scale};

/// A smaller case has too little shape to go by.
const MODEST: u64 = 200;

/// A million vertices with no edges would cost more than the edges do, and hide their cost.
fn compact(generator: &Generator, scale: Scale) -> Scale {
    let caps = generator.caps(|_, of| if of == Bounds::Length { scale.values } else { u64::MAX });
    Scale { caps: Some(caps), ..scale }
}

/// Tries many shapes at one size: large enough for a quadratic loop to stand out, and no larger.
pub struct Scout<'a> {
    generator: &'a Generator,
    values: u64,
}

impl<'a> Scout<'a> {
    /// `None` where the largest cases are cheap enough to be tried themselves.
    pub fn new(generator: &'a Generator) -> Option<Self> {
        Some(Self { generator, values: Self::values_for(generator)? })
    }

    fn values_for(generator: &Generator) -> Option<u64> {
        const MOST_VALUES: u64 = 8000;
        Some((generator.classes.last()? / 8).min(MOST_VALUES)).filter(|&values| values >= MODEST)
    }
}

impl Source for Scout<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let scale = compact(self.generator, Scale::new(self.values, Aim::Largest));
        let origin = Origin { seed: turn.seed, values: self.values, aim: scale.aim };
        Ok(generate(self.generator, &mut Entropy::seeded(turn.seed), &scale, turn, Some(origin)))
    }

    fn share(&self) -> f64 {
        15.0
    }

    fn values(&self) -> u64 {
        self.values
    }

    fn needs_answers(&self) -> bool {
        false
    }
}

/// In percent of the usual time for each value: what may be noise, and what is hardly that.
const SLOW: u64 = 160;
const STRIKING: u64 = 500;

pub struct Regrown<'a> {
    generator: &'a Generator,
    /// The size of the scout's cases.
    modest: u64,
    /// Of the scout's cases, for each value.
    usual_time: Mean,
    /// The greatest answer to one of them, and its seed until that has been used.
    greatest_answer: (u64, Option<u64>),
    leads: BinaryHeap<Lead>,
    turns: u64,
    /// The most that a case has promised, of those that were made again.
    spent_promise: u64,
    /// Above zero while more than one case in three is refused.
    refusal_balance: i64,
}

/// A seed that is worth using again, at a larger size than `values`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lead {
    promise: Promise,
    values: u64,
    all_largest: bool,
    seed: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    /// It was accepted where many are refused, so its shape may be valid at any size.
    Accepted,
    /// With its time, in percent of the usual.
    Slow(u64),
}

/// A geometric mean, which one huge number does not carry away.
#[derive(Default)]
struct Mean {
    logarithms: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, number: f64) {
        (self.logarithms, self.count) = (self.logarithms + number.ln(), self.count + 1.0);
    }

    fn get(&self) -> Option<f64> {
        (self.count > 0.0).then(|| (self.logarithms / self.count).exp())
    }
}

impl<'a> Regrown<'a> {
    /// `None` where there is no scout.
    pub fn new(generator: &'a Generator) -> Option<Self> {
        let (usual_time, greatest_answer, leads, turns, spent_promise, refusal_balance) =
            Default::default();
        let modest = Scout::values_for(generator)?;
        Some(Self {
            generator,
            modest,
            usual_time,
            greatest_answer,
            leads,
            turns,
            spent_promise,
            refusal_balance,
        })
    }

    fn follow(&mut self, promise: Promise, Origin { seed, values, aim }: Origin) {
        const MOST_LEADS: usize = 4096;
        if self.leads.len() < MOST_LEADS {
            self.leads.push(Lead { promise, values, all_largest: aim == Aim::Largest, seed });
        }
    }

    fn note_time(&mut self, input: &Input, origin: Origin, time: Duration) {
        /// Less says more about the machine than about the case.
        const NOISE: Duration = Duration::from_millis(1);
        let each = time.as_secs_f64().max(1e-6) / input.size().max(origin.values / 2) as f64;
        let percent = self.usual_time.get().map_or(0, |usual| (100.0 * each / usual) as u64);
        if origin.values == self.modest {
            self.usual_time.add(each);
        }
        // A quadratic loop stands out the more, the larger the case.
        let is_slow = percent > if origin.values == self.modest { SLOW } else { STRIKING };
        if is_slow && time > NOISE && origin.values >= self.modest {
            self.follow(Promise::Slow(percent), origin);
        }
    }
}

impl Source for Regrown<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        const STEP: u64 = 5;
        self.turns += 1;
        let is_answers_turn = self.turns.is_multiple_of(3) && !self.is_urgent();
        let (values, aim, seed) =
            if is_answers_turn && let Some(seed) = self.greatest_answer.1.take() {
                (MAX_VALUES, Aim::Largest, seed)
            } else if let Some(Lead { promise, values, all_largest, seed }) = self.leads.pop() {
                let aim = if all_largest { Aim::Largest } else { Aim::Varied };
                // A false lead costs least while the case is small, so the doubtful go up by steps.
                match promise {
                    Promise::Slow(percent @ STRIKING..) => {
                        self.spent_promise = self.spent_promise.max(percent);
                        (MAX_VALUES, aim, seed)
                    }
                    _ => (STEP * values, aim, seed),
                }
            } else {
                return Ok(Draw::Nothing);
            };
        let origin = (2 * values < self.values()).then_some(Origin { seed, values, aim });
        let scale = match origin {
            Some(_) => compact(self.generator, Scale::new(values, aim)),
            None => Scale::new(MAX_VALUES, aim),
        };
        Ok(generate(self.generator, &mut Entropy::seeded(seed), &scale, turn, origin))
    }

    fn learn(&mut self, input: &Input, origin: Option<Origin>, judgement: &Judgement) {
        let Some(origin) = origin else { return };
        self.refusal_balance += if judgement.is_refusal() { 2 } else { -1 };
        let Some(outcome) = judgement.outcome().filter(|_| !judgement.is_refusal()) else { return };
        let is_full = input.size() >= (origin.values / 2).max(self.generator.least_values + 10);
        if self.refusal_balance > 0 && is_full {
            self.follow(Promise::Accepted, origin);
        }
        self.note_time(input, origin, outcome.time);
        let answer =
            leading_number(&outcome.stdout).map_or(0, |number| number.saturate().unsigned_abs());
        if origin.values == self.modest && answer > self.greatest_answer.0 {
            self.greatest_answer = (answer, Some(origin.seed));
        }
    }

    fn share(&self) -> f64 {
        14.0
    }

    fn values(&self) -> u64 {
        self.generator.classes.last().copied().unwrap_or_default()
    }

    /// Each such case must promise far more than the one before, so there are few.
    fn is_urgent(&self) -> bool {
        let least = STRIKING.max(self.spent_promise * 3 / 2);
        self.leads.peek().is_some_and(|lead| lead.promise > Promise::Slow(least))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Outcome, Unjudged};
    use crate::input::description::Description;

    #[test]
    fn the_slow_and_the_extreme_are_regrown_and_the_doubtful_by_steps() {
        let generator = Generator::new(&Description::parse("N in 1..1e5\nA[N] in 0..9").unwrap());
        let mut regrown = Regrown::new(&generator).unwrap();
        let input = Input::plain(b"0 ".repeat(8000));
        for (seed, milliseconds, answer) in [(1, 4, "5"), (2, 4, "-9"), (3, 8, "9"), (4, 80, "1")] {
            let time = Duration::from_millis(milliseconds);
            let outcome = Outcome { time, ..Outcome::printing(answer) };
            let origin = Origin { seed, values: 8000, aim: Aim::Largest };
            regrown.learn(&input, Some(origin), &Judgement::Passes(outcome));
        }
        assert!(regrown.is_urgent());
        for (seed, values) in [(4, MAX_VALUES), (3, 40_000), (2, MAX_VALUES)] {
            let Ok(Draw::Case(input, _)) = regrown.next(&Turn::new(0)) else { panic!() };
            let scale = Scale::new(values, Aim::Largest);
            let expected = generator.generate(&mut Entropy::seeded(seed), &scale).unwrap().case;
            assert!(input.text() == expected.to_bytes(), "seed {seed}");
        }
        assert!(matches!(regrown.next(&Turn::new(0)), Ok(Draw::Nothing)));
    }

    #[test]
    fn a_shape_that_a_picky_validator_accepts_grows_to_the_largest_size() {
        let generator = Generator::new(&Description::parse("N in 1..5000\nA[N] in 0..99").unwrap());
        let mut regrown = Regrown::new(&generator).unwrap();
        let validate = |regrown: &mut Regrown, draw| {
            let Draw::Case(input, origin) = draw else { return 0 };
            if !input.case().unwrap().ints("A").is_sorted() {
                let refusal = Judgement::NotJudged(Unjudged::Invalid(String::new()), None);
                regrown.learn(&input, origin, &refusal);
                return 0;
            }
            regrown.learn(&input, origin, &Judgement::Passes(Outcome::printing("")));
            input.size()
        };
        for seed in 0..40 {
            let (scale, turn) = (Scale::new(30, Aim::Largest), Turn::new(seed));
            let origin = Some(Origin { seed, values: 30, aim: scale.aim });
            let draw = generate(&generator, &mut Entropy::seeded(seed), &scale, &turn, origin);
            validate(&mut regrown, draw);
        }
        let mut sizes = (0..12).map(|seed| {
            let draw = regrown.next(&Turn::new(seed)).unwrap();
            validate(&mut regrown, draw)
        });
        assert!(sizes.any(|size| size == 5001));
    }
}
