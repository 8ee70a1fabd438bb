//! Adopts the guesses that explain a validator's refusals, and drops those that it does not insist on.
//!
//! A guess that only makes cases smaller also makes refusals rarer. So a guess must answer for one
//! check: it rules out all that the check has refused, and the check refuses nothing afterwards.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;

use super::Traced;
use super::apply::with;
use super::guesses::{self, Guess};
use super::outline::Outline;
use super::trial::{MOST_VALUES, Sizes, Trial, Trials};
use crate::input::description::Description;
use crate::input::infer::sketch::{Sketch, numeral};

const MOST_STEPS: usize = 50;
/// One check may stand for several conditions. So many guesses may each explain only a part of one.
const MOST_PARTIAL: usize = 5;

struct Candidate {
    guess: Guess,
    /// Whether it is one of a few usual conditions. Among the many others, some fit by chance.
    is_usual: bool,
    /// The outline with this guess alone.
    description: Description,
}

struct Adopted {
    candidate: Candidate,
    /// The check that it answers for, and whether it does so alone.
    check: String,
    is_whole: bool,
    /// Of the cases that called for it.
    sizes: Sizes,
    is_confirmed: bool,
}

struct Inquiry<'a> {
    trials: Trials<'a>,
    outline: &'a Sketch,
    /// Those that hold on every small input that the validator has accepted.
    candidates: Vec<Candidate>,
    /// Reading these costs too much to do it for a candidate that is never wanted.
    large_accepted: Vec<Vec<u8>>,
    adopted: Vec<Adopted>,
}

impl Candidate {
    fn allows(&self, text: &[u8]) -> bool {
        self.description.read(text).is_ok()
    }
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
    let candidates =
        guesses::all(&outline.sketch, &constants).into_iter().filter_map(|(guess, is_usual)| {
            let text =
                Some(with(&outline.sketch, [&guess]).to_string()).filter(|text| *text != plain)?;
            let candidate =
                Candidate { guess, is_usual, description: Description::parse(&text).ok()? };
            samples.iter().all(|sample| candidate.allows(sample)).then_some(candidate)
        });
    let mut inquiry = Inquiry {
        trials: Trials::new(validator, &constants),
        outline: &outline.sketch,
        candidates: candidates.collect(),
        large_accepted: Vec::new(),
        adopted: Vec::new(),
    };
    let last = inquiry.run()?;
    let is_late = inquiry.trials.validator.is_late();
    // Where every case is refused, a rare guess may only have moved the refusals to another check.
    inquiry.adopted.retain(|adopted| {
        (adopted.is_confirmed || adopted.is_whole)
            && (adopted.candidate.is_usual || !last.accepted.is_empty())
    });
    let mut adopted: Vec<Guess> = inquiry.adopted.drain(..).map(|it| it.candidate.guess).collect();
    for gap in &outline.gaps {
        let stretched = |length: String| gap.stretched(&adopted, length);
        let limit = inquiry.limit(&adopted, &stretched, &constants)?;
        adopted.extend(limit.and_then(|limit| stretched(format!("1..{}", numeral(limit)))));
    }
    let mut sketch = with(&outline.sketch, &adopted);
    outline.gaps.iter().for_each(|gap| gap.close(&mut sketch, &adopted));
    sketch.doubts.extend(match last.refused.first() {
        Some((_, objection)) => Some(format!(
            "The validator refuses {} of {} cases from this description. One reason: {}",
            last.refused.len(),
            last.count(),
            objection.message.trim_start_matches("FAIL ")
        )),
        None if is_late => Some("Time ran out before all was tried on the validator.".to_owned()),
        None => (last.count() == 0).then(|| "No case came out of this description.".to_owned()),
    });
    Ok(sketch)
}

