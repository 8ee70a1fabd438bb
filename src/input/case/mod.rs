//! A parsed input: how it is stored, read, written and checked against its description.

mod access;
pub(crate) mod brackets;
mod datum;
mod encoding;
mod evaluate;
mod explain;
mod functions;
pub(crate) mod geometry;
pub(crate) mod graph;
mod json;
mod memory;
mod predicates;
mod read;
#[cfg(test)]
mod tests;
mod totals;
pub(crate) mod tree;
mod typed;
mod value;
mod write;

use std::ops::Range;

pub(crate) use encoding::{decoded, with_one_final_newline, without_trailing_blanks};
pub(crate) use evaluate::Scope;
use memory::Memory;
pub(crate) use memory::{Collection, Member};
pub(crate) use predicates::{border, neighbours};
pub use read::InputError;
pub(crate) use read::{BOM, Strictness, long_number};

use crate::input::description::{BlockId, Choice, Description, Number, Syntax, TOP, VarId};

/// The cell of a variable in a round whose alternative does not read it.
pub(crate) const ABSENT: i64 = i64::MIN;

/// One valid input of a problem. It displays as judge text.
#[derive(Clone)]
pub struct Case {
    // Values are stored by variable, not by line, so a million of them are one allocation. The
    // rounds of a block are numbered across the whole case, and each of its variables has one
    // *instance* (a value, a row or a grid) per round.
    description: Description,
    pub(crate) columns: Vec<Column>,
    /// For each block: per round of its parent, where its own rounds end.
    pub(crate) rounds: Vec<Vec<u32>>,
    /// Of use only while the case is read or built.
    pub(crate) memory: Memory,
}

#[derive(Clone, Default)]
pub(crate) struct Column {
    /// Integers, symbols, or for a wide variable indices into `pool`.
    pub cells: Vec<i64>,
    /// Where each row ends in `cells`.
    pub rows: Vec<u32>,
    /// Where each grid ends in `rows`.
    pub grids: Vec<u32>,
    pub pool: Vec<Number>,
}

/// The members of `groups`, given where each group ends.
#[inline]
pub(crate) fn members(ends: &[u32], groups: Range<usize>) -> Range<usize> {
    let start_of = |group: usize| group.checked_sub(1).map_or(0, |before| ends[before] as usize);
    start_of(groups.start)..start_of(groups.end)
}

/// The members of one group.
#[inline]
pub(crate) fn group(ends: &[u32], index: usize) -> Range<usize> {
    members(ends, index..index + 1)
}

impl Column {
    fn end_row(&mut self) {
        self.rows.push(self.cells.len() as u32);
    }

    /// Puts the last rows, or the last cells if there are no rows, into the given order.
    pub fn reorder_tail(&mut self, order: &[usize]) {
        if self.rows.is_empty() {
            let tail = self.cells.split_off(self.cells.len() - order.len());
            return self.cells.extend(order.iter().map(|&index| tail[index]));
        }
        let first = self.rows.len() - order.len();
        let rows: Vec<_> =
            order.iter().map(|&row| self.cells[group(&self.rows, first + row)].to_vec()).collect();
        self.cells.truncate(members(&self.rows, 0..first).end);
        self.rows.truncate(first);
        for row in rows {
            self.cells.extend(row);
            self.end_row();
        }
    }
}

impl Case {
    /// A case with nothing read yet. Whoever fills it in answers for its validity.
    pub(crate) fn empty(description: &Description) -> Self {
        let syntax = description.syntax();
        let mut rounds = vec![Vec::new(); syntax.blocks.len()];
        rounds[TOP].push(1);
        Self {
            description: description.clone(),
            columns: vec![Column::default(); syntax.variables.len()],
            rounds,
            memory: Memory::new(syntax),
        }
    }

    /// Settles the shapes of trees and frees the state, which no finished case needs.
    fn finished(mut self) -> Self {
        self.settle_shapes();
        Self { memory: Memory::new(self.syntax()), ..self }
    }

    pub(crate) fn description(&self) -> &Description {
        &self.description
    }

    #[inline]
    pub(crate) fn syntax(&self) -> &Syntax {
        self.description.syntax()
    }

    /// The number of values in its text. Shrinking lowers this first.
    pub fn size(&self) -> usize {
        let variables = self.syntax().variables.iter().zip(&self.columns);
        let shown = variables.filter(|(variable, _)| variable.is_written && !variable.is_hidden());
        shown
            .map(|(variable, column)| match variable.sparse {
                true => column.cells.iter().filter(|&&cell| cell != ABSENT).count(),
                false => column.cells.len(),
            })
            .sum()
    }

    /// The cells of some instances of `var`.
    #[inline]
    pub(crate) fn cells_of(&self, var: VarId, instances: Range<usize>) -> Range<usize> {
        let column = &self.columns[var];
        match self.syntax().variables[var].rank {
            0 => instances,
            1 => members(&column.rows, instances),
            _ => members(&column.rows, members(&column.grids, instances)),
        }
    }

