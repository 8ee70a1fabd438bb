//! Notices, from another thread, that a solver has not returned in time.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::engine::{Clock, Input, locked};

/// Solvers recurse as deeply as they would on a judge.
const STACK: usize = 256 << 20;

pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<thread::JoinHandle<T>> {
    thread::Builder::new().name("banrye".into()).stack_size(STACK).spawn(work)
}

pub struct Watchdog {
    began: Instant,
    /// How many calls there have been, and the input of the one in progress.
    call: Mutex<(u64, Option<Input>)>,
    /// The smallest failing input so far, which a hang while shrinking must not lose.
    pub failing: Mutex<Option<Input>>,
    /// Where Linux says how long the watched thread has waited for a core.
    schedule_file: OnceLock<Option<PathBuf>>,
    has_barked: AtomicBool,
}

/// Why nothing came.
pub enum Silence {
    /// A solver is still at work on this input.
    Hung(Input),
    Ended,
}

impl Watchdog {
    pub fn new() -> Arc<Self> {
        let (call, failing, schedule_file, has_barked) = Default::default();
        Arc::new(Self { began: Instant::now(), call, failing, schedule_file, has_barked })
    }

    pub fn adopt_this_thread(&self) {
        let file = |thread: PathBuf| Path::new("/proc").join(thread).join("schedstat");
        self.schedule_file.get_or_init(|| fs::read_link("/proc/thread-self").ok().map(file));
    }

    pub fn enter(&self, input: &Input) {
        let mut call = locked(&self.call);
        *call = (call.0 + 1, Some(input.clone()));
    }

    pub fn leave(&self) {
        locked(&self.call).1 = None;
    }

    /// The watched thread's result, unless one call takes longer than `limit` first.
    pub fn wait_for<T>(&self, result: &Receiver<T>, limit: Duration) -> Result<T, Silence> {
        let interval = (limit / 8).clamp(Duration::from_millis(1), Duration::from_millis(100));
        let mut watched = (0, Duration::ZERO);
        loop {
            match result.recv_timeout(interval) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let Some(now) = self.own_time() else { continue };
            match locked(&self.call).clone() {
                (number, _) if number != watched.0 => watched = (number, now),
                (_, Some(input)) if now.saturating_sub(watched.1) > limit => {
                    self.has_barked.store(true, Relaxed);
                    return Err(Silence::Hung(input));
                }
                _ => {}
            }
        }
    }

    /// The time so far, less what the thread has waited for a core: a busy machine is not its fault.
    fn own_time(&self) -> Option<Duration> {
        let figures =
            self.schedule_file.get()?.as_ref().and_then(|file| fs::read_to_string(file).ok());
        let waited = figures.and_then(|figures| figures.split(' ').nth(1)?.parse().ok());
        Some(self.now().saturating_sub(Duration::from_nanos(waited.unwrap_or(0))))
    }
}

/// A search that has been left behind stops as soon as its solver returns.
impl Clock for Watchdog {
    fn now(&self) -> Duration {
        self.began.elapsed()
    }

    fn is_interrupted(&self) -> bool {
        self.has_barked.load(Relaxed)
    }
}
