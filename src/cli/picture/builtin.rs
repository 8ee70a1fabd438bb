//! The built-in problems step by step, as their references simulate them.

use super::{Colour, Figure, Picture, Step, Tile};
use crate::builtin::cheese::{self};
use crate::builtin::garden::{self};

/// Cheese hour by hour.
pub fn cheese(columns: usize, cells: &[i64]) -> Picture {
    use cheese::{Cell, steps};
    let key = [
        (Cell::Air, ".", Colour::Neutral, "air"),
        (Cell::Hole, "o", Colour::LightBlue, "hole"),
        (Cell::Cheese, "#", Colour::Yellow, "cheese"),
        (Cell::Melting, "*", Colour::Orange, "melting"),
    ];
    draw(&steps(columns, cells), columns, &key, |hours, board| match count(board, Cell::Melting) {
        0 => "all gone".to_owned(),
        1 => format!("hour {}: 1 melts", hours + 1),
        melting => format!("hour {}: {melting} melt", hours + 1),
    })
}

/// Garden second by second, for a placement that gives the most flowers.
pub fn garden(columns: usize, cells: &[i64], green: usize, red: usize) -> Picture {
    use garden::{Cell, steps};
    let key = [
        (Cell::Lake, "~", Colour::LightBlue, "lake"),
        (Cell::Land, ".", Colour::Neutral, "land"),
        (Cell::Spot, "o", Colour::Brown, "unused spot"),
        (Cell::Green, "G", Colour::Green, "green"),
        (Cell::Red, "R", Colour::Red, "red"),
        (Cell::Flower, "*", Colour::Yellow, "flower"),
    ];
    draw(&steps(columns, cells, green, red), columns, &key, |seconds, board| {
        let flowers = count(board, Cell::Flower);
        format!("{seconds} s: {flowers} flower{}", if flowers == 1 { "" } else { "s" })
    })
}

fn count<Cell: PartialEq>(board: &[Cell], wanted: Cell) -> usize {
    board.iter().filter(|&cell| *cell == wanted).count()
}

/// `key` gives each kind of cell its glyph, colour and meaning.
fn draw<Cell: PartialEq>(
    boards: &[Vec<Cell>],
    columns: usize,
    key: &[(Cell, &'static str, Colour, &str)],
    caption: impl Fn(usize, &[Cell]) -> String,
) -> Picture {
    let tile = |cell: &Cell| {
        let (_, glyph, colour, _) = key.iter().find(|entry| entry.0 == *cell).expect("a full key");
        Tile::new(*glyph, *colour)
    };
    let steps = boards.iter().enumerate().map(|(time, board)| {
        let rows = board.chunks(columns).map(|row| row.iter().map(tile).collect()).collect();
        Step { caption: caption(time, board), figure: Figure::Grid { rows } }
    });
    let legend = key.iter().map(|(cell, .., meaning)| (tile(cell), meaning.to_string()));
    Picture { steps: steps.collect(), legend: legend.collect() }
}
