//! What one run of a solver did.

use std::fmt;
use std::time::Duration;

use super::display::printable;
use super::{Conversation, Trace};

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    /// Standard output; only its start if a limit was exceeded.
    pub stdout: Vec<u8>,
    /// The last 64 KB of standard error.
    pub stderr_tail: Vec<u8>,
    /// CPU time.
    pub time: Duration,
    /// How long it waited for a core, as far as that was seen.
    pub queued: Duration,
    /// Peak resident memory in bytes, known for cold runs.
    pub memory: Option<u64>,
    /// Whether nothing was left from an earlier run, as in a new process.
    pub cold: bool,
    /// Of the checked build on the same input, if that has run.
    pub trace: Option<Box<Trace>>,
    pub conversation: Option<Box<Conversation>>,
}

impl Outcome {
    /// A warm run that took no time and printed nothing.
    pub fn of(ending: Ending) -> Self {
        let (stdout, stderr_tail, time, queued, memory, trace, conversation) = Default::default();
        Self { ending, stdout, stderr_tail, time, queued, memory, cold: false, trace, conversation }
    }

    /// Whether a judge could not tell the two runs apart.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.ending == other.ending && self.stdout == other.stdout
    }

    /// The output of a run that came to its end.
    pub fn printed(&self) -> Option<&[u8]> {
        (self.ending == Ending::Success).then_some(&self.stdout)
    }

    /// The end of standard error, fit for a terminal.
    pub fn last_words(&self) -> String {
        let text = printable(&self.stderr_tail[self.stderr_tail.len().saturating_sub(1200)..]);
        let lines: Vec<&str> = text.trim_end().lines().collect();
        lines[lines.len().saturating_sub(12)..].join("\n")
    }

    /// How it ended, and under that what it said last.
    pub fn account(&self) -> String {
        if let Some(objection) = self.objection() {
            return format!("a refusal by the interactor: {objection}");
        }
        format!("{}\n{}", self.ending, self.last_words()).trim_end().to_owned()
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// Exit code 0, within the limits.
    Success,
    /// Another exit code.
    Exit(i32),
    /// Killed by this signal.
    Signal(i32),
    /// Used too much CPU time, or slept too long.
    TimeLimit,
    /// Used too much memory.
    MemoryLimit,
    /// Printed too much.
    OutputLimit,
}

impl Ending {
    pub fn from_code(code: i32) -> Self {
        if code == 0 { Self::Success } else { Self::Exit(code) }
    }

    /// Whether the program was stopped for exceeding a limit.
    pub fn is_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // These signals have the same numbers on every Unix.
        match *self {
            Self::Success => f.write_str("exit code 0"),
            Self::Exit(code) => write!(f, "exit code {code}"),
            Self::Signal(4) => f.write_str("SIGILL (illegal instruction)"),
            Self::Signal(5) => f.write_str("SIGTRAP (trap)"),
            Self::Signal(6) => f.write_str("SIGABRT (aborted)"),
            Self::Signal(8) => f.write_str("SIGFPE (arithmetic error)"),
            Self::Signal(9) => f.write_str("SIGKILL (killed)"),
            Self::Signal(11) => f.write_str("SIGSEGV (segmentation fault)"),
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::TimeLimit => f.write_str("time limit exceeded"),
            Self::MemoryLimit => f.write_str("memory limit exceeded"),
            Self::OutputLimit => f.write_str("output limit exceeded"),
        }
    }
}

#[cfg(test)]
impl Outcome {
    pub fn printing(output: &str) -> Self {
        Self { stdout: output.into(), ..Self::of(Ending::Success) }
    }
}
