//! New cases from the description.

use anyhow::Result;
use arbitrary::Unstructured;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::listed::EveryInput;
use super::{Draw, Obstruction, Origin, Source, Turn, generate};
use crate::engine::{Footprint, Input, Judgement};
use crate::input::description::TOP;
use crate::input::generate::{Aim, Axis, Bounds, Entropy, Generator, Scale};

/// What a person would try: five to ten small values, and then more of them or larger ones.
pub struct ByHand<'a> {
    generator: &'a Generator,
    kind: HandMade,
    turns: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HandMade {
    Small,
    Longer,
    LargerNumbers,
}

impl<'a> ByHand<'a> {
    pub fn new(generator: &'a Generator, kind: HandMade) -> Self {
        Self { generator, kind, turns: 0 }
    }
}

impl Source for ByHand<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let entropy = &mut Entropy::seeded(turn.seed);
        let length = entropy.between(5, 18).min(10) as u64;
        let magnitude =
            if self.turns > 8 && entropy.one_in(3) { entropy.pick(&[3, 5, 20, 100]) } else { 10 };
        let (length, magnitude) = match (self.kind, self.turns) {
            // The first grow, so that a reference is timed before it meets a case that it may hang on.
            (HandMade::Small, 0) => (3, 3),
            (HandMade::Small, 1) => (7, magnitude),
            (HandMade::Small, _) => (length, magnitude),
            (HandMade::Longer, _) => (entropy.between(20, 200) as u64, magnitude),
            (HandMade::LargerNumbers, _) => (length, self.generator.greatest(Bounds::Number)),
        };
        self.turns += 1;
        let mut scale = plain_scale(self.generator, entropy, length, magnitude, turn);
        if self.turns <= 8 {
            scale.aim = Aim::Caps;
        }
        Ok(generate(self.generator, entropy, &scale, turn, None))
    }

    /// When few runs fit, most go here. When many do, these cases soon have little more to show.
    fn share(&self) -> f64 {
        let (lasting, at_first) = if self.is_essential() { (3.0, 100.0) } else { (0.5, 10.0) };
        lasting + at_first / (1.0 + self.turns as f64 / 30.0)
    }

    fn is_essential(&self) -> bool {
        self.kind == HandMade::Small
    }
}

/// Lengths of about `length`, and numbers up to about `magnitude`.
pub fn plain_scale(
    generator: &Generator,
    entropy: &mut Entropy,
    length: u64,
    magnitude: u64,
    turn: &Turn,
) -> Scale {
    const VALUES_PER_ELEMENT: u64 = 10;
    let values = generator.least_values + VALUES_PER_ELEMENT * length;
    let bound = answerable(generator, entropy, Footprint { values, length, magnitude }, turn);
    let variables = &generator.description.syntax().variables;
    let is_lone = |var: usize| variables[var].rank == 0 && variables[var].block == TOP;
    let mut is_first_length = true;
    let caps = generator.caps(|axis, bounds| match (bounds, axis) {
        (Bounds::Tests, _) => 1 + entropy.up_to(2),
        (Bounds::Length, _) if std::mem::take(&mut is_first_length) => bound.length,
        (Bounds::Length, _) => bound.length - entropy.up_to(bound.length * 2 / 3),
        // A number that stands alone is drawn at its cap, and is often a total of the others.
        (Bounds::Number, Axis::Magnitude(var)) if is_lone(var) => {
            1 + entropy.up_to(bound.magnitude.saturating_mul(2))
        }
        (Bounds::Number, _) => bound.magnitude,
    });
    let is_plain = length < 5 || !entropy.one_in(4);
    let aim = if is_plain { Aim::Caps } else { entropy.pick(&[Aim::Uniform, Aim::Largest]) };
    Scale { caps: Some(caps), ..Scale::new(bound.values, aim) }
}

/// One class of sizes, in every shape.
pub struct SizeClass<'a> {
    generator: &'a Generator,
    class: usize,
    /// The most that a case of this class can be.
    bound: Footprint,
}

impl<'a> SizeClass<'a> {
    pub fn new(generator: &'a Generator, class: usize) -> Self {
        let bound = Footprint {
            values: generator.classes[class],
            length: generator.greatest(Bounds::Length),
            magnitude: generator.greatest(Bounds::Number),
        };
        Self { generator, class, bound }
    }

    fn is_largest(&self) -> bool {
        self.class + 1 == self.generator.classes.len()
    }
}

