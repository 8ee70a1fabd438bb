//! Runs a solution and an interactor at once, each as warm as it can be.

use std::cell::RefCell;
use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result};

use super::Runner;
use crate::engine::{Closing, Conversation, Speaker, Start};
use crate::program::process::{
    Chamber, Event, HangUp, Happening, Idleness, Launch, Line, Relay, Watch,
};
use crate::program::warm::{Server, WarmRun};
use crate::program::{Ending, Job, Outcome};

/// A solution that has been refused gets this many looks to end, which saves a warm process.
const LAST_LOOKS: u32 = 3;

/// The interactor that a job talks with.
pub struct Partner<'a> {
    pub runner: &'a RefCell<Runner>,
    /// If it names an answer file, that takes the place of the solution's output.
    pub job: Job<'a>,
    /// How it ends when it is content.
    pub accepts: Ending,
}

impl fmt::Debug for Partner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.job.fmt(f)
    }
}

impl Runner {
    pub(super) fn talk(&mut self, job: &Job, partner: &Partner, start: Start) -> Result<Outcome> {
        let mut theirs = partner.runner.borrow_mut();
        let mut dialogue = Dialogue {
            runners: [self, &mut theirs],
            jobs: [job, &partner.job].map(|job| Job { is_live: true, ..*job }),
            accepts: partner.accepts,
        };
        let warm = if start == Start::Warm { dialogue.run(start)? } else { None };
        match warm {
            Some(warm) if !dialogue.wants_check(&warm) => Ok(warm),
            Some(warm) => dialogue.check(&warm),
            None => dialogue.run_cold(),
        }
    }
}

