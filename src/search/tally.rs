//! What a search has tried, so that a pass can be reported honestly.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::input::case::{ABSENT, Case};
use crate::input::description::{Number, Syntax};
use crate::input::generate::{Axis, Listed, Measure};
use crate::referee::Input;

#[derive(Clone)]
pub struct Extremes(pub Number, pub Number);

fn widen(extremes: &mut Option<Extremes>, low: Number, high: Number) {
    *extremes = Some(match extremes.take() {
        Some(Extremes(least, greatest)) => Extremes(least.min(low), greatest.max(high)),
        None => Extremes(low, high),
    });
}

#[derive(Default)]
pub struct Tally {
    pub cases: u64,
    pub compared: u64,
    pub cold: u64,
    /// Generated, but turned down by a condition or by the validator.
    pub discarded: u64,
    pub largest: usize,
    pub largest_compared: usize,
    /// Compared cases for which the reference printed something.
    pub answered: u64,
    pub listed: Listed,
    /// By variable: its values, or the lengths of its strings.
    variables: Vec<Option<Extremes>>,
    /// Of the first number in each answer.
    pub answers: Option<Extremes>,
    /// How often each of the first few different answers came up, and how it starts.
    frequent: HashMap<u64, (u64, Vec<u8>)>,
}

/// The first word of an answer, if it is a number.
pub fn leading_number(answer: &[u8]) -> Option<Number> {
    let word = answer.split(u8::is_ascii_whitespace).find(|word| !word.is_empty())?;
    let is_plain =
        word.len() < 40 && word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'));
    str::from_utf8(word)
        .ok()
        .filter(|_| is_plain)
        .and_then(|word| word.parse().map(Number::Int).ok().or_else(|| Number::parse(word)))
}

impl Tally {
    pub fn record(&mut self, input: &Input, expected: Option<&[u8]>, cold: bool) {
        const MOST_ANSWERS: usize = 64;
        let size = input.size();
        (self.cases, self.cold, self.largest) =
            (self.cases + 1, self.cold + u64::from(cold), self.largest.max(size));
        if let Some(case) = &input.case {
            self.record_variables(case);
        }
        let Some(answer) = expected else { return };
        (self.compared, self.largest_compared) =
            (self.compared + 1, self.largest_compared.max(size));
        self.answered += u64::from(!answer.trim_ascii().is_empty());
        if let Some(number) = leading_number(answer) {
            widen(&mut self.answers, number.clone(), number);
        }
        let key = FixedState::default().hash_one(answer);
        if self.frequent.len() < MOST_ANSWERS || self.frequent.contains_key(&key) {
            self.frequent
                .entry(key)
                .or_insert_with(|| (0, answer[..answer.len().min(40)].to_vec()))
                .0 += 1;
        }
    }

    fn record_variables(&mut self, case: &Case) {
        self.variables.resize(case.columns.len(), None);
        for (var, (variable, column)) in
            case.syntax().variables.iter().zip(&case.columns).enumerate()
        {
            let cells = column.cells.iter().copied().filter(|&cell| cell != ABSENT);
            let extremes = match variable.is_numeric() {
                true if variable.wide => cells
                    .clone()
                    .map(|cell| case.number(var, cell))
                    .min()
                    .zip(cells.map(|cell| case.number(var, cell)).max()),
                true => cells.clone().min().map(Number::Int).zip(cells.max().map(Number::Int)),
                false if variable.rank > 0 && !column.rows.is_empty() => {
                    let longest = Number::Int(
                        Measure::of(case, [Axis::Length(var)])[Axis::Length(var)] as i64,
                    );
                    Some((longest.clone(), longest))
                }
                false => None,
            };
            if let Some((low, high)) = extremes {
                widen(&mut self.variables[var], low, high);
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        (self.cases, self.compared, self.cold) =
            (self.cases + other.cases, self.compared + other.compared, self.cold + other.cold);
        (self.discarded, self.answered) =
            (self.discarded + other.discarded, self.answered + other.answered);
        (self.largest, self.largest_compared) =
            (self.largest.max(other.largest), self.largest_compared.max(other.largest_compared));
        if other.listed.cases > self.listed.cases {
            self.listed = other.listed;
        }
        self.variables.resize(self.variables.len().max(other.variables.len()), None);
        for (own, other) in self
            .variables
            .iter_mut()
            .zip(other.variables)
            .chain([(&mut self.answers, other.answers)])
        {
            other.into_iter().for_each(|Extremes(low, high)| widen(own, low, high));
        }
        for (key, (count, start)) in other.frequent {
            self.frequent.entry(key).or_insert((0, start)).0 += count;
        }
    }

    /// What each name has ranged over.
    pub fn ranges<'a>(
        &'a self,
        syntax: &'a Syntax,
    ) -> impl Iterator<Item = (String, &'a Extremes)> {
        self.variables.iter().enumerate().filter_map(|(var, extremes)| {
            let axis = if syntax.variables[var].is_numeric() {
                Axis::Magnitude(var)
            } else {
                Axis::Length(var)
            };
            Some((axis.name(syntax), extremes.as_ref()?))
        })
    }

    /// The answer that nearly every case had, if there is one, and how many had it.
    pub fn dominant_answer(&self) -> Option<(u64, &[u8])> {
        let (count, start) = self.frequent.values().max()?;
        (self.compared >= 20 && count * 100 >= self.compared * 95).then_some((*count, start))
    }
}
