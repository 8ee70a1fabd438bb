//! One line of progress on a terminal, and nothing in a pipe.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn new() -> Self {
        Self(std::io::stderr().is_terminal().then(|| {
            let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner
        }))
    }

    /// The message is only made if someone will see it.
    pub fn say(&self, message: impl FnOnce() -> String) {
        if let Some(spinner) = &self.0 {
            spinner.set_message(message());
        }
    }
}
