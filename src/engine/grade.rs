//! An offline judge: the stored cases and a fixed generated set, each in a new process.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use anyhow::Result;

use super::search::ENOUGH;
use super::settle::{Diligence, Settled};
use super::stored::Test;
use super::test_set::{Sizes, TestSet};
use super::*;

/// After this many timeouts a solution's remaining tests are skipped: they would only cost time.
const MOST_TIMEOUTS: usize = 3;

/// How the solutions did on one test.
pub struct Graded {
    pub name: String,
    pub values: u64,
    /// By solution; `None` where it was skipped.
    pub marks: Vec<Option<Mark>>,
}

/// How the solution failed, if it did; or why the test was not judged.
pub type MarkResult = Result<Option<Verdict>, Unjudged>;

/// A judgement without its input and outputs, which may be large.
pub struct Mark {
    pub result: MarkResult,
    pub time: Duration,
    pub memory: Option<u64>,
    /// One line on what went wrong.
    pub detail: Option<String>,
}

/// Marks solutions on tests, side by side.
pub struct Grader<'a> {
    engine: &'a Engine<'a>,
    solutions: &'a [NewSolver<'a>],
    /// Says in one line how a run failed.
    describe: &'a (dyn Fn(&Finding) -> Option<String> + Sync),
    records: Vec<Record>,
}

#[derive(Default)]
struct Record {
    timeouts: Mutex<usize>,
    /// Whether one of its failures has been settled as its own.
    is_convicted: Mutex<bool>,
}

