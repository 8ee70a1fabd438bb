//! What the table of languages says about one of them.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::Limits;
use super::job::MB;
use super::words::Words;
use crate::engine::Checks;

/// How to build and run one language. docs/languages.md explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    like: Option<String>,
    pub extensions: Vec<String>,
    pub install: Option<String>,
    pub tool: Option<String>,
    pub runtime: Option<String>,
    pub locate: Words,
    pub file: String,
    pub standard: String,
    pub flags: Words,
    pub runtime_flags: Words,
    pub link: Words,
    pub sanitize: Words,
    pub fill: Words,
    pub testlib: Words,
    pub precompile: Words,
    pub list_headers: Words,
    pub compile: Words,
    pub run: Words,
    pub env: BTreeMap<String, String>,
    pub shim: Option<Shim>,
    pub warm: Vec<Mode>,
    pub out_of_memory: Option<String>,
    pub runtime_mb: u64,
    pub own_stack: bool,
    pub allowance: Allowance,
}

impl Language {
    pub fn checks(&self) -> Checks {
        match self.shim {
            Some(Shim::Java) => Checks::Overflow,
            _ if self.sanitize.is_empty() => Checks::None,
            Some(Shim::Rust) => Checks::Overflow,
            _ => Checks::Undefined,
        }
    }

    /// Whether the runtime is told the size of its whole heap.
    pub fn sizes_its_heap(&self) -> bool {
        self.run.0.iter().any(|word| word.contains("{heap_mb}"))
    }
}

/// The code that runs a program warm, inside its runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shim {
    C,
    Rust,
    Python,
    Java,
    Node,
}

/// A rung of the ladder above cold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The loaded program runs again, once its state is put back.
    Reuse,
    /// A new copy runs in a runtime that is already started: a fork, or a new class loader.
    #[serde(alias = "fresh")]
    Isolated,
}

/// What a judge adds to a problem's limits for a slower runtime.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowance {
    pub time_factor: u32,
    pub extra_ms: u64,
    pub memory_factor: u64,
    pub extra_mb: u64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { time_factor: 1, extra_ms: 0, memory_factor: 1, extra_mb: 0 }
    }
}

impl Allowance {
    pub fn apply(self, limits: Limits) -> Limits {
        let time = limits.time.saturating_mul(self.time_factor);
        let memory = limits.memory.saturating_mul(self.memory_factor);
        Limits {
            time: time.saturating_add(Duration::from_millis(self.extra_ms)),
            memory: memory.saturating_add(self.extra_mb.saturating_mul(MB)),
            ..limits
        }
    }
}
