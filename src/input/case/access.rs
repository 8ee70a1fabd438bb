//! How a solver written in Rust gets at the values of a case.

use std::borrow::Cow;

use super::{ABSENT, Case, group};
use crate::input::description::{Kind, VarId};

/// Each accessor takes a name from the description and covers the whole case: a name inside a
/// `repeat` gives the values of all its rounds in order.
///
/// # Panics
///
/// If the description has no such name, or its values are not of the kind asked for.
impl Case {
    /// The value of a single integer.
    #[track_caller]
    pub fn int(&self, name: &str) -> i64 {
        match self.ints(name)[..] {
            [value] => value,
            ref values => panic!("`{name}` has {} values, not one", values.len()),
        }
    }

    /// All the integers of a name. A grid comes row by row.
    #[track_caller]
    pub fn ints(&self, name: &str) -> Cow<'_, [i64]> {
        let var = self.find(name);
        let (variable, cells) = (&self.syntax().variables[var], &self.columns[var].cells);
        assert!(variable.kind == Kind::Integer, "`{name}` does not hold integers; use `texts`");
        if !variable.sparse && !variable.wide {
            return Cow::Borrowed(cells);
        }
        let int = |&cell| {
            self.number(var, cell)
                .as_int()
                .unwrap_or_else(|| panic!("`{name}` does not fit an i64; use `texts`"))
        };
        cells.iter().filter(|&&cell| cell != ABSENT).map(int).collect()
    }

    /// The rows of a name with a length: those of a grid, or one for each round.
    #[track_caller]
    pub fn rows(&self, name: &str) -> Vec<Vec<i64>> {
        let (values, column) = (self.ints(name), &self.columns[self.find(name)]);
        assert!(
            self.syntax().variables[self.find(name)].rank > 0,
            "`{name}` has no rows; use `ints`"
        );
        let mut values = values.iter().copied();
        let rows = (0..column.rows.len()).map(|row| &column.cells[group(&column.rows, row)]);
        rows.filter(|row| *row != [ABSENT])
            .map(|row| values.by_ref().take(row.len()).collect())
            .collect()
    }

    /// All the strings, words, characters or numbers of a name, each as it is written.
    #[track_caller]
    pub fn texts(&self, name: &str) -> Vec<String> {
        let var = self.find(name);
        let (variable, column) = (&self.syntax().variables[var], &self.columns[var]);
        let tokens: Vec<&[i64]> = match variable.kind {
            Kind::Character if variable.rank > 0 => {
                (0..column.rows.len()).map(|row| &column.cells[group(&column.rows, row)]).collect()
            }
            _ => column.cells.chunks(1).collect(),
        };
        tokens
            .into_iter()
            .filter(|cells| *cells != [ABSENT])
            .map(|cells| self.spell(var, cells))
            .collect()
    }

    #[track_caller]
    pub(super) fn find(&self, name: &str) -> VarId {
        let found = self
            .syntax()
            .variables
            .iter()
            .position(|variable| variable.name == name && !variable.is_hidden());
        let Some(var) = found else { panic!("the description has no name `{name}`") };
        var
    }
}
