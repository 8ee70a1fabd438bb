//! The wording of what a search has found, or has not.

mod counterexample;
mod disagreement;
mod finding;
mod portrait;
pub mod sheet;
mod summary;

pub use counterexample::Delivery;
pub use finding::{dispute, dispute_json, one_line};
pub use summary::Summary;
