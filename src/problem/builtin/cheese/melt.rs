//! Melts the whole board at once, as rows of bits.
//!
//! An hour grows the outside air by one cell on every side. Between hours, sweeps let it flood the
//! holes that have opened.
//!
//! The rows are cut into eight bands, one to a vector lane. A row's neighbours are then in the same
//! lane of the vectors before and after it, and one sweep carries air through a whole band.

use fearless_simd::{i64x8, prelude::*, u64x8};

/// The most rows and columns. Every board is padded with air to this width.
const SIDE: usize = 100;
const BANDS: usize = 8;
const TALLEST_BAND: usize = SIDE.div_ceil(BANDS);
/// The first column of a row's second word. The two words overlap, so that any two cells side by
/// side share a word and no shift or sum has to carry from one into the other.
const SECOND_WORD: u32 = SIDE as u32 - u64::BITS;
/// Each word's half of the columns, which lies well clear of the edge where that word is cut off.
const OWN_HALF: [u64; 2] = [u64::MAX >> (64 - SIDE / 2), u64::MAX << (64 - SIDE / 2)];

/// The same row of every band, as its first and second words.
type BandRow<S> = [u64x8<S>; 2];

/// The hours until no cheese is left, and the number of cells that melted in the last of them.
#[inline(always)]
pub(super) fn melt<S: Simd>(simd: S, columns: usize, cells: &[i64]) -> (u32, u32) {
    let height = (cells.len() / columns).div_ceil(BANDS);
    let first_and_last_column = [u64x8::splat(simd, 1), u64x8::splat(simd, 1 << 63)];
    let mut planes = [[first_and_last_column; TALLEST_BAND]; 3];
    let [empty, air, next_air] = &mut planes;
    let empty = &mut empty[..height];
    let (mut air, mut next_air) = (&mut air[..height], &mut next_air[..height]);
    find_empty_cells(simd, columns, cells, empty);

    let mut hours = 0;
    loop {
        flood(air, empty);
        hours += 1;
        if !pass_an_hour(air, empty, next_air) {
            return (hours, count_cheese(air, empty));
        }
        (air, next_air) = (next_air, air);
    }
}

/// Sets the bit of every cell that starts without cheese, padding included.
#[inline(always)]
fn find_empty_cells<S: Simd>(simd: S, columns: usize, cells: &[i64], empty: &mut [BandRow<S>]) {
    // Room to read 128 bits from the start of any row, in every band.
    let mut cheese = [0; SIDE * TALLEST_BAND + size_of::<u128>()];
    let (octets, rest) = cells.as_chunks::<8>();
    for (byte, &octet) in cheese.iter_mut().zip(octets) {
        *byte = i64x8::simd_from(simd, octet).simd_eq(1).to_bitmask() as u8;
    }
    cheese[octets.len()] = rest.iter().rfold(0, |byte, &cell| byte * 2 + cell as u8);

    let height = empty.len();
    let on_board = (1 << columns) - 1;
    for band in 0..BANDS {
        for (row, [first, second]) in empty.iter_mut().enumerate() {
            let start = (band * height + row) * columns;
            let bytes = cheese[start / 8..].first_chunk().expect("the buffer has room");
            let bits = !((u128::from_le_bytes(*bytes) >> (start % 8)) & on_board);
            first[band] = bits as u64;
            second[band] = (bits >> SECOND_WORD) as u64;
        }
    }
}

/// Lets the air into every empty cell that is joined to it.
#[inline(always)]
fn flood<S: Simd>(air: &mut [BandRow<S>], empty: &mut [BandRow<S>]) {
    let mut rounds = 0_u32;
    while sweep::<S, true>(air, empty) && sweep::<S, false>(air, empty) {
        // A sweep runs far only to the right, and the answer is the same in a mirror. Most floods
        // are over too soon to be worth turning the board.
        rounds += 1;
        if rounds > 1 {
            mirror(air);
            mirror(empty);
        }
    }
}

