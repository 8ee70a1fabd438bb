//! Writes the arguments of a call, or the two lines of a class, as compact JSON.

use core::fmt::NumBuffer;
use std::io::Write;

use crate::input::case::tree::Shape;
use crate::input::case::write::write_characters;
use crate::input::case::{Case, group};
use crate::input::description::*;

impl Case {
    pub(in crate::input::case) fn write_calls(&self, calls: &Calls, text: &mut Vec<u8>) {
        let first = &calls.first;
        let Some(methods) = &calls.methods else {
            for argument in &first.arguments {
                self.write_content(argument, 0, text);
                text.push(b'\n');
            }
            return;
        };
        let later = (0..self.round_count(methods.body)).map(|round| {
            (&methods.calls[self.alternative(methods.body, round).unwrap_or(0)], round)
        });
        let all = std::iter::once((first, 0)).chain(later);
        write_list(all.clone(), text, |(call, _), text| {
            text.extend([b"\"", call.name.as_bytes(), b"\""].into_iter().flatten());
        });
        text.push(b'\n');
        write_list(all, text, |(call, round), text| self.write_tuple(&call.arguments, round, text));
        text.push(b'\n');
    }

    /// Which `|` line a round takes, if its block has any.
    fn alternative(&self, block: BlockId, round: usize) -> Option<usize> {
        let choice = self.syntax().blocks[block].choices().next()?;
        Some(self.columns[choice.taken].cells[round] as usize)
    }

    fn write_tuple(&self, parts: &[Content], round: usize, text: &mut Vec<u8>) {
        let is_read =
            |part: &&Content| !part.variable().is_some_and(|var| self.is_absent(var, round));
        write_list(parts.iter().filter(is_read), text, |part, text| {
            self.write_content(part, round, text)
        });
    }

    fn write_content(&self, content: &Content, round: usize, text: &mut Vec<u8>) {
        match *content {
            Content::Tuple(ref parts) => self.write_tuple(parts, round, text),
            Content::Rounds(body, ref each) => {
                write_list(group(&self.rounds[body], round), text, |inner, text| {
                    self.write_content(each, inner, text)
                });
            }
            Content::Tree(var) => {
                let cells = &self.columns[var].cells[self.cells_of(var, round..round + 1)];
                let places = Shape::of(self.depths(var, round)).level_order();
                write_list(places, text, |place, text| match place {
                    Some(node) => self.write_cell(var, cells[node], text),
                    None => text.extend(b"null"),
                });
            }
            Content::Values(var) | Content::Linked(var) | Content::Complete(var) => {
                match self.syntax().variables[var].rank {
                    0 => self.write_cell(var, self.columns[var].cells[round], text),
                    1 => self.write_row(var, round, text),
                    _ => write_list(group(&self.columns[var].grids, round), text, |row, text| {
                        self.write_row(var, row, text)
                    }),
                }
            }
        }
    }

    fn write_row(&self, var: VarId, row: usize, text: &mut Vec<u8>) {
        let cells = &self.columns[var].cells[group(&self.columns[var].rows, row)];
        match self.syntax().variables[var].kind {
            Kind::Character => write_string(cells, text),
            _ => write_list(cells, text, |&cell, text| self.write_cell(var, cell, text)),
        }
    }

    #[inline]
    fn write_cell(&self, var: VarId, cell: i64, text: &mut Vec<u8>) {
        let (syntax, variable) = (self.syntax(), &self.syntax().variables[var]);
        match (variable.kind, cell) {
            (Kind::Word, FALSE | TRUE) => write_characters(syntax.spell(&cell), text),
            (Kind::Word | Kind::Character, _) => write_string(syntax.spell(&cell), text),
            _ if variable.wide => {
                write!(text, "{}", self.number(var, cell)).expect("a Vec takes any write")
            }
            _ => text.extend_from_slice(cell.format_into(&mut NumBuffer::new()).as_bytes()),
        }
    }
}

#[inline]
fn write_list<T>(
    elements: impl IntoIterator<Item = T>,
    text: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>),
) {
    text.push(b'[');
    for element in elements {
        write(element, text);
        text.push(b',');
    }
    text.pop_if(|last| *last == b',');
    text.push(b']');
}

fn write_string(codes: &[i64], text: &mut Vec<u8>) {
    // No domain has a control character. The last two end a line for some readers.
    let is_escaped = |code: &i64| matches!(code, 0x22 | 0x5c | 0x2028 | 0x2029);
    text.push(b'"');
    for piece in codes.split_inclusive(is_escaped) {
        match piece.split_last().filter(|(last, _)| is_escaped(last)) {
            None => write_characters(piece, text),
            Some((&last, before)) => {
                write_characters(before, text);
                match u8::try_from(last) {
                    Ok(byte) => text.extend([b'\\', byte]),
                    Err(_) => text.extend(format!("\\u{last:04x}").bytes()),
                }
            }
        }
    }
    text.push(b'"');
}
