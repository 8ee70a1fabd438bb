//! Draws cases, in a terminal or on a web page.

pub mod builtin;
mod colour;
mod described;
mod html;
mod network;
mod outline;
mod placement;
mod svg;
mod terminal;

use std::borrow::Cow;

pub use colour::Colour;
pub use described::described;
pub use html::{Page, is_page};

/// One thing in a case, as it changes step by step. A still picture has one step.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pub steps: Vec<Step>,
    /// What the tiles mean, if that needs saying.
    pub legend: Vec<(Tile, String)>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// A few words, since small steps are drawn side by side.
    pub caption: String,
    pub figure: Figure,
}

#[derive(Clone, Debug)]
pub enum Figure {
    /// The rows need not be equally long.
    Grid { rows: Vec<Vec<Tile>> },
    /// A tree is drawn from its first vertex, unless the directions of its edges give it a root.
    Graph { vertices: Vec<String>, edges: Vec<Edge>, directed: bool },
}

/// A cell of a grid. Its text must tell it from the others without its colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub text: Cow<'static, str>,
    pub colour: Colour,
}

impl Tile {
    pub fn new(text: impl Into<Cow<'static, str>>, colour: Colour) -> Self {
        Self { text: text.into(), colour }
    }

    /// Its text as it is drawn: printable, and no wider than the widest 64-bit integer.
    fn label(&self) -> String {
        crate::engine::display::clipped(&self.text, 20)
    }
}

/// Joins two vertices, given by their positions in the graph's list.
#[derive(Clone, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<String>,
}

/// Says which corner of a grid is drawn, unless it is all of it.
fn corner_note(rows: &[Vec<Tile>], most_rows: usize, most_columns: usize) -> Option<String> {
    let (height, width) = (rows.len(), longest_row(rows));
    (height > most_rows || width > most_columns).then(|| {
        let (drawn_rows, drawn_columns) = (height.min(most_rows), width.min(most_columns));
        format!("(the top left {drawn_rows}×{drawn_columns} of {height}×{width})")
    })
}

fn longest_row(rows: &[Vec<Tile>]) -> usize {
    rows.iter().map(Vec::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests;
