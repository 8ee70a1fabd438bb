//! Tries generated cases on the validator.

use anyhow::Result;
use foldhash::HashSet;

use super::{Objection, Traced};
use crate::input::generate::{Aim, Entropy, Generator, Scale};
use crate::input::infer::sketch::Sketch;

const SMALL_CASES: usize = 160;
/// Large cases show bounds on totals. They go up to a few times the source's greatest number, or this.
pub const MOST_VALUES: u64 = 2_500_000;
const FEW_VALUES: u64 = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    /// Three of the smallest there are.
    Least,
    Small,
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
    /// The constants go from the greatest down.
    pub fn new(validator: &'a mut dyn Traced, constants: &[i128]) -> Self {
        let reachable =
            constants.iter().map(|&constant| constant as u64).find(|&it| it < MOST_VALUES);
        let most_values = (3 * reachable.unwrap_or(0)).clamp(10_000, MOST_VALUES);
        Self { validator, most_values, entropy: Entropy::seeded(0) }
    }

    /// Runs the validator on the cases of a sketch that are `wanted`.
    pub fn run(
        &mut self,
        sketch: &Sketch,
        sizes: Sizes,
        wanted: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Trial> {
        const MOST_DISCARDS: usize = 12;
        let enough_refusals = if sizes == Sizes::Large { 2 } else { 40 };
        let (mut trial, mut seen, mut discards) = (Trial::default(), HashSet::default(), 0);
        let Ok(description) = sketch.description() else { return Ok(trial) };
        let generator = Generator::new(&description);
        for scale in self.scales(&generator, sizes) {
            if trial.refused.len() == enough_refusals
                || discards > MOST_DISCARDS + seen.len()
                || self.validator.is_late()
            {
                break;
            }
            let Ok(made) =
                generator.generate_until(&mut self.entropy, &scale, &|| self.validator.is_late())
            else {
                discards += 1;
                continue;
            };
            let text = made.case.to_bytes();
            if seen.insert(text.clone()) && wanted(&text) {
                match self.validator.objection(&text)? {
                    Some(objection) => trial.refused.push((text, objection)),
                    None => trial.accepted.push(text),
                }
            }
        }
        Ok(trial)
    }

    fn scales(&self, generator: &Generator, sizes: Sizes) -> Vec<Scale> {
        match sizes {
            Sizes::Least => vec![Scale::new(generator.least_values, Aim::Varied); 3],
            Sizes::Small => {
                let aim = |case| if case % 4 == 3 { Aim::Uniform } else { Aim::Varied };
                let scale = |case: usize| {
                    Scale::new(generator.least_values + (2u64 << (case % 9)), aim(case))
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
