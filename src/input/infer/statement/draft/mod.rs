//! Writes a shape and its facts as a sketch.

mod bounds;
mod domain;

use std::collections::BTreeSet;

use self::bounds::Bounds;
use super::meaning::{Fact, Fields, Finding, Known, TOTAL};
use super::structure::{Extent, Node, Rounds, Row};
use super::term::Term;
use super::text::Sentence;
use crate::input::infer::sketch::{self, Part, Sketch, quoted};

/// Functions of a whole list, whose conditions go where the list is complete.
const OF_LISTS: [&str; 12] = [
    "count",
    "distinct",
    "sorted",
    "symmetric",
    "diagonal",
    "simple",
    "connected",
    "tree",
    "dag",
    "sum",
    "index",
    TOTAL,
];

struct Writer<'a> {
    fields: &'a Fields<'a>,
    sentences: &'a [Sentence],
    facts: &'a [&'a Fact],
    bounds: Bounds<'a>,
    /// The facts that are already conditions, by their index.
    placed: BTreeSet<usize>,
    declared: Vec<&'a str>,
    doubts: Vec<String>,
}

pub fn write(
    nodes: &[Node],
    fields: &Fields,
    findings: &[&Finding],
    sentences: &[Sentence],
) -> Sketch {
    let facts = Vec::from_iter(findings.iter().map(|finding| &finding.fact));
    let bounds = Bounds::new(&facts);
    let mut writer = Writer {
        fields,
        sentences,
        facts: &facts,
        bounds,
        placed: BTreeSet::new(),
        declared: Vec::new(),
        doubts: Vec::new(),
    };
    let parts = writer.block(nodes, 0);
    Sketch { parts, doubts: writer.doubts }
}

impl<'a> Writer<'a> {
    fn block(&mut self, nodes: &'a [Node], depth: usize) -> Vec<Part> {
        let outside = self.bounds.visible.len();
        let mut parts = Vec::new();
        for node in nodes {
            parts.push(match node {
                Node::Line(rows) => self.line(rows),
                Node::Repeat(rounds, body) => self.repeat(rounds, body, depth),
            });
            parts.extend(self.conditions(depth).into_iter().map(Part::Where));
        }
        self.bounds.visible.truncate(outside);
        parts
    }

    fn line(&mut self, rows: &'a [Row]) -> Part {
        if let [row] = rows {
            return Part::Line(self.row(row));
        }
        let outside = self.bounds.visible.len();
        let alternative = |row| {
            let written = self.row(row);
            self.bounds.visible.truncate(outside);
            written
        };
        Part::Choice(rows.iter().map(alternative).collect())
    }

    fn row(&mut self, row: &'a Row) -> sketch::Row {
        let mut written = sketch::Row::default();
        for field in row {
            let (slot, across) = self.slot(field);
            written.slots.push(slot);
            written.across = across.map(|count| (count, 1));
            self.declared.push(&field.name);
            let is_string = self.fields.get(&field.name).is_some_and(|known| known.seen.is_joined);
            if !field.is_list() || is_string {
                self.bounds.visible.push(&field.name);
            }
        }
        written
    }

    fn repeat(&mut self, rounds: &Rounds, body: &'a [Node], depth: usize) -> Part {
        let mut parts = self.block(body, depth + 1);
        let header = match rounds {
            Rounds::Count(count) => count.to_string(),
            Rounds::Until(closing) => format!("1..100 until {}", quoted(closing)),
            Rounds::ToEnd => "1..100 until eof".to_owned(),
        };
        if !matches!(rounds, Rounds::Count(_)) {
            self.doubts.push("found no bound on the number of rounds; 100 is a guess".to_owned());
        } else if let [Part::Line(row)] = &mut parts[..]
            && let ([slot], None) = (&mut row.slots[..], &row.across)
            && slot.lengths.len() == 1
            && !slot.lengths[0].contains("..")
        {
            slot.lengths.insert(0, header);
            return parts.remove(0);
        }
        Part::Repeat(header, parts)
    }

    /// The conditions that can be stated now, inside `depth` repeats, and belong no further out.
    fn conditions(&mut self, depth: usize) -> Vec<String> {
        let mut conditions = Vec::new();
        for (index, fact) in self.facts.iter().enumerate() {
            let condition = match fact {
                Fact::Condition(condition) => condition.clone(),
                Fact::AtMost { small, big, is_strict }
                    if !self.bounds.is_in_a_domain(index)
                        && !self.bounds_characters(small, big) =>
                {
                    match (small.names().is_empty(), is_strict) {
                        (true, true) => Term::binary(">", big.clone(), small.clone()),
                        (true, false) => Term::binary(">=", big.clone(), small.clone()),
                        (false, true) => Term::binary("<", small.clone(), big.clone()),
                        (false, false) => Term::binary("<=", small.clone(), big.clone()),
                    }
                }
                _ => continue,
            };
            let is_ready = condition.names().iter().all(|name| self.declared.contains(name));
            if is_ready
                && depth <= self.depth_of(&condition)
                && !self.is_implied(&condition)
                && self.placed.insert(index)
            {
                conditions.push(condition.to_string().replace(&format!("{TOTAL}("), "sum("));
            }
        }
        conditions
    }

    /// A string's class and length already hold its bounds.
    fn bounds_characters(&self, small: &Term, big: &Term) -> bool {
        let has_length = |term: &Term| {
            term.calls(&["len"])
                && term
                    .names()
                    .iter()
                    .filter_map(|name| self.fields.get(name))
                    .any(|known| known.seen.is_joined)
                && !term.calls(&["sum", TOTAL])
        };
        [small, big].iter().any(|term| {
            has_length(term)
                || term
                    .base()
                    .and_then(|name| self.fields.get(name))
                    .is_some_and(|known| known.is_text)
        })
    }

    fn is_implied(&self, condition: &Term) -> bool {
        let holds = |predicate, ends: Vec<Term>| {
            self.facts.contains(&&Fact::Condition(Term::Call(predicate, ends)))
        };
        match condition {
            Term::Binary(">=", size, least) => {
                matches!(**size, Term::Call("abs", _)) && **least == Term::Number(0)
            }
            Term::Binary("<=", left, right) => self
                .facts
                .contains(&&Fact::Condition(Term::Binary("=", left.clone(), right.clone()))),
            Term::Binary("!=", u, v) => ["simple", "tree"]
                .into_iter()
                .any(|stronger| holds(stronger, vec![(**u).clone(), (**v).clone()])),
            Term::Call("simple" | "connected" | "distinct", ends) => holds("tree", ends.clone()),
            _ => false,
        }
    }

    fn depth_of(&self, condition: &Term) -> usize {
        let has_subscript = condition.to_string().contains('[');
        let is_of_lists = condition.calls(&OF_LISTS) || has_subscript;
        let depth = |known: &Known| {
            let is_grid = known.field.is_list()
                && known.row.len() == 1
                && matches!(&known.field.extent, Extent::List(_));
            let is_outside = if known.field.is_list() {
                is_grid && known.column_of.is_some()
            } else {
                known.column_of.is_some()
                    || (is_of_lists && !has_subscript && !condition.calls(&["count"]))
            };
            known.depth.saturating_sub(usize::from(is_outside))
        };
        let depths =
            condition.names().into_iter().filter_map(|name| self.fields.get(name)).map(depth);
        if condition.calls(&[TOTAL]) { 0 } else { depths.max().unwrap_or(0) }
    }
}
