//! The conditions to try on some names.

use crate::input::infer::sketch::{Slot, numeral, quoted};

/// A condition, with whether it is a usual one. `$a` to `$d` stand for names, in reading order.
type Template = (&'static str, bool);

const USUAL: bool = true;
const RARE: bool = false;

/// These two hold for each element of a list too.
const ON_A_NUMBER: &[Template] = &[
    ("$a != 0", USUAL),
    ("$a % 2 = 0", RARE),
    ("$a % 2 = 1", RARE),
    ("prime($a)", RARE),
    ("$a % 3 = 0", RARE),
    ("$a % 5 = 0", RARE),
    ("$a % 10 = 0", RARE),
];
pub const ON_TWO_NUMBERS: &[Template] = &[
    ("$a != $b", USUAL),
    ("$a <= $b", USUAL),
    ("$a < $b", USUAL),
    ("$a >= $b", USUAL),
    ("$a > $b", USUAL),
    ("gcd($a, $b) = 1", RARE),
    ("$a = $b", RARE),
    ("abs($a) != abs($b)", RARE),
];
const ON_A_LIST: &[Template] = &[
    ("permutation($a)", USUAL),
    ("distinct($a)", USUAL),
    ("sorted($a)", USUAL),
    ("sorted(-$a)", USUAL),
    ("$a != index($a)", RARE),
    ("$a <= index($a)", RARE),
    ("$a < index($a)", RARE),
    ("dag(index($a), $a)", RARE),
    ("$a[2..len($a)] != $a[1..len($a)-1]", RARE),
    ("sum($a) > 0", RARE),
    ("sum($a) = 0", RARE),
    ("sum($a) % 2 = 0", RARE),
];
const ON_TWO_LISTS: &[Template] = &[
    ("distinct($a, $b)", USUAL),
    ("simple($a, $b)", USUAL),
    ("tree($a, $b)", USUAL),
    ("connected($a, $b)", USUAL),
    ("dag($a, $b)", USUAL),
    ("sorted($a, $b)", RARE),
    ("disjoint($a, $b)", RARE),
    ("noncollinear($a, $b)", RARE),
    ("polygon($a, $b)", RARE),
    ("convex($a, $b)", RARE),
    ("counterclockwise($a, $b)", RARE),
    ("clockwise($a, $b)", RARE),
];

const ON_A_GRID: [&str; 3] = ["symmetric($a)", "permutation($a)", "distinct($a)"];
pub const LENGTHS: [&str; 6] = ["$a", "$a-1", "2*$a", "$a+1", "2*$a+1", "2*$a-1"];

// The rest are all rare.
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
const ON_A_LIST_AND_A_NUMBER: [&str; 4] =
    ["$b in $a", "$b not in $a", "$b <= sum($a)", "$b <= len($a)"];
const ON_A_STRING: [&str; 6] = [
    "balanced($a)",
    "distinct($a)",
    "len($a) % 2 = 0",
    "len($a) >= 2",
    "$a[1] != \"0\"",
    "len($a) = 1 or $a[1] != \"0\"",
];
const ON_TWO_STRINGS: [&str; 4] =
    ["len($b) = len($a)", "len($b) <= len($a)", "len($b) >= len($a)", "$a != $b"];
/// In these two, `$b` is a part of the domain.
const ON_A_KIND_OF_CELL: [&str; 9] = [
    "count($a, $b) >= 1",
    "count($a, $b) = 1",
    "count($a, $b) >= 2",
    "$a[1] = $b",
    "$a[len($a)] = $b",
    "$a[1][1] = $b",
    "border($a) = $b",
    "diagonal($a) = $b",
    "connected($a, $b)",
];
pub const ON_A_TAG: [&str; 3] = ["count($a, $b) >= 1", "count($a, $b) < len($a)", "$a[1] in $b"];

/// Only the latest names are paired with a new one.
const MOST_PARTNERS: usize = 8;

/// A name as it is seen from some place.
#[derive(Clone)]
pub struct Seen<'a> {
    pub slot: &'a Slot,
    /// How many closed repeats make a list of it.
    pub repeats: usize,
}

impl Seen<'_> {
    pub fn is_text(&self) -> bool {
        self.slot.domain.starts_with('[') || self.slot.domain.starts_with("{\"")
    }

    pub fn is_string(&self) -> bool {
        self.slot.domain.starts_with('[') && !self.slot.lengths.is_empty()
    }

    fn depth(&self) -> usize {
        self.slot.lengths.len() + self.repeats
    }

    pub fn is_number(&self) -> bool {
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

/// The conditions that can follow one part, each with whether it is a usual one.
pub struct Conditions<'a> {
    pub constants: &'a [i128],
    pub all: Vec<(String, bool)>,
}

pub fn filled(template: &str, names: &[&str]) -> String {
    ["$a", "$b", "$c", "$d"]
        .iter()
        .zip(names)
        .fold(template.to_owned(), |text, (mark, name)| text.replace(mark, name))
}

