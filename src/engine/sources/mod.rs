//! Where cases come from.

mod aimed;
mod climb;
mod generated;
mod kept;
mod listed;
mod regrown;

use std::time::Duration;

use aimed::{Corners, LargestCases, SmallNumbers, WithConstants};
use anyhow::{Result, anyhow};
use climb::Climb;
pub use generated::plain_scale;
use generated::{AnySize, ByHand, HandMade, SizeClass};
use kept::Kept;
use listed::EveryInput;
use regrown::{Regrown, Scout};

use super::{Footprint, Input, Judgement};
use crate::input::case::Case;
use crate::input::generate::{Aim, Discard, Entropy, Generator, Listed, Scale};

/// Says what to try next. Each worker has its own.
pub trait Source {
    fn next(&mut self, turn: &Turn) -> Result<Draw>;

    /// Hears of each case that the worker has judged, from whichever source.
    fn learn(&mut self, _input: &Input, _origin: Option<Origin>, _judgement: &Judgement) {}

    /// Its claim on the time, beside the other sources.
    fn share(&self) -> f64;

    /// About how many values its cases have, if that is known.
    fn values(&self) -> u64 {
        0
    }

    /// Whether its cases are the ones that a reference can most be expected to answer.
    fn is_essential(&self) -> bool {
        false
    }

    /// If not, its cases are run for what they cost, and only some get the reference's time.
    fn needs_answers(&self) -> bool {
        true
    }

    /// Whether its next case is so promising that it should not wait for its turn.
    fn is_urgent(&self) -> bool {
        false
    }

    fn scrutiny(&self) -> Scrutiny {
        Scrutiny::Usual
    }
}

/// Which of a source's cases also run in the solution's checked build.
#[derive(Clone, Copy, PartialEq)]
pub enum Scrutiny {
    /// A small share.
    Usual,
    /// Besides those, the first few, even if they are costly.
    First,
    /// Most, for the sake of their traces.
    Traced,
}

/// What a source is told when its turn comes.
pub struct Turn<'a> {
    pub seed: u64,
    /// Whether the reference is unlikely to answer a case of this size.
    pub is_beyond: &'a dyn Fn(Footprint) -> bool,
    /// Whether a case that the reference does not answer would be of no use.
    pub needs_answer: bool,
    /// Whether making the case has taken too long.
    pub is_late: &'a dyn Fn() -> bool,
}

impl Turn<'_> {
    pub fn new(seed: u64) -> Self {
        Self { seed, is_beyond: &|_| false, needs_answer: false, is_late: &|| false }
    }
}

pub enum Draw {
    Case(Input, Option<Origin>),
    /// No case came out this time, for want of this.
    Discarded(Obstruction),
    /// Nothing for now.
    Nothing,
    /// Every input up to some size has been given.
    Listed(Listed),
}

/// What kept a source from making a case.
pub enum Obstruction {
    Condition(Discard),
    /// The user's generator printed a case that the added conditions rule out.
    Narrowing(String),
}

impl Obstruction {
    /// The error for a source that never gives a case.
    pub fn into_error(self, generator: Option<&Generator>) -> anyhow::Error {
        match (self, generator) {
            (Self::Condition(discard), Some(generator)) => generator.hopeless(discard).into(),
            (Self::Narrowing(why), _) => anyhow!("no generated case meets --where: {why}"),
            (Self::Condition(_), None) => anyhow!("found no case"),
        }
    }
}

/// What a case was generated from, so that it can be made again at another size.
#[derive(Clone, Copy)]
pub struct Origin {
    seed: u64,
    values: u64,
    aim: Aim,
}

/// Which of a description's sources a search uses.
#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    /// Only the user's generators.
    Theirs,
    /// Every source, each for its share of the time.
    ByTime,
    /// Sizes are drawn by lot, so that the cases depend on the seed alone.
    BySeed,
}

/// The sources of one `worker`. The `constants` are those in the programs' source.
pub fn of(
    generator: &Generator,
    strategy: Strategy,
    seed: u64,
    (worker, workers): (usize, usize),
    constants: Vec<i64>,
    time_limit: Duration,
) -> Vec<Box<dyn Source + '_>> {
    match strategy {
        Strategy::Theirs => Vec::new(),
        Strategy::BySeed => vec![Box::new(AnySize::new(generator, seed))],
        Strategy::ByTime => {
            let mut sources: Vec<Box<dyn Source>> = Vec::new();
            for kind in [HandMade::Small, HandMade::Longer, HandMade::LargerNumbers] {
                sources.push(Box::new(ByHand::new(generator, kind)));
            }
            for class in 0..generator.classes.len() {
                sources.push(Box::new(SizeClass::new(generator, class)));
            }
            sources.extend(SmallNumbers::all(generator).map(boxed));
            sources.extend(WithConstants::new(generator, &constants).map(boxed));
            sources.extend(Scout::new(generator).map(boxed));
            sources.push(boxed(Corners::new(generator, worker, workers)));
            sources.push(boxed(LargestCases::new(generator, worker)));
            sources.extend(Regrown::new(generator).map(boxed));
            sources.push(boxed(Climb::new(generator, time_limit)));
            sources.push(boxed(Kept::new(generator, constants)));
            sources
        }
    }
}

fn boxed<'a>(source: impl Source + 'a) -> Box<dyn Source + 'a> {
    Box::new(source)
}

/// The listing of every input. One worker is enough for it.
pub fn listing(generator: &Generator) -> Box<dyn Source + '_> {
    Box::new(EveryInput::new(generator))
}

/// An edit gives no case if it breaks a condition.
fn edited(generator: &Generator, case: Option<Case>) -> Draw {
    case.map_or(Draw::Nothing, |case| Draw::Case(Input::parsed(case, generator), None))
}

fn generate(
    generator: &Generator,
    entropy: &mut Entropy,
    scale: &Scale,
    turn: &Turn,
    origin: Option<Origin>,
) -> Draw {
    match generator.generate_until(entropy, scale, turn.is_late) {
        Ok(generated) => Draw::Case(Input::parsed(generated.case, generator), origin),
        Err(_) if (turn.is_late)() => Draw::Nothing,
        Err(discard) => Draw::Discarded(Obstruction::Condition(discard)),
    }
}
