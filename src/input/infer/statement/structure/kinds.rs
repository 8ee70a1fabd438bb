//! Finds the kinds of query that a line can be.

use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Section, Sentence};
use super::shape::{Extent, Field, Row, fields_named, fixed_tag, size, span};

const MAX_KINDS: usize = 12;

/// The kinds of query that the statement draws, such as `1 l r` and `2 x`.
pub fn alternatives(sentences: &[Sentence], declared: &[&Field]) -> Vec<Row> {
    let drawn = pattern!(
        r#"^"?((?:<c>|<q>|[-+?!])(?: <v>)*)"? ?(?:$|[:—(,-]|<r>)|^([a-z]+(?: <v>)+) ?(?:$|[:—(])
        |"((?:<c>|[a-z]+|[-+?!])(?: <v>)+) ?""#
    );
    let mut rows: Vec<Row> = Vec::new();
    for sentence in sentences {
        let lines = drawn.captures_iter(&sentence.skeleton).map(|found| found.extract::<1>().1[0]);
        let kinds = lines
            .filter_map(|line| drawn_kind(sentence, line))
            .chain(told_kind(sentence, declared));
        for row in kinds.filter_map(|(kind, names)| alternative(kind, &names, declared)) {
            if rows.len() < MAX_KINDS && rows.iter().all(|known| known[0].extent != row[0].extent) {
                rows.push(row);
            }
        }
    }
    rows
}

/// "If t = 1, then two integers l and r follow."
fn told_kind(sentence: &Sentence, declared: &[&Field]) -> Option<(Term, Vec<Term>)> {
    let told = pattern!(r"^if (<r>)[a-z ,]*(?:integers?|numbers?|strings?|by|follows?) (<names>)");
    let (_, [condition, names]) =
        told.captures(&sentence.skeleton).filter(|_| sentence.section == Section::Input)?.extract();
    let kind = sentence.chains(condition).first()?.groups.last()?[0].constant()?;
    let names =
        sentence.terms(names).into_iter().filter(|name| fields_named(declared, name).is_empty());
    Some((Term::Number(kind), names.cloned().collect()))
}

fn drawn_kind(sentence: &Sentence, line: &str) -> Option<(Term, Vec<Term>)> {
    let (head, names) = line.split_once(' ').unwrap_or((line, ""));
    let mut terms = Vec::from_iter(sentence.terms(names).into_iter().cloned());
    let kind = match sentence.terms(head).first() {
        // Code such as `1 l r` is quoted whole.
        Some(Term::Text(code)) => {
            let mut words = code.split_whitespace();
            let kind = words.next()?;
            let name = |word: &str| {
                pattern!("^[A-Za-z]+").find(word).map(|name| Term::name(name.as_str()))
            };
            terms.splice(..0, words.map(name).collect::<Option<Vec<_>>>()?);
            kind.parse().map_or(Term::Text(kind.to_owned()), Term::Number)
        }
        Some(&number) => Some(number.clone()).filter(|number| matches!(number, Term::Number(_)))?,
        None if terms.is_empty() => return None,
        None => Term::Text(head.to_owned()),
    };
    Some((kind, terms))
}

fn alternative(kind: Term, names: &[Term], declared: &[&Field]) -> Option<Row> {
    let mut row = vec![Field::new("", "", Extent::Fixed(kind), declared)];
    for term in names {
        let taken = [declared, &Vec::from_iter(&row)].concat();
        let extent = match term {
            Term::Run(first, last) => Extent::List(size(&taken, &span(first, last)?.1)?),
            _ => Extent::One,
        };
        row.push(Field::new(term.base()?, &fixed_tag(term), extent, &taken));
    }
    Some(row)
}
