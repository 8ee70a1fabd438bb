//! Draws the cells of a row, a grid or a column: a shape first, then the rules on top of it.

use super::canvas::{Canvas, Layout, make_distinct};
use super::places::make_prime;
use super::{Builder, Drawn};
use crate::input::case::ABSENT;
use crate::input::description::*;
use crate::input::generate::Temper;
use crate::input::generate::plan::{ListRules, Region, Total};
use crate::input::generate::shapes::{graphs, grids, lists, numbers};
use crate::input::generate::{Aim, Entropy, Lens, Role};

type Shares<'a> = [(&'a Expr, Interval)];

impl Builder<'_, '_> {
    /// The members of `lens.set` that make up one list. `block` is where its rules are evaluated.
    #[allow(clippy::too_many_arguments)]
    pub(super) fn list(
        &mut self,
        field: Option<&Field>,
        var: VarId,
        block: BlockId,
        lens: &Lens,
        layout: Layout,
        shares: &Shares,
        retries: usize,
    ) -> Drawn<Vec<i64>> {
        let (set, rules, variable) =
            (&lens.set, &self.plan.lists[var], &self.syntax.variables[var]);
        let mut counts = Vec::new();
        let mut sum = shares
            .iter()
            .filter(|(total, _)| is_total_of(total, Function::Sum, var))
            .fold(Interval::ALL, |sum, share| sum.meet(share.1));
        let mut ground = set.clone();
        for total in rules.totals.iter().filter(|_| lens.is_plain()) {
            let range = self.allowed_total(total, block, set, layout.len())?;
            let Some(counted) = &total.counted else {
                sum = sum.meet(range);
                continue;
            };
            let counted = self
                .case
                .scope(block)
                .values(counted)
                .map_err(|_| counted.span.clone())?
                .narrow()
                .intersect(set);
            // A value with a bounded count is a mark on the shape, not a part of it.
            if range.high < layout.len() as i128 && !ground.without(&counted).is_empty() {
                ground = ground.without(&counted);
            }
            counts.push((counted, range));
        }

        let has_margin =
            layout.is_grid && rules.pins.iter().any(|(region, _)| matches!(region, Region::Border));
        let mut canvas = self.shape(field, &ground, layout, has_margin, retries);
        self.pass_over(layout.len())?;
        if rules.parents {
            canvas.cells = self.parents(set, layout.len()).ok_or(variable.span.clone())?;
        }
        let distinct = rules.distinct && !(variable.kind == Kind::Character && variable.rank == 2);
        if distinct {
            make_distinct(&mut canvas.cells, set);
        }
        if variable.is_prime && lens.is_plain() {
            make_prime(&mut canvas.cells, set, distinct);
        }
        if rules.symmetric {
            canvas.mirror();
        }
        if lens.is_plain() {
            self.pin(&mut canvas, rules, block, set)?;
        }
        let pinned = rules.region.as_ref().map(|_| canvas.fixed_cells());
        for (counted, range) in &counts {
            let (shaped, is_mark) = (self.is_shaped(), ground.intersect(counted).is_empty());
            canvas.meet_count(
                self.entropy,
                counted,
                &ground.without(counted),
                *range,
                is_mark,
                shaped,
            );
        }
        self.pass_over(layout.len())?;
        if sum != Interval::ALL && lens.is_plain() {
            canvas.meet_sum(self.entropy, set, sum, distinct);
        }
        if let (Some(kind), Some(pinned)) = (&rules.region, pinned.filter(|_| lens.is_plain())) {
            let kind = self.case.scope(block).values(kind).map_err(|_| kind.span.clone())?;
            canvas.gather(self.entropy, &kind.narrow(), &pinned);
        }
        if let Some(walk) = &rules.walk {
            self.connect(&mut canvas, walk, block, &ground);
        }
        if variable.rank < 2 {
            self.sort(&mut canvas.cells, var);
        }
        Ok(canvas.cells)
    }

    pub(super) fn sort(&self, cells: &mut [i64], var: VarId) {
        let Some(descends) = self.plan.lists[var].order else { return };
        match self.syntax.variables[var].kind {
            Kind::Word => {
                cells.sort_unstable_by(|a, b| self.syntax.spell(a).cmp(self.syntax.spell(b)))
            }
            _ => cells.sort_unstable(),
        }
        if descends {
            cells.reverse();
        }
    }

    /// The values that a total may take.
    fn allowed_total(
        &self,
        total: &Total,
        block: BlockId,
        set: &Set,
        len: usize,
    ) -> Drawn<Interval> {
        let len = len as i128;
        let mut range = if total.counted.is_some() {
            Interval::new(0, len)
        } else {
            Interval::new(len * i128::from(set.low), len * i128::from(set.high))
        };
        for stated in &total.conditions {
            let mut assumed: Vec<_> = std::iter::once(&stated.total)
                .chain(&stated.lengths)
                .map(|span| (span.clone(), Interval::point(len)))
                .collect();
            range = range.shave(|part| {
                assumed[0].1 = part;
                Estimator { assumed: &assumed, ..Estimator::new(self.syntax, &self.known, block) }
                    .of(&stated.condition)
                    .may_hold()
            });
            if range.is_empty() {
                return Err(stated.condition.span.clone());
            }
        }
        Ok(range)
    }

