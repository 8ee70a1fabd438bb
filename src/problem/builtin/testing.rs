//! What the tests of both solvers share.

use fearless_simd::Level;

/// Every instruction set that this CPU can run.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [];
    lesser.into_iter().chain([Some(best)]).flatten().collect()
}

/// The columns and cells of a board written as one word of digits for each row.
pub fn board(rows: &str) -> (usize, Vec<i64>) {
    let cells: Vec<_> = rows.chars().filter_map(|c| c.to_digit(10)).map(i64::from).collect();
    (cells.len() / rows.split_whitespace().count(), cells)
}

/// Each step as one word for each row, with a character for each cell.
pub fn draw<C>(steps: &[Vec<C>], columns: usize, glyph: fn(&C) -> char) -> Vec<String> {
    let row = |cells: &[C]| cells.iter().map(glyph).collect::<String>();
    steps.iter().map(|step| step.chunks(columns).map(row).collect::<Vec<_>>().join(" ")).collect()
}
