//! The generator's one source of choices.

use arbitrary::Unstructured;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Takes choices from a driver's bytes while they last, then from a stream seeded by the first of
/// them. A fuzzer that changes one byte changes one choice, and a few bytes still fill a large case.
///
/// Only integer arithmetic is used, so the same bytes give the same case on every machine.
pub struct Entropy<'a> {
    bytes: Unstructured<'a>,
    stream: Xoshiro256PlusPlus,
}

/// The stream to go back to.
pub struct Branch(Xoshiro256PlusPlus);

impl<'a> Entropy<'a> {
    pub fn new(mut bytes: Unstructured<'a>) -> Self {
        let seed = bytes.arbitrary().unwrap_or_default();
        Self { bytes, ..Self::seeded(seed) }
    }

    pub fn seeded(seed: u64) -> Self {
        Self { bytes: Unstructured::new(&[]), stream: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// Starts a stream of its own for one part of a case, until `rejoin`. However many choices that
    /// part makes, the next gets the same ones: so a seed keeps its shapes when the sizes change.
    pub fn branch(&mut self) -> Branch {
        let own = Xoshiro256PlusPlus::seed_from_u64(self.stream.next_u64());
        Branch(std::mem::replace(&mut self.stream, own))
    }

    pub fn rejoin(&mut self, Branch(stream): Branch) {
        self.stream = stream;
    }

    /// Runs `work` that makes about `choices` choices. Bulk work leaves the bytes to what follows.
    pub fn bulk<T>(&mut self, choices: usize, work: impl FnOnce(&mut Entropy) -> T) -> T {
        let outer = self.branch();
        let result = if choices <= 64 {
            work(self)
        } else {
            work(&mut Entropy { bytes: Unstructured::new(&[]), stream: self.stream.clone() })
        };
        self.rejoin(outer);
        result
    }

    /// Uniform in `0..=most`.
    #[inline]
    pub fn up_to(&mut self, most: u64) -> u64 {
        if !self.bytes.is_empty() {
            return self.bytes.int_in_range(0..=most).unwrap_or(0);
        }
        ((u128::from(self.stream.next_u64()) * (u128::from(most) + 1)) >> 64) as u64
    }

    /// Uniform in `0..count`, or 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.up_to(count.saturating_sub(1) as u64) as usize
    }

    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.up_to(high.saturating_sub(low) as u64) as usize
    }

    /// In `0..=most`, with every count of binary digits equally likely.
    #[inline]
    pub fn any_scale(&mut self, most: u64) -> u64 {
        let dropped = self.up_to(most.checked_ilog2().unwrap_or(0).into());
        self.up_to(most >> dropped)
    }

    /// In `1..=most`, at any scale.
    pub fn some(&mut self, most: usize) -> usize {
        1 + self.any_scale(most.saturating_sub(1) as u64) as usize
    }

    #[inline]
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
