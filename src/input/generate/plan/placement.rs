//! Finds the earliest field at which a condition can be checked, and the bounds that it puts there.

use super::{Limit, Plan};
use crate::input::description::*;

/// What `condition` says of each side that it compares, as `side op bound`.
pub fn limits(condition: &Expr) -> Vec<(&Expr, Limit)> {
    let limit = |op, bound: &Expr| Limit { op, bound: bound.clone() };
    match &condition.node {
        Node::Binary(op, left, right) if op.is_comparison() => {
            vec![(left, limit(*op, right)), (right, limit(op.flipped(), left))]
        }
        Node::In(value, domain) => match domain.ranges()[..] {
            [(low, high)] => {
                vec![(value, limit(Op::AtLeast, low)), (value, limit(Op::AtMost, high))]
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Whether `expr`, written after the repeat `outermost`, means the same when taken one round of `inner` at a time.
pub fn goes_by_round(syntax: &Syntax, expr: &Expr, outermost: BlockId, inner: BlockId) -> bool {
    let each = |operands: Vec<&Expr>| {
        operands.iter().all(|operand| goes_by_round(syntax, operand, outermost, inner))
    };
    match &expr.node {
        _ if !expr.varies_in(syntax, outermost) => expr.ty.depth == 0,
        Node::Variable(var) => syntax.encloses(syntax.variables[*var].block, inner),
        Node::Binary(..) => each(expr.operands()),
        Node::Call(function, ..) if function.is_elementwise() => each(expr.operands()),
        Node::In(value, domain) => {
            each(vec![value]) && !domain.any(&|bound| bound.varies_in(syntax, outermost))
        }
        Node::Subscript(list, index) => !list.varies_in(syntax, outermost) && each(vec![index]),
        _ => false,
    }
}

impl Plan {
    /// Attaches a condition of `block` to the last field that it mentions, and says whether that settles it.
    pub(super) fn place(&mut self, syntax: &Syntax, block: BlockId, condition: &Expr) -> bool {
        let variables = condition.variables();
        let Some(&last) = variables.iter().max().filter(|_| !condition.changes(syntax)) else {
            return false;
        };
        let home = syntax.variables[last].block;
        let fits = match syntax.repeats_over(last, block).last() {
            Some(outermost) => goes_by_round(syntax, condition, outermost, home),
            None => home == block,
        };
        if !fits {
            return false;
        }
        let lines: Vec<&Line> = syntax.blocks[home]
            .lines()
            .filter(|line| line.iter().any(|field| field.var == last))
            .collect();
        let declares = |line: &Line, var: &VarId| line.declares(*var);
        let is_known_in = |line: &Line, var: &VarId| {
            declares(line, var)
                || !(syntax.variables[*var].sparse
                    && syntax.encloses(syntax.variables[*var].block, home))
        };
        // Lists from alternatives pair up by round only if the same alternatives read them all.
        let same_rounds = |var: &VarId| {
            let sparse =
                |var: &VarId| syntax.variables[*var].sparse && syntax.variables[*var].block == home;
            !syntax.encloses(block, syntax.variables[*var].block)
                || syntax.variables[*var].block == block
                || !(sparse(var) || sparse(&last))
                || syntax.blocks[home]
                    .lines()
                    .all(|line| declares(line, var) == declares(line, &last))
        };
        if !variables
            .iter()
            .all(|var| same_rounds(var) && lines.iter().all(|line| is_known_in(line, var)))
        {
            return false;
        }
        for field in lines
            .iter()
            .filter_map(|line| line.iter().rfind(|field| variables.contains(&field.var)))
        {
            self.attach(syntax, field, condition);
        }
        true
    }

    pub(super) fn attach(&mut self, syntax: &Syntax, field: &Field, condition: &Expr) {
        let (plan, variable) = (&mut self.fields[field.id], &syntax.variables[field.var]);
        plan.filters.push(condition.clone());
        let is_value =
            |side: &Expr| side.as_variable() == Some(field.var) && side.ty.base != Base::String;
        if let Node::In(value, domain) = &condition.node
            && value.as_variable() == Some(field.var)
            && !domain.mentions(field.var)
            && (is_value(value) || matches!(domain.members, Members::Characters(_)))
        {
            plan.within.push((**domain).clone());
        }
        let is_single = |bound: &Expr| {
            let has_rows = |var: &VarId| {
                syntax.variables[*var].rank > 0
                    || syntax.repeats_over(*var, variable.block).count() > 0
            };
            bound.ty.base != Base::String
                && (bound.ty.depth == 0 || !bound.variables().iter().any(has_rows))
        };
        for (side, limit) in limits(condition) {
            let measures = |function| {
                side.as_call(function).is_some_and(|list| list[0].as_variable() == Some(field.var))
            };
            if limit.bound.mentions(field.var) || !is_single(&limit.bound) {
                continue;
            }
            let bounds_all = match limit.op {
                Op::Less | Op::AtMost => measures(Function::Max),
                Op::Greater | Op::AtLeast => measures(Function::Min),
                _ => false,
            } && side.operands().len() == 1;
            if (is_value(side) || bounds_all)
                && (variable.is_numeric() || matches!(limit.op, Op::Equal | Op::NotEqual))
            {
                plan.limits.push(limit);
            } else if variable.rank == 1
                && (measures(Function::Len)
                    || (measures(Function::Count) && side.operands().len() == 1))
            {
                plan.length_limits.push(limit);
            }
        }
    }
}
