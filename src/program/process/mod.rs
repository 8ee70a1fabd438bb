//! Starts processes, holds them to their limits, and leaves none behind.

mod keeper;
mod pipes;
mod relay;
mod streams;
pub mod sys;
mod watch;
mod wire;

use std::fs::Permissions;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
pub use rustix::process::Resource;
use rustix::process::{Pid, getrlimit};
use tempfile::TempDir;

use super::{Ending, Job, Limits, Outcome, ensure_not_cancelled};
pub use relay::{HangUp, Happening, Idleness, Line, Relay};
pub(super) use streams::RUNTIME_ERROR;
use streams::Streams;
pub use watch::Watch;
pub use wire::Launch;
use wire::{Aftermath, Order, Remains};

/// How much output is kept of a run that passed a limit.
const OUTPUT_EXCERPT: u64 = 64 << 10;

/// The most of a resource that the system lets a program have, if there is a bound.
pub fn hard_limit(resource: Resource) -> Option<u64> {
    getrlimit(resource).maximum
}

/// A place where one process at a time runs: a keeper, streams and a scratch folder.
///
/// Dropping it kills whatever runs there. After an error it must be dropped.
pub struct Chamber {
    keeper: Child,
    socket: UnixStream,
    streams: Streams,
    scratch: TempDir,
    /// How long the latest run waited for a core.
    queued: Duration,
}

/// Why [`Chamber::wait`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Replied,
    Ended,
    Exceeded(Ending),
}

