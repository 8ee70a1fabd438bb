//! Makes a failing case smaller.

#[cfg(feature = "cli")]
pub mod text;
