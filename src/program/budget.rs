//! Turns a problem's limits into what one runtime is given, and what it is held to.

use super::Limits;
use super::job::MB;
use super::language::{Allowance, Language};
use super::process::{Resource, hard_limit};
use super::words::Placeholders;

/// Sanitizers' own use of memory must not count against the program.
const SANITIZER_ALLOWANCE: Allowance =
    Allowance { time_factor: 1, extra_ms: 0, memory_factor: 4, extra_mb: 512 };

/// The usual stack of a process, and the deepest that the JVM accepts.
const MIN_STACK: u64 = 8 * MB;
const MAX_STACK: u64 = 1024 * MB;

/// Runtimes refuse to start with a heap outside these sizes.
const MIN_HEAP: u64 = 16 * MB;
const MAX_HEAP: u64 = (1 << 20) * MB;

/// New objects get this part of the limit on top of it, so that what the program keeps may fill
/// the limit, even as one array. More would let a program keep much too much.
const YOUNG_DIVISOR: u64 = 8;

/// Code that has been compiled just in time has smaller frames than it has in a cold run. With
/// this much less stack it overflows first, and its shim then asks for a cold run.
const WARM_STACK_DIVISOR: u64 = 16;

/// The sizes for one run, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// What the process is held to, with room for the runtime's own memory.
    pub enforced: Limits,
    pub stack: u64,
    /// The heap for what the program keeps, and for its newest objects.
    kept: u64,
    young: u64,
    own_stack: bool,
}

impl Budget {
    pub fn new(language: &Language, sanitized: bool, limits: Limits) -> Self {
        let limits = if sanitized { SANITIZER_ALLOWANCE.apply(limits) } else { limits };
        let kept = limits.memory.clamp(MIN_HEAP, MAX_HEAP);
        let young = kept / YOUNG_DIVISOR;
        // Garbage fills a heap before it is collected, so all of it may be resident.
        let programs_own = if language.sizes_its_heap() { kept + young } else { limits.memory };
        let memory = programs_own.saturating_add(language.runtime_mb.saturating_mul(MB));
        Self {
            enforced: Limits { memory, ..limits },
            stack: limits.memory.clamp(MIN_STACK, MAX_STACK),
            kept,
            young,
            own_stack: language.own_stack,
        }
    }

    /// The stack that the program really gets, if the system allows less than it should have.
    pub fn lowered_stack(&self) -> Option<u64> {
        hard_limit(Resource::Stack).filter(|&hard| hard < self.stack && !self.own_stack)
    }

    /// Sets the sizes that a `run` command can name.
    pub fn fill(&self, values: &mut Placeholders, warm: bool) {
        let stack = self.lowered_stack().unwrap_or(self.stack);
        // A runtime that counts its own stack must stop before the system's runs out.
        let margin = MB.min(stack / 4);
        let counted_stack = if warm { stack / WARM_STACK_DIVISOR } else { stack - margin };
        values.set("stack_kb", (counted_stack / 1024).to_string());
        values.set("memory_mb", (self.kept / MB).to_string());
        values.set("young_mb", (self.young / MB).to_string());
        values.set("heap_mb", ((self.kept + self.young) / MB).to_string());
    }
}
