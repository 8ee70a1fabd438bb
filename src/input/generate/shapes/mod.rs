//! The shapes that data can take. Each file has a table of them: a new shape is one more entry.

pub mod graphs;
pub mod grids;
pub mod lists;
pub mod motifs;
pub mod numbers;
pub mod places;
pub mod points;
#[cfg(test)]
mod tests;
pub mod trees;
