//! The placements worth trying, as one bit lane each.
//!
//! Shade the garden like a chessboard. Fluid changes shade every second, so fluid that starts on a
//! dark spot never reaches a cell together with fluid from a light one: the two only block each
//! other, whatever their colours. Swapping green and red on all spots of one shade therefore keeps
//! every flower, and only one of the placements that differ by such swaps needs a lane.

pub(super) const MOST_SPOTS: usize = 10;
/// The placements that spread together: as many as the widest vector has bits.
const LANES: usize = 512;

/// One bit for each lane.
type LaneSet = [u64; LANES / 64];

/// Up to [`LANES`] placements, in the lowest lanes.
#[derive(Default)]
pub(super) struct Batch {
    pub placements: usize,
    /// For each spot, the lanes that put green on it and the lanes that put red on it.
    pub fluids: [[LaneSet; 2]; MOST_SPOTS],
}

/// The placements on `spots` spots, of which the first `dark` are dark.
///
/// Those on the same spots come together: their fluids reach most cells in the same second, and a
/// batch pays for a cell once for each second in which any of its lanes gets there.
pub(super) fn batches(spots: usize, dark: usize, green: usize, red: usize) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    let mut by_dark_spots_used = [const { None }; MOST_SPOTS + 1];
    for used in subsets(spots, green + red) {
        let dark = (used & lowest(dark)).count_ones() as usize;
        let colourings =
            by_dark_spots_used[dark].get_or_insert_with(|| Colourings::new(dark, green, red));
        if colourings.count > 0 {
            let batch = match batches.last_mut() {
                Some(last) if last.placements + colourings.count <= LANES => last,
                _ => batches.push_mut(Batch::default()),
            };
            batch.add(used, colourings);
        }
    }
    batches
}

/// The ways to colour a row of spots that all take fluid, one to a bit. There are at most 126.
struct Colourings {
    count: usize,
    /// For each spot, the colourings that make it green.
    greens: [u128; MOST_SPOTS],
}

impl Colourings {
    fn new(dark: usize, green: usize, red: usize) -> Self {
        let (all, dark) = (lowest(green + red), lowest(dark));
        let shades = [dark, all - dark];
        let mut colourings = Self { count: 0, greens: [0; _] };
        for greens in subsets(green + red, green) {
            let can_flower = shades.iter().any(|&shade| ![0, shade].contains(&(greens & shade)));
            let mut swaps = [shades[0], shades[1], all].map(|swapped| greens ^ swapped).into_iter();
            let repeats = swaps.any(|twin| twin < greens && twin.count_ones() as usize == green);
            if can_flower && !repeats {
                for spot in members(greens) {
                    colourings.greens[spot] += 1 << colourings.count;
                }
                colourings.count += 1;
            }
        }
        colourings
    }
}

impl Batch {
    /// Gives the next lanes to the `colourings` of the `used` spots.
    fn add(&mut self, used: u32, colourings: &Colourings) {
        let (word, shift) = (self.placements / 64, self.placements % 64);
        let all = (1 << colourings.count) - 1;
        for (spot, greens) in members(used).zip(colourings.greens) {
            for (lanes, bits) in self.fluids[spot].iter_mut().zip([greens, all - greens]) {
                let rest = bits >> (64 - shift);
                let parts = [bits << shift, rest, rest >> 64];
                for (word, part) in lanes[word..].iter_mut().zip(parts) {
                    *word += part as u64;
                }
            }
        }
        self.placements += colourings.count;
    }
}

/// The set of the first `count` spots.
fn lowest(count: usize) -> u32 {
    (1 << count) - 1
}

/// Every set of `size` of the first `count` spots, in rising order, by Gosper's hack.
fn subsets(count: usize, size: usize) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (1 << set.trailing_zeros());
        Some(carried + lowest((set.count_ones() - carried.count_ones()) as usize))
    };
    std::iter::successors(Some(lowest(size)), next).take_while(move |&set| set <= lowest(count))
}

fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = set.trailing_zeros() as usize;
        set &= set.checked_sub(1)?;
        Some(member)
    })
}
