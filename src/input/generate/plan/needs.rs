//! What the rules need of the sizes that are drawn before them, stated as further conditions.
//!
//! A connected graph needs enough edges, distinct values need a large enough domain, and so on.

use super::placement::limits;
use super::*;
use crate::input::case::geometry::MOST_NONCOLLINEAR;
use crate::input::generate::build::has_only_brackets;

/// Builds expressions that are blamed on the condition at a span.
#[derive(Clone)]
struct Term(Expr);

impl Term {
    fn of(expr: &Expr) -> Self {
        Self(expr.clone())
    }

    fn node(node: Node, base: Base) -> Self {
        Self(Expr { node, span: 0..0, ty: Type { base, depth: 0 } })
    }

    fn call(function: Function, arguments: Vec<Term>, domain: Option<Domain>) -> Self {
        Self::node(
            Node::Call(
                function,
                arguments.into_iter().map(|term| term.0).collect(),
                domain.map(Box::new),
            ),
            Base::Integer,
        )
    }

    fn with(self, op: Op, other: impl Into<Self>) -> Self {
        let base = if op.is_comparison() || op == Op::Or { Base::Truth } else { Base::Integer };
        Self::node(Node::Binary(op, self.0.into(), other.into().0.into()), base)
    }

    /// How many integers lie from `low` to `high`.
    fn width(low: &Expr, high: &Expr) -> Self {
        Self::of(high).with(Op::Subtract, Self::of(low)).with(Op::Add, 1)
    }
}

impl From<i64> for Term {
    fn from(value: i64) -> Self {
        Self::node(Node::Number(Number::Int(value)), Base::Integer)
    }
}

/// How many cells `list` has, in terms of the sizes before it where they tell.
fn cells(syntax: &Syntax, block: BlockId, list: &Expr) -> Option<Term> {
    let var = list.as_variable()?;
    let exact = |length: &Length| {
        if let Length::Exact(length) = length { Some(Term::of(length)) } else { None }
    };
    let lengths = &syntax.only_field(var)?.lengths;
    Some(
        match (&syntax.repeats_over(var, block).collect::<Vec<_>>()[..], &lengths[..]) {
            ([], _) => lengths
                .iter()
                .map(exact)
                .reduce(|rows, columns| Some(rows?.with(Op::Multiply, columns?)))
                .flatten(),
            ([body], []) => syntax.blocks[*body]
                .rounds
                .as_ref()
                .and_then(exact)
                .or(Some(Term::call(Function::Len, vec![Term::of(list)], None))),
            _ => None,
        }
        .unwrap_or(Term::call(Function::Count, vec![Term::of(list)], None)),
    )
}

/// At most how many values a cell of `list` can take, if that is known before the list.
fn choices(syntax: &Syntax, block: BlockId, list: &Expr) -> Option<Term> {
    let var = list.as_variable()?;
    let domain = &syntax.only_field(var)?.domain;
    let varies = syntax
        .repeats_over(var, block)
        .last()
        .is_some_and(|repeat| domain.any(&|bound| bound.varies_in(syntax, repeat)));
    match (domain.constant(), &domain.members) {
        _ if list.ty.base == Base::String && list.ty.depth > 0 => None,
        (Some(set), _) => i64::try_from(set.size()).ok().map(Term::from),
        (_, Members::Integers(ranges)) if !varies && ranges.len() == 1 => {
            Some(Term::width(&ranges[0].0, &ranges[0].1))
        }
        _ => None,
    }
}

impl Plan {
    pub(super) fn needs_of_predicates(&self, syntax: &Syntax) -> Vec<(BlockId, Expr)> {
        let mut needs = Vec::new();
        for (block, _, condition) in syntax.conditions() {
            let stated = match &condition.node {
                Node::Call(function, arguments, _) => {
                    self.predicate_needs(syntax, block, *function, arguments)
                }
                _ => None,
            };
            let blamed = |need: Term| (block, Expr { span: condition.span.clone(), ..need.0 });
            needs.extend(stated.into_iter().flatten().map(blamed));
        }
        needs
    }

    pub(super) fn needs_of_lists(&self, syntax: &Syntax) -> Vec<(BlockId, Expr)> {
        let mut needs = Vec::new();
        for (var, rules) in self.lists.iter().enumerate() {
            let Some(field) = syntax.only_field(var).filter(|field| !field.lengths.is_empty())
            else {
                continue;
            };
            let blamed =
                |(need, span): (Term, Span)| (syntax.variables[var].block, Expr { span, ..need.0 });
            needs.extend(
                room_for_counts(field, rules)
                    .into_iter()
                    .chain(room_for_pins(field, rules))
                    .map(blamed),
            );
        }
        needs
    }

