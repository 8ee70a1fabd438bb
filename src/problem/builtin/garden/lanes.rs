//! Vectors used as one bit for each placement, and counting in those bits.

use fearless_simd::prelude::*;

/// One bit for each placement of a batch.
pub(super) trait Lanes<S: Simd>: SimdInt<S, Element = u64> {
    #[inline(always)]
    fn any(self) -> bool {
        self.simd_eq(0).any_false()
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>> Lanes<S> for V {}

/// Adds two binary numbers in every lane. Each vector is one digit, lowest first.
#[inline(always)]
pub(super) fn add<S: Simd, V: Lanes<S>>(sum: &mut [V], addend: &[V]) {
    let zero = V::splat(sum[0].token(), 0);
    let mut carry = zero;
    for (place, digit) in sum.iter_mut().enumerate() {
        let other = *addend.get(place).unwrap_or(&zero);
        let either = *digit ^ other;
        (*digit, carry) = (either ^ carry, (*digit & other) | (either & carry));
    }
}

/// The largest of the lanes' binary numbers.
#[inline(always)]
pub(super) fn largest<S: Simd, V: Lanes<S>>(digits: &[V]) -> u32 {
    let mut leaders = V::splat(digits[0].token(), u64::MAX);
    let mut largest = 0;
    for &digit in digits.iter().rev() {
        largest *= 2;
        if (leaders & digit).any() {
            leaders &= digit;
            largest += 1;
        }
    }
    largest
}
