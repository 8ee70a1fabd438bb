//! Finds the smallest input on which an online-judge solution is wrong.
//!
//! A [`Problem`] is a description of the input and two Rust functions: a reference that is
//! obviously right, and the solution under test. It gives a seeded test, a quickcheck property and
//! a fuzz target, which all shrink a disagreement and keep it as a fixture.
//!
//! ```
//! use banrye::{Case, Failure, Problem};
//!
//! let description = "N in 1..1000\nA[N] in -1e9..1e9";
//! let largest = |case: &Case| *case.ints("A").iter().max().unwrap();
//! let starts_at_zero = |case: &Case| case.ints("A").iter().fold(0, |best, &a| best.max(a));
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let problem = Problem::new("largest", description, largest, starts_at_zero);
//! # let problem = problem.fixtures(folder.path());
//! let Err(Failure::Counterexample(found)) = problem.search(1, 1000) else { panic!() };
//! assert_eq!(found.case.to_string(), "1\n-1\n");
//! ```

// Without the command, the parts of the engine that only it uses are left over.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod engine;
mod input;
mod library;
mod problem;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod program;

pub use input::case::{Case, InputError};
pub use input::description::{Description, DescriptionError};
pub use library::{Counterexample, Failure, Problem};
pub use problem::builtin;

/// For the fuzz target: the draft for a statement, unless it is refused.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub fn draft_from_statement(statement: &str) -> Option<String> {
    Some(input::infer::statement::read(statement, &[]).ok()?.sketch.to_string())
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/solvers.md")]
struct Manual;
