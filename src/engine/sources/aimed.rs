//! New cases that aim at one kind of mistake each.

use anyhow::Result;

use super::generated::{answerable_scale, plain_scale};
use super::{Draw, Origin, Scrutiny, Source, Turn, edited, generate};
use crate::engine::{Footprint, Input, Judgement};
use crate::input::description::MAX_VALUES;
use crate::input::edit::plant_constant;
use crate::input::generate::{Aim, Bounds, Entropy, Generator, Scale, Temper};

/// The edge cases that anyone would try by hand. They do not wait for a share of the time, so that
/// they are among the few cases on which a pass may rest when the programs are slow.
pub struct Corners<'a> {
    generator: &'a Generator,
    /// The length and the temper of each that is still to come, the next one last.
    waiting: Vec<(u64, Temper)>,
    cases_before: usize,
}

impl<'a> Corners<'a> {
    /// They are dealt out among the workers.
    pub fn new(generator: &'a Generator, worker: usize, workers: usize) -> Self {
        /// A few plain cases find more, so those go first.
        const CASES_BEFORE: usize = 18;
        let all = [(4, Temper::Highest), (1, Temper::Random), (3, Temper::Lowest)];
        let waiting = all.into_iter().skip(worker).step_by(workers).collect();
        Self { generator, waiting, cases_before: CASES_BEFORE / workers }
    }
}

impl Source for Corners<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let Some((length, temper)) = self.waiting.pop() else { return Ok(Draw::Nothing) };
        let entropy = &mut Entropy::seeded(turn.seed);
        let plain = plain_scale(self.generator, entropy, length, 10, turn);
        let scale = Scale { temper: Some(temper), aim: Aim::Largest, ..plain };
        Ok(generate(self.generator, entropy, &scale, turn, None))
    }

    fn learn(&mut self, _: &Input, _: Option<Origin>, _: &Judgement) {
        self.cases_before = self.cases_before.saturating_sub(1);
    }

    fn share(&self) -> f64 {
        0.01
    }

    fn is_urgent(&self) -> bool {
        self.cases_before == 0 && !self.waiting.is_empty()
    }
}

/// The cases that every jury writes: all sizes at their largest, with random or extreme values.
/// An array that is too short, or a sum that overflows, shows on these.
pub struct LargestCases<'a> {
    generator: &'a Generator,
    turns: usize,
}

impl<'a> LargestCases<'a> {
    /// Workers start at different places in the list.
    pub fn new(generator: &'a Generator, worker: usize) -> Self {
        Self { generator, turns: worker }
    }
}

impl Source for LargestCases<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        use Temper::{Different, Extreme, Highest, Lowest, Random};
        const TEMPERS: [Temper; 7] =
            [Different, Highest, Extreme, Random, Lowest, Highest, Extreme];
        let temper = Some(TEMPERS[self.turns % TEMPERS.len()]);
        self.turns += 1;
        let scale = Scale { temper, ..Scale::new(MAX_VALUES, Aim::Largest) };
        Ok(generate(self.generator, &mut Entropy::seeded(turn.seed), &scale, turn, None))
    }

    fn share(&self) -> f64 {
        5.0
    }

    fn values(&self) -> u64 {
        self.generator.classes.last().copied().unwrap_or_default()
    }

    fn scrutiny(&self) -> Scrutiny {
        Scrutiny::First
    }
}

/// Cases in which no number is larger than a bound, whether it is a length or not. A number that
/// counts nothing in the input can still set the size of a table, or of the output.
pub struct SmallNumbers<'a> {
    generator: &'a Generator,
    most: u64,
}

impl<'a> SmallNumbers<'a> {
    /// One for each bound that the description's own numbers go well past.
    pub fn all(generator: &'a Generator) -> impl Iterator<Item = Self> {
        let greatest = generator.greatest(Bounds::Number).max(generator.greatest(Bounds::Length));
        let bounds = [12, 60, 500].into_iter().filter(move |most| 2 * most < greatest);
        bounds.map(move |most| Self { generator, most })
    }
}

impl Source for SmallNumbers<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let (generator, entropy) = (self.generator, &mut Entropy::seeded(turn.seed));
        let most = self.most / 2 + entropy.up_to(self.most / 2);
        let values = generator.least_values + 4 + entropy.up_to(most.min(100) * 2);
        let bound = Footprint { values, length: most, magnitude: most };
        let scale = answerable_scale(generator, entropy, bound, turn);
        Ok(generate(generator, entropy, &scale, turn, None))
    }

    fn share(&self) -> f64 {
        5.0
    }
}

/// Cases that hold a number from the programs' source: as a length, a value or a sum.
pub struct WithConstants<'a> {
    generator: &'a Generator,
    constants: Vec<i64>,
}

impl<'a> WithConstants<'a> {
    pub fn new(generator: &'a Generator, constants: &[i64]) -> Option<Self> {
        (!constants.is_empty()).then(|| Self { generator, constants: constants.to_vec() })
    }
}

impl Source for WithConstants<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let (generator, entropy) = (self.generator, &mut Entropy::seeded(turn.seed));
        let constant = entropy.pick(&self.constants).unsigned_abs();
        // Each constant gets about the same time, and a long case takes more.
        let is_affordable = entropy.up_to(constant) < 512;
        if constant < generator.greatest(Bounds::Length) && is_affordable && entropy.one_in(2) {
            let length = constant * entropy.pick(&[1, 1, 1, 2]) + entropy.up_to(2) - 1;
            let caps = generator.caps(|_, bounds| match bounds {
                Bounds::Length => length,
                Bounds::Tests => 1,
                Bounds::Number => u64::MAX,
            });
            let scale = Scale { caps: Some(caps), ..Scale::new(MAX_VALUES, Aim::Largest) };
            return Ok(generate(generator, entropy, &scale, turn, None));
        }
        // A sum needs enough values to reach it.
        let terms = constant / generator.greatest(Bounds::Number).max(1);
        let terms = if entropy.up_to(terms) < 32 { terms } else { 0 };
        let values = generator.least_values + 2 * terms + 2 + entropy.any_scale(200);
        let scale = Scale::new(values, if terms > 0 { Aim::Largest } else { Aim::Varied });
        let draw = generate(generator, entropy, &scale, turn, None);
        let Draw::Case(input, _) = &draw else { return Ok(draw) };
        let planted = input.case().and_then(|case| plant_constant(entropy, case, &self.constants));
        Ok(edited(generator, planted))
    }

    fn share(&self) -> f64 {
        3.0
    }
}