    /// Whether a round's alternative leaves `var` out.
    #[inline]
    fn is_absent(&self, var: VarId, round: usize) -> bool {
        self.syntax().variables[var].sparse
            && self.columns[var].cells[self.cells_of(var, round..round + 1)] == [ABSENT]
    }

    /// The rounds of `inner` that lie within some rounds of the block `outer`, which encloses it.
    pub(crate) fn rounds_within(
        &self,
        outer: BlockId,
        rounds: Range<usize>,
        inner: BlockId,
    ) -> Range<usize> {
        if inner == outer {
            return rounds;
        }
        members(
            &self.rounds[inner],
            self.rounds_within(outer, rounds, self.syntax().blocks[inner].parent),
        )
    }

    /// How many rounds `block` has had in the whole case.
    #[inline]
    pub(crate) fn round_count(&self, block: BlockId) -> usize {
        self.rounds[block].last().map_or(0, |&end| end as usize)
    }

    /// The rounds of the latest run of a repeat.
    #[inline]
    pub(crate) fn latest_rounds(&self, block: BlockId) -> Range<usize> {
        group(&self.rounds[block], self.rounds[block].len() - 1)
    }

    #[inline]
    pub(crate) fn number(&self, var: VarId, cell: i64) -> Number {
        match self.syntax().variables[var].wide {
            true => self.columns[var].pool[cell as usize].clone(),
            false => Number::Int(cell),
        }
    }

    /// The cell that stands for `number` in the column of `var`.
    #[inline]
    pub(crate) fn store(&mut self, var: VarId, number: Number) -> i64 {
        if !self.syntax().variables[var].wide {
            return number.saturate();
        }
        let pool = &mut self.columns[var].pool;
        pool.push(number);
        pool.len() as i64 - 1
    }

    /// The number or symbol at an index of a column; zero where the round does not read it.
    #[inline]
    pub(crate) fn value(&self, var: VarId, index: usize) -> Number {
        match self.columns[var].cells[index] {
            ABSENT => Number::Int(0),
            cell => self.number(var, cell),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, var: VarId, number: Number) {
        let cell = self.store(var, number);
        self.columns[var].cells.push(cell);
    }

    /// Ends a row, if the variable has rows.
    pub(crate) fn end_row(&mut self, var: VarId) {
        if self.syntax().variables[var].rank > 0 {
            self.columns[var].end_row();
        }
    }

    /// Ends a grid, if the variable has grids.
    pub(crate) fn end_grid(&mut self, var: VarId) {
        if self.syntax().variables[var].rank > 1 {
            let column = &mut self.columns[var];
            column.grids.push(column.rows.len() as u32);
        }
    }

    /// Records which alternative a line takes, and fills in for the variables that it leaves out.
    pub(crate) fn take_alternative(&mut self, choice: &Choice, taken: usize) {
        self.columns[choice.taken].cells.push(taken as i64);
        for &var in &choice.absent[taken] {
            self.columns[var].cells.push(ABSENT);
            self.end_row(var);
        }
    }

    pub(crate) fn begin_repeat(&mut self, block: BlockId) {
        let so_far = self.round_count(block) as u32;
        self.rounds[block].push(so_far);
        self.memory.totals.begin_repeat(block);
    }

    #[inline]
    pub(crate) fn add_rounds(&mut self, block: BlockId, count: usize) {
        self.memory.begin_round(block);
        if let Some(end) = self.rounds[block].last_mut() {
            *end += count as u32;
        }
    }

    /// Takes back whatever `var` has in the round that its block is in.
    pub(crate) fn retract(&mut self, var: VarId) {
        self.keep_instances(var, self.round_count(self.syntax().variables[var].block) - 1);
    }

    /// Takes back the latest round of `block`, whole or not.
    pub(crate) fn retract_round(&mut self, block: BlockId) {
        let kept = self.round_count(block) - 1;
        self.keep_rounds(block, kept);
        self.memory.retract_round(block);
        if let Some(end) = self.rounds[block].last_mut() {
            *end = kept as u32;
        }
    }

    fn keep_rounds(&mut self, block: BlockId, kept: usize) {
        let description = self.description.clone();
        let block = &description.syntax().blocks[block];
        for &var in &block.variables {
            self.keep_instances(var, kept);
        }
        for &child in &block.children {
            self.rounds[child].truncate(kept);
            self.keep_rounds(child, self.round_count(child));
        }
    }

    fn keep_instances(&mut self, var: VarId, kept: usize) {
        let cells = self.cells_of(var, 0..kept).end;
        let rank = self.syntax().variables[var].rank;
        let column = &mut self.columns[var];
        column.rows.truncate(if rank == 2 { members(&column.grids, 0..kept).end } else { kept });
        column.grids.truncate(kept);
        column.cells.truncate(cells);
    }
}
