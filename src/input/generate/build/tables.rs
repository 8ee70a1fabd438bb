//! Draws whole columns of a repeat ahead of its rounds, so that they can have a shape.

use super::canvas::Layout;
use super::{Builder, Drawn, narrowed};
use crate::input::description::*;
use crate::input::generate::Lens;
use crate::input::generate::plan::GraphRule;
use crate::input::generate::shapes::graphs;

/// Proposed values for the rounds of one repeat. A round that cannot take one draws its own.
#[derive(Default)]
pub struct Table {
    columns: Vec<(VarId, Lens, Vec<i64>)>,
    pub has_distinct_edges: bool,
    /// Whether some proposals may lie outside their domain.
    pub is_doubtful: bool,
}

impl Table {
    #[inline]
    pub fn column(&self, var: VarId) -> Option<(&Lens, &[i64])> {
        self.columns
            .iter()
            .find(|column| column.0 == var)
            .map(|(_, lens, members)| (lens, &members[..]))
    }

    #[inline]
    pub fn proposal(&self, var: VarId, round: usize) -> Option<Number> {
        self.column(var).map(|(lens, members)| lens.number(members[round]))
    }
}

impl Builder<'_, '_> {
    pub(super) fn table(&mut self, body: BlockId, count: usize, retries: usize) -> Drawn<Table> {
        let (syntax, plan) = (self.syntax, self.plan);
        let (block, mut table) = (&syntax.blocks[body], Table::default());
        if count == 0 {
            return Ok(table);
        }
        if let Some(rule) = &plan.blocks[body].graph
            && (rule.is_required || (self.is_shaped() && self.entropy.one_in(2)))
        {
            self.apart(true, |builder| builder.edges(&mut table, rule, block.parent, count));
        }
        for field in block.fields().filter(|field| plan.fields[field.id].is_column) {
            if table.column(field.var).is_some() {
                continue;
            }
            let values =
                narrowed(self.case.scope(block.parent), field, &plan.fields[field.id], |bound| {
                    !bound.varies_in(syntax, body)
                })?;
            let lens =
                self.lens(field, values, if plan.lists[field.var].distinct { count } else { 1 })?;
            let members = self.apart(true, |builder| {
                builder.list(
                    Some(field),
                    field.var,
                    block.parent,
                    &lens,
                    Layout::row(count),
                    &[],
                    retries,
                )
            })?;
            table.columns.push((field.var, lens, members));
        }
        for form in &block.forms {
            if let Form::Choice(choice) = form {
                let lens = Lens::narrow(Set::range(0, choice.alternatives.len() as i64 - 1));
                let members = self.list(
                    None,
                    choice.taken,
                    block.parent,
                    &lens,
                    Layout::row(count),
                    &[],
                    retries,
                )?;
                table.columns.push((choice.taken, lens, members));
            }
        }
        Ok(table)
    }

    fn edges(
        &mut self,
        table: &mut Table,
        rule: &GraphRule,
        outside: BlockId,
        count: usize,
    ) -> Option<()> {
        let scope = self.case.scope(outside);
        let vertices =
            Set::range(scope.int(&rule.vertices.0).ok()?, scope.int(&rule.vertices.1).ok()?);
        let name = |end: &Expr| {
            scope
                .int(end)
                .ok()
                .filter(|&end| vertices.contains(end))
                .map(|end| vertices.position(end))
        };
        let route = rule.route.as_ref().and_then(|(from, to)| name(from).zip(name(to)));
        let shaped = self.is_shaped();
        let edges =
            graphs::graph(self.entropy, vertices.size(), count, rule.demands, route, shaped)?;
        let (from, to) =
            edges.into_iter().map(|(from, to)| (vertices.nth(from), vertices.nth(to))).unzip();
        for (var, members) in rule.ends.into_iter().zip::<[Vec<i64>; 2]>([from, to]) {
            // An end may have a narrower domain than the vertices; then each round checks its own.
            let field = self.syntax.blocks[self.syntax.variables[var].block]
                .fields()
                .find(|field| field.var == var)?;
            let set = self.plan.fields[field.id]
                .is_column
                .then(|| scope.values(&field.domain).ok())
                .flatten()
                .map(Values::narrow);
            table.is_doubtful |= set.is_none_or(|set| set != vertices);
            table.columns.push((var, Lens::narrow(vertices.clone()), members));
        }
        table.has_distinct_edges = rule.demands.no_repeats;
        Some(())
    }
}
