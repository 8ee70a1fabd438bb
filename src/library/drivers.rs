//! A seeded test and a quickcheck property.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use quickcheck::{Arbitrary, Gen, TestResult, Testable};

use super::fuzz::FuzzTarget;
use super::{Failure, Problem};

/// Handing one case to a watched thread costs more than the case, so quickcheck's are run this
/// many at a time. It is quickcheck's usual number of tests.
const BATCH: u64 = 100;

/// What a driver that is called once for each case keeps between calls.
#[derive(Default)]
pub(super) struct Memory {
    /// Cases that have passed, and that quickcheck has not been told of yet.
    passed_ahead: AtomicU64,
    pub target: OnceLock<Box<FuzzTarget>>,
}

/// A copy may be given another solution, so it starts afresh.
impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Problem {
    /// Compares the solvers on `cases` different cases, or on all if there are fewer, and returns
    /// how many more were discarded.
    pub fn search(&self, seed: u64, cases: u64) -> Result<u64, Failure> {
        self.watched(move |session| session.search(seed, cases))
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
}

/// A problem is a property: its solvers agree. Failures go through Banrye's shrinker, not quickcheck's.
impl Testable for Problem {
    fn result(&self, source: &mut Gen) -> TestResult {
        let ahead = &self.memory.passed_ahead;
        if ahead.try_update(Relaxed, Relaxed, |ahead| ahead.checked_sub(1)).is_ok() {
            return TestResult::passed();
        }
        // Bytes one by one, because quickcheck's wider integers favour a few special values.
        let seed = u64::from_le_bytes(std::array::from_fn(|_| u8::arbitrary(source)));
        if let Err(failure) = self.search(seed, BATCH) {
            return TestResult::error(format!("\n{failure}"));
        }
        ahead.store(BATCH - 1, Relaxed);
        TestResult::passed()
    }
}
