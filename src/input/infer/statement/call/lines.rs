//! Lays out arguments as lines of an input, which the rest of the reader knows how to bound.

use std::collections::{BTreeSet, HashMap};

use super::super::meaning::{Fact, Finding};
use super::super::structure::{Extent, Field, Node, Rounds, Row, Seen};
use super::super::term::Term;
use super::argument::{Argument, Cell, Form, Level};

#[derive(Default)]
pub struct Lines {
    pub nodes: Vec<Node>,
    pub survey: HashMap<String, Seen>,
    /// The sizes that are no argument and have no line yet.
    hidden: Vec<String>,
}

fn field(name: &str, extent: Extent) -> Field {
    Field { first_index: 0, ..Field::new(name, "", extent, &[]) }
}

pub fn call(name: &str, arguments: &[Argument]) -> String {
    format!("call {name}({})", Vec::from_iter(arguments.iter().map(Argument::written)).join(", "))
}

impl Lines {
    pub fn new(hidden: &[String]) -> Self {
        Self { hidden: hidden.to_vec(), ..Self::default() }
    }

    pub fn add_argument(&mut self, argument: &Argument) {
        for size in self.sizes(argument) {
            self.nodes.push(Node::Line(vec![vec![size]]));
        }
        let (row, repeated) = self.row(argument);
        let mut nodes = vec![Node::Line(vec![row])];
        for level in argument.levels[..repeated].iter().rev() {
            let size = own_size(level).map(|size| Node::Line(vec![vec![size]]));
            let repeat = Node::Repeat(Rounds::Count(level.size.clone()), nodes);
            nodes = size.into_iter().chain([repeat]).collect();
        }
        self.nodes.extend(nodes);
    }

    /// One alternative of the repeat of calls. Its arguments must need no repeat of their own.
    pub fn method(&mut self, name: &str, arguments: &[Argument]) -> Option<Row> {
        let mut row = vec![field(&call(name, arguments), Extent::Call)];
        for argument in arguments {
            row.extend(self.sizes(argument));
            match self.row(argument) {
                (own, 0) => row.extend(own),
                _ => return None,
            }
        }
        Some(row)
    }

    pub fn add_calls(&mut self, count: &str, methods: Vec<Row>) {
        self.nodes.push(Node::Line(vec![vec![field(count, Extent::One)]]));
        self.nodes.push(Node::Repeat(Rounds::Count(Term::name(count)), vec![Node::Line(methods)]));
    }

    /// The hidden sizes that this argument is the first to need.
    fn sizes(&mut self, argument: &Argument) -> Vec<Field> {
        for level in &argument.levels {
            self.note_lengths(&level.size, &level.lengths);
        }
        for cell in &argument.cells {
            if let (Some(size), Some((shortest, longest))) = (&cell.length, cell.seen.lengths) {
                self.note_lengths(size, &[shortest, longest]);
            }
        }
        let sizes = argument.levels.iter().map(|level| &level.size);
        let sizes = sizes.chain(argument.cells.iter().filter_map(|cell| cell.length.as_ref()));
        let needed: Vec<_> = sizes.flat_map(Term::names).collect();
        let first_needed = self.hidden.extract_if(.., |name| needed.contains(&name.as_str()));
        first_needed.map(|name| field(&name, Extent::One)).collect()
    }

    fn note_lengths(&mut self, size: &Term, lengths: &[usize]) {
        if let Some(name) = size.base() {
            let seen = self.survey.entry(name.to_owned()).or_default();
            lengths.iter().for_each(|length| seen.note_token(&length.to_string()));
        }
    }

    /// The fields of the innermost line, and how many of the argument's lists are repeats around it.
    fn row(&mut self, argument: &Argument) -> (Row, usize) {
        let repeated = argument.levels.len();
        let (Some(innermost), [cell], false) =
            (argument.levels.last(), &argument.cells[..], argument.form == Form::Tuple)
        else {
            return (argument.cells.iter().map(|cell| self.single(cell)).collect(), repeated);
        };
        let are_letters = cell.seen.lengths == Some((1, 1))
            && cell.length.as_ref().map_or(repeated > 1, |length| *length == Term::Number(1));
        if cell.seen.is_text && !are_letters {
            return (vec![self.single(cell)], repeated);
        }
        let counts = Some((1, usize::MAX));
        self.survey.insert(cell.name.clone(), Seen { counts, ..cell.seen.clone() });
        let list = field(&cell.name, Extent::List(innermost.size.clone()));
        (own_size(innermost).into_iter().chain([list]).collect(), repeated - 1)
    }

    fn single(&mut self, cell: &Cell) -> Field {
        let is_joined = cell.length.is_some();
        self.survey.insert(cell.name.clone(), Seen { is_joined, ..cell.seen.clone() });
        field(&cell.name, cell.length.clone().map_or(Extent::One, Extent::List))
    }
}

fn own_size(level: &Level) -> Option<Field> {
    level.size.base().filter(|_| level.is_own).map(|name| field(name, Extent::One))
}

/// The lines with each single value before those that it bounds. Arguments have no order of their own.
pub fn ordered(nodes: &[Node], findings: &[&Finding]) -> Vec<Node> {
    let mut order = Order { nodes, findings, visited: BTreeSet::new(), placed: Vec::new() };
    (0..nodes.len()).for_each(|index| order.place(index));
    order.placed
}

struct Order<'a> {
    nodes: &'a [Node],
    findings: &'a [&'a Finding],
    visited: BTreeSet<usize>,
    placed: Vec<Node>,
}

impl Order<'_> {
    fn place(&mut self, index: usize) {
        if !self.visited.insert(index) {
            return;
        }
        let needs = self.needs(&self.nodes[index]);
        for (other, node) in self.nodes.iter().enumerate() {
            if is_single(node) && node.fields().iter().any(|field| needs.contains(&field.name)) {
                self.place(other);
            }
        }
        self.placed.push(self.nodes[index].clone());
    }

    fn needs(&self, node: &Node) -> Vec<String> {
        let is_own = |term: &Term| {
            let is_whole = term.base().is_some() || matches!(term, Term::Call("len", _));
            is_whole && node.fields().iter().any(|field| term.names() == [&field.name])
        };
        let mut terms = sizes_in(node);
        for finding in self.findings {
            match &finding.fact {
                Fact::AtMost { small, big, .. } if is_own(small) => terms.push(big),
                Fact::AtMost { small, big, .. }
                    if is_own(big) && (!is_single(node) || matches!(small, Term::Binary(..))) =>
                {
                    terms.push(small)
                }
                _ => {}
            }
        }
        terms.into_iter().flat_map(Term::names).map(str::to_owned).collect()
    }
}

fn is_single(node: &Node) -> bool {
    matches!(node, Node::Line(_)) && sizes_in(node).is_empty()
}

fn sizes_in(node: &Node) -> Vec<&Term> {
    match node {
        Node::Repeat(rounds, body) => {
            let count = if let Rounds::Count(count) = rounds { Some(count) } else { None };
            count.into_iter().chain(body.iter().flat_map(sizes_in)).collect()
        }
        Node::Line(rows) => {
            let extents = rows.iter().flatten().map(|field| &field.extent);
            extents
                .filter_map(
                    |extent| if let Extent::List(size) = extent { Some(size) } else { None },
                )
                .collect()
        }
    }
}
