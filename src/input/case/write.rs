//! Writes a case in the canonical form.

use core::fmt::NumBuffer;
use std::fmt;
use std::io::Write;

use super::{Case, group};
use crate::input::description::{BlockId, Field, Form, Kind, Line, TOP, Until, VarId};

impl Case {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(64);
        match &self.syntax().calls {
            Some(calls) => self.write_calls(calls, &mut text),
            None => self.write_round(TOP, 0, &mut text),
        }
        text
    }

    /// Some cells of `var`, as they are written in a row.
    pub(crate) fn spell(&self, var: VarId, cells: &[i64]) -> String {
        let mut text = Vec::new();
        self.write_cells(var, cells, &mut text);
        String::from_utf8_lossy_owned(text)
    }

    pub(crate) fn write_round(&self, block: BlockId, round: usize, text: &mut Vec<u8>) {
        for form in &self.syntax().blocks[block].forms {
            match form {
                Form::Line(line) => self.write_line(line, round, text),
                Form::Choice(choice) => {
                    self.write_line(
                        &choice.alternatives[self.columns[choice.taken].cells[round] as usize],
                        round,
                        text,
                    );
                }
                Form::Repeat(body) => {
                    group(&self.rounds[*body], round)
                        .for_each(|inner| self.write_round(*body, inner, text));
                    if let Some(Until::Line(closing)) = &self.syntax().blocks[*body].until {
                        text.extend(closing.bytes().chain(*b"\n"));
                    }
                }
                Form::Where(_) | Form::Update(_) => {}
            }
        }
    }

    fn write_line(&self, line: &Line, round: usize, text: &mut Vec<u8>) {
        for field in line {
            let column = &self.columns[field.var];
            if field.lengths.len() == 2 {
                for row in group(&column.grids, round) {
                    self.write_field(field, &column.cells[group(&column.rows, row)], text);
                    text.push(b'\n');
                }
                return;
            }
            let cells = &column.cells[self.cells_of(field.var, round..round + 1)];
            let starts_token = match &field.spelling {
                Some(spelling) if spelling.is_glued => false,
                Some(spelling) if field.is_followed() || !spelling.prefix.is_empty() => true,
                _ => !cells.is_empty(),
            };
            if starts_token && text.last().is_some_and(|&last| last != b'\n') {
                text.push(b' ');
            }
            self.write_field(field, cells, text);
        }
        if !line.is_open {
            text.push(b'\n');
        }
    }

    #[inline]
    fn write_field(&self, field: &Field, cells: &[i64], text: &mut Vec<u8>) {
        let Some(spelling) = &field.spelling else {
            return self.write_cells(field.var, cells, text);
        };
        text.extend_from_slice(spelling.prefix.as_bytes());
        if let width @ 1.. = spelling.width {
            let padded: Vec<_> = cells.iter().map(|cell| format!("{cell:0width$}")).collect();
            text.extend_from_slice(padded.join(" ").as_bytes());
        } else {
            self.write_cells(field.var, cells, text);
        }
        text.extend_from_slice(spelling.suffix.as_bytes());
    }

    fn write_cells(&self, var: VarId, cells: &[i64], text: &mut Vec<u8>) {
        let variable = &self.syntax().variables[var];
        if variable.kind == Kind::Character {
            return write_characters(cells, text);
        }
        if variable.kind == Kind::Integer && variable.range.low >= 0 && variable.range.high <= 9 {
            text.extend(cells.iter().flat_map(|&digit| [b'0' + digit as u8, b' ']));
        } else {
            for cell in cells {
                match variable.kind {
                    Kind::Word => write_characters(self.syntax().spell(cell), text),
                    _ if variable.wide => {
                        write!(text, "{}", self.number(var, *cell)).expect("a Vec takes any write")
                    }
                    _ => text.extend_from_slice(cell.format_into(&mut NumBuffer::new()).as_bytes()),
                }
                text.push(b' ');
            }
        }
        text.truncate(text.len() - cells.len().min(1));
    }
}

pub(super) fn write_characters(codes: &[i64], text: &mut Vec<u8>) {
    if codes.iter().fold(0, |all, code| all | code) < 0x80 {
        return text.extend(codes.iter().map(|&code| code as u8));
    }
    for character in codes.iter().filter_map(|&code| char::from_u32(code as u32)) {
        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.to_bytes()))
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
