//! Programs that only say what they would print, and move a clock by what they would take.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::engine::compare::Comparison;
use crate::engine::*;

/// What a program does with a list.
pub enum Deed {
    Prints(i64),
    Crashes,
    IsSilent,
}

pub type Behaviour = fn(&[i64]) -> Deed;

#[derive(Clone, Copy)]
pub struct Fake {
    /// The seconds that any run takes, and by what factor that may be exceeded.
    pub start_up: (f64, f64),
    /// The seconds that a list takes on top.
    pub work: fn(&[i64]) -> f64,
    pub deed: Behaviour,
}

/// The problem is to add up a list.
pub fn sum(list: &[i64]) -> Deed {
    Deed::Prints(list.iter().sum())
}

pub const RIGHT: Fake = Fake { start_up: (0.001, 1.0), work: |_| 0.0, deed: sum };

pub struct World {
    pub reference: Fake,
    /// Refuses the lists that it crashes on.
    pub validator: Option<Fake>,
    /// How many times longer than its CPU time a run takes on the clock.
    pub load: u32,
    nanoseconds: AtomicU64,
    noise: Mutex<Xoshiro256PlusPlus>,
    /// The lists that the reference has answered rightly, and those that the solution has run on.
    pub answered: Mutex<BTreeSet<Vec<i64>>>,
    pub run: Mutex<BTreeSet<Vec<i64>>>,
}

impl World {
    pub fn new(reference: Fake, validator: Option<Fake>, seed: u64) -> Self {
        let (nanoseconds, answered, run) = Default::default();
        let noise = Mutex::new(Xoshiro256PlusPlus::seed_from_u64(seed));
        Self { reference, validator, load: 1, nanoseconds, noise, answered, run }
    }

    /// What a program does, unless it takes longer than `limit`, and how long that took.
    pub fn execute(&self, fake: Fake, list: &[i64], limit: Duration) -> (Option<Deed>, Duration) {
        let (least, spread) = fake.start_up;
        // Most starts are near the least, and a few are far slower.
        let start_up = least * spread.powf(locked(&self.noise).random::<f64>().powi(3));
        let seconds = start_up + (fake.work)(list);
        let took = Duration::from_secs_f64(seconds.min(limit.as_secs_f64()));
        self.nanoseconds.fetch_add((took * self.load).as_nanos() as u64, Relaxed);
        ((seconds <= limit.as_secs_f64()).then(|| (fake.deed)(list)), took)
    }

    pub fn solution(&self, fake: Fake) -> Box<dyn Solver + '_> {
        Box::new(Actor { world: self, fake, is_reference: false })
    }
}

impl Clock for World {
    /// The engine's own work takes time too, or a search with nothing left to try would never end.
    fn now(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.fetch_add(20_000, Relaxed))
    }
}

impl Setup for World {
    fn reference(&self, index: usize) -> Option<Box<dyn Solver + '_>> {
        let actor = Actor { world: self, fake: self.reference, is_reference: true };
        (index == 0).then_some(Box::new(actor))
    }

    fn check(&self) -> Option<Box<dyn Check + '_>> {
        Some(Box::new(Comparison::default()))
    }

    fn checks_answers(&self) -> bool {
        true
    }

    fn validator(&self) -> Option<Box<dyn Validator + '_>> {
        Some(Box::new(Actor { world: self, fake: self.validator?, is_reference: false }))
    }
}

struct Actor<'a> {
    world: &'a World,
    fake: Fake,
    is_reference: bool,
}

fn list(input: &Input) -> Vec<i64> {
    input.case().map_or(Vec::new(), |case| case.ints("A").to_vec())
}

impl Solver for Actor<'_> {
    fn name(&self) -> String {
        "fake".to_owned()
    }

    fn time_limit(&self) -> Duration {
        Duration::from_secs(5)
    }

    fn run(&mut self, input: &Input, request: Request) -> Result<Outcome> {
        let list = list(input);
        let (deed, time) = self.world.execute(self.fake, &list, request.time);
        let (ending, stdout) = match deed {
            Some(Deed::Prints(number)) => (Ending::Success, number.to_string().into()),
            Some(Deed::IsSilent) => (Ending::Success, Vec::new()),
            Some(Deed::Crashes) => (Ending::Exit(1), Vec::new()),
            None => (Ending::TimeLimit, Vec::new()),
        };
        if !self.is_reference {
            locked(&self.world.run).insert(list);
        } else if matches!(deed, Some(Deed::Prints(number)) if number == list.iter().sum::<i64>()) {
            locked(&self.world.answered).insert(list);
        }
        let cold = request.start == Start::Cold;
        let queued = time * (self.world.load - 1);
        Ok(Outcome { stdout, time, queued, cold, ..Outcome::of(ending) })
    }
}

impl Validator for Actor<'_> {
    fn objection(&mut self, input: &Input, _: Start) -> Result<Option<String>> {
        let (deed, _) = self.world.execute(self.fake, &list(input), Duration::from_secs(30));
        Ok(matches!(deed, Some(Deed::Crashes)).then(|| "too long".to_owned()))
    }
}
