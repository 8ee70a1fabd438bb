//! The form of one argument: its lists, tuples or nodes from the examples and the statement.

use std::collections::HashMap;

use serde_json::Value;

use super::super::pattern::pattern;
use super::super::structure::Seen;
use super::super::term::Term;
use super::callable::Callable;
use super::examples::Parameter;
use super::names::Names;
use super::notation::NODE;
use super::sizes::{Sizes, length_of};
use super::wording::Wording;

const MAX_LEVELS: usize = 3;
/// A longer list of a fixed length is no tuple, unless the statement names its places.
const MAX_UNNAMED_PLACES: i128 = 6;

pub struct Argument {
    /// Its name in the statement.
    pub stated: String,
    /// Its name in the `call`.
    pub name: String,
    pub form: Form,
    /// The lists around its cells, from the outermost.
    pub levels: Vec<Level>,
    /// One, or one for each place of a tuple.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    Tuple,
    /// With the word that the language has for it.
    Nodes(&'static str),
}

pub struct Level {
    pub size: Term,
    /// Whether the size is a name that each of these lists has its own value for.
    pub is_own: bool,
    pub lengths: Vec<usize>,
}

pub struct Cell {
    pub name: String,
    /// How the statement writes a place of a tuple, such as `u_i`.
    pub stated: Option<String>,
    pub seen: Seen,
    /// The length of a string, where the statement ties it to another.
    pub length: Option<Term>,
}

/// What all the arguments of a draft share.
pub struct Builder<'a> {
    pub wording: &'a Wording,
    pub sizes: Sizes,
    pub names: Names,
}

/// The values at each depth, down to those that are no lists.
fn layers(values: &[Value]) -> Option<Vec<Vec<&Value>>> {
    let mut layers = vec![Vec::from_iter(values)];
    while let Some(lists) = layers.last().filter(|layer| layer.iter().any(|value| value.is_array()))
    {
        let lists: Vec<_> = lists.iter().map(|value| value.as_array()).collect::<Option<_>>()?;
        layers.push(lists.into_iter().flatten().collect());
    }
    Some(layers).filter(|layers| layers.len() <= MAX_LEVELS + 1)
}

fn lengths(lists: &[&Value]) -> Vec<usize> {
    lists.iter().filter_map(|list| Some(list.as_array()?.len())).collect()
}

/// Nothing, unless the values are all numbers, all strings or all booleans.
fn seen(values: &[&Value]) -> Option<Seen> {
    let are_all = |is: fn(&Value) -> bool| values.iter().all(|value| is(value));
    if are_all(Value::is_number) {
        let numbers: Vec<_> = values.iter().map(|value| value.to_string()).collect();
        return Some(Seen::of(numbers.iter().map(String::as_str)));
    }
    if are_all(Value::is_string) {
        return Some(Seen {
            is_text: true,
            ..Seen::of(values.iter().filter_map(|value| value.as_str()))
        });
    }
    are_all(Value::is_boolean).then(|| Seen { is_boolean: true, ..Seen::default() })
}