impl<'a> Grader<'a> {
    pub fn new(
        engine: &'a Engine<'a>,
        solutions: &'a [NewSolver<'a>],
        describe: &'a (dyn Fn(&Finding) -> Option<String> + Sync),
    ) -> Self {
        Self {
            engine,
            solutions,
            describe,
            records: solutions.iter().map(|_| Record::default()).collect(),
        }
    }

    /// Grades the stored tests and `count` of the set. If the reference answers too few of those,
    /// small ones make up the number.
    pub fn run(
        &self,
        stored: &[Test],
        set: &mut TestSet,
        count: usize,
        workers: usize,
    ) -> Result<Vec<Graded>> {
        let count = if set.can_generate() { count } else { 0 };
        let mut judge = Judge::new(self.engine);
        let known = stored
            .iter()
            .map(|test| Ok((test.name.clone(), test.input.clone(), Some(test.answer.clone()))));
        let mut rows = self.grade_all(known, workers)?;
        let (mut wanted, needed) = (count, count.min(ENOUGH as usize));
        while wanted > 0 && rows.len() < stored.len() + 4 * count {
            let before = rows.len();
            let numbers = (before - stored.len() + 1..).take(wanted);
            let made = numbers.map_while(|number| {
                let input = set.next(&mut judge).transpose()?;
                Some(input.map(|input| (format!("generated {number}"), input, None)))
            });
            rows.extend(self.grade_all(made, workers)?);
            let is_answered =
                |row: &&Graded| row.marks.iter().flatten().all(|mark| !mark.lacks_answer());
            let answered = rows[stored.len()..].iter().filter(is_answered).count();
            wanted = if rows.len() == before { 0 } else { needed.saturating_sub(answered) };
            set.sizes = Sizes::Answerable;
        }
        if !rows
            .iter()
            .flat_map(|row| row.marks.iter().flatten())
            .any(|mark| matches!(mark.result, Ok(Some(_))))
        {
            judge.ensure_reference_works()?;
        }
        Ok(rows)
    }

    /// Tests are made in order but one at a time, so that the large ones are never all in memory.
    fn grade_all(
        &self,
        tests: impl Iterator<Item = Result<(String, Input, Option<Answer>)>>,
        workers: usize,
    ) -> Result<Vec<Graded>> {
        let (sender, receiver) = mpsc::sync_channel(0);
        let receiver = Mutex::new(receiver);
        let work = |_| {
            let mut judge = Judge::new(self.engine);
            let mut solutions: Vec<_> = self.solutions.iter().map(|new| new()).collect();
            let mut rows: Vec<(usize, Result<Graded>)> = Vec::new();
            while let Ok((index, (name, input, answer))) = { locked(&receiver).recv() } {
                // After an error the rest are only taken, so that the sender is not left waiting.
                if rows.last().is_none_or(|(_, row)| row.is_ok()) {
                    rows.push((
                        index,
                        self.grade(&mut judge, &mut solutions, name, &input, answer),
                    ));
                }
            }
            rows
        };
        let mut rows: Vec<_> = std::thread::scope(|scope| {
            let graders = scope.spawn(|| parallel::map(workers, workers, work));
            for (index, test) in tests.enumerate() {
                sender.send((index, test?)).ok();
            }
            drop(sender);
            let rows = graders.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            anyhow::Ok(rows.into_iter().flatten().collect())
        })?;
        rows.sort_by_key(|(index, _)| *index);
        rows.into_iter().map(|(_, row)| row).collect()
    }

    /// Marks every solution on one valid input.
    pub fn grade(
        &self,
        judge: &mut Judge,
        solutions: &mut [Box<dyn Solver + '_>],
        name: String,
        input: &Input,
        answer: Option<Answer>,
    ) -> Result<Graded> {
        self.engine.setup.observe(Stage::Running(&name));
        let answer = answer.map_or_else(|| judge.answer_test(input), Ok)?;
        let mut marks = Vec::new();
        for (solution, record) in solutions.iter_mut().zip(&self.records) {
            let is_skipped = *locked(&record.timeouts) >= MOST_TIMEOUTS;
            marks.push(if is_skipped {
                None
            } else {
                Some(self.mark(judge, &mut **solution, record, input, &answer)?)
            });
        }
        Ok(Graded { name, values: input.size(), marks })
    }

    fn mark(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
        record: &Record,
        input: &Input,
        answer: &Answer,
    ) -> Result<Mark> {
        let judgement =
            judge.judge(solution, input, Terms::new(Start::Cold, Ask::Known(answer)))?;
        let (time, memory) =
            judgement.outcome().map_or((Duration::ZERO, None), |run| (run.time, run.memory));
        let (result, detail) = match judgement {
            Judgement::Passes(_) => (Ok(None), None),
            Judgement::NotJudged(why, _) => (Err(why), None),
            Judgement::Fails(finding) => {
                let result = self.settle(judge, solution, record, &finding)?;
                *locked(&record.timeouts) +=
                    usize::from(matches!(result, Ok(Some(Verdict::TimeLimit))));
                let detail = matches!(result, Ok(Some(_))).then(|| (self.describe)(&finding));
                (result, detail.flatten())
            }
        };
        Ok(Mark { result, time, memory, detail })
    }

    /// What a failure comes to. Once one has stood, the solution's others are not shrunk.
    fn settle(
        &self,
        judge: &mut Judge,
        solution: &mut dyn Solver,
        record: &Record,
        finding: &Finding,
    ) -> Result<MarkResult> {
        const SHRINK_TIME: Duration = Duration::from_secs(2);
        let mut is_convicted = locked(&record.is_convicted);
        if let Some(doubt) = judge.known_doubt(finding)? {
            return Ok(Err(Unjudged::Doubted(doubt)));
        } else if *is_convicted {
            let doubt = judge.doubt(solution, finding)?.map(Unjudged::Doubted);
            return Ok(doubt.map_or(Ok(Some(finding.verdict)), Err));
        }
        // Shrinking only serves to decide on the reference here, so other failures go without.
        let is_in_question =
            !finding.outcome.ending.is_limit() && !matches!(finding.answer, Answer::Recorded(_));
        let shrink_time = if is_in_question { SHRINK_TIME } else { Duration::ZERO };
        let diligence = Diligence { shrink_time, seed: 0, known_to_pass: u64::MAX - 1 };
        Ok(match judge.settle(solution, finding.clone(), diligence)? {
            Settled::Convicted(_) => {
                *is_convicted = true;
                Ok(Some(finding.verdict))
            }
            Settled::Disputed(dispute) => Err(Unjudged::Doubted(dispute.doubt)),
            Settled::Cleared => Ok(None),
            Settled::Dismissed => Err(Unjudged::Unsteady),
        })
    }
}

/// Whether a solution that failed none of these tests may be accepted, when `asked` were to be generated.
pub fn is_enough(marks: &[&Mark], checks_answers: bool, asked: usize) -> bool {
    let is_open = |mark: &&Mark| match &mark.result {
        Err(Unjudged::Doubted(doubt)) => doubt.is_open(),
        result => checks_answers && matches!(result, Err(Unjudged::NothingToCheckBy)),
    };
    let judged = marks.iter().filter(|mark| mark.result.is_ok() || !checks_answers).count();
    // Of a handful of inputs, the last may be past any brute force.
    let needed =
        if marks.len() < asked { marks.len().div_ceil(2) } else { asked.min(ENOUGH as usize) };
    !marks.iter().any(is_open) && judged >= needed.max(1)
}

impl Mark {
    pub fn verdict(&self) -> Option<Verdict> {
        self.result.as_ref().ok().copied().flatten()
    }

    fn lacks_answer(&self) -> bool {
        match &self.result {
            Err(Unjudged::Doubted(doubt)) => !doubt.is_open(),
            result => {
                matches!(result, Err(Unjudged::TooSlow | Unjudged::Refused(_) | Unjudged::Unsteady))
            }
        }
    }
}
