//! Everything that differs between Linux and other Unix systems, which only run cold.

use std::time::Duration;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod os;

pub use os::*;

/// A look at all the processes below a keeper while they run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// CPU time since they started.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// How many there are.
    pub processes: usize,
    /// Whether any thread is running, or would be if the machine were less busy.
    pub awake: bool,
}
