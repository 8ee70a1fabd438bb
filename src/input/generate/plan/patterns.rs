//! Recognizes the conditions that can be met by construction. A new predicate gets its rule here.

use super::placement::{goes_by_round, limits};
use super::*;

/// A variable whose values form the list that a condition speaks of.
pub enum Subject {
    /// A row or grid of the condition's own block.
    Array(VarId),
    /// A single value, or a string, in each round of a repeat directly inside.
    Column(VarId, BlockId),
    /// Anything further inside; with the outermost repeat.
    Nested(VarId, BlockId),
}

pub fn list(syntax: &Syntax, block: BlockId, expr: &Expr) -> Option<Subject> {
    let var = expr.as_variable()?;
    let variable = &syntax.variables[var];
    let is_single = variable.rank == 0 || (variable.rank == 1 && variable.kind == Kind::Character);
    match syntax.repeats_over(var, block).collect::<Vec<_>>()[..] {
        [] => (variable.block == block && variable.rank > 0).then_some(Subject::Array(var)),
        [body] if is_single => Some(Subject::Column(var, body)),
        [.., outermost] => Some(Subject::Nested(var, outermost)),
    }
}

/// The columns of one repeat, and that repeat.
pub fn columns(syntax: &Syntax, block: BlockId, lists: &[Expr]) -> Option<(Vec<VarId>, BlockId)> {
    let column = |expr: &Expr| match list(
        syntax,
        block,
        expr.as_call(Function::Negate).map_or(expr, |inner| &inner[0]),
    )? {
        Subject::Column(var, body) => Some((var, body)),
        _ => None,
    };
    let (variables, bodies): (Vec<_>, Vec<_>) = lists.iter().map(column).collect::<Option<_>>()?;
    bodies.iter().all(|body| *body == bodies[0]).then_some((variables, bodies[0]))
}

impl Plan {
    pub(super) fn recognize(&mut self, syntax: &Syntax, block: BlockId, condition: &Expr) {
        if let Some(&var) = condition.variables().iter().max() {
            // A set helps to draw a value only if it is the same then as when the condition is checked.
            let home = syntax.variables[var].block;
            let between = syntax.variables[var].span.start..condition.span.start;
            let is_moved = |(_, update): (BlockId, &Update)| {
                condition.mentions_state(update.state)
                    && (home != block || between.contains(&update.span.start))
            };
            let fields = syntax.blocks[home].fields().filter(|field| field.var == var);
            for field in fields.filter(|_| !syntax.updates().any(is_moved)) {
                self.note_membership(field, condition);
            }
        }
        if condition.changes(syntax) {
            return;
        }
        self.recognize_places(syntax, block, condition);
        if let Node::Call(function, arguments, domain) = &condition.node {
            return self.predicate(syntax, block, *function, arguments, domain.as_deref());
        }
        self.total(syntax, block, condition);
        for (side, limit) in limits(condition) {
            let Some(&var) = side.variables().iter().max() else { continue };
            let Some(outermost) = syntax.repeats_over(var, block).last() else { continue };
            let is_known = |bound: &Expr| {
                bound.variables().iter().all(|&other| {
                    syntax.variables[other].span.end <= syntax.blocks[outermost].span.start
                })
            };
            let quota = |limit| Quota { total: side.clone(), limit };
            match &side.node {
                _ if !is_known(&limit.bound)
                    || limit.bound.ty != (Type { base: Base::Integer, depth: 0 }) => {}
                Node::Call(Function::Len, ..) if !syntax.variables[var].sparse => {
                    self.blocks[outermost].round_limits.push(limit)
                }
                Node::Call(Function::Sum | Function::Count, terms, None)
                    if side.ty.base == Base::Integer
                        && !syntax.variables[var].sparse
                        && goes_by_round(
                            syntax,
                            &terms[0],
                            outermost,
                            syntax.variables[var].block,
                        ) =>
                {
                    self.blocks[outermost].quotas.push(quota(limit));
                }
                _ => {}
            }
        }
        for (side, limit) in limits(condition)
            .into_iter()
            .filter(|(_, limit)| limit.op == Op::Equal && limit.bound.ty.depth == 0)
        {
            self.pin(syntax, block, side, limit.bound);
        }
    }

    fn predicate(
        &mut self,
        syntax: &Syntax,
        block: BlockId,
        function: Function,
        arguments: &[Expr],
        domain: Option<&Domain>,
    ) {
        let known_before = |var: VarId, others: &[Expr]| {
            others.iter().flat_map(Expr::variables).all(|other| other < var)
        };
        let descends = arguments[0].as_call(Function::Negate);
        let first = list(syntax, block, descends.map_or(&arguments[0], |inner| &inner[0]));
        match (function, first, &arguments[1..], columns(syntax, block, arguments)) {
            (Function::Sorted, Some(Subject::Array(var)), [], _) => {
                self.lists[var].order = Some(descends.is_some())
            }
            (Function::Sorted, _, _, Some((_, body))) => {
                self.blocks[body].order = arguments.to_vec()
            }
            (Function::Distinct | Function::Permutation, Some(Subject::Array(var)), [], _) => {
                self.lists[var].distinct = true
            }
            (Function::Distinct | Function::Permutation, _, _, Some((variables, body))) => {
                if let [var] = variables[..] {
                    self.lists[var].distinct = syntax.variables[var].rank == 0;
                }
                self.blocks[body].distinct.push(variables);
            }
            (
                Function::Distinct | Function::Permutation,
                Some(Subject::Nested(var, outermost)),
                [],
                _,
            ) if arguments[0].ty.base != Base::String => {
                self.blocks[outermost].distinct_cells.push(var);
            }
            (
                Function::Balanced,
                Some(Subject::Array(var) | Subject::Column(var, _) | Subject::Nested(var, _)),
                ..,
            ) => self.lists[var].balanced = true,
            (Function::Region, Some(Subject::Array(var)), ..) => {
                let is_unknown = |part: &Expr| part.as_variable().is_some_and(|other| other >= var);
                self.lists[var].region = domain.filter(|kind| !kind.any(&is_unknown)).cloned()
            }
            _ if function.is_on_points() || function == Function::Disjoint => {
                self.figure(syntax, block, function, arguments)
            }
            (Function::Symmetric, Some(Subject::Array(var)), _, _) => {
                self.lists[var].symmetric = true
            }
            (Function::Walk, Some(Subject::Array(var)), rest @ [from, to, wall], _)
                if known_before(var, rest) =>
            {
                self.lists[var].walk = Some([from, to, wall].map(Expr::clone));
            }
            (
                Function::Simple
                | Function::Connected
                | Function::Tree
                | Function::Dag
                | Function::Reachable,
                ..,
            ) => {
                self.graph(syntax, block, function, arguments);
            }
            _ => {}
        }
    }

