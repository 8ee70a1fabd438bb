//! From a failing run to a counterexample: see it again, shrink it, and decide whom to blame.

mod confirm;
mod explain;
mod shrink;

use std::time::Duration;

use anyhow::Result;

pub use explain::{Explanation, split_harmless};

use super::*;

/// A failure that is the solution's.
pub struct Conviction {
    pub finding: Finding,
    /// The size of the input that failed first, unless it is this one.
    pub shrunk_from: Option<u64>,
    /// Whether shrinking was cut short.
    pub is_unfinished: bool,
}

/// A failure that may be the reference's.
pub struct Dispute {
    pub finding: Finding,
    pub doubt: Doubt,
}

pub enum Settled {
    Convicted(Box<Conviction>),
    Disputed(Box<Dispute>),
    /// Another reference takes the solution's side.
    Cleared,
    /// It did not come again in a new process.
    Dismissed,
}

/// How much work a failure is worth.
#[derive(Clone, Copy)]
pub struct Diligence {
    pub shrink_time: Duration,
    pub seed: u64,
    /// No case with this many values or fewer fails.
    pub known_to_pass: u64,
}

impl Judge<'_> {
    /// Nothing is reported as a counterexample, or saved as one, unless it comes out of here.
    pub fn settle(
        &mut self,
        solution: &mut dyn Solver,
        seen: Finding,
        diligence: Diligence,
    ) -> Result<Settled> {
        let engine = self.engine;
        engine.setup.observe(Stage::Failing(&seen.input));
        let settled = match self.weigh(solution, seen, diligence) {
            Ok(Settled::Disputed(dispute)) => self.appeal(solution, dispute, diligence),
            settled => settled,
        };
        engine.setup.observe(Stage::Settled);
        settled
    }

    fn weigh(
        &mut self,
        solution: &mut dyn Solver,
        seen: Finding,
        diligence: Diligence,
    ) -> Result<Settled> {
        // A timeout is costly to repeat, and shrinking is about to repeat it anyway.
        let is_seen_once = seen.verdict == Verdict::TimeLimit && seen.outcome.cold;
        let original = if is_seen_once { Some(seen) } else { self.confirm(solution, seen)? };
        let Some(original) = original else { return Ok(Settled::Dismissed) };
        solution.ensure_set_up(&original.input, &original.outcome)?;
        self.ensure_both_legible(solution, &original)?;
        if let Some(doubt) = self.doubt_before_shrinking(&original)? {
            return Ok(Settled::Disputed(Box::new(Dispute { finding: original, doubt })));
        }

        let (mut finding, is_unfinished) = loop {
            let (shrunk, is_unfinished) = self.shrink(solution, &original, diligence)?;
            if shrunk.is_none() && is_seen_once && !self.times_out_again(solution, &original)? {
                return Ok(Settled::Dismissed);
            }
            let finding = shrunk.unwrap_or_else(|| original.clone());
            self.engine.setup.observe(Stage::Doubting);
            let examined = self.examine(solution, &finding);
            let doubt = self.engine.unless_interrupted(examined)?.flatten();
            let Some(doubt) = doubt else { break (finding, is_unfinished) };

            // Shrinking may have strayed from a real mistake to one of the reference's. Now that
            // this one is known, it can go round.
            let is_news = self.engine.history().note_doubt(finding.input.footprint(), &doubt);
            let is_recorded = matches!(original.answer, Answer::Recorded(_));
            if is_news && (is_recorded || self.known_doubt(&original)?.is_none()) {
                continue;
            } else if is_recorded {
                break (original.clone(), false);
            }
            return Ok(Settled::Disputed(Box::new(Dispute { finding, doubt })));
        };
        let steadied = self.check_steadiness(solution, &mut finding);
        self.engine.unless_interrupted(steadied)?;
        let shrunk_from =
            (original.input.text() != finding.input.text()).then(|| original.input.size());
        Ok(Settled::Convicted(Box::new(Conviction { finding, shrunk_from, is_unfinished })))
    }

    fn ensure_both_legible(&mut self, solution: &dyn Solver, finding: &Finding) -> Result<()> {
        let (input, answer) = (finding.input.text(), finding.answer.text().unwrap_or_default());
        [input, answer].iter().try_for_each(|text| solution.ensure_legible(text))?;
        let Some(reference) = self.reference() else { return Ok(()) };
        [input, &finding.outcome.stdout].iter().try_for_each(|text| reference.ensure_legible(text))
    }

    /// What speaks against the reference. It may need a checked build.
    fn examine(&mut self, solution: &mut dyn Solver, finding: &Finding) -> Result<Option<Doubt>> {
        let doubt = self.doubt(solution, finding)?;
        let faults = self.faults_of_reference(finding)?;
        // It names the line, so it comes before any other doubt.
        Ok(self.doubt_from_faults(solution, finding, faults)?.or(doubt))
    }

    /// Asks the problem's other references. The first that is above doubt takes over.
    fn appeal(
        &mut self,
        solution: &mut dyn Solver,
        dispute: Box<Dispute>,
        diligence: Diligence,
    ) -> Result<Settled> {
        let (engine, input) = (self.engine, &dispute.finding.input);
        let next = engine.history().last_consulted + 1;
        if dispute.doubt.is_open() && engine.setup.reference(next).is_some() {
            let mut former = std::mem::replace(&mut *engine.history(), History::of(next));
            let terms = Terms::new(Start::Cold, Ask::Within(self.full_patience()));
            let settled = match self.judge(solution, input, terms)? {
                Judgement::Passes(_) => Some(Settled::Cleared),
                Judgement::Fails(seen) => Some(self.weigh(solution, *seen, diligence)?),
                Judgement::NotJudged(..) => None,
            };
            if let Some(settled @ (Settled::Cleared | Settled::Convicted(_))) = settled {
                return Ok(settled);
            }
            former.last_consulted = next;
            *engine.history() = former;
            return self.appeal(solution, dispute, diligence);
        }
        engine.history().note_doubt(input.footprint(), &dispute.doubt);
        Ok(Settled::Disputed(dispute))
    }
}

/// What the reference may take on a case that is like one with this answer, or smaller.
fn patience_for(answer: &Answer) -> Duration {
    match answer {
        Answer::Computed(_, effort) => 4 * *effort + Duration::from_millis(300),
        _ => Duration::from_secs(1),
    }
}
