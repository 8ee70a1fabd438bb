//! The variables of a running script, and what its expressions come to.

use foldhash::{HashMap, HashSet};

use super::run::{Run, Stop};
use super::{Expr, Place, Value};

#[derive(Clone, Default)]
pub struct Variable {
    plain: Option<Value>,
    elements: HashMap<Vec<Value>, Value>,
    /// How often each value is among the elements.
    counts: HashMap<Value, usize>,
}

impl Run<'_> {
    pub fn assign(&mut self, Place(name, subscripts): &Place, value: Value) -> Result<(), Stop> {
        let key = self.all(subscripts)?;
        let variable = &mut self.variables[*name];
        if key.is_empty() {
            variable.plain = Some(value);
            return Ok(());
        }
        *variable.counts.entry(value.clone()).or_default() += 1;
        if let Some(replaced) = variable.elements.insert(key, value) {
            variable.counts.entry(replaced).and_modify(|count| *count -= 1);
        }
        Ok(())
    }

    pub fn holds(&self, condition: &Expr) -> Result<bool, Stop> {
        Ok(self.value(condition)?.as_truth()?)
    }

    pub fn value(&self, expr: &Expr) -> Result<Value, Stop> {
        Ok(match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Variable(Place(name, subscripts)) => {
                let variable = &self.variables[*name];
                let value = match subscripts.is_empty() {
                    true => variable.plain.as_ref(),
                    false => variable.elements.get(&self.all(subscripts)?),
                };
                let missing =
                    || Stop::Refused(format!("`{}` has no value", self.script.names[*name]));
                value.ok_or_else(missing)?.clone()
            }
            Expr::Chain(first, rest) => {
                let mut value = self.value(first)?;
                for (operator, operand) in rest {
                    value = match *operator {
                        "&&" => Value::Truth(value.as_truth()? && self.holds(operand)?),
                        "||" => Value::Truth(value.as_truth()? || self.holds(operand)?),
                        _ => value.apply(operator, &self.value(operand)?)?,
                    };
                }
                value
            }
            Expr::Not(condition) => Value::Truth(!self.holds(condition)?),
            Expr::Length(text) => Value::count(self.value(text)?.as_text()?.len()),
            Expr::IsEof => Value::Truth(self.rest().is_empty()),
            Expr::NextIsOneOf(choices) => {
                let choices = self.value(choices)?.as_text()?;
                Value::Truth(self.rest().first().is_some_and(|next| choices.contains(next)))
            }
            Expr::Unique(names) => Value::Truth(self.are_unique(names)),
            Expr::InArray(sought, name) => {
                let count = self.variables[*name].counts.get(&self.value(sought)?);
                Value::Truth(count.is_some_and(|&count| count > 0))
            }
        })
    }

    fn all(&self, exprs: &[Expr]) -> Result<Vec<Value>, Stop> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Whether the arrays have the same subscripts, and no two of those hold the same tuple.
    fn are_unique(&self, names: &[usize]) -> bool {
        let arrays = Vec::from_iter(names.iter().map(|&name| &self.variables[name].elements));
        let mut seen = HashSet::default();
        arrays.iter().all(|array| array.len() == arrays[0].len())
            && arrays[0].keys().all(|key| {
                let tuple: Option<Vec<_>> = arrays.iter().map(|array| array.get(key)).collect();
                tuple.is_some_and(|tuple| seen.insert(tuple))
            })
    }
}
