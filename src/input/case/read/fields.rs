//! Reads values, rows and grids.

use super::cursor::token;
use super::{Cause, Fault, Reader, Reading};
use crate::input::case::write::write_characters;
use crate::input::description::*;

impl<'a> Reader<'a> {
    #[inline]
    fn values(&self, block: BlockId, field: &'a Field) -> Result<Values, Fault<'a>> {
        self.case
            .scope(block)
            .values_of(field)
            .map_err(|cause| self.fail(Cause::Undefined(&field.domain.span, cause)))
    }

    fn length(&self, block: BlockId, length: &'a Length) -> Result<(usize, usize), Fault<'a>> {
        self.case
            .scope(block)
            .length(length)
            .map_err(|cause| self.fail(Cause::Undefined(&length.bounds().1.span, cause)))
    }

    /// Reads a value or a row, and says whether it would have taken more.
    #[inline]
    pub(super) fn field(&mut self, block: BlockId, field: &'a Field) -> Result<bool, Fault<'a>> {
        let values = self.values(block, field)?;
        let Some(length) = field.lengths.first() else {
            return self.cells(field, &values, (1, 1)).map(|()| false);
        };
        let length = self.length(block, length)?;
        self.cells(field, &values, length)?;
        self.case.end_row(field.var);
        Ok(length.0 < length.1)
    }

    pub(super) fn grid(&mut self, block: BlockId, field: &'a Field) -> Reading<'a> {
        let values = self.values(block, field)?;
        let ((rows, _), length) =
            (self.length(block, &field.lengths[0])?, self.length(block, &field.lengths[1])?);
        self.case.columns[field.var]
            .cells
            .reserve(rows.saturating_mul(length.0).min(self.cursor.rest().len()));
        for _ in 0..rows {
            self.spend_allowance()?;
            let before = self.case.columns[field.var].cells.len();
            let undo = |reader: &mut Self| reader.case.columns[field.var].cells.truncate(before);
            self.text_line(false, undo, |reader| {
                reader.cells(field, &values, length).map(|()| length.0 < length.1)
            })?;
            self.case.end_row(field.var);
        }
        self.case.end_grid(field.var);
        Ok(())
    }

    #[inline]
    fn cells(
        &mut self,
        field: &'a Field,
        values: &Values,
        (least, most): (usize, usize),
    ) -> Reading<'a> {
        let spelling = field.spelling.as_deref();
        match (&field.domain.members, spelling) {
            (Members::Characters(class), None) => return self.string(field, class, (least, most)),
            (Members::Characters(class), Some(spelling)) => {
                self.begin_part(spelling)?;
                self.string_part(field, class, (least, most))?;
                return self.end_part(spelling);
            }
            _ => {}
        }
        let mut read = if least > 1 && spelling.is_none() {
            self.single_digits(field, values, least)
        } else {
            0
        };
        while read < least || (read < most && !self.cursor.at_line_end()) {
            match spelling {
                Some(spelling) => self.begin_part(spelling)?,
                None => self.cursor.begin_value(),
            }
            self.stop_if_sought(field)?;
            let cell = self
                .cell(field, values)
                .ok_or_else(|| self.fail(Cause::Value(field, values.clone())))?;
            self.case.columns[field.var].cells.push(cell);
            spelling.map_or(Ok(()), |spelling| self.end_part(spelling))?;
            read += 1;
        }
        Ok(())
    }

    #[inline]
    fn stop_if_sought(&self, field: &Field) -> Reading<'a> {
        let here = (field.var, self.case.columns[field.var].cells.len());
        if self.sought == Some(here) { Err(self.fail(Cause::Sought)) } else { Ok(()) }
    }

    /// Takes a whole row of one-digit numbers at once, as most grids have, and returns how many it took.
    fn single_digits(&mut self, field: &Field, values: &Values, count: usize) -> usize {
        let variable = &self.syntax.variables[field.var];
        let Values::Narrow(set) = values else { return 0 };
        if !set.is_range()
            || set.low > 9
            || set.high < 0
            || variable.wide
            || self.cursor.line_has_values
            || self.sought.is_some()
        {
            return 0;
        }
        let Some((pairs, _)) =
            self.cursor.rest().get(..count.saturating_mul(2)).map(<[u8]>::as_chunks::<2>)
        else {
            return 0;
        };
        // With the digit in the low byte, this leaves its value if a space follows, and 256 or more if not.
        let value = |pair: &[u8; 2]| u16::from_le_bytes(*pair) ^ u16::from_le_bytes(*b"0 ");
        let (low, high) = (set.low.max(0) as u16, set.high.min(9) as u16);
        let leading = &pairs[..count - 1];
        if low > high
            || leading.iter().map(|pair| value(pair).wrapping_sub(low)).max() > Some(high - low)
        {
            return 0;
        }
        self.case.columns[field.var]
            .cells
            .extend(leading.iter().map(|pair| i64::from(value(pair))));
        self.cursor.at += 2 * leading.len() - 1;
        self.cursor.line_has_values = true;
        leading.len()
    }

    /// Takes the next number or word, if it is in the domain.
    #[inline]
    fn cell(&mut self, field: &Field, values: &Values) -> Option<i64> {
        let rest = self.cursor.rest();
        let (cell, length) = match values {
            Values::Narrow(words) if self.syntax.variables[field.var].kind == Kind::Word => {
                self.word(words, rest, field.is_followed())?
            }
            _ => {
                let (number, length) = match field.spelling {
                    None => short_integer(rest).or_else(|| long_number(token(rest))),
                    Some(_) => self.leading_number(field, values, rest),
                }?;
                values.contains(&number).then(|| (self.case.store(field.var, number), length))?
            }
        };
        self.cursor.at += length;
        Some(cell)
    }

    /// The longest of `words` that `text` starts with, and its length. A word may have spaces inside.
    fn word(&self, words: &Set, text: &[u8], is_followed: bool) -> Option<(i64, usize)> {
        let length_if_next = |word: i64| {
            let spelling = self.syntax.spell(&word);
            let length = if spelling.iter().all(|&code| code < 0x80) {
                text.get(..spelling.len())?
                    .iter()
                    .map(|&byte| i64::from(byte))
                    .eq(spelling.iter().copied())
                    .then_some(spelling.len())?
            } else {
                let mut bytes = Vec::new();
                write_characters(spelling, &mut bytes);
                text.starts_with(&bytes).then_some(bytes.len())?
            };
            (is_followed || text.get(length).is_none_or(u8::is_ascii_whitespace))
                .then_some((word, length))
        };
        words
            .ranges()
            .flat_map(|(low, high)| low..=high)
            .filter_map(length_if_next)
            .max_by_key(|(_, length)| *length)
    }

    /// Takes up to `most` characters of `class` from the start of `text`, and returns how many.
    #[inline]
    pub(super) fn characters(
        &mut self,
        field: &Field,
        class: &Set,
        text: &[u8],
        most: usize,
    ) -> Result<usize, Fault<'a>> {
        let mut read = 0;
        for character in
            text.utf8_chunks().next().map_or("", |chunk| chunk.valid()).chars().take(most)
        {
            if !class.contains(character as i64) {
                break;
            }
            self.stop_if_sought(field)?;
            self.case.columns[field.var].cells.push(character as i64);
            self.cursor.at += character.len_utf8();
            read += 1;
        }
        Ok(read)
    }

    fn string(
        &mut self,
        field: &'a Field,
        class: &Set,
        (least, most): (usize, usize),
    ) -> Reading<'a> {
        if most == 0 || (least == 0 && self.cursor.rest_of_line().is_empty()) {
            return Ok(());
        }
        let has_spaces = class.contains(' ' as i64);
        let before = self.cursor.at;
        if has_spaces {
            self.cursor.begin_spaced_text()
        } else {
            self.cursor.begin_value()
        }
        let text = if has_spaces { self.cursor.rest_of_line() } else { token(self.cursor.rest()) };
        let read = self.characters(field, class, text, most)?;
        match (self.cursor.rest().first().is_none_or(u8::is_ascii_whitespace), read) {
            (true, _) if read < least => Err(self.fail(Cause::Length(field, least, "least"))),
            (true, 0) => {
                // An empty string adds no separator.
                self.cursor.at = before;
                Ok(())
            }
            (true, _) => Ok(()),
            (false, _) if read == most => Err(self.fail(Cause::Length(field, most, "most"))),
            (false, _) => Err(self.fail(Cause::Value(field, Values::Narrow(class.clone())))),
        }
    }
}

