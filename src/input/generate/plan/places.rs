//! Recognizes conditions that pair up the places of rows: bounds, tuples and likeness.

use super::patterns::{Subject, list};
use super::placement::limits;
use super::*;

/// A bound on the number of places at which some pair of lists differs.
#[derive(Clone)]
pub struct Likeness {
    pub pairs: Vec<[Expr; 2]>,
    /// Whether the limits count the other places, where every pair is equal.
    pub counts_equal: bool,
    pub limits: Vec<Limit>,
}

/// The row that an expression is, or is a stretch of.
fn row_of(syntax: &Syntax, block: BlockId, expr: &Expr) -> Option<VarId> {
    match &expr.node {
        Node::Call(Function::Slice | Function::Characters, inner, _) => {
            row_of(syntax, block, &inner[0])
        }
        _ => match list(syntax, block, expr)? {
            Subject::Array(var) => Some(var)
                .filter(|&var| syntax.variables[var].rank == 1 && !syntax.variables[var].wide),
            _ => None,
        },
    }
}

/// The pairs in `a != b or c != d`, or in `a = b and c = d`.
fn pairs(condition: &Expr, compared: Op) -> Option<Vec<[Expr; 2]>> {
    let joint = if compared == Op::Equal { Op::And } else { Op::Or };
    match &condition.node {
        Node::Binary(op, left, right) if *op == joint => {
            Some([pairs(left, compared)?, pairs(right, compared)?].concat())
        }
        Node::Binary(op, left, right) if *op == compared => {
            Some(vec![[(**left).clone(), (**right).clone()]])
        }
        _ => None,
    }
}

impl Plan {
    pub(super) fn recognize_places(&mut self, syntax: &Syntax, block: BlockId, condition: &Expr) {
        let Some(&var) = condition.variables().iter().max() else { return };
        let row = |expr: &Expr| row_of(syntax, block, expr);
        let is_whole_row = |expr: &Expr| expr.as_variable().is_some() && row(expr).is_some();
        if let Some(tuple @ [_, _, ..]) = condition.as_call(Function::Distinct)
            && tuple.iter().all(is_whole_row)
        {
            let mut tuple: Vec<VarId> = tuple.iter().filter_map(Expr::as_variable).collect();
            tuple.sort_unstable();
            tuple.iter().for_each(|&var| self.lists[var].tuple = tuple.clone());
        }
        let stated = limits(condition);
        for (side, limit) in &stated {
            let is_fixed = !limit.bound.any(&|part| {
                part.as_call(Function::Index).is_none()
                    && part.operands().iter().any(|it| it.as_variable() == Some(var))
            });
            let is_by_place =
                limit.bound.ty == side.ty && side.ty.base == Base::Integer && is_fixed;
            if is_by_place
                && is_whole_row(side)
                && side.as_variable() == Some(var)
                && limit.bound.as_variable() != Some(var)
            {
                self.lists[var].limits_by_place.push(limit.clone());
            }
        }

        let counted = stated
            .iter()
            .find_map(|(side, _)| Some((&side.span, &side.as_call(Function::Count)?[0])));
        let (compared, limits) = match counted {
            Some((span, compared)) => {
                let own = stated.iter().filter(|(side, _)| side.span == *span);
                (compared, own.map(|(_, limit)| limit.clone()).collect())
            }
            None => (condition, Vec::new()),
        };
        let is_of_rows = |pairs: &Vec<[Expr; 2]>| {
            pairs.iter().all(|[a, b]| row(a).zip(row(b)).is_some_and(|(a, b)| a.max(b) == var))
        };
        for op in [Op::Equal, Op::NotEqual] {
            let Some(pairs) = pairs(compared, op).filter(is_of_rows) else { continue };
            let none = Limit { op: Op::Equal, bound: Expr::constant(Number::Int(0), 0..0) };
            self.lists[var].likenesses.push(match counted {
                Some(_) => {
                    Likeness { pairs, counts_equal: op == Op::Equal, limits: limits.clone() }
                }
                // Two strings are unequal as soon as one place is.
                None if op == Op::NotEqual && condition.ty.depth == 0 => continue,
                None => Likeness { pairs, counts_equal: op == Op::NotEqual, limits: vec![none] },
            });
        }
    }
}
