//! Garden (Baekjoon 18809): the most flowers that green and red fluid can make where they meet.
//!
//! A garden is its cells row by row, `columns` to a row: 0 for lake, 1 for land and 2 for a spot,
//! which is land that can take fluid. It has at most 50 rows and 50 columns, and between
//! `green + red` and 10 spots.

mod land;
mod lanes;
mod placements;
#[path = "../../../../reference/garden.rs"]
mod reference;
mod spread;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};

use land::Land;
pub(crate) use reference::{Cell, steps};

/// The most flowers that any placement of `green` green and `red` red fluids gives.
///
/// A garden outside the problem's limits may panic or give a meaningless answer.
///
/// ```
/// let garden = [[2, 1], [1, 2]];
/// assert_eq!(banrye::builtin::garden::solve(2, garden.as_flattened(), 1, 1), 2);
/// ```
pub fn solve(columns: usize, cells: &[i64], green: usize, red: usize) -> u32 {
    solve_at(Level::new(), columns, cells, green, red)
}

fn solve_at(level: Level, columns: usize, cells: &[i64], green: usize, red: usize) -> u32 {
    dispatch!(level, simd => spread::most_flowers(simd, &Land::new(columns, cells), green, red))
}

/// The answer of [`solve`], from a literal simulation of every placement.
pub fn solve_naively(columns: usize, cells: &[i64], green: usize, red: usize) -> u32 {
    reference::solve(columns, cells, green, red)
}
