//! Whether the reference may be believed on a case where the solution seems to fail.

mod probe;
mod wrapping;

use std::fmt;
use std::time::Duration;

use anyhow::Result;

use super::settle::split_harmless;
use super::*;

/// Why the solution is not blamed.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// It has undefined behaviour there, or overflows.
    Faulty(Diagnosis),
    /// The reference crashes too, though it answers other cases of that size.
    CrashesToo(String),
    /// The reference does no better with the interactor, and this is how it ends.
    FailsInteractorToo(String),
    /// Both crash on most cases of that size. The description then lacks a guarantee, which this
    /// input may break in a way that neither notices.
    MissingGuarantee,
    /// It prints nothing, and that has never been right so far.
    Silent,
    /// Its answer is the solution's, cut to this many bits.
    Wrapped(u32),
    /// Its answer is the solution's, as near as a floating-point number gets.
    Rounded,
    /// It adds in 32 bits, and even the shrunk case needs more.
    TooNarrow,
    /// It prints `NaN` or the like for a number.
    NotANumber,
    /// It counts up to `1 << n`, and the case may be too large for that.
    Shifts,
    /// It answers at once, though it failed on smaller cases.
    TooQuick,
    /// It answers cases of this size, and is far slower on all of a smaller size. That
    /// is what `1 << n` does, and no more of a disagreement than a timeout is.
    PastItsLimit { slow_at: u64 },
}

impl Doubt {
    /// Whether the solution may yet be wrong on that input, so that it cannot be said to pass.
    pub fn is_open(&self) -> bool {
        !matches!(self, Self::PastItsLimit { .. })
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Faulty(found) if found.fault.is_undefined() => {
                write!(f, "the reference has undefined behaviour: {found}")
            }
            Self::Faulty(found) => write!(f, "the reference is not exact: {found}"),
            Self::CrashesToo(how) => {
                write!(f, "the reference crashes too, so the input may not be valid: {how}")
            }
            Self::FailsInteractorToo(how) => write!(
                f,
                "the reference fails too, so the interactor may be wrong or the input not valid: {how}"
            ),
            Self::MissingGuarantee => f.write_str(
                "both programs crash on most inputs of this size, so the description seems to lack a guarantee of the statement, and this input may break it",
            ),
            Self::Silent => f.write_str("the reference prints nothing, and no empty answer has been right so far"),
            Self::Wrapped(bits) => write!(
                f,
                "the reference seems to overflow: its answer is the solution's, wrapped to {bits} bits"
            ),
            Self::Rounded => f.write_str(
                "the reference seems to lose digits: its answer is the solution's, rounded to a floating-point number",
            ),
            Self::TooNarrow => f.write_str("the reference seems to overflow: it adds in an `int`, and this input needs `long`"),
            Self::NotANumber => f.write_str("the reference prints something that is not a number"),
            Self::Shifts => f.write_str("the reference counts up to `1 << n`, which overflows from n = 31 on"),
            Self::TooQuick => f.write_str(
                "the reference answers at once, though it fails on smaller inputs, as when `1 << n` overflows",
            ),
            Self::PastItsLimit { slow_at } => write!(
                f,
                "the reference is too slow at a size of {slow_at}, yet answers larger inputs at once, as when `1 << n` overflows"
            ),
        }
    }
}

