//! Climbs from a small case that is already slow towards the time limit.

use std::time::Duration;

use anyhow::Result;

use super::{Draw, Origin, Source, Turn, edited};
use crate::engine::{Input, Judgement};
use crate::input::edit::{Dimension, Hints, mutate, push_to_end};
use crate::input::generate::{Entropy, Generator};

/// A larger case may be slow for its size alone.
const MOST_VALUES: u64 = 200;

/// It starts from a case that takes one of so many parts of the limit.
const FOOTHOLD: u32 = 30;

pub struct Climb<'a> {
    generator: &'a Generator,
    dimensions: Vec<Dimension>,
    time_limit: Duration,
    /// What the solution takes whatever the input.
    quickest: Duration,
    slowest: Option<(Input, Duration)>,
    turns: u32,
    turns_since_gain: u32,
}

impl<'a> Climb<'a> {
    pub fn new(generator: &'a Generator, time_limit: Duration) -> Self {
        Self {
            generator,
            dimensions: Dimension::all(generator.description.syntax(), &generator.plan),
            time_limit,
            quickest: Duration::MAX,
            slowest: None,
            turns: 0,
            turns_since_gain: 0,
        }
    }

    /// The slowest case, if it takes more than one of so many `parts` of the limit.
    fn foothold(&self, parts: u32) -> Option<&Input> {
        let (input, time) = self.slowest.as_ref()?;
        (time.saturating_sub(self.quickest) > self.time_limit / parts).then_some(input)
    }
}

impl Source for Climb<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let Some(case) = self.foothold(FOOTHOLD).and_then(Input::case) else {
            return Ok(Draw::Nothing);
        };
        let (entropy, variables) = (&mut Entropy::seeded(turn.seed), case.columns.len());
        let var = entropy.below(variables);
        let step = match entropy.below(4) {
            _ if self.turns == 0 => push_to_end(case, 0..variables, true),
            0 => mutate(entropy, &self.dimensions, case, Hints::NONE),
            _ => push_to_end(case, var..var + 1, entropy.one_in(2)),
        };
        (self.turns, self.turns_since_gain) = (self.turns + 1, self.turns_since_gain + 1);
        Ok(edited(self.generator, step))
    }

    fn learn(&mut self, input: &Input, _: Option<Origin>, judgement: &Judgement) {
        let Some(outcome) = judgement.outcome().filter(|_| judgement.ran_cleanly()) else { return };
        self.quickest = self.quickest.min(outcome.time);
        let record = self.slowest.as_ref().map_or(Duration::ZERO, |(_, time)| *time);
        if input.size() <= MOST_VALUES && outcome.time > record {
            self.slowest = Some((input.clone(), outcome.time));
            if outcome.time > record.mul_f64(1.3) {
                self.turns_since_gain = 0;
            }
        }
    }

    fn share(&self) -> f64 {
        let patience = 3 * self.generator.plan.roles.len() as u32;
        if self.foothold(FOOTHOLD).is_some() && self.turns_since_gain < patience {
            20.0
        } else {
            2.0
        }
    }

    /// Few such runs fit in a search.
    fn is_urgent(&self) -> bool {
        self.turns == 0 && self.foothold(10).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Outcome;
    use crate::input::generate::tests::generator;

    #[test]
    fn it_finds_the_corner_where_one_number_is_large_and_the_others_are_not() {
        let generator = generator("days in 1..40, a b c in 0..100");
        let mut climb = Climb::new(&generator, Duration::from_secs(2));
        let run = |climb: &mut Climb, input: Input| {
            let int = |name| input.case().unwrap().int(name) as u64;
            let time = Duration::from_millis(
                int("days").pow(2) * 2 / (1 + int("a") + int("b") + int("c")),
            );
            climb.learn(
                &input,
                None,
                &Judgement::Passes(Outcome { time, ..Outcome::printing("") }),
            );
            time
        };
        for text in ["1 0 0 0", "30 5 9 3"] {
            let case = generator.description.read(text.as_bytes()).unwrap();
            run(&mut climb, Input::parsed(case, &generator));
        }
        let reaches_limit = (0..60).any(|seed| match climb.next(&Turn::new(seed)).unwrap() {
            Draw::Case(input, _) => run(&mut climb, input) > Duration::from_secs(2),
            _ => false,
        });
        assert!(reaches_limit);
    }
}
