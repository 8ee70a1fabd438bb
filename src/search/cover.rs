//! A small set of tests that fails every one of some wrong solutions.

use anyhow::Result;

use super::{Search, Settings};
use crate::confirm::Finding;
use crate::control::Progress;
use crate::referee::stored::Test;
use crate::referee::{Player, Referee, Verdict, Warmth};
use crate::task::{Cast, Task};

/// A test, and the verdict that it gives each solution.
pub type Marked = (Test, Vec<Verdict>);

pub fn cover(
    task: &Task,
    cast: &Cast,
    settings: &Settings,
    progress: &Progress,
    stored: Vec<Test>,
) -> Result<Vec<Marked>> {
    let mut referee = Referee::new(task, cast);
    let mut mark = |test: Test| {
        progress.say(|| format!("running every solution on {}", test.name));
        let verdict = |solution| {
            Ok(referee
                .judge(
                    &mut Player::solution(task, solution),
                    &test.input,
                    test.expected.as_deref(),
                    Warmth::Cold,
                )?
                .verdict)
        };
        let verdicts = cast.solutions.iter().map(verdict).collect::<Result<_>>()?;
        anyhow::Ok((test, verdicts))
    };
    let mut pool = stored.into_iter().map(&mut mark).collect::<Result<Vec<Marked>>>()?;
    let can_generate = task.can_generate(cast);
    for (index, solution) in cast.solutions.iter().enumerate().filter(|_| can_generate) {
        if pool.iter().all(|(_, verdicts)| verdicts[index] == Verdict::Accepted)
            && let Some(found) =
                Search::new(task, cast, solution, settings, progress).run(&[])?.counterexample
        {
            let Finding { input, expected, .. } = found.finding;
            pool.push(mark(Test {
                name: format!("the counterexample to {}", solution.name()),
                input,
                expected,
                is_recorded: false,
            })?);
        }
    }
    Ok(choose(pool, cast.solutions.len()))
}

/// Greedily takes the test that fails the most survivors, and of those the shortest.
fn choose(mut pool: Vec<Marked>, solutions: usize) -> Vec<Marked> {
    let (mut chosen, mut survivors) = (Vec::new(), Vec::from_iter(0..solutions));
    loop {
        let failed = |(_, verdicts): &Marked| {
            survivors.iter().filter(|&&solution| verdicts[solution] != Verdict::Accepted).count()
        };
        let useful = (0..pool.len()).filter(|&index| failed(&pool[index]) > 0);
        let Some(best) = useful.max_by_key(|&index| {
            (failed(&pool[index]), std::cmp::Reverse(pool[index].0.input.text.len()))
        }) else {
            return chosen;
        };
        let test = pool.swap_remove(best);
        survivors.retain(|&solution| test.1[solution] == Verdict::Accepted);
        chosen.push(test);
    }
}
