//! Passes words between two running programs, writes them down, and notices when both wait.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::pipes::Pipes;
use super::sys::{SharedCore, Usage};
use super::watch::{INTERVAL, Watch};
use super::{Chamber, Event};
use crate::engine::{Speaker, Transcript};
use crate::program::{Ending, ensure_not_cancelled};

/// Both are seen to wait for input at this many looks in a row before that is believed.
const LOOKS_AT_STANDSTILL: u32 = 5;

/// The most that a pipe holds, on a system with large pages.
const BUFFER: usize = 1 << 20;

/// A running program.
pub struct Line<'a> {
    pub chamber: &'a mut Chamber,
    /// Of a warm one.
    pub replies: Option<BorrowedFd<'a>>,
    pub core: Option<&'a mut SharedCore>,
}

/// By [`Speaker`]; `None` for one whose run is over.
pub type Lines<'a> = [Option<Line<'a>>; 2];

pub enum Happening {
    Over(Speaker, Event),
    Standstill,
}

/// When a program is given the end of its input.
#[derive(Clone, Copy, PartialEq)]
pub enum HangUp {
    /// Once it has been told everything.
    AtOnce,
    /// Once it has also made of that what it can.
    WhenIdle,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Idleness {
    Reading,
    /// Or reading, where the system does not say.
    Asleep,
}

struct Side {
    watch: Watch,
    /// How much of the other's words it has been given.
    told: usize,
    hang_up: Option<HangUp>,
    idleness: Option<Idleness>,
    /// The looks that it has left to end by itself.
    grace: Option<u32>,
}

pub struct Relay {
    pub transcript: Transcript,
    sides: [Side; 2],
    /// How long both may sleep, where the system does not say what they wait for.
    patience: Duration,
    /// Looks in a row at which both slept, and at which both waited for input.
    sleepy_looks: u32,
    reading_looks: u32,
    was_long: bool,
    buffer: Vec<u8>,
}

impl Relay {
    pub fn new(watches: [Watch; 2]) -> Self {
        Self {
            transcript: Transcript::default(),
            patience: watches[Speaker::Solution as usize].sleep_cap(),
            sides: watches.map(|watch| Side {
                watch,
                told: 0,
                hang_up: None,
                idleness: None,
                grace: None,
            }),
            sleepy_looks: 0,
            reading_looks: 0,
            was_long: false,
            buffer: Vec::with_capacity(BUFFER),
        }
    }

    pub fn hang_up(&mut self, on: Speaker, when: HangUp) {
        self.sides[on as usize].hang_up = Some(when);
    }

    /// Counts a program as out of time unless it ends within so many looks.
    pub fn cut_off(&mut self, speaker: Speaker, looks: u32) {
        self.sides[speaker as usize].grace = Some(looks);
    }

    /// What a program was doing when it was found idle, and given the end of its input.
    pub fn idleness(&self, speaker: Speaker) -> Option<Idleness> {
        self.sides[speaker as usize].idleness
    }

    /// Whether the programs have run long enough to be looked at.
    pub fn was_long(&self) -> bool {
        self.was_long
    }

    /// Goes on until a run is over or both wait.
    pub fn next(&mut self, lines: &mut Lines) -> Result<Happening> {
        loop {
            for (speaker, line) in running(lines) {
                self.tell(speaker, line.pipes()?)?;
            }
            let signals = self.wait(lines)?;
            ensure_not_cancelled()?;
            for (speaker, line) in running(lines) {
                let [ended, replied, complained, spoke] = signals[speaker as usize];
                if complained {
                    line.chamber.streams.drain_errors();
                }
                if spoke || ended || replied {
                    self.listen(speaker, line.pipes()?)?;
                }
                if ended || replied {
                    let event = if ended { Event::Ended } else { Event::Replied };
                    return Ok(Happening::Over(speaker, event));
                }
            }
            if running(lines).any(|(speaker, _)| self.sides[speaker as usize].watch.is_due())
                && let Some(happening) = self.look(lines)
            {
                return Ok(happening);
            }
        }
    }

    fn untold(&self, listener: Speaker) -> &[u8] {
        &self.transcript.of(listener.other())[self.sides[listener as usize].told..]
    }

