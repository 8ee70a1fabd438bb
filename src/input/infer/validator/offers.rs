//! Fills the templates of conditions with the names that can be seen from one place.

use super::conditions::*;
use super::seen::Seen;
use crate::input::infer::sketch::numeral;

/// Only the latest names are paired with a new one, and fewer still make up a formula.
const MOST_PARTNERS: usize = 8;
const CLOSE_PARTNERS: usize = 5;
/// Numbers up to this are not among a source's constants.
const SMALL: i128 = 10;

pub struct Offers<'a> {
    /// From the greatest down.
    pub constants: &'a [i128],
    pub all: Vec<(String, Standing)>,
}

/// The names before a new one, from the latest back.
struct Partners<'a> {
    numbers: Vec<&'a str>,
    lists: Vec<&'a Seen<'a>>,
}

impl<'a> Partners<'a> {
    fn among(earlier: &'a [Seen<'a>]) -> Self {
        let numbers = earlier.iter().rev().filter(|it| it.is_number()).take(MOST_PARTNERS);
        let lists = earlier.iter().rev().filter(|it| it.depth() > 0).take(CLOSE_PARTNERS);
        Self { numbers: numbers.map(|it| &*it.slot.name).collect(), lists: lists.collect() }
    }

    /// Each two numbers in a row, as a row and a column or as the ends of a path.
    fn pairs(&self) -> impl Iterator<Item = [&'a str; 2]> {
        self.numbers.windows(2).map(|pair| [pair[1], pair[0]])
    }
}

