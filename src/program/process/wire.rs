//! The messages between the harness and a keeper: a length, JSON, and descriptors on the side.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Room for the three standard streams and the two ends of a shim's channel.
const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(5));

/// A process to start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<OsString>,
    /// Changes to the environment. An empty value removes the variable.
    pub env: BTreeMap<String, String>,
    /// The working folder, if not the scratch folder.
    pub folder: Option<OsString>,
    /// Bytes of stack, if not the user's own limit.
    pub stack: Option<u64>,
    /// The size that no file may pass, if not the user's own limit.
    pub file_size: Option<u64>,
    /// Whether even the keeper's few megabytes must be kept out of the peak memory.
    pub exact_memory: bool,
}

impl Launch {
    /// A command in a UTF-8 locale, without which Java cannot open a class with a Korean name.
    pub fn new(command: Vec<OsString>, env: &BTreeMap<String, String>) -> Self {
        let mut env = env.clone();
        env.entry("LC_ALL".into()).or_insert("C.UTF-8".into());
        Self { command, env, ..Self::default() }
    }
}

/// A keeper answers `Some(launch)` once the process has ended, and takes `None` as "end it now".
pub type Order = Option<Launch>;

/// How a launch ended, or why it could not start.
pub type Aftermath = Result<Remains, String>;

/// What is known of a process and its descendants once all are gone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Remains {
    /// As `wait` gives it.
    pub status: i32,
    pub time: Duration,
    pub memory: u64,
}

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let frame = [&body.len().to_ne_bytes()[..], &body].concat();
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut side = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        side.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let parts = [IoSlice::new(&frame)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut side, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = 0usize.to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut side = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut side, RecvFlags::empty())
    })?;
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut body)?;

    let mut descriptors = Vec::new();
    for message in side.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    for descriptor in &descriptors {
        fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    }
    Ok((serde_json::from_slice(&body)?, descriptors))
}
