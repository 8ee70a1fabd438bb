//! The main job: replay the stored cases, then try new ones until one fails or the time is spent.

mod schedule;
mod tally;
mod worker;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use foldhash::HashMap;
use tally::Standing;
pub use tally::{Census, ENOUGH, Shortfall, Tally, leading_number};
use worker::Worker;

use super::settle::{Conviction, Diligence, Dispute, Settled};
use super::sources::{Obstruction, Strategy};
use super::stored::Test;
use super::*;

/// What the user asks of a search.
#[derive(Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// How long a search may take in all, if it has judged too little when `time` is up.
    pub overtime: Option<Duration>,
    pub shrink_time: Duration,
    pub workers: usize,
    pub shard: Shard,
    pub strategy: Strategy,
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    fn owns(self, input: &Input) -> bool {
        // Larger cases differ by their seeds. Smaller ones would meet on every shard.
        const DEALT_BYTES: usize = 256;
        if self.count == 1 || input.text().len() > DEALT_BYTES {
            return true;
        }
        // Unlike an input's identity, this hash is the same on every machine.
        let hash = blake3::hash(input.text());
        hash.as_bytes().first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)) % self.count
            == self.index
    }
}

/// What a search may claim.
pub enum Conclusion {
    Counterexample(Box<Conviction>),
    Passed,
    /// The solution may be wrong on this input, and on no other that was found.
    Disputed(Box<Dispute>),
    Inconclusive(Shortfall),
    Interrupted,
}