impl Judge<'_> {
    /// A doubt that has come up before. It spares shrinking the same one again and again.
    pub fn known_doubt(&mut self, finding: &Finding) -> Result<Option<Doubt>> {
        let known = self.engine.history().doubts.clone();
        if let Some((_, doubt)) = known.iter().find(|(at, doubt)| recurs(doubt, *at, finding)) {
            return Ok(Some(doubt.clone()));
        }
        if known.iter().any(|(_, doubt)| matches!(doubt, Doubt::FailsInteractorToo(_))) {
            return self.fails_interactor_too(finding, Start::Warm);
        }
        if !known.iter().any(|(_, doubt)| matches!(doubt, Doubt::Faulty(_))) {
            return Ok(None);
        }
        let counts = |found: &Diagnosis| {
            let is_same =
                |doubt: &Doubt| matches!(doubt, Doubt::Faulty(own) if own.site == found.site);
            found.fault.is_undefined() || known.iter().any(|(_, doubt)| is_same(doubt))
        };
        Ok(self.faults_of_reference(finding)?.into_iter().find(counts).map(Doubt::Faulty))
    }

    /// The doubt that shrinking would only spend timeouts on.
    pub fn doubt_before_shrinking(&mut self, finding: &Finding) -> Result<Option<Doubt>> {
        match finding.answer {
            Answer::Computed(_, effort)
                if rests_on_answer(finding) && !self.engine.trusts_reference =>
            {
                self.too_quick(&finding.input, effort)
            }
            _ => Ok(None),
        }
    }

    /// The doubt about a shrunk case that shows in what the programs do.
    pub fn doubt(&mut self, solution: &mut dyn Solver, finding: &Finding) -> Result<Option<Doubt>> {
        let Finding { input, answer, outcome, .. } = finding;
        if self.engine.trusts_reference {
            return Ok(None);
        }
        if let Some(doubt) = self.fails_interactor_too(finding, Start::Cold)? {
            return Ok(Some(doubt));
        }
        if let Some(how) = answer.refusal() {
            let is_excused =
                !is_out_of_stack(how, input) && self.refuses_for_content(solution, input)?;
            return Ok(is_excused.then(|| Doubt::CrashesToo(how.to_owned())));
        }
        let Answer::Computed(expected, effort) = answer else { return Ok(None) };
        if answer.is_silent() && !self.engine.history().silence_can_be_right {
            return Ok(Some(Doubt::Silent));
        }
        let arithmetic =
            self.reference().map(|reference| reference.arithmetic()).unwrap_or_default();
        if rests_on_answer(finding) {
            let is_narrower = arithmetic.is_narrow && !solution.arithmetic().is_narrow;
            if let Some(doubt) = wrapping::between(expected, &outcome.stdout) {
                return Ok(Some(doubt));
            } else if is_narrower && wrapping::outgrows_32_bits(input, &outcome.stdout) {
                return Ok(Some(Doubt::TooNarrow));
            } else if !arithmetic.has_sanitizers && self.may_shift_too_far(input) {
                return Ok(self.too_quick(input, *effort)?.or(Some(Doubt::Shifts)));
            }
        }
        Ok(self.both_mostly_crash(solution, input)?.then_some(Doubt::MissingGuarantee))
    }

    fn fails_interactor_too(&mut self, finding: &Finding, start: Start) -> Result<Option<Doubt>> {
        let is_in_question = finding.outcome.conversation.is_some()
            && finding.verdict != Verdict::Undefined
            && !matches!(finding.answer, Answer::Computed(..));
        let Some(reference) = self.reference().filter(|_| is_in_question) else { return Ok(None) };
        let request =
            Request { start, time: reference.time_limit(), answer: finding.answer.text() };
        let outcome = reference.run(&finding.input, request)?;
        let how = match outcome.ending {
            _ if outcome.is_standstill() => "both programs wait".to_owned(),
            Ending::Success if outcome.objection().is_none() => return Ok(None),
            ending if ending.is_limit() => return Ok(None),
            _ => outcome.account(),
        };
        Ok(Some(Doubt::FailsInteractorToo(how)))
    }

    /// Whether an answer may be written out as a test's, with no solution to compare it with.
    pub fn is_sound(&mut self, input: &Input, effort: Duration) -> Result<bool> {
        let is_unchecked =
            self.reference().is_some_and(|reference| !reference.arithmetic().has_sanitizers);
        let is_suspect = is_unchecked && self.may_shift_too_far(input);
        Ok(self.engine.trusts_reference
            || (!is_suspect && self.too_quick(input, effort)?.is_none()))
    }

    /// The doubt about an answer that the solution shares: past its shift, that is only chance.
    pub(super) fn agrees_by_chance(
        &mut self,
        input: &Input,
        effort: Duration,
    ) -> Result<Option<Doubt>> {
        let is_record = !self.engine.history().has_passed(input.footprint());
        if self.engine.trusts_reference || !is_record || !self.may_shift_too_far(input) {
            return Ok(None);
        }
        Ok(self.too_quick(input, effort)?.filter(|doubt| !doubt.is_open()))
    }

    fn may_shift_too_far(&mut self, input: &Input) -> bool {
        self.reference().is_some_and(|reference| reference.arithmetic().loops_over_subsets)
            && wrapping::outgrows_a_shift(input)
    }

    /// What only a checked build of the reference shows, where the verdict rests on its answer.
    pub fn faults_of_reference(&mut self, finding: &Finding) -> Result<Vec<Diagnosis>> {
        let Answer::Computed(answer, effort) = &finding.answer else { return Ok(Vec::new()) };
        if self.engine.trusts_reference || !rests_on_answer(finding) {
            return Ok(Vec::new());
        }
        let time = self.engine.history().time_limit(2 * *effort + Duration::from_secs(1));
        let Some(reference) = self.reference() else { return Ok(Vec::new()) };
        let request = Request::to_inspect(Start::Cold, time);
        Ok(reference.inspect(&finding.input, Some(answer), request)?.faults)
    }

    /// Undefined behaviour always counts against the reference. An overflow that its language
    /// defines does unless it also happens where the two programs agree.
    pub fn doubt_from_faults(
        &mut self,
        solution: &mut dyn Solver,
        finding: &Finding,
        mut faults: Vec<Diagnosis>,
    ) -> Result<Option<Doubt>> {
        if let Some(found) = faults.iter().find(|found| found.fault.is_undefined()) {
            return Ok(Some(Doubt::Faulty(found.clone())));
        }
        faults.retain(|found| found.fault == Fault::Wrap);
        if faults.is_empty() {
            return Ok(None);
        }
        let witnesses = self.witnesses(solution, finding)?;
        let Some(reference) = self.reference() else { return Ok(None) };
        let (_, suspects) = split_harmless(reference, faults, &witnesses)?;
        Ok(suspects.into_iter().next().map(Doubt::Faulty))
    }
}

