//! Evaluates expressions over a case, which may still be being read.

use std::borrow::Cow;

use super::value::{Flat, Undefined, Value};
use super::{Case, Collection, Member};
use crate::input::description::*;

/// A case as seen from the latest round of one block.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub case: &'a Case,
    pub block: BlockId,
}

impl Case {
    #[inline]
    pub(crate) fn scope(&self, block: BlockId) -> Scope<'_> {
        Scope { case: self, block }
    }
}

impl<'a> Scope<'a> {
    pub fn holds(&self, condition: &Expr) -> bool {
        match self.evaluate(condition) {
            Value::Truth(truth) => truth,
            truths => matches!(truths.flat(), Ok(Flat::Narrow(truths)) if !truths.contains(&0)),
        }
    }

    /// The cells at which a condition on a list does not hold, counted at any depth.
    pub fn failures(&self, condition: &Expr) -> Result<Vec<usize>, Undefined> {
        Ok(match self.evaluate(condition).flat()? {
            Flat::Narrow(truths) => (0..truths.len()).filter(|&cell| truths[cell] == 0).collect(),
            Flat::Wide(_) => Vec::new(),
        })
    }

    /// The value of an expression that gives one number, or the code of one symbol.
    #[inline]
    pub fn number(&self, expr: &Expr) -> Result<Number, Undefined> {
        // Bounds are evaluated for every round, and nearly all are a constant or a name.
        match expr.node {
            Node::Number(Number::Int(int)) => Ok(Number::Int(int)),
            Node::Variable(var) => Ok(self.case.number(var, self.latest(var))),
            _ => match self.evaluate(expr) {
                Value::Number(number) => Ok(number),
                Value::Symbol(symbol) => Ok(Number::Int(symbol)),
                Value::Undefined(cause) => Err(cause),
                _ => Err("a single value is needed here"),
            },
        }
    }

    /// Like `number`, but cut off at the ends of a machine integer.
    #[inline]
    pub fn int(&self, expr: &Expr) -> Result<i64, Undefined> {
        self.number(expr).map(|number| number.saturate())
    }

    /// The least and the greatest length allowed.
    pub fn length(&self, length: &Length) -> Result<(usize, usize), Undefined> {
        let (low, high) = length.bounds();
        match (self.int(low)?.max(0), self.int(high)?) {
            (low, high) if low <= high => Ok((low as usize, high as usize)),
            (_, ..0) => Err("a length is negative"),
            _ => Err("a range of lengths is reversed"),
        }
    }

    /// The fewest and the most rounds that a repeat may have.
    pub fn rounds(&self, body: BlockId) -> Result<(usize, usize), Undefined> {
        self.case.syntax().blocks[body]
            .rounds
            .as_ref()
            .map_or(Ok((0, usize::MAX)), |rounds| self.length(rounds))
    }

    #[inline]
    pub fn values(&self, domain: &Domain) -> Result<Values, Undefined> {
        let between = |low: Number, high: Number, digits| match (&low, &high, digits) {
            (Number::Int(low), Number::Int(high), (0, 0)) => {
                Values::Narrow(Set::range(*low, *high))
            }
            _ => Values::Wide(WideSet { ranges: vec![(low, high)], digits }),
        };
        Ok(match &domain.members {
            Members::Words(set) | Members::Characters(set) => Values::Narrow(set.clone()),
            Members::Decimals { low, high, digits } => {
                between(self.number(low)?, self.number(high)?, *digits)
            }
            Members::One(value) => {
                let value = self.number(value)?;
                between(value.clone(), value.clone(), (value.scale(), value.scale()))
            }
            Members::Integers(ranges) => match &ranges[..] {
                [(low, high)] => between(self.number(low)?, self.number(high)?, (0, 0)),
                _ => self.union(ranges)?,
            },
        })
    }

    /// Like `values`, where a field that draws from an empty list has none.
    #[inline]
    pub fn values_of(&self, field: &Field) -> Result<Values, Undefined> {
        match self.values(&field.domain) {
            Err(_) if field.among.is_some() => Ok(Values::Narrow(Set::EMPTY)),
            values => values,
        }
    }

