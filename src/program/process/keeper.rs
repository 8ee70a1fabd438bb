//! The keeper: a small process between the harness and each program it starts.
//!
//! It outlives a harness that is killed, and then kills what is left and removes the scratch
//! folder. Being small, it also keeps the harness's memory out of the program's `ru_maxrss`,
//! which starts at the parent's peak.
//!
//! A keeper is this same executable, started with [`SCRATCH_VARIABLE`] set. It takes over before
//! `main`, so it works from any binary that links this module, and needs no compiler.

use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, getpid, getrlimit, kill_process, kill_process_group, setrlimit,
};

use super::sys;
use super::wire::{self, Aftermath, Launch, Order, Remains};

/// Names the scratch folder, and marks the process as a keeper.
pub const SCRATCH_VARIABLE: &str = "BANRYE_KEEPER";

/// Where descriptors after the standard three go: far from any that a program opens.
const FIRST_CHANNEL_DESCRIPTOR: i32 = 200;

#[allow(unsafe_code, reason = "a test binary has no `main` of ours to call this from")]
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = take_over;

extern "C" fn take_over() {
    let Some(scratch) = env::var_os(SCRATCH_VARIABLE) else { return };
    // Serving ends with an error when the harness goes away, and nobody is left to tell.
    let _ = serve(Path::new(&scratch));
    std::process::exit(0);
}

fn serve(scratch: &Path) -> io::Result<()> {
    let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // Only a process that was handed a socket is a keeper, and only then is the folder its own.
    harness.local_addr()?;
    let served = Keeper::new(harness).and_then(|keeper| keeper.obey(scratch));
    fs::remove_dir_all(scratch).and(served)
}

struct Keeper {
    harness: UnixStream,
    /// Readable after a child has ended.
    deaths: UnixStream,
    /// The limits that the user's shell set, for launches that name none.
    own_limits: [(Resource, Rlimit); 2],
}

impl Keeper {
    fn new(harness: UnixStream) -> io::Result<Self> {
        use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};
        sys::adopt_orphans()?;
        let (deaths, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        // A keeper leaves only after the harness. Unlike ignoring, a handler is not inherited.
        for signal in [SIGHUP, SIGINT, SIGPIPE, SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        // A judge counts resident memory only, so a soft limit on reserving it must not apply.
        for kind in [Resource::As, Resource::Data] {
            let maximum = getrlimit(kind).maximum;
            let _ = setrlimit(kind, Rlimit { current: maximum, maximum });
        }
        let own_limits = [Resource::Stack, Resource::Fsize].map(|kind| (kind, getrlimit(kind)));
        Ok(Self { harness, deaths, own_limits })
    }

    fn obey(&self, scratch: &Path) -> io::Result<()> {
        loop {
            let (order, descriptors) = wire::receive::<Order>(&self.harness)?;
            let Some(launch) = order else { continue };
            let aftermath: Aftermath = self
                .start(&launch, descriptors, scratch)
                .map(|child| self.see_out(child))
                .map_err(|error| error.to_string());
            wire::send(&self.harness, &aftermath, &[])?;
        }
    }

    fn start(&self, launch: &Launch, descriptors: Vec<OwnedFd>, scratch: &Path) -> io::Result<Pid> {
        // The child inherits these. Setting them here lets `spawn` avoid a full fork.
        for ((kind, own), wanted) in self.own_limits.iter().zip([launch.stack, launch.file_size]) {
            let current = wanted.map(|bytes| bytes.min(own.maximum.unwrap_or(u64::MAX)));
            setrlimit(*kind, Rlimit { current: current.or(own.current), ..*own })?;
        }
        let mut descriptors = descriptors.into_iter();
        let mut stream = || descriptors.next().ok_or(io::ErrorKind::InvalidInput);
        let (program, args) = launch.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(args).stdin(stream()?).stdout(stream()?).stderr(stream()?).process_group(0);
        command.current_dir(launch.folder.as_ref().map_or(scratch, Path::new));
        command.env_remove(SCRATCH_VARIABLE).env("TMPDIR", scratch);
        for (name, value) in &launch.env {
            match value.as_str() {
                "" => command.env_remove(name),
                _ => command.env(name, value),
            };
        }
        if launch.exact_memory {
            force_fork(&mut command);
        }
        let channel =
            descriptors.zip(FIRST_CHANNEL_DESCRIPTOR..).map(|(fd, at)| inheritable(&fd, at));
        let _channel = channel.collect::<io::Result<Vec<_>>>()?;
        Ok(Pid::from_child(&command.spawn()?))
    }

    /// Waits until `child` ends or the harness speaks or dies, then kills all that remains.
    fn see_out(&self, child: Pid) -> Remains {
        let mut remains = Remains::default();
        let mut ended = false;
        while !ended && self.a_child_died() {
            while let Some(pid) = reap(child, libc::WNOHANG, &mut remains) {
                ended |= pid == child;
            }
        }
        let _ = kill_process_group(child, Signal::KILL);
        loop {
            // Each death hands the keeper the next generation, whatever group it has moved to.
            for orphan in sys::children(getpid()) {
                let _ = kill_process(orphan, Signal::KILL);
            }
            if reap(child, 0, &mut remains).is_none() {
                return remains;
            }
        }
    }

    fn a_child_died(&self) -> bool {
        let mut events = [&self.harness, &self.deaths].map(|fd| PollFd::new(fd, PollFlags::IN));
        retry_on_intr(|| poll(&mut events, None)).is_ok()
            && events[0].revents().is_empty()
            && (&self.deaths).read(&mut [0; 64]).is_ok()
    }
}

/// A copy of `descriptor` with the given number, in place of any that the user's shell left there.
#[allow(unsafe_code, reason = "rustix can only duplicate onto a descriptor that is open")]
fn inheritable(descriptor: &OwnedFd, number: i32) -> io::Result<OwnedFd> {
    // SAFETY: the keeper opens only a few descriptors, so nothing in it owns one this high.
    unsafe {
        match libc::dup2(descriptor.as_raw_fd(), number) {
            -1 => Err(io::Error::last_os_error()),
            copy => Ok(OwnedFd::from_raw_fd(copy)),
        }
    }
}

/// `spawn` usually lends the child the keeper's memory until `exec`, and the peak starts there.
/// A fork is slower, but starts with only the pages that the keeper has written to.
#[allow(unsafe_code, reason = "a hook is the only way to ask for a fork")]
fn force_fork(command: &mut Command) {
    // SAFETY: the hook does nothing.
    unsafe { command.pre_exec(|| Ok(())) };
}

/// Collects one dead child, adding its use to `remains`, and its status too if it is `main`.
#[allow(unsafe_code, reason = "rustix has no wait4")]
fn reap(main: Pid, flags: i32, remains: &mut Remains) -> Option<Pid> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and wait4 only writes to the two locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, flags, &mut usage), usage)
    };
    let pid = Pid::from_raw(pid.max(0))?;
    for time in [usage.ru_utime, usage.ru_stime] {
        remains.time += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    }
    remains.memory = remains.memory.max(usage.ru_maxrss as u64 * sys::MAX_RSS_UNIT);
    if pid == main {
        remains.status = status;
    }
    Some(pid)
}
