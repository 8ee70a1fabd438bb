//! What goes into one run.

use std::time::Duration;

use super::Partner;

/// One mebibyte, which judges call a megabyte.
pub const MB: u64 = 1 << 20;

/// A size for a message.
pub(super) fn in_megabytes(bytes: u64) -> String {
    format!("{} MB", (bytes as f64 / MB as f64 * 100.0).round() / 100.0)
}

/// What one run may use. They are exact: see `Program::allowance` for slower runtimes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time, summed over threads and child processes.
    pub time: Duration,
    /// Peak resident memory in bytes, besides what a runtime takes for itself.
    /// The stack may grow as deep.
    pub memory: u64,
    /// Bytes of standard output.
    pub output: u64,
}

/// One run of a program.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Standard input.
    pub input: &'a [u8],
    /// Command-line arguments, such as a generator's seed.
    pub args: &'a [&'a str],
    /// Names and contents of files that the program finds in its working folder.
    pub files: &'a [(&'a str, &'a [u8])],
    pub answer_file: Option<AnswerFile<'a>>,
    /// The program that it talks with, in place of reading `input`.
    pub partner: Option<&'a Partner<'a>>,
    /// Whether its standard streams are pipes, as they are for both sides of a conversation.
    pub is_live: bool,
    /// What the run may use.
    pub limits: Limits,
}

/// A file that takes the place of standard output. What the program prints is then debug output.
#[derive(Clone, Copy, Debug)]
pub struct AnswerFile<'a> {
    pub name: &'a str,
    /// If not, standard output still counts where the program makes no such file.
    pub is_required: bool,
}

impl<'a> Job<'a> {
    /// A job with no arguments and no files.
    pub fn new(input: &'a [u8], limits: Limits) -> Self {
        Self {
            input,
            args: &[],
            files: &[],
            answer_file: None,
            partner: None,
            is_live: false,
            limits,
        }
    }

    /// How many bytes the program is given to read.
    pub(super) fn size(&self) -> usize {
        let in_files: usize = self.files.iter().map(|(_, content)| content.len()).sum();
        self.input.len() + in_files + self.partner.map_or(0, |partner| partner.job.size())
    }
}
