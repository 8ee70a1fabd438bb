//! Reads a sample by a shape.

use super::super::term::Term;
use super::shape::{Extent, Field, Node, Rounds, Row};

/// The tokens of each line that is not empty.
pub type Lines<'a> = Vec<Vec<&'a str>>;

pub fn lines(sample: &str) -> Lines<'_> {
    let lines = sample.trim_start_matches('\u{feff}').lines();
    lines
        .map(|line| Vec::from_iter(line.split_whitespace()))
        .filter(|line| !line.is_empty())
        .collect()
}

/// The tokens that a field took from a line.
pub struct Taken<'a> {
    pub field: &'a Field,
    pub tokens: &'a [&'a str],
    /// Whether a list came as one string.
    pub is_joined: bool,
}

/// The latest value of each single integer, in reading order.
pub type Values<'a> = Vec<(&'a str, i128)>;

pub fn value_of(values: &Values, name: &str) -> Option<i128> {
    values.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
}

pub struct Walk<'a, Visit> {
    rest: &'a [Vec<&'a str>],
    values: Values<'a>,
    visit: Visit,
}

pub fn fits(nodes: &[Node], sample: &Lines) -> bool {
    after(nodes, sample).is_some_and(|progress| progress.rest.is_empty())
}

/// How far a sample has been read.
pub struct Progress<'a> {
    pub rest: &'a [Vec<&'a str>],
    pub values: Values<'a>,
}

/// What is left after `nodes`, if the sample starts as they say.
pub fn after<'a>(nodes: &'a [Node], sample: &'a Lines) -> Option<Progress<'a>> {
    let mut walk = Walk::new(sample, |_: &Taken, _: &Values| {});
    Some(Progress { rest: walk.nodes(nodes)?, values: walk.values })
}

impl<'a, Visit: FnMut(&Taken<'a>, &Values<'a>)> Walk<'a, Visit> {
    pub fn new(sample: &'a Lines, visit: Visit) -> Self {
        Self { rest: sample, values: Vec::new(), visit }
    }

    pub fn nodes(&mut self, nodes: &'a [Node]) -> Option<&'a [Vec<&'a str>]> {
        for node in nodes {
            match node {
                Node::Line(rows) => rows.iter().find_map(|row| self.row(row))?,
                Node::Repeat(rounds, body) => self.repeat(rounds, body)?,
            }
        }
        Some(self.rest)
    }

    fn repeat(&mut self, rounds: &Rounds, body: &'a [Node]) -> Option<()> {
        let count = match rounds {
            Rounds::Count(count) => self.size(count)?,
            _ => usize::MAX,
        };
        for _ in 0..count {
            match (rounds, self.rest) {
                (Rounds::ToEnd, []) => break,
                (Rounds::Until(closing), [line, rest @ ..])
                    if line.iter().copied().eq(closing.split(' ')) =>
                {
                    self.rest = rest;
                    break;
                }
                _ => {}
            }
            let before = self.rest.len();
            if self.nodes(body)?.len() == before {
                return matches!(rounds, Rounds::Count(_)).then_some(());
            }
        }
        Some(())
    }

    fn size(&self, size: &Term) -> Option<usize> {
        size.value(&|name| value_of(&self.values, name))?.try_into().ok()
    }

    fn row(&mut self, row: &'a Row) -> Option<()> {
        if let [Field { extent: Extent::List(length), .. }] = &row[..]
            && self.size(length) == Some(0)
        {
            return Some(());
        }
        let (line, later) = self.rest.split_first()?;
        let mut line = &line[..];
        let mut taken = Vec::new();
        for field in row {
            let (count, is_joined) = match &field.extent {
                Extent::One => (1, false),
                Extent::Fixed(word) if *line.first()? == word.to_string().trim_matches('"') => {
                    (1, false)
                }
                Extent::Fixed(_) | Extent::Call => return None,
                Extent::Open | Extent::Line => (line.len(), false),
                Extent::List(length) => match (self.size(length)?, line) {
                    (length @ 2.., [string]) if string.chars().count() == length => (1, true),
                    (length, _) => (length, false),
                },
            };
            let (tokens, rest) = line.split_at_checked(count)?;
            line = rest;
            if field.extent == Extent::One {
                self.remember(&field.name, tokens[0]);
            }
            taken.push(Taken { field, tokens, is_joined });
        }
        if !line.is_empty() {
            return None;
        }
        taken.iter().for_each(|taken| (self.visit)(taken, &self.values));
        self.rest = later;
        Some(())
    }

    fn remember(&mut self, name: &'a str, token: &str) {
        let known = self.values.iter().position(|(own, _)| *own == name);
        match (known, token.parse()) {
            (Some(known), Ok(value)) => self.values[known].1 = value,
            (None, Ok(value)) => self.values.push((name, value)),
            (Some(known), Err(_)) => drop(self.values.remove(known)),
            (None, Err(_)) => {}
        }
    }
}
