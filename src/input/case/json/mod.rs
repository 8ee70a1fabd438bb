//! The text of a description that starts with `call`: one JSON value on each line.

mod fields;
mod lengths;
mod pasted;
mod read;
mod scan;
#[cfg(test)]
mod tests;
mod write;

pub(super) use read::{read, read_back};
