//! Says why a condition does not hold, and which values are at fault.

use super::value::Value;
use super::{ABSENT, Scope, border};
use crate::input::description::*;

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
        let first_of_last_read = || self.cells(condition.variables().into_iter().max()?, vec![0]);
        let culprit = self
            .culprits(condition)
            .or_else(first_of_last_read)
            .and_then(|(var, cells)| Some((var, *cells.first()?)));
        (format!("`{}` does not hold{detail}", self.case.syntax().text(&condition.span)), culprit)
    }

    fn state(&self, expr: &Expr) -> Option<String> {
        let Value::Number(number) = self.evaluate(expr) else { return None };
        let stated = format!(
            ": {} is {}",
            self.case.syntax().text(&expr.span),
            super::read::shorten(&number.to_string())
        );
        (!matches!(expr.node, Node::Number(_))).then_some(stated)
    }

    /// The cells that keep a condition from holding, in the last variable that it goes through.
    pub fn culprits(&self, condition: &Expr) -> Option<(VarId, Vec<usize>)> {
        match &condition.node {
            Node::Call(function, arguments, domain) if function.is_predicate() => {
                let index =
                    self.predicate(*function, arguments, domain.as_deref()).ok()?.err()??;
                self.trace(&arguments[0], vec![index])
            }
            _ => self.trace(condition, self.failures(condition).ok()?),
        }
    }

    /// The stored cells behind some cells of a list.
    pub fn trace(&self, list: &Expr, indices: Vec<usize>) -> Option<(VarId, Vec<usize>)> {
        match &list.node {
            Node::Variable(var) if list.ty.base != Base::String || list.ty.depth == 0 => {
                self.cells(*var, indices)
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
                self.cells(arguments[0].as_variable()?, select(&picked, indices)?)
            }
            Node::Call(Function::Slice, arguments, _) if list.cell_depth() == 1 => {
                let start = self.slice(arguments, self.evaluate(&arguments[0]).len()).ok()?.start;
                self.trace(&arguments[0], indices.into_iter().map(|index| start + index).collect())
            }
            _ if list.ty.depth == 0 => None,
            Node::Call(Function::Characters | Function::Among, arguments, _) => {
                self.trace(&arguments[0], indices)
            }
            Node::Subscript(_, index) => self.trace(index, indices),
            _ => {
                let lists =
                    list.operands().into_iter().filter(|operand| operand.ty.depth >= list.ty.depth);
                self.trace(
                    lists.max_by_key(|operand| {
                        // Of two slices of one list, the later is the one to change.
                        let slice = operand.as_call(Function::Slice);
                        let start = slice.and_then(|slice| self.int(&slice[1]).ok());
                        (operand.variables().into_iter().max(), operand.as_variable(), start)
                    })?,
                    indices,
                )
            }
        }
    }

    /// Some of the cells that `var` means here.
    fn cells(&self, var: VarId, indices: Vec<usize>) -> Option<(VarId, Vec<usize>)> {
        let (case, block) = (self.case, self.case.syntax().variables[var].block);
        let instances = match case.syntax().repeats_over(var, self.block).last() {
            Some(outermost) => case.rounds_within(outermost, case.latest_rounds(outermost), block),
            None => case.round_count(block) - 1..case.round_count(block),
        };
        let present: Vec<_> = case
            .cells_of(var, instances)
            .filter(|&cell| case.columns[var].cells[cell] != ABSENT)
            .collect();
        Some((var, select(&present, indices)?))
    }
}

fn select(cells: &[usize], indices: Vec<usize>) -> Option<Vec<usize>> {
    indices.into_iter().map(|index| cells.get(index).copied()).collect()
}