impl Conditions<'_> {
    fn add(&mut self, templates: &[Template], names: &[&str]) {
        self.all.extend(
            templates.iter().map(|&(template, is_usual)| (filled(template, names), is_usual)),
        );
    }

    fn usual(&mut self, templates: &[&str], names: &[&str]) {
        self.all.extend(templates.iter().map(|template| (filled(template, names), true)));
    }

    fn rare(&mut self, templates: &[&str], names: &[&str]) {
        self.all.extend(templates.iter().map(|template| (filled(template, names), false)));
    }

    /// Compares a total with each constant, and with each of some numbers.
    fn bounded(&mut self, total: &str, numbers: &[&str]) {
        for constant in self.constants.iter().copied().chain((2..=10).rev()) {
            self.rare(&["$a <= $b", "$a < $b", "$a = $b"], &[total, &numeral(constant)]);
        }
        numbers.iter().for_each(|number| {
            self.rare(&["$a <= $b", "$a = $b", "$a >= $b", "$a < $b"], &[total, number])
        });
    }

    /// Those whose latest name is `own`. The names from `first_new` on come from the same part.
    pub fn on(&mut self, own: &Seen, earlier: &[Seen], first_new: usize) {
        let name = &*own.slot.name;
        let partners: Vec<&Seen> = earlier.iter().rev().take(MOST_PARTNERS).collect();
        let numbers = earlier.iter().rev().filter(|it| it.is_number()).take(MOST_PARTNERS);
        let numbers: Vec<&str> = numbers.map(|it| &*it.slot.name).collect();
        if own.repeats == 0 && !own.is_text() {
            self.add(ON_A_NUMBER, &[name]);
            for constant in self.constants.iter().map(|&constant| numeral(constant)) {
                self.rare(&["$a % $b = 0", "abs($a) >= $b", "$a != $b"], &[name, &constant]);
            }
            for other in partners.iter().filter(|it| {
                !it.is_text() && (it.depth() == 0 || it.slot.lengths == own.slot.lengths)
            }) {
                self.add(ON_TWO_NUMBERS, &[&other.slot.name, name]);
            }
        }
        if own.is_number() {
            self.on_a_number(name, &numbers);
            for list in partners.iter().filter(|list| list.depth() > 0) {
                self.rare(&ON_A_LIST_AND_A_NUMBER, &[&list.slot.name, name]);
            }
        }
        if own.is_string() && own.repeats == 0 {
            self.rare(&ON_A_STRING, &[name]);
            for other in partners.iter().filter(|other| other.is_string()) {
                self.rare(
                    if other.depth() > 1 { &["$b in $a"] } else { &ON_TWO_STRINGS },
                    &[&other.slot.name, name],
                );
            }
        }
        if own.depth() > 0 {
            self.on_a_list(own, &numbers);
            let beside = |other: &&Seen| {
                other.repeats == own.repeats && other.slot.lengths == own.slot.lengths
            };
            let columns =
                earlier[if own.repeats > 0 { first_new } else { 0 }..].iter().rev().filter(beside);
            let columns: Vec<&str> = columns.take(3).map(|it| &*it.slot.name).collect();
            for other in &columns {
                self.add(ON_TWO_LISTS, &[other, name]);
                self.bounded(&format!("sum({other}*{name})"), &[]);
                numbers.iter().for_each(|last| {
                    self.rare(&["reachable($a, $b, 1, $c)"], &[other, name, last])
                });
            }
            if let [b, a, ..] = columns[..] {
                self.usual(&["distinct($a, $b, $c)"], &[a, b, name]);
            }
        }
    }

    /// `numbers` are those before it, from the latest back.
    fn on_a_number(&mut self, name: &str, numbers: &[&str]) {
        for (index, &other) in numbers.iter().enumerate() {
            self.rare(&ON_TWO_SIZES, &[other, name]);
            if index < MOST_PARTNERS / 2 {
                for total in ["$a*$b", "$a+$b", "$b-$a"] {
                    self.bounded(&filled(total, &[other, name]), &[]);
                }
            }
            numbers[index + 1..]
                .iter()
                .for_each(|first| self.rare(&ON_THREE_NUMBERS, &[first, other, name]));
        }
        if let [b, a, ref rest @ ..] = numbers[..] {
            self.bounded(&format!("{a}+{b}+{name}"), rest);
            self.bounded(&format!("{a}*{b}*{name}"), &[]);
        }
        if let [x, ref rest @ ..] = numbers[..] {
            for point in rest.windows(2).chain([&["0", "0"][..], &["1", "1"]]) {
                self.rare(&["$a != $c or $b != $d"], &[x, name, point[1], point[0]]);
            }
        }
    }

    fn on_a_list(&mut self, own: &Seen, numbers: &[&str]) {
        let name = &*own.slot.name;
        if own.depth() == 1 {
            self.add(ON_A_LIST, &[name]);
        } else {
            self.usual(&ON_A_GRID, &[name]);
        }
        self.bounded(
            &filled(if own.is_text() { "count($a)" } else { "sum($a)" }, &[name]),
            numbers,
        );
        let kinds = if own.repeats <= 1 { own.kinds() } else { Vec::new() };
        for (index, kind) in kinds.iter().enumerate() {
            for (goal, wall) in
                kinds[..index].iter().flat_map(|goal| kinds.iter().map(move |wall| (goal, wall)))
            {
                self.rare(&["walk($a, $b, $c, $d)"], &[name, kind, goal, wall]);
            }
            self.rare(&ON_A_KIND_OF_CELL, &[name, kind]);
            self.bounded(&format!("count({name}, {kind})"), numbers);
            if let [rows, columns] = &own.slot.lengths[..] {
                self.rare(
                    &["$a[$c][$d] = $b", "walk($a, (1, 1), ($c, $d), $b)"],
                    &[name, kind, rows, columns],
                );
            }
        }
    }
}
