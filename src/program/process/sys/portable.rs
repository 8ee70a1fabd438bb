//! Other Unix systems. A run cannot be looked into, so it is judged when it ends or has
//! outlasted the wall-clock cap, and only its process group is killed.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::Usage;

pub const RUNS_WARM: bool = false;

pub const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn can_watch() -> bool {
    false
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub fn children(_parent: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn usage_below(_root: Pid) -> Usage {
    Usage::default()
}

pub fn reads_a_pipe_below(_root: Pid) -> bool {
    false
}

pub fn cpu_time(_pid: Pid) -> Option<Duration> {
    None
}

pub struct SharedCore;

impl SharedCore {
    pub fn new(_server: Pid, _serving_thread: Pid) -> Self {
        Self
    }

    pub fn join(&mut self) {}

    pub fn leave(&self) {}

    pub fn release_server(&mut self) {}
}
