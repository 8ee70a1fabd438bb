//! What each function of the language gives.

use super::brackets::is_balanced;
use super::evaluate::integer;
use super::value::{Flat, Undefined, Value};
use super::{Member, Scope, border};
use crate::input::description::*;

impl<'a> Scope<'a> {
    pub(super) fn call(
        &self,
        function: Function,
        arguments: &[Expr],
        domain: Option<&Domain>,
    ) -> Result<Value<'a>, Undefined> {
        let first = self.evaluate(&arguments[0]);
        let each_number = |change: fn(&Number) -> Number| {
            first.map(&|value| {
                if let Value::Number(number) = value {
                    Value::Number(change(number))
                } else {
                    value.clone()
                }
            })
        };
        Ok(match (function, domain) {
            _ if matches!(first, Value::Undefined(_)) => first,
            (Function::Negate, _) => each_number(|number| -number),
            (Function::Abs, _) => each_number(Number::abs),
            (Function::Not, _) => first.map(&|value| match value {
                Value::Truth(truth) => Value::Truth(!truth),
                other => other.clone(),
            }),
            (Function::Prime, _) => first.map(&|value| match value {
                Value::Number(number) => {
                    number.is_prime().map_or_else(Value::Undefined, Value::Truth)
                }
                other => other.clone(),
            }),
            (Function::Balanced, _) => first.map(&|value| match value {
                Value::String(string) => Value::Truth(is_balanced(string)),
                other => other.clone(),
            }),
            (Function::Ordinal, _) => first.map(&|value| {
                let symbol = value.as_cell().map(|(_, symbol)| symbol);
                let place = arguments.iter().rposition(|word| word.as_int() == symbol);
                place.map_or(Value::Undefined("the word is not in its domain"), integer)
            }),
            (Function::Gcd, _) => first.zip(&self.evaluate(&arguments[1]), &|a, b| match (a, b) {
                (Value::Number(a), Value::Number(b)) => Value::Number(a.gcd(b)),
                (Value::Number(_), undefined) | (undefined, _) => undefined.clone(),
            }),
            (Function::CommonDivisor, _) => {
                let numbers = first.flat()?.into_numbers();
                Value::Number(numbers.iter().fold(Number::Int(0), |all, number| all.gcd(number)))
            }
            (Function::Among, _) => {
                // One look through a list costs less than sorting it.
                if let (Some((_, cell)), Value::Cells(_, cells)) =
                    (first.as_cell(), self.evaluate(&arguments[1]))
                {
                    return Ok(Value::Truth(cells.contains(&cell)));
                }
                let set = self.collection(&arguments[1])?;
                let has = |member| Value::Truth(set.contains(&member));
                first.map(&|value| Member::of(value).map_or_else(Value::Undefined, has))
            }
            (Function::Entry, _) => {
                let set = self.collection(&arguments[0])?;
                let entry = |member| Value::Number(set.entry(&member));
                let members = self.evaluate(&arguments[1]);
                members.map(&|value| Member::of(value).map_or_else(Value::Undefined, entry))
            }
            (Function::Slice, _) => first.slice(self.slice(arguments, first.len())?),
            (Function::Characters, _) => match first {
                Value::String(string) => Value::Cells(Base::Symbol, string.into()),
                Value::Symbol(word) => {
                    Value::Cells(Base::Symbol, self.case.syntax().spell(&word).to_vec().into())
                }
                other => other,
            },
            (Function::Lengths, _) => lengths(&first),
            (Function::Len, _) => integer(first.len()),
            (Function::Index, _) => (1..=first.len()).map(integer).collect(),
            (Function::Count, None) => integer(first.flat()?.len()),
            (Function::Count, Some(domain)) => {
                integer(count(first.flat()?, self.values(domain)?, domain))
            }
            (Function::Sum, _) => Value::Number(match first.flat()? {
                Flat::Narrow(cells) => {
                    Number::new(cells.iter().map(|&cell| i128::from(cell)).sum::<i128>().into(), 0)
                }
                Flat::Wide(numbers) => {
                    numbers.iter().fold(Number::Int(0), |sum, number| &sum + number)
                }
            }),
            (Function::Min | Function::Max, _) => {
                self.extreme(function == Function::Max, &first, arguments)?
            }
            (Function::Border, _) => {
                let rows = first.elements().enumerate();
                rows.flat_map(|(index, row)| {
                    border(index, first.len(), row.len()).map(move |column| row.get(column))
                })
                .collect()
            }
            (Function::Diagonal, _) => first
                .elements()
                .enumerate()
                .filter(|(i, row)| *i < row.len())
                .map(|(i, row)| row.get(i))
                .collect(),
            _ => arguments.iter().map(|coordinate| self.evaluate(coordinate)).collect(),
        })
    }

    /// The places of a slice in a list of `len` elements, from 0. It is empty if its ends are reversed.
    pub(super) fn slice(
        &self,
        arguments: &[Expr],
        len: usize,
    ) -> Result<std::ops::Range<usize>, Undefined> {
        match (self.int(&arguments[1])?, self.int(&arguments[2])?) {
            (first, last) if first > last => Ok(0..0),
            (first @ 1.., last) if last <= len as i64 => Ok(first as usize - 1..last as usize),
            _ => Err("a slice is out of range"),
        }
    }

    fn extreme(
        &self,
        greatest: bool,
        first: &Value<'a>,
        arguments: &[Expr],
    ) -> Result<Value<'a>, Undefined> {
        fn pick<T>(
            greatest: bool,
            items: impl Iterator<Item = T>,
            order: impl Fn(&T, &T) -> std::cmp::Ordering,
        ) -> Option<T> {
            if greatest { items.max_by(order) } else { items.min_by(order) }
        }
        let mut all = match first {
            // A set knows its ends.
            Value::Set(base, set) if base.is_number() => {
                let end = if greatest { set.in_order().next_back() } else { set.in_order().next() };
                let end =
                    end.and_then(|end| if let Member::Cell(end) = end { Some(end) } else { None });
                Flat::Wide(end.into_iter().cloned().collect())
            }
            _ => first.flat()?,
        };
        for argument in &arguments[1..] {
            all.append(self.evaluate(argument).flat()?);
        }
        let syntax = self.case.syntax();
        let extreme = match all {
            Flat::Wide(numbers) => pick(greatest, numbers.into_iter(), Ord::cmp).map(Value::Number),
            Flat::Narrow(cells) if arguments[0].ty.base.is_text() => {
                pick(greatest, cells.iter(), |a, b| syntax.spell(a).cmp(syntax.spell(b)))
                    .map(|&symbol| Value::Symbol(symbol))
            }
            Flat::Narrow(cells) => {
                pick(greatest, cells.iter(), Ord::cmp).map(|&int| Value::Number(Number::Int(int)))
            }
        };
        extreme.ok_or("there is no least or greatest of nothing")
    }
}

fn count(cells: Flat, values: Values, domain: &Domain) -> usize {
    match (cells, values, &domain.members) {
        (Flat::Narrow(cells), Values::Narrow(set), _) => set.count(&cells),
        // One value is matched whatever its count of digits.
        (cells, values, Members::One(_)) => {
            let only = values.widen().ranges.swap_remove(0).0;
            cells.into_numbers().iter().filter(|number| **number == only).count()
        }
        (cells, values, _) => {
            cells.into_numbers().iter().filter(|number| values.contains(number)).count()
        }
    }
}

fn lengths<'a>(value: &Value<'a>) -> Value<'a> {
    let holds_lists = match value {
        Value::Undefined(_) => return value.clone(),
        Value::String(_) | Value::Cells(..) => false,
        _ => value.len() == 0 || value.get(0).is_list() || matches!(value.get(0), Value::String(_)),
    };
    if holds_lists {
        value.elements().map(|list| lengths(&list)).collect()
    } else {
        integer(value.len())
    }
}
