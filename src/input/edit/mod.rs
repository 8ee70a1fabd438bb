//! Changes a case and keeps it valid. Shrinking and mutating are both made of these edits.
//!
//! An edit only says what it wants: these elements kept, this value there. Rebuilding then fits
//! every list to its count and every value to its domain, and checks the conditions.

mod balance;
mod dimension;
mod mutate;
mod plant;
mod split;

use balance::{Imbalance, Remedy};
pub(crate) use dimension::{Dimension, Labels, Stretch};
use foldhash::HashMap;
pub(crate) use mutate::{mutate, push_to_end};
pub(crate) use plant::{Hints, plant_constant, relate};
pub(crate) use split::single_tests;

use crate::input::case::{ABSENT, Case, group};
use crate::input::description::*;

/// A list in a case. Its elements are numbered across the whole case, so it can take another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    /// The rounds of a repeat, in one round of its parent.
    Rounds(BlockId, usize),
    /// The rows of one grid.
    Rows(VarId, usize),
    /// The cells of one row.
    Cells(VarId, usize),
}

impl List {
    pub fn elements(self, case: &Case) -> std::ops::Range<usize> {
        match self {
            Self::Rounds(block, round) => group(&case.rounds[block], round),
            Self::Rows(var, grid) => group(&case.columns[var].grids, grid),
            Self::Cells(var, row) => group(&case.columns[var].rows, row),
        }
    }

    /// The length that the description gives it, and the block and round in which that is worked out.
    fn declared(self, case: &Case) -> Option<(&Length, BlockId, usize)> {
        let syntax = case.syntax();
        let lengths = |var: VarId| {
            syntax.blocks[syntax.variables[var].block]
                .fields()
                .find(|field| field.var == var)
                .map(|field| &field.lengths)
        };
        Some(match self {
            Self::Rounds(block, round) => {
                (syntax.blocks[block].rounds.as_ref()?, syntax.blocks[block].parent, round)
            }
            Self::Rows(var, grid) => (lengths(var)?.first()?, syntax.variables[var].block, grid),
            Self::Cells(var, row) if syntax.variables[var].rank == 1 => {
                (lengths(var)?.first()?, syntax.variables[var].block, row)
            }
            Self::Cells(..) => return None,
        })
    }
}

#[derive(Clone)]
pub struct Draft {
    /// The old case, with any changed values.
    source: Case,
    kept: HashMap<List, Vec<usize>>,
}

impl Draft {
    pub fn new(case: &Case) -> Self {
        Self { source: case.clone(), kept: HashMap::default() }
    }

    pub fn set(&mut self, var: VarId, cell: usize, number: Number) {
        if self.source.columns[var].cells[cell] != ABSENT {
            self.source.columns[var].cells[cell] = self.source.store(var, number);
        }
    }

    /// Makes `list` consist of these elements, and moves its count in step unless that is `except`.
    pub fn keep(&mut self, list: List, elements: Vec<usize>, except: Option<VarId>) {
        let change = elements.len() as i64 - list.elements(&self.source).len() as i64;
        if let Some((Length::Exact(length), block, round)) = list.declared(&self.source)
            && let [counter] = length.variables()[..]
            && self.source.syntax().variables[counter].block == block
            && self.source.syntax().variables[counter].rank == 0
            && Some(counter) != except
        {
            let count = length.as_variable().map_or_else(
                || self.source.value(counter, round).saturate() + change,
                |_| elements.len() as i64,
            );
            self.set(counter, round, Number::Int(count));
        }
        self.kept.insert(list, elements);
    }

    /// The edited case, if it is valid.
    pub fn build(&self) -> Option<Case> {
        let (case, imbalances) = self.rebuild()?;
        if imbalances.is_empty() {
            return case.settle();
        }
        [Remedy::MoveTotal, Remedy::MoveTerms].into_iter().find_map(|remedy| {
            let mut draft = Self::new(&case);
            imbalances.iter().try_for_each(|imbalance| imbalance.apply(remedy, &mut draft))?;
            draft.rebuild().filter(|(_, imbalances)| imbalances.is_empty())?.0.settle()
        })
    }

    /// The edited case, if it is valid but for some equations.
    fn rebuild(&self) -> Option<(Case, Vec<Imbalance>)> {
        let (mut case, mut imbalances) = (Case::empty(self.source.description()), Vec::new());
        let room = &mut (MAX_VALUES as usize).max(2 * self.source.size());
        self.forms(&mut case, (TOP, 0), room, &mut imbalances)?;
        Some((case, imbalances))
    }

    /// The elements for a list of a length in `least..=most`: cut short, or with the last one repeated.
    fn fitted(
        &self,
        list: List,
        (least, most): (usize, usize),
        room: &mut usize,
    ) -> Option<impl Iterator<Item = usize> + use<'_>> {
        let (kept, all) = (self.kept.get(&list), list.elements(&self.source));
        let available = kept.map_or(all.len(), Vec::len);
        let length = available.clamp(least, most);
        *room = room.checked_sub(length)?;
        let element = move |index: usize| kept.map_or(all.start + index, |kept| kept[index]);
        (available > 0 || length == 0)
            .then(|| (0..length).map(move |index| element(index.min(available - 1))))
    }

    fn forms(
        &self,
        case: &mut Case,
        (block, round): (BlockId, usize),
        room: &mut usize,
        imbalances: &mut Vec<Imbalance>,
    ) -> Option<()> {
        for form in &self.source.syntax().blocks[block].forms {
            match form {
                Form::Line(line) => {
                    line.iter().try_for_each(|field| self.field(case, block, round, field, room))?
                }
                Form::Choice(choice) => {
                    let taken = self.source.columns[choice.taken].cells[round] as usize;
                    case.take_alternative(choice, taken);
                    choice.alternatives[taken]
                        .iter()
                        .try_for_each(|field| self.field(case, block, round, field, room))?;
                }
                Form::Repeat(body) => {
                    let rounds = self.fitted(
                        List::Rounds(*body, round),
                        case.scope(block).rounds(*body).ok()?,
                        room,
                    )?;
                    case.begin_repeat(*body);
                    for inner in rounds {
                        case.add_rounds(*body, 1);
                        self.forms(case, (*body, inner), room, imbalances)?;
                    }
                }
                Form::Where(condition) => {
                    let scope = case.scope(block);
                    for part in condition.conjuncts().into_iter().filter(|part| !scope.holds(part))
                    {
                        imbalances.push(Imbalance::of(scope, part)?);
                    }
                }
            }
        }
        Some(())
    }

    fn field(
        &self,
        case: &mut Case,
        block: BlockId,
        round: usize,
        field: &Field,
        room: &mut usize,
    ) -> Option<()> {
        let (var, values) = (field.var, case.scope(block).values(&field.domain).ok()?);
        let copy = |case: &mut Case, cell: usize| {
            values.nearest(&self.source.value(var, cell)).map(|number| case.push(var, number))
        };
        let row = |case: &mut Case, row: usize, length: &Length, room: &mut usize| {
            let mut cells =
                self.fitted(List::Cells(var, row), case.scope(block).length(length).ok()?, room)?;
            cells.try_for_each(|cell| copy(case, cell)).map(|()| case.end_row(var))
        };
        match &field.lengths[..] {
            [] => copy(case, round),
            [length] => row(case, round, length, room),
            [rows, columns, ..] => {
                let mut rows = self.fitted(
                    List::Rows(var, round),
                    case.scope(block).length(rows).ok()?,
                    room,
                )?;
                rows.try_for_each(|index| row(case, index, columns, room))
                    .map(|()| case.end_grid(var))
            }
        }
    }
}
