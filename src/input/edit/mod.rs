//! Changes a case and keeps it valid. Shrinking and mutating are both made of these edits.
//!
//! An edit only says what it wants: these elements kept, this value there. Rebuilding then fits
//! every list to its count and every value to its domain, and checks the conditions.

mod balance;
mod dimension;
mod mutate;
mod plant;
mod rebuild;
mod split;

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
}
