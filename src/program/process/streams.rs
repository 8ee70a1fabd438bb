//! The standard streams and the working folder of a program, reused from run to run.
//!
//! Input and output are files, as on a judge: they can be mapped and reopened, and nothing
//! blocks on them. Standard error is a pipe, so that a flood of it takes no room.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use memchr::memmem;
use rustix::fs::{Dir, OFlags, fcntl_setfl};

use super::pipes::Pipes;
use super::sys;
use crate::engine::fixture::read_start;
use crate::program::Job;

/// How much of standard error is kept: enough for a sanitizer's report.
const ERROR_TAIL: usize = 64 << 10;

/// A checked build says this of a fault, and goes on. No flood of debug output may push that out.
pub const RUNTIME_ERROR: &str = ": runtime error: ";

pub struct Streams {
    input: File,
    output: File,
    /// In place of those two.
    pub pipes: Option<Pipes>,
    /// Where the job's answer goes, and whether it must.
    answer_file: Option<(PathBuf, bool)>,
    errors: PipeReader,
    errors_writer: PipeWriter,
    error_tail: Vec<u8>,
    /// The first reports of faults that came before the tail.
    early_reports: Vec<u8>,
    scratch: PathBuf,
    scratch_listing: Dir,
}

impl Streams {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        let output = sys::anonymous_file()?;
        fcntl_setfl(&output, OFlags::APPEND)?;
        let (errors, errors_writer) = io::pipe()?;
        fcntl_setfl(&errors, OFlags::NONBLOCK)?;
        Ok(Self {
            input: sys::anonymous_file()?,
            output,
            pipes: None,
            answer_file: None,
            errors,
            errors_writer,
            error_tail: Vec::new(),
            early_reports: Vec::new(),
            scratch: scratch.to_owned(),
            scratch_listing: Dir::new(File::open(scratch)?)?,
        })
    }

    /// Standard input, output and error, for the program.
    pub fn standard(&self) -> [BorrowedFd<'_>; 3] {
        let files = [self.input.as_fd(), self.output.as_fd()];
        let [input, output] = self.pipes.as_ref().map_or(files, Pipes::programs_ends);
        [input, output, self.errors_writer.as_fd()]
    }

    /// Makes the streams that a new process needs for jobs like this one.
    pub fn open_for(&mut self, job: &Job) -> io::Result<()> {
        self.pipes = job.is_live.then(Pipes::new).transpose()?;
        Ok(())
    }

    /// Readable when the program has written to standard error.
    pub fn errors(&self) -> BorrowedFd<'_> {
        self.errors.as_fd()
    }

    /// Puts the job's input and files in place, and removes all that the last run left.
    pub fn prepare(&mut self, job: &Job) -> io::Result<()> {
        if let Some(pipes) = &mut self.pipes {
            pipes.reset()?;
        } else {
            overwrite(&self.input, job.input)?;
            self.input.rewind()?;
            self.output.set_len(0)?;
        }
        self.answer_file =
            job.answer_file.map(|file| (self.scratch.join(file.name), file.is_required));
        self.error_tail.clear();
        self.early_reports.clear();

        self.scratch_listing.rewind();
        for entry in &mut self.scratch_listing {
            let entry = entry?;
            let name = entry.file_name().to_bytes();
            if name != b"." && name != b".." && !job.files.iter().any(|f| f.0.as_bytes() == name) {
                let path = self.scratch.join(std::ffi::OsStr::from_bytes(name));
                fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
            }
        }
        for (name, content) in job.files {
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.scratch.join(folder))?;
            }
            let path = self.scratch.join(name);
            overwrite(
                &File::options().write(true).create(true).truncate(false).open(path)?,
                content,
            )?;
        }
        Ok(())
    }

    /// Takes in what waits in the error pipe, up to its capacity.
    pub fn drain_errors(&mut self) {
        // It ends with `WouldBlock` when the pipe is empty, having kept what it read.
        let _ = (&self.errors).take(1 << 20).read_to_end(&mut self.error_tail);
        let excess = self.error_tail.len().saturating_sub(ERROR_TAIL);
        if excess > 0 {
            self.keep_reports_before(excess);
            self.error_tail.drain(..excess);
        }
    }

    fn keep_reports_before(&mut self, end: usize) {
        const REPORT: usize = 1 << 10;
        let said = &self.error_tail[..];
        // The cut may fall into the place that stands before the words.
        for at in memmem::find_iter(&said[..end + REPORT], RUNTIME_ERROR) {
            let start = memchr::memrchr(b'\n', &said[..at]).map_or(0, |newline| newline + 1);
            let report = &said[start.max(at.saturating_sub(REPORT))..at + REPORT];
            if start < end && self.early_reports.len() < ERROR_TAIL {
                self.early_reports
                    .extend(&report[..memmem::find(report, b"\n\n").unwrap_or(report.len())]);
                self.early_reports.extend(b"\n\n");
            }
        }
    }

    pub fn take_error_tail(&mut self) -> Vec<u8> {
        self.error_tail.splice(..0, self.early_reports.drain(..));
        std::mem::take(&mut self.error_tail)
    }

    pub fn input_position(&mut self) -> io::Result<u64> {
        self.input.stream_position()
    }

    pub fn output_size(&self) -> io::Result<u64> {
        let written = self.answer_file.as_ref().and_then(|(path, _)| path.metadata().ok());
        Ok(self.output.metadata()?.len() + written.map_or(0, |file| file.len()))
    }

    /// The first `size` bytes of the answer, where that is no more than [`output_size`](Self::output_size).
    pub fn take_output(&mut self, size: u64) -> io::Result<Vec<u8>> {
        let Some((path, is_required)) = &self.answer_file else { return self.printed(size) };
        let printed = self.printed(size.min(self.output.metadata()?.len()))?;
        let written = match path.is_file() {
            true => read_start(path, size)?,
            false if *is_required => Vec::new(),
            false => return Ok(printed),
        };
        self.error_tail.splice(..0, printed[printed.len().saturating_sub(ERROR_TAIL)..].to_vec());
        Ok(written)
    }

    fn printed(&self, size: u64) -> io::Result<Vec<u8>> {
        let mut output = vec![0; size as usize];
        self.output.read_exact_at(&mut output, 0)?;
        Ok(output)
    }
}

/// Cutting the file afterwards keeps its first page, which is cheaper than emptying it first.
fn overwrite(file: &File, content: &[u8]) -> io::Result<()> {
    file.write_all_at(content, 0)?;
    file.set_len(content.len() as u64)
}
