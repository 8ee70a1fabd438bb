//! Adopts the guesses that explain a validator's refusals, and drops those that it does not insist on.

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashSet;

use super::Traced;
use super::apply::with;
use super::guesses::{self, Guess};
use super::outline::Outline;
use crate::input::description::Description;
use crate::input::generate::{Aim, Entropy, Generator, Scale};
use crate::input::infer::sketch::Sketch;

const SMALL_CASES: usize = 160;
const MOST_STEPS: usize = 40;
/// Large cases show bounds on totals. They go up to a few times the source's greatest number, or this.
const MOST_VALUES: u64 = 2_500_000;
const FEW_VALUES: u64 = 100_000;

struct Candidate {
    guess: Guess,
    family: usize,
    /// The outline with this guess alone.
    description: Description,
}

struct Adopted {
    candidate: Candidate,
    /// Of the cases that called for it.
    sizes: Sizes,
    /// How many cases that broke only this guess the validator has refused. `None` until that is tried.
    evidence: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Sizes {
    Small,
    Large,
}

struct Inquiry<'a> {
    validator: &'a mut dyn Traced,
    outline: &'a Sketch,
    /// Those that hold on every small input that the validator has accepted.
    candidates: Vec<Candidate>,
    /// Reading these costs too much to do it for a candidate that is never wanted.
    large_accepted: Vec<Vec<u8>>,
    adopted: Vec<Adopted>,
    most_values: u64,
    entropy: Entropy<'static>,
}

/// What the validator said of some cases.
#[derive(Default)]
struct Trial {
    accepted: usize,
    refused: Vec<(Vec<u8>, String)>,
}

pub fn with_conditions(
    validator: &mut dyn Traced,
    outline: Outline,
    samples: &[&[u8]],
) -> Result<Sketch> {
    let mut constants: Vec<i128> = validator.constants().into_iter().map(i128::from).collect();
    constants.sort_unstable_by_key(|&constant| Reverse(constant));
    constants.dedup();
    let plain = outline.sketch.to_string();
    let families = guesses::all(&outline.sketch, &constants).into_iter().enumerate();
    let candidates =
        families.flat_map(|(family, all)| all.into_iter().map(move |guess| (family, guess)));
    let candidates = candidates.filter_map(|(family, guess)| {
        let text =
            Some(with(&outline.sketch, [&guess]).to_string()).filter(|text| *text != plain)?;
        let description = Description::parse(&text).ok()?;
        samples.iter().all(|sample| description.read(sample).is_ok()).then_some(Candidate {
            guess,
            family,
            description,
        })
    });
    let reachable = constants.iter().map(|&constant| constant as u64).find(|&it| it < MOST_VALUES);
    let mut inquiry = Inquiry {
        validator,
        outline: &outline.sketch,
        candidates: candidates.collect(),
        large_accepted: Vec::new(),
        adopted: Vec::new(),
        most_values: (3 * reachable.unwrap_or(0)).clamp(10_000, MOST_VALUES),
        entropy: Entropy::seeded(0),
    };
    let last = inquiry.run()?;
    let mut sketch = inquiry.sketch(None);
    let adopted: Vec<&Guess> = inquiry.adopted.iter().map(|it| &it.candidate.guess).collect();
    outline.gaps.iter().for_each(|gap| gap.close(&mut sketch, &adopted));
    sketch.doubts.extend(match last.refused.first() {
        Some((_, objection)) => Some(format!(
            "The validator refuses {} of {} cases from this description. One reason: {}",
            last.refused.len(),
            last.refused.len() + last.accepted,
            objection.trim_start_matches("FAIL ")
        )),
        None if inquiry.validator.is_late() => {
            Some("Time ran out before all was tried on the validator.".to_owned())
        }
        None => (last.accepted == 0).then(|| "No case came out of this description.".to_owned()),
    });
    Ok(sketch)
}