pub struct Report {
    pub conclusion: Conclusion,
    pub tally: Tally,
    /// Spent on searching, up to the failure if there was one.
    pub time: Duration,
    /// The stored case that failed, if it was one.
    pub origin: Option<String>,
    /// How many stored cases passed, and the names of those that could not be judged.
    pub stored_passed: u64,
    pub stored_unjudged: Vec<String>,
    /// Why the reference's answers to large cases were set aside, if they were.
    pub set_aside: Option<Doubt>,
}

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
    /// The smallest case whose layout alone is wrong. It stands only if nothing worse is found.
    misplaced: Option<(Finding, Option<String>)>,
    error: Option<anyhow::Error>,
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
            self.engine.setup.observe(Event::Running(&test.name));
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
            parallel::map(
                workers,
                workers,
                || (),
                |(), index| {
                    if let Err(error) = Worker::new(&self, index).run() {
                        self.state().error.get_or_insert(error);
                    }
                },
            );
        }
        let mut time = self.elapsed();
        let misplaced = self.state().misplaced.take();
        if let Some((finding, name)) = misplaced.filter(|_| self.state().conviction.is_none()) {
            self.settle(&mut judge, &mut *solution, finding)?;
            origin = name;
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
        Ok(Report { conclusion, tally, time, origin, stored_passed, stored_unjudged, set_aside })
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
            self.state().tally.add_output(&outcome.stdout);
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
        if finding.verdict == Verdict::PresentationError {
            let misplaced = &mut self.state().misplaced;
            if misplaced.as_ref().is_none_or(|(known, _)| finding.input.size() < known.input.size())
            {
                *misplaced = Some((Finding::clone(finding), name.map(str::to_owned)));
            }
            return Ok(judgement);
        }
        let why = match judge.known_doubt(finding)? {
            Some(doubt) => Some(self.hold(Dispute { finding: Finding::clone(finding), doubt })),
            None => self.settle(judge, solution, Finding::clone(finding))?,
        };
        Ok(match why {
            Some(why) => Judgement::NotJudged(why, Some(finding.outcome.clone())),
            None => judgement,
        })
    }

    /// Returns why the failure does not count, unless it does.
    fn settle(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
        seen: Finding,
    ) -> Result<Option<Unjudged>> {
        let found_after = self.elapsed();
        let _floor = locked(&self.floor);
        let state = self.state();
        if state.conviction.is_some() {
            return Ok(None);
        }
        let Settings { shrink_time, seed, shard, .. } = self.settings;
        let listed = state.tally.listed;
        let is_sure = !listed.is_partial
            && shard.count == 1
            && state.tally.unjudged == 0
            && state.misplaced.is_none();
        let known_to_pass = if is_sure && seen.verdict != Verdict::PresentationError {
            listed.values as u64
        } else {
            0
        };
        drop(state);
        let diligence = Diligence { shrink_time, seed, explains: true, known_to_pass };
        let paused_at = self.elapsed();
        Ok(match judge.settle(solution, seen, diligence)? {
            Settled::Convicted(conviction) => {
                self.state().conviction = Some((conviction, found_after));
                None
            }
            Settled::Disputed(dispute) => {
                *locked(&self.began) = self.engine.clock.now() - paused_at;
                Some(self.hold(*dispute))
            }
            Settled::Dismissed => Some(Unjudged::Unsteady),
        })
    }

    /// Keeps an open dispute for the report: the first in which the reference has an answer, if any.
    fn hold(&self, dispute: Dispute) -> Unjudged {
        let why = Unjudged::Doubted(dispute.doubt.clone());
        let has_answer = |dispute: &Dispute| dispute.finding.answer.text().is_some();
        let held = &mut self.state().dispute;
        if dispute.doubt.is_open()
            && held.as_ref().is_none_or(|held| has_answer(&dispute) && !has_answer(held))
        {
            *held = Some(Box::new(dispute));
        }
        why
    }

    fn conclude_search(&self, judge: &mut Judge, solution: &mut dyn Solver) -> Result<Conclusion> {
        let mut state = self.state();
        if let Some(error) = state.error.take() {
            return Err(error);
        }
        if !state.has_met_a_case
            && let Some(error) = self.hopeless(&mut state)
        {
            return Err(error);
        }
        judge.ensure_reference_works()?;
        if let Some(dispute) = state.dispute.take() {
            return Ok(Conclusion::Disputed(dispute));
        }
        if state.tally.is_monotonous() && ignores_input(solution, &state.tally)? {
            return Ok(Conclusion::Inconclusive(Shortfall::IgnoresInput));
        }
        Ok(self.shortfall(&state).map_or(Conclusion::Passed, Conclusion::Inconclusive))
    }

    /// With no search, the stored cases are all that there is to go by.
    fn conclude_replay(
        &self,
        judge: &mut Judge,
        stored: &[Test],
        passed: u64,
    ) -> Result<Conclusion> {
        if passed == 0 {
            judge.ensure_reference_works()?;
        }
        if let Some(dispute) = self.state().dispute.take() {
            return Ok(Conclusion::Disputed(dispute));
        }
        let judged = if self.engine.setup.checks_answers() { passed } else { stored.len() as u64 };
        let is_only_input = matches!(stored, [only] if only.input.size() == 0);
        let needed = match self.settings.cases {
            Some(0) => 1.min(stored.len() as u64),
            _ if is_only_input => 1,
            _ => ENOUGH,
        };
        Ok(if judged >= needed {
            Conclusion::Passed
        } else {
            Conclusion::Inconclusive(Shortfall::TooFew)
        })
    }

    /// The error for a search in which every case was discarded.
    fn hopeless(&self, state: &mut State) -> Option<anyhow::Error> {
        if let Some(objection) = state.objection.take() {
            return Some(all_refused(&objection));
        }
        Some(state.obstruction.take()?.into_error(self.engine.generator))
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

/// A file that only calls its function on an example gives that answer to everything.
fn ignores_input(solution: &mut dyn Solver, tally: &Tally) -> Result<bool> {
    if !solution.can_start_cold() {
        return Ok(false);
    }
    let time = solution.time_limit().min(Duration::from_secs(1));
    let request = Request { start: Start::Cold, time, answer_bytes: Some(0) };
    let outcome = solution.run(&Input::plain(Vec::new()), request)?;
    Ok(outcome.ending == Ending::Success && tally.has_output(&outcome.stdout))
}

pub fn all_refused(objection: &str) -> anyhow::Error {
    anyhow!("the validator refuses every generated case; the last time it said: {objection}")
}

pub fn ensure_seed_is_used(distinct_cases: usize) -> Result<()> {
    if distinct_cases == 1 {
        bail!(
            "the generator always prints the same input; it must take its seed from its first argument"
        );
    }
    Ok(())
}
