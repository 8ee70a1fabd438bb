//! The built-in problems.

pub mod cheese;
pub mod garden;
#[cfg(test)]
mod testing;
