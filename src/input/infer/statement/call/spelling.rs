//! What each mention in a statement stands for in the description's names.

use super::super::term::{Term, listed};
use super::argument::{Argument, Cell, Form};
use super::notation::{CALLS, Mention, NODE};
use super::sizes::Sizes;

pub struct Spelling<'a> {
    pub arguments: Vec<&'a Argument>,
    pub sizes: &'a Sizes,
    /// The name for the number of calls on a class.
    pub calls: Option<&'a str>,
}

impl Spelling<'_> {
    /// In a formula a tuple stands for each of its places, and in words for the whole.
    pub fn formula(&self, mention: &Mention, is_in_formula: bool) -> Option<String> {
        let is_meant = |argument: &&&Argument| {
            argument.stated == mention.name
                || mention.name == NODE && matches!(argument.form, Form::Nodes(_))
        };
        let parts = self
            .arguments
            .iter()
            .filter(is_meant)
            .map(|argument| part(argument, mention, is_in_formula));
        let mut terms = parts.collect::<Option<Vec<_>>>()?.concat();
        if terms.is_empty() {
            terms = self.places(mention);
        }
        if terms.is_empty() {
            let calls = self.calls.filter(|_| mention.name == CALLS).map(Term::name);
            terms.push(calls.or_else(|| self.sizes.meaning(mention.name).cloned())?);
        }
        terms.dedup();
        Some(match &terms[..] {
            [formula @ Term::Binary(..)] => format!("({formula})"),
            _ => listed(&terms),
        })
    }

    /// The places of tuples that are written so, or else so but for the index: `u_j` for `u_i`.
    fn places(&self, mention: &Mention) -> Vec<Term> {
        let (stem, index) = indexed(mention.name);
        let subscripts = match index {
            Some(index) if mention.subscripts.is_empty() => vec![index],
            _ => mention.subscripts.clone(),
        };
        let cells = self.arguments.iter().flat_map(|argument| &argument.cells);
        let written = |is_it: &dyn Fn(&str) -> bool| {
            let own = cells.clone().filter(|cell| cell.stated.as_deref().is_some_and(is_it));
            own.filter_map(|cell| value(cell, &subscripts, mention.is_length)).collect::<Vec<_>>()
        };
        let exact = written(&|stated| stated == mention.name);
        if exact.is_empty() { written(&|stated| indexed(stated).0 == stem) } else { exact }
    }
}

fn indexed(name: &str) -> (&str, Option<&str>) {
    match name.rsplit_once('_') {
        Some((stem, index @ ("i" | "j" | "k"))) => (stem, Some(index)),
        _ => (name, None),
    }
}

fn part(argument: &Argument, mention: &Mention, is_in_formula: bool) -> Option<Vec<Term>> {
    let levels = argument.levels.len();
    let depth = if mention.name == NODE { levels - 1 } else { mention.subscripts.len() };
    if mention.is_length && depth < levels {
        return Some(vec![argument.levels[depth].size.clone()]);
    }
    if argument.form != Form::Tuple {
        return Some(vec![value(&argument.cells[0], &mention.subscripts, mention.is_length)?]);
    }
    if mention.is_length && depth == levels {
        return Some(vec![Term::Number(argument.cells.len() as i128)]);
    }
    let (outer, place) = mention.subscripts.split_at(levels.min(depth));
    let cells = match place.first().map(|place| place.parse::<usize>()) {
        Some(Ok(place)) => argument.cells.get(place..=place)?,
        _ => &argument.cells[..],
    };
    let terms: Vec<_> =
        cells.iter().map(|cell| value(cell, outer, mention.is_length)).collect::<Option<_>>()?;
    Some(if place.is_empty() && !is_in_formula { vec![Term::Call("", terms)] } else { terms })
}

fn value(cell: &Cell, subscripts: &[&str], is_length: bool) -> Option<Term> {
    if is_length {
        let own = || cell.seen.is_text.then(|| Term::call("len", Term::name(&cell.name)));
        return cell.length.clone().or_else(own);
    }
    let written = subscripts.iter().take_while(|subscript| !subscript.is_empty());
    Some(Term::Name(
        cell.name.clone(),
        written.map(|text| Term::Literal((*text).to_owned())).collect(),
    ))
}
