//! Puts the shrinker's candidates to the judge.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;

use super::{Diligence, patience_for};
use crate::engine::sources::{Draw, Turn};
use crate::engine::*;
use crate::input::case::Case;
use crate::input::generate::Generator;
use crate::input::shrink::{self, Attempt, Moment, Patience};

/// Shrinking a timeout may use this many time limits of CPU time, and asks each candidate to overrun by a margin.
const TIME_LIMITS: u32 = 12;
const MARGIN: f64 = 1.25;

impl Judge<'_> {
    /// The smallest failure found, if any is smaller, and whether time ran out.
    pub(super) fn shrink(
        &mut self,
        solution: &mut dyn Solver,
        original: &Finding,
        diligence: Diligence,
    ) -> Result<(Option<Finding>, bool)> {
        let engine = self.engine;
        let deadline = engine.clock.now() + diligence.shrink_time;
        let mut is_unfinished = false;
        // If what was shrunk warm does not fail cold, warmth was misleading: start over without it.
        for start in [Start::Warm, Start::Cold] {
            let mut candidates = Candidates {
                judge: self,
                solution,
                original,
                start,
                deadline,
                best: None,
                is_stopped: false,
                worked: Duration::ZERO,
            };
            candidates.run(diligence);
            is_unfinished = candidates.is_stopped;
            let Some(best) = candidates.best else { break };
            if best.outcome.cold && best.outcome.ending.is_limit() {
                return Ok((Some(best), is_unfinished));
            }
            // The original has been confirmed, so no trouble with a smaller case may lose it.
            if let Ok(Some(mut confirmed)) = self.confirm(solution, best) {
                if original.verdict == Verdict::Flaky {
                    confirmed.verdict = Verdict::Flaky;
                }
                return Ok((Some(confirmed), is_unfinished));
            }
        }
        Ok((None, is_unfinished))
    }
}

/// Tries candidates, and keeps the smallest that fails as the original does.
struct Candidates<'c, 'a> {
    judge: &'c mut Judge<'a>,
    solution: &'c mut dyn Solver,
    original: &'c Finding,
    start: Start,
    deadline: Duration,
    best: Option<Finding>,
    is_stopped: bool,
    /// The solution's CPU time on all candidates.
    worked: Duration,
}

impl Candidates<'_, '_> {
    fn run(&mut self, diligence: Diligence) {
        let (engine, input) = (self.judge.engine, &self.original.input);
        match (engine.generator, input.case()) {
            (Some(narrowed), Some(case)) => match narrowed.description.read(input.text()) {
                Ok(case) => self.shrink_and_search(narrowed, case, diligence),
                // A stored case may lie outside --where, and is shrunk regardless.
                Err(_) => drop(self.shrink_case(&Generator::new(case.description()), case.clone())),
            },
            #[cfg(feature = "cli")]
            _ if engine.setup.validator().is_some() => {
                let mut attempt = |text: &[u8]| self.attempt(Input::plain(text.to_vec()));
                shrink::guessed::shrink(input.text().to_vec(), &mut attempt);
            }
            // Nothing tells a valid input from another, so only the generator's own may be reported.
            _ => self.draw_smaller(diligence.seed),
        }
    }

    fn shrink_case(&mut self, generator: &Generator, case: Case) -> Case {
        shrink::shrink(generator, case, &mut |case| {
            self.attempt(Input::parsed(case.clone(), generator))
        })
    }

    fn shrink_and_search(&mut self, generator: &Generator, case: Case, diligence: Diligence) {
        let best = self.shrink_case(generator, case);
        let size = best.size();
        if size as u64 <= diligence.known_to_pass + 1 || self.original.outcome.ending.is_limit() {
            return;
        }
        // A small counterexample is wanted at once; a large one has more to gain.
        let (least, most, milliseconds) = match size {
            // Counted in candidates alone, so that a seed always ends in the same fixture.
            _ if !self.solution.can_start_cold() => {
                let most = 20_000.min(2_000_000 / size.max(1));
                (most, most, diligence.shrink_time.as_millis() as u64)
            }
            0..100 => (300, 6000, 150),
            100..10_000 => (100, 100_000, 3000),
            _ => (0, 50, 1000),
        };
        let patience = Patience { least, most, time: Duration::from_millis(milliseconds) };
        let clock = self.judge.engine.clock;
        let work = Cell::new(self.work());
        let mut attempt = |case: &Case| {
            let result = self.attempt(Input::parsed(case.clone(), generator));
            work.set(self.work());
            result
        };
        let now = || Moment { clock: clock.now(), work: work.get() };
        shrink::search_again(generator, best, diligence.seed, patience, &now, &mut attempt);
    }

    /// The CPU time of both programs so far.
    fn work(&self) -> Duration {
        self.worked + self.judge.engine.history().worked
    }

