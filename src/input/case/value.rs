//! What an expression evaluates to.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use super::{ABSENT, Case, Collection, group, members};
use crate::input::description::{Base, Kind, Number, Syntax, VarId};

/// Why an expression has no value.
pub type Undefined = &'static str;

#[derive(Clone)]
pub enum Value<'a> {
    /// A value, not an error, so that `and` and `or` can short-circuit element by element.
    Undefined(Undefined),
    Number(Number),
    Symbol(i64),
    Truth(bool),
    String(&'a [i64]),
    /// A flat list of machine integers, symbols or truths.
    Cells(Base, Cow<'a, [i64]>),
    Stored(ListView<'a>),
    List(Rc<[Value<'a>]>),
    Set(Base, &'a Collection),
}

/// A list that is looked at where it lies in a column.
#[derive(Clone)]
pub struct ListView<'a> {
    case: &'a Case,
    var: VarId,
    /// What `range` counts: 0 for cells, then rows, grids and the rounds of each repeat outwards.
    level: usize,
    range: Range<usize>,
}

/// Every cell of a value, at any depth.
pub enum Flat<'a> {
    Narrow(Cow<'a, [i64]>),
    Wide(Vec<Number>),
}

impl<'a> ListView<'a> {
    fn ends(&self, level: usize) -> &'a [u32] {
        let (syntax, column) = (self.case.syntax(), &self.case.columns[self.var]);
        let variable = &syntax.variables[self.var];
        match level.checked_sub(variable.rank + 1) {
            Some(outwards) => {
                &self.case.rounds
                    [(0..outwards).fold(variable.block, |block, _| syntax.blocks[block].parent)]
            }
            None if level == 1 => &column.rows,
            None => &column.grids,
        }
    }

    fn cells(&self) -> &'a [i64] {
        let range = (1..=self.level)
            .rev()
            .fold(self.range.clone(), |range, level| members(self.ends(level), range));
        &self.case.columns[self.var].cells[range]
    }

    fn element(&self, index: usize) -> Value<'a> {
        match self.level.checked_sub(1) {
            Some(level) => {
                Value::stored(self.case, self.var, level, group(self.ends(self.level), index))
            }
            None => Value::cell(self.case, self.var, self.case.columns[self.var].cells[index]),
        }
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn cell(case: &Case, var: VarId, cell: i64) -> Self {
        match case.syntax().variables[var].kind {
            Kind::Word | Kind::Character => Self::Symbol(cell),
            Kind::Integer | Kind::Decimal => Self::Number(case.number(var, cell)),
        }
    }

    pub fn stored(case: &'a Case, var: VarId, level: usize, range: Range<usize>) -> Self {
        let variable = &case.syntax().variables[var];
        let list = ListView { case, var, level, range };
        match variable.kind {
            _ if variable.sparse && level == variable.rank => {
                let present = |&instance: &usize| {
                    case.columns[var].cells[case.cells_of(var, instance..instance + 1)] != [ABSENT]
                };
                list.range.clone().filter(present).map(|instance| list.element(instance)).collect()
            }
            _ if level > 0 || variable.wide => Self::Stored(list),
            Kind::Character if variable.rank > 0 => Self::String(list.cells()),
            Kind::Word | Kind::Character => Self::Cells(Base::Symbol, list.cells().into()),
            Kind::Integer | Kind::Decimal => Self::Cells(Base::Integer, list.cells().into()),
        }
    }

    pub fn from_cell(base: Base, cell: i64) -> Self {
        match base {
            Base::Symbol | Base::String => Self::Symbol(cell),
            Base::Truth => Self::Truth(cell != 0),
            Base::Integer | Base::Decimal => Self::Number(Number::Int(cell)),
        }
    }

    /// The value as one machine cell, if it is one.
    #[inline]
    pub fn as_cell(&self) -> Option<(Base, i64)> {
        match self {
            Self::Number(Number::Int(int)) => Some((Base::Integer, *int)),
            Self::Symbol(symbol) => Some((Base::Symbol, *symbol)),
            Self::Truth(truth) => Some((Base::Truth, (*truth).into())),
            _ => None,
        }
    }

    /// Whether operators go element by element. A string compares whole.
    #[inline]
    pub fn is_list(&self) -> bool {
        matches!(self, Self::Cells(..) | Self::Stored(_) | Self::List(_) | Self::Set(..))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::String(cells) => cells.len(),
            Self::Cells(_, cells) => cells.len(),
            Self::Stored(list) => list.range.len(),
            Self::List(elements) => elements.len(),
            Self::Set(_, set) => set.members().len(),
            _ => 0,
        }
    }

    /// The element at `index`, which is less than `len`.
    #[inline]
    pub fn get(&self, index: usize) -> Self {
        match self {
            Self::String(cells) => Self::Symbol(cells[index]),
            Self::Cells(base, cells) => Self::from_cell(*base, cells[index]),
            Self::Stored(list) => list.element(list.range.start + index),
            Self::List(elements) => elements[index].clone(),
            Self::Set(base, set) => set.members()[index].value(*base),
            single => single.clone(),
        }
    }

    /// The elements in `range`, which lies within the list.
    pub fn slice(&self, range: Range<usize>) -> Self {
        match self {
            Self::String(cells) => Self::String(&cells[range]),
            Self::Cells(base, Cow::Borrowed(cells)) => Self::Cells(*base, cells[range].into()),
            _ => range.map(|index| self.get(index)).collect(),
        }
    }

    pub fn elements(&self) -> impl Iterator<Item = Self> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn map(&self, each: &impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::Undefined(_) => self.clone(),
            _ if self.is_list() => self.elements().map(|element| element.map(each)).collect(),
            _ => each(self),
        }
    }

    /// Pairs the elements of equally long lists; a single value pairs with every element.
    pub fn zip(&self, other: &Self, each: &impl Fn(&Self, &Self) -> Self) -> Self {
        match (self.is_list(), other.is_list()) {
            (false, false) => each(self, other),
            (true, false) => self.elements().map(|element| element.zip(other, each)).collect(),
            (false, true) => other.elements().map(|element| self.zip(&element, each)).collect(),
            _ if self.len() != other.len() => Self::Undefined(UNEQUAL_LENGTHS),
            _ => self
                .elements()
                .zip(other.elements())
                .map(|(left, right)| left.zip(&right, each))
                .collect(),
        }
    }

    pub fn flat(&self) -> Result<Flat<'_>, Undefined> {
        Ok(match self {
            Self::Undefined(cause) => return Err(cause),
            Self::String(cells) => Flat::Narrow(Cow::Borrowed(cells)),
            Self::Cells(_, cells) => Flat::Narrow(Cow::Borrowed(cells)),
            Self::Number(wide @ Number::Wide(_)) => Flat::Wide(vec![wide.clone()]),
            Self::Stored(list) if matches!(&list.case.syntax().variables[list.var], variable if !variable.wide && !variable.sparse) => {
                Flat::Narrow(list.cells().into())
            }
            Self::Stored(_) | Self::List(_) | Self::Set(..) => {
                let mut all = Flat::Narrow(Cow::default());
                for element in self.elements() {
                    all.append(element.flat()?);
                }
                all
            }
            single => Flat::Narrow(single.as_cell().map(|(_, cell)| cell).into_iter().collect()),
        })
    }

    /// Numbers by value; text and lists lexicographically.
    pub fn compare(&self, other: &Self, syntax: &Syntax) -> Ordering {
        fn text<'a>(value: &'a Value<'a>, syntax: &'a Syntax) -> Option<&'a [i64]> {
            match value {
                Value::Symbol(symbol) => Some(syntax.spell(symbol)),
                Value::String(characters) => Some(characters),
                _ => None,
            }
        }
        if let (Self::Number(left), Self::Number(right)) = (self, other) {
            return left.cmp(right);
        }
        if let (Some(left), Some(right)) = (text(self, syntax), text(other, syntax)) {
            return left.cmp(right);
        }
        let mut orders =
            self.elements().zip(other.elements()).map(|(left, right)| left.compare(&right, syntax));
        orders.find(|order| order.is_ne()).unwrap_or(self.len().cmp(&other.len()))
    }
}

