//! The drivers differ only in where the generator's bytes come from.

use arbitrary::Unstructured;
use quickcheck::{Arbitrary, Gen, TestResult, Testable};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Failure, Problem};
use crate::input::case::Case;

/// Enough for the sizes and shapes. The generator stretches them over the rest.
type Bytes = [u8; 32];

/// A search gives up on a description that discards this many in a row.
const MOST_DISCARDS: u32 = 200;

impl Problem {
    /// The case that some bytes stand for, or `None` if they are discarded.
    pub fn generate(&self, bytes: &[u8]) -> Option<Case> {
        self.generator.any(Unstructured::new(bytes)).ok()
    }

    /// Compares the solvers on `cases` generated cases, and returns how many more were discarded.
    pub fn search(&self, seed: u64, cases: u64) -> Result<u64, Failure> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut compared, mut discarded, mut in_a_row) = (0, 0, 0);
        while compared < cases {
            match self.generator.any(Unstructured::new(&rng.random::<Bytes>())) {
                Ok(case) => {
                    self.check(&case)?;
                    (compared, in_a_row) = (compared + 1, 0);
                }
                Err(discard) if in_a_row == MOST_DISCARDS => {
                    return Err(Failure::Setup(self.generator.hopeless(discard).to_string()));
                }
                Err(_) => (discarded, in_a_row) = (discarded + 1, in_a_row + 1),
            }
        }
        Ok(discarded)
    }

    /// The body of a `#[test]`: [`replay`](Self::replay), then [`search`](Self::search).
    ///
    /// # Panics
    ///
    /// With the report, if either fails.
    #[track_caller]
    pub fn test(&self, seed: u64, cases: u64) {
        if let Err(failure) = self.replay().and_then(|_| self.search(seed, cases)) {
            panic!("{failure}\n(seed {seed})");
        }
    }

    /// The body of a `fuzz_target!`.
    ///
    /// # Panics
    ///
    /// With the report, once a disagreement has been shrunk and saved.
    pub fn fuzz(&self, bytes: &[u8]) {
        if let Some(Err(failure)) = self.generate(bytes).map(|case| self.check(&case)) {
            panic!("{failure}");
        }
    }
}

/// A problem is a property: its solvers agree. Failures go through Banrye's shrinker, not quickcheck's.
impl Testable for Problem {
    fn result(&self, source: &mut Gen) -> TestResult {
        // Bytes one by one, because quickcheck's wider integers favour a few special values.
        let bytes: Bytes = std::array::from_fn(|_| u8::arbitrary(source));
        match self.generate(&bytes).map(|case| self.check(&case)) {
            None => TestResult::discard(),
            Some(Ok(())) => TestResult::passed(),
            Some(Err(failure)) => TestResult::error(format!("\n{failure}")),
        }
    }
}
