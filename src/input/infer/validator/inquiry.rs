//! Adopts the guesses that explain a validator's refusals, and drops those that it does not insist on.
//!
//! A guess that only makes cases smaller also makes refusals rarer. So a guess must answer for one
//! check: it rules out all that the check has refused, and the check refuses nothing afterwards.

use anyhow::Result;

use super::apply::with;
use super::conditions::Standing;
use super::guesses::Guess;
use super::pool::{Candidate, Explanation, Pool, allows};
use super::trial::{Sizes, Trial, Trials};
use crate::input::infer::sketch::Sketch;

const MOST_STEPS: usize = 60;
/// One check may stand for several conditions. So many guesses may each explain only a part of one.
const MOST_PARTIAL: usize = 5;
/// After so many guesses in a row have come to nothing, what is left is beyond the templates.
const PATIENCE: usize = 6;
const MOST_CHANCE: f64 = 0.001;

#[derive(PartialEq, PartialOrd)]
enum Proof {
    None,
    /// It was confirmed, but a later guess may have made it needless.
    Stale,
    Confirmed,
}

struct Adopted {
    candidate: Candidate,
    /// The check that it answers for, and whether it does so alone.
    check: String,
    is_whole: bool,
    /// Of the cases that called for it.
    sizes: Sizes,
    proof: Proof,
}

pub struct Inquiry<'a, 'v> {
    trials: &'a mut Trials<'v>,
    outline: &'a Sketch,
    pool: Pool<'a>,
    adopted: Vec<Adopted>,
    setbacks: usize,
}

pub struct Findings {
    pub guesses: Vec<Guess>,
    /// How the description with those guesses has fared.
    pub last: Trial,
}

impl<'a, 'v> Inquiry<'a, 'v> {
    pub fn new(trials: &'a mut Trials<'v>, outline: &'a Sketch, samples: &[Vec<u8>]) -> Self {
        let pool = Pool::new(outline, &trials.constants, samples);
        Self { trials, outline, pool, adopted: Vec::new(), setbacks: 0 }
    }

    pub fn run(mut self, largest: Sizes) -> Result<Findings> {
        let mut last = Trial::default();
        for _ in 0..MOST_STEPS {
            let small = self.trial(None, Sizes::Small)?;
            if self.trials.validator.is_late() {
                break;
            }
            last = small;
            if self.take_back(&last) || self.adopt(&last, Sizes::Small) || self.drop_one(&last)? {
                continue;
            }
            if last.refused.is_empty() && largest == Sizes::Large {
                let large = self.trial(None, Sizes::Large)?;
                if self.take_back(&large) || self.adopt(&large, Sizes::Large) {
                    continue;
                }
                last.accepted.extend(large.accepted);
                last.refused = large.refused;
            }
            break;
        }
        // Where every case is refused, a rare guess may only have moved the refusals to another check.
        let stands = |it: &Adopted| {
            (it.proof > Proof::None || it.is_whole && it.candidate.standing != Standing::Rare)
                && (it.is_usual() || !last.accepted.is_empty())
        };
        let guesses =
            self.adopted.into_iter().filter(stands).map(|it| it.candidate.guess).collect();
        Ok(Findings { guesses, last })
    }

    /// Tries cases that meet the adopted guesses, or all but the `broken` one.
    fn trial(&mut self, broken: Option<usize>, sizes: Sizes) -> Result<Trial> {
        let kept = self.adopted.iter().enumerate().filter(|(index, _)| Some(*index) != broken);
        let sketch = with(self.outline, kept.map(|(_, adopted)| &adopted.candidate.guess));
        let wanted =
            |text: &[u8]| broken.is_none_or(|index| !self.adopted[index].candidate.allows(text));
        let trial = self.trials.run(&sketch, sizes, &wanted)?;
        self.pool.learn(&trial, sizes);
        Ok(trial)
    }

