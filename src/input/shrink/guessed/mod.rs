//! Shrinks an input that has no description, with a validator as the only judge of its format.
//!
//! A plain delta debugger gets nowhere on judge input, because dropping an element leaves its count
//! wrong. So descriptions are guessed from the text, and it is shrunk as a case of each in turn.

mod guess;
mod lines;
#[cfg(test)]
mod tests;

use foldhash::HashMap;

use super::Attempt;
use crate::input::description::Description;
use crate::input::generate::Generator;
use crate::input::infer::layout::layouts;

/// Each effort is a number of layouts, and how many candidates the validator may refuse since the
/// last gain before a guess is put aside.
const EFFORTS: [(usize, usize); 3] = [(2, 8), (4, 32), (6, 128)];

/// Returns the smallest text found that still fails, which is `input` if there is none.
///
/// `attempt` never sees `input` or the same text twice, and is not called again after
/// [`Attempt::Stop`]. Each text that it sees is shorter than the last one that failed, or as long
/// and earlier in byte order.
pub fn shrink(input: Vec<u8>, attempt: &mut dyn FnMut(&[u8]) -> Attempt) -> Vec<u8> {
    let mut trials = Trials { attempt, best: input, tried: HashMap::default(), is_over: false };
    while trials.improve() && !trials.is_over {}
    trials.best
}

struct Trials<'a> {
    attempt: &'a mut dyn FnMut(&[u8]) -> Attempt,
    best: Vec<u8>,
    tried: HashMap<blake3::Hash, Attempt>,
    is_over: bool,
}

impl Trials<'_> {
    /// Works on the best text until some layout gains. The next guesses are made from what is left.
    fn improve(&mut self) -> bool {
        let text = self.best.clone();
        let (layouts, escaped) = (layouts(&[&text]), lines::escape(&text));
        for (most_layouts, patience) in EFFORTS {
            for layout in layouts.iter().take(most_layouts) {
                for description in guess::descriptions(layout, &text) {
                    self.shrink_as(&description, &self.best.clone(), |text| text, patience);
                    if self.is_over {
                        return false;
                    }
                }
                if self.best != text {
                    return true;
                }
            }
            if let Some(description) = lines::description(&escaped) {
                self.shrink_as(&description, escaped.as_bytes(), lines::unescape, patience);
            }
            if self.best != text || self.is_over {
                break;
            }
        }
        self.best != text
    }

    fn shrink_as(
        &mut self,
        description: &Description,
        text: &[u8],
        write: fn(Vec<u8>) -> Vec<u8>,
        patience: usize,
    ) {
        let Ok(case) = description.read(text) else { return };
        // This alone may gain, by dropping stray blanks.
        self.attempt(write(case.to_bytes()), &mut 0);
        let mut refusals = 0;
        super::shrink(&Generator::new(description), case, &mut |case| match refusals < patience {
            true => self.attempt(write(case.to_bytes()), &mut refusals),
            false => Attempt::Stop,
        });
    }

    fn attempt(&mut self, text: Vec<u8>, refusals: &mut usize) -> Attempt {
        if self.is_over {
            return Attempt::Stop;
        }
        // Guesses differ on what is smaller. One order for all of them makes shrinking end.
        if (text.len(), &text) >= (self.best.len(), &self.best) {
            return Attempt::Invalid;
        }
        let outcome = *self.tried.entry(blake3::hash(&text)).or_insert_with(|| {
            let outcome = (self.attempt)(&text);
            *refusals += usize::from(outcome == Attempt::Invalid);
            outcome
        });
        match outcome {
            Attempt::Fails => (self.best, *refusals) = (text, 0),
            Attempt::Stop => self.is_over = true,
            Attempt::Passes | Attempt::Invalid => {}
        }
        outcome
    }
}