    fn draw_smaller(&mut self, seed: u64) {
        const DRAWS: u64 = 5000;
        let engine = self.judge.engine;
        let mut generators = engine.setup.generators();
        let until = engine.clock.now() + Duration::from_secs(1);
        for draw in (0..DRAWS).take_while(|_| engine.clock.now() < until) {
            for generator in &mut generators {
                let shortest = self.best.as_ref().unwrap_or(self.original).input.text().len();
                if let Ok(Draw::Case(input, _)) =
                    generator.next(&Turn::new(seed.wrapping_add(draw)))
                    && input.text().len() < shortest
                {
                    self.attempt(input);
                }
            }
        }
    }

    fn attempt(&mut self, input: Input) -> Attempt {
        let clock = self.judge.engine.clock;
        let is_timeout = self.original.verdict == Verdict::TimeLimit;
        self.is_stopped |= clock.now() >= self.deadline
            || clock.is_interrupted()
            || (is_timeout && self.worked >= self.solution.time_limit() * TIME_LIMITS);
        if self.is_stopped {
            return Attempt::Stop;
        }
        // A checker that fails on a candidate says nothing about the failure in hand.
        let judgement = self.judge_candidate(&input);
        if let Some(run) = judgement.as_ref().ok().and_then(Judgement::outcome) {
            // Sleeping out the limit is as costly as computing.
            let has_slept = run.ending == Ending::TimeLimit && !run.is_standstill();
            self.worked += run.time.max(self.solution.time_limit() * u32::from(has_slept));
        }
        let finding = match judgement {
            Ok(Judgement::Fails(finding)) if self.is_the_same_failure(&finding) => *finding,
            Ok(Judgement::NotJudged(_, None)) | Err(_) => return Attempt::Invalid,
            Ok(_) => return Attempt::Passes,
        };
        // A case that the reference stops answering has probably broken a guarantee.
        let is_answered =
            |answer: &Answer| answer.text().is_some_and(|text| !text.trim_ascii().is_empty());
        let best = self.best.as_ref().unwrap_or(self.original);
        if is_answered(&best.answer)
            && (finding.answer.is_silent() || finding.answer.refusal().is_some())
        {
            return Attempt::Invalid;
        }
        if !matches!(self.judge.known_doubt(&finding), Ok(None)) {
            return Attempt::Invalid;
        }
        // Searching again passes through failures that are no smaller.
        let is_smaller = match (input.case(), best.input.case()) {
            (Some(case), Some(other)) => shrink::is_smaller(case, other),
            _ => true,
        };
        if is_smaller {
            self.judge.engine.setup.observe(Stage::Failing(&input));
            self.best = Some(finding);
        }
        Attempt::Fails
    }

    fn is_the_same_failure(&self, finding: &Finding) -> bool {
        match self.original.verdict {
            Verdict::Flaky => !finding.outcome.ending.is_limit(),
            verdict => finding.verdict == verdict,
        }
    }

    fn judge_candidate(&mut self, input: &Input) -> Result<Judgement> {
        // A failure that comes and goes gets a few chances.
        const FLAKY_RUNS: usize = 4;
        let Finding { verdict, outcome, answer, .. } = self.original;
        let limit = self.solution.time_limit();
        // One that is far slower than the original is not the same failure.
        let time_limit = Some(match verdict {
            Verdict::TimeLimit => limit.mul_f64(MARGIN),
            _ => limit.min(10 * outcome.time + Duration::from_millis(300)),
        });
        // A warm timeout would have to be waited for a second time.
        let is_cold = matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::Flaky);
        let start = if is_cold { Start::Cold } else { self.start };
        let history = self.judge.engine.history();
        let patience = history.usual_patience(input.footprint()).unwrap_or(patience_for(answer));
        let is_worth_asking = history.is_worth_asking(input.footprint(), patience);
        drop(history);

        let inspects = *verdict == Verdict::Undefined;
        let terms = Terms { start, ask: Ask::Never, time_limit, runs_alone: true, inspects };
        if (outcome.ending == Ending::Success || !self.solution.runs_alone()) && !inspects {
            let terms = Terms { ask: Ask::Within(patience), runs_alone: false, ..terms };
            for _ in 1..if *verdict == Verdict::Flaky { FLAKY_RUNS } else { 1 } {
                if let fails @ Judgement::Fails(_) =
                    self.judge.judge(self.solution, input, terms)?
                {
                    return Ok(fails);
                }
            }
            return self.judge.judge(self.solution, input, terms);
        }
        // Where the solution fails by itself, only the candidates that fail need an answer.
        let mut judgement = self.judge.judge(self.solution, input, terms)?;
        if let Judgement::Fails(finding) = &mut judgement
            && matches!(finding.answer, Answer::Missing(Unjudged::TooSlow))
            && is_worth_asking
        {
            finding.answer = self.judge.answer(input, patience, self.start)?;
        }
        Ok(judgement)
    }
}
