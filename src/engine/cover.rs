//! A small set of tests that fails every one of some wrong solutions.

use anyhow::Result;

use super::grade::{Grader, Mark};
use super::search::{Conclusion, Search, Settings};
use super::stored::Test;
use super::{Engine, Finding, Judge, NewSolver, Verdict};

/// A test, and how each solution fails on it, if it does.
pub type Marked = (Test, Vec<Option<Verdict>>);

pub fn cover<'a>(
    engine: &'a Engine<'a>,
    solutions: &'a [NewSolver<'a>],
    settings: Settings,
    stored: Vec<Test>,
) -> Result<Vec<Marked>> {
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
    Ok(choose(pool, solutions.len()))
}

/// Greedily takes the test that fails the most survivors, and of those the shortest.
fn choose(mut pool: Vec<Marked>, solutions: usize) -> Vec<Marked> {
    let (mut chosen, mut survivors) = (Vec::new(), Vec::from_iter(0..solutions));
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
