//! What is wrong with an input, and where.

use super::cursor::{BOM, token};
use super::fields::long_number;
use crate::input::case::Case;
use crate::input::case::explain::Culprit;
use crate::input::description::*;

/// An input that its description does not allow: the line, the column and the rule that it broke.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct InputError {
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) message: String,
}

impl InputError {
    pub(in crate::input::case) fn new(input: &[u8], at: usize, message: String) -> Self {
        let has_lone_cr = memchr::memchr(b'\n', input).is_none() && input[..at].contains(&b'\r');
        let message = if has_lone_cr { LONE_CR.to_owned() } else { message };
        let before = input[..at].strip_prefix(BOM).unwrap_or(&input[..at]);
        let line = &before[memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1)..];
        let column = String::from_utf8_lossy(line).chars().count() + 1;
        Self { line: memchr::memchr_iter(b'\n', before).count() + 1, column, message }
    }
}

/// Cheap to make, since every alternative that does not match makes one.
pub struct Fault<'a> {
    pub at: usize,
    pub cause: Cause<'a>,
}

pub enum Cause<'a> {
    Plain(&'static str),
    Told(String),
    Expected(&'static str),
    /// The canonical form has this text.
    Differs(&'a [u8]),
    /// The fixed text in a token.
    Fixed(&'a str),
    Value(&'a Field, Values),
    /// A string must have at "least" or at "most" this many characters.
    Length(&'a Field, usize, &'static str),
    NoAlternative(&'a Choice),
    NoMethod,
    /// A tuple should have so many places, and has so many.
    Places(usize, usize),
    /// There are "more" or "fewer" rounds than allowed.
    Rounds(&'a Block, &'static str),
    Unclosed(&'a str),
    Undefined(&'a Span, &'static str),
    Broken(BlockId, &'a Expr),
    /// A line's own condition. Its values may have been taken back, to try another alternative.
    NotAllowed(&'a Expr),
    /// The reader has reached the cell that it was asked to find.
    Sought,
}

pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(24) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}

fn found(rest: &[u8]) -> String {
    match rest {
        [] => "the end of the input".to_owned(),
        [b'\n', ..] => "the end of the line".to_owned(),
        [b'\r', ..] => "a carriage return".to_owned(),
        [b' ', ..] => "a space".to_owned(),
        [b'\t', ..] => "a tab".to_owned(),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "UTF-16 text; save the file as UTF-8".to_owned(),
        _ if rest.starts_with(BOM) => "a byte order mark".to_owned(),
        _ => {
            let token = shorten(&String::from_utf8_lossy(token(&rest[..rest.len().min(100)])));
            format!("`{}`", token.escape_debug().to_string().replace("\\\"", "\""))
        }
    }
}

impl Fault<'_> {
    /// Whether the alternative has the right form, so that no other explains the trouble better.
    pub fn is_of_a_fitting_line(&self) -> bool {
        matches!(self.cause, Cause::NotAllowed(_))
    }

    pub fn describe(&self, case: &Case, input: &[u8]) -> (String, Option<Culprit>) {
        let (syntax, rest) = (case.syntax(), &input[self.at..]);
        let name = |field: &Field| &syntax.variables[field.var].name;
        let declared = |field: &Field| {
            let relation = if let Members::One(_) = field.domain.members { "=" } else { "in" };
            let padding = match field.width() {
                0 => String::new(),
                width => format!(" digits {width}"),
            };
            format!("`{} {relation} {}{padding}`", name(field), syntax.text(&field.domain.span))
        };
        let message = match &self.cause {
            Cause::Broken(block, condition) => return case.scope(*block).explain(condition),
            Cause::NotAllowed(guard) => format!("`{}` does not hold", syntax.text(&guard.span)),
            Cause::Fixed(text) => format!("expected `{text}`, found {}", found(rest)),
            Cause::Plain(message) => (*message).to_owned(),
            Cause::Told(message) => message.clone(),
            Cause::Differs(wanted) => format!("expected {}, found {}", found(wanted), found(rest)),
            Cause::Places(wanted, found) => {
                format!("expected a list of {wanted}, found one of {found}")
            }
            Cause::NoMethod => {
                let methods = syntax.signature.iter().flat_map(|class| &class.methods);
                let names: Vec<_> = methods.map(|method| format!("\"{}\"", method.name)).collect();
                format!("expected one of the methods {}, found {}", names.join(", "), found(rest))
            }
            Cause::Expected(wanted) => format!("expected {wanted}, found {}", found(rest)),
            Cause::Value(field, values) => {
                let here = match values {
                    Values::Narrow(set)
                        if set.is_range()
                            && field.among.is_none()
                            && field.domain.any(&|part| {
                                !matches!(part.node, Node::Number(_) | Node::Symbol(_))
                            }) =>
                    {
                        format!(" (here {}..{})", set.low, set.high)
                    }
                    _ => String::new(),
                };
                let looks_numeric = syntax.variables[field.var].is_numeric()
                    && field.width() == 0
                    && str::from_utf8(token(rest)).is_ok_and(|text| text.parse::<f64>().is_ok());
                let form = match long_number(token(rest)) {
                    None if looks_numeric && token(rest).len() > MAX_DIGITS => {
                        format!("; {TOO_LARGE}")
                    }
                    None if looks_numeric => {
                        "; numbers have no `+`, exponent, leading zeros or negative zero".to_owned()
                    }
                    _ => String::new(),
                };
                format!("expected {}{here}, found {}{form}", declared(field), found(rest))
            }
            Cause::Length(field, bound, side) => {
                format!("`{}` must have at {side} {bound} characters here", name(field))
            }
            Cause::NoAlternative(choice) => {
                let starts: Vec<_> = choice
                    .alternatives
                    .iter()
                    .filter_map(|line| line.first().map(declared))
                    .collect();
                format!(
                    "found {}, which fits none of the alternatives that start with {}",
                    found(rest),
                    starts.join(", ")
                )
            }
            Cause::Rounds(block, comparison) => {
                format!("{comparison} rounds than `{}` allows", syntax.text(&block.span))
            }
            Cause::Unclosed(closing) => {
                format!("expected the closing line `{closing}`, found the end of the input")
            }
            Cause::Undefined(span, cause) => format!("in `{}`, {cause}", syntax.text(span)),
            Cause::Sought => unreachable!("only the second reading seeks a cell"),
        };
        (message, None)
    }
}
