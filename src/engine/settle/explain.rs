//! Which of a program's faults is behind a failure.
//!
//! A hash overflows on every input, right or wrong. So a fault is named as the cause only if it is
//! missing from many of the inputs that are like the failing one, and pass.

use std::time::Duration;

use anyhow::Result;

use super::patience_for;
use crate::engine::sources::{Draw, Turn};
use crate::engine::*;
use crate::input::description::Number;
use crate::input::edit::{Dimension, Draft, Hints, mutate, single_tests};
use crate::input::generate::Entropy;

const WITNESSES: usize = 6;
const MOST_TRIES: u64 = 300;
const TIME_FOR_WITNESSES: Duration = Duration::from_millis(1500);

/// Why a solution fails, as far as that is known.
#[derive(Default)]
pub struct Explanation {
    pub cause: Option<Diagnosis>,
    /// A fault that is worth mending too, but may have nothing to do with the failure.
    pub aside: Option<Diagnosis>,
    /// If it holds several tests that each pass alone: the program that answers them otherwise together.
    pub keeps_state: Option<&'static str>,
}

/// Inputs that pass, with what the solution prints for each.
pub type Witnesses = Vec<(Input, Vec<u8>)>;

impl Judge<'_> {
    /// It may have to wait for a checked build, so a counterexample is shown first. One that cannot
    /// be explained is no less real.
    pub fn explain(&mut self, solution: &mut dyn Solver, finding: &Finding) -> Explanation {
        // A timeout has used enough time already, and what causes one is wrong from early on.
        let share = if finding.verdict == Verdict::TimeLimit { 20 } else { 1 };
        let request = Request::to_inspect(Start::Cold, solution.time_limit() / share);
        let inspection = solution.inspect(&finding.input, finding.outcome.printed(), request);
        let picked = self.pick_cause(solution, finding, inspection.unwrap_or_default().faults);
        let keeps_state = self.who_keeps_state(solution, finding);
        Explanation { keeps_state, ..picked.unwrap_or_default() }
    }

    fn who_keeps_state(
        &mut self,
        solution: &mut dyn Solver,
        finding: &Finding,
    ) -> Option<&'static str> {
        const MOST_TESTS: usize = 8;
        let generator = self.engine.generator?;
        let tests = single_tests(generator, finding.input.case()?);
        let is_steady = !finding.outcome.ending.is_limit()
            && !matches!(finding.verdict, Verdict::Flaky | Verdict::Undefined);
        if !is_steady || !(2..=MOST_TESTS).contains(&tests.len()) {
            return None;
        }
        let (terms, mut apart) =
            (Terms::new(Start::Cold, Ask::Within(patience_for(&finding.answer))), Vec::new());
        for test in tests {
            let Ok(Judgement::Passes(outcome)) =
                self.judge(solution, &Input::parsed(test, generator), terms)
            else {
                return None;
            };
            apart.extend(outcome.stdout);
        }
        let is_consistent =
            finding.outcome.ending == Ending::Success && apart == finding.outcome.stdout;
        Some(if is_consistent { "the reference" } else { "the solution" })
    }

    /// Picks from the `faults` that the solution has on the failing input.
    fn pick_cause(
        &mut self,
        solution: &mut dyn Solver,
        finding: &Finding,
        mut faults: Vec<Diagnosis>,
    ) -> Result<Explanation> {
        let has_crashed = matches!(finding.outcome.ending, Ending::Exit(_) | Ending::Signal(_));
        // A checked build may run out of stack where the usual one does not.
        faults.retain(|found| {
            found.fault != Fault::Crash || finding.outcome.ending != Ending::Success
        });
        let is_plain = match &faults[..] {
            [] => true,
            [only] if has_crashed && !only.fault.may_be_on_purpose() => true,
            _ => finding.verdict == Verdict::Undefined,
        };
        if is_plain {
            return Ok(Explanation { cause: faults.into_iter().next(), ..Explanation::default() });
        }
        let witnesses = self.witnesses(solution, finding)?;
        let (harmless, mut suspects) = split_harmless(solution, faults, &witnesses)?;
        // A mistake that needs large values makes a hash overflow too, but so does a value just short.
        let nearest = match suspects.iter().any(|found| found.fault.may_be_on_purpose()) {
            true => self.nearest_witnesses(solution, finding)?,
            false => Witnesses::new(),
        };
        let (incidental, _) = split_harmless(solution, suspects.clone(), &nearest)?;
        // Where nothing passes, nothing tells an overflow from a hash.
        let has_passes = !witnesses.is_empty() || !nearest.is_empty();
        let is_sure = |found: &Diagnosis| {
            !found.fault.may_be_on_purpose() || (has_passes && !incidental.contains(found))
        };
        let cause = suspects.iter().position(is_sure).map(|index| suspects.remove(index));
        let latent = harmless.into_iter().filter(|found| found.fault == Fault::Undefined);
        let aside = suspects.into_iter().chain(latent).next().filter(|_| cause.is_none());
        Ok(Explanation { cause, aside, keeps_state: None })
    }

    /// The inputs that pass, of those with one number a step nearer to zero.
    fn nearest_witnesses(
        &mut self,
        solution: &mut dyn Solver,
        like: &Finding,
    ) -> Result<Witnesses> {
        const MOST_VALUES: usize = 16;
        let case = like.input.case().filter(|case| case.size() <= MOST_VALUES);
        let described = self.engine.generator.zip(case).filter(|_| !like.outcome.ending.is_limit());
        let Some((generator, case)) = described else { return Ok(Witnesses::new()) };
        let terms = Terms::new(Start::Warm, Ask::Within(patience_for(&like.answer)));
        let is_quantity = |&var: &usize| generator.plan.is_quantity(case.syntax(), var);
        let mut found = Witnesses::new();
        for var in (0..case.columns.len()).filter(is_quantity) {
            for cell in 0..case.columns[var].cells.len() {
                let (value, mut draft) = (case.value(var, cell), Draft::new(case));
                draft.set(var, cell, &value - &Number::Int(value.saturate().signum()));
                if let Some(input) = draft.build().map(|case| Input::parsed(case, generator))
                    && input.identity() != like.input.identity()
                    && let Judgement::Passes(outcome) = self.judge(solution, &input, terms)?
                {
                    found.push((input, outcome.stdout));
                }
            }
        }
        found.truncate(WITNESSES);
        Ok(found)
    }

    /// Inputs that are like the failing one, and pass. Those that are no smaller come first.
    pub fn witnesses(&mut self, solution: &mut dyn Solver, like: &Finding) -> Result<Witnesses> {
        let (engine, mut generators) = (self.engine, self.engine.setup.generators());
        let described = engine.generator.zip(like.input.case());
        let dimensions = described.map(|(own, case)| Dimension::all(case.syntax(), &own.plan));
        let mut draw = |seed: u64| match (described, &dimensions) {
            (Some((generator, case)), Some(dimensions)) => {
                mutate(&mut Entropy::seeded(seed), dimensions, case, Hints::NONE)
                    .map(|case| Input::parsed(case, generator))
            }
            _ => match generators.first_mut()?.next(&Turn::new(seed)) {
                Ok(Draw::Case(input, _)) => Some(input),
                _ => None,
            },
        };
        let terms = Terms::new(Start::Warm, Ask::Within(patience_for(&like.answer)));
        let (until, mut found) = (engine.clock.now() + TIME_FOR_WITNESSES, Witnesses::new());
        for seed in 0..MOST_TRIES {
            if found.len() == WITNESSES || (seed > 20 && engine.clock.now() > until) {
                break;
            }
            let is_fit = |input: &Input| {
                (input.size() >= like.input.size() || !seed.is_multiple_of(4) && seed > 30)
                    && found.iter().all(|(known, _)| known.identity() != input.identity())
            };
            if let Some(input) = draw(seed).filter(is_fit)
                && let Judgement::Passes(outcome) = self.judge(solution, &input, terms)?
            {
                found.push((input, outcome.stdout));
            }
            if like.outcome.ending.is_limit() && engine.clock.now() > until {
                break;
            }
        }
        Ok(found)
    }
}

/// The faults that the solver also has on most of the witnesses, and the rest.
pub fn split_harmless(
    solver: &mut dyn Solver,
    faults: Vec<Diagnosis>,
    witnesses: &Witnesses,
) -> Result<(Vec<Diagnosis>, Vec<Diagnosis>)> {
    let request = Request::to_inspect(Start::Warm, solver.time_limit() / 8);
    let mut sites = Vec::new();
    for (input, printed) in witnesses {
        let faults = solver.inspect(input, Some(printed), request)?.faults;
        sites.extend(faults.into_iter().map(|found| found.site));
    }
    Ok(faults.into_iter().partition(|found| {
        3 * sites.iter().filter(|&site| *site == found.site).count() >= 2 * witnesses.len().max(1)
    }))
}
