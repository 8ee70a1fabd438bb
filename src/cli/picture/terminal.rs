//! Draws pictures as coloured text.

use unicode_width::UnicodeWidthStr;

use super::network::Network;
use super::outline::outline;
use super::{Figure, Picture, Step, Tile, corner_note, longest_row};
use crate::engine::display::clipped;

/// The most rows of a grid, or vertices of a graph.
const MOST_ROWS: usize = 100;
/// Past this many lines, only the last step is still drawn.
const MOST_LINES: usize = 200;
const GAP: usize = 3;

/// Text with escapes, and the columns that it takes.
#[derive(Default)]
struct StyledLine {
    text: String,
    width: usize,
}

impl StyledLine {
    fn plain(text: &str, width: usize) -> Self {
        let text = clipped(text, width);
        Self { width: text.width(), text }
    }

    /// Tiles in `cell` columns each, the last `padding` of them blank.
    fn of_tiles(tiles: &[Tile], cell: usize, padding: usize) -> Self {
        let mut text = String::new();
        for alike in tiles.chunk_by(|a, b| a.colour == b.colour) {
            let padded = alike.iter().map(|tile| {
                let text = tile.label();
                format!("{}{text}{:padding$}", " ".repeat(cell - padding - text.width()), "")
            });
            let style = alike[0].colour.style();
            text += &format!("{style}{}{style:#}", padded.collect::<String>());
        }
        Self { text, width: cell * tiles.len() }
    }
}

/// Lines that stay together.
#[derive(Default)]
struct Panel(Vec<StyledLine>);

impl Panel {
    fn width(&self) -> usize {
        self.0.iter().map(|line| line.width).max().unwrap_or(0)
    }

    fn append_right(&mut self, other: Self) {
        let column = self.width() + GAP;
        self.0.resize_with(self.0.len().max(other.0.len()), StyledLine::default);
        for (line, right) in self.0.iter_mut().zip(other.0) {
            line.text += &(" ".repeat(column - line.width) + &right.text);
            line.width = column + right.width;
        }
    }
}

/// Puts blocks side by side, in as few bands of `width` columns as their order allows. Each band
/// comes with the number of blocks in it.
fn bands(
    blocks: impl Iterator<Item = Panel>,
    width: usize,
) -> impl Iterator<Item = (Panel, usize)> {
    let mut blocks = blocks.peekable();
    std::iter::from_fn(move || {
        let (mut band, mut count) = (blocks.next()?, 1);
        while let Some(next) = blocks.next_if(|next| band.width() + GAP + next.width() <= width) {
            band.append_right(next);
            count += 1;
        }
        Some((band, count))
    })
}

impl Picture {
    /// Draws the picture within `width` columns, with colour escapes and a final newline.
    ///
    /// It draws up to 100 rows or vertices and the columns that fit, and after 200 lines skips to
    /// the last step. It says what it left out.
    pub fn to_terminal(&self, width: usize) -> String {
        let mut paragraphs = Vec::new();
        let (mut lines, mut left) = (0, self.steps.len());
        for (band, count) in bands(self.steps.iter().map(|step| draw(step, width)), width) {
            (lines, left) = (lines + band.0.len() + 1, left - count);
            paragraphs.push(band);
            if lines >= MOST_LINES && left > 2 {
                let note = format!("({} steps are left out)", left - 1);
                paragraphs.push(Panel(vec![StyledLine::plain(&note, width)]));
                paragraphs.extend(self.steps.last().map(|step| draw(step, width)));
                break;
            }
        }
        if !self.legend.is_empty() {
            let entries = self.legend.iter().map(|(tile, meaning)| entry(tile, meaning, width));
            paragraphs.push(Panel(bands(entries, width).flat_map(|(band, _)| band.0).collect()));
        }
        let print = |Panel(lines): &Panel| {
            lines.iter().flat_map(|line| [line.text.trim_end(), "\n"]).collect::<String>()
        };
        paragraphs.iter().map(print).collect::<Vec<_>>().join("\n")
    }
}

fn text_width(tile: &Tile) -> usize {
    tile.label().width().max(1)
}

fn entry(tile: &Tile, meaning: &str, width: usize) -> Panel {
    let sample = StyledLine::of_tiles(std::slice::from_ref(tile), text_width(tile) + 1, 1);
    let meaning = StyledLine::plain(&format!(" {meaning}"), width.saturating_sub(sample.width));
    Panel(vec![StyledLine {
        text: sample.text + &meaning.text,
        width: sample.width + meaning.width,
    }])
}

fn draw(step: &Step, width: usize) -> Panel {
    let mut lines = vec![StyledLine::plain(&step.caption, width)];
    match &step.figure {
        Figure::Grid { rows } => lines.extend(grid(rows, width)),
        Figure::Graph { vertices, edges, directed } => {
            let network = Network::new(vertices, edges, *directed);
            lines.extend(
                outline(&network, width, MOST_ROWS).iter().map(|l| StyledLine::plain(l, width)),
            );
        }
    }
    Panel(lines)
}

fn grid(rows: &[Vec<Tile>], width: usize) -> Vec<StyledLine> {
    let drawn = &rows[..rows.len().min(MOST_ROWS)];
    let widest = drawn.iter().flat_map(|row| row.iter().take(width)).map(text_width).max();
    let widest = widest.unwrap_or(1);
    // A blank parts numbers and makes a glyph square. Glyphs can do without it, to fit.
    let padding = usize::from(widest > 1 || 2 * longest_row(drawn) <= width);
    let cell = widest + padding;
    let columns = (width / cell).max(1);
    let lines =
        drawn.iter().map(|row| StyledLine::of_tiles(&row[..row.len().min(columns)], cell, padding));
    let note = corner_note(rows, MOST_ROWS, columns);
    lines.chain(note.map(|note| StyledLine::plain(&note, width))).collect()
}
