//! What a validator's reads leave open.

use super::guesses::Guess;
use crate::input::infer::sketch::{Sketch, numeral};

/// What a number without bounds may be, until a guess says more.
pub const ANY_INTEGER: &str = "-1e18..1e18";

/// A confirmed guess may still settle the first two.
#[derive(Clone)]
pub enum Gap {
    /// A number with no bounds, and the range of the samples.
    Bounds(String, (i128, i128)),
    /// A string that may be of any length.
    Length(String),
    Other(String),
}

impl Gap {
    pub fn is_about(&self, name: &str) -> bool {
        match self {
            Self::Bounds(own, _) | Self::Length(own) => own == name,
            Self::Other(sentence) => sentence.contains(&format!("`{name}`")),
        }
    }

    /// Adds a doubt, unless an adopted guess has settled it.
    pub fn close(&self, sketch: &mut Sketch, adopted: &[&Guess]) {
        let has_length = |own: &String| {
            adopted.iter().any(|guess| matches!(guess, Guess::Length { name, .. } if name == own))
        };
        let doubt = match self {
            Self::Length(name) if !has_length(name) => {
                format!("The reads give `{name}` no greatest length; this one is a guess.")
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
