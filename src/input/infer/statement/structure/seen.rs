//! What the samples hold for each field.

use std::collections::{BTreeSet, HashMap};

use super::super::pattern::pattern;
use super::shape::{Extent, Node};
use super::walk::{Lines, Taken, Values, Walk};

#[derive(Clone, Debug, Default)]
pub struct Seen {
    /// Whether some token is not a number as the language writes one.
    pub is_text: bool,
    pub is_boolean: bool,
    /// Whether a list came as one string.
    pub is_joined: bool,
    /// The least and the greatest, rounded outwards.
    pub values: Option<(i128, i128)>,
    /// The fewest and the most digits after the point.
    pub decimals: Option<(usize, usize)>,
    pub lengths: Option<(usize, usize)>,
    /// The fewest and the most tokens on a line.
    pub counts: Option<(usize, usize)>,
    pub characters: BTreeSet<char>,
    /// The earlier single values that it never exceeds.
    pub ceilings: Option<Vec<String>>,
    /// The earlier single values that its length always equals.
    pub measures: Option<Vec<String>>,
}

pub fn survey(nodes: &[Node], samples: &[Lines]) -> HashMap<String, Seen> {
    let mut survey = HashMap::<String, Seen>::new();
    for sample in samples {
        let note = |taken: &Taken, values: &Values| {
            survey.entry(taken.field.name.clone()).or_default().note(taken, values);
        };
        Walk::new(sample, note).nodes(nodes);
    }
    survey
}

fn widen<T: Ord + Copy>(range: &mut Option<(T, T)>, value: T) {
    *range = Some(range.map_or((value, value), |(low, high)| (low.min(value), high.max(value))));
}

/// Keeps the names, of those that come before `own`, whose value passes.
fn narrow(
    names: &mut Option<Vec<String>>,
    own: &str,
    values: &Values,
    passes: impl Fn(i128) -> bool,
) {
    let earlier = || values.iter().take_while(|(name, _)| *name != own);
    let names =
        names.get_or_insert_with(|| earlier().map(|(name, _)| (*name).to_owned()).collect());
    names.retain(|name| earlier().any(|(own, value)| own == name && passes(*value)));
}

impl Seen {
    pub fn of<'a>(tokens: impl Iterator<Item = &'a str>) -> Self {
        let mut seen = Self::default();
        tokens.for_each(|token| seen.note_token(token));
        seen
    }

    pub fn note_token(&mut self, token: &str) {
        self.note_beside(token, "", &Values::new());
    }

    fn note(&mut self, taken: &Taken, values: &Values) {
        let is_line = taken.field.extent == Extent::Line;
        self.is_joined |= taken.is_joined;
        self.is_text |= taken.is_joined || is_line;
        widen(&mut self.counts, taken.tokens.len());
        if is_line {
            return self.note_beside(&taken.tokens.join(" "), &taken.field.name, values);
        }
        taken.tokens.iter().for_each(|token| self.note_beside(token, &taken.field.name, values));
    }

    fn note_beside(&mut self, token: &str, name: &str, values: &Values) {
        let length = token.chars().count();
        widen(&mut self.lengths, length);
        narrow(&mut self.measures, name, values, |value| value == length as i128);
        self.characters.extend(token.chars().filter(|c| !c.is_control()));
        if !pattern!(r"^-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?$").is_match(token) {
            self.is_text = true;
            return;
        }
        let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
        widen(&mut self.decimals, fraction.len());
        let sign = if token.starts_with('-') { -1 } else { 1 };
        let whole: i128 = whole.parse().unwrap_or(sign * 10_i128.pow(38));
        widen(&mut self.values, whole);
        if fraction.contains(|digit| digit != '0') {
            widen(&mut self.values, whole.saturating_add(sign));
        }
        narrow(&mut self.ceilings, name, values, |value| (0..=value).contains(&whole));
    }
}
