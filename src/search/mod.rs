//! The main job: replay the stored cases, search, shrink and confirm.

pub mod cover;
mod feedback;
mod schedule;
mod seen;
mod settings;
mod tally;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use seen::Seen;
pub use settings::{Settings, Shard, Technique};
pub use tally::{Extremes, Tally};
use worker::Worker;

use crate::confirm::{Conclusion, Counterexample, Finding, Shrinking};
use crate::control::{Progress, interrupt};
use crate::judge::TestSet;
use crate::program::Diagnosis;
use crate::referee::{Input, Oracle, Player, Referee, Warmth, on_input, stored};
use crate::task::{Cast, Solver, Task};

pub struct Report {
    pub tally: Tally,
    /// Spent on searching alone.
    pub time: Duration,
    pub counterexample: Option<Box<Counterexample>>,
    /// The stored case that failed, if it was one.
    pub origin: Option<String>,
    /// How far the reference was trusted, if not all the way, and why.
    pub reach: Option<(Vec<String>, Vec<String>)>,
}

/// What the workers of one search share.
pub struct Search<'a> {
    task: &'a Task,
    cast: &'a Cast,
    solution: &'a Solver,
    settings: &'a Settings,
    progress: &'a Progress,
    oracle: Oracle,
    deadline: Option<Instant>,
    cases: AtomicU64,
    stopped: AtomicBool,
    seen: Seen,
}

impl<'a> Search<'a> {
    pub fn new(
        task: &'a Task,
        cast: &'a Cast,
        solution: &'a Solver,
        settings: &'a Settings,
        progress: &'a Progress,
    ) -> Self {
        // A tenth of the search for one case, but no less than a usual solution needs.
        let patience = settings.time.map_or(task.limits().time, |time| {
            (time / 10).clamp(
                Duration::from_millis(500),
                4 * task.limits().time.max(Duration::from_secs(1)),
            )
        });
        let patience = if task.generator.is_some() {
            patience
        } else {
            patience.max(
                cast.reference
                    .as_ref()
                    .map_or(patience, |reference| reference.allowance(task.limits()).time),
            )
        };
        let seen = Seen::new(settings.shard);
        let (cases, stopped) = Default::default();
        Self {
            task,
            cast,
            solution,
            settings,
            progress,
            oracle: Oracle::new(task, cast, patience),
            deadline: None,
            cases,
            stopped,
            seen,
        }
    }

    pub fn run(mut self, stored: &[stored::Test]) -> Result<Report> {
        let mut report = Report {
            tally: Tally::default(),
            time: Duration::ZERO,
            counterexample: None,
            origin: None,
            reach: None,
        };
        let mut referee = Referee::new(self.task, self.cast);
        if let Some((name, counterexample)) = self.replay(&mut referee, stored)? {
            report.counterexample = Some(counterexample);
            return Ok(Report { origin: Some(name), ..report });
        }
        let can_generate = self.task.can_generate(self.cast);
        ensure!(can_generate || !stored.is_empty(), self.task.nothing_to_run());
        if !can_generate || self.settings.cases == Some(0) {
            return Ok(report);
        }
        let start = Instant::now();
        // A fixed number of cases would all be spent before the reference had been tried on much.
        let head_start = if self.settings.cases.is_some() {
            self.settings.time.map_or(Duration::from_secs(3), |time| time / 4)
        } else {
            Duration::from_millis(20)
        };
        self.oracle.explore(&mut referee, head_start)?;
        drop(referee);
        report.time = start.elapsed();
        for round in 0.. {
            let Some(finding) = self.search(round, &mut report)? else { break };
            let is_silent = |answer: &Vec<u8>| answer.trim_ascii().is_empty();
            if finding.expected.as_ref().is_some_and(is_silent)
                && report.tally.answered == 0
                && stored.iter().flat_map(|test| &test.expected).all(is_silent)
            {
                self.ensure_reference_speaks()?;
            }
            let listed = report.tally.listed;
            let known_to_pass =
                if listed.is_partial || self.settings.shard.count > 1 { 0 } else { listed.values };
            match self.shrinking(known_to_pass).conclude(finding)? {
                Conclusion::Solution(counterexample) => {
                    report.counterexample = Some(counterexample);
                    break;
                }
                Conclusion::Nothing => {}
                // With hardly any values, or again and again, there is no size below which to go on.
                Conclusion::Reference(input, diagnosis)
                    if round >= 8 || self.is_among_smallest(&input) =>
                {
                    bail!(undefined_reference(&input, &diagnosis))
                }
                Conclusion::Reference(input, diagnosis) => {
                    self.oracle.trouble(diagnosis.to_string());
                    self.oracle.reach().exclude(&input, true);
                }
            }
        }
        self.finish(report)
    }

    /// An empty answer may be right, but not if every answer is empty.
    fn ensure_reference_speaks(&self) -> Result<()> {
        const CASES: usize = 50;
        let mut referee = Referee::new(self.task, self.cast);
        self.oracle.explore(&mut referee, Duration::from_secs(1))?;
        let mut set = TestSet::new(&referee, self.settings.seed);
        for _ in 0..CASES {
            let Some(input) = set.next(&mut referee)? else { break };
            if self
                .oracle
                .answer(&mut referee, &input, Warmth::Warm)?
                .is_some_and(|answer| !answer.trim_ascii().is_empty())
            {
                return Ok(());
            }
        }
        bail!("the reference printed nothing for any case")
    }

