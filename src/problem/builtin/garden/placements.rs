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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::builtin::garden::tests::counts;

    /// The green spots and the red spots.
    type Placement = [u32; 2];

    fn placement_in(batch: &Batch, lane: usize) -> Placement {
        let bit = |lanes: LaneSet| (lanes[lane / 64] >> (lane % 64)) as u32 & 1;
        [0, 1].map(|colour| batch.fluids.iter().rfold(0, |set, spot| set * 2 + bit(spot[colour])))
    }

    /// How each shade's spots are split in two, with the colours forgotten.
    fn splits([greens, reds]: Placement, dark: usize) -> [Placement; 2] {
        [lowest(dark), !lowest(dark)].map(|shade| {
            let (greens, reds) = (greens & shade, reds & shade);
            [greens.min(reds), greens.max(reds)]
        })
    }

    #[test]
    fn each_placement_that_can_flower_has_one_lane_among_its_twins() {
        for (spots, green, red) in counts() {
            let sets = |size| (0..1_u32 << spots).filter(move |s| s.count_ones() as usize == size);
            let pairs = sets(green).flat_map(|greens| sets(red).map(move |reds| [greens, reds]));
            let all: BTreeSet<_> = pairs.filter(|[greens, reds]| greens & reds == 0).collect();
            for dark in 0..=spots {
                let mut expected: BTreeSet<_> = all.iter().map(|&p| splits(p, dark)).collect();
                expected.retain(|shades| shades.iter().any(|&[lesser, _]| lesser != 0));
                for batch in batches(spots, dark, green, red) {
                    for lane in 0..batch.placements {
                        let placement = placement_in(&batch, lane);
                        assert!(all.contains(&placement), "{placement:?} is not allowed");
                        assert!(expected.remove(&splits(placement, dark)), "{placement:?} is idle");
                    }
                    assert!((batch.placements..LANES).all(|l| placement_in(&batch, l) == [0, 0]));
                }
                assert!(expected.is_empty(), "no lane for {expected:?}");
            }
        }
    }

    #[test]
    fn batches_are_filled_before_the_next_is_begun() {
        // 210 sets of four spots, each coloured in four ways.
        let sizes: Vec<_> = batches(10, 10, 1, 3).iter().map(|batch| batch.placements).collect();
        assert_eq!(sizes, [512, 328]);
    }
}
