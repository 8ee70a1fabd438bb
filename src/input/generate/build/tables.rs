//! Draws whole columns of a repeat ahead of its rounds, so that they can have a shape.

use super::canvas::Layout;
use super::{Builder, Drawn, narrowed};
use crate::input::description::*;
use crate::input::generate::plan::GraphRule;
use crate::input::generate::shapes::graphs::{self, Wishes};
use crate::input::generate::{Lens, Role};

/// Proposed values for the rounds of one repeat. A round that cannot take one draws its own.
#[derive(Default)]
pub struct Table {
    columns: Vec<(VarId, Lens, Vec<i64>)>,
    pub has_distinct_edges: bool,
    /// Whether some proposals may lie outside their domain.
    pub is_doubtful: bool,
}

impl Table {
    /// In place of any column that `var` has. Each round checks what it is proposed.
    pub fn propose(&mut self, var: VarId, lens: Lens, members: Vec<i64>) {
        self.columns.retain(|column| column.0 != var);
        self.columns.push((var, lens, members));
        self.is_doubtful = true;
    }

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
            && (rule.is_required || (self.is_shaped() && !self.entropy.one_in(3)))
        {
            self.apart(true, |builder| builder.edges(&mut table, rule, body, count));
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
        if let Some(rule) = &plan.blocks[body].points {
            self.points(&mut table, rule, body, count);
        }
        if let Some(rule) = &plan.blocks[body].intervals {
            self.intervals(&mut table, rule, body, count);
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
        body: BlockId,
        count: usize,
    ) -> Option<()> {
        let weighed = self.weights(rule, body);
        let scope = self.case.scope(self.syntax.blocks[body].parent);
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
        let wishes = Wishes {
            shaped,
            route,
            landmarks: self.landmarks(rule, &vertices),
            weights: weighed.as_ref().map(|(_, set)| set.clone()),
        };
        let edges = graphs::graph(self.entropy, vertices.size(), count, rule.demands, &wishes)?;
        if let Some((var, set)) = weighed.filter(|_| edges.iter().any(|edge| edge.weight.is_some()))
        {
            let weights = edges.iter().map(|edge| edge.weight.unwrap_or(set.high)).collect();
            table.columns.push((var, Lens::narrow(set), weights));
        }
        let name = |vertex: usize| vertices.nth(vertex as u64);
        let (from, to) = edges.iter().map(|edge| (name(edge.ends.0), name(edge.ends.1))).unzip();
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

    /// The first number beside the ends of each edge, if nothing but its domain binds it.
    fn weights(&self, rule: &GraphRule, body: BlockId) -> Option<(VarId, Set)> {
        let block = &self.syntax.blocks[body];
        let is_weight = |field: &&Field| {
            let plan = &self.plan.fields[field.id];
            plan.is_column
                && plan.filters.is_empty()
                && !rule.ends.contains(&field.var)
                && self.syntax.variables[field.var].kind == Kind::Integer
                && self.may_take_habit(field)
        };
        let field = block.fields().find(is_weight)?;
        let values = self.case.scope(block.parent).values(&field.domain).ok()?;
        let set = self.within_cap(field.var, values, 1).narrow();
        (!set.is_empty()).then_some((field.var, set))
    }

    /// The vertices that the input has named before its edges, such as a start and a goal.
    fn landmarks(&self, rule: &GraphRule, vertices: &Set) -> Vec<u64> {
        let is_landmark = |&var: &VarId| {
            self.plan.roles[var] == Role::Label && self.syntax.variables[var].rank == 0
        };
        let latest = |var: VarId| self.case.columns[var].cells.last().copied();
        let named = (0..rule.ends[0]).filter(is_landmark).filter_map(latest);
        named.filter(|&name| vertices.contains(name)).map(|name| vertices.position(name)).collect()
    }
}
