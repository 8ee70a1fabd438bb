//! The guesses that are still open, and which of them best explains some refusals.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::apply::with;
use super::conditions::Standing;
use super::guesses::{self, Guess};
use super::trial::{Sizes, Trial};
use crate::input::case::Strictness;
use crate::input::description::Description;
use crate::input::infer::sketch::Sketch;

/// A longer text costs too much to read for each of many guesses.
const MOST_CHEAP_BYTES: usize = 16 << 10;

pub struct Candidate {
    pub guess: Guess,
    pub standing: Standing,
    /// The outline with this guess alone.
    description: Description,
    /// How many of the small accepted texts it is known to allow. `None` once some text has refuted it.
    allowed: Option<usize>,
}

pub struct Explanation {
    pub candidate: Candidate,
    pub check: String,
    /// Whether it rules out all that the check has refused.
    pub is_whole: bool,
}

pub struct Pool<'a> {
    outline: &'a Sketch,
    /// Most validators need only usual guesses, so the others are not parsed until they are wanted.
    unparsed: Vec<(Guess, Standing)>,
    candidates: Vec<Candidate>,
    /// What the validator has accepted.
    pub small_accepted: Vec<Vec<u8>>,
    large_accepted: Vec<Vec<u8>>,
}

/// One check's refusals.
struct Check<'t> {
    name: &'t str,
    /// From the shortest.
    texts: Vec<&'t [u8]>,
    /// Of one of its messages.
    words: BTreeSet<&'t str>,
}

/// The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_partial: bool,
    explained: Reverse<usize>,
    is_rare: bool,
    /// How many of its names the check's message has.
    echoes: Reverse<usize>,
    /// How many refusals of other checks it rules out too. The weakest guess is the safest.
    strength: usize,
    candidate: usize,
    check: usize,
}

pub fn allows(description: &Description, text: &[u8]) -> bool {
    description.read_as(text, Strictness::Canonical).is_ok()
}

fn words(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.starts_with(char::is_alphabetic)).collect()
}

impl Candidate {
    pub fn allows(&self, text: &[u8]) -> bool {
        allows(&self.description, text)
    }

    fn survives(&mut self, accepted: &[Vec<u8>]) -> bool {
        let holds = |&known: &usize| accepted[known..].iter().all(|text| self.allows(text));
        self.allowed = self.allowed.filter(holds).map(|_| accepted.len());
        self.allowed.is_some()
    }

    /// Stops at the first text that it allows, unless a part would do.
    fn rules_out(&self, check: &Check, may_be_partial: bool) -> usize {
        let texts = check.texts.iter();
        if may_be_partial {
            texts.filter(|text| !self.allows(text)).count()
        } else if texts.clone().any(|text| self.allows(text)) {
            0
        } else {
            texts.len()
        }
    }
}

impl<'a> Pool<'a> {
    /// The samples must be canonical.
    pub fn new(outline: &'a Sketch, constants: &[i128], samples: &[Vec<u8>]) -> Self {
        let (small_accepted, large_accepted) =
            samples.iter().cloned().partition(|sample| sample.len() <= MOST_CHEAP_BYTES);
        let unparsed = guesses::all(outline, constants);
        Self { outline, unparsed, candidates: Vec::new(), small_accepted, large_accepted }
    }

    pub fn learn(&mut self, trial: &Trial, sizes: Sizes) {
        let own =
            if sizes == Sizes::Large { &mut self.large_accepted } else { &mut self.small_accepted };
        own.extend(trial.accepted.iter().cloned());
    }

    /// Takes out the weakest guess that rules out all that some check has refused, or else a usual
    /// one that rules out much of it.
    pub fn explain(
        &mut self,
        trial: &Trial,
        may_be_partial: bool,
        is_late: &dyn Fn() -> bool,
    ) -> Option<Explanation> {
        let checks = checks(trial);
        let commonest = checks.iter().map(|check| check.texts.len()).max()?;
        let is_cheap = trial.refused.iter().any(|(text, _)| text.len() <= MOST_CHEAP_BYTES);
        let mut fits = Vec::new();
        for standing in [Standing::Usual, Standing::OnTotal, Standing::Rare] {
            let is_settled =
                fits.iter().any(|fit: &Fit| !fit.is_rare && fit.explained.0 == commonest);
            if !is_settled && (is_cheap || standing == Standing::OnTotal) {
                self.parse(standing, is_late);
                let may_be_partial = may_be_partial && standing == Standing::Usual;
                fits.extend(self.fits(standing, &checks, may_be_partial, is_late));
            }
        }
        fits.sort_unstable();
        let best = fits.into_iter().take_while(|_| !is_late()).find(|fit| {
            let candidate = &mut self.candidates[fit.candidate];
            let holds = |_: &usize| self.large_accepted.iter().all(|text| candidate.allows(text));
            candidate.allowed = candidate.allowed.filter(holds);
            candidate.allowed.is_some()
        })?;
        Some(Explanation {
            candidate: self.candidates.remove(best.candidate),
            check: checks[best.check].name.to_owned(),
            is_whole: !best.is_partial,
        })
    }

    fn parse(&mut self, wanted: Standing, is_late: &dyn Fn() -> bool) {
        let plain = self.outline.to_string();
        let own = self.unparsed.extract_if(.., |(_, standing)| *standing == wanted);
        self.candidates.extend(own.take_while(|_| !is_late()).filter_map(|(guess, standing)| {
            let text = Some(with(self.outline, [&guess]).to_string()).filter(|it| *it != plain)?;
            let description = Description::parse(&text).ok()?;
            Some(Candidate { guess, standing, description, allowed: Some(0) })
        }));
    }

    fn fits(
        &mut self,
        standing: Standing,
        checks: &[Check],
        may_be_partial: bool,
        is_late: &dyn Fn() -> bool,
    ) -> Vec<Fit> {
        let mut fits = Vec::new();
        let own = self.candidates.iter_mut().enumerate();
        let own = own.filter(|(_, it)| it.standing == standing && it.allowed.is_some());
        for (index, candidate) in own.take_while(|_| !is_late()) {
            // Most guesses allow the first refused text, or else forbid an accepted one.
            let is_idle = |check: &Check| match check.texts[0] {
                text if may_be_partial || text.len() > MOST_CHEAP_BYTES => false,
                text => candidate.allows(text),
            };
            if checks.iter().all(is_idle) || !candidate.survives(&self.small_accepted) {
                continue;
            }
            let counts: Vec<usize> =
                checks.iter().map(|check| candidate.rules_out(check, may_be_partial)).collect();
            let subject = candidate.guess.subject();
            for (check, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
                fits.push(Fit {
                    is_partial: count < checks[check].texts.len(),
                    explained: Reverse(count),
                    is_rare: standing != Standing::Usual,
                    echoes: Reverse(words(subject).intersection(&checks[check].words).count()),
                    strength: counts.iter().sum(),
                    candidate: index,
                    check,
                });
            }
        }
        fits
    }
}

fn checks(trial: &Trial) -> Vec<Check<'_>> {
    let mut checks: BTreeMap<&str, Check> = BTreeMap::new();
    for (text, objection) in &trial.refused {
        let (name, words) = (&*objection.check, words(&objection.message));
        checks.entry(name).or_insert(Check { name, texts: Vec::new(), words }).texts.push(text);
    }
    checks.values_mut().for_each(|check| check.texts.sort_by_key(|text| text.len()));
    checks.into_values().collect()
}