impl Builder<'_> {
    /// Parameters get their names before anything else can. Methods share the single values that
    /// have one name and one type.
    pub fn name_parameters(&mut self, callables: &[Callable]) -> Vec<Vec<String>> {
        let mut shared = HashMap::new();
        let mut name = |parameter: &Parameter, is_of_method: bool| match parameter.values.first() {
            Some(value) if is_of_method && !value.is_array() => {
                let key = (parameter.name.clone(), std::mem::discriminant(value));
                shared.entry(key).or_insert_with(|| self.names.take(&parameter.name)).clone()
            }
            _ => {
                let name = self.names.take(&parameter.name);
                if parameter.values.iter().all(Value::is_i64) {
                    self.sizes.allow(&parameter.name, &name);
                }
                name
            }
        };
        let named = callables.iter().enumerate().map(|(index, callable)| {
            callable.parameters.iter().map(|parameter| name(parameter, index > 0)).collect()
        });
        named.collect()
    }

    /// Nothing for values that the language has no form for. `name` has been taken for it.
    pub fn argument(&mut self, parameter: &Parameter, name: String) -> Option<Argument> {
        let stated = parameter.name.as_str();
        let mut layers = layers(&parameter.values)?;
        let mut values = layers.pop()?;
        let nodes = self.nodes(stated, layers.len(), &values);
        values.retain(|value| nodes.is_none() || !value.is_null());
        let places = layers
            .last()
            .filter(|_| nodes.is_none())
            .and_then(|lists| self.places(stated, &name, layers.len() - 1, &lengths(lists)));
        let form = match places {
            Some(_) => Form::Tuple,
            None => nodes.map_or(Form::Plain, Form::Nodes),
        };
        let depth = layers.len() - usize::from(form == Form::Tuple);
        let levels =
            (0..depth).map(|depth| self.level(stated, &name, form, depth, &layers)).collect();
        let cells = match places {
            Some(places) => self.columns(places, &values)?,
            None if nodes.is_some() => vec![Cell::new(self.names.take("val"), &values)?],
            None => vec![self.cell(&name, &length_of(stated, depth), &values)?],
        };
        Some(Argument { stated: stated.to_owned(), name, form, levels, cells })
    }

    fn cell(&mut self, name: &str, length: &str, values: &[&Value]) -> Option<Cell> {
        let mut cell = Cell::new(name.to_owned(), values)?;
        if cell.seen.is_text && self.sizes.is_settled(length) {
            cell.length = Some(self.sizes.term(length, &format!("{name}_len"), &mut self.names));
        }
        Some(cell)
    }

    /// Examples write trees and linked lists as lists, so only the words tell them apart.
    fn nodes(&self, stated: &str, depth: usize, values: &[&Value]) -> Option<&'static str> {
        let is_named =
            pattern!(r"^(?:root|head|subRoot|tree|list|[lt][12]$|[pq]$)").is_match(stated);
        let are_integers = values.iter().all(|value| value.is_i64() || value.is_null());
        let has_null = values.iter().any(|value| value.is_null());
        let is_bounded = self.wording.bounds_the_elements_of(stated);
        let word = self.wording.nodes(stated).filter(|_| depth > 0 && are_integers)?;
        (has_null || is_named || !is_bounded).then_some(word)
    }

    /// For the innermost lists, if they are tuples: each place's name and the statement's for it.
    fn places(
        &self,
        stated: &str,
        name: &str,
        depth: usize,
        widths: &[usize],
    ) -> Option<Vec<(String, Option<String>)>> {
        let fits = |width: usize| depth <= 1 && width > 1 && widths.iter().all(|own| *own == width);
        if let Some(places) = self.wording.places(stated, depth).filter(|places| fits(places.len()))
        {
            let is_flattened =
                places.iter().all(|place| place.len() > 1 && place.ends_with(['i', 'j']));
            let named = |place: String| {
                let stem = pattern!("_[ijk]$").replace(&place, "").into_owned();
                let is_whole = stem != place || !is_flattened;
                (if is_whole { stem } else { place[..place.len() - 1].to_owned() }, Some(place))
            };
            return Some(places.into_iter().map(named).collect());
        }
        let is_indexed = self.wording.names_a_place_of(stated, depth);
        let stated_width = self.sizes.constant(&length_of(stated, depth));
        let is_table = depth == 1 && self.sizes.constant(&length_of(stated, 0)).is_none();
        let width = match stated_width {
            Some(width) if is_indexed || is_table => width,
            None if is_indexed && is_table && !self.sizes.is_settled(&length_of(stated, 1)) => {
                *widths.first()? as i128
            }
            _ => return None,
        };
        (width <= MAX_UNNAMED_PLACES && fits(usize::try_from(width).ok()?))
            .then(|| (0..width).map(|place| (format!("{name}_{place}"), None)).collect())
    }

    fn columns(
        &mut self,
        places: Vec<(String, Option<String>)>,
        values: &[&Value],
    ) -> Option<Vec<Cell>> {
        let width = places.len();
        let column = |(place, (name, stated)): (usize, (String, _))| {
            let own = Vec::from_iter(values.iter().copied().skip(place).step_by(width));
            Some(Cell { stated, ..Cell::new(self.names.take(&name), &own)? })
        };
        places.into_iter().enumerate().map(column).collect()
    }

    fn level(
        &mut self,
        stated: &str,
        name: &str,
        form: Form,
        depth: usize,
        layers: &[Vec<&Value>],
    ) -> Level {
        let lengths = lengths(&layers[depth]);
        let mut length = length_of(stated, depth);
        if matches!(form, Form::Nodes(_))
            && !self.sizes.is_settled(&length)
            && self.sizes.is_settled(&length_of(NODE, 0))
        {
            length = length_of(NODE, 0);
        }
        let is_even = |list: &&Value| {
            let rows = Vec::from_iter(list.as_array().into_iter().flatten());
            self::lengths(&rows).windows(2).all(|pair| pair[0] == pair[1])
        };
        let is_own = depth > 0
            && !self.sizes.is_settled(&length)
            && !(layers[depth - 1].iter().all(is_even) && self.wording.calls_it_a_grid(stated));
        let fallback = format!("{name}_{}", if depth == 0 { "len" } else { "width" });
        let size = if is_own {
            Term::name(&self.names.take(&fallback))
        } else {
            self.sizes.term(&length, &fallback, &mut self.names)
        };
        Level { size, is_own, lengths }
    }
}

impl Cell {
    fn new(name: String, values: &[&Value]) -> Option<Self> {
        Some(Self { name, stated: None, seen: seen(values)?, length: None })
    }
}

impl Argument {
    /// What stands for it between the brackets of a `call`.
    pub fn written(&self) -> String {
        let cells = Vec::from_iter(self.cells.iter().map(|cell| cell.name.as_str())).join(", ");
        match self.form {
            Form::Plain => self.name.clone(),
            Form::Tuple => format!("{} = [{cells}]", self.name),
            Form::Nodes(word) => format!("{} = {word}({cells})", self.name),
        }
    }
}
