//! What a validator may be checking by hand, at each place of its outline.

use super::conditions::{Conditions, LENGTHS, ON_A_TAG, ON_TWO_NUMBERS, Seen, filled};
use super::gaps::ANY_INTEGER;
use crate::input::infer::sketch::{Part, Row, Sketch, numeral};

/// A part of a sketch, by its position in each block on the way to it.
pub type Path = Vec<usize>;

#[derive(Clone, PartialEq)]
pub enum Guess {
    /// A condition after a part.
    Where(Path, String),
    /// The length of a string.
    Length {
        name: String,
        length: String,
    },
    /// How many rounds come before `until`.
    Rounds {
        until: String,
        count: String,
    },
    Bound {
        name: String,
        is_upper: bool,
        bound: i128,
    },
    /// For alternatives: any state before their repeat, and an `if` and a `then` for some of them.
    Clauses {
        choice: Path,
        state: Option<String>,
        clauses: Vec<(usize, String, String)>,
    },
}

struct Guesser<'a> {
    /// The numbers in the validator's source, from the greatest.
    constants: &'a [i128],
    guesses: Vec<(Guess, bool)>,
}

/// Each with whether it is a usual one. Of two that differ only in a bound, the weaker comes first.
pub fn all(sketch: &Sketch, constants: &[i128]) -> Vec<(Guess, bool)> {
    let mut guesser = Guesser { constants, guesses: Vec::new() };
    guesser.block(&sketch.parts, &[], Vec::new());
    guesser.guesses
}

fn singles(row: &Row) -> Vec<Seen<'_>> {
    let before = row.slots.len() - row.across.as_ref().map_or(0, |(_, slots)| *slots);
    row.slots
        .iter()
        .enumerate()
        .map(|(index, slot)| Seen { slot, repeats: usize::from(index >= before) })
        .collect()
}

impl Guesser<'_> {
    /// Returns the names that the block declares.
    fn block<'s>(
        &mut self,
        parts: &'s [Part],
        outer: &[usize],
        mut seen: Vec<Seen<'s>>,
    ) -> Vec<Seen<'s>> {
        let first_own = seen.len();
        for (position, part) in parts.iter().enumerate() {
            let (path, first_new) = ([outer, &[position]].concat(), seen.len());
            match part {
                Part::Line(row) => {
                    for own in singles(row) {
                        self.on_declaration(&own, &seen);
                        seen.push(own);
                    }
                }
                Part::Choice(rows) => {
                    self.on_alternatives(rows, &path, &seen);
                    for tag in rows
                        .iter()
                        .flat_map(|row| &row.slots)
                        .filter(|slot| slot.domain.starts_with('{'))
                    {
                        let conditions =
                            ON_A_TAG.map(|template| filled(template, &[&tag.name, &tag.domain]));
                        self.guesses.extend(
                            conditions.map(|text| (Guess::Where(outer.to_vec(), text), false)),
                        );
                    }
                }
                Part::Repeat(_, body) => {
                    let inner = self.block(body, &path, seen.clone()).into_iter();
                    seen.extend(inner.map(|own| Seen { repeats: own.repeats + 1, ..own }));
                }
                Part::Where(_) | Part::Let(_) => {}
            }
            let mut conditions = Conditions { constants: self.constants, all: Vec::new() };
            (first_new..seen.len())
                .for_each(|index| conditions.on(&seen[index], &seen[..index], first_new));
            let placed = |(text, is_usual)| (Guess::Where(path.clone(), text), is_usual);
            self.guesses.extend(conditions.all.into_iter().map(placed));
        }
        seen.split_off(first_own)
    }

    /// A string's length, and bounds that were checked by hand.
    fn on_declaration(&mut self, own: &Seen, earlier: &[Seen]) {
        let name = || own.slot.name.clone();
        if own.is_string() && own.slot.lengths.last().is_some_and(|length| length.contains("..")) {
            let sizes = earlier.iter().rev().filter(|size| size.is_number());
            let lengths =
                sizes.flat_map(|size| LENGTHS.map(|form| filled(form, &[&size.slot.name])));
            let fixed =
                self.constants.iter().copied().chain(1..=10).filter(|&length| length <= 100);
            let lengths = lengths
                .map(|length| (length, true))
                .chain(fixed.map(|length| (numeral(length), false)));
            self.guesses.extend(
                lengths
                    .map(|(length, is_usual)| (Guess::Length { name: name(), length }, is_usual)),
            );
        } else if !own.is_text()
            && !own.slot.domain.contains("decimals")
            && own.slot.domain.contains("..")
        {
            // With neither end known, one check may refuse at both.
            let is_open = own.slot.domain == ANY_INTEGER;
            let bound =
                |is_upper| move |bound| (Guess::Bound { name: name(), is_upper, bound }, is_open);
            let below = self.constants.iter().map(|constant| -constant).chain(-1..=3);
            let above = self.constants.iter().copied().chain((1..=10).rev()).filter(|_| is_open);
            self.guesses.extend(below.map(bound(false)).chain(above.map(bound(true))));
        }
    }

    /// Conditions within one alternative, and state that one alternative fills and another empties.
    fn on_alternatives(&mut self, rows: &[Row], path: &[usize], earlier: &[Seen]) {
        let mut add = |state: Option<&str>, clauses: &[(usize, &str, &str)], names: &[&str]| {
            let clauses = clauses
                .iter()
                .map(|&(row, guard, update)| (row, filled(guard, names), filled(update, names)));
            let (choice, state) = (path.to_vec(), state.map(str::to_owned));
            self.guesses.push((Guess::Clauses { choice, state, clauses: clauses.collect() }, true));
        };
        let values = |row| {
            singles(row)
                .into_iter()
                .filter(|own| !own.slot.domain.starts_with('{'))
                .collect::<Vec<_>>()
        };
        for (index, row) in rows.iter().enumerate() {
            let own = values(row);
            for (at, value) in own.iter().enumerate().filter(|(_, value)| value.is_number()) {
                for other in earlier.iter().chain(&own[..at]).filter(|other| other.is_number()) {
                    let names = [&*other.slot.name, &value.slot.name];
                    ON_TWO_NUMBERS
                        .iter()
                        .for_each(|&(guard, _)| add(None, &[(index, guard, "")], &names));
                }
            }
            for (taker, other) in rows.iter().enumerate().filter(|(taker, _)| *taker != index) {
                let counted =
                    [(index, "", "held = held + 1"), (taker, "held > 0", "held = held - 1")];
                add(Some("held = 0"), &counted, &[]);
                let (Some(given), Some(taken)) = (own.first(), values(other).into_iter().next())
                else {
                    continue;
                };
                let names = [&*given.slot.name, &taken.slot.name];
                let bag = [
                    (index, "", "bag[$a] = bag[$a] + 1"),
                    (taker, "$b in bag", "bag[$b] = bag[$b] - 1"),
                ];
                let set = [
                    (index, "$a not in live", "live = live + {$a}"),
                    (taker, "$b in live", "live = live - {$b}"),
                ];
                add(Some("bag = {}"), &bag, &names);
                add(Some("live = {}"), &set, &names);
            }
        }
    }
}
