//! What goes into one run and what comes out.

use std::fmt;
use std::time::Duration;

/// One mebibyte, which judges call a megabyte.
pub const MB: u64 = 1 << 20;

/// What one run may use. They are exact: see `Program::allowance` for slower runtimes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time, summed over threads and child processes.
    pub time: Duration,
    /// Peak resident memory in bytes. The stack may grow as deep.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

/// One run of a program.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Standard input.
    pub input: &'a [u8],
    /// Command-line arguments, such as a generator's seed.
    pub args: &'a [&'a str],
    /// Names and contents of files that the program finds in its working folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// What the run may use.
    pub limits: Limits,
}

impl<'a> Job<'a> {
    /// A job with no arguments and no files.
    pub fn new(input: &'a [u8], limits: Limits) -> Self {
        Self { input, args: &[], files: &[], limits }
    }

    /// How many bytes the program is given to read.
    pub(super) fn size(&self) -> usize {
        self.input.len() + self.files.iter().map(|(_, content)| content.len()).sum::<usize>()
    }
}

/// What one run did.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// Standard output; only its start if a limit was exceeded.
    pub stdout: Vec<u8>,
    /// The last 64 KB of standard error.
    pub stderr_tail: Vec<u8>,
    /// CPU time.
    pub time: Duration,
    /// Peak resident memory in bytes, known for cold runs.
    pub memory: Option<u64>,
    /// Whether it ran in a fresh process.
    pub cold: bool,
}

impl Outcome {
    /// Whether a judge could not tell the two runs apart.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.ending == other.ending && self.stdout == other.stdout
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
    pub(super) fn from_code(code: i32) -> Self {
        if code == 0 { Self::Success } else { Self::Exit(code) }
    }

    /// Whether the program was stopped for exceeding a limit.
    pub fn is_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Success => f.write_str("exit code 0"),
            Self::Exit(code) => write!(f, "exit code {code}"),
            Self::Signal(libc::SIGSEGV) => f.write_str("SIGSEGV (segmentation fault)"),
            Self::Signal(libc::SIGABRT) => f.write_str("SIGABRT (aborted)"),
            Self::Signal(libc::SIGFPE) => f.write_str("SIGFPE (arithmetic error)"),
            Self::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => f.write_str(name),
                None => write!(f, "signal {signal}"),
            },
            Self::TimeLimit => f.write_str("time limit exceeded"),
            Self::MemoryLimit => f.write_str("memory limit exceeded"),
            Self::OutputLimit => f.write_str("output limit exceeded"),
        }
    }
}
