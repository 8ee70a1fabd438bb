//! Reads padded numbers, and the parts that make up a token.

use super::fields::long_number;
use super::{Cause, Reader, Reading};
use crate::input::description::*;

impl<'a> Reader<'a> {
    /// Takes the fixed text in front of a value.
    pub(super) fn begin_part(&mut self, spelling: &'a Spelling) -> Reading<'a> {
        if !spelling.is_glued {
            self.cursor.begin_value();
        }
        self.fixed_text(&spelling.prefix)
    }

    /// Takes the fixed text after a value.
    pub(super) fn end_part(&mut self, spelling: &'a Spelling) -> Reading<'a> {
        self.fixed_text(&spelling.suffix)?;
        if spelling.is_continued || self.cursor.rest().first().is_none_or(u8::is_ascii_whitespace) {
            return Ok(());
        }
        Err(self.fail(Cause::Expected("a space or the end of the line")))
    }

    fn fixed_text(&mut self, text: &'a str) -> Reading<'a> {
        if !self.cursor.rest().starts_with(text.as_bytes()) {
            return Err(self.fail(Cause::Fixed(text)));
        }
        self.cursor.at += text.len();
        Ok(())
    }

    /// The number at the start of `text`, whatever follows it, and its length.
    pub(super) fn leading_number(
        &self,
        field: &Field,
        values: &Values,
        text: &[u8],
    ) -> Option<(Number, usize)> {
        let digits_from = |start: usize| {
            start + text.iter().skip(start).take_while(|byte| byte.is_ascii_digit()).count()
        };
        let (variable, width) = (&self.syntax.variables[field.var], field.width());
        if width > 0 {
            // In `1705` only the bound on the hours tells where the minutes begin.
            let greatest = values.nearest(&Number::Int(i64::MAX))?.saturate();
            let longest = greatest.checked_ilog10().unwrap_or(0) as usize + 1;
            let end = digits_from(0).min(longest.max(width));
            let number = str::from_utf8(&text[..end]).ok()?.parse().ok()?;
            return (end == width || (end > width && text[0] != b'0'))
                .then_some((Number::Int(number), end));
        }
        let mut end = digits_from(usize::from(text.starts_with(b"-")));
        if variable.kind == Kind::Decimal
            && text.get(end) == Some(&b'.')
            && digits_from(end + 1) > end + 1
        {
            end = digits_from(end + 1);
        }
        long_number(&text[..end])
    }

    /// A string as one part of a token. It ends at its first character outside the class.
    pub(super) fn string_part(
        &mut self,
        field: &'a Field,
        class: &Set,
        (least, most): (usize, usize),
    ) -> Reading<'a> {
        let rest = self.cursor.rest();
        let window = &rest[..rest
            .iter()
            .take(most.saturating_mul(4))
            .take_while(|&&byte| !byte.is_ascii() || class.contains(byte.into()))
            .count()];
        if self.characters(field, class, window, most)? < least {
            return Err(self.fail(Cause::Length(field, least, "least")));
        }
        Ok(())
    }
}
