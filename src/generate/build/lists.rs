//! Draws rows, grids and columns: a shape first, then the rules on top of it.

use foldhash::{HashSet, HashSetExt};

use super::canvas::{Canvas, Layout, make_distinct};
use super::{Builder, Built, Round, allowed, narrowed};
use crate::case::ABSENT;
use crate::description::*;
use crate::generate::outlook::Place;
use crate::generate::plan::{ListRules, Region, Total};
use crate::generate::shapes::{graphs, grids, lists, numbers};
use crate::generate::{Aim, Axis, Lens};

type Shares<'a> = [(&'a Expr, Interval)];

impl<'a> Builder<'a, '_> {
    pub(super) fn array(
        &mut self,
        round: &Round<'a>,
        field: &'a Field,
        place: Option<Place>,
    ) -> Built {
        let (var, rules) = (field.var, &self.plan.lists[field.var]);
        let (rows, ragged) = self.row_lengths(round, field, place)?;
        let len = rows.iter().sum::<usize>();
        let is_grid = field.lengths.len() == 2;
        let has_strings = is_grid && self.syntax.variables[var].kind == Kind::Character;
        let start = self.case.columns[var].cells.len();
        let mut rows = rows;
        if len > 0 {
            let values =
                narrowed(self.case.scope(round.block), field, &self.plan.fields[field.id], |_| {
                    true
                })?;
            let lens =
                self.lens(field, values, if rules.distinct && !has_strings { len } else { 1 })?;
            self.known[var] = if lens.is_plain() {
                Interval::new(lens.set.low.into(), lens.set.high.into())
            } else {
                self.plan.ranges[var]
            };
            let layout = if is_grid && !ragged {
                Layout::grid(rows.len(), rows[0])
            } else {
                Layout::row(len)
            };
            let mut members = self.list(
                Some(field),
                var,
                round.block,
                &lens,
                layout,
                &round.shares,
                round.retries,
            )?;
            if is_grid && ((has_strings && rules.distinct) || rules.order.is_some()) {
                members = self.arrange_rows(round, field, &lens.set, &members, &mut rows)?;
            }
            self.append(var, &lens, &members);
            self.end_rows(field, start, &rows);
            self.repair(round.block, field, &lens, start);
        } else {
            self.end_rows(field, start, &rows);
            self.used += rows.len().saturating_sub(1) as u64;
        }
        Ok(())
    }

    fn end_rows(&mut self, field: &Field, mut end: usize, rows: &[usize]) {
        let column = &mut self.case.columns[field.var];
        for length in rows {
            end += length;
            column.rows.push(end as u32);
        }
        self.case.end_grid(field.var);
    }

    pub(super) fn append(&mut self, var: VarId, lens: &Lens, members: &[i64]) {
        self.used += members.len() as u64;
        if !self.syntax.variables[var].wide {
            return self.case.columns[var].cells.extend_from_slice(members);
        }
        members.iter().for_each(|&member| self.case.push(var, lens.number(member)));
    }

    /// The length of each row, and whether they may differ.
    fn row_lengths(
        &mut self,
        round: &Round<'a>,
        field: &Field,
        place: Option<Place>,
    ) -> Built<(Vec<usize>, bool)> {
        let (scope, refusal) =
            (self.case.scope(round.block), || self.syntax.variables[field.var].span.clone());
        let mut lengths =
            field.lengths.iter().rev().map(|length| scope.length(length).map_err(|_| refusal()));
        let ((least, most), (rows, _)) =
            (lengths.next().unwrap_or(Ok((1, 1)))?, lengths.next().unwrap_or(Ok((1, 1)))?);
        if rows.saturating_mul(least.max(1)) as u64
            > MAX_VALUES.saturating_sub(self.used) + u64::from(least == 0)
        {
            return Err(refusal());
        }
        if least == most {
            return Ok((vec![least; rows], false));
        }
        let mut range = Interval::new(least as i128, most as i128)
            .meet(allowed(scope, &self.plan.fields[field.id].length_limits));
        for (_, share) in
            round.shares.iter().filter(|(total, _)| is_total_of(total, Function::Count, field.var))
        {
            range = range.meet(if rows == 1 {
                *share
            } else {
                Interval::new(0, share.high / rows.max(1) as i128)
            });
        }
        if range.is_empty() {
            return Err(refusal());
        }
        // Open-ended rows that follow get as much as this one.
        let rivals = self.syntax.blocks[round.block]
            .fields()
            .filter(|other| other.id >= field.id && other.is_open_ended())
            .count();
        let fits = range.low as u64 + self.spare(round, place) / (rivals * rows).max(1) as u64;
        let cap = self.scale.cap(Axis::Length(field.var));
        Ok((
            self.apart(true, |builder| {
                (0..rows).map(|_| builder.length(range, cap, fits, false, round.retries)).collect()
            }),
            true,
        ))
    }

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
    ) -> Built<Vec<i64>> {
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
        if rules.parents {
            canvas.cells = self.parents(set, layout.len()).ok_or(variable.span.clone())?;
        }
        let distinct = rules.distinct && !(variable.kind == Kind::Character && variable.rank == 2);
        if distinct {
            make_distinct(&mut canvas.cells, set);
        }
        if rules.symmetric {
            canvas.mirror();
        }
        if lens.is_plain() {
            self.pin(&mut canvas, rules, block, set)?;
        }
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
        if sum != Interval::ALL && lens.is_plain() {
            canvas.meet_sum(self.entropy, set, sum, distinct);
        }
        if let Some(walk) = &rules.walk {
            self.connect(&mut canvas, walk, block, &ground);
        }
        if variable.rank < 2 {
            self.sort(&mut canvas.cells, var);
        }
        Ok(canvas.cells)
    }

    fn sort(&self, cells: &mut [i64], var: VarId) {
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
    ) -> Built<Interval> {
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
        // A shape may be what a condition keeps turning down.
        if !self.is_shaped() || retries % 4 == 3 || (field.is_none() && self.entropy.one_in(2)) {
            let mut cells = self.entropy.bulk(len, |entropy| lists::uniform(entropy, set, len));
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
        let margin = usize::from(has_margin && layout.rows > 2 && layout.columns > 2);
        self.themed(set, |entropy, set| {
            if !layout.is_grid {
                return Canvas::new(layout, lists::list(entropy, set, len), None);
            }
            let (cells, figure) =
                grids::grid(entropy, set, layout.rows - 2 * margin, layout.columns - 2 * margin);
            let figure = grids::Figure {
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

    fn pin(&self, canvas: &mut Canvas, rules: &ListRules, block: BlockId, set: &Set) -> Built {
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

    /// Makes the rows of a grid distinct strings, or sorts them, as its rules ask.
    fn arrange_rows(
        &mut self,
        round: &Round<'a>,
        field: &Field,
        set: &Set,
        members: &[i64],
        lengths: &mut [usize],
    ) -> Built<Vec<i64>> {
        let (rules, variable) = (&self.plan.lists[field.var], &self.syntax.variables[field.var]);
        let longest =
            self.case.scope(round.block).length(&field.lengths[1]).map_or(0, |(_, most)| most);
        let mut members = members.iter().copied();
        let mut rows: Vec<Vec<i64>> =
            lengths.iter().map(|&length| members.by_ref().take(length).collect()).collect();
        let mut seen = HashSet::new();
        for row in rows.iter_mut().filter(|_| rules.distinct && variable.kind == Kind::Character) {
            let mut tries = 0..64 + 4 * lengths.len();
            while !seen.insert(row.clone()) {
                let grows = tries.next().ok_or(variable.span.clone())? % 4 == 3;
                *row =
                    lists::uniform(self.entropy, set, longest.min(row.len() + usize::from(grows)));
            }
        }
        if let Some(descends) = rules.order {
            rows.sort_unstable_by(|a, b| if descends { b.cmp(a) } else { a.cmp(b) });
        }
        lengths.iter_mut().zip(&rows).for_each(|(length, row)| *length = row.len());
        Ok(rows.concat())
    }

    /// Redraws the cells that fail a condition on every element.
    fn repair(&mut self, block: BlockId, field: &Field, lens: &Lens, start: usize) {
        let (var, rules) = (field.var, &self.plan.lists[field.var]);
        let is_pin = |filter: &Expr| {
            !rules.pins.is_empty() && matches!(filter.node, Node::Binary(Op::Equal, ..))
        };
        let filters = self.plan.fields[field.id]
            .filters
            .iter()
            .filter(|filter| filter.ty.depth > 0 && !is_pin(filter));
        for _ in 0..64 {
            let scope = self.case.scope(block);
            let broken = filters.clone().find(|filter| !scope.holds(filter));
            let Some((_, culprits)) =
                broken.and_then(|filter| scope.culprits(filter)).filter(|(of, _)| *of == var)
            else {
                return;
            };
            let mut cells = std::mem::take(&mut self.case.columns[var].cells);
            let is_permutation = rules.distinct && lens.set.size() == (cells.len() - start) as u64;
            for cell in culprits {
                let other = self.entropy.between(start, cells.len() - 1);
                if is_permutation {
                    cells.swap(cell, other);
                } else if rules.distinct || self.entropy.one_in(2) {
                    cells[cell] = self
                        .case
                        .store(var, lens.number(numbers::uniform(self.entropy, &lens.set)));
                } else {
                    // Once some cells pass, copying them is quicker than drawing.
                    cells[cell] = cells[other];
                }
            }
            if !self.syntax.variables[var].wide && field.lengths.len() == 1 {
                if rules.distinct {
                    make_distinct(&mut cells[start..], &lens.set);
                }
                self.sort(&mut cells[start..], var);
            }
            self.wasted += (cells.len() - start) as u64 / 8;
            self.case.columns[var].cells = cells;
        }
    }
}

fn is_total_of(total: &Expr, function: Function, var: VarId) -> bool {
    total.as_call(function).is_some_and(|list| list[0].as_variable() == Some(var))
}
