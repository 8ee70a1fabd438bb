//! A small set of tests that fails every one of some wrong solutions.

use anyhow::Result;

use super::grade::{Grader, Mark};
use super::search::{Conclusion, Search, Settings};
use super::stored::Test;
use super::{Engine, Finding, Judge, NewSolver, Verdict};

/// A test, and how each solution fails on it, if it does.
pub type Marked = (Test, Vec<Option<Verdict>>);

pub struct Cover {
    pub tests: Vec<Marked>,
    /// The solutions that need no new test.
    pub failed_before: Vec<usize>,
}

/// With `adds_to_stored`, the stored tests stay, and the set is only for what they let through.
pub fn cover<'a>(
    engine: &'a Engine<'a>,
    solutions: &'a [NewSolver<'a>],
    settings: Settings,
    stored: Vec<Test>,
    adds_to_stored: bool,
) -> Result<Cover> {
    let (grader, mut judge) = (Grader::new(engine, solutions, &|_| None), Judge::new(engine));
    let mut solvers: Vec<_> = solutions.iter().map(|new| new()).collect();
    let mut mark = |test: Test| {
        let answer = Some(test.answer.clone());
        let graded =
            grader.grade(&mut judge, &mut solvers, test.name.clone(), &test.input, answer)?;
        let verdicts = graded.marks.iter().map(|mark| mark.as_ref().and_then(Mark::verdict));
        anyhow::Ok((test, verdicts.collect()))
    };
    let mut pool = stored.into_iter().map(&mut mark).collect::<Result<Vec<Marked>>>()?;
    let is_failed =
        |&index: &usize| adds_to_stored && pool.iter().any(|test| test.1[index].is_some());
    let (failed_before, rest) = (0..solutions.len()).partition(is_failed);
    for (index, &solution) in solutions.iter().enumerate() {
        if pool.iter().all(|(_, verdicts)| verdicts[index].is_none())
            && let Conclusion::Counterexample(found) =
                Search::new(engine, solution, settings).run(&[])?.conclusion
        {
            let Finding { input, answer, .. } = found.finding;
            let name = format!("the counterexample to {}", solution().name());
            pool.push(mark(Test { name, input, answer })?);
        }
    }
    Ok(Cover { tests: choose(pool, rest), failed_before })
}

/// Greedily takes the test that fails the most survivors, and of those the shortest.
fn choose(mut pool: Vec<Marked>, mut survivors: Vec<usize>) -> Vec<Marked> {
    let mut chosen = Vec::new();
    loop {
        let failed = |(_, verdicts): &Marked| {
            survivors.iter().filter(|&&solution| verdicts[solution].is_some()).count()
        };
        let useful = (0..pool.len()).filter(|&index| failed(&pool[index]) > 0);
        let worth = |&index: &usize| {
            (failed(&pool[index]), std::cmp::Reverse(pool[index].0.input.text().len()))
        };
        let Some(best) = useful.max_by_key(worth) else { return chosen };
        let test = pool.swap_remove(best);
        survivors.retain(|&solution| test.1[solution].is_none());
        chosen.push(test);
    }
}