impl Inquiry<'_> {
    /// Returns how the description that it ends with has fared.
    fn run(&mut self) -> Result<Trial> {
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
            if last.refused.is_empty() {
                let large = self.trial(None, Sizes::Large)?;
                if self.take_back(&large) || self.adopt(&large, Sizes::Large) {
                    continue;
                }
                last.accepted.extend(large.accepted);
                last.refused = large.refused;
            }
            break;
        }
        Ok(last)
    }

    /// Tries cases that meet the adopted guesses, or all but the `broken` one.
    fn trial(&mut self, broken: Option<usize>, sizes: Sizes) -> Result<Trial> {
        let kept = self.adopted.iter().enumerate().filter(|(index, _)| Some(*index) != broken);
        let sketch = with(self.outline, kept.map(|(_, adopted)| &adopted.candidate.guess));
        let wanted =
            |text: &[u8]| broken.is_none_or(|index| !self.adopted[index].candidate.allows(text));
        let trial = self.trials.run(&sketch, sizes, &wanted)?;
        match sizes {
            Sizes::Large => self.large_accepted.extend(trial.accepted.iter().cloned()),
            _ => self
                .candidates
                .retain(|candidate| trial.accepted.iter().all(|text| candidate.allows(text))),
        }
        Ok(trial)
    }

    /// Takes back the latest guess if no case comes out with it. If its check still refuses, only a
    /// usual one stays, as a part of the answer.
    fn take_back(&mut self, trial: &Trial) -> bool {
        let Some(latest) = self.adopted.last_mut() else { return false };
        latest.is_whole &= !trial.is_refused_by(&latest.check);
        let is_void = trial.count() == 0 && !latest.is_confirmed;
        let is_bad = is_void || !(latest.is_whole || latest.candidate.is_usual);
        self.adopted.pop_if(|_| is_bad).is_some()
    }

    /// Adopts the weakest guess that rules out all that some check has refused, or else a usual one
    /// that rules out much of it.
    fn adopt(&mut self, trial: &Trial, sizes: Sizes) -> bool {
        let mut checks: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (case, (_, objection)) in trial.refused.iter().enumerate() {
            checks.entry(&objection.check).or_default().push(case);
        }
        let may_be_partial =
            self.adopted.iter().filter(|adopted| !adopted.is_whole).count() < MOST_PARTIAL;
        let mut options = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            let rules_out: Vec<bool> =
                trial.refused.iter().map(|(text, _)| !candidate.allows(text)).collect();
            let strength = rules_out.iter().filter(|&&it| it).count();
            for (&check, cases) in &checks {
                let missed = cases.iter().filter(|&&case| !rules_out[case]).count();
                if missed == 0 || (may_be_partial && candidate.is_usual && missed < cases.len()) {
                    let rank =
                        (missed > 0, Reverse(cases.len() - missed), !candidate.is_usual, strength);
                    options.push((rank, index, check));
                }
            }
        }
        options.sort_unstable();
        let holds = |&index: &usize| {
            self.large_accepted.iter().all(|text| self.candidates[index].allows(text))
        };
        let Some(&((is_partial, ..), index, check)) =
            options.iter().find(|(_, index, _)| holds(index))
        else {
            return false;
        };
        // The new one may make an earlier one needless.
        self.adopted
            .iter_mut()
            .filter(|it| it.sizes == sizes)
            .for_each(|it| it.is_confirmed = false);
        let (candidate, check) = (self.candidates.remove(index), check.to_owned());
        self.adopted.push(Adopted {
            candidate,
            check,
            is_whole: !is_partial,
            sizes,
            is_confirmed: false,
        });
        true
    }

    /// Drops the earliest guess that is wrong, adds nothing to the others, or may fit by chance.
    fn drop_one(&mut self, usual: &Trial) -> Result<bool> {
        const MOST_CHANCE: f64 = 0.001;
        let refusal_rate = usual.refused.len() as f64 / usual.count().max(1) as f64;
        for index in 0..self.adopted.len() {
            if self.adopted[index].is_confirmed {
                continue;
            }
            let broken = self.trial(Some(index), self.adopted[index].sizes)?;
            if self.trials.validator.is_late() {
                break;
            }
            let adopted = &mut self.adopted[index];
            let has_silenced = !usual.is_refused_by(&adopted.check) && usual.count() > 1;
            let is_no_chance =
                has_silenced || refusal_rate.powi(broken.refused.len() as i32) < MOST_CHANCE;
            adopted.is_confirmed =
                broken.accepted.is_empty() && !broken.refused.is_empty() && is_no_chance;
            if !adopted.is_confirmed {
                self.adopted.remove(index);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The constant that an open length may reach, and not pass.
    fn limit(
        &mut self,
        adopted: &[Guess],
        stretched: &dyn Fn(String) -> Option<Guess>,
        constants: &[i128],
    ) -> Result<Option<i128>> {
        let mut is_accepted = |length: i128| {
            let Some(guess) = stretched(format!("{length}..{length}")) else { return Ok(None) };
            let trial = self.trials.run(
                &with(self.outline, adopted.iter().chain([&guess])),
                Sizes::Least,
                &|_| true,
            )?;
            anyhow::Ok((trial.count() > 0).then_some(!trial.accepted.is_empty()))
        };
        for &constant in constants.iter().rev().filter(|&&constant| constant <= MOST_VALUES.into())
        {
            if is_accepted(constant + 1)? == Some(false) {
                return Ok((is_accepted(constant)? == Some(true)).then_some(constant));
            }
        }
        Ok(None)
    }
}
