//! Says why a condition does not hold, and which value is at fault.

use super::value::Value;
use super::{Scope, border};
use crate::description::*;

/// A cell, by its index in the column of its variable.
pub type Culprit = (VarId, usize);

impl Scope<'_> {
    pub(super) fn explain(&self, condition: &Expr) -> (String, Option<Culprit>) {
        if let Node::Binary(Op::And, left, right) = &condition.node {
            return self.explain(if self.holds(left) { right } else { left });
        }
        let detail = match (self.failures(condition), &condition.node) {
            (Err(cause), _) => format!(": {cause}"),
            (_, Node::Binary(_, left, right)) => {
                self.state(left).or_else(|| self.state(right)).unwrap_or_default()
            }
            (_, Node::In(value, _)) => self.state(value).unwrap_or_default(),
            _ => String::new(),
        };
        let last_read = condition.variables().into_iter().max();
        let culprit = self.culprit(condition).or_else(|| self.cell_of(last_read?, 0));
        (format!("`{}` does not hold{detail}", self.case.syntax().text(&condition.span)), culprit)
    }

    fn state(&self, expr: &Expr) -> Option<String> {
        match (self.evaluate(expr), &expr.node) {
            (_, Node::Number(_)) => None,
            (Value::Number(number), _) => Some(format!(
                ": {} is {}",
                self.case.syntax().text(&expr.span),
                super::read::shorten(&number.to_string())
            )),
            _ => None,
        }
    }

    fn culprit(&self, condition: &Expr) -> Option<Culprit> {
        let (list, index) = match &condition.node {
            Node::Call(function, arguments, domain) => (
                &arguments[0],
                self.predicate(*function, arguments, domain.as_deref()).ok()?.err()??,
            ),
            _ => (condition, *self.failures(condition).ok()?.first()?),
        };
        self.trace(list, index)
    }

    /// The stored cell behind one cell of a list.
    fn trace(&self, list: &Expr, index: usize) -> Option<Culprit> {
        match &list.node {
            Node::Variable(var) if list.ty.base != Base::String || list.ty.depth == 0 => {
                self.cell_of(*var, index)
            }
            Node::Call(function @ (Function::Border | Function::Diagonal), arguments, _) => {
                let grid = self.evaluate(&arguments[0]);
                let (mut start, mut picked) = (0, Vec::new());
                for (at, row) in grid.elements().enumerate() {
                    match function {
                        Function::Border => picked
                            .extend(border(at, grid.len(), row.len()).map(|column| start + column)),
                        _ => picked.extend((at < row.len()).then_some(start + at)),
                    }
                    start += row.len();
                }
                self.cell_of(arguments[0].as_variable()?, *picked.get(index)?)
            }
            _ if list.ty.depth == 0 => None,
            _ => self.trace(
                list.operands().into_iter().find(|operand| operand.ty.depth >= list.ty.depth)?,
                index,
            ),
        }
    }

    /// The cell at `index` among those that `var` means here.
    fn cell_of(&self, var: VarId, index: usize) -> Option<Culprit> {
        let (case, block) = (self.case, self.case.syntax().variables[var].block);
        let instances = match case.syntax().repeats_over(var, self.block).last() {
            Some(outermost) => case.rounds_within(outermost, case.latest_rounds(outermost), block),
            None => case.round_count(block) - 1..case.round_count(block),
        };
        let mut present = case
            .cells_of(var, instances)
            .filter(|&cell| case.columns[var].cells[cell] != super::ABSENT);
        present.nth(index).map(|cell| (var, cell))
    }
}
