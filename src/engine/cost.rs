//! How long to wait for the reference, and when not to ask it.
//!
//! This only saves time, and decides no verdict. Nothing is ruled out for good: a case that was too
//! slow is tried again once there is twice the time for it, and one pass takes back any number of
//! timeouts below it.

use std::time::Duration;

use super::history::History;
use super::{Doubt, Footprint};

/// What a reference gets until it has answered once. It may have tables to build.
const FIRST_WAIT: Duration = Duration::from_secs(2);

/// Less than this says more about the machine than about the case.
pub const LEAST_PATIENCE: Duration = Duration::from_millis(30);

impl History {
    /// The time limit for a run that may take `patience` beyond the reference's fixed cost.
    pub fn time_limit(&self, patience: Duration) -> Duration {
        // Start-up times are noisy, and any warm run may be repeated cold.
        match self.fixed.iter().flatten().map(|fixed| fixed.elapsed.max(fixed.cpu)).max() {
            Some(fixed) => 3 * fixed + patience,
            // Between the long waits, other cases show whether it only hangs on some.
            None if !self.timeouts.is_multiple_of(3) => FIRST_WAIT / 4,
            None => patience.max(FIRST_WAIT * (1 << (self.timeouts / 3).min(4))),
        }
    }

    /// The CPU time that the reference gets while `wait` goes by. Limits count CPU time.
    pub fn work_within(&self, wait: Duration) -> Duration {
        let on_core = self.on_core + LEAST_PATIENCE;
        wait.mul_f64(on_core.div_duration_f64(on_core + self.queued))
    }

    /// Whether the reference may well answer a case within `patience`.
    pub fn is_worth_asking(&self, footprint: Footprint, patience: Duration) -> bool {
        let is_nonsense = |(from, doubt): &(Footprint, Doubt)| {
            matches!(doubt, Doubt::PastItsLimit { .. }) && from.is_within(footprint)
        };
        if self.doubts.iter().any(is_nonsense) {
            return false;
        }
        let mut walls = self.walls.iter().filter(|wall| wall.footprint.is_within(footprint));
        !self.has_answered()
            || walls.all(|wall| {
                // No reference is faster than reading its input.
                let growth = footprint.values.max(1) as f64 / wall.footprint.values.max(1) as f64;
                patience.as_secs_f64() >= 2.0 * growth * wall.outlasted.as_secs_f64()
            })
    }

    /// Whether a case is likely to go unanswered, so that a smaller one would be of more use.
    pub fn is_beyond(&self, footprint: Footprint) -> bool {
        // Until something has been answered, nothing says that smaller cases are the quick ones.
        self.has_answered() && self.walls.iter().any(|wall| wall.footprint.is_within(footprint))
    }

    /// For a reference that hangs on some cases of any size, a little more than its answers take.
    pub fn usual_patience(&self, footprint: Footprint) -> Option<Duration> {
        self.hangs.then(|| LEAST_PATIENCE + 8 * self.slowest_up_to(footprint))
    }
}
