//! The main job: replay the stored cases, then try new ones until one fails or the time is spent.

mod conclusion;
mod inspections;
mod schedule;
mod settings;
mod tally;
mod worker;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
pub use conclusion::{Conclusion, Report};
use foldhash::HashMap;
use inspections::Backlog;
pub use settings::{Settings, Shard};
use tally::Standing;
pub use tally::{Census, ENOUGH, Shortfall, Tally, leading_number};
use worker::Worker;

use super::settle::{Conviction, Diligence, Dispute, Settled};
use super::sources::{Obstruction, Strategy};
use super::stored::Test;
use super::*;

/// What the workers of one search share.
pub struct Search<'a> {
    engine: &'a Engine<'a>,
    solution: NewSolver<'a>,
    settings: Settings,
    /// Moved on by the time that it takes to shrink a disagreement and set it aside.
    began: Mutex<Duration>,
    state: Mutex<State>,
    /// Held while a failure is settled, so that the other workers leave it the machine.
    floor: Mutex<()>,
}

#[derive(Default)]
struct State {
    tally: Tally,
    seen: HashMap<u64, Standing>,
    /// Cases that have been run or are being run.
    tickets: u64,
    /// When the last new case was run, and the turns since.
    last_new: Duration,
    idle_turns: u64,
    /// Whether any valid case has come up, in this shard or another.
    has_met_a_case: bool,
    /// Why the latest case that was discarded was.
    obstruction: Option<Obstruction>,
    objection: Option<String>,
    conviction: Option<(Box<Conviction>, Duration)>,
    dispute: Option<Box<Dispute>>,
    /// The smallest case of each verdict that stands only if nothing worse is found, with its
    /// name if it is a stored one.
    lesser: Vec<(Finding, Option<String>)>,
    backlog: Backlog,
    /// Overflows on inputs that have no answer.
    wraps: Vec<Diagnosis>,
    error: Option<anyhow::Error>,
}

impl State {
    fn hold_lesser(&mut self, finding: Finding, name: Option<&str>) {
        let held = (finding, name.map(str::to_owned));
        match self.lesser.iter_mut().find(|known| known.0.verdict == held.0.verdict) {
            Some(known) if held.0.input.size() < known.0.input.size() => *known = held,
            Some(_) => {}
            None => self.lesser.push(held),
        }
    }

    fn has_undefined(&self) -> bool {
        self.lesser.iter().any(|(finding, _)| finding.verdict == Verdict::Undefined)
    }
}

impl<'a> Search<'a> {
    pub fn new(engine: &'a Engine<'a>, solution: NewSolver<'a>, settings: Settings) -> Self {
        let (state, floor) = Default::default();
        Self { engine, solution, settings, began: engine.clock.now().into(), state, floor }
    }

    pub fn run(self, stored: &[Test]) -> Result<Report> {
        let (mut judge, mut solution) = (Judge::new(self.engine), (self.solution)());
        let (mut stored_passed, mut stored_unjudged, mut origin) = (0, Vec::new(), None);
        for test in stored {
            self.engine.setup.observe(Stage::Running(&test.name));
            let judged = self.replay(&mut judge, &mut *solution, test);
            match self.engine.unless_interrupted(judged)? {
                Some(Judgement::Passes(_)) => stored_passed += 1,
                Some(Judgement::NotJudged(..)) => stored_unjudged.push(test.name.clone()),
                _ if self.state().conviction.is_some() => {
                    origin = Some(test.name.clone());
                    break;
                }
                _ => {}
            }
        }

        *locked(&self.began) = self.engine.clock.now();
        let searches = self.can_generate() && self.settings.cases != Some(0);
        if searches && origin.is_none() {
            let workers = self.settings.workers;
            parallel::map(workers, workers, |index| {
                if let Err(error) = Worker::new(&self, index).run() {
                    self.state().error.get_or_insert(error);
                }
            });
        }
        let mut time = self.elapsed();
        if self.state().conviction.is_none() {
            origin = self.settle_lesser(&mut judge, &mut *solution)?;
        }

        let conviction = self.state().conviction.take();
        let conclusion = match conviction {
            // A failure that was found outranks another worker's error.
            Some((conviction, found_after)) => {
                time = found_after.min(time);
                Conclusion::Counterexample(conviction)
            }
            None if self.engine.clock.is_interrupted() => Conclusion::Interrupted,
            None if searches => self.conclude_search(&mut judge, &mut *solution)?,
            None => self.conclude_replay(&mut judge, stored, stored_passed)?,
        };
        let tally = std::mem::take(&mut self.state().tally);
        let mut doubts = self.engine.history().doubts.clone().into_iter().map(|(_, doubt)| doubt);
        let set_aside = doubts.find(|doubt| !doubt.is_open());
        let time_limit = solution.time_limit();
        Ok(Report {
            conclusion,
            tally,
            time,
            time_limit,
            origin,
            stored_passed,
            stored_unjudged,
            set_aside,
        })
    }

