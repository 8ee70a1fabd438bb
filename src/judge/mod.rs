//! An offline judge: the stored cases and a fixed generated set, each in a fresh process.

mod test_set;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, ensure};

pub use test_set::{HOPELESS, TestSet};

use crate::control::Progress;
use crate::program::{Ending, Limits};
use crate::referee::stored::Test;
use crate::referee::{GENEROUS, Oracle, Player, Referee, Verdict, Warmth, last_lines};
use crate::task::{Cast, Solver, Task};

/// After this many timeouts a solution's remaining tests are skipped: they would only cost time.
const MOST_TIMEOUTS: usize = 3;

/// How one solution did on one test.
pub struct Mark {
    pub verdict: Verdict,
    pub time: Duration,
    pub memory: Option<u64>,
    /// One line on what went wrong.
    pub detail: Option<String>,
}

pub struct Row {
    pub name: String,
    pub values: usize,
    /// Whether there was an answer to compare with.
    pub is_compared: bool,
    has_empty_answer: bool,
    /// By solution; `None` where it was skipped.
    pub marks: Vec<Option<Mark>>,
}

pub struct Exam<'a> {
    pub task: &'a Task,
    pub cast: &'a Cast,
    pub solutions: &'a [&'a Solver],
    pub jobs: usize,
    pub progress: &'a Progress,
}

impl Exam<'_> {
    pub fn run(&self, stored: &[Test], seed: u64, count: usize) -> Result<Vec<Row>> {
        let mut referee = Referee::new(self.task, self.cast);
        let oracle = Oracle::patient(self.task, self.cast);
        let count = if self.task.can_generate(self.cast) { count } else { 0 };
        if count > 0 {
            self.progress.say(|| "learning how far the reference reaches".to_owned());
            oracle.explore(&mut referee, Duration::MAX)?;
        }
        // Cases are made in order but one at a time, so that the large ones are never all in memory.
        let source = Mutex::new((TestSet::new(&referee, seed), referee, 0));
        let timeouts = Mutex::new(vec![0; self.solutions.len()]);
        let state = || {
            (
                Referee::new(self.task, self.cast),
                self.solutions
                    .iter()
                    .map(|solution| Player::solution(self.task, solution))
                    .collect::<Vec<_>>(),
            )
        };
        let rows = crate::control::parallel::map(
            stored.len() + count,
            self.jobs,
            state,
            |(referee, players), index| {
                self.progress
                    .say(|| format!("judging: test {} of {}", index + 1, stored.len() + count));
                if let Some(test) = stored.get(index) {
                    return Ok(Some((index, self.mark(referee, players, test, &timeouts)?)));
                }
                let (input, number) = {
                    let (set, referee, made) =
                        &mut *source.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
                    let Some(input) = set.next(referee)? else { return Ok(None) };
                    *made += 1;
                    (input, *made)
                };
                let expected = oracle.answer(referee, &input, Warmth::Cold)?;
                let test = Test {
                    name: format!("generated {number}"),
                    input,
                    expected,
                    is_recorded: false,
                };
                anyhow::Ok(Some((
                    stored.len() + number,
                    self.mark(referee, players, &test, &timeouts)?,
                )))
            },
        );
        let mut rows: Vec<_> =
            rows.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        rows.sort_by_key(|(order, _)| *order);
        ensure!(!rows.is_empty(), self.task.nothing_to_run());
        let is_unanswered =
            self.task.compares(self.cast) && rows.iter().all(|(_, row)| !row.is_compared);
        ensure!(!is_unanswered, "the reference answered none of the {} tests", rows.len());
        let is_silent = count > 0
            && rows.iter().any(|(_, row)| row.is_compared)
            && rows.iter().all(|(_, row)| row.has_empty_answer || !row.is_compared);
        ensure!(!is_silent, "the reference printed nothing for any test");
        Ok(rows.into_iter().map(|(_, row)| row).collect())
    }

    fn mark(
        &self,
        referee: &mut Referee,
        players: &mut [Player],
        test: &Test,

        timeouts: &Mutex<Vec<usize>>,
    ) -> Result<Row> {
        let timeouts = || timeouts.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let mut marks = Vec::new();
        for (index, player) in players.iter_mut().enumerate() {
            let is_skipped = timeouts()[index] >= MOST_TIMEOUTS;
            let mark = if is_skipped { None } else { Some(self.run_one(referee, player, test)?) };
            timeouts()[index] +=
                usize::from(mark.as_ref().is_some_and(|mark| mark.verdict == Verdict::TimeLimit));
            marks.push(mark);
        }
        let mut is_compared = test.expected.is_some() && !self.task.lacks_checker();
        let is_wrong = |mark: &&mut Mark| mark.verdict == Verdict::WrongAnswer;
        if let Some(reference) =
            self.cast.reference.as_ref().and_then(Solver::program).filter(|_| !test.is_recorded)
            && marks.iter_mut().flatten().any(|mark| is_wrong(&mark))
            && let Some(diagnosis) = reference.explain(
                &test.input.text,
                Limits { time: reference.allowance(self.task.limits()).time, ..GENEROUS },
            )?
            && diagnosis.undefined
        {
            // The reference's answer means nothing here.
            is_compared = false;
            marks
                .iter_mut()
                .flatten()
                .filter(is_wrong)
                .for_each(|mark| (mark.verdict, mark.detail) = (Verdict::Accepted, None));
        }
        Ok(Row {
            name: test.name.clone(),
            values: test.input.size(),
            is_compared,
            has_empty_answer: test
                .expected
                .as_ref()
                .is_some_and(|answer| answer.trim_ascii().is_empty()),
            marks,
        })
    }

    fn run_one(&self, referee: &mut Referee, player: &mut Player, test: &Test) -> Result<Mark> {
        let trial = referee.judge(player, &test.input, test.expected.as_deref(), Warmth::Cold)?;
        let outcome = &trial.outcome;
        let difference = || {
            Some(
                self.task
                    .comparison
                    .first_difference(test.expected.as_ref()?, &outcome.stdout)?
                    .to_string(),
            )
        };
        let detail = match outcome.ending {
            _ if !trial.failed() => None,
            Ending::Success => trial.remark.clone().or_else(difference),
            ending if ending.is_limit() => None,
            ending => Some(
                last_lines(&outcome.stderr_tail)
                    .lines()
                    .last()
                    .map_or(ending.to_string(), |said| format!("{ending}: {said}")),
            ),
        };
        Ok(Mark { verdict: trial.verdict, time: outcome.time, memory: outcome.memory, detail })
    }
}
