//! The one generator: from a description and a driver's bytes to a valid case.

mod build;
mod course;
mod entropy;
mod lateness;
mod lens;
mod listing;
mod outlook;
mod plan;
mod scale;
pub(crate) mod shapes;
mod temper;
#[cfg(test)]
pub(crate) mod tests;

use arbitrary::Unstructured;
use build::Builder;
pub(crate) use entropy::Entropy;
use lateness::Lateness;
use lens::Lens;
pub(crate) use listing::{Listed, Listing};
pub(crate) use plan::{Plan, Role};
pub(crate) use scale::{Aim, Axis, Bounds, Measure, Scale};
pub(crate) use temper::Temper;

use crate::input::case::{Case, decoded};
use crate::input::description::{
    Description, DescriptionError, Estimator, MAX_VALUES, Mistake, Span, TOP,
};
use crate::input::edit::relate;

pub(crate) struct Generator {
    pub description: Description,
    pub plan: Plan,
    /// Budgets of values that double, from the smallest case to the largest.
    pub classes: Vec<u64>,
    /// No case has fewer values.
    pub least_values: u64,
    /// Whether a validator has the last word, so that there may be valid inputs beyond the description.
    pub is_derived: bool,
}

pub(crate) struct Generated {
    pub case: Case,
    /// Whether the limit of ten million values kept it smaller than the description allows.
    pub capped: bool,
    /// The condition that turned down far larger attempts.
    pub held_back_by: Option<Span>,
}

/// No case came out, because of the condition at this span.
#[derive(Debug)]
pub(crate) struct Discard(pub Span);

impl Generator {
    pub fn new(description: &Description) -> Self {
        let plan = Plan::new(description.syntax());
        let values = Estimator::new(description.syntax(), &plan.ranges, TOP).values();
        let [least, most] =
            [values.low, values.high].map(|count| count.clamp(1, MAX_VALUES.into()) as u64);
        let likely_most = most.min(plan.most_values_within_quotas(description.syntax()));
        let growing =
            std::iter::successors(Some(2), |extra| Some(extra * 2)).map(|extra| least + extra);
        let classes =
            growing.take_while(|&budget| budget + budget / 4 < likely_most).chain([most]).collect();
        Self {
            description: description.clone(),
            plan,
            classes,
            least_values: least,
            is_derived: false,
        }
    }

    /// A case of any size. Each class of sizes gets about the same share of the cost, so most cases are small.
    pub fn any(&self, bytes: Unstructured) -> Result<Case, Discard> {
        // Below this size, a case costs about the same whatever its size.
        const OVERHEAD: u64 = 64;
        let mut entropy = Entropy::new(bytes);
        let scale = self.weighted_scale(&mut entropy, |budget| budget.max(OVERHEAD));
        self.generate(&mut entropy, &scale).map(|generated| generated.case)
    }

    /// The case that a fuzzer's bytes stand for: they are its text, or else choices.
    pub fn decode(&self, bytes: &[u8]) -> Option<Case> {
        self.description
            .read(&decoded(bytes.to_vec()))
            .ok()
            .or_else(|| self.any(Unstructured::new(bytes)).ok())
    }

    /// Picks a class in inverse proportion to its `cost`.
    pub fn weighted_scale(&self, entropy: &mut Entropy, cost: impl Fn(u64) -> u64) -> Scale {
        let weight = |&budget: &u64| (1 << 30) / cost(budget);
        let mut ticket = entropy.up_to(self.classes.iter().map(weight).sum::<u64>() - 1);
        let mut loses =
            |budget: &u64| ticket.checked_sub(weight(budget)).map(|rest| ticket = rest).is_some();
        self.scale(entropy, self.classes.iter().take_while(|budget| loses(budget)).count())
    }

    /// The last class aims at the very largest case most of the time.
    pub fn scale(&self, entropy: &mut Entropy, class: usize) -> Scale {
        let is_largest = class + 1 == self.classes.len() && class > 0 && !entropy.one_in(3);
        Scale::new(self.classes[class], if is_largest { Aim::Largest } else { Aim::Varied })
    }

    pub fn generate(&self, entropy: &mut Entropy, scale: &Scale) -> Result<Generated, Discard> {
        self.generate_until(entropy, scale, &|| false)
    }

    /// Gives up soon after `is_late` turns true. That discard says nothing about the description.
    pub fn generate_until(
        &self,
        entropy: &mut Entropy,
        scale: &Scale,
        is_late: &dyn Fn() -> bool,
    ) -> Result<Generated, Discard> {
        const MOST_TRIES: usize = 48;
        let lateness = Lateness::new(&self.plan, is_late);
        let may_read = |block, bytes| lateness.allows_step(block, bytes as u64);
        let (mut wasted, mut tries, mut largest) = (0, 0, (0, 0..0));
        loop {
            let mut builder =
                Builder::new(&self.description, &self.plan, scale, entropy, &lateness);
            let built = builder.build(tries);
            let (used, case, capped) = (builder.used, builder.case, builder.capped);
            let obstacle = match built.map(|()| case.settle_while(&may_read)) {
                Ok(Some(case)) => {
                    let held_back_by = (largest.0 > 2 * used).then_some(largest.1);
                    return Ok(Generated {
                        case: self.related(entropy, scale, case),
                        capped,
                        held_back_by,
                    });
                }
                Ok(None) => 0..0,
                Err(obstacle) => obstacle,
            };
            if used > largest.0 {
                largest = (used, obstacle.clone());
            }
            (wasted, tries) = (wasted + builder.wasted, tries + 1);
            if tries == MOST_TRIES || wasted > 20_000 + 16 * scale.values || lateness.is_late() {
                return Err(Discard(obstacle));
            }
        }
    }

    /// Now and then makes one number the total of others, so that the answer "yes" comes up.
    fn related(&self, entropy: &mut Entropy, scale: &Scale, case: Case) -> Case {
        const MOST_VALUES: usize = 20_000;
        let is_wanted = scale.is_shaped() && scale.temper.is_none() && entropy.below(8) == 7;
        if !is_wanted || case.size() > MOST_VALUES {
            return case;
        }
        entropy.bulk(case.size(), |entropy| relate(entropy, &self.plan, &case)).unwrap_or(case)
    }

    /// The error for a description that keeps discarding.
    pub fn hopeless(&self, Discard(span): Discard) -> DescriptionError {
        let mistake = match self.description.syntax().text(&span) {
            "" => Mistake::new(&span, "found no case whose text reads back as this description"),
            text => Mistake::new(&span, format!("found no case that meets `{text}`")),
        };
        self.description.error(mistake.help("check it against the bounds before it; if it is right but rarely met, give a --generator"))
    }
}
