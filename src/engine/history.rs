//! What the reference has done so far. Cost and trust each draw their own conclusions from it.

use std::time::Duration;

use super::{Doubt, Footprint, Input, Outcome};

/// A wait this much longer than larger cases take was no matter of size.
const HANG: Duration = Duration::from_millis(200);

/// A case that the reference did not answer, and none as large has passed since.
#[derive(Clone, Copy)]
pub struct Wall {
    pub footprint: Footprint,
    /// What it was given beyond its fixed cost; nothing, if it did not run out of time.
    pub outlasted: Duration,
}

/// The least that a run has taken, which is all start-up, tables and the like.
#[derive(Clone, Copy)]
pub struct FixedCost {
    pub cpu: Duration,
    /// With its sleep, but not its waits for a core.
    pub elapsed: Duration,
}

#[derive(Default)]
pub struct History {
    /// Which of the problem's references is in use.
    pub reference: usize,
    /// The last of them that has been asked for a second opinion.
    pub last_consulted: usize,
    /// Of a warm run and of a cold one.
    pub fixed: [Option<FixedCost>; 2],
    pub timeouts: u32,
    /// How long its latest runs have had a core, and how long they have waited for one.
    pub on_core: Duration,
    pub queued: Duration,
    /// The CPU time of all its runs.
    pub worked: Duration,
    /// Whether it has run out of time on a case no larger than one that passed.
    pub hangs: bool,
    pub walls: Vec<Wall>,
    /// The passed cases that no other is larger than.
    frontier: Vec<Input>,
    /// By the binary digits of a case's size: the most that an answer took beyond the fixed cost.
    slowest: Vec<Duration>,
    pub refusals: u64,
    /// The smallest input that it crashed on, and how.
    pub smallest_refused: Option<(Input, String)>,
    pub answers: u64,
    pub has_printed: bool,
    /// Whether an empty answer has been a sample's, or the solution's too.
    pub silence_can_be_right: bool,
    pub doubts: Vec<(Footprint, Doubt)>,
}

fn digits(footprint: Footprint) -> usize {
    footprint.values.bit_width() as usize
}

impl History {
    pub fn of(reference: usize) -> Self {
        Self { reference, last_consulted: reference, ..Self::default() }
    }

    pub fn has_answered(&self) -> bool {
        self.answers > 0
    }

    /// Whether a case at least as large has passed.
    pub fn has_passed(&self, footprint: Footprint) -> bool {
        self.frontier.iter().any(|passed| footprint.is_within(passed.footprint()))
    }

    /// The passed cases that no other is larger than, latest first.
    pub fn largest_passed(&self) -> Vec<Input> {
        self.frontier.iter().rev().cloned().collect()
    }

    /// The most that an answer for a case of about this size, or less, has taken.
    pub fn slowest_up_to(&self, footprint: Footprint) -> Duration {
        self.slowest.iter().take(digits(footprint) + 1).copied().max().unwrap_or_default()
    }

    /// Older runs count for less and less, as a machine's load changes.
    pub fn note_load(&mut self, outcome: &Outcome) {
        self.worked += outcome.time;
        self.on_core = self.on_core * 7 / 8 + outcome.time;
        self.queued = self.queued * 7 / 8 + outcome.queued;
    }

    /// Returns the CPU time that the answer took beyond the fixed cost.
    pub fn note_answer(&mut self, input: &Input, outcome: &Outcome, elapsed: Duration) -> Duration {
        self.answers += 1;
        let own = FixedCost { cpu: outcome.time, elapsed };
        let fixed = self.fixed[usize::from(outcome.cold)].get_or_insert(own);
        *fixed = FixedCost { cpu: fixed.cpu.min(own.cpu), elapsed: fixed.elapsed.min(elapsed) };
        let effort = outcome.time - fixed.cpu;
        let class = digits(input.footprint());
        self.slowest.resize(self.slowest.len().max(class + 1), Duration::ZERO);
        self.slowest[class] = self.slowest[class].max(effort);
        // An interactor need not write anything about a run that it accepts.
        let has_talked = outcome.conversation.is_some();
        self.silence_can_be_right |= has_talked;
        self.has_printed |= has_talked || !outcome.stdout.trim_ascii().is_empty();
        effort
    }

    pub fn note_timeout(&mut self, footprint: Footprint, outlasted: Duration) {
        self.timeouts += 1;
        self.hangs |= self.has_passed(footprint);
        self.add_wall(footprint, outlasted);
    }

    pub fn note_refusal(&mut self, input: &Input, how: &str) {
        self.refusals += 1;
        let is_larger = |(smallest, _): &(Input, String)| input.footprint() < smallest.footprint();
        if self.smallest_refused.as_ref().is_none_or(is_larger) {
            self.smallest_refused = Some((input.clone(), how.to_owned()));
        }
        self.add_wall(input.footprint(), Duration::ZERO);
    }

    /// Only an answer that the solution shares counts as reached: any other may be nonsense.
    pub fn note_pass(&mut self, input: &Input, is_silent: bool) {
        let footprint = input.footprint();
        self.silence_can_be_right |= is_silent;
        if !self.has_passed(footprint) {
            self.frontier.retain(|passed| !passed.footprint().is_within(footprint));
            self.frontier.push(input.clone());
            let took = self.slowest_up_to(footprint);
            let passed = self.walls.extract_if(.., |wall| wall.footprint.is_within(footprint));
            self.hangs |= passed.filter(|wall| wall.outlasted > 16 * took + HANG).count() > 0;
        }
    }

    pub fn add_wall(&mut self, footprint: Footprint, outlasted: Duration) {
        let new = Wall { footprint, outlasted };
        let implies = |wall: &Wall, other: &Wall| {
            wall.footprint.is_within(other.footprint) && wall.outlasted >= other.outlasted
        };
        // Where a larger case has passed, size is not the trouble.
        if !self.has_passed(footprint) && !self.walls.iter().any(|wall| implies(wall, &new)) {
            self.walls.retain(|wall| !implies(&new, wall));
            self.walls.push(new);
        }
    }
}
