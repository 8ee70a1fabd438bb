//! The garden's layout, padded with lake so that every cell's neighbours are at fixed offsets.

/// A row of the widest garden, and one cell of lake to part it from the next.
const STRIDE: usize = 51;
/// The cells from the one above a plot to the one below it. A plot goes by the index at which its
/// window starts, so that one bounds check covers the plot and all four sides.
const WINDOW: usize = 2 * STRIDE + 1;
/// Where a plot lies in its window.
pub(super) const CENTRE: usize = STRIDE;
/// Where the cells that share a side with a plot lie in its window.
pub(super) const SIDES: [usize; 4] = [0, CENTRE - 1, CENTRE + 1, 2 * STRIDE];

/// `row * STRIDE + column`.
pub(super) type Plot = u16;

pub(super) struct Land {
    /// Whether each cell of the padded garden is land.
    pub is_land: Vec<bool>,
    /// The spots on the dark squares of a chessboard, and then those on the light ones.
    pub spots: Vec<Plot>,
    pub dark_spots: usize,
}

impl Land {
    #[inline(always)]
    pub fn new(columns: usize, cells: &[i64]) -> Self {
        let mut is_land = vec![false; (cells.len() / columns + 2) * STRIDE];
        let mut spots = Vec::new();
        for (row, cells) in cells.chunks(columns).enumerate() {
            let first = row * STRIDE;
            for (is_land, &cell) in is_land[first + CENTRE..].iter_mut().zip(cells) {
                *is_land = cell != 0;
            }
            if cells.contains(&2) {
                let plots = (first as Plot..).zip(cells);
                spots.extend(plots.filter(|&(_, &cell)| cell == 2).map(|(plot, _)| plot));
            }
        }
        // The stride is odd, so a plot's shade is its lowest bit.
        spots.sort_by_key(|plot| plot % 2);
        let dark_spots = spots.partition_point(|plot| plot % 2 == 0);
        Self { is_land, spots, dark_spots }
    }
}

#[inline(always)]
pub(super) fn window<T>(cells: &mut [T], plot: Plot) -> &mut [T; WINDOW] {
    let start = usize::from(plot);
    cells[start..start + WINDOW].as_mut_array().expect("the slice is one window long")
}
