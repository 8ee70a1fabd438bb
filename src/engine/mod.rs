//! What to try next, what a case shows, shrinking a failure, and fixtures.

pub mod compare;
pub mod display;
pub mod fixture;
mod outcome;

pub use outcome::{Ending, Outcome};