    fn tell(&mut self, listener: Speaker, pipes: &mut Pipes) -> Result<()> {
        if !self.untold(listener).is_empty() {
            self.sides[listener as usize].told += pipes.tell(self.untold(listener))?;
            (self.sleepy_looks, self.reading_looks) = (0, 0);
        }
        let is_last = self.sides[listener as usize].hang_up == Some(HangUp::AtOnce);
        if is_last && self.untold(listener).is_empty() {
            pipes.end_input();
        }
        Ok(())
    }

    fn listen(&mut self, speaker: Speaker, pipes: &Pipes) -> Result<()> {
        let words = pipes.listen(&mut self.buffer)?;
        if !words.is_empty() {
            self.transcript.add(speaker, words);
        }
        Ok(())
    }

    /// By speaker: whether it has ended, replied, complained and spoken.
    fn wait(&self, lines: &Lines) -> Result<[[bool; 4]; 2]> {
        let (mut events, mut firsts) = (Vec::with_capacity(10), [None; 2]);
        for speaker in Speaker::BOTH {
            let Some(Line { chamber, replies, .. }) = &lines[speaker as usize] else { continue };
            let pipes = chamber.streams.pipes.as_ref().context(NO_PIPES)?;
            let ended = chamber.socket.as_fd();
            let sources =
                [ended, replies.unwrap_or(ended), chamber.streams.errors(), pipes.output()];
            firsts[speaker as usize] = Some(events.len());
            events.extend(sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
            let full = pipes.input().filter(|_| !self.untold(speaker).is_empty());
            events.extend(full.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::OUT)));
        }
        let interval = Timespec::try_from(INTERVAL)?;
        retry_on_intr(|| poll(&mut events, Some(&interval)))?;
        let has_come = |index: usize| !events[index].revents().is_empty();
        Ok(firsts
            .map(|first| [0, 1, 2, 3].map(|index| first.is_some_and(|at| has_come(at + index)))))
    }

    fn look(&mut self, lines: &mut Lines) -> Option<Happening> {
        self.was_long = true;
        let has_company = lines.iter().all(Option::is_some);
        let (mut all_sleep, mut all_read) = (has_company, has_company);
        for (speaker, line) in running(lines) {
            line.core.iter_mut().for_each(|core| core.release_server());
            let (usage, is_told) = (line.chamber.usage(), self.untold(speaker).is_empty());
            all_sleep &= !usage.awake;
            let is_reading = !usage.awake && line.chamber.waits_for_input();
            all_read &= is_reading;

            let side = &mut self.sides[speaker as usize];
            if side.hang_up == Some(HangUp::WhenIdle) && !usage.awake && is_told {
                side.hang_up = Some(HangUp::AtOnce);
                side.idleness = Some(if is_reading { Idleness::Reading } else { Idleness::Asleep });
            }
            // Waiting for the other one is not sleep.
            let usage = Usage { awake: usage.awake || has_company, ..usage };
            let passed = side.watch.look(usage, self.transcript.of(speaker).len() as u64);
            side.grace = side.grace.map(|looks| looks.saturating_sub(1));
            if let Some(limit) = passed.or((side.grace == Some(0)).then_some(Ending::TimeLimit)) {
                return Some(Happening::Over(speaker, Event::Exceeded(limit)));
            }
        }
        self.sleepy_looks = if all_sleep { self.sleepy_looks + 1 } else { 0 };
        self.reading_looks = if all_read { self.reading_looks + 1 } else { 0 };
        let is_stuck = self.reading_looks >= LOOKS_AT_STANDSTILL
            || INTERVAL * self.sleepy_looks > self.patience;
        is_stuck.then_some(Happening::Standstill)
    }
}

const NO_PIPES: &str = "a program was started without pipes to talk through";

impl Line<'_> {
    fn pipes(&mut self) -> Result<&mut Pipes> {
        self.chamber.streams.pipes.as_mut().context(NO_PIPES)
    }
}

fn running<'l, 'a>(lines: &'l mut Lines<'a>) -> impl Iterator<Item = (Speaker, &'l mut Line<'a>)> {
    let lines = Speaker::BOTH.into_iter().zip(lines);
    lines.filter_map(|(speaker, line)| Some((speaker, line.as_mut()?)))
}
