//! Finds the smallest input on which an online-judge solution is wrong.

pub mod builtin;
mod case;
mod compare;
mod description;
mod fixture;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "cli")]
mod picture;
#[cfg(feature = "cli")]
mod run;
mod shrink;

pub use case::{Case, InputError};
pub use description::{Description, DescriptionError};
