//! Asks whether time is up after every so much work, since a clock costs more than a value does.

use std::cell::Cell;

use super::Plan;
use crate::input::description::BlockId;

/// Work is counted in cells drawn or read. This much takes well under a millisecond.
const WORK_BETWEEN_POLLS: u64 = 1 << 14;
/// The work of one try at a round, a line or a field, apart from its lists.
const STEP: u64 = 32;

pub struct Lateness<'a> {
    plan: &'a Plan,
    poll: &'a dyn Fn() -> bool,
    work_since_poll: Cell<u64>,
    is_late: Cell<bool>,
}

impl<'a> Lateness<'a> {
    pub fn new(plan: &'a Plan, poll: &'a dyn Fn() -> bool) -> Self {
        Self { plan, poll, work_since_poll: Cell::new(0), is_late: Cell::new(false) }
    }

    /// What the latest poll said. Once true, it stays true.
    pub fn is_late(&self) -> bool {
        self.is_late.get()
    }

    /// Counts `work`, and returns whether to go on with it.
    #[inline]
    pub fn allows(&self, work: u64) -> bool {
        self.work_since_poll.update(|so_far| so_far + work);
        if self.work_since_poll.get() >= WORK_BETWEEN_POLLS {
            self.work_since_poll.set(0);
            self.is_late.update(|was_late| was_late || (self.poll)());
        }
        !self.is_late()
    }

    /// The same for one step in `block`, which may look at all the `values` before it.
    #[inline]
    pub fn allows_step(&self, block: BlockId, values: u64) -> bool {
        self.allows(if self.plan.blocks[block].scans_lists { STEP + values } else { STEP })
    }
}
