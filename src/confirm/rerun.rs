//! No failure is believed until fresh processes have shown it again.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::program::Ending;
use crate::referee::{Input, Oracle, Player, Referee, Trial, Verdict, Warmth, on_input};

/// A failing run.
pub struct Finding {
    pub input: Input,
    pub expected: Option<Vec<u8>>,
    pub trial: Trial,
}

/// Runs a failing input again, all in fresh processes. `None` if the failure was not the solution's.
pub fn confirm(
    referee: &mut Referee,
    oracle: &Oracle,
    solution: &mut Player,
    seen: Finding,
) -> Result<Option<Finding>> {
    const MORE_CHANCES: usize = 6;
    let Finding { input, expected: earlier, trial: first } = seen;
    if referee.objection(&input.text, Warmth::Cold)?.is_some() {
        return Ok(None);
    }
    let expected =
        if earlier.is_some() { oracle.answer(referee, &input, Warmth::Cold)? } else { None };
    if expected != earlier {
        referee.distrust_reference();
        if expected.is_none() && first.verdict == Verdict::WrongAnswer {
            return Ok(None);
        }
    }
    let mut trial = referee.judge(solution, &input, expected.as_deref(), Warmth::Cold)?;
    if trial.failed() {
        return Ok(Some(Finding { input, expected, trial }));
    }
    // A run that is close to a limit lands on either side of it, and that is not flakiness.
    if first.outcome.ending.is_limit() && first.outcome.cold || expected != earlier {
        return Ok(None);
    }
    if first.outcome.cold {
        return Ok(Some(Finding {
            input,
            expected,
            trial: Trial { verdict: Verdict::Flaky, ..first },
        }));
    }
    for _ in 0..if first.outcome.ending.is_limit() { 0 } else { MORE_CHANCES } {
        trial = referee.judge(solution, &input, expected.as_deref(), Warmth::Cold)?;
        if trial.failed() {
            return Ok(Some(Finding {
                input,
                expected,
                trial: Trial { verdict: Verdict::Flaky, ..trial },
            }));
        }
    }
    if first.verdict != Verdict::TimeLimit || trial.outcome.time < solution.limits.time / 2 {
        solution.distrust_warm();
    }
    Ok(None)
}

/// Repeats a confirmed failure a few times, since both programs may depend on more than their input.
pub fn check_steadiness(
    referee: &mut Referee,
    oracle: &Oracle,
    solution: &mut Player,
    finding: &mut Finding,
) -> Result<()> {
    const RUNS: std::ops::Range<usize> = 2..12;
    const TIME: Duration = Duration::from_millis(60);
    let (start, input, expected) = (Instant::now(), &finding.input, finding.expected.as_deref());
    if finding.trial.outcome.ending.is_limit() {
        return Ok(());
    }
    for run in (0..RUNS.end).take_while(|&run| run < RUNS.start || start.elapsed() < TIME) {
        if let (Some(expected), true) = (expected, run % 4 == 0)
            && let Some(again) = oracle
                .ask(referee, input, Warmth::Cold)?
                .filter(|again| again.ending == Ending::Success)
            && referee.check(input, expected, &again.stdout, Warmth::Cold)?.0 != Verdict::Accepted
        {
            bail!(
                "the reference is broken: it gives different answers from run to run {}",
                on_input(input)
            );
        }
        if !referee.judge(solution, input, expected, Warmth::Cold)?.failed() {
            finding.trial.verdict = Verdict::Flaky;
            break;
        }
    }
    Ok(())
}
