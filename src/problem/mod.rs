//! Where a problem comes from: the built-in ones, and one reader for each layout of a folder.

pub mod builtin;
#[cfg(feature = "cli")]
pub mod folder;
