//! Spreads a whole batch of placements in one search, each in its own bit of a vector.
//!
//! Whether a plot gets fluid is too random to predict, so the lists here grow without a branch:
//! each candidate is written, and the length decides whether it stays.

use fearless_simd::{prelude::*, u64x2, u64x8};

use super::land::{CENTRE, Land, Plot, SIDES, window};
use super::lanes::{Lanes, add, largest};
use super::placements::{Batch, batches};

/// The most flowers that any placement gives.
#[inline(always)]
pub(super) fn most_flowers<S: Simd>(simd: S, land: &Land, green: usize, red: usize) -> u32 {
    let batches = batches(land.spots.len(), land.dark_spots, green, red);
    // Narrow vectors move a quarter of the memory, and often hold all of the last batch.
    let last_is_narrow = batches.last().is_some_and(|last| last.placements <= 128);
    let (wide, narrow) = batches.split_at(batches.len() - usize::from(last_is_narrow));
    best_of::<S, u64x8<S>>(simd, land, wide).max(best_of::<S, u64x2<S>>(simd, land, narrow))
}

#[inline(always)]
fn best_of<S: Simd, V: Lanes<S>>(simd: S, land: &Land, batches: &[Batch]) -> u32 {
    if batches.is_empty() {
        return 0;
    }
    let mut search = Spreader::<S, V>::new(simd, land);
    let mut best = 0;
    for batch in batches {
        search.pour(batch);
        while search.arrivals > 0 {
            let due = search.settle();
            search.flow_into(due);
        }
        best = best.max(search.harvest());
    }
    best
}

/// The lanes in which green has reached a plot and those in which red has. Both make a flower.
type Colours<V> = [V; 2];

struct Spreader<'a, S, V> {
    simd: S,
    land: &'a Land,
    /// The lanes that hold a placement.
    in_use: V,
    garden: Vec<Colours<V>>,
    /// Whether a plot is dry in some lane, and not yet listed in `due`.
    waiting: Vec<bool>,
    /// The plots that fluid may reach in the next second.
    due: Vec<Plot>,
    /// How many plots fluid reaches in this second: the length of the two lists below.
    arrivals: usize,
    reached: Vec<Plot>,
    /// The new colours of `reached`. They stay out of `garden` until the second ends, or fluid
    /// could take two steps in it.
    arriving: Vec<Colours<V>>,
}

impl<'a, S: Simd, V: Lanes<S>> Spreader<'a, S, V> {
    #[inline(always)]
    fn new(simd: S, land: &'a Land) -> Self {
        let (none, cells) = (V::splat(simd, 0), land.is_land.len());
        Self {
            simd,
            land,
            in_use: none,
            garden: vec![[none; 2]; cells],
            waiting: vec![false; cells],
            due: vec![0; cells],
            arrivals: 0,
            reached: vec![0; cells],
            arriving: vec![[none; 2]; land.spots.len()],
        }
    }

    /// Starts a batch on a dry garden.
    #[inline(always)]
    fn pour(&mut self, batch: &Batch) {
        self.waiting.copy_from_slice(&self.land.is_land);
        self.arrivals = self.land.spots.len();
        self.reached[..self.arrivals].copy_from_slice(&self.land.spots);
        self.in_use = V::splat(self.simd, 0);
        for (colours, fluids) in self.arriving.iter_mut().zip(&batch.fluids) {
            for (colour, lanes) in colours.iter_mut().zip(fluids) {
                *colour = V::from_slice(self.simd, &lanes[..V::LEN]);
                self.in_use |= *colour;
            }
        }
    }

    /// Ends a second: the arrivals enter the garden, and the plots beside them fall due. Returns
    /// how many.
    #[inline(always)]
    fn settle(&mut self) -> usize {
        let (garden, due) = (&mut self.garden[..], &mut self.due[..]);
        let waiting = &mut self.waiting[..garden.len()];
        let mut count = 0;
        for (&plot, &colours) in self.reached[..self.arrivals].iter().zip(&self.arriving) {
            window(garden, plot)[CENTRE] = colours;
            let waiting = window(waiting, plot);
            for side in SIDES {
                // Only lake wraps round, and lake is never waiting.
                due[count] = (plot + side as Plot).wrapping_sub(CENTRE as Plot);
                count += usize::from(std::mem::take(&mut waiting[side]));
            }
        }
        count
    }

    /// Finds the next second's arrivals among the first `due` plots that are due.
    #[inline(always)]
    fn flow_into(&mut self, due: usize) {
        let none = V::splat(self.simd, 0);
        self.arriving.resize(self.arriving.len().max(due), [none; 2]);
        let (reached, arriving) = (&mut self.reached[..due], &mut self.arriving[..due]);
        let garden = &mut self.garden[..];
        let waiting = &mut self.waiting[..garden.len()];
        let mut count = 0;
        for &plot in &self.due[..due] {
            let garden = window(garden, plot);
            // Old fluid may be counted too: it has no dry land left beside it.
            let (mut green, mut red) = (none, none);
            for side in SIDES {
                let [has_green, has_red] = garden[side];
                green |= has_green & !has_red;
                red |= has_red & !has_green;
            }
            let [has_green, has_red] = garden[CENTRE];
            let (dry, touched) = (!(has_green | has_red), green | red);
            arriving[count] = [has_green | (green & dry), has_red | (red & dry)];
            reached[count] = plot;
            count += usize::from((dry & touched).any());
            window(waiting, plot)[CENTRE] = (dry & !touched & self.in_use).any();
        }
        self.arrivals = count;
    }

    /// Dries the garden, and returns the most flowers that any lane had.
    #[inline(always)]
    fn harvest(&mut self) -> u32 {
        let none = V::splat(self.simd, 0);
        // Twelve digits count every cell of a garden. Four count 15, and carry less far.
        let mut total = [none; 12];
        // The cells left over are in the lake below the last row.
        for plots in self.garden.as_chunks_mut::<15>().0 {
            let mut subtotal = [none; 4];
            for plot in plots {
                let [green, red] = *plot;
                add(&mut subtotal, &[green & red]);
                *plot = [none; 2];
            }
            add(&mut total, &subtotal);
        }
        largest(&total)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn a_full_batch_flows_over_a_spot_that_none_of_its_lanes_uses() {
        let land = Land::new(7, &[2, 1, 1, 2, 1, 1, 2]);
        let mut batch = Batch { placements: 512, ..Batch::default() };
        // The two ends are dark, so they come first.
        batch.fluids[0][0].fill(u64::MAX);
        batch.fluids[1][1].fill(u64::MAX);
        let flowers =
            dispatch!(Level::new(), simd => best_of::<_, u64x8<_>>(simd, &land, &[batch]));
        assert_eq!(flowers, 1);
    }
}
