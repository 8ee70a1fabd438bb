//! A checker: a program that says whether an output is one of the right ones.

use anyhow::{Result, bail};

use super::jury::{Decision, Juror};
use super::{Assistant, GENEROUS};
use crate::engine::{Check, Input, Outcome, Ruling, Start};
use crate::input::case::{with_one_final_newline, without_trailing_blanks};
use crate::problem::folder::Convention;
use crate::program::{AnswerFile, Job};

pub struct CheckerProgram {
    juror: Juror,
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

impl Framing {
    fn of(self, output: &[u8]) -> Vec<u8> {
        match self {
            Self::Terminated => with_one_final_newline(output),
            Self::Trimmed => without_trailing_blanks(output),
            Self::AsPrinted => output.to_vec(),
        }
    }
}

impl CheckerProgram {
    pub fn new(juror: &Juror) -> Self {
        Self {
            juror: juror.clone(),
            assistant: Assistant::new("checker", &juror.program),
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
        let (juror, plain) = (&self.juror, Job { files: &files, ..Job::new(&[], GENEROUS) });
        let (names, job) = match juror.convention {
            Convention::Testlib | Convention::Polygon => (["input", "output", "answer"], plain),
            Convention::Kattis => {
                let message = AnswerFile { name: Convention::KATTIS_MESSAGE, is_required: false };
                (
                    ["input", "answer", "./"],
                    Job { input: &output, answer_file: Some(message), ..plain },
                )
            }
        };
        let job = Job { args: &juror.arguments(&names), ..job };
        let has_decided = |outcome: &Outcome| juror.decision(outcome) != Decision::Fails;
        let outcome = self.assistant.run(&job, start, has_decided)?;
        Ok((juror.decision(&outcome), outcome))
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
            Decision::Scores(_) | Decision::Refuses => {
                Ok(Ruling::Wrong(self.juror.reason(&outcome)))
            }
            Decision::Fails => bail!(
                "{}\nif it says that the solution is better than the answer, it is the reference that is wrong",
                self.assistant.broken(&outcome, &input.quoted())
            ),
        }
    }

    /// A refusal cannot be a crash here, and the answer file may hold anything, so it is asked once.
    fn check_as_kattis(
        &mut self,
        input: &Input,
        expected: &[u8],
        actual: &[u8],
        start: Start,
    ) -> Result<Ruling> {
        match self.ask(input, actual, expected, Framing::AsPrinted, start)? {
            (Decision::Accepts, _) => Ok(Ruling::Right),
            (Decision::Refuses, outcome) => Ok(Ruling::Wrong(self.juror.reason(&outcome))),
            (_, outcome) => Err(self.assistant.broken(&outcome, &input.quoted())),
        }
    }

    fn check_alone(&mut self, input: &Input, actual: &[u8], start: Start) -> Result<Ruling> {
        if self.ask_in_any_framing(input, actual, b"", start)?.0 == Decision::Accepts {
            return Ok(Ruling::Right);
        }
        // It may only have missed the answer. If so, it takes the output in place of one.
        let (decision, outcome) = self.ask(input, actual, actual, self.framing, start)?;
        if decision.is_favourable() || decision == Decision::Fails {
            return Ok(Ruling::NeedsAnswer);
        } else if Juror::has_crashed(&outcome) {
            // There is no right answer to try it on, so this may as well be its own mistake.
            bail!(self.assistant.broken(&outcome, &input.quoted()));
        }
        Ok(Ruling::Wrong(self.juror.reason(&outcome)))
    }
}

impl Check for CheckerProgram {
    fn check(
        &mut self,
        input: &Input,
        expected: Option<&[u8]>,
        actual: &[u8],
        start: Start,
    ) -> Result<Ruling> {
        let is_kattis = self.juror.convention == Convention::Kattis;
        match expected {
            // Only stored tests can have an answer file that is no right output, and they run cold.
            Some(expected) if is_kattis && (start == Start::Cold || expected != actual) => {
                self.check_as_kattis(input, expected, actual, start)
            }
            Some(expected) if expected == actual => Ok(Ruling::Right),
            Some(expected) => self.check_against(input, expected, actual, start),
            None => self.check_alone(input, actual, start),
        }
    }
}
