//! Every placement, as one bit lane each.

use std::sync::OnceLock;

pub(super) const MOST_SPOTS: usize = 10;
const MOST_FLUIDS: usize = 5;
/// The placements that spread together: as many as the widest vector has bits.
const LANES: usize = 512;

/// Up to [`LANES`] placements. Spare lanes repeat them, so that no lane stays dry for ever.
pub(super) struct Batch {
    pub placements: usize,
    /// For each spot, the lanes that put green on it and the lanes that put red on it.
    pub fluids: [[[u64; LANES / 64]; 2]; MOST_SPOTS],
}

/// The spots that take green and the spots that take red, as sets of bits.
type Placement = [u16; 2];

/// All placements, but only one of any two that differ by swapping the colours.
pub(super) fn batches(spots: usize, green: usize, red: usize) -> &'static [Batch] {
    // They depend on the three counts alone, and listing them can take longer than solving.
    static BATCHES: [[[OnceLock<Vec<Batch>>; MOST_FLUIDS]; MOST_FLUIDS]; MOST_SPOTS] =
        [const { [const { [const { OnceLock::new() }; _] }; _] }; _];
    BATCHES[spots - 1][green - 1][red - 1]
        .get_or_init(|| placements(spots, green, red).chunks(LANES).map(Batch::new).collect())
}

/// Placements on the same spots come together: their fluids reach most cells in the same second,
/// and a batch pays for a cell once for each second in which any of its lanes gets there.
fn placements(spots: usize, green: usize, red: usize) -> Vec<Placement> {
    let mut placements = Vec::new();
    for used in subsets((1 << spots) - 1, green + red) {
        let colourings = subsets(used, green).map(|greens| [greens, used - greens]);
        placements.extend(colourings.filter(|[greens, reds]| green != red || greens < reds));
    }
    placements
}

fn subsets(set: u16, size: usize) -> impl Iterator<Item = u16> {
    std::iter::successors(Some(set), move |subset| Some(subset.checked_sub(1)? & set))
        .filter(move |subset| subset.count_ones() as usize == size)
}

impl Batch {
    fn new(placements: &[Placement]) -> Self {
        let mut fluids = [[[0; _]; _]; _];
        for (lane, placement) in placements.iter().cycle().take(LANES).enumerate() {
            for (spot, colours) in fluids.iter_mut().enumerate() {
                for (lanes, spots) in colours.iter_mut().zip(placement) {
                    lanes[lane / 64] |= u64::from((spots >> spot) & 1) << (lane % 64);
                }
            }
        }
        Self { placements: placements.len(), fluids }
    }
}
