//! Makes a case of a draft: fits every list to its count and every value to its domain.

use super::balance::{Imbalance, Remedy};
use super::{Draft, List};
use crate::input::case::{Case, Member};
use crate::input::description::*;

/// One pass through a draft.
struct Rebuilt<'a> {
    draft: &'a Draft,
    case: Case,
    /// How many more elements the lists may have.
    room: usize,
    imbalances: Vec<Imbalance>,
    /// The repeats in which state no longer allows some rounds, each with those that it does.
    thinned: Vec<(List, Vec<usize>)>,
}

impl Draft {
    /// The edited case, if it is valid.
    pub fn build(&self) -> Option<Case> {
        let first = self.rebuild()?;
        if first.thinned.is_empty() {
            return first.balanced();
        }
        // A round that has lost what it rests on goes too, as a pop does with its push.
        let mut draft = self.clone();
        first.thinned.into_iter().for_each(|(list, rounds)| draft.keep(list, rounds, None));
        draft.rebuild().filter(|second| second.thinned.is_empty())?.balanced()
    }

    fn rebuild(&self) -> Option<Rebuilt<'_>> {
        let (case, room) = (
            Case::empty(self.source.description()),
            (MAX_VALUES as usize).max(2 * self.source.size()),
        );
        let mut rebuilt =
            Rebuilt { draft: self, case, room, imbalances: Vec::new(), thinned: Vec::new() };
        rebuilt.forms(TOP, 0).map(|()| rebuilt)
    }
}

impl<'a> Rebuilt<'a> {
    fn balanced(self) -> Option<Case> {
        if self.imbalances.is_empty() {
            return self.case.settle();
        }
        [Remedy::MoveTotal, Remedy::MoveTerms].into_iter().find_map(|remedy| {
            let mut draft = Draft::new(&self.case);
            self.imbalances.iter().try_for_each(|imbalance| imbalance.apply(remedy, &mut draft))?;
            draft
                .rebuild()
                .filter(|again| again.imbalances.is_empty() && again.thinned.is_empty())?
                .case
                .settle()
        })
    }

    /// The elements for a list of a length in `least..=most`: cut short, or with the last one repeated.
    fn fitted(
        &mut self,
        list: List,
        (least, most): (usize, usize),
    ) -> Option<impl Iterator<Item = usize> + Clone + use<'a>> {
        let (kept, all) = (self.draft.kept.get(&list), list.elements(&self.draft.source));
        let available = kept.map_or(all.len(), Vec::len);
        let length = available.clamp(least, most);
        self.room = self.room.checked_sub(length)?;
        let element = move |index: usize| kept.map_or(all.start + index, |kept| kept[index]);
        (available > 0 || length == 0)
            .then(|| (0..length).map(move |index| element(index.min(available - 1))))
    }

    fn forms(&mut self, block: BlockId, round: usize) -> Option<()> {
        let source = &self.draft.source;
        for form in &source.syntax().blocks[block].forms {
            match form {
                Form::Line(line) => self.line(block, round, line)?,
                Form::Choice(choice) => {
                    let taken = source.columns[choice.taken].cells[round] as usize;
                    self.case.take_alternative(choice, taken);
                    self.line(block, round, &choice.alternatives[taken])?;
                }
                Form::Repeat(body) => self.repeat(*body, round)?,
                Form::Update(update) => self.case.update(block, update).ok()?,
                Form::Where(condition) => {
                    let scope = self.case.scope(block);
                    for part in condition.conjuncts().into_iter().filter(|part| !scope.holds(part))
                    {
                        self.imbalances.push(Imbalance::of(scope, part)?);
                    }
                }
            }
        }
        Some(())
    }

    fn repeat(&mut self, body: BlockId, outer: usize) -> Option<()> {
        let (block, list) = (&self.draft.source.syntax().blocks[body], List::Rounds(body, outer));
        let rounds = self.fitted(list, self.case.scope(block.parent).rounds(body).ok()?)?;
        let may_thin = block.lines().any(Line::has_clauses);
        let (mut allowed, mut is_thinned) = (Vec::new(), false);
        self.case.begin_repeat(body);
        for round in rounds {
            self.case.add_rounds(body, 1);
            match self.forms(body, round) {
                Some(()) => allowed.extend(may_thin.then_some(round)),
                None if may_thin => {
                    self.case.retract_round(body);
                    is_thinned = true;
                }
                None => return None,
            }
        }
        self.thinned.extend(is_thinned.then_some((list, allowed)));
        Some(())
    }

    fn line(&mut self, block: BlockId, round: usize, line: &Line) -> Option<()> {
        line.iter().try_for_each(|field| self.field(block, round, field))?;
        self.case.close_line(block, line).ok()
    }

    fn field(&mut self, block: BlockId, round: usize, field: &Field) -> Option<()> {
        let (var, scope, source) = (field.var, self.case.scope(block), &self.draft.source);
        if let Some(among) = field.among.as_ref().filter(|among| among.ty.base == Base::String) {
            let wanted = &source.columns[var].cells[source.cells_of(var, round..round + 1)];
            let member =
                scope.collection(among).ok()?.nearest(&Member::Text(wanted.into()))?.clone();
            self.case.push_member(var, &member);
            return Some(());
        }
        let values = scope.values_of(field).ok()?;
        match &field.lengths[..] {
            [] => self.cells(block, field, &values, round..round + 1),
            [length] => self.row(block, field, &values, round, length),
            [rows, columns, ..] => {
                let mut rows = self.fitted(List::Rows(var, round), scope.length(rows).ok()?)?;
                rows.try_for_each(|row| self.row(block, field, &values, row, columns))?;
                self.case.end_grid(var);
                Some(())
            }
        }
    }

    fn row(
        &mut self,
        block: BlockId,
        field: &Field,
        values: &Values,
        row: usize,
        length: &Length,
    ) -> Option<()> {
        let cells =
            self.fitted(List::Cells(field.var, row), self.case.scope(block).length(length).ok()?)?;
        self.cells(block, field, values, cells.clone())?;
        self.case.end_row(field.var);
        let source = &self.draft.source;
        if let Some(shape) = source.syntax().variables[field.var].shape {
            self.case.shape_latest(field.var, cells.map(|cell| source.columns[shape].cells[cell]));
        }
        Some(())
    }

    /// Copies cells of the source, each as the nearest value that is allowed.
    fn cells(
        &mut self,
        block: BlockId,
        field: &Field,
        values: &Values,
        mut cells: impl Iterator<Item = usize>,
    ) -> Option<()> {
        let (var, source) = (field.var, &self.draft.source);
        if let Some(among) = &field.among {
            let collection = self.case.scope(block).collection(among).ok()?;
            let nearest =
                |cell| collection.nearest(&Member::Cell(source.value(var, cell))).cloned();
            let members: Vec<Member> = cells.map(nearest).collect::<Option<_>>()?;
            members.iter().for_each(|member| self.case.push_member(var, member));
            return Some(());
        }
        let is_prime = source.syntax().variables[var].is_prime;
        cells.try_for_each(|cell| {
            let number = match (values.nearest(&source.value(var, cell))?, values) {
                (Number::Int(int), Values::Narrow(set)) if is_prime => {
                    Number::Int(set.prime_near(int)?)
                }
                (number, _) => number,
            };
            self.case.push(var, number);
            Some(())
        })
    }
}
