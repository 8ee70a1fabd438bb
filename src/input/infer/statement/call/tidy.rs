//! Writes `nums[1..1e5]` for a length that has a name only so that it could be bounded.

use super::super::pattern::pattern;
use crate::input::infer::sketch::{Part, Row, Sketch};

/// `lengths` are the names that are no arguments. One that a doubt speaks of keeps its name.
pub fn inline_lengths(sketch: &mut Sketch, lengths: &[&str]) {
    for length in lengths {
        let text = sketch.to_string();
        let words = pattern!("[A-Za-z0-9_]+").find_iter(&text);
        if words.filter(|word| word.as_str() == *length).count() == 2 {
            inline(&mut sketch.parts, length);
        }
    }
}

/// Only within one line or from the line before: a grid's rows share their length.
fn inline(parts: &mut Vec<Part>, length: &str) {
    for index in 0..parts.len() {
        match &mut parts[index..] {
            [Part::Line(size), Part::Line(list), ..]
                if size.slots.len() == 1 && size.slots[0].name == length =>
            {
                if lend(list, length, &size.slots[0].domain) {
                    parts.remove(index);
                }
                return;
            }
            [Part::Line(row), ..] => inline_in(row, length),
            [Part::Choice(rows), ..] => rows.iter_mut().for_each(|row| inline_in(row, length)),
            [Part::Repeat(_, body), ..] => inline(body, length),
            _ => {}
        }
    }
}

fn inline_in(row: &mut Row, length: &str) {
    if let Some(at) = row.slots.iter().position(|slot| slot.name == length)
        && lend(row, length, &row.slots[at].domain.clone())
    {
        row.slots.remove(at);
    }
}

/// Gives the range to the list of that length, if the row has it.
fn lend(row: &mut Row, length: &str, range: &str) -> bool {
    let list =
        row.slots.iter_mut().find(|slot| slot.lengths == [length] && !range.starts_with('{'));
    list.map(|list| list.lengths = vec![range.to_owned()]).is_some()
}
