//! Tries generated cases on the validator.

use std::cell::Cell;
use std::collections::BTreeSet;

use anyhow::Result;
use foldhash::HashSet;

use super::{Objection, Traced, nearby};
use crate::input::generate::{Aim, Entropy, Generated, Generator, Scale};
use crate::input::infer::sketch::Sketch;

const SMALL_CASES: usize = 160;
const MOST_SMALL_BYTES: usize = 1 << 20;
/// Large cases show bounds on totals. They go up to a few times the source's greatest number, or this.
pub const MOST_VALUES: u64 = 2_500_000;
const FEW_VALUES: u64 = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    /// Up to three of the smallest there are, until one is accepted.
    Least,
    Small,
    /// The same from the smallest up, until one is accepted. A small case is the likeliest to be valid.
    Growing,
    Large,
}

/// What the validator said of some cases.
#[derive(Default)]
pub struct Trial {
    pub accepted: Vec<Vec<u8>>,
    pub refused: Vec<(Vec<u8>, Objection)>,
}

pub struct Trials<'a> {
    pub validator: &'a mut dyn Traced,
    /// The numbers in its source, from the greatest down.
    pub constants: Vec<i128>,
    most_values: u64,
    entropy: Entropy<'static>,
}

impl Trial {
    pub fn count(&self) -> usize {
        self.accepted.len() + self.refused.len()
    }

    pub fn is_refused_by(&self, check: &str) -> bool {
        self.refused.iter().any(|(_, objection)| objection.check == check)
    }
}

impl<'a> Trials<'a> {
    pub fn new(validator: &'a mut dyn Traced) -> Self {
        let constants: BTreeSet<i128> = validator.constants().into_iter().map(i128::from).collect();
        let constants: Vec<i128> = constants.into_iter().rev().collect();
        let reachable =
            constants.iter().map(|&constant| constant as u64).find(|&it| it < MOST_VALUES);
        let most_values = (3 * reachable.unwrap_or(0)).clamp(10_000, MOST_VALUES);
        Self { validator, constants, most_values, entropy: Entropy::seeded(0) }
    }

    /// Runs the validator on the cases of a sketch that are `wanted`.
    pub fn run(
        &mut self,
        sketch: &Sketch,
        sizes: Sizes,
        wanted: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Trial> {
        let (enough_refusals, enough_accepted) = match sizes {
            Sizes::Least | Sizes::Growing => (60, 1),
            Sizes::Small => (40, SMALL_CASES),
            Sizes::Large => (2, usize::MAX),
        };
        // A wrong guess may leave no small case.
        let mut bytes_left = if sizes == Sizes::Large { usize::MAX } else { MOST_SMALL_BYTES };
        let (mut trial, mut seen, mut discards) = (Trial::default(), HashSet::default(), 0);
        let Ok(description) = sketch.description() else { return Ok(trial) };
        let generator = Generator::new(&description);
        for scale in self.scales(&generator, sizes) {
            let most_discards = if sizes == Sizes::Large { 2 } else { 12 + seen.len() / 2 };
            if trial.refused.len() == enough_refusals
                || trial.accepted.len() == enough_accepted
                || bytes_left == 0
                || discards > most_discards
                || self.validator.is_late()
            {
                break;
            }
            let made = self.generate(&generator, &scale, sizes);
            // Where large cases come hard, larger ones would only cost more.
            let is_hard = |made: &Generated| sizes == Sizes::Large && made.held_back_by.is_some();
            discards += usize::from(made.as_ref().is_none_or(is_hard));
            let Some(made) = made else { continue };
            let text = made.case.to_bytes();
            bytes_left = bytes_left.saturating_sub(text.len());
            if seen.insert(text.clone()) && wanted(&text) {
                match self.validator.objection(&text)? {
                    Some(objection) => trial.refused.push((text, objection)),
                    None => trial.accepted.push(text),
                }
            }
        }
        Ok(trial)
    }

    /// Gives up on a case that takes several times the usual work. The generator polls once for
    /// every so much work, so this is the same on every machine.
    fn generate(
        &mut self,
        generator: &Generator,
        scale: &Scale,
        sizes: Sizes,
    ) -> Option<Generated> {
        // No smaller case can stand in for the least.
        let most_polls = if sizes == Sizes::Least { u64::MAX } else { 30 + scale.values / 40 };
        let polls = Cell::new(0);
        let is_late = || polls.replace(polls.get() + 1) > most_polls || self.validator.is_late();
        generator.generate_until(&mut self.entropy, scale, &is_late).ok()
    }

    /// A `wanted` text that the validator accepts, and that is a small change to a `valid` one.
    pub fn accepted_near(
        &mut self,
        valid: &[Vec<u8>],
        wanted: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>> {
        const CHANGES: usize = 500;
        const MOST_RUNS: usize = 60;
        const MOST_BYTES: usize = 1 << 10;
        let valid: Vec<_> = valid.iter().filter(|text| text.len() <= MOST_BYTES).collect();
        let mut tried = HashSet::default();
        for _ in 0..CHANGES {
            if valid.is_empty() || tried.len() == MOST_RUNS || self.validator.is_late() {
                break;
            }
            let origin = self.entropy.pick(&valid);
            let Some(text) = nearby::changed(origin, &mut self.entropy) else { continue };
            if wanted(&text)
                && tried.insert(text.clone())
                && self.validator.objection(&text)?.is_none()
            {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    fn scales(&self, generator: &Generator, sizes: Sizes) -> Vec<Scale> {
        match sizes {
            Sizes::Least => vec![Scale::new(generator.least_values, Aim::Varied); 3],
            Sizes::Small | Sizes::Growing => {
                const STEPS: usize = 9;
                let scale = |case: usize| {
                    let step = if sizes == Sizes::Small {
                        case % STEPS
                    } else {
                        case * STEPS / SMALL_CASES
                    };
                    let aim = if case % 4 == 3 { Aim::Uniform } else { Aim::Varied };
                    Scale::new(generator.least_values + (2u64 << step), aim)
                };
                (0..SMALL_CASES).map(scale).collect()
            }
            Sizes::Large => {
                // Only a total over rounds, a product or a sum needs all of a case to be large.
                let has_totals = generator.plan.roles.iter().filter(|role| role.is_size()).count()
                    > 1
                    || generator
                        .description
                        .syntax()
                        .fields()
                        .iter()
                        .any(|(_, field)| field.is_open_ended());
                let most =
                    if has_totals { self.most_values } else { self.most_values.min(FEW_VALUES) };
                let most = most.min(generator.classes.last().copied().unwrap_or(most));
                let budgets = std::iter::successors(Some(most), |budget| Some(budget / 3));
                let budgets: Vec<u64> = budgets.take_while(|&budget| budget > 100).collect();
                let aims = |&budget: &u64| {
                    let aims = [Aim::Largest, Aim::Varied].into_iter();
                    aims.take(if budget > FEW_VALUES { 1 } else { 2 })
                        .map(move |aim| Scale::new(budget, aim))
                };
                budgets.iter().rev().flat_map(aims).collect()
            }
        }
    }
}
