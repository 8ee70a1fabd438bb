//! Tries the reference on other cases, to learn whether what it did on one is typical.

use std::time::Duration;

use anyhow::Result;

use super::Doubt;
use crate::engine::{
    Answer, Ask, Footprint, Input, Judge, Judgement, Solver, Start, Terms, Unjudged,
};
use crate::input::case::Case;
use crate::input::generate::{Aim, Bounds, Entropy, Generator, Measure, Scale};

/// Less than this, beyond a reference's fixed cost, is no time at all.
const AT_ONCE: Duration = Duration::from_millis(40);

/// Sizes a quarter apart, so that one is just short of where `1 << n` or `n!` overflows. The
/// likeliest come first, since a slow reference leaves time for few.
const SIZES: [u64; 12] = [30, 58, 12, 24, 90, 46, 19, 37, 72, 15, 112, 10];
const TINY: u64 = 4;
const TIME_FOR_SIZES: Duration = Duration::from_secs(1);

/// A guarantee or a slip makes a reference crash on many cases, so only a long run of them tells.
const CRASHES: u64 = 12;
const TIMEOUTS: u64 = 3;

/// Numbers up to this are seldom equal by chance, and no trouble for a brute force.
const MODEST: u64 = 20;

#[derive(PartialEq)]
enum Reaction {
    Quick,
    /// With the size of such a case.
    Slow(Footprint),
    Crashes,
    /// No valid case of that size came out.
    Unknown,
}

