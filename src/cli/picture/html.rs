//! Writes one self-contained web page about a case.
//!
//! Users' text reaches the page only through [`escape`], as markup; the script holds no data.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use super::network::Network;
use super::{Figure, Picture, Tile, corner_note, longest_row, svg};
use crate::engine::display::printable;

/// The most rows and columns of a grid.
const MOST_CELLS_ACROSS: usize = 200;
/// The most bytes shown of the input and of each output. The button copies all of the input.
const MOST_BYTES: usize = 100_000;

/// What a page shows.
pub struct Page<'a> {
    pub title: String,
    /// A few lines under the title, such as the verdict.
    pub summary: String,
    pub input: &'a [u8],
    /// Each with its heading.
    pub outputs: Vec<(String, &'a [u8])>,
    pub pictures: &'a [Picture],
}

impl Page<'_> {
    /// The page, which needs no other file and no network.
    ///
    /// It draws up to 200×200 cells of a grid, or 150 vertices and 400 edges of a graph, shows up
    /// to 100,000 bytes of a text, and says what it left out.
    pub fn to_html(&self) -> String {
        // As JSON, carriage returns and NULs survive the HTML parser.
        let input = serde_json::Value::from(String::from_utf8_lossy(self.input)).to_string();
        let copy = format!(r#"<button data-input="{}">Copy</button>"#, escape(&input));
        let outputs = self.outputs.iter().map(|(heading, text)| panel(heading, "", text));
        format!(
            include_str!("page.html"),
            title = shown(self.title.as_bytes()),
            summary = shown(self.summary.as_bytes()),
            pictures = self.pictures.iter().map(picture).collect::<String>(),
            input = panel("Input", &copy, self.input),
            outputs = outputs.collect::<String>(),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
        )
    }
}

/// Whether a file is a page that Banrye wrote.
pub fn is_page(file: &[u8]) -> bool {
    memchr::memmem::find(file, br#"<meta name="generator" content="banrye">"#).is_some()
}

/// Makes text safe inside an element or a double-quoted attribute.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

fn shown(text: &[u8]) -> String {
    escape(&printable(text))
}

fn note(text: Option<String>) -> String {
    text.map(|text| format!(r#"<p class="note">{text}</p>"#)).unwrap_or_default()
}

fn panel(heading: &str, control: &str, text: &[u8]) -> String {
    let remark = match text.len() {
        0 => Some("(empty)".to_owned()),
        1..=MOST_BYTES => None,
        len => Some(format!("(the first {MOST_BYTES} of {len} bytes)")),
    };
    let (heading, text) = (shown(heading.as_bytes()), shown(&text[..text.len().min(MOST_BYTES)]));
    // The parser drops a newline that follows `<pre>`, so the text's own must not be the first.
    format!(
        "<section><header><h2>{heading}</h2>{control}</header><pre>\n{text}</pre>{}</section>",
        note(remark)
    )
}

fn picture(picture: &Picture) -> String {
    let mut scenes = Scenes::default();
    let mut captions = String::new();
    for (index, step) in picture.steps.iter().enumerate() {
        let changes = scenes.add(&step.figure);
        captions += &format!(
            r#"<span data-scene="{}" data-changes="{}"{}>{}</span>"#,
            scenes.count - 1,
            serde_json::json!(changes),
            hidden_unless(index == 0),
            shown(step.caption.as_bytes()),
        );
    }
    let slider = match picture.steps.len() {
        0 | 1 => String::new(),
        steps => format!(
            r#"<input type="range" max="{}" value="0" autocomplete="off" aria-label="Step">"#,
            steps - 1
        ),
    };
    let legend = picture
        .legend
        .iter()
        .map(|(tile, meaning)| format!("<li>{}{}</li>", cell(tile), shown(meaning.as_bytes())));
    let legend: String = legend.collect();
    let Scenes { html, palette_html, .. } = scenes;
    format!(
        "<figure><figcaption>{slider}{captions}</figcaption>{html}\
         <ul>{legend}</ul><template>{palette_html}</template></figure>"
    )
}

fn hidden_unless(is_shown: bool) -> &'static str {
    if is_shown { "" } else { " hidden" }
}

fn cell(tile: &Tile) -> String {
    let css = tile.colour.css();
    let style = if css.is_empty() { css } else { format!(r#" style="{css}""#) };
    format!("<i{style}>{}</i>", escape(&tile.label()))
}

/// The drawings of a picture. Steps with grids of one shape share a drawing and store only what
/// changes, so a thousand steps cost little more than one.
#[derive(Default)]
struct Scenes<'a> {
    html: String,
    count: usize,
    /// The cells of the last step, if it was a grid.
    previous: Option<Vec<&'a [Tile]>>,
    /// Numbers the tiles that changes refer to.
    palette: HashMap<&'a Tile, usize>,
    palette_html: String,
}

impl<'a> Scenes<'a> {
    /// Returns what changes since the step before: the cell, its old tile and its new one.
    fn add(&mut self, figure: &'a Figure) -> Vec<[usize; 3]> {
        let previous = self.previous.take();
        let (drawing, remark) = match figure {
            Figure::Graph { vertices, edges, directed } => {
                svg::draw(&Network::new(vertices, edges, *directed))
            }
            Figure::Grid { rows } => {
                let corner = rows.iter().take(MOST_CELLS_ACROSS);
                let corner: Vec<_> =
                    corner.map(|row| &row[..row.len().min(MOST_CELLS_ACROSS)]).collect();
                self.previous = Some(corner.clone());
                let shape = |rows: &[&[Tile]]| rows.iter().map(|row| row.len()).collect::<Vec<_>>();
                if let Some(previous) =
                    previous.filter(|previous| shape(previous) == shape(&corner))
                {
                    return self.changes(&previous, &corner);
                }
                let columns = longest_row(rows).min(MOST_CELLS_ACROSS);
                (grid(&corner, columns), corner_note(rows, MOST_CELLS_ACROSS, MOST_CELLS_ACROSS))
            }
        };
        let hidden = hidden_unless(self.count == 0);
        self.html += &format!(r#"<div class="scene"{hidden}>{drawing}{}</div>"#, note(remark));
        self.count += 1;
        Vec::new()
    }

    fn changes(&mut self, old: &[&'a [Tile]], new: &[&'a [Tile]]) -> Vec<[usize; 3]> {
        let pairs = old.iter().copied().flatten().zip(new.iter().copied().flatten());
        let changed = pairs.enumerate().filter(|(_, (old, new))| old != new);
        changed.map(|(at, (old, new))| [at, self.number(old), self.number(new)]).collect()
    }

    fn number(&mut self, tile: &'a Tile) -> usize {
        let next = self.palette.len();
        *self.palette.entry(tile).or_insert_with(|| {
            self.palette_html += &cell(tile);
            next
        })
    }
}

fn grid(rows: &[&[Tile]], columns: usize) -> String {
    let widest = rows.iter().copied().flatten().map(|tile| tile.label().width()).max();
    let characters = widest.unwrap_or(1);
    let row = |row: &&[Tile]| format!("<div>{}</div>", row.iter().map(cell).collect::<String>());
    let rows: String = rows.iter().map(row).collect();
    format!(
        r#"<div class="grid" style="--columns:{columns};--characters:{characters}">{rows}</div>"#
    )
}
