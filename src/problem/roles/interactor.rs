//! An interactor: it is given the secret input, talks with a solution, and says how that did.

use std::cell::RefCell;

use anyhow::{Result, bail};

use super::jury::{Decision, Juror};
use super::{GENEROUS, broken, name};
use crate::engine::display::clipped;
use crate::engine::{Check, Closing, Ending, Input, Outcome, Ruling, Speaker, Start};
use crate::problem::folder::Convention;
use crate::program::{AnswerFile, Job, Partner, Runner};

pub struct Interactor {
    juror: Juror,
    runner: RefCell<Runner>,
    /// Whether a checker goes on to judge what it writes.
    has_checker: bool,
}

impl Interactor {
    pub fn new(juror: &Juror, has_checker: bool) -> Self {
        Self { juror: juror.clone(), runner: juror.program.runner().into(), has_checker }
    }

    /// Lends `run` the partner for one secret input.
    pub fn on<T>(
        &self,
        input: &Input,
        answer: Option<&[u8]>,
        run: impl FnOnce(&Partner) -> T,
    ) -> T {
        let convention = self.juror.convention;
        let files = [("input", input.text()), ("answer", answer.unwrap_or_default())];
        let (names, written): (&[&str], _) = match convention {
            Convention::Testlib => (&["input", "output"], "output"),
            Convention::Polygon => (&["input", "output", "answer"], "output"),
            Convention::Kattis => (&["input", "answer", "./"], Convention::KATTIS_MESSAGE),
        };
        let args = self.juror.arguments(names);
        let is_read = self.has_checker || convention == Convention::Kattis;
        let answer_file = is_read.then_some(AnswerFile { name: written, is_required: true });
        let job = Job { args: &args, files: &files, answer_file, ..Job::new(&[], GENEROUS) };
        run(&Partner { runner: &self.runner, job, accepts: convention.approval() })
    }

    pub fn distrust_warm(&self) {
        self.runner.borrow_mut().distrust_warm();
    }

    /// Adds its objection to the outcome. If it is broken, that is an error and no verdict.
    pub fn rule(&self, input: &Input, outcome: &mut Outcome) -> Result<()> {
        let Some(conversation) = &mut outcome.conversation else { return Ok(()) };
        let (own, transcript) = (&conversation.interactor, &conversation.transcript);
        let occasion = || format!("{}\nafter this conversation:\n{transcript}", input.quoted());
        match &conversation.closing {
            Closing::BrokenOff => return Ok(()),
            Closing::Standstill(_) if own.ending.is_limit() => {
                bail!(
                    "the interactor {} is broken: it neither answers nor ends, {}",
                    name(&self.juror.program),
                    occasion()
                )
            }
            Closing::Standstill(late) => {
                // Many interactors say -1 to anything that they cannot read.
                let is_reply_to_end = matches!(late.trim_ascii(), b"" | b"-1");
                let is_mid_line =
                    transcript.of(Speaker::Solution).last().is_some_and(|&last| last != b'\n');
                if is_reply_to_end || is_mid_line {
                    return Ok(());
                }
                bail!(
                    "both programs wait, so a flush is probably missing, {}\nthe interactor {} printed `{}` only once its input was closed\nflush there after each line; if it does, and that is its reply to the end of the input, flush in the solution",
                    occasion(),
                    name(&self.juror.program),
                    clipped(&String::from_utf8_lossy(late.trim_ascii()), 40)
                );
            }
            Closing::Decided => {}
        }
        // A solution that ends too early leaves it at the end of its input.
        let has_run_out = ["EOFError", "NoSuchElementException"];
        let has_run_out = has_run_out.iter().any(|sign| own.last_words().contains(sign));
        let decision = match self.juror.decision(own) {
            Decision::Refuses if Juror::has_crashed(own) && !has_run_out => Decision::Fails,
            decision => decision,
        };
        match decision {
            Decision::Accepts => {}
            Decision::Fails => bail!(broken("interactor", &self.juror.program, own, &occasion())),
            Decision::Scores(score) if score > 0.0 => {}
            Decision::Refuses | Decision::Scores(_) => {
                conversation.objection =
                    Some(self.juror.reason(own).unwrap_or_else(|| own.ending.to_string()));
                // Whatever the solution did after the refusal does not count.
                outcome.ending = Ending::Success;
            }
        }
        Ok(())
    }
}

/// The check of a problem whose interactor has the last word.
pub struct LeftToInteractor;

impl Check for LeftToInteractor {
    fn check(&mut self, _: &Input, _: Option<&[u8]>, _: &[u8], _: Start) -> Result<Ruling> {
        Ok(Ruling::Right)
    }

    fn uses_answers(&self) -> bool {
        false
    }
}