/// Each array is by [`Speaker`].
struct Dialogue<'a> {
    runners: [&'a mut Runner; 2],
    jobs: [Job<'a>; 2],
    accepts: Ending,
}

enum Process {
    Warm(Box<Server>),
    Cold(Box<Chamber>, Launch),
}

impl Dialogue<'_> {
    fn run_cold(&mut self) -> Result<Outcome> {
        self.run(Start::Cold)?.context("a cold run has no outcome")
    }

    /// `None` if only a cold run can tell.
    fn run(&mut self, start: Start) -> Result<Option<Outcome>> {
        // Both start before either is bound to this thread's core, which a new process would inherit.
        let [first, second] = Speaker::BOTH.map(|speaker| self.start(speaker, start));
        let mut processes = [first?, second?];
        let mut watches = Vec::new();
        for (speaker, process) in Speaker::BOTH.into_iter().zip(&mut processes) {
            let job = self.enforced(speaker);
            watches.push(match process {
                Process::Warm(server) => server.begin(&job).map(|()| Watch::warm(job.limits))?,
                Process::Cold(..) => Watch::cold(job.limits),
            });
        }
        let mut relay = Relay::new([watches.remove(0), watches.remove(0)]);
        let (mut processes, mut outcomes) = (processes.map(Some), [None, None]);
        let mut stood_still_at = None;
        while processes.iter().any(Option::is_some) {
            let mut lines = processes.each_mut().map(|process| process.as_mut().map(Process::line));
            let (speaker, event) = match relay.next(&mut lines)? {
                Happening::Over(speaker, event) => (speaker, event),
                Happening::Standstill => {
                    stood_still_at = Some(relay.transcript.of(Speaker::Interactor).len());
                    (Speaker::Solution, Event::Exceeded(Ending::TimeLimit))
                }
            };
            let Some(process) = processes[speaker as usize].take() else { continue };
            let outcome = self.finish(speaker, process, event, relay.was_long())?;
            self.let_the_other_end(&mut relay, speaker, outcome.as_ref(), stood_still_at.is_some());
            outcomes[speaker as usize] = outcome;
        }
        let [Some(solution), Some(interactor)] = outcomes else { return Ok(None) };
        let closing = match (stood_still_at, relay.idleness(Speaker::Interactor)) {
            (Some(at), _) => {
                Closing::Standstill(relay.transcript.take_back(Speaker::Interactor, at))
            }
            (None, Some(_)) if solution.ending != Ending::Success => Closing::BrokenOff,
            (None, Some(Idleness::Reading)) => Closing::Abandoned,
            (None, _) => Closing::Decided,
        };
        let stdout = match self.jobs[Speaker::Interactor as usize].answer_file {
            Some(_) => interactor.stdout.clone(),
            None => relay.transcript.of(Speaker::Solution).to_vec(),
        };
        let cold = solution.cold && interactor.cold;
        let conversation =
            Conversation { transcript: relay.transcript, interactor, closing, objection: None };
        Ok(Some(Outcome { stdout, cold, conversation: Some(Box::new(conversation)), ..solution }))
    }

    fn let_the_other_end(
        &self,
        relay: &mut Relay,
        ended: Speaker,
        outcome: Option<&Outcome>,
        stood_still: bool,
    ) {
        /// An interactor that did wait for input ends as soon as there is none.
        const LOOKS_AFTER_STANDSTILL: u32 = 500;
        let (other, ending) = (ended.other(), outcome.map(|outcome| outcome.ending));
        let is_cold = outcome.is_some_and(|outcome| outcome.cold);
        match ended {
            Speaker::Solution if stood_still => {
                relay.hang_up(other, HangUp::AtOnce);
                relay.cut_off(other, LOOKS_AFTER_STANDSTILL);
            }
            // It may have crashed on being refused, and then the refusal is the verdict. To learn
            // whether it has only stopped too early costs a look, which a warm run has no time for.
            Speaker::Solution if ending != Some(Ending::Success) || is_cold => {
                relay.hang_up(other, HangUp::WhenIdle)
            }
            Speaker::Interactor if ending != Some(self.accepts) => {
                relay.hang_up(other, HangUp::AtOnce);
                relay.cut_off(other, LAST_LOOKS);
            }
            _ => relay.hang_up(other, HangUp::AtOnce),
        }
    }

    fn enforced(&self, speaker: Speaker) -> Job<'_> {
        self.runners[speaker as usize].program.enforced(&self.jobs[speaker as usize])
    }

    fn start(&mut self, speaker: Speaker, start: Start) -> Result<Process> {
        let (runner, job) = (&mut self.runners[speaker as usize], &self.jobs[speaker as usize]);
        if start == Start::Warm
            && let Some(server) = runner.take_server(job)?
        {
            return Ok(Process::Warm(Box::new(server)));
        }
        let (mut chamber, launch) = (runner.take_chamber()?, runner.program.launch(job, false));
        chamber.begin(&launch, &runner.program.enforced(job))?;
        Ok(Process::Cold(Box::new(chamber), launch))
    }

    fn finish(
        &mut self,
        speaker: Speaker,
        process: Process,
        event: Event,
        was_long: bool,
    ) -> Result<Option<Outcome>> {
        let limits = self.enforced(speaker).limits;
        let runner = &mut self.runners[speaker as usize];
        match process {
            Process::Warm(mut server) => {
                let run = server.end(Ok(event), was_long, limits)?;
                Ok(match runner.take_back(*server, run) {
                    WarmRun::Done(outcome) => Some(outcome),
                    WarmRun::Unsure | WarmRun::Unfit => None,
                })
            }
            Process::Cold(mut chamber, launch) => {
                let outcome = chamber.end(event, &launch, limits)?;
                runner.cold = Some(*chamber);
                Ok(Some(runner.program.interpret(outcome)))
            }
        }
    }

    fn wants_check(&mut self, warm: &Outcome) -> bool {
        let size = self.jobs[Speaker::Solution as usize].size();
        let mut warm_ones = self.runners.iter_mut().filter_map(|runner| runner.warm.as_mut());
        !warm.ending.is_limit()
            && !warm.cold
            && warm_ones.next().is_some_and(|first| first.checks.wants(size, warm.time))
    }

    /// Repeats a warm run cold. The one that first says something else moves to a safer mode.
    fn check(&mut self, warm: &Outcome) -> Result<Outcome> {
        let started = Instant::now();
        let cold = self.run_cold()?;
        if let Some(first) = self.runners.iter_mut().find_map(|runner| runner.warm.as_mut()) {
            first.checks.charge(started.elapsed());
        }
        if let Some((before, now)) = warm.conversation.as_ref().zip(cold.conversation.as_ref()) {
            let in_words = before.transcript.first_to_differ(&now.transcript);
            let in_verdict = !before.interactor.agrees_with(&now.interactor);
            let in_ending = warm.ending != cold.ending && now.interactor.ending == self.accepts;
            let culprit = in_words
                .or(in_verdict.then_some(Speaker::Interactor))
                .or(in_ending.then_some(Speaker::Solution));
            // After a refusal, how much more the solution gets to say is a matter of timing.
            let is_refused = !in_verdict && now.interactor.ending != self.accepts;
            if let Some(culprit) = culprit.filter(|_| !is_refused) {
                self.runners[culprit as usize].distrust_warm();
            }
        }
        Ok(cold)
    }
}

impl Process {
    fn line(&mut self) -> Line<'_> {
        match self {
            Self::Warm(server) => server.line(),
            Self::Cold(chamber, _) => Line { chamber, replies: None, core: None },
        }
    }
}
