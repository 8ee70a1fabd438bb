//! The one function that says what an input shows.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::*;

/// One worker's reference, validator and check.
pub struct Judge<'a> {
    pub engine: &'a Engine<'a>,
    reference: Option<Box<dyn Solver + 'a>>,
    reference_index: usize,
    validator: Option<Box<dyn Validator + 'a>>,
    check: Option<Box<dyn Check + 'a>>,
}

/// Where the answer comes from.
#[derive(Clone, Copy)]
pub enum Ask<'a> {
    /// The input is known to be valid, and this is its answer.
    Known(&'a Answer),
    /// The reference gets this long beyond its fixed cost.
    Within(Duration),
    /// The reference is left out, as too slow.
    Never,
}

/// How to go about one input.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub start: Start,
    pub ask: Ask<'a>,
    /// In place of the solution's own time limit.
    pub time_limit: Option<Duration>,
    /// Whether the solution runs even with no answer, for crashes and limits.
    pub runs_alone: bool,
    /// Whether the checked build runs too, if nothing else is wrong.
    pub inspects: bool,
}

impl<'a> Terms<'a> {
    pub fn new(start: Start, ask: Ask<'a>) -> Self {
        Self { start, ask, time_limit: None, runs_alone: true, inspects: false }
    }
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine<'a>) -> Self {
        let (setup, reference_index) = (engine.setup, engine.history().reference);
        let reference = setup.reference(reference_index);
        Self {
            engine,
            reference,
            reference_index,
            validator: setup.validator(),
            check: setup.check(),
        }
    }

    /// Runs each program once. A failure is a counterexample only after [`settle`](super::settle).
    pub fn judge(
        &mut self,
        solution: &mut dyn Solver,
        input: &Input,
        terms: Terms,
    ) -> Result<Judgement> {
        let start = terms.start;
        if !matches!(terms.ask, Ask::Known(_))
            && let Some(objection) = self.objection(input, start)?
        {
            return Ok(Judgement::NotJudged(Unjudged::Invalid(objection), None));
        }
        let answer = match terms.ask {
            Ask::Known(answer) => answer.clone(),
            _ if self.check.is_none() || !self.asks_reference() => {
                Answer::Missing(Unjudged::NothingToCheckBy)
            }
            Ask::Within(patience) => self.answer(input, patience, start)?,
            Ask::Never => Answer::Missing(Unjudged::TooSlow),
        };
        let mut judgement = self.hold_to(solution, input, &answer, terms)?;
        let is_strict = self.engine.inspecting == Inspecting::Always;
        let inspects = is_strict || (terms.inspects && solution.checks() == Checks::Undefined);
        if inspects
            && judgement.ran_cleanly()
            && let Some(outcome) = judgement.outcome_mut()
        {
            let request = Request::to_inspect(start, solution.time_limit());
            let faults = self.inspect(solution, input, outcome, request)?;
            let counts = |fault: Fault| fault.is_undefined() || (is_strict && fault == Fault::Wrap);
            if faults.iter().any(|found| counts(found.fault)) {
                return Ok(Judgement::Fails(Box::new(Finding::undefined(input, answer, outcome))));
            }
        }
        Ok(judgement)
    }

    /// The faults that the checked build has on an input. Its trace goes into the usual `outcome`.
    pub fn inspect(
        &mut self,
        solution: &mut dyn Solver,
        input: &Input,
        outcome: &mut Outcome,
        request: Request,
    ) -> Result<Vec<Diagnosis>> {
        let Inspection { faults, trace } = solution.inspect(input, outcome.printed(), request)?;
        outcome.trace = trace.map(Box::new);
        Ok(faults)
    }

    /// Runs the solution as a judge would.
    fn hold_to(
        &mut self,
        solution: &mut dyn Solver,
        input: &Input,
        answer: &Answer,
        terms: Terms,
    ) -> Result<Judgement> {
        let start = terms.start;
        if let Answer::Missing(why @ (Unjudged::TooSlow | Unjudged::Refused(_))) = answer
            && (!terms.runs_alone
                || !solution.runs_alone()
                || self.engine.history().excuses_crash(answer))
        {
            return Ok(Judgement::NotJudged(why.clone(), None));
        }

        let time = terms.time_limit.unwrap_or_else(|| solution.time_limit());
        let outcome = solution.run(input, Request { start, time, answer: answer.text() })?;
        let (verdict, remark) = match outcome.ending {
            Ending::Exit(_) | Ending::Signal(_) => (Verdict::RuntimeError, None),
            Ending::TimeLimit => (Verdict::TimeLimit, None),
            Ending::MemoryLimit => (Verdict::MemoryLimit, None),
            Ending::OutputLimit => (Verdict::OutputLimit, None),
            Ending::Success if outcome.objection().is_some() => (Verdict::WrongAnswer, None),
            Ending::Success => match self.check(input, answer, &outcome.stdout, start)? {
                Ruling::Wrong(remark) => (Verdict::WrongAnswer, remark),
                Ruling::WrongLayout => (Verdict::PresentationError, None),
                Ruling::Right => {
                    if let Answer::Computed(_, effort) = *answer {
                        if let Some(doubt) = self.agrees_by_chance(input, effort)? {
                            return Ok(Judgement::NotJudged(
                                Unjudged::Doubted(doubt),
                                Some(outcome),
                            ));
                        }
                        self.engine.history().note_pass(input, answer.is_silent());
                    }
                    return Ok(Judgement::Passes(outcome));
                }
                Ruling::NeedsAnswer => {
                    let why = match answer {
                        Answer::Missing(why) => why.clone(),
                        _ => Unjudged::NothingToCheckBy,
                    };
                    return Ok(Judgement::NotJudged(why, Some(outcome)));
                }
            },
        };
        let (input, answer) = (input.clone(), answer.clone());
        Ok(Judgement::Fails(Box::new(Finding { input, answer, verdict, outcome, remark })))
    }

    fn asks_reference(&self) -> bool {
        self.reference.is_some() && self.check.as_ref().is_none_or(|check| check.uses_answers())
    }

    /// What the validator has against an input.
    pub fn objection(&mut self, input: &Input, start: Start) -> Result<Option<String>> {
        match &mut self.validator {
            Some(validator) => validator.objection(input, start),
            None => Ok(None),
        }
    }

    pub fn check(
        &mut self,
        input: &Input,
        answer: &Answer,
        actual: &[u8],
        start: Start,
    ) -> Result<Ruling> {
        match (&mut self.check, answer) {
            // Where there is a reference, a checker may count on its answer.
            (None, _) | (_, Answer::Missing(Unjudged::TooSlow | Unjudged::Refused(_))) => {
                Ok(Ruling::NeedsAnswer)
            }
            (Some(check), answer) => check.check(input, answer.text(), actual, start),
        }
    }

    /// Runs the reference, with `patience` beyond its fixed cost, and learns from how that goes.
    pub fn answer(&mut self, input: &Input, patience: Duration, start: Start) -> Result<Answer> {
        let engine = self.engine;
        let time = engine.history().time_limit(patience);
        let is_wanted = self.asks_reference();
        let Some(reference) = self.reference().filter(|_| is_wanted) else {
            return Ok(Answer::Missing(Unjudged::NothingToCheckBy));
        };
        let began = engine.clock.now();
        let outcome = reference.run(input, Request { start, time, answer: None })?;
        let elapsed = (engine.clock.now() - began).saturating_sub(outcome.queued);

        let mut history = engine.history();
        history.note_load(&outcome);
        let is_first_of_its_kind;
        let answer = match outcome.ending {
            Ending::Success if outcome.objection().is_none() => {
                let effort = history.note_answer(input, &outcome, elapsed);
                if history.has_printed {
                    return Ok(Answer::Computed(outcome.stdout, effort));
                }
                is_first_of_its_kind = history.answers == 1;
                Answer::Computed(outcome.stdout.clone(), effort)
            }
            Ending::TimeLimit | Ending::MemoryLimit | Ending::OutputLimit => {
                history.note_timeout(input.footprint(), patience);
                return Ok(Answer::Missing(Unjudged::TooSlow));
            }
            Ending::Success | Ending::Exit(_) | Ending::Signal(_) => {
                is_first_of_its_kind = history.refusals == 0;
                let how = outcome.account();
                history.note_refusal(input, &how);
                Answer::Missing(Unjudged::Refused(how))
            }
        };
        drop(history);
        if is_first_of_its_kind {
            reference.ensure_set_up(input, &outcome)?;
        }
        Ok(answer)
    }

    /// The answer for one of a few tests, unless the reference is unlikely to give it in time.
    ///
    /// A large test gets all the time that a judge would give. A small one gets less, since a long
    /// wait there means that the reference will never finish.
    pub fn answer_test(&mut self, input: &Input) -> Result<Answer> {
        let by_size = Duration::from_secs(2) + Duration::from_micros(10 * input.size());
        let patience = self.full_patience().min(by_size);
        if !self.engine.history().is_worth_asking(input.footprint(), patience) {
            return Ok(Answer::Missing(Unjudged::TooSlow));
        }
        self.answer(input, patience, Start::Cold)
    }

    /// The reference that is in use by now.
    pub fn reference(&mut self) -> Option<&mut (dyn Solver + 'a)> {
        let current = self.engine.history().reference;
        if std::mem::replace(&mut self.reference_index, current) != current {
            self.reference = self.engine.setup.reference(current);
        }
        self.reference.as_deref_mut()
    }

    /// What a judge would give the reference.
    pub fn full_patience(&mut self) -> Duration {
        self.reference().map_or(Duration::ZERO, |reference| reference.time_limit())
    }

    /// The error for a reference that is of no use.
    pub fn broken_reference(&mut self, how: &str) -> anyhow::Error {
        let name = self.reference().map(|reference| reference.name()).unwrap_or_default();
        anyhow!("the reference {name} is broken: {how}")
    }

    /// Fails if the reference has been run, and has only ever crashed or printed nothing.
    pub fn ensure_reference_works(&mut self) -> Result<()> {
        const ENOUGH_SILENCE: u64 = 20;
        let history = self.engine.history();
        let how = match &history.smallest_refused {
            Some((input, how)) if !history.has_answered() => {
                format!("it answers no case. It fails {}\nwith {how}", input.quoted())
            }
            _ if !history.has_printed && history.answers >= ENOUGH_SILENCE => {
                "it printed nothing for any case".to_owned()
            }
            _ => return Ok(()),
        };
        drop(history);
        Err(self.broken_reference(&how))
    }
}

impl Engine<'_> {
    /// The smallest input that the reference crashed on, how it did, and on how many it did.
    pub fn refusals(&self) -> Option<(Input, String, u64)> {
        let history = self.history();
        history.smallest_refused.clone().map(|(input, how)| (input, how, history.refusals))
    }
}