pub const UNEQUAL_LENGTHS: Undefined = "the lists differ in length";

/// Packs the elements into `Cells` as long as they allow it.
impl<'a> FromIterator<Value<'a>> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = Self>>(elements: I) -> Self {
        let mut elements = elements.into_iter();
        let (mut base, mut cells) = (Base::Integer, Vec::with_capacity(elements.size_hint().0));
        for element in elements.by_ref() {
            let Some((its_base, cell)) = element.as_cell() else {
                let packed = cells.into_iter().map(|cell| Self::from_cell(base, cell));
                return Self::List(packed.chain([element]).chain(elements).collect());
            };
            base = its_base;
            cells.push(cell);
        }
        Self::Cells(base, cells.into())
    }
}

impl Flat<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(cells) => cells.len(),
            Self::Wide(numbers) => numbers.len(),
        }
    }

    pub fn into_numbers(self) -> Vec<Number> {
        match self {
            Self::Narrow(cells) => cells.iter().map(|&cell| Number::Int(cell)).collect(),
            Self::Wide(numbers) => numbers,
        }
    }

    pub fn append(&mut self, more: Flat<'_>) {
        match (&mut *self, more) {
            (Self::Narrow(cells), Flat::Narrow(more)) => cells.to_mut().extend_from_slice(&more),
            (Self::Wide(numbers), more) => numbers.extend(more.into_numbers()),
            (Self::Narrow(cells), Flat::Wide(more)) => {
                *self =
                    Self::Wide(cells.iter().map(|&cell| Number::Int(cell)).chain(more).collect());
            }
        }
    }
}
