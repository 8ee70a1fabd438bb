//! Cheese (Baekjoon 2636): how long outside air takes to melt a board of cheese.
//!
//! A board is its cells row by row, `columns` to a row: 1 for cheese and 0 for none. It has at most
//! 100 rows and 100 columns, an empty border and some cheese.

mod melt;
#[path = "../../../../reference/cheese.rs"]
mod reference;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};

pub(crate) use reference::{Cell, steps};

/// The hours until no cheese is left, and the number of cells that melted in the last of them.
///
/// A board outside the problem's limits may panic or give a meaningless answer.
///
/// ```
/// let board = [[0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]];
/// assert_eq!(banrye::builtin::cheese::solve(4, board.as_flattened()), (1, 2));
/// ```
pub fn solve(columns: usize, cells: &[i64]) -> (u32, u32) {
    solve_at(Level::new(), columns, cells)
}

fn solve_at(level: Level, columns: usize, cells: &[i64]) -> (u32, u32) {
    dispatch!(level, simd => melt::melt(simd, columns, cells))
}

/// The answer of [`solve`], from a literal simulation of the statement.
pub fn solve_naively(columns: usize, cells: &[i64]) -> (u32, u32) {
    reference::solve(columns, cells)
}
