//! A checker that follows testlib's conventions.

use anyhow::{Result, bail};

use super::{Assistant, GENEROUS};
use crate::engine::display::excerpt;
use crate::engine::{Check, Ending, Input, Outcome, Ruling, Start};
use crate::input::case::{with_one_final_newline, without_trailing_blanks};
use crate::program::{Job, Program};

pub struct CheckerProgram {
    assistant: Assistant,
    /// The framing in which it last accepted an output.
    framing: Framing,
    has_accepted: bool,
}

/// How outputs are handed over. A checker that reads line ends exactly takes only its own judge's.
#[derive(Clone, Copy, PartialEq)]
enum Framing {
    /// No trailing blanks, and one final newline.
    Terminated,
    /// Not even that newline.
    Trimmed,
    AsPrinted,
}

const FRAMINGS: [Framing; 3] = [Framing::Terminated, Framing::Trimmed, Framing::AsPrinted];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Decision {
    Accepts,
    /// From `quitp` or `_pc`. Only the reference's own score tells whether it is full.
    Scores(f64),
    Refuses,
    /// From `_fail`, or a crash: the checker or the reference is wrong, not the solution.
    Fails,
}

impl Framing {
    fn of(self, output: &[u8]) -> Vec<u8> {
        match self {
            Self::Terminated => with_one_final_newline(output),
            Self::Trimmed => without_trailing_blanks(output),
            Self::AsPrinted => output.to_vec(),
        }
    }
}

impl Decision {
    fn of(outcome: &Outcome) -> Self {
        let said = String::from_utf8_lossy(&outcome.stderr_tail);
        let score = |prefix: &str| {
            let rest = said.lines().find_map(|line| line.strip_prefix(prefix))?;
            rest.split([' ', ')']).next()?.parse().ok()
        };
        // `_pc(n)` exits with n itself, so only its words tell it from any other result.
        match (outcome.ending, score("partially correct ("), score("points ")) {
            (Ending::Success | Ending::Exit(_), Some(score), _)
            | (Ending::Exit(7), _, Some(score)) => Self::Scores(score),
            (Ending::Success, ..) => Self::Accepts,
            // Wrong answer, wrong format, extra output, points, and early end of file.
            (Ending::Exit(1 | 2 | 4 | 7 | 8), ..) => Self::Refuses,
            _ => Self::Fails,
        }
    }

    fn is_favourable(self) -> bool {
        self == Self::Accepts || matches!(self, Self::Scores(score) if score > 0.0)
    }
}

impl CheckerProgram {
    pub fn new(program: &Program) -> Self {
        Self {
            assistant: Assistant::new("checker", program),
            framing: FRAMINGS[0],
            has_accepted: false,
        }
    }

    fn ask(
        &mut self,
        input: &Input,
        output: &[u8],
        answer: &[u8],
        framing: Framing,
        start: Start,
    ) -> Result<(Decision, Outcome)> {
        let (output, answer) =
            (framing.of(output), if answer.is_empty() { Vec::new() } else { framing.of(answer) });
        let files = [("input", input.text()), ("output", &output), ("answer", &answer)];
        let job =
            Job { args: &files.map(|(name, _)| name), files: &files, ..Job::new(&[], GENEROUS) };
        let outcome =
            self.assistant.run(&job, start, |outcome| Decision::of(outcome) != Decision::Fails)?;
        Ok((Decision::of(&outcome), outcome))
    }

    /// Tries each framing until the checker takes one, and keeps to that. Otherwise, what it said first.
    fn ask_in_any_framing(
        &mut self,
        input: &Input,
        output: &[u8],
        answer: &[u8],
        start: Start,
    ) -> Result<(Decision, Outcome)> {
        let usual = self.framing;
        let first = self.ask(input, output, answer, usual, start)?;
        for framing in
            FRAMINGS.into_iter().filter(|&framing| framing != usual && !first.0.is_favourable())
        {
            let other = self.ask(input, output, answer, framing, start)?;
            if other.0.is_favourable() {
                (self.framing, self.has_accepted) = (framing, true);
                return Ok(other);
            }
        }
        self.has_accepted |= first.0.is_favourable();
        Ok(first)
    }

    fn check_against(
        &mut self,
        input: &Input,
        expected: &[u8],
        actual: &[u8],
        start: Start,
    ) -> Result<Ruling> {
        let framing = self.framing;
        let (mut decision, mut outcome) = self.ask(input, actual, expected, framing, start)?;
        let mut full_score = None;
        // A checker that crashes with code 1, as a Python one does, would refuse the reference too.
        let is_plain_refusal =
            decision == Decision::Refuses && self.has_accepted && start == Start::Warm;
        if decision != Decision::Accepts && !is_plain_refusal {
            match self.ask_in_any_framing(input, expected, expected, start)? {
                (Decision::Scores(score), _) if score > 0.0 => full_score = Some(score),
                (Decision::Accepts, _) => {}
                (_, own) => {
                    bail!(self.assistant.broken(
                        &own,
                        &format!("for the reference's own answer, {}", input.quoted())
                    ))
                }
            }
            if self.framing != framing {
                (decision, outcome) = self.ask(input, actual, expected, self.framing, start)?;
            }
        }
        match decision {
            Decision::Accepts => Ok(Ruling::Right),
            Decision::Scores(score) if full_score.is_some_and(|full| score >= full) => {
                Ok(Ruling::Right)
            }
            Decision::Scores(_) | Decision::Refuses => Ok(refusal(&outcome)),
            Decision::Fails => bail!(
                "{}\nif it says that the solution is better than the answer, it is the reference that is wrong",
                self.assistant.broken(&outcome, &input.quoted())
            ),
        }
    }

    fn check_alone(&mut self, input: &Input, actual: &[u8], start: Start) -> Result<Ruling> {
        if self.ask_in_any_framing(input, actual, b"", start)?.0 == Decision::Accepts {
            return Ok(Ruling::Right);
        }
        // It may only have missed the answer. If so, it takes the output in place of one.
        let (decision, outcome) = self.ask(input, actual, actual, self.framing, start)?;
        let said = outcome.last_words();
        let has_crashed = ["Traceback (most", "Exception in thread", "    at "]
            .iter()
            .any(|sign| said.contains(sign));
        if decision.is_favourable() || decision == Decision::Fails {
            return Ok(Ruling::NeedsAnswer);
        } else if has_crashed && !said.contains("Assertion") {
            // There is no right answer to try it on, so this may as well be its own mistake.
            bail!(self.assistant.broken(&outcome, &input.quoted()));
        }
        Ok(refusal(&outcome))
    }
}

fn refusal(outcome: &Outcome) -> Ruling {
    let printed = || excerpt(&outcome.stdout, None);
    let said = Some(outcome.last_words()).filter(|said| !said.is_empty());
    Ruling::Wrong(said.or_else(|| (!outcome.stdout.trim_ascii().is_empty()).then(printed)))
}

impl Check for CheckerProgram {
    fn check(
        &mut self,
        input: &Input,
        expected: Option<&[u8]>,
        actual: &[u8],
        start: Start,
    ) -> Result<Ruling> {
        match expected {
            Some(expected) if expected == actual => Ok(Ruling::Right),
            Some(expected) => self.check_against(input, expected, actual, start),
            None => self.check_alone(input, actual, start),
        }
    }
}