    fn pin(&mut self, syntax: &Syntax, block: BlockId, side: &Expr, value: Expr) {
        let (target, region) = match &side.node {
            Node::Call(Function::Border, grid, _) => (&grid[0], Region::Border),
            Node::Call(Function::Diagonal, grid, _) => (&grid[0], Region::Diagonal),
            Node::Subscript(list, index) if side.ty.depth == 0 => match &list.node {
                Node::Subscript(grid, row) => {
                    (&**grid, Region::Cell(vec![(**row).clone(), (**index).clone()]))
                }
                _ => (&**list, Region::Cell(vec![(**index).clone()])),
            },
            _ => return,
        };
        let Some(Subject::Array(var) | Subject::Column(var, _)) = list(syntax, block, target)
        else {
            return;
        };
        let is_known =
            side.variables().into_iter().skip(1).chain(value.variables()).all(|other| other < var);
        let is_direct = syntax.variables[var].block == block || syntax.variables[var].rank == 0;
        if is_known && is_direct && side.ty.base != Base::String && value.ty.base != Base::String {
            self.lists[var].pins.push((region, value));
        }
    }

    /// A condition on one `count` or `sum` of a list, and otherwise only on what is known before it.
    fn total(&mut self, syntax: &Syntax, block: BlockId, condition: &Expr) {
        let Some(&var) = condition.variables().iter().max() else { return };
        let mut calls = Vec::new();
        calls_on(condition, var, &mut calls);
        let is_length = |call: &&Expr| {
            matches!(call.node, Node::Call(Function::Len | Function::Count, _, None))
        };
        let (lengths, totals): (Vec<&Expr>, Vec<&Expr>) = calls.into_iter().partition(is_length);
        let [
            Expr {
                node: Node::Call(Function::Count | Function::Sum, arguments, counted),
                span,
                ..
            },
        ] = totals[..]
        else {
            return;
        };
        match list(syntax, block, &arguments[0]) {
            Some(Subject::Array(_)) => {}
            Some(Subject::Column(..)) if syntax.variables[var].rank == 0 => {}
            _ => return,
        }
        if counted.as_ref().is_some_and(|counted| counted.mentions(var)) {
            return;
        }
        let is_flat = syntax.variables[var].rank < 2;
        let lengths = lengths
            .iter()
            .filter(|call| is_flat || call.as_call(Function::Count).is_some())
            .map(|call| call.span.clone());
        let condition = TotalCondition {
            condition: condition.clone(),
            total: span.clone(),
            lengths: lengths.collect(),
        };
        let counted = counted.as_deref().cloned();
        let (var, counted) = counted
            .as_ref()
            .and_then(|counted| alternatives_counted(syntax, var, counted))
            .unwrap_or((var, counted));
        let text =
            |counted: &Option<Domain>| counted.as_ref().map(|counted| syntax.text(&counted.span));
        let totals = &mut self.lists[var].totals;
        match totals.iter_mut().find(|total| text(&total.counted) == text(&counted)) {
            Some(total) => total.conditions.push(condition),
            None => totals.push(Total { counted, conditions: vec![condition] }),
        }
    }
}

/// The outermost calls that have `var` as their first argument.
fn calls_on<'a>(expr: &'a Expr, var: VarId, calls: &mut Vec<&'a Expr>) {
    match &expr.node {
        Node::Call(_, arguments, _) if arguments[0].as_variable() == Some(var) => calls.push(expr),
        _ => expr.operands().into_iter().for_each(|operand| calls_on(operand, var, calls)),
    }
}

/// Restates a count of a name that tells alternatives apart as a count of those alternatives.
fn alternatives_counted(
    syntax: &Syntax,
    var: VarId,
    counted: &Domain,
) -> Option<(VarId, Option<Domain>)> {
    let choice =
        syntax.blocks[syntax.variables[var].block].forms.iter().find_map(|form| match form {
            Form::Choice(choice)
                if choice.alternatives.iter().flatten().any(|field| field.var == var) =>
            {
                Some(choice)
            }
            _ => None,
        })?;
    let wanted = counted.constant()?;
    let gives = |line: &Line| {
        line.iter().any(|field| {
            field.var == var
                && field.domain.constant().is_some_and(|set| set.without(&wanted).is_empty())
        })
    };
    let positions = (0..)
        .zip(&choice.alternatives)
        .filter(|(_, line)| gives(line))
        .map(|(position, _)| (position, position));
    Some((
        choice.taken,
        Some(Domain { members: Members::Words(Set::of(positions)), span: counted.span.clone() }),
    ))
}
