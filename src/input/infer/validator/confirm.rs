//! From an outline to a description: its open lengths, its conditions, and what is still in doubt.

use anyhow::Result;

use super::Traced;
use super::apply::with;
use super::gaps::Gap;
use super::guesses::Guess;
use super::inquiry::{Findings, Inquiry};
use super::outline::Outline;
use super::pool::allows;
use super::trial::{MOST_VALUES, Sizes, Trial, Trials};
use crate::input::case::Strictness;
use crate::input::infer::sketch::{Sketch, numeral};

/// The samples must be canonical.
pub fn with_conditions(
    validator: &mut dyn Traced,
    outline: Outline,
    samples: &[Vec<u8>],
) -> Result<Sketch> {
    let mut trials = Trials::new(validator);
    // The limits come first, because a bound on a total shows only in cases that are large.
    let limits = limits(&mut trials, &outline, samples)?;
    let stretched = with(&outline.sketch, &limits);
    let Findings { guesses, last } =
        Inquiry::new(&mut trials, &stretched, samples).run(Sizes::Large)?;
    let mut sketch = with(&stretched, &guesses);
    let settled = [limits, guesses].concat();
    outline.gaps.iter().for_each(|gap| gap.close(&mut sketch, &settled));
    let too_narrow = match sketch.doubts.is_empty() {
        true => left_out(&mut trials, &sketch, &last)?,
        false => None,
    };
    sketch.doubts.extend(too_narrow);
    let is_late = trials.validator.is_late();
    sketch.doubts.extend(match last.refused.first() {
        Some((_, objection)) => Some(format!(
            "The validator refuses {} of {} cases from this description. One reason: {}",
            last.refused.len(),
            last.count(),
            objection.message.trim_start_matches("FAIL ")
        )),
        None => (last.count() == 0 && !is_late)
            .then(|| "No case came out of this description.".to_owned()),
    });
    sketch
        .doubts
        .extend(is_late.then(|| "Time ran out before all was tried on the validator.".to_owned()));
    Ok(sketch)
}

/// How long the strings and the repeats may be that the reads leave open.
fn limits(trials: &mut Trials, outline: &Outline, samples: &[Vec<u8>]) -> Result<Vec<Guess>> {
    let mut limits = Vec::new();
    if trials.constants.is_empty() || !outline.gaps.iter().any(|gap| gap.is_open(&[])) {
        return Ok(limits);
    }
    let Findings { mut guesses, last } =
        Inquiry::new(trials, &outline.sketch, samples).run(Sizes::Small)?;
    for gap in outline.gaps.iter().filter(|_| !last.accepted.is_empty()) {
        if gap.is_open(&guesses) {
            let limit = limit(trials, &with(&outline.sketch, &guesses), gap)?;
            let limit = limit.and_then(|limit| gap.stretched(None, &numeral(limit)));
            guesses.extend(limit.clone());
            limits.extend(limit);
        }
    }
    Ok(limits)
}

/// The constant that an open length may reach, and not pass.
fn limit(trials: &mut Trials, sketch: &Sketch, gap: &Gap) -> Result<Option<i128>> {
    let mut constants = trials.constants.clone();
    constants.retain(|&constant| constant <= MOST_VALUES.into());
    let mut is_accepted = |least: i128, most: i128| {
        let stretched = with(sketch, &gap.stretched(Some(least), &most.to_string()));
        let trial = trials.run(&stretched, Sizes::Least, &|_| true)?;
        anyhow::Ok((trial.count() > 0).then_some(!trial.accepted.is_empty()))
    };
    for &constant in constants.iter().rev() {
        // One of two lengths is even.
        if is_accepted(constant + 1, constant + 2)? == Some(false) {
            for limit in [constant, constant - 1] {
                if is_accepted(limit, limit)? == Some(true) {
                    return Ok(Some(limit));
                }
            }
            break;
        }
    }
    Ok(None)
}

/// A doubt, if the validator accepts some input beyond the description.
fn left_out(trials: &mut Trials, sketch: &Sketch, last: &Trial) -> Result<Option<String>> {
    let Ok(description) = sketch.description() else { return Ok(None) };
    let found = trials.accepted_near(&last.accepted, &|text| !allows(&description, text))?;
    let error = found.and_then(|text| description.read_as(&text, Strictness::Canonical).err());
    Ok(error.map(|error| {
        format!("The validator accepts an input that this description refuses, at {error}")
    }))
}