    /// Takes back the latest guess if no case comes out with it. If its check still refuses, only a
    /// usual one stays, as a part of the answer.
    fn take_back(&mut self, trial: &Trial) -> bool {
        let Some(latest) = self.adopted.last_mut() else { return false };
        latest.is_whole &= !trial.is_refused_by(&latest.check);
        let is_void = trial.count() == 0 && latest.proof != Proof::Confirmed;
        let is_bad = is_void || !(latest.is_whole || latest.is_usual());
        self.setbacks += usize::from(is_bad);
        self.adopted.pop_if(|_| is_bad).is_some()
    }

    fn adopt(&mut self, trial: &Trial, sizes: Sizes) -> bool {
        if self.setbacks >= PATIENCE {
            return false;
        }
        let may_be_partial = self.adopted.iter().filter(|it| !it.is_whole).count() < MOST_PARTIAL;
        let is_late = || self.trials.validator.is_late();
        let Some(Explanation { candidate, check, is_whole }) =
            self.pool.explain(trial, may_be_partial, &is_late)
        else {
            return false;
        };
        for earlier in &mut self.adopted {
            if earlier.sizes == sizes && earlier.proof == Proof::Confirmed {
                earlier.proof = Proof::Stale;
            }
        }
        self.adopted.push(Adopted { candidate, check, is_whole, sizes, proof: Proof::None });
        true
    }

    /// Drops the earliest guess that is wrong, adds nothing to the others, or may fit by chance.
    fn drop_one(&mut self, usual: &Trial) -> Result<bool> {
        for index in 0..self.adopted.len() {
            if self.adopted[index].proof == Proof::Confirmed {
                continue;
            }
            let is_small = self.adopted[index].sizes == Sizes::Small;
            let broken =
                self.trial(Some(index), if is_small { Sizes::Growing } else { Sizes::Large })?;
            let is_refuted =
                !broken.accepted.is_empty() || is_small && self.is_refuted_nearby(index)?;
            if !is_refuted && self.trials.validator.is_late() {
                break;
            }
            let adopted = &mut self.adopted[index];
            let is_new = adopted.proof == Proof::None;
            if is_refuted || !adopted.is_needed(usual, &broken) {
                // One that a better guess has made needless is no setback.
                self.setbacks += usize::from(broken.count() > 0);
                self.adopted.remove(index);
                return Ok(true);
            }
            adopted.proof = Proof::Confirmed;
            if is_new && adopted.is_whole {
                self.setbacks = 0;
            }
        }
        Ok(false)
    }

    /// Whether the validator accepts a small change to a valid text that breaks this guess.
    fn is_refuted_nearby(&mut self, index: usize) -> Result<bool> {
        let Ok(outline) = self.outline.description() else { return Ok(false) };
        let candidate = &self.adopted[index].candidate;
        let breaks = |text: &[u8]| allows(&outline, text) && !candidate.allows(text);
        let found = self.trials.accepted_near(&self.pool.small_accepted, &breaks)?;
        let is_refuted = found.is_some();
        self.pool.small_accepted.extend(found);
        Ok(is_refuted)
    }
}

impl Adopted {
    fn is_usual(&self) -> bool {
        self.candidate.standing == Standing::Usual
    }

    /// Whether chance cannot explain that all the `broken` cases were refused, or else that its
    /// check refuses only those.
    fn is_needed(&self, usual: &Trial, broken: &Trial) -> bool {
        let unlikely = |share: f64, times: usize| share.powi(times as i32) < MOST_CHANCE;
        let share = |part: usize, trial: &Trial| part as f64 / trial.count().max(1) as f64;
        let own = broken.refused.iter().filter(|(_, objection)| objection.check == self.check);
        let has_silenced = !usual.is_refused_by(&self.check)
            && usual.count() > 1
            && unlikely(1.0 - share(own.count(), broken), usual.count());
        has_silenced || unlikely(share(usual.refused.len(), usual), broken.refused.len())
    }
}
