//! Keeps a program's warm processes from one search to the next.

use std::sync::{Arc, Mutex};

use super::Runner;
use crate::engine::locked;
use crate::program::Program;

/// Idle runners of one program. Clones share them.
#[derive(Clone, Default)]
pub struct Standby(Arc<Mutex<Vec<Runner>>>);

impl Standby {
    /// One that is warm already, unless the program has been built anew since.
    pub fn take(&self, program: &Program) -> Runner {
        let mut idle = locked(&self.0);
        idle.retain(|runner| runner.program.is_same_build(program));
        idle.pop().unwrap_or_else(|| program.runner())
    }

    pub fn put_back(&self, runner: Runner) {
        if runner.warm.is_some() {
            locked(&self.0).push(runner);
        }
    }
}
