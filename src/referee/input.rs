//! The text that programs are given, with its parsed form where there is a description.

use super::Warmth;
use crate::input::case::{BOM, Case, InputError};
use crate::task::Task;

#[derive(Clone)]
pub struct Input {
    pub text: Vec<u8>,
    pub case: Option<Case>,
}

impl From<Case> for Input {
    fn from(case: Case) -> Self {
        Self { text: case.to_bytes(), case: Some(case) }
    }
}

impl Input {
    pub fn plain(text: Vec<u8>) -> Self {
        Self { text, case: None }
    }

    /// With a description, the text becomes canonical. Without, it only loses a BOM and CRLFs.
    pub fn read(task: &Task, bytes: Vec<u8>) -> Result<Self, InputError> {
        if let Some(description) = &task.description {
            return description.read(&bytes).map(Self::from);
        }
        let unmarked = bytes.strip_prefix(BOM).unwrap_or(&bytes);
        if unmarked.len() == bytes.len() && memchr::memchr(b'\r', &bytes).is_none() {
            return Ok(Self::plain(bytes));
        }
        let lines = unmarked
            .split(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        Ok(Self::plain(lines.collect::<Vec<_>>().join(&b'\n')))
    }

    /// The text without trailing blanks and with one final newline, as a strict validator wants it.
    pub fn trimmed(&self) -> Self {
        Self::plain([without_trailing_blanks(&self.text), b"\n".to_vec()].concat())
    }

    /// On a large input, starting a process costs next to nothing, and saves confirming the run.
    pub fn warmth(&self) -> Warmth {
        if self.text.len() >= 1 << 17 { Warmth::Cold } else { Warmth::Warm }
    }

    /// The number of values; without a description, of words.
    pub fn size(&self) -> usize {
        let words =
            || self.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
        self.case.as_ref().map_or_else(words, Case::size)
    }
}

/// No blank at the end of a line, and no line end after the last.
pub fn without_trailing_blanks(text: &[u8]) -> Vec<u8> {
    text.trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
        .collect::<Vec<_>>()
        .join(&b'\n')
}
