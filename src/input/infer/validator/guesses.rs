//! The conditions that a validator may be checking by hand.

use crate::input::infer::sketch::{Part, Row, Sketch, Slot, numeral, quoted};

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

/// Guesses that differ only in how strict they are, from the weakest.
pub type Family = Vec<Guess>;

/// Conditions on one value, and on two. They hold for each element of a list too.
const ON_A_NUMBER: [&str; 7] =
    ["$a % 2 = 0", "$a % 2 = 1", "$a != 0", "prime($a)", "$a % 3 = 0", "$a % 5 = 0", "$a % 10 = 0"];
const ON_TWO_NUMBERS: [&str; 7] =
    ["$a != $b", "$a <= $b", "$a < $b", "$a >= $b", "$a > $b", "gcd($a, $b) = 1", "$a = $b"];
const ON_TWO_SIZES: [&str; 8] = [
    "$b <= $a*($a-1)/2",
    "$b <= $a*($a-1)",
    "$b <= $a*$a",
    "$b >= $a-1",
    "$b <= $a/2",
    "$b <= 2^$a",
    "$a % $b = 0",
    "$b % $a = 0",
];
const ON_THREE_NUMBERS: [&str; 8] = [
    "$c <= $a*$b",
    "$c < $a*$b",
    "$c <= $a+$b",
    "$b+$c <= $a",
    "$b+$c-1 <= $a",
    "$b+$c < $a",
    "$b+$c = $a",
    "$b*$c <= $a",
];
const ON_A_LIST: [&str; 10] = [
    "permutation($a)",
    "distinct($a)",
    "sorted($a)",
    "sorted(-$a)",
    "$a != index($a)",
    "$a <= index($a)",
    "$a < index($a)",
    "dag(index($a), $a)",
    "$a[2..len($a)] != $a[1..len($a)-1]",
    "sum($a) > 0",
];
const ON_TWO_LISTS: [&str; 12] = [
    "distinct($a, $b)",
    "simple($a, $b)",
    "tree($a, $b)",
    "connected($a, $b)",
    "dag($a, $b)",
    "sorted($a, $b)",
    "disjoint($a, $b)",
    "noncollinear($a, $b)",
    "polygon($a, $b)",
    "convex($a, $b)",
    "counterclockwise($a, $b)",
    "clockwise($a, $b)",
];
const ON_A_STRING: [&str; 4] =
    ["balanced($a)", "distinct($a)", "len($a) % 2 = 0", "$a[1] != \"0\""];
const ON_TWO_STRINGS: [&str; 4] =
    ["len($b) = len($a)", "len($b) <= len($a)", "len($b) >= len($a)", "$a != $b"];
const ON_A_GRID: [&str; 3] = ["symmetric($a)", "distinct($a)", "permutation($a)"];
/// `$b` is one value of the domain.
const ON_A_KIND_OF_CELL: [&str; 10] = [
    "count($a, $b) >= 1",
    "count($a, $b) = 1",
    "count($a, $b) >= 2",
    "count($a, $b) = 2",
    "$a[1] = $b",
    "$a[len($a)] = $b",
    "$a[1][1] = $b",
    "border($a) = $b",
    "diagonal($a) = $b",
    "connected($a, $b)",
];

const ON_A_TAG: [&str; 3] = ["count($a, $b) >= 1", "count($a, $b) < len($a)", "$a[1] in $b"];

/// Only the latest names are paired with a new one.
const MOST_PARTNERS: usize = 8;

/// A name as it is seen from some place.
#[derive(Clone)]
struct Seen<'a> {
    slot: &'a Slot,
    /// How many closed repeats make a list of it.
    repeats: usize,
}

impl Seen<'_> {
    fn is_text(&self) -> bool {
        self.slot.domain.starts_with('[') || self.slot.domain.starts_with("{\"")
    }

    fn is_string(&self) -> bool {
        self.slot.domain.starts_with('[') && !self.slot.lengths.is_empty()
    }

    fn depth(&self) -> usize {
        self.slot.lengths.len() + self.repeats
    }

    fn is_number(&self) -> bool {
        !self.is_text() && self.depth() == 0
    }

    /// The values that a condition may single out: all of a small domain, or else the least.
    fn kinds(&self) -> Vec<String> {
        const FEW: u64 = 8;
        let alone =
            crate::input::description::Description::parse(&format!("x in {}", self.slot.domain))
                .ok();
        let set = alone.as_ref().and_then(|alone| alone.syntax().fields()[0].1.domain.constant());
        let Some((set, alone)) = set.zip(alone) else {
            return Vec::from_iter(
                self.slot.domain.split_once("..").map(|(low, _)| low.to_owned()),
            );
        };
        let spelled = |cell: i64| match self.is_text() {
            true => quoted(
                &alone
                    .syntax()
                    .spell(&cell)
                    .iter()
                    .filter_map(|&code| char::from_u32(code as u32))
                    .collect::<String>(),
            ),
            false => cell.to_string(),
        };
        let count = if set.size() <= FEW { set.size() } else { 2 };
        let mut cells: Vec<i64> = (0..count).map(|position| set.nth(position)).collect();
        cells.extend((set.contains(0) && !cells.contains(&0)).then_some(0));
        cells.into_iter().map(spelled).collect()
    }
}

