//! No failure is believed until new processes have shown it again.

use std::time::Duration;

use anyhow::Result;

use super::patience_for;
use crate::engine::*;

impl Judge<'_> {
    /// Runs a failing input again, all cold. `None` if the failure was not the solution's.
    pub(super) fn confirm(
        &mut self,
        solution: &mut dyn Solver,
        seen: Finding,
    ) -> Result<Option<Finding>> {
        const MORE_CHANCES: usize = 6;
        if !solution.can_start_cold() {
            return Ok(Some(seen));
        }
        let input = &seen.input;
        if self.objection(input, Start::Cold)?.is_some() {
            return Ok(None);
        }
        let is_undefined = seen.verdict == Verdict::Undefined;
        let answer = match &seen.answer {
            Answer::Missing(Unjudged::TooSlow) if is_undefined => self.answer_test(input)?,
            Answer::Computed(..) | Answer::Missing(Unjudged::Refused(_)) => {
                let patience = patience_for(&seen.answer).max(self.full_patience());
                self.answer(input, patience, Start::Cold)?
            }
            settled => settled.clone(),
        };
        let has_changed = !is_undefined && answer.text() != seen.answer.text();
        if has_changed && let Some(reference) = self.reference() {
            reference.distrust_warm();
        }
        let terms =
            Terms { inspects: is_undefined, ..Terms::new(Start::Cold, Ask::Known(&answer)) };
        let again = self.judge(solution, input, terms)?;
        let took = again.outcome().map_or(Duration::ZERO, |outcome| outcome.time);
        if let Some(finding) = again.into_finding() {
            return Ok(Some(finding));
        }

        // A run that is close to a limit lands on either side of it, and that is not flakiness.
        let is_limit = seen.outcome.ending.is_limit();
        if has_changed || is_undefined || (is_limit && seen.outcome.cold) {
            return Ok(None);
        } else if seen.outcome.cold {
            return Ok(Some(Finding { answer, verdict: Verdict::Flaky, ..seen }));
        }
        for _ in 0..if is_limit { 0 } else { MORE_CHANCES } {
            if let Some(finding) = self.judge(solution, input, terms)?.into_finding() {
                return Ok(Some(Finding { verdict: Verdict::Flaky, ..finding }));
            }
        }
        if seen.verdict != Verdict::TimeLimit || took < solution.time_limit() / 2 {
            solution.distrust_warm();
        }
        Ok(None)
    }

    /// Ctrl-C counts as a yes: the timeout was in a new process already.
    pub(super) fn times_out_again(
        &mut self,
        solution: &mut dyn Solver,
        seen: &Finding,
    ) -> Result<bool> {
        if !solution.can_start_cold() {
            return Ok(true);
        }
        let again =
            self.judge(solution, &seen.input, Terms::new(Start::Cold, Ask::Known(&seen.answer)));
        Ok(self
            .engine
            .unless_interrupted(again)?
            .is_none_or(|again| again.into_finding().is_some()))
    }

    /// Repeats a failure a few times, since both programs may depend on more than their input.
    pub(super) fn check_steadiness(
        &mut self,
        solution: &mut dyn Solver,
        finding: &mut Finding,
    ) -> Result<()> {
        const RUNS: std::ops::Range<usize> = 2..12;
        const TIME: Duration = Duration::from_millis(60);
        let is_undefined = finding.verdict == Verdict::Undefined;
        if is_undefined || finding.outcome.ending.is_limit() || !solution.can_start_cold() {
            return Ok(());
        }
        let (clock, input, answer) = (self.engine.clock, &finding.input, &finding.answer);
        let began = clock.now();
        for run in (0..RUNS.end).take_while(|&run| run < RUNS.start || clock.now() - began < TIME) {
            if run % 4 == 0
                && matches!(answer, Answer::Computed(..))
                && let Some(again) = self.answer(input, patience_for(answer), Start::Cold)?.text()
                && matches!(self.check(input, answer, again, Start::Cold), Ok(Ruling::Wrong(_)))
            {
                let how = format!("it gives different answers from run to run {}", input.quoted());
                return Err(self.broken_reference(&how));
            }
            let terms = Terms::new(Start::Cold, Ask::Known(answer));
            if let Ok(Judgement::Passes(_) | Judgement::NotJudged(_, Some(_))) =
                self.judge(solution, input, terms)
            {
                finding.verdict = Verdict::Flaky;
                break;
            }
        }
        Ok(())
    }
}