impl Offers<'_> {
    /// Those whose latest name is `own`. The names from `first_new` on come from the same part.
    pub fn on(&mut self, own: &Seen, earlier: &[Seen], first_new: usize) {
        let partners = Partners::among(earlier);
        if own.repeats == 0 && !own.is_text() {
            self.on_each_element(own, earlier);
        }
        if own.is_number() {
            self.on_numbers(&own.slot.name, &partners.numbers);
            self.on_a_number_and_lists(&own.slot.name, &partners);
        } else if own.depth() == 0 {
            self.on_a_word(own, earlier);
        } else {
            self.on_a_row(own, earlier);
            let beside = &earlier[if own.repeats > 0 { first_new } else { 0 }..];
            self.on_columns(own, beside, &partners);
        }
    }

    /// Those that make sense for a list, and so for each row of a grid.
    pub fn on_a_row(&mut self, own: &Seen, earlier: &[Seen]) {
        let partners = Partners::among(earlier);
        if own.is_string() && own.depth() == 1 {
            self.on_a_string(&own.slot.name, &partners);
        }
        self.on_a_list(own, &partners);
        if own.repeats <= 1 {
            self.on_kinds_of_cell(own, &partners);
        }
    }

    fn offer(&mut self, templates: &[&str], names: &[&str], standing: Standing) {
        self.all.extend(templates.iter().map(|template| (filled(template, names), standing)));
    }

    fn add(&mut self, templates: &Templates, names: &[&str]) {
        self.offer(templates.usual, names, Standing::Usual);
        self.rare(templates.rare, names);
    }

    fn rare(&mut self, templates: &[&str], names: &[&str]) {
        self.offer(templates, names, Standing::Rare);
    }

    /// Compares a total with each of the source's constants, and with some numbers.
    fn bounded(&mut self, total: &str, numbers: &[&str]) {
        for &constant in self.constants {
            let names = [total, &numeral(constant)];
            self.offer(&["$a <= $b"], &names, Standing::OnTotal);
            self.rare(&["$a < $b", "$a = $b", "$a >= $b"], &names);
        }
        numbers.iter().for_each(|number| self.rare(COMPARISONS, &[total, number]));
    }

    /// One check may bound a total on both sides.
    fn between(&mut self, total: &str) {
        let close = &self.constants[..self.constants.len().min(CLOSE_PARTNERS)];
        for (index, &high) in close.iter().enumerate() {
            for &low in &close[index + 1..] {
                self.rare(&["$a in $b..$c"], &[total, &numeral(low), &numeral(high)]);
            }
        }
    }

    /// A small bound on a product or a sum of sizes would explain anything, by leaving only tiny cases.
    fn bounded_or_small(&mut self, total: &str, numbers: &[&str]) {
        self.bounded(total, numbers);
        for small in (1..=SMALL).rev() {
            self.rare(&["$a <= $b", "$a = $b", "$a >= $b"], &[total, &numeral(small)]);
        }
    }

    fn on_each_element(&mut self, own: &Seen, earlier: &[Seen]) {
        let name = &*own.slot.name;
        self.add(&ON_A_NUMBER, &[name]);
        for constant in self.constants.iter().map(|&constant| numeral(constant)) {
            self.rare(&["$a % $b = 0", "abs($a) >= $b", "$a != $b"], &[name, &constant]);
        }
        let pairs_up = |it: &&Seen| !it.is_text() && (it.depth() == 0 || it.is_beside(own));
        for other in earlier.iter().rev().take(MOST_PARTNERS).filter(pairs_up) {
            self.add(&ON_TWO_NUMBERS, &[&other.slot.name, name]);
        }
    }

    /// `numbers` are those before it, from the latest back.
    fn on_numbers(&mut self, name: &str, numbers: &[&str]) {
        let close = &numbers[..numbers.len().min(CLOSE_PARTNERS)];
        for (index, &other) in numbers.iter().enumerate() {
            self.rare(ON_TWO_SIZES, &[other, name]);
            if index >= CLOSE_PARTNERS {
                continue;
            }
            for total in ["$a*$b", "$a+$b", "$b-$a"] {
                self.bounded(&filled(total, &[other, name]), &[]);
            }
            self.rare(&["$a+$b >= 1", "$a+$b >= 3", "$a*$b >= 2"], &[other, name]);
            for &first in &numbers[index + 1..] {
                for names in [[first, other, name], [other, name, first], [first, name, other]] {
                    self.rare(ON_THREE_NUMBERS, &names);
                }
            }
        }
        let mut sum = name.to_owned();
        for (index, other) in close.iter().enumerate() {
            sum = format!("{other}+{sum}");
            let rest = &numbers[index + 1..];
            if index > 0 {
                self.bounded(&sum, rest);
                self.between(&sum);
                self.rare(&["$a >= 1", "$a % 2 = 0"], &[&sum]);
            }
            rest.iter().for_each(|size| self.rare(&["$a = 2^$b", "$a <= $b*$b"], &[&sum, size]));
        }
        if let [b, a, ..] = numbers[..] {
            self.bounded(&format!("{a}*{b}*{name}"), &[]);
        }
        if let [x, ref rest @ ..] = numbers[..] {
            for point in rest.windows(2).chain([&["0", "0"][..], &["1", "1"]]) {
                self.rare(ON_TWO_POINTS, &[x, name, point[1], point[0]]);
            }
        }
    }

    /// The number may count something, be a place in a list, or end a path.
    fn on_a_number_and_lists(&mut self, name: &str, partners: &Partners) {
        let before = partners.numbers.first().copied();
        for list in &partners.lists {
            let own = &*list.slot.name;
            self.add(&ON_MEMBERS, &[own, name]);
            self.rare(ON_A_LIST_AND_A_NUMBER, &[own, name]);
            self.rare(COMPARISONS, &[name, &list.total()]);
            if let Some(before) = before {
                self.rare(COMPARISONS, &[&format!("{before}+{name}"), &list.total()]);
            }
            for kind in list.kinds() {
                self.rare(ON_A_CELL, &[&format!("{own}[{name}]"), &kind]);
                self.rare(COMPARISONS, &[name, &format!("count({own}, {kind})")]);
                let Some(row) = before.filter(|_| list.depth() == 2) else { continue };
                self.on_a_place(own, [row, name], &kind);
                for [r, c] in partners.pairs().skip(1) {
                    let ends = [format!("({r}, {c})"), format!("({row}, {name})")];
                    self.rare(&["walk($a, $b, $c, $d)"], &[own, &ends[0], &ends[1], &kind]);
                }
            }
        }
        for edges in partners.lists.windows(2).filter(|edges| edges[0].is_beside(edges[1])) {
            for from in before.into_iter().chain(["1"]) {
                let names = [&*edges[1].slot.name, &edges[0].slot.name, from, name];
                self.rare(&["reachable($a, $b, $c, $d)"], &names);
            }
        }
    }

    /// The row and the column come in either order, and count from 1 or from 0.
    fn on_a_place(&mut self, grid: &str, [a, b]: [&str; 2], kind: &str) {
        for cell in ["$c[$a][$b]", "$c[$a+1][$b+1]", "$c[$b][$a]"] {
            self.rare(ON_A_CELL, &[&filled(cell, &[a, b, grid]), kind]);
        }
    }

    fn on_a_word(&mut self, own: &Seen, earlier: &[Seen]) {
        for other in earlier.iter().rev().filter(|it| it.is_text()).take(CLOSE_PARTNERS) {
            let names = [&*other.slot.name, &own.slot.name];
            match other.depth() {
                0 => self.offer(&["$a != $b"], &names, Standing::Usual),
                _ => self.add(&ON_MEMBERS, &names),
            }
        }
    }

    fn on_a_string(&mut self, name: &str, partners: &Partners) {
        self.rare(ON_A_STRING, &[name]);
        let strings = partners.lists.iter().filter(|it| it.is_string() && it.depth() == 1);
        let strings: Vec<&str> = strings.map(|it| &*it.slot.name).collect();
        strings.iter().for_each(|other| self.rare(ON_TWO_STRINGS, &[other, name]));
        if let [b, a, ..] = strings[..] {
            self.rare(&["len($c) = len($a)+len($b)"], &[a, b, name]);
            self.bounded(&format!("len({a})+len({b})+len({name})"), &[]);
        }
        if let [other, ..] = strings[..] {
            self.bounded(&format!("len({other})+len({name})"), &[]);
        }
    }

    fn on_a_list(&mut self, own: &Seen, partners: &Partners) {
        let name = &*own.slot.name;
        self.add(if own.depth() == 1 { &ON_A_LIST } else { &ON_A_GRID }, &[name]);
        let size = |of: &Seen| match of.is_string() && of.depth() == 1 {
            true => format!("len({})", of.slot.name),
            false => of.total(),
        };
        self.bounded_or_small(&size(own), &partners.numbers);
        for number in &partners.numbers {
            self.rare(ON_MEMBERS.usual, &[name, number]);
            self.rare(ON_A_LIST_AND_A_NUMBER, &[name, number]);
        }
        for other in partners.lists.iter().filter(|other| other.is_text() == own.is_text()) {
            self.add(&ON_MEMBERS, &[&other.slot.name, name]);
            self.rare(COMPARISONS, &[&size(own), &size(other)]);
        }
        if own.repeats == 1 && own.depth() == 1 && !own.is_text() {
            self.on_tests(name);
        }
    }

    /// Their sizes may have a total, or only a few of them may be large.
    fn on_tests(&mut self, size: &str) {
        const MOST_LARGE: i128 = 30;
        self.bounded(&format!("sum({size}*{size})"), &[]);
        let few = self.constants.iter().copied().filter(|&count| count <= MOST_LARGE);
        for count in few.chain((1..=SMALL).rev()) {
            for &large in self.constants.iter().skip(1) {
                let names = [size, &numeral(large), &numeral(count)];
                self.rare(&["count($a > $b) <= $c"], &names);
            }
        }
    }

    fn on_kinds_of_cell(&mut self, own: &Seen, partners: &Partners) {
        let (name, kinds) = (&*own.slot.name, own.kinds());
        for (index, kind) in kinds.iter().enumerate() {
            let count = format!("count({name}, {kind})");
            self.rare(ON_A_KIND_OF_CELL, &[name, kind]);
            self.bounded_or_small(&count, &partners.numbers);
            for other in partners.lists.iter().filter(|it| it.slot.domain == own.slot.domain) {
                self.rare(&["$a = count($b, $c)"], &[&count, &other.slot.name, kind]);
            }
            for other in &kinds[..index] {
                self.rare(COMPARISONS, &[&count, &format!("count({name}, {other})")]);
            }
            if let [rows, columns] = &own.slot.lengths[..] {
                self.on_a_maze(name, [rows, columns], &kinds, index);
                partners.pairs().for_each(|place| self.on_a_place(name, place, kind));
            } else {
                let last = format!("len({name})");
                for place in ["1", &last].iter().chain(&partners.numbers) {
                    self.rare(ON_A_CELL, &[&format!("{name}[{place}]"), kind]);
                }
            }
        }
    }

    fn on_a_maze(&mut self, name: &str, [rows, columns]: [&str; 2], kinds: &[String], own: usize) {
        let kind = &*kinds[own];
        for corner in [format!("{name}[1][1]"), format!("{name}[{rows}][{columns}]")] {
            self.rare(ON_A_CELL, &[&corner, kind]);
        }
        self.rare(&["walk($a, (1, 1), ($c, $d), $b)"], &[name, kind, rows, columns]);
        for goal in &kinds[..own] {
            for wall in kinds {
                self.rare(&["walk($a, $b, $c, $d)"], &[name, kind, goal, wall]);
            }
        }
    }

    fn on_columns(&mut self, own: &Seen, earlier: &[Seen], partners: &Partners) {
        let name = &*own.slot.name;
        let columns = earlier.iter().rev().filter(|other| other.is_beside(own)).take(3);
        let columns: Vec<&str> = columns.map(|it| &*it.slot.name).collect();
        for other in &columns {
            self.add(&ON_TWO_COLUMNS, &[other, name]);
            self.bounded(&format!("sum({other}*{name})"), &[]);
            self.bounded(&format!("sum({other}+{name})"), &[]);
            let from_first = partners.numbers.iter().map(|&last| ["1", last]);
            for [from, to] in from_first.chain(partners.pairs()) {
                self.rare(&["reachable($a, $b, $c, $d)"], &[other, name, from, to]);
            }
        }
        if let [b, a, ..] = columns[..] {
            self.offer(&["distinct($a, $b, $c)"], &[a, b, name], Standing::Usual);
        }
        if let [c, b, a] = columns[..] {
            self.rare(&["distinct($a, $b, $c, $d)"], &[a, b, c, name]);
        }
    }
}
