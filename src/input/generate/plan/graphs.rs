//! Gathers what the conditions say of a list of edges into one rule.

use std::cmp::Ordering;

use super::patterns::{Subject, columns, list};
use super::*;

impl Plan {
    pub(super) fn graph(
        &mut self,
        syntax: &Syntax,
        block: BlockId,
        function: Function,
        arguments: &[Expr],
    ) {
        let indexes = |index: &Expr, parents: &Expr| {
            index
                .as_call(Function::Index)
                .is_some_and(|of| of[0].as_variable() == parents.as_variable())
        };
        for (index, parents) in [(&arguments[0], &arguments[1]), (&arguments[1], &arguments[0])] {
            if let (Function::Dag, true, Some(Subject::Array(var) | Subject::Column(var, _))) =
                (function, indexes(index, parents), list(syntax, block, parents))
            {
                self.lists[var].parents = true;
            }
        }
        let Some((ends, body)) = columns(syntax, block, &arguments[..2]) else { return };
        let Some(fresh) = graph_rule(syntax, body, [ends[0], ends[1]]) else { return };
        let rule = self.blocks[body].graph.get_or_insert(GraphRule { is_required: true, ..fresh });
        let demands = &mut rule.demands;
        match (function, &arguments[2..]) {
            (Function::Simple, _) => {
                (demands.simple, demands.no_repeats, demands.no_loops) = (true, true, true)
            }
            (Function::Dag, _) => (demands.acyclic, demands.no_loops) = (true, true),
            (Function::Reachable, route @ [from, to]) => {
                let is_known = route.iter().flat_map(Expr::variables).all(|var| var < ends[0]);
                let route = if ends[0] == rule.ends[0] {
                    (from.clone(), to.clone())
                } else {
                    (to.clone(), from.clone())
                };
                rule.route = is_known.then_some(route);
            }
            _ => demands.connected = true,
        }
    }

    /// Adds what other conditions say of the edges, and takes two like labels for an edge where no predicate does.
    pub(super) fn complete_graphs(&mut self, syntax: &Syntax) {
        for (body, block) in syntax.blocks.iter().enumerate().skip(1) {
            let is_label = |field: &Field| {
                field.lengths.is_empty() && field.domain.any(&|bound| bound.as_variable().is_some())
            };
            let pairs = block.lines().flat_map(|line| line.windows(2));
            let mut alike = pairs.filter(|pair| {
                is_label(&pair[0])
                    && syntax.text(&pair[0].domain.span) == syntax.text(&pair[1].domain.span)
            });
            let plan = &mut self.blocks[body];
            if plan.graph.is_none() {
                plan.graph = alike
                    .next()
                    .and_then(|pair| graph_rule(syntax, body, [pair[0].var, pair[1].var]));
            }
            let Some(GraphRule { ends: [from, to], demands, .. }) = &mut plan.graph else {
                continue;
            };
            demands.no_repeats |= plan
                .distinct
                .iter()
                .any(|tuple| tuple.len() == 2 && tuple.contains(from) && tuple.contains(to));
            let Some(field) = block.fields().find(|field| field.var == *to) else { continue };
            let above = field.domain.ranges().into_iter().find(|(low, _)| low.mentions(*from));
            let above =
                above.map(
                    |(low, _)| if low.as_variable().is_some() { Op::AtLeast } else { Op::Greater },
                );
            let limits = self.fields[field.id]
                .limits
                .iter()
                .filter(|limit| limit.bound.as_variable() == Some(*from));
            for op in limits.map(|limit| limit.op).chain(above) {
                demands.no_loops |= !op.accepts(Ordering::Equal);
                if op.accepts(Ordering::Less) != op.accepts(Ordering::Greater) {
                    demands.order = Some(if op.accepts(Ordering::Greater) {
                        Ordering::Less
                    } else {
                        Ordering::Greater
                    });
                }
            }
        }
    }
}

/// A graph with no demands yet, if the two variables can be the ends of an edge.
fn graph_rule(syntax: &Syntax, body: BlockId, mut ends: [VarId; 2]) -> Option<GraphRule> {
    ends.sort_unstable();
    let [from, to] = ends.map(|var| {
        let plain = syntax
            .line_fields()
            .into_iter()
            .find(|(.., field)| field.var == var && field.lengths.is_empty());
        plain
            .filter(|_| syntax.variables[var].kind == Kind::Integer && !syntax.variables[var].wide)
            .map(|(.., field)| field.domain.ranges())
    });
    let (from, to) = (from?, to?);
    let (&[(low, _)], &[(_, high)]) = (&from[..], &to[..]) else { return None };
    let is_fixed =
        ends[0] != ends[1] && !low.varies_in(syntax, body) && !high.varies_in(syntax, body);
    is_fixed.then(|| GraphRule {
        ends,
        vertices: (low.clone(), high.clone()),
        demands: Demands::default(),
        route: None,
        is_required: false,
    })
}
