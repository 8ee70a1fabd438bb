//! The land that fluid can reach, as a graph.

/// A cell's number in the graph.
pub(super) type Plot = u16;

/// Stands for every lake cell and for the outside of the garden.
pub(super) const LAKE: Plot = 0;
/// Marks land that the search has not come to yet.
const UNSEEN: Plot = Plot::MAX;

/// Plot 0 is [`LAKE`]. The spots come next, and then the land in order of its distance from them,
/// so that plots which fluid reaches together lie together in memory.
pub(super) struct Land {
    pub spots: usize,
    /// For each plot, the plots that share a side with it.
    pub sides: Vec<[Plot; 4]>,
}

impl Land {
    #[inline(always)]
    pub fn new(columns: usize, cells: &[i64]) -> Self {
        // A row of lake above and below, and a column of it between each row and the next.
        let stride = columns + 1;
        let mut plot_at = vec![LAKE; (cells.len() / columns + 2) * stride];
        // One more than the plots, because the search writes before it knows whether to count.
        let mut place_of = vec![0_u16; cells.len() + 2];
        let mut plots = 1;
        for (row, cells) in cells.chunks(columns).enumerate() {
            let start = (row + 1) * stride;
            let mut has_spot = false;
            for (plot, &cell) in plot_at[start..].iter_mut().zip(cells) {
                *plot = if cell == 0 { LAKE } else { UNSEEN };
                has_spot |= cell == 2;
            }
            if has_spot {
                for (place, _) in (start..).zip(cells).filter(|&(_, &cell)| cell == 2) {
                    plot_at[place] = plots as Plot;
                    place_of[plots] = place as u16;
                    plots += 1;
                }
            }
        }

        let spots = plots - 1;
        let mut sides = Vec::with_capacity(place_of.len());
        sides.push([LAKE; 4]);
        while sides.len() < plots {
            let place = usize::from(place_of[sides.len()]);
            sides.push([place - stride, place - 1, place + 1, place + stride].map(|side| {
                let unseen = plot_at[side] == UNSEEN;
                plot_at[side] =
                    std::hint::select_unpredictable(unseen, plots as Plot, plot_at[side]);
                place_of[plots] = side as u16;
                plots += usize::from(unseen);
                plot_at[side]
            }));
        }
        Self { spots, sides }
    }
}