    /// With a margin, the shape goes inside the border.
    fn shape(
        &mut self,
        field: Option<&Field>,
        set: &Set,
        layout: Layout,
        has_margin: bool,
        retries: usize,
    ) -> Canvas {
        let len = layout.len();
        if let Some(leaning) = field.and_then(|field| self.leaning(field.var, retries)) {
            let draw =
                |entropy: &mut Entropy| (0..len).map(|_| leaning.number(entropy, set)).collect();
            return Canvas::new(layout, self.entropy.bulk(len, draw), None);
        }
        // A shape may be what a condition keeps turning down.
        if !self.is_shaped() || retries % 4 == 3 || (field.is_none() && self.entropy.one_in(2)) {
            let is_tight =
                self.scale.temper == Some(Temper::Different) && set.size() / 8 < len as u64;
            let draw = if is_tight && set.size() >= len as u64 {
                lists::shuffled_ramp
            } else {
                lists::uniform
            };
            let mut cells = self.entropy.bulk(len, |entropy| draw(entropy, set, len));
            if self.scale.aim == Aim::Caps {
                cells[self.entropy.below(len)] = set.farthest();
            }
            return Canvas::new(layout, cells, None);
        }
        if let Some(source) =
            field.filter(|_| self.entropy.one_in(8)).and_then(|field| self.earlier_cells(field))
        {
            // A stretch of an earlier list, such as a pattern that does occur in the text.
            let earlier = &self.case.columns[source].cells;
            let start = self.entropy.below(earlier.len()) * self.entropy.below(2);
            let copied = earlier.iter().cycle().skip(start).take(len);
            let mut cells: Vec<_> =
                copied.map(|&cell| set.nearest(if cell == ABSENT { 0 } else { cell })).collect();
            lists::outliers(self.entropy, set, &mut cells);
            return Canvas::new(layout, cells, None);
        }
        let is_label = field.is_some_and(|field| self.plan.roles[field.var] == Role::Label);
        if is_label && !layout.is_grid && self.entropy.one_in(3) {
            // Each cell points to an earlier place, as in a list of parents.
            let parents = graphs::tree(self.entropy, len + 1, true).into_iter();
            let cells = parents.map(|(parent, _)| set.nth((parent as u64).min(set.size() - 1)));
            return Canvas::new(layout, cells.collect(), None);
        }
        let margin = usize::from(has_margin && layout.rows > 2 && layout.columns > 2);
        self.themed(set, |entropy, set| {
            if !layout.is_grid {
                return Canvas::new(layout, lists::list(entropy, set, len), None);
            }
            let (cells, figure) =
                grids::grid(entropy, set, layout.rows - 2 * margin, layout.columns - 2 * margin);
            let figure = grids::GridFigure {
                rows: layout.rows,
                columns: layout.columns,
                cells: layout.framed(figure.cells, margin, false),
            };
            Canvas::new(layout, layout.framed(cells, margin, set.low), Some(figure))
        })
    }

    /// The parents of the vertices `1..=len` of a tree, where a value outside that range marks the root.
    fn parents(&mut self, set: &Set, len: usize) -> Option<Vec<i64>> {
        let roots =
            Some(set.without(&Set::range(1, len as i64))).filter(|roots| !roots.is_empty())?;
        let shaped = self.is_shaped();
        let names = graphs::names(self.entropy, len, len as u64, shaped);
        let mut parents = vec![roots.nearest(0); len];
        for (parent, child) in graphs::tree(self.entropy, len, shaped) {
            parents[names[child] as usize] = set.nearest(names[parent] as i64 + 1);
        }
        Some(parents)
    }

    fn pin(&self, canvas: &mut Canvas, rules: &ListRules, block: BlockId, set: &Set) -> Drawn {
        let scope = self.case.scope(block);
        for (region, value) in &rules.pins {
            let pinned = scope
                .int(value)
                .ok()
                .filter(|&pinned| set.contains(pinned))
                .ok_or(value.span.clone())?;
            let cells = match region {
                Region::Border => canvas.layout.border(),
                Region::Diagonal => canvas.layout.diagonal(),
                Region::Cell(subscripts) => {
                    self.locate(canvas.layout, subscripts, block).into_iter().collect()
                }
            };
            cells.into_iter().for_each(|cell| canvas.fix(cell, pinned));
        }
        Ok(())
    }

    fn locate(&self, layout: Layout, subscripts: &[Expr], block: BlockId) -> Option<usize> {
        let mut indices = subscripts.iter().rev().map(|subscript| {
            usize::try_from(self.case.scope(block).int(subscript).ok()?.checked_sub(1)?).ok()
        });
        let (column, row) = (indices.next()??, indices.next().unwrap_or(Some(0))?);
        (row < layout.rows && column < layout.columns).then_some(row * layout.columns + column)
    }

    fn connect(
        &mut self,
        canvas: &mut Canvas,
        [from, to, wall]: &[Expr; 3],
        block: BlockId,
        ground: &Set,
    ) -> Option<()> {
        let scope = self.case.scope(block);
        let find = |end: &Expr| match end.as_call(Function::Position) {
            Some(subscripts) => self.locate(canvas.layout, subscripts, block),
            None => scope
                .int(end)
                .ok()
                .and_then(|mark| canvas.cells.iter().position(|&cell| cell == mark)),
        };
        let (from, to, wall) = (find(from)?, find(to)?, scope.int(wall).ok()?);
        let floor =
            Some(ground.without(&Set::range(wall, wall))).filter(|floor| !floor.is_empty())?;
        canvas.connect(from, to, wall, numbers::uniform(self.entropy, &floor));
        Some(())
    }
}

pub fn is_total_of(total: &Expr, function: Function, var: VarId) -> bool {
    total.as_call(function).is_some_and(|list| list[0].as_variable() == Some(var))
}
