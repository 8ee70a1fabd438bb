use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Cell, solve, solve_at, solve_naively, steps};
use crate::builtin::testing::{board, draw, levels};

#[track_caller]
fn assert_melts(rows: &str, hours: u32, last: u32) {
    let (columns, cells) = board(rows);
    assert_eq!(solve_naively(columns, &cells), (hours, last), "the reference");
    assert_eq!(solve(columns, &cells), (hours, last), "the optimized solver");
}

#[track_caller]
fn assert_agree(columns: usize, cells: &[i64]) {
    let expected = solve_naively(columns, cells);
    for level in levels() {
        assert_eq!(solve_at(level, columns, cells), expected, "{level:?}, {columns}, {cells:?}");
    }
}

/// A board with an empty border, and cheese wherever `is_cheese(row, column)` inside it.
fn framed(
    rows: usize,
    columns: usize,
    mut is_cheese: impl FnMut(usize, usize) -> bool,
) -> Vec<i64> {
    let inside = |row, column| (1..rows - 1).contains(&row) && (1..columns - 1).contains(&column);
    let places = (0..rows * columns).map(|at| (at / columns, at % columns));
    places.map(|(row, column)| i64::from(inside(row, column) && is_cheese(row, column))).collect()
}

#[test]
fn cheese_beside_outside_air_melts_in_an_hour() {
    assert_melts("000 010 000", 1, 1);
}

#[test]
fn all_exposed_cheese_melts_at_once_and_shields_the_rest() {
    assert_melts("00000 01110 01110 01110 00000", 2, 1);
}

#[test]
fn air_at_a_corner_melts_nothing() {
    assert_melts("00000 00100 01110 00100 00000", 2, 1);
}

#[test]
fn an_enclosed_hole_melts_nothing() {
    assert_melts("0000000 0111110 0111110 0110110 0111110 0111110 0000000", 2, 8);
}

#[test]
fn air_does_not_enter_a_hole_by_a_corner() {
    assert_melts("000000 001110 010110 011110 000000", 2, 1);
}

#[test]
fn a_hole_that_opens_is_air_for_the_next_hour() {
    assert_melts("0000000 0111110 0100010 0101010 0100010 0111110 0000000", 2, 1);
}

#[test]
fn air_follows_a_channel_into_the_cheese() {
    assert_melts("000000 011110 000110 011110 000000", 1, 10);
}

#[test]
fn separate_pieces_melt_together() {
    assert_melts("000000 010110 000000", 1, 3);
}

#[test]
fn the_largest_block_loses_a_ring_each_hour() {
    let cells = framed(100, 100, |_, _| true);
    assert_eq!(solve(100, &cells), (49, 4));
    assert_agree(100, &cells);
}

#[test]
fn steps_tell_air_holes_and_melting_cheese_apart() {
    let (columns, cells) = board("000000 011110 010110 011110 000000");
    let glyph = |cell: &Cell| match cell {
        Cell::Air => '.',
        Cell::Hole => 'o',
        Cell::Cheese => '#',
        Cell::Melting => '*',
    };
    let expected = [
        "...... .****. .*o#*. .****. ......",
        "...... ...... ...*.. ...... ......",
        "...... ...... ...... ...... ......",
    ];
    assert_eq!(draw(&steps(columns, &cells), columns, glyph), expected);
}

#[test]
fn every_vector_width_agrees_with_the_reference_on_random_boards() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2636);
    for side in 3..=100 {
        for (rows, columns) in [(side, side), (side, 100), (100, side), (side, 103 - side)] {
            let density = rng.random_range(0.1..1.0);
            let mut cells = framed(rows, columns, |_, _| rng.random_bool(density));
            cells[columns + 1] = 1;
            assert_agree(columns, &cells);
        }
    }
}

#[test]
fn air_reaches_the_end_of_a_winding_channel_in_every_direction() {
    // Walls two thick, which last one hour only if air gets to both of their sides.
    let winding = |along: usize, across: usize| {
        let turn = if (across / 3).is_multiple_of(2) { 97 } else { 2 };
        let channel = (2..=97).contains(&along) && (across % 3 == 2 || along == turn);
        !channel || across == 98
    };
    for flip in [|at| at, |at| 99 - at] {
        assert_agree(100, &framed(100, 100, |row, column| winding(row, flip(column))));
        assert_agree(100, &framed(100, 100, |row, column| winding(column, flip(row))));
    }
}

#[test]
fn every_vector_width_agrees_with_the_reference_on_every_board_up_to_five_by_five() {
    for rows in 3..=5 {
        for columns in 3..=5 {
            for cheese in 1..1 << ((rows - 2) * (columns - 2)) {
                let bit = |row, column| (cheese >> ((row - 1) * (columns - 2) + column - 1)) & 1;
                assert_agree(columns, &framed(rows, columns, |row, column| bit(row, column) == 1));
            }
        }
    }
}