struct Guesser<'a> {
    /// The numbers in the validator's source, from the greatest.
    constants: &'a [i128],
    families: Vec<Family>,
}

pub fn all(sketch: &Sketch, constants: &[i128]) -> Vec<Family> {
    let mut guesser = Guesser { constants, families: Vec::new() };
    guesser.block(&sketch.parts, &[], Vec::new());
    guesser.families
}

fn filled(template: &str, names: &[&str]) -> String {
    ["$a", "$b", "$c", "$d"]
        .iter()
        .zip(names)
        .fold(template.to_owned(), |text, (mark, name)| text.replace(mark, name))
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
        path: &[usize],
        mut seen: Vec<Seen<'s>>,
    ) -> Vec<Seen<'s>> {
        let outer = seen.len();
        for (position, part) in parts.iter().enumerate() {
            let path = [path, &[position]].concat();
            let new = match part {
                Part::Line(row) => {
                    singles(row)
                        .iter()
                        .for_each(|own| self.on_declaration(own, &seen, &singles(row)));
                    singles(row)
                }
                Part::Choice(rows) => {
                    self.on_alternatives(rows, &path, &seen);
                    let tags = rows
                        .iter()
                        .flat_map(singles)
                        .filter(|own| own.slot.domain.starts_with('{'));
                    let counts = tags.flat_map(|Seen { slot, .. }| {
                        ON_A_TAG.map(|template| filled(template, &[&slot.name, &slot.domain]))
                    });
                    let outside = &path[..path.len() - 1];
                    counts.for_each(|count| {
                        self.families.push(vec![Guess::Where(outside.to_vec(), count)])
                    });
                    Vec::new()
                }
                Part::Repeat(_, body) => {
                    let inner = self.block(body, &path, seen.clone()).into_iter();
                    inner.map(|own| Seen { repeats: own.repeats + 1, ..own }).collect()
                }
                Part::Where(_) | Part::Let(_) => Vec::new(),
            };
            let first_new = seen.len();
            seen.extend(new);
            for index in first_new..seen.len() {
                let conditions = self.conditions(&seen[..=index], first_new);
                let placed = |family: Vec<String>| {
                    family.into_iter().map(|text| Guess::Where(path.clone(), text)).collect()
                };
                self.families.extend(conditions.into_iter().map(placed));
            }
        }
        seen.split_off(outer)
    }

    /// A string's length, and bounds that were checked by hand.
    fn on_declaration(&mut self, own: &Seen, earlier: &[Seen], line: &[Seen]) {
        let name = || own.slot.name.clone();
        if own.is_string() && own.slot.lengths.last().is_some_and(|length| length.contains("..")) {
            let before = line.iter().take_while(|other| other.slot.name != own.slot.name);
            for size in earlier.iter().chain(before).filter(|size| size.is_number()) {
                let lengths = ["$a", "$a-1", "2*$a", "$a+1", "2*$a+1", "2*$a-1"]
                    .map(|form| filled(form, &[&size.slot.name]));
                self.families
                    .extend(lengths.map(|length| vec![Guess::Length { name: name(), length }]));
            }
            let fixed =
                self.constants.iter().copied().chain(1..=10).filter(|&length| length <= 100);
            self.families.extend(
                fixed.map(|length| vec![Guess::Length { name: name(), length: numeral(length) }]),
            );
        } else if !own.is_text()
            && !own.slot.domain.contains("decimals")
            && own.slot.domain.contains("..")
        {
            let bound = |is_upper| move |bound| Guess::Bound { name: name(), is_upper, bound };
            let below = self.constants.iter().map(|constant| -constant).chain(-1..=3);
            self.families.push(below.map(bound(false)).collect());
            if own.slot.domain == super::gaps::ANY_INTEGER {
                self.families.push(
                    self.constants.iter().copied().chain((1..=10).rev()).map(bound(true)).collect(),
                );
            }
        }
    }

    fn bounded(&self, total: &str) -> Vec<String> {
        let bounds = self.constants.iter().copied().chain((2..=10).rev());
        bounds.map(|bound| format!("{total} <= {}", numeral(bound))).collect()
    }

    fn equal(&self, total: &str) -> impl Iterator<Item = Vec<String>> {
        self.constants.iter().map(move |&constant| vec![format!("{total} = {}", numeral(constant))])
    }

    /// The families whose latest name is the last of `seen`. Those from `first_new` on come from the same part.
    fn conditions(&self, seen: &[Seen], first_new: usize) -> Vec<Vec<String>> {
        let Some((own, earlier)) = seen.split_last() else { return Vec::new() };
        let (name, mut plain, mut families) = (&*own.slot.name, Vec::new(), Vec::new());
        let mut add = |templates: &[&str], names: &[&str]| {
            plain.extend(templates.iter().map(|template| filled(template, names)))
        };
        let partners = || earlier.iter().rev().take(MOST_PARTNERS);
        let numbers: Vec<&str> = earlier
            .iter()
            .rev()
            .filter(|it| it.is_number())
            .take(MOST_PARTNERS)
            .map(|it| &*it.slot.name)
            .collect();
        if own.repeats == 0 && !own.is_text() {
            add(&ON_A_NUMBER, &[name]);
            for constant in self.constants.iter().map(|&constant| numeral(constant)) {
                add(&["$a % $b = 0", "abs($a) >= $b", "$a != $b"], &[name, &constant]);
            }
            let alike = partners().filter(|other| {
                !other.is_text() && (other.depth() == 0 || other.slot.lengths == own.slot.lengths)
            });
            alike.for_each(|other| add(&ON_TWO_NUMBERS, &[&other.slot.name, name]));
        }
        if own.is_number() {
            for (index, &other) in numbers.iter().enumerate() {
                add(&ON_TWO_SIZES, &[other, name]);
                families.extend(
                    [format!("{other}*{name}"), format!("{other}+{name}")]
                        .map(|total| self.bounded(&total)),
                );
                numbers[index + 1..]
                    .iter()
                    .for_each(|first| add(&ON_THREE_NUMBERS, &[first, other, name]));
            }
            if let [b, a, ref rest @ ..] = numbers[..] {
                let total = format!("{a}+{b}+{name}");
                families.extend([self.bounded(&total), self.bounded(&format!("{a}*{b}*{name}"))]);
                families.extend(self.equal(&total));
                rest.iter().for_each(|whole| add(&["$a = $b", "$a <= $b"], &[&total, whole]));
            }
            if let [c, ref rest @ ..] = numbers[..] {
                families.extend(self.equal(&format!("{c}+{name}")));
                for point in rest.windows(2) {
                    add(&["$a != $c or $b != $d"], &[point[1], point[0], c, name]);
                }
                for corner in ["0", "1"] {
                    add(&["$a != $c or $b != $c"], &[c, name, corner]);
                }
            }
            for list in partners().filter(|list| list.depth() > 0) {
                add(
                    &["$b in $a", "$b not in $a", "$b <= sum($a)", "$b <= len($a)"],
                    &[&list.slot.name, name],
                );
            }
        }
        if own.is_string() && own.repeats == 0 {
            add(&ON_A_STRING, &[name]);
            partners()
                .filter(|other| other.is_string())
                .for_each(|other| add(&ON_TWO_STRINGS, &[&other.slot.name, name]));
            partners()
                .filter(|list| list.is_string() && list.depth() > 1)
                .for_each(|list| add(&["$b in $a"], &[&list.slot.name, name]));
        }
        if own.depth() > 0 {
            add(if own.depth() == 1 { &ON_A_LIST } else { &ON_A_GRID }, &[name]);
            let total =
                if own.is_text() { format!("count({name})") } else { format!("sum({name})") };
            families.push(self.bounded(&total));
            families.extend(self.equal(&total));
            numbers
                .iter()
                .for_each(|number| add(&["$a <= $b", "$a = $b", "$a >= $b"], &[&total, number]));
            for kind in own.kinds().into_iter().filter(|_| own.repeats <= 1) {
                add(&ON_A_KIND_OF_CELL, &[name, &kind]);
                let count = format!("count({name}, {kind})");
                families.push(self.bounded(&count));
                numbers.iter().for_each(|number| add(&["$a = $b", "$a >= $b"], &[&count, number]));
                if let [rows, columns] = &own.slot.lengths[..] {
                    add(
                        &["$a[$c][$d] = $b", "walk($a, (1, 1), ($c, $d), $b)"],
                        &[name, &kind, rows, columns],
                    );
                }
            }
            let beside = |other: &&Seen| {
                other.repeats == own.repeats && other.slot.lengths == own.slot.lengths
            };
            let from = if own.repeats > 0 { first_new } else { 0 };
            let columns: Vec<&str> = earlier[from..]
                .iter()
                .rev()
                .filter(beside)
                .take(3)
                .map(|it| &*it.slot.name)
                .collect();
            for other in &columns {
                add(&ON_TWO_LISTS, &[other, name]);
                families.push(self.bounded(&format!("sum({other}*{name})")));
                numbers
                    .iter()
                    .for_each(|last| add(&["reachable($a, $b, 1, $c)"], &[other, name, last]));
            }
            if let [b, a, ..] = columns[..] {
                add(&["distinct($a, $b, $c)"], &[a, b, name]);
            }
        }
        plain.into_iter().map(|condition| vec![condition]).chain(families).collect()
    }

    /// Conditions within one alternative, and state that one alternative fills and another empties.
    fn on_alternatives(&mut self, rows: &[Row], path: &[usize], earlier: &[Seen]) {
        let mut add = |state: Option<&str>, clauses: &[(usize, &str, &str)], names: &[&str]| {
            let clauses = clauses
                .iter()
                .map(|&(row, guard, update)| (row, filled(guard, names), filled(update, names)));
            let (choice, state) = (path.to_vec(), state.map(str::to_owned));
            self.families.push(vec![Guess::Clauses { choice, state, clauses: clauses.collect() }]);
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
                        .for_each(|guard| add(None, &[(index, guard, "")], &names));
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
