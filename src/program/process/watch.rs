//! Decides, from a look now and then, whether a running program has passed a limit.

use std::time::{Duration, Instant};

use super::sys::Usage;
use crate::program::{Ending, Limits};

/// The time between looks. Shorter runs are never looked at.
pub const INTERVAL: Duration = Duration::from_millis(10);

pub struct Watch {
    limits: Limits,
    last_look: Instant,
    /// CPU time that belongs to earlier jobs. For a warm process, the first look sets it.
    earlier: Option<Duration>,
    time: Duration,
    asleep: Duration,
    /// Running, or waiting for a core.
    awake: Duration,
}

impl Watch {
    /// Watches a process from its start.
    pub fn cold(limits: Limits) -> Self {
        Self { earlier: Some(Duration::ZERO), ..Self::warm(limits) }
    }

    /// Watches one job of a process that has run before.
    pub fn warm(limits: Limits) -> Self {
        let (time, asleep, awake) = Default::default();
        Self { limits, last_look: Instant::now(), earlier: None, time, asleep, awake }
    }

    /// How long the program has been seen to wait for a core.
    pub fn queued(&self) -> Duration {
        self.awake.saturating_sub(self.time)
    }

    /// How long a program may take, counting its sleep.
    pub fn sleep_cap(&self) -> Duration {
        self.limits.time.saturating_add(self.limits.time / 2 + 20 * INTERVAL)
    }

    pub fn is_due(&self) -> bool {
        self.last_look.elapsed() >= INTERVAL
    }

    /// The limit that has been passed, if any.
    pub fn look(&mut self, usage: Usage, output: u64) -> Option<Ending> {
        // Waiting for a core is not sleep, and neither is time for which the harness was held up,
        // so a busy machine cannot cause a timeout.
        if !usage.awake {
            self.asleep += self.last_look.elapsed().min(2 * INTERVAL);
        } else if self.earlier.is_some() {
            self.awake += self.last_look.elapsed();
        }
        self.last_look = Instant::now();
        self.time = usage.time.saturating_sub(*self.earlier.get_or_insert(usage.time));
        exceeded(self.limits, self.time, usage.memory, output)
            .or((self.time + self.asleep > self.sleep_cap()).then_some(Ending::TimeLimit))
    }
}

/// The limit that these amounts pass. Memory and output come first, as running out of either
/// can make a program spin.
pub fn exceeded(limits: Limits, time: Duration, memory: u64, output: u64) -> Option<Ending> {
    if output > limits.output {
        Some(Ending::OutputLimit)
    } else if memory > limits.memory {
        Some(Ending::MemoryLimit)
    } else {
        (time > limits.time).then_some(Ending::TimeLimit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks a thousand times, as if ten seconds went by without the program getting any CPU.
    fn starve(awake: bool) -> (Option<Ending>, Duration) {
        let limits = Limits { time: Duration::from_millis(50), memory: 1, output: 1 };
        let mut watch = Watch::cold(limits);
        let ending = (0..1000).find_map(|_| {
            watch.last_look -= INTERVAL;
            watch.look(Usage { awake, ..Usage::default() }, 0)
        });
        (ending, watch.queued())
    }

    #[test]
    fn waiting_for_a_core_is_never_a_timeout_but_sleeping_is() {
        assert!(matches!(starve(true), (None, queued) if queued >= 1000 * INTERVAL));
        assert_eq!(starve(false), (Some(Ending::TimeLimit), Duration::ZERO));
    }
}
