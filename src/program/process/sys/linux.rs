//! Linux: `/proc`, memory files, subreapers and CPU affinity.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, getpid, set_child_subreaper};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::Usage;

/// Whether the shims work on this system.
pub const RUNS_WARM: bool = true;

/// Bytes in one unit of `ru_maxrss`.
pub const MAX_RSS_UNIT: u64 = 1024;

/// This very executable, even if its file has since been replaced.
pub fn own_executable() -> io::Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    if link.exists() {
        return Ok(link.into());
    }
    which::which(env::args_os().next().unwrap_or_default()).map_err(io::Error::other)
}

/// Whether running processes can be looked into. Some containers hide `/proc`, or a part of it.
pub fn can_watch() -> bool {
    ["stat", "children"].iter().all(|file| File::open(format!("/proc/thread-self/{file}")).is_ok())
}

/// A file without a name.
pub fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create("stream", MemfdFlags::CLOEXEC)?.into())
}

/// Makes orphaned descendants this process's children, so that none can slip away.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// The children of a process.
pub fn children(parent: Pid) -> Vec<Pid> {
    let lists =
        threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    let lists: String = lists.collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

/// What the descendants of `root` use. Processes that end meanwhile are passed over.
pub fn usage_below(root: Pid) -> Usage {
    let mut usage = Usage::default();
    let (mut ticks, mut private_memory) = (0, 0);
    let mut pending = children(root);
    while let Some(pid) = pending.pop() {
        let folder = PathBuf::from(format!("/proc/{pid}"));
        // utime, stime, cutime and cstime, in the order of proc_pid_stat(5).
        let stat = stat_after_name(folder.join("stat"));
        let times = stat.split_whitespace().skip(11).take(4);
        ticks += times.filter_map(|field| field.parse::<u64>().ok()).sum::<u64>();

        let status = fs::read(folder.join("status")).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        private_memory += status_bytes(&status, "RssAnon:").unwrap_or(0);
        let peak = status_bytes(&status, "VmHWM:").unwrap_or(0);
        usage.memory = usage.memory.max(peak).max(private_memory);

        usage.processes += 1;
        usage.awake = usage.awake
            || threads(pid).any(|t| stat_after_name(t.join("stat")).starts_with(['R', 'D']));
        pending.extend(children(pid));
    }
    usage.time = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    usage
}

/// Whether a descendant of `root` sleeps until a pipe has something for it.
pub fn reads_a_pipe_below(root: Pid) -> bool {
    // The kernel's names for that wait have changed over time. Node waits in `epoll`.
    let waits = |thread: PathBuf, names: &[&str]| {
        let place = fs::read_to_string(thread.join("wchan")).unwrap_or_default();
        names.iter().any(|name| place.contains(name))
    };
    children(root).into_iter().any(|pid| {
        waits(format!("/proc/{pid}").into(), &["ep_poll", "epoll"])
            || threads(pid).any(|thread| waits(thread, &["pipe_read", "pipe_wait"]))
            || reads_a_pipe_below(pid)
    })
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().map(|e| e.path())
}

/// The fields from the state on. The name before them may hold spaces and brackets.
fn stat_after_name(path: PathBuf) -> String {
    let stat = fs::read(path).unwrap_or_default();
    String::from_utf8_lossy(&stat).rsplit_once(") ").map_or("", |(_, rest)| rest).to_owned()
}

fn status_bytes(status: &str, key: &str) -> Option<u64> {
    let value = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// The CPU time of another process, to the nanosecond and in one system call.
#[allow(unsafe_code, reason = "rustix has no clock for another process")]
pub fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: each call only writes to the local that it is lent.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Keeps a warm process on the core of the thread that waits for it.
///
/// The two never run at once, and waking an idle core costs more than a small case does.
/// Affinity is only a matter of speed, so a refusal is ignored.
pub struct SharedCore {
    server: Pid,
    serving_thread: Pid,
    allowed: Option<CpuSet>,
    server_core: Option<usize>,
}

impl SharedCore {
    /// Pairs the calling thread with a thread of `server`.
    pub fn new(server: Pid, serving_thread: Pid) -> Self {
        Self { server, serving_thread, allowed: sched_getaffinity(None).ok(), server_core: None }
    }

    /// Binds both to the core that this thread is on.
    pub fn join(&mut self) {
        if self.allowed.is_none() {
            return;
        }
        let core = sched_getcpu();
        let mut only = CpuSet::new();
        only.set(core);
        let _ = sched_setaffinity(None, &only);
        if self.server_core.replace(core) != Some(core) {
            let _ = sched_setaffinity(Some(self.serving_thread), &only);
        }
    }

    /// Lets this thread move again. The server follows it at the next `join`.
    pub fn leave(&self) {
        if let Some(allowed) = &self.allowed {
            let _ = sched_setaffinity(None, allowed);
        }
    }

    /// Lets the server move, and whatever it has started: a long case may use any core.
    pub fn release_server(&mut self) {
        let (Some(allowed), Some(_)) = (&self.allowed, self.server_core.take()) else { return };
        let processes = children(self.server).into_iter().chain([self.server]);
        for thread in processes.flat_map(threads) {
            let id = thread.file_name().and_then(|id| Pid::from_raw(id.to_str()?.parse().ok()?));
            let _ = sched_setaffinity(id, allowed);
        }
    }
}
