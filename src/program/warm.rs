//! The harness's side of the protocol that every shim speaks.
//!
//! A shim finds its [`Mode`] in `BANRYE_WARM`, reads requests from descriptor 200 and writes
//! replies to 201. Input and output do not pass through it: they are the process's own standard
//! streams, which the harness refills and empties between jobs.
//!
//! - A request is a length and then the job's arguments, each ended by a zero byte. Their number
//!   is always that of the arguments with which the process was started.
//! - A reply is a status, then the CPU microseconds and the peak kilobytes of the child that ran
//!   the job, or zeros if there was none. The status is an exit code, a signal negated,
//!   [`UNSURE`] or [`UNFIT`]. One reply comes unasked, when the shim is ready. Its second number
//!   is the id of the thread that serves, or zero for the main thread. Its third is a [`HashSeed`].
//!
//! All numbers have 32 bits, least significant byte first.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::Pid;

use super::language::Mode;
use super::process::{Chamber, Event, Line, Watch, sys};
use super::{Ending, Job, Limits, Outcome, Program};

/// This job needs a cold run: it overflowed a stack that is not a cold run's, say.
const UNSURE: i32 = -1000;
/// The program does something that this mode cannot undo.
const UNFIT: i32 = -1001;

/// The longest request that a shim must accept.
const MAX_REQUEST: usize = 4096;

/// The CPU time that a runtime may take to start.
const START_TIME: Duration = Duration::from_secs(10);

/// How often a process is checked for growth and stray children, when its jobs are all short.
const INSPECTION_INTERVAL: Duration = Duration::from_millis(100);

/// A process with a fixed hash seed lives this many times as long as it took to start, and the
/// next one has another seed.
const USUAL_LIFE: u32 = 100;
const SHORT_LIFE: u32 = 5;

/// What a shim says of the seed that orders its runtime's sets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HashSeed {
    /// There is none, or each job gets its own.
    Harmless,
    /// All jobs of the process share one.
    Fixed,
    /// And the program seems to depend on it.
    MayShow,
}

/// What came of a warm run.
pub enum WarmRun {
    Done(Outcome),
    /// Only a cold run can tell.
    Unsure,
    /// The mode cannot run this program.
    Unfit,
}

/// A program that is running under its shim.
pub struct Server {
    chamber: Chamber,
    requests: PipeWriter,
    replies: PipeReader,
    /// The shim's ends stay open here too, so its death shows as an event, not as a broken pipe.
    _shims_ends: (PipeReader, PipeWriter),
    pid: Pid,
    core: sys::SharedCore,
    kind: ServerKind,
    cpu_time: Duration,
    inspected: Option<Instant>,
    alive: bool,
    seed: HashSeed,
    ready: Instant,
    start_time: Duration,
    /// When the latest job was sent.
    began: Instant,
}

/// What is fixed when the process starts.
#[derive(PartialEq)]
struct ServerKind {
    mode: Mode,
    memory: u64,
    output: u64,
    arguments: usize,
    is_live: bool,
}

impl ServerKind {
    fn of(mode: Mode, job: &Job) -> Self {
        Self {
            mode,
            memory: job.limits.memory,
            output: job.limits.output,
            arguments: job.args.len(),
            is_live: job.is_live,
        }
    }
}

impl Server {
    /// Starts the program for jobs like this one, unless its shim declines or fails.
    pub fn start(program: &Program, mode: Mode, job: &Job) -> Result<Option<Self>> {
        let started = Instant::now();
        let (shims_requests, requests) = io::pipe()?;
        let (mut replies, shims_replies) = io::pipe()?;
        let mut launch = program.launch(job, true);
        launch.env.insert("BANRYE_WARM".into(), format!("{mode:?}").to_lowercase());
        let mut chamber = Chamber::new()?;
        chamber.serve(&launch, job, &[shims_requests.as_fd(), shims_replies.as_fd()])?;

        let watch = Watch::cold(Limits { time: START_TIME, ..program.enforced(job).limits });
        if chamber.wait(watch, Some(replies.as_fd()), || ())? != Event::Replied {
            return Ok(None);
        }
        let [0, thread @ (0..), seed] = read_reply(&mut replies)? else { return Ok(None) };
        let seed = match seed {
            0 => HashSeed::Harmless,
            1 => HashSeed::Fixed,
            _ => HashSeed::MayShow,
        };
        Ok(chamber.process().map(|pid| Self {
            chamber,
            requests,
            replies,
            _shims_ends: (shims_requests, shims_replies),
            pid,
            core: sys::SharedCore::new(pid, Pid::from_raw(thread).unwrap_or(pid)),
            kind: ServerKind::of(mode, job),
            cpu_time: sys::cpu_time(pid).unwrap_or_default(),
            inspected: None,
            alive: true,
            seed,
            ready: Instant::now(),
            start_time: started.elapsed(),
            began: started,
        }))
    }

