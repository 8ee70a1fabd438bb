//! Chooses the warm runs that are repeated cold.

use std::time::{Duration, Instant};

/// The first runs in a mode are all checked. State that leaks shows from the second on.
const FIRST_RUNS: u32 = 3;

/// Or this many, if the hash seed may show. Each cold run has its own, so even a short search
/// meets many.
const FIRST_SEEDS: u32 = 64;

/// Routine checks take one part in this many of the time.
const ROUTINE_SHARE: u32 = 50;

/// A case that is only just the largest or slowest yet is checked while checks take less than one
/// part in this many. Sizes grow a little at a time, and each step would be a record.
const RECORD_SHARE: u32 = 25;

/// Inputs this short are much alike. Checking each doubling among them would delay a quick find.
const TINY: usize = 256;

/// Times below this say more about the machine than about the case.
const NOISE: Duration = Duration::from_millis(2);

pub struct SpotChecks {
    started: Instant,
    spent: Duration,
    runs: u32,
    first_runs: u32,
    /// The size and the warm time of the largest and the slowest case that has been checked.
    largest: usize,
    slowest: Duration,
}

impl SpotChecks {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            spent: Duration::ZERO,
            runs: 0,
            first_runs: FIRST_RUNS,
            largest: 0,
            slowest: NOISE,
        }
    }

    /// Whether to repeat the warm run of a case of this size that took this long.
    pub fn wants(&mut self, size: usize, time: Duration) -> bool {
        self.runs = self.runs.saturating_add(1);
        let far_record = size > TINY.max(2 * self.largest) || time > 2 * self.slowest;
        let record = size > self.largest || time > self.slowest;
        let share = if record { RECORD_SHARE } else { ROUTINE_SHARE };
        let wanted = self.runs <= self.first_runs
            || far_record
            || self.spent * share < self.started.elapsed();
        if wanted {
            self.largest = self.largest.max(size);
            self.slowest = self.slowest.max(time);
        }
        wanted
    }

    /// Checks more of the first runs, for a program that may depend on its hash seed.
    pub fn try_many_seeds(&mut self) {
        self.first_runs = FIRST_SEEDS;
    }

    /// Checks the next runs as if they were the first.
    pub fn start_over(&mut self) {
        self.runs = 0;
    }

    /// Counts the time that a check took.
    pub fn charge(&mut self, time: Duration) {
        self.spent += time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_cases_and_far_records_are_checked_whatever_the_cost() {
        let mut checks = SpotChecks::new();
        checks.charge(Duration::from_secs(3600));
        let quick = Duration::ZERO;
        assert!((0..FIRST_RUNS).all(|_| checks.wants(1000, quick)));
        assert!(!checks.wants(1500, quick));
        assert!(checks.wants(2100, quick));
        assert!(checks.wants(1000, Duration::from_millis(50)));
        assert!(!checks.wants(2100, Duration::from_millis(50)));
    }

    #[test]
    fn ordinary_cases_are_checked_again_as_time_passes() {
        let mut checks = SpotChecks { runs: FIRST_RUNS, largest: 1000, ..SpotChecks::new() };
        checks.charge(Duration::from_secs(1));
        assert!(!checks.wants(1000, Duration::ZERO));
        checks.started -= Duration::from_secs(ROUTINE_SHARE.into());
        assert!(checks.wants(1000, Duration::ZERO));
    }
}
