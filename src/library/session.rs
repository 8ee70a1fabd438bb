//! A [`Problem`] on the engine: one search, one replay or one case.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::anyhow;

use super::watchdog::{self, Silence, Watchdog};
use super::{Failure, Problem, RustSolver};
use crate::engine::search::{Conclusion, Search, Settings, Shard};
use crate::engine::settle::{Conviction, Diligence, Settled};
use crate::engine::sources::Strategy;
use crate::engine::stored::{Loader, Provenance};
use crate::engine::*;

const SHRINK_TIME: Duration = Duration::from_secs(30);

pub(super) struct Session<'a> {
    problem: &'a Problem,
    watchdog: &'a Arc<Watchdog>,
    /// After a hang, each call gets a thread of its own.
    is_detached: bool,
}

impl Problem {
    /// Does `work` on another thread, which is left behind if a solver does not return.
    pub(super) fn watched<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Session) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (watchdog, (sender, receiver)) = (Watchdog::new(), mpsc::channel());
        let (problem, inner) = (self.clone(), watchdog.clone());
        let worker = watchdog::spawn(move || {
            inner.adopt_this_thread();
            sender.send(work(&Session::new(&problem, &inner))).ok();
        });
        let worker = worker.map_err(anyhow::Error::from)?;
        match watchdog.wait_for(&receiver, self.time_limit) {
            Ok(result) => result,
            Err(Silence::Hung(input)) => Err(self.after_hang(&watchdog, input)),
            Err(Silence::Ended) => {
                std::panic::resume_unwind(worker.join().expect_err("it sent nothing"))
            }
        }
    }

    /// Finds out whose hang it was, and shrinks the failure that was in hand, if there was one.
    pub(super) fn after_hang(&self, watchdog: &Watchdog, hung_on: Input) -> Failure {
        let input = locked(&watchdog.failing).take().unwrap_or(hung_on);
        let session = Session { problem: self, watchdog: &Watchdog::new(), is_detached: true };
        let unsteady =
            || anyhow!("a solver exceeded the time limit once, but not again, {}", input.quoted());
        session.check(&input).err().unwrap_or_else(|| unsteady().into())
    }
}

impl<'a> Session<'a> {
    pub fn new(problem: &'a Problem, watchdog: &'a Arc<Watchdog>) -> Self {
        Self { problem, watchdog, is_detached: false }
    }

    fn engine(&self) -> Engine<'_> {
        let engine = Engine::new(self, &**self.watchdog, Some(&self.problem.generator));
        engine.trusting(self.problem.trusts_reference)
    }

    fn solver(&self, function: &RustSolver) -> Box<dyn Solver> {
        let time_limit = self.problem.time_limit;
        match self.is_detached {
            true => Box::new(function.detached(time_limit)),
            false => Box::new(function.inline(time_limit, Some(self.watchdog.clone()))),
        }
    }

    /// Returns how many cases were discarded.
    pub fn search(&self, seed: u64, cases: u64) -> Result<u64, Failure> {
        let settings = Settings {
            seed,
            cases: Some(cases),
            time: None,
            overtime: None,
            shrink_time: SHRINK_TIME,
            workers: 1,
            shard: Shard::WHOLE,
            strategy: Strategy::BySeed,
        };
        let (engine, solution) = (self.engine(), || self.solver(&self.problem.solution));
        let report = Search::new(&engine, &solution, settings).run(&[])?;
        match (report.conclusion, engine.refusals()) {
            (Conclusion::Counterexample(found), _) => Err(self.keep(*found)),
            (Conclusion::Disputed(dispute), _) => Err(Failure::disputed(&dispute)),
            (_, Some((input, how, _))) => Err(Failure::refused(&input, &how)),
            (Conclusion::Passed, _) => Ok(report.tally.discarded),
            _ => Err(anyhow!(
                "only {} of {cases} cases could be checked",
                report.tally.checked.count
            )
            .into()),
        }
    }

    pub fn check(&self, input: &Input) -> Result<(), Failure> {
        let (engine, mut solution) = (self.engine(), self.solver(&self.problem.solution));
        let mut judge = Judge::new(&engine);
        let terms = Terms {
            runs_alone: false,
            ..Terms::new(Start::Warm, Ask::Within(self.problem.time_limit))
        };
        let judgement = judge.judge(&mut *solution, input, terms)?;
        let Some(seen) = Self::finding(input, judgement)? else { return Ok(()) };
        let diligence = Diligence { shrink_time: SHRINK_TIME, seed: 0, known_to_pass: 0 };
        match judge.settle(&mut *solution, seen, diligence)? {
            Settled::Convicted(found) => Err(self.keep(*found)),
            Settled::Disputed(dispute) => Err(Failure::disputed(&dispute)),
            Settled::Cleared | Settled::Dismissed => Ok(()),
        }
    }

    /// Returns how many fixtures there are. One that fails is reported as it is.
    pub fn replay(&self) -> Result<usize, Failure> {
        let (engine, mut solution) = (self.engine(), self.solver(&self.problem.solution));
        let mut judge = Judge::new(&engine);
        let fixtures = self.problem.store().list().map_err(anyhow::Error::from)?;
        for fixture in &fixtures {
            let mut loader = Loader::new(&mut judge, Some(&self.problem.description));
            loader.add_file(fixture, Provenance::Fixture)?;
            let Some(test) = loader.tests.pop() else {
                return Err(anyhow!("a fixture is stale: {}", loader.stale.concat()).into());
            };
            let judgement = judge.judge(
                &mut *solution,
                &test.input,
                Terms::new(Start::Warm, Ask::Known(&test.answer)),
            )?;
            if let Some(finding) = Self::finding(&test.input, judgement)? {
                return Err(Failure::found(finding, fixture.input.clone(), false));
            }
        }
        Ok(fixtures.len())
    }

    /// In a test, a case that cannot be judged is a failure of the set-up.
    fn finding(input: &Input, judgement: Judgement) -> Result<Option<Finding>, Failure> {
        match judgement {
            Judgement::NotJudged(Unjudged::Refused(how), _) => Err(Failure::refused(input, &how)),
            Judgement::NotJudged(..) => Err(Failure::Setup(format!(
                "the reference exceeded the time limit {}\nkeep cases small with `Problem::only`",
                input.quoted()
            ))),
            judgement => Ok(judgement.into_finding()),
        }
    }

    fn keep(&self, Conviction { finding, is_unfinished, .. }: Conviction) -> Failure {
        match self.problem.store().save(finding.input.text(), finding.answer.text()) {
            Ok(fixture) => Failure::found(finding, fixture, is_unfinished),
            Err(error) => anyhow!(
                "{error}\nso this is not saved: the solution fails {}",
                finding.input.quoted()
            )
            .into(),
        }
    }
}

impl Setup for Session<'_> {
    fn reference(&self, index: usize) -> Option<Box<dyn Solver + '_>> {
        (index == 0).then(|| self.solver(&self.problem.reference))
    }

    fn check(&self) -> Option<Box<dyn Check + '_>> {
        Some(Box::new(self.problem.comparison))
    }

    fn checks_answers(&self) -> bool {
        true
    }

    fn observe(&self, stage: Stage) {
        match stage {
            Stage::Failing(input) => *locked(&self.watchdog.failing) = Some(input.clone()),
            Stage::Settled => *locked(&self.watchdog.failing) = None,
            _ => {}
        }
    }
}
