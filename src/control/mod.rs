//! What every long command needs around its work: threads, progress and Ctrl-C.

pub mod interrupt;
pub mod parallel;
mod progress;

pub use progress::Progress;
