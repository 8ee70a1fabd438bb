//! Where a problem comes from: the built-in ones, and one reader for each layout of a folder.

#[cfg(feature = "cli")]
mod build;
#[cfg(feature = "cli")]
mod built_task;
pub mod builtin;
#[cfg(feature = "cli")]
mod checktestdata;
#[cfg(feature = "cli")]
pub mod derive;
#[cfg(feature = "cli")]
pub mod folder;
#[cfg(feature = "cli")]
mod package;
#[cfg(feature = "cli")]
mod roles;
#[cfg(feature = "cli")]
mod task;
#[cfg(feature = "cli")]
mod validators;

#[cfg(feature = "cli")]
pub use {
    build::{Builder, Role},
    built_task::{BuiltTask, Needs, Runnable},
    task::{Lasting, Overrides, Task},
};
