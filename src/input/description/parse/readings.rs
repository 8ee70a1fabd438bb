//! Gives `len` and comparisons the meaning that people intend inside `sum` and `count`.

use super::{Parser, Result};
use crate::input::description::*;

/// In `sum(len(s))` one number would be no list to add up, so `len` means that of each string.
pub fn with_each_length(expr: Expr) -> Expr {
    let node = match expr.node {
        Node::Call(Function::Len, arguments, _) if arguments[0].cell_depth() > 1 => {
            let ty = Type { depth: arguments[0].cell_depth() - 1, ..expr.ty };
            return Expr { node: Node::Call(Function::Lengths, arguments, None), ty, ..expr };
        }
        Node::Binary(op, left, right) => {
            Node::Binary(op, with_each_length(*left).into(), with_each_length(*right).into())
        }
        _ => return expr,
    };
    as_deep_as_its_operands(Expr { node, ..expr })
}

/// In `count(S != T)` two strings are compared place by place.
fn place_by_place(expr: Expr) -> Expr {
    let is_string = |side: &Expr| side.ty == Type { base: Base::String, depth: 0 };
    // A single character is compared with every place.
    let places = |side: Expr| match side.node {
        Node::Symbol(FIRST_WORD..) => side.spelled_out(),
        _ => side.into_characters(),
    };
    let has_places = |left: &Expr, right: &Expr| {
        left.ty.depth + right.ty.depth == 0 && (is_string(left) || is_string(right))
    };
    let node = match expr.node {
        Node::Binary(op @ (Op::And | Op::Or), left, right) => {
            Node::Binary(op, place_by_place(*left).into(), place_by_place(*right).into())
        }
        Node::Binary(op, left, right) if has_places(&left, &right) => {
            Node::Binary(op, places(*left).into(), places(*right).into())
        }
        Node::In(value, class) if matches!(class.members, Members::Characters(_)) => {
            Node::In(value.into_characters().into(), class)
        }
        Node::Call(Function::Not, arguments, _) => {
            Node::Call(Function::Not, arguments.into_iter().map(place_by_place).collect(), None)
        }
        _ => return expr,
    };
    as_deep_as_its_operands(Expr { node, ..expr })
}

fn as_deep_as_its_operands(expr: Expr) -> Expr {
    let depth = expr.operands().iter().map(|operand| operand.ty.depth).max().unwrap_or(0);
    Expr { ty: Type { depth, ..expr.ty }, ..expr }
}

impl Parser<'_> {
    /// The arguments of `count(X, d)` for `count(condition)`. A plain name is counted as itself,
    /// since such counts are met by construction.
    pub(super) fn counted(&self, condition: Expr) -> Result<(Expr, Domain)> {
        let (condition, one) = (place_by_place(condition), Number::Int(1));
        let span = condition.span.clone();
        let number = |int| Expr::constant(Number::Int(int), span.clone());
        let name = |list: &Expr| {
            let list = list.as_call(Function::Characters).map_or(list, |string| &string[0]);
            let is_cells = list.ty.base != Base::String || list.ty.depth == 0;
            (list.as_variable().is_some() && list.is_list() && is_cells).then(|| list.clone())
        };
        let plain = match &condition.node {
            Node::In(list, domain) if list.ty.base != Base::String => {
                name(list).zip(Some(domain.members.clone()))
            }
            Node::Binary(op, list, bound) if !bound.is_list() && op.is_comparison() => {
                let (bound, both) = ((**bound).clone(), [list.ty.base, bound.ty.base]);
                let beside = |op| self.binary(op, bound.clone(), number(1));
                let ranged = |low, high| Some(Members::Integers(vec![(low, high)]));
                let is_narrow = |var| !self.may_be_wide(var);
                name(list).zip(match op {
                    Op::Equal if list.ty.base != Base::String => Some(Members::One(bound)),
                    _ if both != [Base::Integer; 2]
                        || !list.as_variable().is_some_and(is_narrow) =>
                    {
                        None
                    }
                    Op::Less => ranged(number(-i64::MAX), beside(Op::Subtract)?),
                    Op::AtMost => ranged(number(-i64::MAX), bound),
                    Op::Greater => ranged(beside(Op::Add)?, number(i64::MAX)),
                    Op::AtLeast => ranged(bound, number(i64::MAX)),
                    _ => None,
                })
            }
            _ => None,
        };
        let (list, members) =
            plain.unwrap_or((condition, Members::One(Expr::constant(one, span.clone()))));
        Ok((list, Domain { members, span }))
    }

    /// Inside a repeat a name is one value, so two counts of it compare nothing over the rounds.
    pub(super) fn check_counts(&self, condition: &Expr) -> Result<()> {
        fn counted_singles(expr: &Expr, found: &mut Vec<VarId>) {
            match expr.as_call(Function::Count) {
                Some([list]) if !list.is_list() => found.extend(list.variables().first()),
                _ => expr.operands().into_iter().for_each(|part| counted_singles(part, found)),
            }
        }
        for part in condition.conjuncts() {
            let Node::Binary(op, ..) = part.node else { continue };
            let mut found = Vec::new();
            counted_singles(part, &mut found);
            found.sort_unstable();
            let twice = found.windows(2).find(|pair| pair[0] == pair[1] && op.is_comparison());
            let variable = twice.map(|pair| &self.syntax.variables[pair[0]]);
            if let Some(Variable { name, .. }) = variable.filter(|variable| variable.block != TOP) {
                let message =
                    format!("here `{name}` is this round's value, so `count` sees no other round");
                return Err(Mistake::new(&part.span, message).help(
                    "keep a count as state: put `let size = 0` before the repeat, and write\n\
                     | t = 1 then size = size + 1\n\
                     | t = 2 if size > 0 then size = size - 1",
                ));
            }
        }
        Ok(())
    }
}