    /// With nothing worse found. Returns the name of the stored case that stands, if it is one.
    fn settle_lesser(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
    ) -> Result<Option<String>> {
        if self.state().error.is_none() && !self.engine.clock.is_interrupted() {
            self.engine.unless_interrupted(self.finish_inspections(judge, solution))?;
        }
        let mut lesser = std::mem::take(&mut self.state().lesser);
        // A judge is sure to refuse a wrong layout.
        lesser.sort_by_key(|(finding, _)| finding.verdict != Verdict::PresentationError);
        for (finding, name) in lesser {
            self.settle(judge, solution, finding)?;
            if self.state().conviction.is_some() {
                return Ok(name);
            }
        }
        Ok(None)
    }

    fn replay(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
        test: &Test,
    ) -> Result<Judgement> {
        let terms = Terms::new(Start::Cold, Ask::Known(&test.answer));
        let judgement = judge.judge(solution, &test.input, terms)?;
        if let Judgement::Passes(outcome) = &judgement {
            self.state().tally.add_output(outcome);
        }
        judgement.outcome().iter().for_each(|run| self.state().tally.add_time(&test.input, run));
        if self.may_learn_from(solution, &judgement) {
            self.state().backlog.add(&test.input, Some(&test.name));
        }
        self.follow_up(judge, solution, judgement, Some(&test.name))
    }

    /// Settles a failure, and returns what the input has shown in the end.
    fn follow_up(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
        judgement: Judgement,
        name: Option<&str>,
    ) -> Result<Judgement> {
        let Judgement::Fails(finding) = &judgement else { return Ok(judgement) };
        if finding.verdict.is_lesser() {
            self.state().hold_lesser(Finding::clone(finding), name);
            return Ok(judgement);
        }
        match judge.known_doubt(finding)? {
            Some(doubt) => Ok(self.hold(Dispute { finding: Finding::clone(finding), doubt })),
            None => self.settle(judge, solution, Finding::clone(finding)),
        }
    }

    fn settle(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
        seen: Finding,
    ) -> Result<Judgement> {
        let found_after = self.elapsed();
        let _floor = locked(&self.floor);
        let state = self.state();
        if state.conviction.is_some() {
            return Ok(Judgement::Fails(Box::new(seen)));
        }
        let Settings { shrink_time, seed, shard, .. } = self.settings;
        // A timeout was shrunk before it was saved, and each replay would shave a little more off.
        let is_replay = self.settings.cases == Some(0) && seen.verdict == Verdict::TimeLimit;
        let shrink_time = if is_replay { Duration::ZERO } else { shrink_time };
        let listed = state.tally.listed;
        let is_sure = !listed.is_partial
            && shard.count == 1
            && state.tally.unjudged == 0
            && state.lesser.is_empty();
        let known_to_pass =
            if is_sure && !seen.verdict.is_lesser() { listed.values as u64 } else { 0 };
        drop(state);
        let diligence = Diligence { shrink_time, seed, known_to_pass };
        let paused_at = self.elapsed();
        Ok(match judge.settle(solution, seen.clone(), diligence)? {
            Settled::Convicted(conviction) => {
                self.state().conviction = Some((conviction, found_after));
                Judgement::Fails(Box::new(seen))
            }
            Settled::Disputed(dispute) => {
                *locked(&self.began) = self.engine.clock.now() - paused_at;
                self.hold(*dispute)
            }
            Settled::Cleared => Judgement::Passes(seen.outcome),
            Settled::Dismissed => Judgement::NotJudged(Unjudged::Unsteady, Some(seen.outcome)),
        })
    }

    /// Keeps an open dispute for the report: the first in which the reference has an answer, if any.
    fn hold(&self, dispute: Dispute) -> Judgement {
        let (why, run) =
            (Unjudged::Doubted(dispute.doubt.clone()), dispute.finding.outcome.clone());
        let has_answer = |dispute: &Dispute| dispute.finding.answer.text().is_some();
        let held = &mut self.state().dispute;
        if dispute.doubt.is_open()
            && held.as_ref().is_none_or(|held| has_answer(&dispute) && !has_answer(held))
        {
            *held = Some(Box::new(dispute));
        }
        Judgement::NotJudged(why, Some(run))
    }

    fn shortfall(&self, state: &State) -> Option<Shortfall> {
        let own = self.engine.generator.filter(|_| self.settings.strategy != Strategy::Theirs);
        let most_values = own.and_then(|own| own.classes.last().copied()).unwrap_or(0);
        state.tally.shortfall(self.engine.setup.checks_answers(), self.settings.cases, most_values)
    }

    fn can_generate(&self) -> bool {
        let has_own = self.engine.generator.is_some() && self.settings.strategy != Strategy::Theirs;
        has_own || !self.engine.setup.generators().is_empty()
    }

    fn elapsed(&self) -> Duration {
        let began = *locked(&self.began);
        self.engine.clock.now() - began
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        locked(&self.state)
    }
}

pub fn all_refused(objection: &str) -> anyhow::Error {
    anyhow!("the validator refuses every generated case; the last time it said: {objection}")
}

pub fn ensure_seed_is_used(distinct_cases: usize) -> Result<()> {
    if distinct_cases == 1 {
        bail!(
            "the generator always prints the same input; it must take its seed from its first argument, or from the one that is `{{seed}}`"
        );
    }
    Ok(())
}
