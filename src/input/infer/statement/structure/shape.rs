//! The lines of an input and the names on them, before any bounds.

use std::ops::Range;

use super::super::term::Term;
use super::super::text::Sentence;

/// A sentence's number, and an offset into its skeleton.
pub type Place = (usize, usize);

pub const RESERVED: [&str; 9] = ["in", "as", "or", "if", "and", "not", "let", "eof", "then"];

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub nodes: Vec<Node>,
    pub doubts: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// One row, or several alternatives.
    Line(Vec<Row>),
    Repeat(Rounds, Vec<Node>),
}

pub type Row = Vec<Field>;

#[derive(Clone, Debug, PartialEq)]
pub enum Rounds {
    Count(Term),
    Until(String),
    ToEnd,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    One,
    /// A word that is always there, such as the kind of a query.
    Fixed(Term),
    /// That many values, or a string of that many characters.
    List(Term),
    /// Any number of values.
    Open,
    /// Text that may hold spaces.
    Line,
    /// The `call` that starts an alternative. The field's name is all its text.
    Call,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Its name in the description.
    pub name: String,
    /// Its name in the statement without subscripts; empty if it has none.
    pub base: String,
    /// The subscripts that tell it from others of its base, as in `x_1` and `x_2`.
    pub tag: String,
    pub extent: Extent,
    /// The subscript of its first element.
    pub first_index: i128,
    /// The part of the statement that introduces it.
    pub passage: Range<Place>,
}

impl Field {
    /// A field for `base` and `tag`, with a name that none of `taken` has.
    pub fn new(base: &str, tag: &str, extent: Extent, taken: &[&Field]) -> Self {
        let stem = match (base, &extent) {
            ("", Extent::Fixed(_)) => "op".to_owned(),
            ("", Extent::List(_) | Extent::Open) => "A".to_owned(),
            ("", _) => "x".to_owned(),
            _ => format!("{base}{tag}"),
        };
        let is_free = |name: &String| {
            !RESERVED.contains(&name.as_str()) && taken.iter().all(|field| field.name != *name)
        };
        let joint = if tag.is_empty() { "" } else { "_" };
        let numbered = (2..).map(|number| format!("{stem}{joint}{number}"));
        let name = std::iter::once(stem.clone()).chain(numbered).find(is_free).unwrap_or_default();
        let (base, tag) = (base.to_owned(), tag.to_owned());
        Self { name, base, tag, extent, first_index: 1, passage: (0, 0)..(usize::MAX, 0) }
    }

    /// The sentences of its passage.
    pub fn sentences<'a>(&self, all: &'a [Sentence]) -> &'a [Sentence] {
        let (last, offset) = self.passage.end;
        let end = last.saturating_add(usize::from(offset > 0)).min(all.len());
        &all[self.passage.start.0.min(end)..end]
    }

    pub fn is_list(&self) -> bool {
        matches!(self.extent, Extent::List(_) | Extent::Open)
    }

    pub fn term(&self) -> Term {
        Term::name(&self.name)
    }
}

impl Node {
    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Line(rows) => rows.iter().flatten().collect(),
            Self::Repeat(_, body) => body.iter().flat_map(Self::fields).collect(),
        }
    }
}

/// Subscripts as they are written in a name.
pub fn tag<'a>(subscripts: impl IntoIterator<Item = &'a Term>) -> String {
    let text: String = subscripts.into_iter().map(Term::to_string).collect();
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

/// The subscripts of a name other than running indices.
pub fn fixed_tag(name: &Term) -> String {
    let is_fixed = |subscript: &&Term| {
        subscript.names().iter().all(|name| !["i", "j", "k", "I"].contains(name))
    };
    match name {
        Term::Run(first, last) => {
            let pairs = first.subscripts().iter().zip(last.subscripts());
            tag(pairs.filter(|(own, other)| own == other).map(|(own, _)| own).filter(is_fixed))
        }
        _ => tag(name.subscripts().iter().filter(is_fixed)),
    }
}

/// The fields that a name of the statement can mean: `x_i` means both `x_1` and `x_2`.
pub fn fields_named<'a>(fields: &[&'a Field], name: &Term) -> Vec<&'a Field> {
    let Some(base) = name.base() else { return Vec::new() };
    let spelled = |tag: String| format!("{base}{tag}");
    let (whole, numbered) = (spelled(tag(name.subscripts())), spelled(fixed_tag(name)));
    let own = |field: &Field| format!("{}{}", field.base, field.tag);
    let tests: [&dyn Fn(&Field) -> bool; 5] = [
        &|field| !field.tag.is_empty() && own(field) == whole,
        &|field| !field.tag.is_empty() && own(field) == numbered,
        &|field| field.base == base && field.tag.is_empty(),
        &|field| field.base == base && (numbered == base || field.is_list()),
        &|field| own(field) == whole,
    ];
    let matching = |test: &&dyn Fn(&Field) -> bool| {
        Some(Vec::from_iter(fields.iter().copied().filter(|field| test(field))))
            .filter(|found| !found.is_empty())
    };
    tests.iter().find_map(matching).unwrap_or_default()
}

/// Statements slip between `n` and `N`, and write `NM` for a product.
pub fn respelled(fields: &[&Field], name: &Term) -> Option<Term> {
    let Term::Name(base, subscripts) = name else { return None };
    let is_known = |name: &Term| !fields_named(fields, name).is_empty();
    let recased = [base.to_uppercase(), base.to_lowercase()];
    let mut recased = recased.into_iter().map(|base| Term::Name(base, subscripts.clone()));
    let letters: Vec<_> = base.chars().map(|letter| Term::name(&letter.to_string())).collect();
    recased.find(is_known).or_else(|| {
        let is_product = letters.len() <= 3 && letters.iter().all(is_known);
        letters.into_iter().reduce(|a, b| Term::binary("*", a, b)).filter(|_| is_product)
    })
}

/// A count or a length, in the names of the single values among `fields`.
pub fn size(fields: &[&Field], term: &Term) -> Option<Term> {
    match term {
        Term::Number(_) => Some(term.clone()),
        Term::Name(..) => match fields_named(fields, term).last() {
            Some(field) => (field.extent == Extent::One).then(|| field.term()),
            None => size(fields, &respelled(fields, term)?),
        },
        Term::Binary(..) => term.map(|operand| size(fields, operand)),
        _ => None,
    }
}

/// The first index of a run from `first` to `last`, its length, and which subscript moves.
pub fn span(first: &Term, last: &Term) -> Option<(i128, Term, usize)> {
    let pairs = first.subscripts().iter().zip(last.subscripts()).enumerate();
    let mut moving = pairs.filter(|(_, (from, to))| from != to);
    let (position, (from, to)) = moving.next()?;
    let from = from.constant()?;
    Some((from, to.clone().plus(1_i128.checked_sub(from)?), position))
}