impl History {
    /// Remembers a doubt, and steers the search away from such cases. Says whether it is news.
    pub fn note_doubt(&mut self, footprint: Footprint, doubt: &Doubt) -> bool {
        let is_known = |(at, known): &(Footprint, Doubt)| {
            std::mem::discriminant(known) == std::mem::discriminant(doubt)
                && at.is_within(footprint)
        };
        let is_news = !self.doubts.iter().any(is_known);
        if is_news {
            self.doubts.push((footprint, doubt.clone()));
        }
        self.add_wall(footprint, Duration::ZERO);
        is_news
    }

    /// Whether no crash of the solution would be held against it, given this answer.
    pub fn excuses_crash(&self, answer: &Answer) -> bool {
        answer.refusal().is_some()
            && self.doubts.iter().any(|(_, doubt)| matches!(doubt, Doubt::CrashesToo(_)))
    }
}

/// Deep recursion on a large input is a limit of the reference's, and says nothing against the input.
fn is_out_of_stack(how: &str, input: &Input) -> bool {
    const DEEP: u64 = 300;
    let Footprint { values, length, magnitude } = input.footprint();
    values.max(length).max(magnitude) >= DEEP
        && ["RecursionError", "StackOverflowError", "Maximum call stack"]
            .iter()
            .any(|sign| how.contains(sign))
}

/// Whether the solution ran to its end, so that only the answer speaks against it.
fn rests_on_answer(finding: &Finding) -> bool {
    finding.outcome.ending == Ending::Success && !finding.verdict.is_lesser()
}

/// Whether a doubt that arose `at` some case holds for this one too.
fn recurs(doubt: &Doubt, at: Footprint, finding: &Finding) -> bool {
    let footprint = finding.input.footprint();
    match (doubt, &finding.answer) {
        (Doubt::CrashesToo(_), Answer::Missing(_)) => true,
        (Doubt::MissingGuarantee, Answer::Computed(..)) => true,
        (Doubt::Silent, answer) => answer.is_silent(),
        (Doubt::PastItsLimit { .. } | Doubt::NotANumber, Answer::Computed(..)) => {
            at.is_within(footprint)
        }
        (Doubt::Shifts, Answer::Computed(..)) => wrapping::outgrows_a_shift(&finding.input),
        // An overflow on the way leaves no trace in the answer, so its size has to tell.
        (Doubt::Wrapped(_) | Doubt::Rounded | Doubt::TooNarrow, Answer::Computed(expected, _)) => {
            let bulk = |case: Footprint| case.values as f64 * case.magnitude as f64;
            let is_as_large = at.is_within(footprint)
                || (at.magnitude > 1000 && 2.0 * bulk(footprint) > bulk(at));
            rests_on_answer(finding)
                && (is_as_large || wrapping::between(expected, &finding.outcome.stdout).is_some())
        }
        _ => false,
    }
}
