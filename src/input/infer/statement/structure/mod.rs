//! Works out the lines of the input, from a format block or from prose, and checks them on samples.

mod format;
mod kinds;
mod options;
mod passage;
mod search;
mod seen;
mod shape;
mod walk;

pub use format::{is_format_line, shape as stated_shape};
pub use passage::is_about_lines;
pub use seen::{Seen, survey};
pub use shape::{Extent, Field, Node, RESERVED, Rounds, Row, Shape, fields_named, respelled};
pub use walk::{Lines, lines};

use super::text::Sentence;

/// The shape that the statement gives and the samples bear out.
pub fn shape(sentences: &[Sentence], samples: &[Lines]) -> Option<Shape> {
    let fits = |shape: &Shape| samples.iter().all(|sample| walk::fits(&shape.nodes, sample));
    format::shape(sentences).filter(fits).or_else(|| search::shape(sentences, samples))
}