impl Source for SizeClass<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let (generator, entropy) = (self.generator, &mut Entropy::seeded(!turn.seed));
        let mut scale = generator.scale(entropy, self.class);
        // Some cases stay beyond the reference, to test the solution alone.
        let stays = !turn.needs_answer && entropy.one_in(if self.is_largest() { 2 } else { 4 });
        let bound =
            if stays { self.bound } else { answerable(generator, entropy, self.bound, turn) };
        if bound != self.bound {
            scale = scale_within(generator, bound, scale.aim);
        }
        let origin = Origin { seed: turn.seed, values: self.bound.values, aim: scale.aim };
        let origin = (!self.is_largest()).then_some(origin);
        Ok(generate(generator, &mut Entropy::seeded(turn.seed), &scale, turn, origin))
    }

    fn share(&self) -> f64 {
        let classes = self.generator.classes.len() as f64;
        let is_tiny = self.bound.values < self.generator.least_values + 5;
        match (self.is_largest(), is_tiny) {
            (true, _) => 9.0,
            // The listing covers these.
            (false, true) => 0.5,
            (false, false) => (16.0 / classes).min(3.0),
        }
    }

    fn values(&self) -> u64 {
        self.bound.values
    }
}

fn scale_within(generator: &Generator, bound: Footprint, aim: Aim) -> Scale {
    let caps = generator.caps(|_, bounds| match bounds {
        Bounds::Number => bound.magnitude,
        Bounds::Length => bound.length,
        Bounds::Tests => u64::MAX,
    });
    Scale { caps: Some(caps), ..Scale::new(bound.values, aim) }
}

/// Any shape within a bound, or within as much of it as the reference may well answer.
pub fn answerable_scale(
    generator: &Generator,
    entropy: &mut Entropy,
    bound: Footprint,
    turn: &Turn,
) -> Scale {
    scale_within(generator, answerable(generator, entropy, bound, turn), Aim::Varied)
}

/// Lowers a bound until the reference may well answer. Which of lengths and magnitudes gives way
/// is left to chance, so that long cases of small numbers come up as well as the reverse.
fn answerable(
    generator: &Generator,
    entropy: &mut Entropy,
    mut bound: Footprint,
    turn: &Turn,
) -> Footprint {
    const LEAST: u64 = 2;
    let (is_beyond, least_values) = (turn.is_beyond, generator.least_values);
    let lower = |size: u64| if size > 1000 { size / 2 } else { size - size.div_ceil(6) };
    let prefers_length = entropy.one_in(2);
    while is_beyond(bound) {
        let spare_values = bound.values.saturating_sub(least_values);
        let can_shorten = spare_values > LEAST || bound.length > LEAST;
        let magnitude_helps = !is_beyond(Footprint { magnitude: LEAST, ..bound });
        let length_helps =
            !is_beyond(Footprint { values: least_values + LEAST, length: LEAST, ..bound });
        let lowers_magnitude = !can_shorten || !length_helps || (magnitude_helps && prefers_length);
        if bound.magnitude > LEAST && lowers_magnitude {
            // Each timeout halves the digits in question, or better.
            let digits = u64::from(bound.magnitude.ilog2());
            let digits = entropy.up_to(digits).min(entropy.up_to(digits));
            bound.magnitude =
                ((1 << digits) + entropy.up_to(1 << digits)).clamp(LEAST, bound.magnitude - 1);
        } else if bound.length > spare_values.max(LEAST) {
            bound.length = lower(bound.length);
        } else if can_shorten {
            bound.values = least_values + lower(spare_values);
        } else {
            break;
        }
    }
    bound
}

/// Cases of any size, most of them small, and then every input once those run out.
pub struct AnySize<'a> {
    generator: &'a Generator,
    rng: Xoshiro256PlusPlus,
    /// Draws since the last one that gave a new case.
    misses: u32,
    all_misses: u32,
    listing: Option<EveryInput<'a>>,
}

impl<'a> AnySize<'a> {
    pub fn new(generator: &'a Generator, seed: u64) -> Self {
        Self {
            generator,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            misses: 0,
            all_misses: 0,
            listing: None,
        }
    }
}

impl Source for AnySize<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        const FEW_MISSES: u32 = 32;
        const MOST_MISSES: u32 = 200;
        let (generator, misses) = (self.generator, self.misses);
        self.misses += 1;
        self.all_misses += u32::from(misses > 0);
        if misses > MOST_MISSES && misses % 2 == 1 {
            return self.listing.get_or_insert_with(|| EveryInput::new(generator)).next(turn);
        }
        // As the tiniest cases run out, those just above take their place.
        if misses == 1 && self.all_misses > FEW_MISSES {
            let entropy = &mut Entropy::seeded(turn.seed);
            let scale = Scale::new(generator.least_values + 24 + entropy.up_to(40), Aim::Largest);
            return Ok(generate(generator, entropy, &scale, turn, None));
        }
        let bytes: [u8; 32] = self.rng.random();
        Ok(match generator.any(Unstructured::new(&bytes)) {
            Ok(case) => Draw::Case(Input::parsed(case, generator), None),
            Err(discard) => Draw::Discarded(Obstruction::Condition(discard)),
        })
    }

    fn learn(&mut self, _: &Input, _: Option<Origin>, _: &Judgement) {
        if self.listing.is_none() {
            self.misses = 0;
        }
    }

    fn share(&self) -> f64 {
        1.0
    }

    fn is_essential(&self) -> bool {
        true
    }
}
