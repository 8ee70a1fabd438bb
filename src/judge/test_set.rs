//! A fixed set of distinct cases that depends on the description and the seed alone.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use arbitrary::Unstructured;
use foldhash::HashSet;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::control::interrupt;
use crate::input::description::MAX_VALUES;
use crate::input::generate::{Aim, Discard, Entropy, Generator, Listing, Scale};
use crate::referee::{Input, Referee, Warmth, all_refused, ignores_seed};

/// How long to go without a single valid case before giving up.
pub const HOPELESS: Duration = Duration::from_secs(2);
/// The largest cases together get about this many values, and so do the middle-sized.
const LARGE_VALUES: u64 = 8_000_000;
/// After this many repeats in a row, the problem is taken to have no more inputs.
const MOST_REPEATS: usize = 2000;

/// Of every five cases, one is from the smallest there are, two are small, one is of any size and
/// one is as large as can be; so the first few are a fair set too.
pub struct TestSet<'a> {
    rng: Xoshiro256PlusPlus,
    listing: Option<Listing<'a>>,
    seen: HashSet<blake3::Hash>,
    /// Values spent on cases of any size, and on the largest.
    spent: [u64; 2],
    /// Every case is to be the largest.
    pub only_largest: bool,
    /// Whether the limit on values kept some case smaller than the description allows.
    pub capped: bool,
}

impl<'a> TestSet<'a> {
    pub fn new(referee: &Referee<'a>, seed: u64) -> Self {
        let listing = referee.task.own_generator().map(Listing::new);
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            listing,
            seen: HashSet::default(),
            spent: [0; 2],
            only_largest: false,
            capped: false,
        }
    }

    /// The next case, unless the problem has no more.
    pub fn next(&mut self, referee: &mut Referee) -> Result<Option<Input>> {
        let (start, mut repeats) = (Instant::now(), 0);
        for attempt in 0.. {
            let refusal = match self.draw(referee, attempt)? {
                Ok(input) if self.seen.contains(&blake3::hash(&input.text)) => {
                    repeats += 1;
                    None
                }
                Ok(input) => match referee.objection(&input.text, Warmth::Warm)? {
                    None => {
                        self.seen.insert(blake3::hash(&input.text));
                        return Ok(Some(input));
                    }
                    Some(objection) => Some(all_refused(&objection)),
                },
                Err(error) => Some(error),
            };
            // The clock decides only when to give up, never which case comes next.
            match refusal {
                _ if interrupt::is_requested() => bail!("interrupted"),
                Some(error) if start.elapsed() > HOPELESS && self.seen.is_empty() => {
                    return Err(error);
                }
                _ if repeats > MOST_REPEATS || (attempt > 20 && start.elapsed() > 2 * HOPELESS) => {
                    break;
                }
                _ => {}
            }
        }
        if let (1, [generator, ..], None) =
            (self.seen.len(), &referee.cast.generators[..], referee.task.own_generator())
        {
            bail!(ignores_seed(generator));
        }
        Ok(None)
    }

    /// The inner error is the reason for a discard.
    fn draw(&mut self, referee: &mut Referee, attempt: usize) -> Result<Result<Input>> {
        let (index, programs, task) =
            (self.seen.len(), referee.cast.generators.len(), referee.task);
        match task.own_generator() {
            Some(generator)
                if programs == 0 || index % 3 != 2 || self.only_largest || attempt > 0 =>
            {
                Ok(self
                    .generate(generator, index, attempt)
                    .map_err(|obstacle| generator.hopeless(obstacle).into()))
            }
            _ if programs == 0 => bail!("{} has no input.spec and no generator", task.name),
            _ => {
                let input = referee.generate((index + attempt) % programs, self.rng.next_u64())?;
                Ok(task
                    .check_conditions(&input.text)
                    .map(|()| input)
                    .map_err(|error| anyhow::anyhow!("no generated case meets --where: {error}")))
            }
        }
    }

    fn generate(
        &mut self,
        generator: &Generator,
        index: usize,
        attempt: usize,
    ) -> Result<Input, Discard> {
        const LISTED: usize = 10;
        const LISTING_STEPS: usize = 10_000;
        let mut bytes = [0; 32];
        self.rng.fill_bytes(&mut bytes);
        let entropy = &mut Entropy::new(Unstructured::new(&bytes));
        let last = generator.classes.len() - 1;
        let (scale, account) = match (index % 5, attempt) {
            _ if self.only_largest => (Scale::new(MAX_VALUES, Aim::Largest), None),
            (1, 0)
                if index < 5 * LISTED
                    && let Some(case) =
                        self.listing.iter_mut().flatten().take(LISTING_STEPS).flatten().next() =>
            {
                return Ok(case.into());
            }
            (3, 0) if self.spent[0] < LARGE_VALUES => {
                let class = entropy.below(last + 1);
                (generator.scale(entropy, class), Some(0))
            }
            (4, 0) if index < 10 => (Scale::new(MAX_VALUES, Aim::Largest), Some(1)),
            (4, 0) if self.spent[1] < LARGE_VALUES => (generator.scale(entropy, last), Some(1)),
            _ => (
                generator.weighted_scale(entropy, |values| {
                    values.max(16).saturating_mul(values.isqrt().isqrt())
                }),
                None,
            ),
        };
        let generated = generator.generate(entropy, &scale)?;
        self.capped |= generated.capped;
        account.into_iter().for_each(|account| self.spent[account] += generated.case.size() as u64);
        Ok(generated.case.into())
    }
}
