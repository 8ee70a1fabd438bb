//! An interactor: it is given the secret input, talks with a solution, and says how that did.

use std::cell::RefCell;

use anyhow::{Result, bail};

use super::jury::{Decision, Juror};
use super::{GENEROUS, broken, name};
use crate::engine::display::clipped;
use crate::engine::{Check, Closing, Conversation, Ending, Input, Outcome, Ruling, Speaker, Start};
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

    /// Adds its objection to the outcome. If it may be at fault, that is an error and no verdict.
    pub fn rule(&self, input: &Input, outcome: &mut Outcome) -> Result<()> {
        let Some(conversation) = &mut outcome.conversation else { return Ok(()) };
        let Conversation { interactor: own, transcript, closing, .. } = &**conversation;
        let occasion = || format!("{}\nafter this conversation:\n{transcript}", input.quoted());
        match closing {
            Closing::BrokenOff => return Ok(()),
            Closing::Standstill(late) => {
                let Some(suspicion) = self.suspicion(input, conversation, late)? else {
                    return Ok(());
                };
                let name = name(&self.juror.program);
                bail!("both programs wait {}\nthe interactor {name} {suspicion}", occasion());
            }
            Closing::Decided | Closing::Abandoned => {}
        }
        match self.juror.decision(own) {
            Decision::Accepts => {}
            Decision::Scores(score) if score > 0.0 => {}
            // At the end of its input, an exception is only how it says so.
            Decision::Refuses if Juror::has_crashed(own) && *closing != Closing::Abandoned => {
                bail!(broken("interactor", &self.juror.program, own, &occasion()))
            }
            Decision::Fails => bail!(broken("interactor", &self.juror.program, own, &occasion())),
            Decision::Refuses | Decision::Scores(_) => {
                let reason = match Juror::has_crashed(own) {
                    true => Some("the solution ended while more was expected".to_owned()),
                    false => self.juror.reason(own),
                };
                conversation.objection = Some(reason.unwrap_or_else(|| own.ending.to_string()));
                // Whatever the solution did after the refusal does not count.
                outcome.ending = Ending::Success;
            }
        }
        Ok(())
    }

    /// What speaks against the interactor when both wait. It printed `late` once its input was closed.
    fn suspicion(
        &self,
        input: &Input,
        conversation: &Conversation,
        late: &[u8],
    ) -> Result<Option<String>> {
        /// What these leave in a buffer is lost when they end.
        const NO_FLUSH_AT_EXIT: [&str; 4] = ["java", "kt", "cs", "go"];
        let (transcript, last) = (&conversation.transcript, conversation.transcript.last_speaker());
        let extension = self.juror.program.source().extension();
        let may_hide_words = NO_FLUSH_AT_EXIT.iter().any(|known| extension == Some(known.as_ref()));
        // A contest has been judged with it.
        let is_proven = self.juror.convention != Convention::Testlib;
        Ok(Some(if conversation.interactor.ending.is_limit() {
            "neither answers nor ends".to_owned()
        } else if is_proven || transcript.is_mid_line(Speaker::Solution) {
            return Ok(None);
        } else if !matches!(late.trim_ascii(), b"" | b"-1") {
            // Many say -1 to anything that they cannot read.
            format!(
                "printed `{}` only once its input was closed, so a flush is probably missing there\nif that is its reply to the end of the input, flush in the solution",
                clipped(&String::from_utf8_lossy(late.trim_ascii()), 40)
            )
        } else if last == Some(Speaker::Interactor) && transcript.is_mid_line(Speaker::Interactor) {
            "has not ended its last line".to_owned()
        } else if last != Some(Speaker::Interactor) && may_hide_words {
            "has not replied; a flush is probably missing, there or in the solution".to_owned()
        } else if last.is_none() && self.ignores_secret(input)? {
            "does not read the secret from the file that its first argument names".to_owned()
        } else {
            return Ok(None);
        }))
    }

    /// Whether it does just the same when that file is not there.
    fn ignores_secret(&self, input: &Input) -> Result<bool> {
        self.on(input, None, |Partner { job, runner, .. }| {
            let with = runner.borrow_mut().run_cold(job)?;
            let without = runner.borrow_mut().run_cold(&Job { files: &[], ..*job })?;
            let has_failed = matches!(with.ending, Ending::Exit(_)) && Juror::has_crashed(&with);
            Ok(has_failed && with.agrees_with(&without) && with.stderr_tail == without.stderr_tail)
        })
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