/// A canonical integer of up to 18 digits at the start of `text`, and its length.
#[inline]
fn short_integer(text: &[u8]) -> Option<(Number, usize)> {
    let start = usize::from(text.first() == Some(&b'-'));
    let (mut value, mut end) = (0i64, start);
    while let Some(digit @ 0..=9) = text.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        end += 1;
    }
    let canonical = (1..=18).contains(&(end - start)) && (text[start] != b'0' || end == 1);
    (canonical && text.get(end).is_none_or(u8::is_ascii_whitespace))
        .then(|| (Number::Int(if start == 1 { -value } else { value }), end))
}

/// Any canonical number, and its length.
pub fn long_number(token: &[u8]) -> Option<(Number, usize)> {
    let unsigned = token.trim_prefix(b"-");
    let mut parts = unsigned.splitn(2, |&byte| byte == b'.');
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let (whole, fraction) = (parts.next()?, parts.next());
    let well_formed = is_digits(whole)
        && (whole.len() == 1 || whole[0] != b'0')
        && fraction.is_none_or(is_digits);
    if !well_formed
        || whole.len() + fraction.map_or(0, <[u8]>::len)
            > MAX_DIGITS + usize::from(fraction.is_some())
    {
        return None;
    }
    let number = Number::parse(str::from_utf8(token).ok()?)?;
    (unsigned.len() == token.len() || number != Number::Int(0)).then_some((number, token.len()))
}