impl Judge<'_> {
    /// Whether the reference's crash on `input` tells against the input, and is no limit on its size.
    pub(super) fn refuses_for_content(
        &mut self,
        solution: &mut dyn Solver,
        input: &Input,
    ) -> Result<bool> {
        if self.engine.history().has_passed(input.footprint()) {
            return Ok(true);
        }
        let (Some(generator), Some(case)) = (self.engine.generator, input.case()) else {
            return Ok(false);
        };
        let quick = self.quick(Duration::from_millis(300));
        if self.react(generator, quick, |turn| varied_like(generator, case, turn))?
            == Reaction::Quick
        {
            return Ok(true);
        }
        // Shrinking may have been cut short of the tiny cases on which both crash.
        let tiny = Scale { values: generator.least_values + 2, ..like(generator, case, MODEST) };
        Ok(self.shared_crashes(solution, generator, tiny) > 0)
    }

    /// Whether both programs crash on most cases of the size of `input`, and not on purpose.
    pub(super) fn both_mostly_crash(
        &mut self,
        solution: &mut dyn Solver,
        input: &Input,
    ) -> Result<bool> {
        let (Some(generator), Some(case)) = (self.engine.generator, input.case()) else {
            return Ok(false);
        };
        // A reference that asserts the guarantee answers only inputs that keep it.
        let is_accident =
            |(_, how, _): (Input, String, u64)| !how.to_ascii_lowercase().contains("assert");
        Ok(self.engine.refusals().is_some_and(is_accident)
            && 3 * self.shared_crashes(solution, generator, like(generator, case, MODEST))
                >= 2 * CRASHES)
    }

    /// On how many of `CRASHES` cases both programs crash.
    fn shared_crashes(
        &mut self,
        solution: &mut dyn Solver,
        generator: &Generator,
        scale: Scale,
    ) -> u64 {
        let (scale, mut crashes) = (Scale { aim: Aim::Largest, ..scale }, 0);
        let terms = Terms::new(Start::Warm, Ask::Within(AT_ONCE));
        for seed in 0..CRASHES {
            let Ok(made) = generator.generate(&mut Entropy::seeded(seed), &scale) else { continue };
            let input = Input::parsed(made.case, generator);
            crashes += u64::from(match self.judge(solution, &input, terms) {
                Ok(Judgement::Fails(finding)) => finding.answer.refusal().is_some(),
                // The solution is left out once it is known to crash where the reference does.
                judgement => {
                    matches!(judgement, Ok(Judgement::NotJudged(Unjudged::Refused(_), None)))
                }
            });
        }
        crashes
    }

    /// The doubt about an answer that took `effort`, if a smaller size is too much for the reference.
    pub fn too_quick(&mut self, input: &Input, effort: Duration) -> Result<Option<Doubt>> {
        let (engine, footprint) = (self.engine, input.footprint());
        let quick = self.quick(effort);
        let (Some(generator), Some(case)) = (engine.generator, input.case()) else {
            let history = engine.history();
            let mut timeouts = history.walls.iter().filter(|wall| wall.outlasted >= 3 * quick);
            let is_past = timeouts.any(|wall| wall.footprint.is_within(footprint));
            return Ok(is_past.then_some(Doubt::TooQuick));
        };
        let largest = footprint.values.max(footprint.length).max(footprint.magnitude);
        let began = engine.clock.now();
        for (tried, size) in SIZES.into_iter().filter(|&size| size < largest).enumerate() {
            if tried >= 2 && engine.clock.now() - began > TIME_FOR_SIZES {
                break;
            }
            let reaction =
                self.react(generator, quick, |turn| up_to(generator, case, size, turn))?;
            if matches!(reaction, Reaction::Quick | Reaction::Unknown) {
                continue;
            }
            // A reference that is no quicker on tiny cases is slow for some other cause than size.
            if self.react(generator, quick, |turn| up_to(generator, case, TINY, turn))?
                != Reaction::Quick
            {
                return Ok(None);
            }
            // If others of this size are not quick either, it was luck, as it often is in a search.
            if self.react(generator, quick, |turn| varied_like(generator, case, turn))?
                != Reaction::Quick
            {
                return Ok(None);
            }
            let Reaction::Slow(from) = reaction else { return Ok(Some(Doubt::TooQuick)) };
            // Where the case has more values than those, it is their number that is too much.
            let magnitude = if from.values < footprint.values { 0 } else { from.magnitude };
            let doubt = Doubt::PastItsLimit { slow_at: size };
            engine.history().note_doubt(Footprint { magnitude, ..from }, &doubt);
            return Ok(Some(doubt));
        }
        Ok(None)
    }

    /// The most that an answer may take and be about as quick as one that took `effort`.
    fn quick(&self, effort: Duration) -> Duration {
        let fixed = self.engine.history().fixed.iter().flatten().map(|fixed| fixed.cpu).max();
        2 * effort + AT_ONCE + fixed.unwrap_or_default()
    }

    /// How the reference takes to cases of one kind. One quick answer settles it.
    fn react(
        &mut self,
        generator: &Generator,
        quick: Duration,
        scale: impl Fn(u64) -> Scale,
    ) -> Result<Reaction> {
        let (mut slow, mut crashes) = (0, 0);
        for turn in 0..2 * CRASHES {
            let Ok(made) = generator.generate(&mut Entropy::seeded(turn), &scale(turn)) else {
                continue;
            };
            let input = Input::parsed(made.case, generator);
            // A validator that fails on a probe says nothing about the failure in hand.
            if !matches!(self.objection(&input, Start::Warm), Ok(None)) {
                continue;
            }
            match self.answer(&input, 3 * quick, Start::Warm)? {
                Answer::Computed(_, effort) if effort <= quick => {
                    return Ok(Reaction::Quick);
                }
                Answer::Missing(Unjudged::Refused(_)) => crashes += 1,
                _ => slow += 1,
            }
            if slow == TIMEOUTS {
                return Ok(Reaction::Slow(input.footprint()));
            } else if crashes == CRASHES {
                return Ok(Reaction::Crashes);
            }
        }
        Ok(Reaction::Unknown)
    }
}

/// A case with the lengths of `case`, and numbers as large as its own or as `magnitude`.
fn like(generator: &Generator, case: &Case, magnitude: u64) -> Scale {
    let own = Measure::of(case, generator.axes().map(|(axis, _)| axis));
    let cap =
        |axis, bounds| if bounds == Bounds::Number { own[axis].max(magnitude) } else { own[axis] };
    Scale {
        values: case.size() as u64,
        aim: Aim::Caps,
        caps: Some(generator.caps(cap)),
        temper: None,
    }
}

/// Every other one has larger numbers, to get past a slip that only equal values meet.
fn varied_like(generator: &Generator, case: &Case, turn: u64) -> Scale {
    like(generator, case, turn % 2 * case.size() as u64)
}

/// Likewise, but with no length or number above `size`.
fn up_to(generator: &Generator, case: &Case, size: u64, turn: u64) -> Scale {
    let mut scale = varied_like(generator, case, turn);
    scale.values = scale.values.min(generator.least_values + size - 1);
    if let Some(caps) = &mut scale.caps {
        generator.axes().for_each(|(axis, _)| caps[axis] = caps[axis].min(size));
    }
    scale
}
