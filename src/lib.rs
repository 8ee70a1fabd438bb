//! Finds the smallest input on which an online-judge solution is wrong.

pub mod builtin;
mod compare;
mod fixture;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "cli")]
mod picture;
#[cfg(feature = "cli")]
mod run;
mod shrink;