    /// Whether the process can take another job.
    pub fn is_alive(&self) -> bool {
        self.alive
    }

    pub fn suits(&self, mode: Mode, job: &Job) -> bool {
        self.kind == ServerKind::of(mode, job) && !self.has_had_its_turn()
    }

    /// Whether the program's answers may differ from one hash seed to the next.
    pub fn seed_may_show(&self) -> bool {
        self.seed == HashSeed::MayShow
    }

    fn has_had_its_turn(&self) -> bool {
        let life = match self.seed {
            HashSeed::Harmless => return false,
            HashSeed::Fixed => USUAL_LIFE,
            HashSeed::MayShow => SHORT_LIFE,
        };
        self.ready.elapsed() > self.start_time * life
    }

    pub fn run(&mut self, job: &Job) -> Result<WarmRun> {
        let mut was_long = false;
        let event = self.begin(job).and_then(|()| {
            self.chamber.wait(Watch::warm(job.limits), Some(self.replies.as_fd()), || {
                was_long = true;
                self.core.release_server();
            })
        });
        self.end(event, was_long, job.limits)
    }

    /// Sends a job that a shim [can take](can_take), for [`end`](Self::end) to conclude.
    pub fn begin(&mut self, job: &Job) -> Result<()> {
        // Until a reply says otherwise.
        self.alive = false;
        self.chamber.prepare(job)?;
        self.began = Instant::now();
        self.core.join();
        Ok(self.requests.write_all(&request(job.args))?)
    }

    pub fn line(&mut self) -> Line<'_> {
        let (replies, core) = (Some(self.replies.as_fd()), Some(&mut self.core));
        Line { chamber: &mut self.chamber, replies, core }
    }

    pub fn end(&mut self, event: Result<Event>, was_long: bool, limits: Limits) -> Result<WarmRun> {
        self.core.leave();
        // A runtime's compiler threads work beside the job, so the wall clock may be the closer.
        let before = self.cpu_time;
        self.cpu_time = sys::cpu_time(self.pid).unwrap_or(before);
        let own_time = self.cpu_time.saturating_sub(before).min(self.began.elapsed());

        match event? {
            Event::Replied => self.conclude(own_time, was_long, limits),
            // It may have been the shim that died, rather than the program.
            Event::Ended => Ok(WarmRun::Unsure),
            Event::Exceeded(limit) => {
                self.chamber.kill()?;
                // A child's time is lost with it, but a timeout has taken at least its limit.
                let time =
                    if limit == Ending::TimeLimit { own_time.max(limits.time) } else { own_time };
                Ok(WarmRun::Done(self.chamber.outcome(limit, time, 0, limits)?))
            }
        }
    }

    fn conclude(&mut self, own_time: Duration, was_long: bool, limits: Limits) -> Result<WarmRun> {
        let [status, child_micros, child_kilobytes] = read_reply(&mut self.replies)?;
        let mut memory = 0;
        if was_long || self.inspected.is_none_or(|then| then.elapsed() > INSPECTION_INTERVAL) {
            self.inspected = Some(Instant::now());
            let usage = self.chamber.usage();
            if usage.processes > 1 {
                return Ok(WarmRun::Unfit);
            }
            memory = usage.memory;
        }
        // A peak is never forgotten, so a process that has passed the limit is of no more use.
        self.alive = status != UNFIT && memory <= limits.memory;
        let ending = match status {
            UNFIT => return Ok(WarmRun::Unfit),
            UNSURE => return Ok(WarmRun::Unsure),
            ..0 => Ending::Signal(-status),
            _ => Ending::from_code(status),
        };
        let time = own_time + Duration::from_micros(child_micros.unsigned_abs().into());
        let memory = memory.max(u64::from(child_kilobytes.unsigned_abs()) * 1024);
        Ok(WarmRun::Done(self.chamber.outcome(ending, time, memory, limits)?))
    }
}

/// Whether a job's arguments fit in a request.
pub fn can_take(job: &Job) -> bool {
    size_of::<u32>() + length(job.args) <= MAX_REQUEST
}

fn length(args: &[&str]) -> usize {
    args.iter().map(|arg| arg.len() + 1).sum()
}

fn request(args: &[&str]) -> Vec<u8> {
    let mut request = (length(args) as u32).to_le_bytes().to_vec();
    request.extend(args.iter().flat_map(|arg| arg.bytes().chain([0])));
    request
}

fn read_reply(replies: &mut PipeReader) -> io::Result<[i32; 3]> {
    let mut numbers = [[0; 4]; 3];
    replies.read_exact(numbers.as_flattened_mut())?;
    Ok(numbers.map(i32::from_le_bytes))
}
