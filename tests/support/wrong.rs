//! Wrong solvers of the built-in problems, one mistake each, for every driver to find.

use banrye::builtin::{cheese, garden};
use banrye::{Case, Problem};

pub struct Wrong {
    pub name: &'static str,
    pub problem: Problem,
    /// The cells of the smallest board on which it fails.
    pub cells: usize,
}

pub fn all() -> Vec<Wrong> {
    let wrong = |name, problem, cells| Wrong { name, problem, cells };
    vec![
        wrong("counts_all_cheese", cheese().solution(counts_all_cheese), 25),
        wrong("panics_past_eight_columns", cheese().solution(panics_past_eight_columns), 27),
        wrong("rows_in_64_bits", cheese().solution(rows_in_64_bits), 198),
        wrong("lakes_are_land", garden().solution(lakes_are_land), 4),
        wrong("first_spots_only", garden().solution(first_spots_only), 4),
        wrong("flowers_in_two_bits", garden().solution(flowers_in_two_bits), 8),
    ]
}

fn melt(case: &Case, cells: &[i64]) -> (u32, u32) {
    if cells.contains(&1) { cheese::solve(case.int("C") as usize, cells) } else { (0, 0) }
}

fn counts_all_cheese(case: &Case) -> String {
    format!("{} {}", melt(case, &case.ints("A")).0, case.ints("A").iter().sum::<i64>())
}

fn panics_past_eight_columns(case: &Case) -> String {
    let row = [0; 8];
    let (hours, last) = melt(case, &case.ints("A"));
    format!("{hours} {}", last + row[case.int("C") as usize - 1])
}

fn rows_in_64_bits(case: &Case) -> String {
    let mut rows = case.rows("A");
    rows.iter_mut().flat_map(|row| row.iter_mut().skip(64)).for_each(|cell| *cell = 0);
    let (hours, last) = melt(case, &rows.concat());
    format!("{hours} {last}")
}

fn bloom(case: &Case, change: impl FnMut(&i64) -> i64) -> u32 {
    let [columns, green, red] = ["M", "G", "R"].map(|name| case.int(name) as usize);
    garden::solve(columns, &case.ints("A").iter().map(change).collect::<Vec<_>>(), green, red)
}

fn lakes_are_land(case: &Case) -> u32 {
    bloom(case, |&cell| cell.max(1))
}

fn first_spots_only(case: &Case) -> u32 {
    let mut fluids = 0..case.int("G") + case.int("R");
    bloom(case, |&cell| if cell == 2 && fluids.next().is_none() { 1 } else { cell })
}

fn flowers_in_two_bits(case: &Case) -> u32 {
    bloom(case, |&cell| cell) % 4
}
