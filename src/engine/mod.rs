//! What to try next, what a case shows, shrinking a failure, and fixtures.
//!
//! The engine knows no process, option or terminal: it reaches the world through the traits in
//! [`seams`]. [`Judge::judge`] alone says what an input shows. [`cost`] decides how often the
//! reference is asked, and [`trust`] whether it is believed.

pub mod compare;
mod conversation;
mod cost;
pub mod cover;
pub mod display;
pub mod fixture;
pub mod grade;
mod history;
mod input;
mod inspection;
mod judge;
mod judgement;
mod outcome;
pub mod panel;
pub mod parallel;
mod seams;
pub mod search;
pub mod settle;
#[cfg(test)]
mod simulation;
pub mod sources;
pub mod stored;
pub mod test_set;
mod trust;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use conversation::{Closing, Conversation, Speaker, Transcript};
use history::History;
pub use input::{Extremes, Footprint, Input};
pub use inspection::{Checks, Diagnosis, Fault, Inspecting, Inspection, Trace};
pub use judge::{Ask, Judge, Terms};
pub use judgement::{Answer, Finding, Judgement, Unjudged, Verdict};
pub use outcome::{Ending, Outcome};
pub use seams::*;
pub use trust::Doubt;

use crate::input::generate::Generator;

/// One problem under test. All workers share it.
pub struct Engine<'a> {
    pub setup: &'a dyn Setup,
    pub clock: &'a dyn Clock,
    /// For the description as the user has narrowed it, if there is a description.
    pub generator: Option<&'a Generator>,
    /// Believes the reference, whatever speaks against it.
    trusts_reference: bool,
    pub inspecting: Inspecting,
    history: Mutex<History>,
}

impl<'a> Engine<'a> {
    pub fn new(
        setup: &'a dyn Setup,
        clock: &'a dyn Clock,
        generator: Option<&'a Generator>,
    ) -> Self {
        let (inspecting, history) = Default::default();
        Self { setup, clock, generator, trusts_reference: false, inspecting, history }
    }

    pub fn trusting(self, trusts_reference: bool) -> Self {
        Self { trusts_reference, ..self }
    }

    pub fn inspecting(self, inspecting: Inspecting) -> Self {
        Self { inspecting, ..self }
    }

    fn history(&self) -> MutexGuard<'_, History> {
        locked(&self.history)
    }

    /// Ctrl-C ends a step without an error, so that what was found before it is kept.
    fn unless_interrupted<T>(&self, result: anyhow::Result<T>) -> anyhow::Result<Option<T>> {
        match result {
            Err(_) if self.clock.is_interrupted() => Ok(None),
            result => result.map(Some),
        }
    }
}

/// A panic in one thread is passed on when it is joined, so the others need not mind it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
