//! A seeded test, a quickcheck property and a fuzz target.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};

use arbitrary::Unstructured;
use quickcheck::{Arbitrary, Gen, TestResult, Testable};

use super::session::Session;
use super::watchdog::{self, Silence, Watchdog};
use super::{Failure, Problem};
use crate::engine::Input;
use crate::input::case::Case;

/// Handing one case to a watched thread costs more than the case, so quickcheck's are run this
/// many at a time. It is quickcheck's usual number of tests.
const BATCH: u64 = 100;

/// What a driver that is called once for each case keeps between calls.
#[derive(Default)]
pub(super) struct Memory {
    /// Cases that have passed, and that quickcheck has not been told of yet.
    passed_ahead: AtomicU64,
    /// The fuzz target's watchdog. It leaves when the sender is dropped.
    guard: OnceLock<(Arc<Watchdog>, mpsc::Sender<()>)>,
}

/// A copy may be given another solution, so it starts afresh.
impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Problem {
    /// The case that some bytes stand for, or `None` if they are discarded.
    pub fn generate(&self, bytes: &[u8]) -> Option<Case> {
        self.generator.any(Unstructured::new(bytes)).ok()
    }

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

    /// The body of a `fuzz_target!`.
    ///
    /// # Panics
    ///
    /// With the report, once a disagreement has been shrunk and saved, or if the description gives
    /// no case. A solver that exceeds the time limit cannot be unwound, so that aborts the process.
    pub fn fuzz(&self, bytes: &[u8]) {
        let (watchdog, _) = self.memory.guard.get_or_init(|| self.start_fuzzing());
        let Some(case) = self.generate(bytes) else { return };
        if let Err(failure) =
            Session::new(self, watchdog).check(&Input::parsed(case, &self.generator))
        {
            panic!("{failure}");
        }
    }

    fn start_fuzzing(&self) -> (Arc<Watchdog>, mpsc::Sender<()>) {
        // A fuzzer would try for ever to get a case out of a description that has none.
        let idle = self.clone().solution(|_| "");
        if let Err(failure) = (Self { reference: idle.solution.clone(), ..idle }).search(0, 1) {
            panic!("{failure}");
        }
        let (watchdog, (sender, receiver)) = (Watchdog::new(), mpsc::channel());
        watchdog.adopt_this_thread();
        let (problem, inner) = (self.clone(), watchdog.clone());
        let guard = watchdog::spawn(move || {
            if let Err(Silence::Hung(input)) = inner.wait_for::<()>(&receiver, problem.time_limit) {
                eprintln!("{}", problem.after_hang(&inner, input));
                std::process::abort();
            }
        });
        guard.expect("a thread for the time limit");
        (watchdog, sender)
    }
}

/// A problem is a property: its solvers agree. Failures go through Banrye's shrinker, not quickcheck's.
impl Testable for Problem {
    fn result(&self, source: &mut Gen) -> TestResult {
        let ahead = &self.memory.passed_ahead;
        if ahead.fetch_update(Relaxed, Relaxed, |ahead| ahead.checked_sub(1)).is_ok() {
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
