//! Draws a field that holds a row or a grid: its lengths, its cells, and what must be mended after.

use foldhash::{HashSet, HashSetExt};

use super::canvas::{Layout, make_distinct};
use super::lists::is_total_of;
use super::places::{balance, has_only_brackets};
use super::{Builder, Drawn, Round, allowed, narrowed};
use crate::input::description::*;
use crate::input::generate::outlook::Place;
use crate::input::generate::shapes::{lists, numbers};
use crate::input::generate::{Axis, Lens};

impl<'a> Builder<'a, '_> {
    pub(super) fn array(
        &mut self,
        round: &Round<'a>,
        field: &'a Field,
        place: Option<Place>,
    ) -> Drawn {
        let (var, rules) = (field.var, &self.plan.lists[field.var]);
        if let Some(cells) = self.scripted_row(round, field) {
            let start = self.case.columns[var].cells.len();
            self.append(var, &Lens::narrow(Set::EMPTY), &cells);
            self.end_rows(field, start, &[cells.len()]);
            return Ok(());
        }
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
            let is_apart = (rules.distinct && !has_strings) || !rules.tuple.is_empty();
            let lens = match &self.plan.fields[field.id].among {
                Some(among) if among.ty.base != Base::String => {
                    self.members(round.block, among, &values)?
                }
                _ if rules.balanced => Lens::narrow(values.narrow()),
                _ => self.lens(field, values, if is_apart { len } else { 1 })?,
            };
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
            let mut rest = &mut members[..];
            for &length in rows.iter().filter(|_| rules.balanced) {
                balance(rest.split_off_mut(..length).unwrap_or_default(), &lens.set);
            }
            if is_grid && ((has_strings && rules.distinct) || rules.order.is_some()) {
                members = self.arrange_rows(round, field, &lens.set, &members, &mut rows)?;
            }
            self.append(var, &lens, &members);
            self.end_rows(field, start, &rows);
            if lens.is_plain() {
                self.fit_places(round.block, var, &lens.set, start);
                for rule in &rules.likenesses {
                    self.liken(round.block, var, &lens.set, rule);
                }
            }
            self.repair(round.block, field, &lens, start)?;
        } else {
            self.end_rows(field, start, &rows);
            self.used += rows.len().saturating_sub(1) as u64;
        }
        Ok(())
    }

    fn scripted_row(&mut self, round: &Round<'a>, field: &Field) -> Option<Vec<i64>> {
        let (Some(script), [length], 0) = (&round.script, &field.lengths[..], round.retries) else {
            return None;
        };
        let scope = self.case.scope(round.block);
        let lengths = scope.length(length).ok()?;
        let set = Some(scope.values(&field.domain).ok()?.narrow()).filter(|set| !set.is_empty())?;
        self.scripted_cells(script, field, &set, lengths, round.index)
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
        if !self.syntax.variables[var].wide && lens.is_plain() {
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
    ) -> Drawn<(Vec<usize>, bool)> {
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
        let measures = |part: &Expr| is_total_of(part, Function::Lengths, field.var);
        for (total, share) in round.shares.iter().filter(|(total, _)| total.any(&measures)) {
            range = range.shave(|part| {
                let assumed = self.lengths_in(round.block, total, field.var, part);
                let estimator = Estimator {
                    assumed: &assumed,
                    ..Estimator::new(self.syntax, &self.known, round.block)
                };
                !estimator.of(total).meet(*share).is_empty()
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
        let is_even = self.plan.lists[field.var].balanced
            && field.domain.constant().is_some_and(|class| has_only_brackets(&class));
        let length =
            |builder: &mut Self| match builder.length(range, cap, fits, None, round.retries) {
                odd if is_even && odd % 2 == 1 && odd as i128 > range.low => odd - 1,
                odd if is_even && odd % 2 == 1 && (odd as i128) < range.high => odd + 1,
                length => length,
            };
        Ok((self.apart(true, |builder| (0..rows).map(|_| length(builder)).collect()), true))
    }

    /// The `len` calls in a total over rounds: that of `var` as assumed, and those before it as drawn.
    fn lengths_in(
        &self,
        block: BlockId,
        total: &Expr,
        var: VarId,
        assumed: Interval,
    ) -> Vec<(Span, Interval)> {
        match total.as_call(Function::Lengths).and_then(|list| list[0].as_variable()) {
            Some(own) if own == var => vec![(total.span.clone(), assumed)],
            Some(earlier) if earlier < var => {
                let drawn = self.case.scope(block).number(total).ok();
                drawn.map(|drawn| (total.span.clone(), Interval::of(&drawn))).into_iter().collect()
            }
            _ => total
                .operands()
                .into_iter()
                .flat_map(|part| self.lengths_in(block, part, var, assumed))
                .collect(),
        }
    }

    /// Makes the rows of a grid distinct strings, or sorts them, as its rules ask.
    fn arrange_rows(
        &mut self,
        round: &Round<'a>,
        field: &Field,
        set: &Set,
        members: &[i64],
        lengths: &mut [usize],
    ) -> Drawn<Vec<i64>> {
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
                self.pass_over(row.len() + 1)?;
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
    fn repair(&mut self, block: BlockId, field: &Field, lens: &Lens, start: usize) -> Drawn {
        let (var, rules) = (field.var, &self.plan.lists[field.var]);
        let is_pin = |filter: &Expr| {
            !rules.pins.is_empty() && matches!(filter.node, Node::Binary(Op::Equal, ..))
        };
        let filters = self.plan.fields[field.id]
            .filters
            .iter()
            .filter(|filter| filter.ty.depth > 0 && !is_pin(filter));
        for _ in 0..64 {
            self.pass_over(self.case.columns[var].cells.len() - start)?;
            let scope = self.case.scope(block);
            let broken = filters.clone().find(|filter| !scope.holds(filter));
            let Some((_, culprits)) =
                broken.and_then(|filter| scope.culprits(filter)).filter(|(of, _)| *of == var)
            else {
                break;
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
            if !self.syntax.variables[var].wide && lens.is_plain() && field.lengths.len() == 1 {
                if rules.distinct {
                    make_distinct(&mut cells[start..], &lens.set);
                }
                self.sort(&mut cells[start..], var);
            }
            self.wasted += (cells.len() - start) as u64 / 8;
            self.case.columns[var].cells = cells;
        }
        Ok(())
    }
}
