//! Writing to the terminal and reading the files named on the command line.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

pub use crate::engine::display::shown;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const HEADING: Style = Style::new().bold();

/// A reader that has gone away, as `head` does, is no error.
fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// A line of the report. Colours are dropped in a pipe and under `NO_COLOR`.
pub fn say(text: impl Display) -> Result<()> {
    written(writeln!(anstream::stdout(), "{text}"))
}

/// An input or an answer, exactly as it is.
pub fn data(bytes: &[u8]) -> Result<()> {
    written(io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()))
}

pub fn json(value: &serde_json::Value) -> Result<()> {
    data(format!("{value}\n").as_bytes())
}

/// A line on standard error.
pub fn note(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Tells of an error, and returns its text.
pub fn error(error: &anyhow::Error) -> String {
    let message = crate::engine::display::printable(format!("{error:#}").as_bytes());
    note(format_args!("{BAD}error:{BAD:#} {message}"));
    message
}

pub fn warn(text: impl Display) {
    note(format_args!("{WARN}warning:{WARN:#} {text}"));
}

pub fn lossy(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// With commas between the thousands.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let digits = text.trim_start_matches('-');
    if digits.len() > 20 || digits.contains('.') {
        return crate::engine::display::clipped(&text, 24);
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(lossy).collect();
    format!("{}{}", &text[..text.len() - digits.len()], groups.join(","))
}

/// Such as "1 case" or "1,024 cases".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

pub fn indented(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("  {line}").trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The name and content of each file, or of standard input if there is none.
pub fn inputs(files: &[PathBuf]) -> impl Iterator<Item = Result<(String, Vec<u8>)>> {
    let dash = files.is_empty().then(|| Path::new("-"));
    files.iter().map(PathBuf::as_path).chain(dash).map(|path| {
        if path.as_os_str() != "-" {
            return Ok((shown(path), read_file(path)?));
        }
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
        Ok(("<stdin>".to_owned(), bytes))
    })
}
