//! Standard input and output as pipes, for a program that talks with another while it runs.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;

use rustix::buffer::spare_capacity;
use rustix::fs::{OFlags, fcntl_setfl};

/// The program's ends stay open here too, so that neither side ever meets a broken pipe.
pub struct Pipes {
    programs_input: PipeReader,
    programs_output: PipeWriter,
    /// `None` once the program has been given the end of its input.
    input: Option<File>,
    output: PipeReader,
}

impl Pipes {
    pub fn new() -> io::Result<Self> {
        let ((programs_input, input), (output, programs_output)) = (io::pipe()?, io::pipe()?);
        fcntl_setfl(&input, OFlags::NONBLOCK)?;
        fcntl_setfl(&output, OFlags::NONBLOCK)?;
        let input = Some(OwnedFd::from(input).into());
        Ok(Self { programs_input, programs_output, input, output })
    }

    pub fn programs_ends(&self) -> [BorrowedFd<'_>; 2] {
        [self.programs_input.as_fd(), self.programs_output.as_fd()]
    }

    /// Makes them as new, for the next job of a warm process.
    pub fn reset(&mut self) -> io::Result<()> {
        let unread = rustix::io::ioctl_fionread(&self.programs_input)?;
        io::copy(&mut (&self.programs_input).take(unread), &mut io::sink())?;
        if self.input.is_none() {
            // A pipe is at its end only while it has no writer, and Linux lets a new one join.
            let path = format!("/proc/self/fd/{}", self.programs_input.as_raw_fd());
            self.input =
                Some(File::options().write(true).custom_flags(libc::O_NONBLOCK).open(path)?);
        }
        Ok(())
    }

    /// Writable when the program can take more, unless its input has ended.
    pub fn input(&self) -> Option<BorrowedFd<'_>> {
        self.input.as_ref().map(File::as_fd)
    }

    /// Readable when the program has said something.
    pub fn output(&self) -> BorrowedFd<'_> {
        self.output.as_fd()
    }

    /// Passes on as many bytes as fit, and returns their number.
    pub fn tell(&self, words: &[u8]) -> io::Result<usize> {
        self.input.as_ref().map_or(Ok(words.len()), |mut input| or_none(input.write(words)))
    }

    /// Takes all that the pipe holds, up to the buffer's capacity.
    pub fn listen<'b>(&self, buffer: &'b mut Vec<u8>) -> io::Result<&'b [u8]> {
        buffer.clear();
        or_none(rustix::io::read(&self.output, spare_capacity(buffer)).map_err(Into::into))?;
        Ok(buffer)
    }

    pub fn end_input(&mut self) {
        self.input = None;
    }
}

fn or_none(count: io::Result<usize>) -> io::Result<usize> {
    match count {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
        count => count,
    }
}
