//! One line of progress on a terminal, and nothing in a pipe.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

#[derive(Clone)]
pub struct Spinner(Option<ProgressBar>);

impl Spinner {
    pub fn new() -> Self {
        Self(std::io::stderr().is_terminal().then(|| {
            let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner
        }))
    }

    /// Takes the line off the screen, for good.
    pub fn finish(&self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Takes the line off the screen while something else is printed.
    pub fn pause<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(spinner) => spinner.suspend(print),
            None => print(),
        }
    }

    /// The message is only made if someone will see it.
    pub fn say(&self, message: impl FnOnce() -> String) {
        if let Some(spinner) = &self.0 {
            spinner.set_message(message());
        }
    }
}

pub const EXPLAINING: &str = "looking for the cause";

/// For work between two things that are printed.
pub fn with_spinner<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    let spinner = Spinner::new();
    spinner.say(|| doing.to_owned());
    let result = work();
    spinner.finish();
    result
}