    fn is_among_smallest(&self, input: &Input) -> bool {
        let is_small = |word: &[u8]| word.len() < 2;
        self.task.generator.as_ref().is_none_or(|generator| {
            input.size() as u64 <= generator.classes[0] + 8
                && input.text.split(u8::is_ascii_whitespace).all(is_small)
        })
    }

    fn replay(
        &self,
        referee: &mut Referee,
        stored: &[stored::Test],
    ) -> Result<Option<(String, Box<Counterexample>)>> {
        let mut solution = Player::solution(self.task, self.solution);
        for test in stored {
            self.progress.say(|| format!("replaying {}", test.name));
            let trial = referee.judge(
                &mut solution,
                &test.input,
                test.expected.as_deref(),
                Warmth::Cold,
            )?;
            if trial.failed()
                && let Some(found) = self.shrink_known(
                    Finding { input: test.input.clone(), expected: test.expected.clone(), trial },
                    None,
                )?
            {
                return Ok(Some((test.name.clone(), found)));
            }
        }
        Ok(None)
    }

    fn shrinking(&self, known_to_pass: usize) -> Shrinking<'_, 'a> {
        let (time, seed) = (self.settings.shrink_time, self.settings.seed);
        Shrinking {
            referee: Referee::new(self.task, self.cast),
            oracle: &self.oracle,
            solver: self.solution,
            progress: self.progress,
            time,
            seed,
            known_to_pass,
        }
    }

    /// Shrinks a failure that no search led to, so that all the reference is known to answer is this case.
    pub fn shrink_known(
        &self,
        finding: Finding,
        reference_time: Option<Duration>,
    ) -> Result<Option<Box<Counterexample>>> {
        if finding.expected.is_some() {
            let mut reach = self.oracle.reach();
            reach.include(&finding.input);
            reach.patience = reach.patience.max(reference_time.unwrap_or_default());
        }
        match self.shrinking(0).conclude(finding)? {
            Conclusion::Solution(counterexample) => Ok(Some(counterexample)),
            Conclusion::Nothing => Ok(None),
            Conclusion::Reference(input, diagnosis) => {
                bail!(undefined_reference(&input, &diagnosis))
            }
        }
    }

    fn search(&mut self, round: u64, report: &mut Report) -> Result<Option<Finding>> {
        let start = Instant::now();
        self.deadline = self.settings.time.map(|time| start + time.saturating_sub(report.time));
        self.stopped.store(false, Relaxed);
        let work = |(): &mut (), index: usize| {
            let mut worker = Worker::new(self, index, self.settings.seed.wrapping_add(round));
            let found = worker.run();
            if !matches!(found, Ok(None)) {
                self.stop();
            }
            let elapsed = start.elapsed();
            let found = found.and_then(|found| {
                if found.is_none() && !self.stopped.load(Relaxed) && !interrupt::is_requested() {
                    worker.give_up().map(|()| None)
                } else {
                    Ok(found)
                }
            });
            (found, worker.tally, elapsed)
        };
        let results =
            crate::control::parallel::map(self.settings.jobs, self.settings.jobs, || (), work);
        let found_after = results
            .iter()
            .filter(|(found, ..)| matches!(found, Ok(Some(_))))
            .map(|(.., elapsed)| *elapsed)
            .min();
        report.time += found_after.unwrap_or(start.elapsed());
        let mut findings = Vec::new();
        for (found, tally, _) in results {
            report.tally.merge(tally);
            findings.push(
                found.or_else(
                    |error| if crate::program::cancelled() { Ok(None) } else { Err(error) },
                ),
            );
        }
        Ok(findings
            .into_iter()
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .min_by_key(|finding| finding.input.text.len()))
    }

    fn finish(self, mut report: Report) -> Result<Report> {
        let (reach, tally) = (self.oracle.reach(), &report.tally);
        let troubles =
            self.oracle.troubles.lock().map(|troubles| troubles.clone()).unwrap_or_default();
        if report.counterexample.is_none()
            && self.task.compares(self.cast)
            && !interrupt::is_requested()
        {
            let why = troubles.first().map_or("it was too slow", String::as_str);
            ensure!(
                tally.compared > 0,
                "the reference answered none of the {} cases: {why}",
                tally.cases
            );
            ensure!(
                tally.answered > 0 || tally.compared < 20,
                "the reference printed nothing for any case"
            );
        }
        let bounds = self
            .task
            .description
            .as_ref()
            .map_or(Vec::new(), |description| reach.bounds(description.syntax()));
        report.reach = reach.falls_short().then_some((bounds, troubles));
        Ok(report)
    }

    fn cases(&self) -> u64 {
        self.cases.load(Relaxed)
    }

    fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    fn goes_on(&self) -> bool {
        let has_cases = self.settings.cases.is_none_or(|most| self.cases() < most);
        // However short the time, a search that has run nothing has nothing to report.
        let has_time =
            self.cases() == 0 || self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        has_cases && has_time && !self.stopped.load(Relaxed) && !interrupt::is_requested()
    }

    /// Counts one more case, unless `--cases` is used up.
    fn take_ticket(&self) -> bool {
        let most = self.settings.cases.unwrap_or(u64::MAX);
        let Ok(before) =
            self.cases.fetch_update(Relaxed, Relaxed, |cases| (cases < most).then_some(cases + 1))
        else {
            return false;
        };
        if before < 64 || before % 64 == 0 {
            self.progress
                .say(|| format!("searching: {} cases, seed {}", before + 1, self.settings.seed));
        }
        true
    }
}

fn undefined_reference(input: &Input, diagnosis: &Diagnosis) -> anyhow::Error {
    anyhow::anyhow!("the reference is broken: {diagnosis}\n{}", on_input(input))
}
