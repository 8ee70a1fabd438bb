//! Spreads a batch of placements at once, one to each bit of a vector.

use fearless_simd::{prelude::*, u64x2, u64x8};

use super::land::{LAKE, Land, Plot};
use super::placements::{Batch, batches};

/// The most flowers that any placement gives.
#[inline(always)]
pub(super) fn most_flowers<S: Simd>(simd: S, land: &Land, green: usize, red: usize) -> u32 {
    let batches = batches(land.spots, green, red);
    // Narrow vectors move a quarter of the memory, and often hold all of the last batch.
    let (wide, narrow) = batches.split_at(batches.partition_point(|batch| batch.placements > 128));
    best_of::<S, u64x8<S>>(simd, land, wide).max(best_of::<S, u64x2<S>>(simd, land, narrow))
}

/// One bit for each placement of a batch.
trait Lanes<S: Simd>: SimdInt<S, Element = u64> {
    #[inline(always)]
    fn any(self) -> bool {
        self.simd_eq(0).any_false()
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>> Lanes<S> for V {}

/// The lanes in which green has reached a plot and those in which red has. Both make a flower.
type Colours<V> = [V; 2];

#[inline(always)]
fn best_of<S: Simd, V: Lanes<S>>(simd: S, land: &Land, batches: &[Batch]) -> u32 {
    if batches.is_empty() {
        return 0;
    }
    let plots = land.sides.len();
    let dry = [V::splat(simd, 0); 2];
    let mut garden = vec![dry; plots];
    let mut arriving = vec![dry; plots];
    let mut reached = vec![LAKE; plots];
    let mut due = vec![LAKE; plots];
    let mut waiting = vec![true; plots];
    let mut best = 0;
    for batch in batches {
        waiting.fill(true);
        waiting[usize::from(LAKE)] = false;
        for (spot, [green, red]) in batch.fluids[..land.spots].iter().enumerate() {
            reached[spot] = spot as Plot + 1;
            arriving[spot] =
                [V::from_slice(simd, &green[..V::LEN]), V::from_slice(simd, &red[..V::LEN])];
        }
        let mut count = land.spots;
        let sides = &land.sides[..plots];
        while count > 0 {
            let mut dues = 0;
            for (&plot, &colours) in reached[..count].iter().zip(&arriving) {
                garden[usize::from(plot)] = colours;
                for side in sides[usize::from(plot)] {
                    due[dues] = side;
                    dues += usize::from(std::mem::take(&mut waiting[usize::from(side)]));
                }
            }
            count = 0;
            for &plot in &due[..dues] {
                let [mut green, mut red] = dry;
                for side in sides[usize::from(plot)] {
                    let [g, r] = garden[usize::from(side)];
                    green |= g & !r;
                    red |= r & !g;
                }
                let [g, r] = garden[usize::from(plot)];
                let dry = !(g | r);
                arriving[count] = [g | (green & dry), r | (red & dry)];
                reached[count] = plot;
                count += usize::from(((green | red) & dry).any());
                waiting[usize::from(plot)] = (!(green | red) & dry).any();
            }
        }
        best = best.max(harvest(simd, &mut garden));
    }
    best
}

/// Dries the garden, and returns the most flowers that any lane had.
#[inline(always)]
fn harvest<S: Simd, V: Lanes<S>>(simd: S, garden: &mut [Colours<V>]) -> u32 {
    let zero = V::splat(simd, 0);
    // A binary counter in each lane, lowest digit first. A short one takes most of the additions.
    let mut total = [zero; 12];
    for plots in garden.chunks_mut(15) {
        let mut subtotal = [zero; 4];
        for plot in plots {
            let [green, red] = std::mem::replace(plot, [zero; 2]);
            add(&mut subtotal, &[green & red], zero);
        }
        add(&mut total, &subtotal, zero);
    }

    let (mut most, mut leaders) = (0, !zero);
    for &digit in total.iter().rev() {
        most *= 2;
        if (leaders & digit).any() {
            leaders &= digit;
            most += 1;
        }
    }
    most
}

#[inline(always)]
fn add<S: Simd, V: Lanes<S>>(sum: &mut [V], addend: &[V], zero: V) {
    let mut carry = zero;
    for (place, digit) in sum.iter_mut().enumerate() {
        let other = *addend.get(place).unwrap_or(&zero);
        (*digit, carry) = (*digit ^ other ^ carry, (*digit & other) | (carry & (*digit ^ other)));
    }
}