/// Spreads air through empty cells: along each band, right to the end of each run, and at least one
/// cell the other two ways. Returns whether any moved.
#[inline(always)]
fn sweep<S: Simd, const DOWN: bool>(air: &mut [BandRow<S>], empty: &[BandRow<S>]) -> bool {
    let (top, bottom) = beyond_the_bands(air);
    let (mut behind, end) = if DOWN { (top, bottom) } else { (bottom, top) };
    let mut moved = u64x8::splat(top[0].simd, 0);
    for step in 0..air.len() {
        let row = if DOWN { step } else { air.len() - 1 - step };
        let ahead = *air.get(if DOWN { row + 1 } else { row.wrapping_sub(1) }).unwrap_or(&end);
        let [first, second] = air[row];
        let shared = [first | (second << SECOND_WORD), second | (first >> SECOND_WORD)];
        for word in 0..2 {
            let (here, empty) = (shared[word], empty[row][word]);
            let entered = grow(here, ahead[word], behind[word]) & empty;
            // A carry runs through the empty cells to the right of each entered one, clearing them.
            behind[word] = here | entered | (empty & !(empty + entered));
            moved |= behind[word] ^ here;
        }
        air[row] = behind;
    }
    any(moved)
}

/// Melts the cheese beside `air`, giving `next_air`. Returns whether any cheese is left.
#[inline(always)]
fn pass_an_hour<S: Simd>(
    air: &[BandRow<S>],
    empty: &[BandRow<S>],
    next_air: &mut [BandRow<S>],
) -> bool {
    let (mut above, bottom) = beyond_the_bands(air);
    let mut left = [u64x8::splat(bottom[0].simd, 0); 2];
    for (row, ((here, empty), next)) in air.iter().zip(empty).zip(next_air).enumerate() {
        let below = *air.get(row + 1).unwrap_or(&bottom);
        for word in 0..2 {
            next[word] = grow(here[word], above[word], below[word]);
            left[word] |= !(next[word] | empty[word]);
        }
        above = *here;
    }
    any((left[0] & OWN_HALF[0]) | (left[1] & OWN_HALF[1]))
}

#[inline(always)]
fn count_cheese<S: Simd>(air: &[BandRow<S>], empty: &[BandRow<S>]) -> u32 {
    let mut count = u64x8::splat(air[0][0].simd, 0);
    for (air, empty) in air.iter().zip(empty) {
        for word in 0..2 {
            count += (!(air[word] | empty[word]) & OWN_HALF[word]).count_ones();
        }
    }
    count.reduce_sum() as u32
}

/// The air in the rows just above and just below each band. Off the board, all is air.
#[inline(always)]
fn beyond_the_bands<S: Simd>(air: &[BandRow<S>]) -> (BandRow<S>, BandRow<S>) {
    let (mut above, mut below) = (air[air.len() - 1], air[0]);
    for word in 0..2 {
        above[word] = above[word].shift_elements_right::<1>(u64::MAX);
        below[word] = below[word].shift_elements_left::<1>(u64::MAX);
    }
    (above, below)
}

/// The cells of a word that hold air or share a side with it.
#[inline(always)]
fn grow<S: Simd>(here: u64x8<S>, one_neighbour: u64x8<S>, the_other: u64x8<S>) -> u64x8<S> {
    here | (here << 1) | (here >> 1) | one_neighbour | the_other
}

#[inline(always)]
fn mirror<S: Simd>(rows: &mut [BandRow<S>]) {
    for row in rows {
        *row = [row[1].reverse_bits(), row[0].reverse_bits()];
    }
}

#[inline(always)]
fn any<S: Simd>(bits: u64x8<S>) -> bool {
    bits.simd_eq(0).any_false()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn one_sweep_carries_air_to_the_end_of_a_run_and_a_mirror_turns_it_round() {
        dispatch!(Level::new(), simd => {
            let row = |bits| [u64x8::splat(simd, bits), u64x8::splat(simd, 0)];
            let mut air = [row(0b1)];
            assert!(sweep::<_, true>(&mut air, &[row(0b1101_1111)]));
            // Only the middle bands: the outer ones lie beside the air off the board.
            assert_eq!(air[0][0][4], 0b1_1111);
            mirror(&mut air);
            assert_eq!(air[0][1][4], 0b1_1111 << 59);
        });
    }
}
