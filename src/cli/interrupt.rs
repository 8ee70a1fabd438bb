//! Ctrl-C: stops at once, except that a counterexample in hand gets a moment to be confirmed and saved.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// The shell's code for a command that SIGINT ended.
pub const INTERRUPTED: u8 = 130;
const GRACE: Duration = Duration::from_secs(2);

static REQUESTED: AtomicBool = AtomicBool::new(false);
static OUTDATED: AtomicBool = AtomicBool::new(false);
static IS_LISTENING: AtomicBool = AtomicBool::new(false);
static HAS_SOMETHING_TO_KEEP: AtomicBool = AtomicBool::new(false);

pub fn is_requested() -> bool {
    REQUESTED.load(Relaxed)
}

/// Whether a watched file has been saved since the run began.
pub fn is_outdated() -> bool {
    OUTDATED.load(Relaxed)
}

pub fn is_stopping() -> bool {
    is_requested() || is_outdated()
}

/// Ends the run, whose result is of no more use.
pub fn outdate() {
    OUTDATED.store(true, Relaxed);
    crate::program::cancel();
}

/// Lets another run begin.
pub fn start_over() {
    OUTDATED.store(false, Relaxed);
    crate::program::resume();
    if is_requested() {
        crate::program::cancel();
    }
}

/// From now on, signals end runs in an orderly way.
pub fn listen() -> std::io::Result<()> {
    if IS_LISTENING.swap(true, Relaxed) {
        return Ok(());
    }
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    std::thread::spawn(move || {
        signals.forever().next();
        REQUESTED.store(true, Relaxed);
        let start = Instant::now();
        while HAS_SOMETHING_TO_KEEP.load(Relaxed)
            && start.elapsed() < GRACE
            && signals.pending().next().is_none()
        {
            std::thread::sleep(Duration::from_millis(10));
        }
        crate::program::cancel();
        // Only work that never looks up, such as waiting for standard input, is still going by now.
        std::thread::sleep(GRACE);
        std::process::exit(INTERRUPTED.into());
    });
    Ok(())
}

/// Says whether there is a failure in hand, for which runs may go on for a moment after Ctrl-C.
pub fn allow_a_moment(is_needed: bool) {
    HAS_SOMETHING_TO_KEEP.store(is_needed, Relaxed);
}