impl Inquiry<'_> {
    /// Returns how the description that it ends with has fared.
    fn run(&mut self) -> Result<Trial> {
        let mut last = Trial::default();
        for _ in 0..MOST_STEPS {
            last = self.trial(None, Sizes::Small)?;
            if self.validator.is_late() {
                break;
            }
            if self.adopt(&last, Sizes::Small) || self.drop_one(&last)? {
                continue;
            }
            if last.refused.is_empty() {
                let large = self.trial(None, Sizes::Large)?;
                if self.adopt(&large, Sizes::Large) {
                    continue;
                }
                last.accepted += large.accepted;
                last.refused = large.refused;
            }
            break;
        }
        Ok(last)
    }

    fn sketch(&self, without: Option<usize>) -> Sketch {
        let kept = self.adopted.iter().enumerate().filter(|(index, _)| Some(*index) != without);
        with(self.outline, kept.map(|(_, adopted)| &adopted.candidate.guess))
    }

    fn generator(&self, without: Option<usize>) -> Option<Generator> {
        Some(Generator::new(&self.sketch(without).description().ok()?))
    }

    fn scales(&self, generator: &Generator, sizes: Sizes) -> Vec<Scale> {
        if sizes == Sizes::Small {
            let aim = |case| if case % 4 == 3 { Aim::Uniform } else { Aim::Varied };
            let scale =
                |case: usize| Scale::new(generator.least_values + (2u64 << (case % 9)), aim(case));
            return (0..SMALL_CASES).map(scale).collect();
        }
        // Only a total over rounds, a product or a sum needs all of a case to be large.
        let has_totals = generator.plan.roles.iter().filter(|role| role.is_size()).count() > 1
            || generator
                .description
                .syntax()
                .fields()
                .iter()
                .any(|(_, field)| field.is_open_ended());
        let most = if has_totals { self.most_values } else { self.most_values.min(FEW_VALUES) };
        let most = most.min(generator.classes.last().copied().unwrap_or(most));
        let budgets: Vec<u64> = std::iter::successors(Some(most), |budget| Some(budget / 3))
            .take_while(|&it| it > 100)
            .collect();
        let aims = |&budget: &u64| {
            let aims = [Aim::Largest, Aim::Varied].into_iter().take(if budget > FEW_VALUES {
                1
            } else {
                2
            });
            aims.map(move |aim| Scale::new(budget, aim))
        };
        budgets.iter().rev().flat_map(aims).collect()
    }

    /// Runs the validator on cases that meet the adopted guesses, or all but the `broken` one.
    fn trial(&mut self, broken: Option<usize>, sizes: Sizes) -> Result<Trial> {
        const MOST_DISCARDS: usize = 12;
        const ENOUGH_REFUSALS: usize = 40;
        let (mut trial, mut seen, mut discards) = (Trial::default(), HashSet::default(), 0);
        let Some(generator) = self.generator(broken) else { return Ok(trial) };
        for scale in self.scales(&generator, sizes) {
            let is_enough =
                trial.refused.len() >= if sizes == Sizes::Large { 2 } else { ENOUGH_REFUSALS };
            if is_enough || discards > MOST_DISCARDS + seen.len() || self.validator.is_late() {
                break;
            }
            let Ok(made) =
                generator.generate_until(&mut self.entropy, &scale, &|| self.validator.is_late())
            else {
                discards += 1;
                continue;
            };
            let text = made.case.to_bytes();
            let holds = |candidate: &Candidate| candidate.description.read(&text).is_ok();
            if !seen.insert(text.clone())
                || broken.is_some_and(|index| holds(&self.adopted[index].candidate))
            {
                continue;
            }
            if let Some(objection) = self.validator.objection(&text)? {
                trial.refused.push((text, objection));
                continue;
            }
            trial.accepted += 1;
            match sizes {
                Sizes::Small => self.candidates.retain(holds),
                Sizes::Large => self.large_accepted.push(text),
            }
            if broken.is_some() {
                break;
            }
        }
        Ok(trial)
    }

    /// Adopts the weakest useful guess of the family that explains the most refusals.
    fn adopt(&mut self, trial: &Trial, sizes: Sizes) -> bool {
        let explained = |candidate: &Candidate| {
            trial
                .refused
                .iter()
                .filter(|(text, _)| candidate.description.read(text).is_err())
                .count()
        };
        let mut scores: Vec<usize> = self.candidates.iter().map(explained).collect();
        while let Some(best) = (0..scores.len())
            .filter(|&at| scores[at] > 0)
            .max_by_key(|&at| (scores[at], Reverse(at)))
        {
            let is_kin = |&at: &usize| {
                self.candidates[at].family == self.candidates[best].family && scores[at] > 0
            };
            let weakest = (0..best).find(is_kin).unwrap_or(best);
            scores.remove(weakest);
            let candidate = self.candidates.remove(weakest);
            if self.large_accepted.iter().any(|text| candidate.description.read(text).is_err()) {
                continue;
            }
            self.adopted.push(Adopted { candidate, sizes, evidence: None });
            if self.has_cases() {
                self.adopted
                    .iter_mut()
                    .filter(|it| it.sizes == sizes)
                    .for_each(|it| it.evidence = None);
                return true;
            }
            self.adopted.pop();
        }
        false
    }

    /// A guess that leaves the generator with nothing is of no use, true or not.
    fn has_cases(&mut self) -> bool {
        self.generator(None).is_some_and(|generator| {
            let scale = Scale::new(generator.least_values + 30, Aim::Varied);
            (0..3).any(|_| {
                generator
                    .generate_until(&mut self.entropy, &scale, &|| self.validator.is_late())
                    .is_ok()
            })
        })
    }

    /// Drops the earliest guess that is wrong, adds nothing to the others, or may fit by chance.
    fn drop_one(&mut self, usual: &Trial) -> Result<bool> {
        const MOST_CHANCE: f64 = 0.01;
        let refusal_rate =
            usual.refused.len() as f64 / (usual.refused.len() + usual.accepted).max(1) as f64;
        for index in 0..self.adopted.len() {
            let evidence = match self.adopted[index].evidence {
                Some(evidence) => evidence,
                None => {
                    let trial = self.trial(Some(index), self.adopted[index].sizes)?;
                    if trial.accepted > 0 { 0 } else { trial.refused.len() }
                }
            };
            self.adopted[index].evidence = Some(evidence);
            // A string's length is plain to see in the samples, whatever else is refused.
            let is_length = matches!(self.adopted[index].candidate.guess, Guess::Length { .. });
            if evidence == 0 || (!is_length && refusal_rate.powi(evidence as i32) > MOST_CHANCE) {
                self.adopted.remove(index);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
