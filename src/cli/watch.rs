//! Runs a command again whenever one of its files is saved.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::output::{self, HEADING, note, say, shown};
use super::{Status, interrupt};
use crate::program::Watched;

/// Looking at a few files works on every file system, which waiting for their events does not.
const INTERVAL: Duration = Duration::from_millis(20);

/// Goes on until Ctrl-C, and then gives the status of the last run that came to its end.
pub fn repeat(watched: &Watched, mut run: impl FnMut() -> Result<Status>) -> Result<Status> {
    interrupt::listen()?;
    let mut status = Status::Interrupted;
    loop {
        let (finish, finished) = mpsc::channel::<()>();
        let result = thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if settled_change(watched).is_some() {
                        return interrupt::outdate();
                    }
                }
            });
            let _finish = finish;
            run()
        });
        match result {
            Ok(Status::Interrupted) => {}
            Ok(ended) => status = ended,
            Err(_) if interrupt::is_stopping() => {}
            Err(error) => {
                output::error(&error);
                status = Status::Interrupted;
            }
        }
        if !interrupt::is_stopping() {
            note("Waiting for a file to be saved. Ctrl-C stops.");
        }
        let Some(name) = next_change(watched) else { return Ok(status) };
        watched.catch_up();
        interrupt::start_over();
        say(format_args!("\n{HEADING}{name} has changed.{HEADING:#}"))?;
    }
}

/// `None` after Ctrl-C.
fn next_change(watched: &Watched) -> Option<String> {
    while !interrupt::is_requested() {
        match settled_change(watched) {
            // A file that has been put back as it was has still cut a run short.
            None if interrupt::is_stopping() => return Some("A file".to_owned()),
            None => thread::sleep(INTERVAL),
            changed => return changed,
        }
    }
    None
}

/// A file that has changed, once its editor is done with it.
fn settled_change(watched: &Watched) -> Option<String> {
    let mut seen = watched.changes();
    while !seen.is_empty() && !interrupt::is_requested() {
        thread::sleep(INTERVAL);
        let before = std::mem::replace(&mut seen, watched.changes());
        if before == seen {
            break;
        }
    }
    seen.last().map(|(path, _)| shown(path))
}
