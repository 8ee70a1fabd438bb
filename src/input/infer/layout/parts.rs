//! Tokens that are numbers with fixed text between them, such as `17:05`.

use std::iter::zip;

use super::seen::Tally;
use super::text::Token;

const MAX_PARTS: usize = 6;
const MAX_BYTES: usize = 64;

#[derive(Clone, Default)]
pub enum Parts<'a> {
    #[default]
    Unseen,
    /// Each number with the text before it, which is the same in every token.
    Regular(Vec<(&'a str, Tally<'a>)>),
    Irregular,
}

impl<'a> Parts<'a> {
    pub fn add(&mut self, token: &Token<'a>) {
        if matches!(self, Self::Irregular) {
            return;
        }
        let Some(parts) = split(token) else { return *self = Self::Irregular };
        if matches!(self, Self::Unseen) {
            *self =
                Self::Regular(parts.iter().map(|&(glue, _)| (glue, Tally::default())).collect());
        }
        match self {
            Self::Regular(known) if known.iter().map(|p| p.0).eq(parts.iter().map(|p| p.0)) => {
                zip(known, parts).for_each(|((_, tally), (_, digits))| tally.add_padded(digits));
            }
            _ => *self = Self::Irregular,
        }
    }
}

fn split<'a>(token: &Token<'a>) -> Option<Vec<(&'a str, &'a str)>> {
    let is_candidate = token.number.is_none() && token.text.len() <= MAX_BYTES;
    let mut rest = is_candidate.then_some(token.text)?;
    let mut parts = Vec::new();
    while !rest.is_empty() && parts.len() < MAX_PARTS {
        let (glue, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit())?);
        let end = after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len());
        parts.push((glue, &after[..end]));
        rest = &after[end..];
    }
    (rest.is_empty() && parts.len() > 1 && parts[0].0.is_empty()).then_some(parts)
}
