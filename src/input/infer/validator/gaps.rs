//! What a validator's reads leave open.

use super::guesses::Guess;
use crate::input::infer::sketch::{Sketch, numeral};

/// What a number without bounds may be, until a guess says more.
pub const ANY_INTEGER: &str = "-1e18..1e18";

/// A confirmed guess may still settle any but the last.
#[derive(Clone)]
pub enum Gap {
    /// A number with no bounds, and the range of the samples.
    Bounds(String, (i128, i128)),
    /// A string or a row that may be of any length, and its least.
    Length(String, String),
    /// A repeat by what it runs until, and the most rounds that it is given for now.
    Rounds(String, i128),
    Other(String),
}

impl Gap {
    pub fn is_about(&self, name: &str) -> bool {
        match self {
            Self::Bounds(own, _) | Self::Length(own, _) => own == name,
            Self::Rounds(..) => false,
            Self::Other(sentence) => sentence.contains(&format!("`{name}`")),
        }
    }

    /// Whether it is a length that no adopted guess has settled.
    pub fn is_open(&self, adopted: &[Guess]) -> bool {
        let settles = |guess: &Guess| match (self, guess) {
            (Self::Length(own, _), Guess::Length { name, .. }) => own == name,
            (Self::Rounds(own, _), Guess::Rounds { until, .. }) => own == until,
            _ => false,
        };
        matches!(self, Self::Length(..) | Self::Rounds(..)) && !adopted.iter().any(settles)
    }

    /// The guess that gives a length this range. With no `least` it keeps its own.
    pub fn stretched(&self, least: Option<i128>, most: &str) -> Option<Guess> {
        let range = |own: &str| format!("{}..{most}", least.map_or(own.to_owned(), numeral));
        match self {
            Self::Length(name, own) => {
                Some(Guess::Length { name: name.clone(), length: range(own) })
            }
            Self::Rounds(until, _) => {
                Some(Guess::Rounds { until: until.clone(), count: range("1") })
            }
            Self::Bounds(..) | Self::Other(_) => None,
        }
    }

    /// Adds a doubt, unless an adopted guess has settled it.
    pub fn close(&self, sketch: &mut Sketch, adopted: &[Guess]) {
        let is_open = self.is_open(adopted);
        let doubt = match self {
            Self::Length(name, _) if is_open => {
                format!("The reads give `{name}` no greatest length; this one is a guess.")
            }
            Self::Rounds(until, most) if is_open => {
                format!(
                    "The reads do not say how many rounds come before {until}; {most} is a guess."
                )
            }
            Self::Bounds(name, seen) if bound_by_samples(sketch, name, *seen) => {
                format!(
                    "The reads give `{name}` no bounds; those that were not found are the samples'."
                )
            }
            Self::Other(sentence) => sentence.clone(),
            _ => return,
        };
        if !sketch.doubts.contains(&doubt) {
            sketch.doubts.push(doubt);
        }
    }
}

/// A huge number would be no fair test. Returns whether some end was still open.
fn bound_by_samples(sketch: &mut Sketch, name: &str, (least, most): (i128, i128)) -> bool {
    let mut was_open = false;
    for slot in sketch.slots_mut().into_iter().filter(|slot| slot.name == name) {
        let Some((low, high)) = slot.domain.split_once("..") else { continue };
        let mut end = |own: &str, seen| match ANY_INTEGER.split("..").any(|open| open == own) {
            true => {
                was_open = true;
                numeral(seen)
            }
            false => own.to_owned(),
        };
        slot.domain = format!("{}..{}", end(low, least), end(high, most));
    }
    was_open
}
