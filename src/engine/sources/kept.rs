//! Small changes to the earlier cases that stood out.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use anyhow::Result;
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::{Draw, Origin, Scrutiny, Source, Turn, edited};
use crate::engine::{Input, Judgement, Outcome, Unjudged};
use crate::input::edit::{Dimension, Hints, mutate};
use crate::input::generate::{Entropy, Generator};

/// One change among more values than this seldom matters.
const MOST_VALUES: u64 = 2000;

/// A count can cost time even where no values follow it.
fn bulk(input: &Input) -> u64 {
    input.size().max(input.footprint().length / 8)
}

pub struct Kept<'a> {
    generator: &'a Generator,
    dimensions: Vec<Dimension>,
    constants: Vec<i64>,
    shelves: BTreeMap<Merit, Shelf>,
    features: HashSet<u32>,
    answers: AnswerCounts,
    /// Above zero while more than one case in five is refused.
    refusal_balance: i64,
}

/// Why a case is kept. Each reason gets the same number of turns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    NewCode,
    RareAnswer,
    /// By a validator or a reference that refuses many.
    Accepted,
}

/// The latest cases of one merit, each in a slot that it takes over from an earlier one.
type Shelf = BTreeMap<u64, (Input, Vec<[i64; 2]>)>;

/// Tells rare answers from common ones, where there are few different answers.
#[derive(Default)]
struct AnswerCounts {
    counts: HashMap<u64, u64>,
    total: u64,
    commonest: u64,
}

impl AnswerCounts {
    /// Counts an answer, and says whether it is one of a minority.
    fn is_rare(&mut self, answer: &[u8]) -> bool {
        const MOST_ANSWERS: usize = 1024;
        let key = FixedState::default().hash_one(answer);
        let mut count = 1;
        if self.counts.len() < MOST_ANSWERS || self.counts.contains_key(&key) {
            count = *self.counts.entry(key).and_modify(|count| *count += 1).or_insert(1);
        }
        (self.total, self.commonest) = (self.total + 1, self.commonest.max(count));
        2 * self.commonest > self.total && 8 * count < self.total
    }
}

impl<'a> Kept<'a> {
    pub fn new(generator: &'a Generator, constants: Vec<i64>) -> Self {
        let dimensions = Dimension::all(generator.description.syntax(), &generator.plan);
        let (shelves, features, answers) = Default::default();
        Self { generator, dimensions, constants, shelves, features, answers, refusal_balance: 0 }
    }

    fn keep(&mut self, merit: Merit, slot: u64, input: &Input, outcome: &Outcome) {
        let compared = outcome.trace.as_ref().map(|trace| trace.comparisons.clone());
        let shelf = self.shelves.entry(merit).or_default();
        shelf.insert(slot, (input.clone(), compared.unwrap_or_default()));
    }
}

impl Source for Kept<'_> {
    fn next(&mut self, turn: &Turn) -> Result<Draw> {
        let entropy = &mut Entropy::seeded(turn.seed);
        let is_open =
            |(merit, _): &(&Merit, &Shelf)| **merit != Merit::Accepted || self.refusal_balance > 0;
        let shelves: Vec<&Shelf> =
            self.shelves.iter().filter(is_open).map(|(_, shelf)| shelf).collect();
        let mut child = || {
            let shelf = shelves.get(entropy.below(shelves.len()))?;
            // The large ones would take all the time.
            let drawn = [(); 2].map(|()| shelf.values().nth(entropy.below(shelf.len())));
            let (parent, comparisons) =
                drawn.into_iter().flatten().min_by_key(|kept| bulk(&kept.0))?;
            let hints = Hints { constants: &self.constants, comparisons };
            mutate(entropy, &self.dimensions, parent.case()?, hints)
        };
        Ok(edited(self.generator, child()))
    }

    fn learn(&mut self, input: &Input, _: Option<Origin>, judgement: &Judgement) {
        const SLOTS_FOR_NEW_CODE: u64 = 32;
        if judgement.is_refusal() {
            self.refusal_balance += 4;
        }
        let Some(outcome) = judgement.outcome() else { return };
        let is_unanswered = matches!(judgement, Judgement::NotJudged(Unjudged::TooSlow, _));
        if !judgement.ran_cleanly() || is_unanswered || bulk(input) > MOST_VALUES {
            return;
        }
        self.refusal_balance -= 1;
        if self.refusal_balance > -64 {
            self.keep(Merit::Accepted, input.size().isqrt(), input, outcome);
        }
        if self.answers.is_rare(&outcome.stdout) {
            self.keep(Merit::RareAnswer, input.size().isqrt(), input, outcome);
        }
        let known = self.features.len();
        self.features.extend(outcome.trace.iter().flat_map(|trace| &trace.features));
        if self.features.len() > known {
            self.keep(Merit::NewCode, known as u64 % SLOTS_FOR_NEW_CODE, input, outcome);
        }
    }

    fn share(&self) -> f64 {
        5.0
    }

    fn scrutiny(&self) -> Scrutiny {
        Scrutiny::Traced
    }
}