    fn predicate_needs(
        &self,
        syntax: &Syntax,
        block: BlockId,
        function: Function,
        arguments: &[Expr],
    ) -> Option<Vec<Term>> {
        let var = arguments[0].as_variable()?;
        let count = cells(syntax, block, &arguments[0])?;
        let graph = self.blocks[syntax.variables[var].block]
            .graph
            .as_ref()
            .filter(|graph| graph.ends.contains(&var) && arguments.len() > 1);
        let mut needs = Vec::new();
        match (function, &syntax.only_field(var)?.lengths[..]) {
            (Function::Distinct | Function::Permutation, _) => {
                let product = arguments
                    .iter()
                    .map(|list| choices(syntax, block, list))
                    .reduce(|a, b| Some(a?.with(Op::Multiply, b?)));
                let op = if function == Function::Distinct { Op::AtMost } else { Op::Equal };
                needs.extend(product.flatten().map(|choices| count.clone().with(op, choices)));
            }
            (Function::Symmetric, [Length::Exact(rows), Length::Exact(columns)]) => {
                needs.push(Term::of(rows).with(Op::Equal, Term::of(columns)))
            }
            (Function::Balanced, [.., Length::Exact(length)]) => {
                let class = syntax.only_field(var)?.domain.constant()?;
                let is_even = Term::of(length).with(Op::Remainder, 2).with(Op::Equal, 0);
                needs.extend(has_only_brackets(&class).then_some(is_even));
            }
            (Function::Noncollinear, _) => {
                needs.push(count.clone().with(Op::AtMost, MOST_NONCOLLINEAR as i64))
            }
            (Function::Disjoint, _) => {
                let [from, to] = [0, 1].map(|end| {
                    Some(syntax.only_field(arguments[end].as_variable()?)?.domain.ranges())
                });
                let (low, high) = (from?.first()?.0, to?.last()?.1);
                let body = syntax.variables[var].block;
                let rows =
                    arguments.get(2).map_or(Some(1.into()), |rows| choices(syntax, block, rows))?;
                let is_fixed = !low.varies_in(syntax, body) && !high.varies_in(syntax, body);
                needs.extend(is_fixed.then(|| {
                    count.clone().with(Op::AtMost, Term::width(low, high).with(Op::Multiply, rows))
                }));
            }
            (
                Function::Polygon
                | Function::Convex
                | Function::Clockwise
                | Function::Counterclockwise,
                _,
            ) => needs.push(count.clone().with(Op::AtLeast, 3)),
            (Function::Walk, _) => {
                needs.extend(arguments[1..3].iter().filter(|end| end.ty.depth == 0).map(|end| {
                    let only =
                        Domain { members: Members::One(end.clone()), span: end.span.clone() };
                    let mut count =
                        Term::call(Function::Count, vec![Term::of(&arguments[0])], Some(only));
                    count.0.span = end.span.clone();
                    count.with(Op::Equal, 1)
                }))
            }
            _ => {}
        }
        if let Some(GraphRule { vertices: (low, high), demands, .. }) = graph {
            let vertices = Term::width(low, high);
            let others = vertices.clone().with(Op::Subtract, 1);
            if matches!(function, Function::Connected | Function::Tree) {
                needs.push(count.clone().with(
                    if function == Function::Tree { Op::Equal } else { Op::AtLeast },
                    others.clone(),
                ));
            }
            if demands.no_repeats && demands.no_loops {
                let directions = if demands.simple || demands.acyclic || demands.order.is_some() {
                    2
                } else {
                    1
                };
                needs.push(count.with(
                    Op::AtMost,
                    vertices.with(Op::Multiply, others).with(Op::Divide, directions),
                ));
            } else if demands.no_loops {
                needs.push(count.with(Op::Equal, 0).with(Op::Or, others.with(Op::Greater, 0)));
            }
        }
        Some(needs)
    }
}

fn border_value(rules: &ListRules) -> Option<i64> {
    rules.pins.iter().find(|(region, _)| matches!(region, Region::Border))?.1.as_int()
}

/// The values that must occur need cells, and not those of a border that is fixed to another value.
fn room_for_counts(field: &Field, rules: &ListRules) -> Option<(Term, Span)> {
    let border = border_value(rules);
    let mut taken = border.map_or(Set::EMPTY, |value| Set::range(value, value));
    let (mut wanted, mut blamed) = (Term::from(0), None);
    for total in &rules.totals {
        let Some(counted) = total
            .counted
            .as_ref()
            .and_then(Domain::constant)
            .filter(|counted| counted.intersect(&taken).is_empty())
        else {
            continue;
        };
        let stated = total.conditions.iter().flat_map(|stated| {
            limits(&stated.condition).into_iter().map(move |limit| (stated, limit))
        });
        let mut lower = stated.filter(|(stated, (side, limit))| {
            side.span == stated.total
                && !limit.op.accepts(std::cmp::Ordering::Less)
                && !limit.bound.mentions(field.var)
        });
        let Some((stated, (_, limit))) = lower.next() else { continue };
        wanted = wanted
            .with(Op::Add, Term(limit.bound))
            .with(Op::Add, i64::from(limit.op == Op::Greater));
        blamed = Some(stated.condition.span.clone());
        taken = Set::of(taken.ranges().chain(counted.ranges()));
    }
    let free = |length: &Length| match (length, border) {
        (Length::Exact(length), None) => Some(Term::of(length)),
        (Length::Exact(length), Some(_)) => Some(Term::call(
            Function::Max,
            vec![Term::of(length).with(Op::Subtract, 2), 0.into()],
            None,
        )),
        (Length::Between(..), _) => None,
    };
    let room = field
        .lengths
        .iter()
        .map(free)
        .reduce(|rows, columns| Some(rows?.with(Op::Multiply, columns?)))??;
    Some((wanted.with(Op::AtMost, room), blamed?))
}

/// A pinned cell lies in the list, and off a border that is fixed to another value.
fn room_for_pins(field: &Field, rules: &ListRules) -> Vec<(Term, Span)> {
    let mut needs = Vec::new();
    for (region, value) in &rules.pins {
        let Region::Cell(subscripts) = region else { continue };
        let margin = i64::from(
            border_value(rules).zip(value.as_int()).is_some_and(|(border, value)| border != value),
        );
        for (subscript, length) in subscripts.iter().zip(&field.lengths) {
            let last = Term::of(length.bounds().1).with(Op::Subtract, margin);
            let inside = [
                Term::of(subscript).with(Op::Greater, margin),
                Term::of(subscript).with(Op::AtMost, last),
            ];
            needs.extend(inside.map(|need| (need, subscript.span.clone())));
        }
    }
    needs
}
