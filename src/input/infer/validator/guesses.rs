//! What a validator may be checking by hand, at each place of its outline.

use super::conditions::{LENGTHS, ON_A_TAG, ON_MEMBERS, ON_TWO_NUMBERS, Standing, filled};
use super::gaps::ANY_INTEGER;
use super::offers::Offers;
use super::seen::Seen;
use crate::input::infer::sketch::{Part, Row, Sketch, Slot, numeral};

/// A part of a sketch, by its position in each block on the way to it.
pub type Path = Vec<usize>;

#[derive(Clone, PartialEq)]
pub enum Guess {
    /// A condition after a part.
    Where(Path, String),
    /// A condition on each row of a grid.
    InEachRow(Path, String),
    /// The length of a string or a row.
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

impl Guess {
    /// Some text with the names that it speaks of.
    pub fn subject(&self) -> &str {
        match self {
            Self::Where(_, text) | Self::InEachRow(_, text) => text,
            Self::Length { name, .. } | Self::Bound { name, .. } => name,
            Self::Rounds { .. } | Self::Clauses { .. } => "",
        }
    }
}

struct Guesser<'a> {
    /// The numbers in the validator's source, from the greatest.
    constants: &'a [i128],
    guesses: Vec<(Guess, Standing)>,
}

/// Of two that differ only in a bound, the weaker comes first.
pub fn all(sketch: &Sketch, constants: &[i128]) -> Vec<(Guess, Standing)> {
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
                    self.on_tags(rows, outer);
                    for own in rows.iter().flat_map(singles) {
                        if seen.iter().all(|other| other.slot.name != own.slot.name) {
                            seen.push(own);
                        }
                    }
                }
                Part::Repeat(header, body) => {
                    self.on_rounds(header);
                    let inner = self.block(body, &path, seen.clone()).into_iter();
                    seen.extend(inner.map(|own| Seen { repeats: own.repeats + 1, ..own }));
                }
                Part::Where(_) | Part::Let(_) => {}
            }
            let mut offers = Offers { constants: self.constants, all: Vec::new() };
            (first_new..seen.len())
                .for_each(|index| offers.on(&seen[index], &seen[..index], first_new));
            let placed = |(text, standing)| (Guess::Where(path.clone(), text), standing);
            self.guesses.extend(offers.all.into_iter().map(placed));
            if let Part::Line(row) = part {
                self.on_each_row(row, &path, &seen[..first_new]);
            }
        }
        seen.split_off(first_own)
    }

    /// The source's constants and the small numbers, from the greatest.
    fn bounds(&self) -> Vec<i128> {
        self.constants.iter().copied().chain((1..=10).rev()).collect()
    }

    /// Those below the upper end of a `range`, each as its new end.
    fn shortenings(&self, range: &str) -> Vec<String> {
        let Some((least, most)) = range.split_once("..") else { return Vec::new() };
        let is_less = |&bound: &i128| most.parse().is_ok_and(|most: f64| (bound as f64) < most);
        let bounds = self.bounds().into_iter().filter(is_less);
        bounds.map(|bound| format!("{least}..{}", numeral(bound))).collect()
    }

    fn on_rounds(&mut self, header: &str) {
        let Some((range, until)) = header.split_once(" until ") else { return };
        let until = until.rsplit_once(" as ").map_or(until, |(until, _)| until);
        for count in self.shortenings(range) {
            self.guesses.push((Guess::Rounds { until: until.to_owned(), count }, Standing::Rare));
        }
    }

    /// An open length, and bounds that were checked by hand.
    fn on_declaration(&mut self, own: &Seen, earlier: &[Seen]) {
        const LONGEST_FIXED: i128 = 100;
        let (name, domain) = (&own.slot.name, &own.slot.domain);
        let range = own.slot.lengths.last().filter(|length| length.contains(".."));
        if let Some(range) = range {
            let sizes = earlier.iter().rev().filter(|size| size.is_number());
            let formulas =
                sizes.flat_map(|size| LENGTHS.iter().map(|form| filled(form, &[&size.slot.name])));
            let fixed = self.bounds().into_iter().filter(|&length| length <= LONGEST_FIXED);
            let others = self.shortenings(range).into_iter().chain(fixed.map(numeral));
            let lengths = formulas
                .map(|it| (it, Standing::Usual))
                .chain(others.map(|it| (it, Standing::Rare)));
            self.guesses.extend(lengths.map(|(length, standing)| {
                (Guess::Length { name: name.clone(), length }, standing)
            }));
        }
        if !own.is_text() && !domain.contains("decimals") && domain.contains("..") {
            // One check may refuse at both ends of an open number, or in each part of a time.
            let is_unbounded = domain == ANY_INTEGER || domain.contains("digits");
            let standing = if is_unbounded { Standing::Usual } else { Standing::Rare };
            let negated = self.constants.iter().map(|constant| -constant);
            let below = negated.chain(-1..=0).chain(self.bounds().into_iter().rev());
            // One less, for a check such as `h < 24`.
            let above = self.bounds().into_iter().flat_map(|bound| [bound, bound - 1]);
            let bounds = below.map(|it| (false, it)).chain(above.map(|it| (true, it)));
            self.guesses.extend(bounds.map(|(is_upper, bound)| {
                (Guess::Bound { name: name.clone(), is_upper, bound }, standing)
            }));
        }
    }

    fn on_each_row(&mut self, line: &Row, path: &[usize], earlier: &[Seen]) {
        let [grid] = &line.slots[..] else { return };
        let [_, length] = &grid.lengths[..] else { return };
        let row = Slot { lengths: vec![length.clone()], ..grid.clone() };
        let mut offers = Offers { constants: self.constants, all: Vec::new() };
        offers.on_a_row(&Seen { slot: &row, repeats: 0 }, earlier);
        let placed = |(text, _)| (Guess::InEachRow(path.to_vec(), text), Standing::Rare);
        self.guesses.extend(offers.all.into_iter().map(placed));
    }

    /// How often each kind of line comes up in the `repeat`.
    fn on_tags(&mut self, rows: &[Row], repeat: &[usize]) {
        let slots = rows.iter().flat_map(|row| &row.slots);
        for tag in slots.filter(|slot| slot.domain.starts_with('{')) {
            let conditions = ON_A_TAG.iter().map(|it| filled(it, &[&tag.name, &tag.domain]));
            self.guesses.extend(
                conditions.map(|text| (Guess::Where(repeat.to_vec(), text), Standing::Rare)),
            );
        }
    }

    /// Conditions within one alternative, and state that one alternative fills and another empties.
    fn on_alternatives(&mut self, rows: &[Row], path: &[usize], earlier: &[Seen]) {
        let mut add = |state: Option<&str>, clauses: &[(usize, &str, &str)], names: &[&str]| {
            let clauses = clauses
                .iter()
                .map(|&(row, guard, update)| (row, filled(guard, names), filled(update, names)));
            let (choice, state) = (path.to_vec(), state.map(str::to_owned));
            let guess = Guess::Clauses { choice, state, clauses: clauses.collect() };
            self.guesses.push((guess, Standing::Usual));
        };
        let values = |row| {
            singles(row)
                .into_iter()
                .filter(|own| !own.slot.domain.starts_with('{'))
                .collect::<Vec<_>>()
        };
        for (index, row) in rows.iter().enumerate() {
            let own = values(row);
            for (at, value) in own.iter().enumerate() {
                for other in earlier.iter().chain(&own[..at]) {
                    let guards = match value.is_number() && other.is_number() {
                        true => ON_TWO_NUMBERS.usual,
                        false => ON_MEMBERS.usual,
                    };
                    let names = [&*other.slot.name, &value.slot.name];
                    guards.iter().for_each(|guard| add(None, &[(index, guard, "")], &names));
                }
                let once = [(index, "$a not in used", "used = used + {$a}")];
                add(Some("used = {}"), &once, &[&value.slot.name]);
                add(None, &[(index, "$a != 0", "")], &[&value.slot.name]);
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