    /// The members of a list or a set.
    pub fn collection(&self, expr: &Expr) -> Result<Cow<'a, Collection>, Undefined> {
        let mut members = Vec::new();
        match self.evaluate(expr) {
            Value::Set(_, set) => return Ok(Cow::Borrowed(set)),
            list => Member::gather(&list, &mut members)?,
        }
        Ok(Cow::Owned(members.into_iter().collect()))
    }

    /// The member of a list or a set that `choose` leads to, given each length on the way.
    pub fn member(&self, expr: &Expr, mut choose: impl FnMut(usize) -> usize) -> Option<Member> {
        let mut value = self.evaluate(expr);
        while value.is_list() && value.len() > 0 {
            value = value.get(choose(value.len()));
        }
        Member::of(&value).ok()
    }

    /// The integers of a flat list.
    pub fn ints(&self, list: &Expr) -> Option<Vec<i64>> {
        let value = self.evaluate(list);
        if let Flat::Narrow(cells) = value.flat().ok()? { Some(cells.into()) } else { None }
    }

    fn union(&self, ranges: &[(Expr, Expr)]) -> Result<Values, Undefined> {
        let ends = ranges.iter().map(|(low, high)| Ok((self.number(low)?, self.number(high)?)));
        let ranges = ends.collect::<Result<Vec<_>, Undefined>>()?;
        let narrow: Option<Vec<_>> =
            ranges.iter().map(|(low, high)| low.as_int().zip(high.as_int())).collect();
        Ok(narrow.map_or(Values::Wide(WideSet { ranges, digits: (0, 0) }), |ranges| {
            Values::Narrow(Set::of(ranges))
        }))
    }

    #[inline]
    fn latest(&self, var: VarId) -> i64 {
        *self.case.columns[var].cells.last().expect("a name is used only after it is read")
    }

    pub(super) fn evaluate(&self, expr: &Expr) -> Value<'a> {
        let value = match &expr.node {
            Node::Number(number) => Ok(Value::Number(number.clone())),
            Node::Symbol(symbol) => Ok(Value::Symbol(*symbol)),
            Node::Variable(var) => Ok(self.variable(*var)),
            Node::State(state) => Ok(match self.case.memory.number(*state) {
                _ if expr.ty.depth > 0 => {
                    let set = self.case.memory.set(*state);
                    set.fault.map_or(Value::Set(expr.ty.base, set), Value::Undefined)
                }
                number if expr.ty.base == Base::Symbol => Value::Symbol(number.saturate()),
                number => Value::Number(number.clone()),
            }),
            Node::Round(block) => Ok(integer(self.case.latest_rounds(*block).len())),
            Node::Binary(op, left, right) => Ok(self.binary(*op, left, right)),
            Node::In(value, domain) => self.membership(value, domain),
            Node::Subscript(list, index) => {
                Ok(subscript(&self.evaluate(list), &self.evaluate(index)))
            }
            Node::Call(function, arguments, domain) if function.is_predicate() => self
                .predicate(*function, arguments, domain.as_deref())
                .map(|outcome| Value::Truth(outcome.is_ok())),
            Node::Call(function, arguments, domain) => {
                self.total(expr, *function, || self.call(*function, arguments, domain.as_deref()))
            }
        };
        value.unwrap_or_else(Value::Undefined)
    }

    /// Columns only grow, so whatever a name means here lies at the end of its column.
    fn variable(&self, var: VarId) -> Value<'a> {
        let (case, rank) = (self.case, self.case.syntax().variables[var].rank);
        let column = &case.columns[var];
        let last_group = |ends: &[u32]| super::group(ends, ends.len() - 1);
        match case.syntax().repeats_over(var, self.block).enumerate().last() {
            Some((inner, outermost)) => {
                Value::stored(case, var, rank + inner, case.latest_rounds(outermost))
            }
            None if rank == 0 => Value::cell(case, var, self.latest(var)),
            None => Value::stored(
                case,
                var,
                rank - 1,
                last_group(if rank == 1 { &column.rows } else { &column.grids }),
            ),
        }
    }

    fn binary(&self, op: Op, left: &Expr, right: &Expr) -> Value<'a> {
        let decides = |value: &Value| {
            matches!((op, value), (Op::And, Value::Truth(false)) | (Op::Or, Value::Truth(true)))
        };
        let left = self.evaluate(left);
        if decides(&left) {
            return left;
        }
        let right = self.evaluate(right);
        compare_cells(op, &left, &right).unwrap_or_else(|| {
            left.zip(&right, &|left, right| match (left, right) {
                _ if decides(left) => left.clone(),
                (Value::Undefined(cause), _) | (_, Value::Undefined(cause)) => {
                    Value::Undefined(cause)
                }
                _ if op.is_comparison() => {
                    Value::Truth(op.accepts(left.compare(right, self.case.syntax())))
                }
                (Value::Number(left), Value::Number(right)) => {
                    op.apply(left, right).map_or_else(Value::Undefined, Value::Number)
                }
                _ => right.clone(),
            })
        })
    }

    fn membership(&self, value: &Expr, domain: &Domain) -> Result<Value<'a>, Undefined> {
        let values = self.values(domain)?;
        let has = |symbol: &i64| values.contains(&Number::Int(*symbol));
        let syntax = self.case.syntax();
        Ok(self.evaluate(value).map(&|value| {
            Value::Truth(match (value, &domain.members) {
                (Value::Number(number), _) => values.contains(number),
                (Value::String(characters), Members::Words(words)) => {
                    (0..words.size()).any(|word| syntax.spell(&words.nth(word)) == *characters)
                }
                (Value::String(characters), _) => characters.iter().all(has),
                (symbol, _) => symbol.as_cell().is_some_and(|(_, symbol)| has(&symbol)),
            })
        }))
    }
}

pub(super) fn integer<'a>(count: usize) -> Value<'a> {
    Value::Number(Number::Int(count as i64))
}

fn subscript<'a>(list: &Value<'a>, index: &Value<'a>) -> Value<'a> {
    if let Value::Undefined(_) = list {
        return list.clone();
    }
    index.map(&|index| match index.as_cell() {
        Some((_, index)) if (1..=list.len() as i64).contains(&index) => {
            list.get(index as usize - 1)
        }
        _ => Value::Undefined("a subscript is out of range"),
    })
}

/// Compares flat lists of machine cells without making a `Value` of each.
fn compare_cells<'a>(op: Op, left: &Value, right: &Value) -> Option<Value<'a>> {
    let Value::Cells(base, cells) = left else { return None };
    if !(op.is_comparison() && (*base == Base::Integer || matches!(op, Op::Equal | Op::NotEqual))) {
        return None;
    }
    let truth = |left: &i64, right: &i64| i64::from(op.accepts(left.cmp(right)));
    let truths = match right {
        Value::Cells(_, others) if others.len() == cells.len() => {
            cells.iter().zip(others.iter()).map(|(a, b)| truth(a, b)).collect()
        }
        single => single
            .as_cell()
            .map(|(_, other)| cells.iter().map(|cell| truth(cell, &other)).collect())?,
    };
    Some(Value::Cells(Base::Truth, truths))
}
