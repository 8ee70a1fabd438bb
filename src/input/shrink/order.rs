//! What "smaller" means. The order is total and well-founded, so shrinking ends.

use crate::input::case::tree::Shape;
use crate::input::case::{ABSENT, Case};
use crate::input::description::Number;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    values: usize,
    /// Rows and rounds, which may be empty.
    lists: usize,
    decimal_digits: u64,
    /// The sum of all distances from zero.
    magnitude: Number,
    /// How many places the text of the trees has, and which of them are `null`.
    nulls: (usize, Vec<bool>),
}

impl Rank {
    pub fn of(case: &Case) -> Self {
        let (mut narrow, mut wide, mut decimal_digits) = (0u128, Number::Int(0), 0);
        for (var, (variable, column)) in
            case.syntax().variables.iter().zip(&case.columns).enumerate()
        {
            let cells = column.cells.iter().filter(|&&cell| cell != ABSENT);
            if variable.wide {
                for number in cells.map(|&cell| case.number(var, cell)) {
                    decimal_digits += u64::from(number.scale());
                    wide = &wide + &number.abs();
                }
            } else if !case.syntax().is_shape(var) {
                narrow += cells.map(|cell| u128::from(cell.unsigned_abs())).sum::<u128>();
            }
        }
        let rows: usize = case.columns.iter().map(|column| column.rows.len()).sum();
        let rounds: usize = (0..case.rounds.len()).map(|block| case.round_count(block)).sum();
        let rows_of = |(var, _): (usize, usize)| {
            (0..case.columns[var].rows.len()).map(move |row| case.depths(var, row))
        };
        let places = case.trees().flat_map(rows_of).flat_map(|tree| Shape::of(tree).level_order());
        let nulls: Vec<bool> = places.map(|place| place.is_none()).collect();
        Self {
            values: case.size(),
            lists: rows + rounds,
            decimal_digits,
            magnitude: &wide + &Number::new(narrow.into(), 0),
            nulls: (nulls.len(), nulls),
        }
    }

    /// Between equal ranks, the case with smaller values early on wins, and positive beats negative.
    pub fn is_below(&self, case: &Case, other: &Self, other_case: &Case) -> bool {
        fn keys(case: &Case) -> impl Iterator<Item = (Number, bool)> {
            let values = (0..case.columns.len()).flat_map(move |var| {
                (0..case.columns[var].cells.len()).map(move |cell| case.value(var, cell))
            });
            values.map(|value| (value.abs(), value < Number::Int(0)))
        }
        self.cmp(other).then_with(|| keys(case).cmp(keys(other_case))).is_lt()
    }
}
