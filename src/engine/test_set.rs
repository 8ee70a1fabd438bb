//! A fixed set of distinct cases that depends on the description and the seed alone.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use arbitrary::Unstructured;
use foldhash::HashSet;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::search::{all_refused, ensure_seed_is_used};
use super::sources::{Draw, Obstruction, Source, Turn, plain_scale};
use super::{Engine, Input, Judge, Start};
use crate::input::description::MAX_VALUES;
use crate::input::generate::{Aim, Entropy, Generator, Listing, Scale};

/// How long to go without a single valid case before giving up.
const HOPELESS: Duration = Duration::from_secs(2);
/// The largest cases together get about this many values, and so do the middle-sized.
const LARGE_VALUES: u64 = 8_000_000;
/// After this many repeats in a row, the problem is taken to have no more inputs.
const MOST_REPEATS: usize = 2000;

/// Which sizes a set has.
#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    /// Of every five cases, one is from the smallest there are, two are small, one is of any size
    /// and one is as large as can be; so the first few are a fair set too.
    Mixed,
    Largest,
    /// Such as the reference is likely to answer.
    Answerable,
}

pub struct TestSet<'a> {
    own: Option<&'a Generator>,
    theirs: Vec<Box<dyn Source + 'a>>,
    rng: Xoshiro256PlusPlus,
    listing: Option<Listing<'a>>,
    seen: HashSet<u64>,
    /// Values spent on cases of any size, and on the largest.
    spent: [u64; 2],
    pub sizes: Sizes,
    /// Whether the limit on values kept some case smaller than the description allows.
    pub capped: bool,
    /// The condition that kept one of the largest cases far smaller.
    pub held_back_by: Option<String>,
}

impl<'a> TestSet<'a> {
    /// `own` is the description's generator, unless only the user's are wanted.
    pub fn new(engine: &'a Engine<'a>, own: Option<&'a Generator>, seed: u64) -> Self {
        Self {
            own,
            theirs: engine.setup.generators(),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            listing: own.map(Listing::new),
            seen: HashSet::default(),
            spent: [0; 2],
            sizes: Sizes::Mixed,
            capped: false,
            held_back_by: None,
        }
    }

    pub fn can_generate(&self) -> bool {
        self.own.is_some() || !self.theirs.is_empty()
    }

    /// The next case, unless the problem has no more.
    pub fn next(&mut self, judge: &mut Judge) -> Result<Option<Input>> {
        ensure!(self.can_generate(), "there is no input.spec and no generator");
        let engine = judge.engine;
        let (began, mut repeats) = (engine.clock.now(), 0);
        for attempt in 0.. {
            let refusal = match self.draw(engine, attempt)? {
                Draw::Case(input, _) if !self.seen.contains(&input.identity()) => {
                    let Some(objection) = judge.objection(&input, Start::Warm)? else {
                        self.seen.insert(input.identity());
                        return Ok(Some(input));
                    };
                    Some(all_refused(&objection))
                }
                Draw::Discarded(obstruction) => Some(obstruction.into_error(engine.generator)),
                _ => {
                    repeats += 1;
                    None
                }
            };
            // The clock decides only when to give up, never which case comes next.
            let elapsed = engine.clock.now() - began;
            match refusal {
                _ if engine.clock.is_interrupted() => bail!("interrupted"),
                Some(error) if elapsed > HOPELESS && self.seen.is_empty() => return Err(error),
                _ if repeats > MOST_REPEATS || (attempt > 20 && elapsed > 2 * HOPELESS) => break,
                _ => {}
            }
        }
        if self.own.is_none() {
            ensure_seed_is_used(self.seen.len())?;
        }
        Ok(None)
    }

    fn draw(&mut self, engine: &Engine, attempt: usize) -> Result<Draw> {
        let (index, theirs) = (self.seen.len(), self.theirs.len());
        let is_their_turn =
            theirs > 0 && index % 3 == 2 && self.sizes == Sizes::Mixed && attempt == 0;
        match self.own.filter(|_| !is_their_turn) {
            Some(generator) => Ok(self.generate(engine, generator, index, attempt)),
            None => self.theirs[(index + attempt) % theirs].next(&Turn::new(self.rng.next_u64())),
        }
    }

    fn generate(
        &mut self,
        engine: &Engine,
        generator: &Generator,
        index: usize,
        attempt: usize,
    ) -> Draw {
        const LISTED: usize = 10;
        const LISTING_STEPS: usize = 10_000;
        let mut bytes = [0; 32];
        self.rng.fill_bytes(&mut bytes);
        let entropy = &mut Entropy::new(Unstructured::new(&bytes));
        let last = generator.classes.len() - 1;
        let (scale, account) = match (index % 5, attempt) {
            _ if self.sizes == Sizes::Largest => (Scale::new(MAX_VALUES, Aim::Largest), None),
            _ if self.sizes == Sizes::Answerable => {
                let turn =
                    Turn { is_beyond: &|size| engine.history().is_beyond(size), ..Turn::new(0) };
                let length = entropy.between(5, 10) as u64;
                (plain_scale(generator, entropy, length, 20, &turn), None)
            }
            (1, 0)
                if index < 5 * LISTED
                    && let Some(case) =
                        self.listing.iter_mut().flatten().take(LISTING_STEPS).flatten().next() =>
            {
                return Draw::Case(Input::parsed(case, generator), None);
            }
            (3, 0) if self.spent[0] < LARGE_VALUES => {
                let class = entropy.below(last + 1);
                (generator.scale(entropy, class), Some(0))
            }
            (4, 0) if index < 10 => (Scale::new(MAX_VALUES, Aim::Largest), Some(1)),
            (4, 0) if self.spent[1] < LARGE_VALUES => (generator.scale(entropy, last), Some(1)),
            _ => {
                let cost = |values: u64| values.max(16).saturating_mul(values.isqrt().isqrt());
                (generator.weighted_scale(entropy, cost), None)
            }
        };
        match generator.generate_until(entropy, &scale, &|| engine.clock.is_interrupted()) {
            Ok(generated) => {
                self.capped |= generated.capped;
                if let Some(span) = generated.held_back_by.filter(|_| scale.aim == Aim::Largest) {
                    self.held_back_by = Some(generator.description.syntax().text(&span).to_owned());
                }
                account
                    .into_iter()
                    .for_each(|account| self.spent[account] += generated.case.size() as u64);
                Draw::Case(Input::parsed(generated.case, generator), None)
            }
            Err(discard) => Draw::Discarded(Obstruction::Condition(discard)),
        }
    }
}