impl Chamber {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::Builder::new()
            .prefix("banrye-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .context("cannot make a scratch folder")?;
        let streams = Streams::new(scratch.path())?;
        let (socket, keepers_end) = UnixStream::pair()?;
        // Its own name and group keep it alive when the harness is killed by name or by group.
        let keeper = Command::new(sys::own_executable()?)
            .arg0("keeper")
            .process_group(0)
            .env(keeper::SCRATCH_VARIABLE, scratch.path())
            .stdin(OwnedFd::from(keepers_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a process")?;
        Ok(Self { keeper, socket, streams, scratch, queued: Duration::ZERO })
    }

    /// Runs a job in a new process. The job's arguments must be in `launch` already.
    pub fn run(&mut self, launch: &Launch, job: &Job) -> Result<Outcome> {
        self.begin(launch, job)?;
        self.finish(launch, job.limits)
    }

    /// Starts a job in a new process, for [`end`](Self::end) to conclude.
    pub fn begin(&mut self, launch: &Launch, job: &Job) -> Result<()> {
        self.streams.open_for(job)?;
        self.prepare(job)?;
        Ok(wire::send(&self.socket, &Some(launch), &self.streams.standard())?)
    }

    /// Runs a build tool, whose two output streams both end up in `stdout`.
    pub fn run_tool(&mut self, launch: &Launch, limits: Limits) -> Result<Outcome> {
        self.prepare(&Job::new(b"", limits))?;
        let [input, output, _] = self.streams.standard();
        wire::send(&self.socket, &Some(launch), &[input, output, output])?;
        self.finish(launch, limits)
    }

    pub fn prepare(&mut self, job: &Job) -> Result<()> {
        ensure_not_cancelled()?;
        self.streams.prepare(job).context("cannot prepare the program's input and scratch folder")
    }

    /// Starts a process for jobs like this one. It finds `channel` at descriptors 200 and up.
    pub fn serve(&mut self, launch: &Launch, job: &Job, channel: &[BorrowedFd]) -> Result<()> {
        self.streams.open_for(job)?;
        let descriptors = [&self.streams.standard()[..], channel].concat();
        Ok(wire::send(&self.socket, &Some(launch), &descriptors)?)
    }

    /// Waits until `replies` is readable, the process ends, or it passes a limit.
    /// `on_look` is called each time that the process has run long enough to be looked at.
    pub fn wait(
        &mut self,
        mut watch: Watch,
        replies: Option<BorrowedFd>,
        mut on_look: impl FnMut(),
    ) -> Result<Event> {
        let interval = Timespec::try_from(watch::INTERVAL)?;
        self.queued = Duration::ZERO;
        loop {
            let ended = self.socket.as_fd();
            let sources = [replies.unwrap_or(ended), ended, self.streams.errors()];
            let mut events = sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            retry_on_intr(|| poll(&mut events, Some(&interval)))?;
            let [replied, ended, complained] = events.map(|event| !event.revents().is_empty());
            ensure_not_cancelled()?;
            if complained {
                self.streams.drain_errors();
            }
            if ended {
                return Ok(Event::Ended);
            } else if replied {
                return Ok(Event::Replied);
            } else if watch.is_due() {
                on_look();
                let passed = watch.look(self.usage(), self.streams.output_size()?);
                self.queued = watch.queued();
                if let Some(limit) = passed {
                    return Ok(Event::Exceeded(limit));
                }
            }
        }
    }

    /// What the process and its descendants use now.
    pub fn usage(&self) -> sys::Usage {
        sys::usage_below(Pid::from_child(&self.keeper))
    }

    fn waits_for_input(&self) -> bool {
        sys::reads_a_pipe_below(Pid::from_child(&self.keeper))
    }

    /// The working folder, which holds what the last run left there.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Whether the last run took anything from its standard input. Opening `/dev/stdin` again, or
    /// mapping it, does not show.
    pub fn input_was_read(&mut self) -> Result<bool> {
        Ok(self.streams.input_position()? > 0)
    }

    /// The running process.
    pub fn process(&self) -> Option<Pid> {
        sys::children(Pid::from_child(&self.keeper)).first().copied()
    }

    /// Kills the process and its descendants, and returns once they are gone.
    pub fn kill(&mut self) -> Result<()> {
        wire::send(&self.socket, &Order::None, &[])?;
        self.aftermath().map(drop)
    }

    fn aftermath(&mut self) -> Result<Aftermath> {
        let (aftermath, _) =
            wire::receive(&self.socket).context("a program's keeper was killed")?;
        self.streams.drain_errors();
        Ok(aftermath)
    }

    fn finish(&mut self, launch: &Launch, limits: Limits) -> Result<Outcome> {
        let event = self.wait(Watch::cold(limits), None, || ())?;
        self.end(event, launch, limits)
    }

    /// Collects the outcome of a new process, and kills it first if it has not ended.
    pub fn end(&mut self, event: Event, launch: &Launch, limits: Limits) -> Result<Outcome> {
        if event != Event::Ended {
            wire::send(&self.socket, &Order::None, &[])?;
        }
        let Remains { status, time, memory } = self
            .aftermath()?
            .map_err(|cause| anyhow!("cannot run {}: {cause}", launch.command[0].display()))?;
        let status = ExitStatus::from_raw(status);
        let ending = match (event, status.signal()) {
            (Event::Exceeded(limit), _) => limit,
            (_, Some(signal)) => Ending::Signal(signal),
            (_, None) => Ending::from_code(status.code().unwrap_or_default()),
        };
        let outcome = self.outcome(ending, time, memory, limits)?;
        Ok(Outcome { memory: Some(memory), cold: true, ..outcome })
    }

    /// Collects the output of a run. A passed limit overrules how the program itself ended.
    pub fn outcome(
        &mut self,
        ending: Ending,
        time: Duration,
        memory: u64,
        limits: Limits,
    ) -> Result<Outcome> {
        let size = self.streams.output_size()?;
        let ending = match ending {
            Ending::Signal(libc::SIGXFSZ) => Ending::OutputLimit,
            _ if ending.is_limit() => ending,
            _ => watch::exceeded(limits, time, memory, size).unwrap_or(ending),
        };
        let kept = if ending.is_limit() { size.min(OUTPUT_EXCERPT) } else { size };
        let (stdout, stderr_tail) =
            (self.streams.take_output(kept)?, self.streams.take_error_tail());
        Ok(Outcome { stdout, stderr_tail, time, queued: self.queued, ..Outcome::of(ending) })
    }
}

impl Drop for Chamber {
    fn drop(&mut self) {
        // The keeper takes a closed socket as the harness's death, and cleans up.
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.keeper.wait();
    }
}
