use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{Cell, solve, solve_at, solve_naively, steps};
use crate::builtin::testing::{board, draw, levels};

#[track_caller]
fn assert_blooms(rows: &str, green: usize, red: usize, flowers: u32) {
    let (columns, cells) = board(rows);
    assert_eq!(solve_naively(columns, &cells, green, red), flowers, "the reference");
    assert_eq!(solve(columns, &cells, green, red), flowers, "the optimized solver");
}

/// Compares the solvers on a random garden of this size and these counts.
fn assert_agree(
    rng: &mut Xoshiro256PlusPlus,
    (rows, columns): (usize, usize),
    (spots, green, red): (usize, usize, usize),
) {
    let density = rng.random_range(0.6..1.0);
    let mut cells: Vec<_> = (0..rows * columns).map(|_| rng.random_bool(density).into()).collect();
    cells[..spots].fill(2);
    cells.shuffle(rng);
    let expected = solve_naively(columns, &cells, green, red);
    for level in levels() {
        let actual = solve_at(level, columns, &cells, green, red);
        assert_eq!(actual, expected, "{level:?}, {columns}, {green}, {red}, {cells:?}");
    }
}

/// Every valid number of spots, green fluids and red fluids.
pub(super) fn counts() -> impl Iterator<Item = (usize, usize, usize)> {
    let fluids = (1..=5).flat_map(|green| (1..=5).map(move |red| (green, red)));
    fluids.flat_map(|(green, red)| (green + red..=10).map(move |spots| (spots, green, red)))
}

#[test]
fn colours_that_arrive_together_make_a_flower() {
    assert_blooms("212 000", 1, 1, 1);
}

#[test]
fn colours_that_arrive_a_second_apart_make_none() {
    assert_blooms("2112 0000", 1, 1, 0);
}

#[test]
fn fluids_of_one_colour_make_none() {
    assert_blooms("2120 0000 2120", 3, 1, 1);
}

#[test]
fn fluid_does_not_cross_a_lake() {
    assert_blooms("202 000", 1, 1, 0);
}

#[test]
fn fluid_does_not_cross_a_corner() {
    assert_blooms("202 010", 1, 1, 0);
}

#[test]
fn a_flower_spreads_nothing() {
    assert_blooms("212 010 010", 1, 1, 1);
}

#[test]
fn fluid_goes_round_a_flower() {
    assert_blooms("212 111 111", 1, 1, 3);
}

#[test]
fn a_flower_reached_from_four_sides_counts_once() {
    assert_blooms("020 212 020", 2, 2, 1);
}

#[test]
fn an_unused_spot_is_land() {
    assert_blooms("222 000", 1, 1, 1);
}

#[test]
fn every_fluid_must_be_placed() {
    assert_blooms("222 000", 2, 1, 0);
}

#[test]
fn the_best_placement_counts() {
    assert_blooms("2120021 0000012", 1, 1, 2);
}

#[test]
fn the_ends_of_the_widest_rows_do_not_touch() {
    let lake = "0".repeat(48);
    assert_blooms(&format!("{lake}21 20{lake}"), 1, 1, 0);
}

#[test]
fn flowers_bloom_in_the_far_corners_of_the_largest_garden() {
    let land = format!("{} ", "1".repeat(50)).repeat(48);
    let edge = "1".repeat(49);
    assert_blooms(&format!("{edge}2 {land} 2{edge}"), 1, 1, 50);
}

#[test]
fn steps_show_the_best_placement_second_by_second() {
    let (columns, cells) = board("21202 11100");
    let glyph = |cell: &Cell| match cell {
        Cell::Lake => '~',
        Cell::Land => '.',
        Cell::Spot => 'o',
        Cell::Green => 'G',
        Cell::Red => 'R',
        Cell::Flower => '*',
    };
    let expected = ["G.R~o ...~~", "G*R~o G.R~~", "G*R~o G*R~~"];
    assert_eq!(draw(&steps(columns, &cells, 1, 1), columns, glyph), expected);
}

#[test]
fn every_vector_width_agrees_with_the_reference_on_every_count_of_spots_and_fluids() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(18809);
    for counts in counts() {
        for size in [(2, 5), (6, 4), (9, 11)] {
            assert_agree(&mut rng, size, counts);
        }
    }
}

#[test]
fn every_vector_width_agrees_with_the_reference_on_large_gardens() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(50);
    for counts in [(2, 1, 1), (10, 1, 1), (8, 2, 3), (10, 3, 4), (10, 5, 5)] {
        for size in [(2, 50), (50, 2), (50, 50)] {
            assert_agree(&mut rng, size, counts);
        }
    }
}
