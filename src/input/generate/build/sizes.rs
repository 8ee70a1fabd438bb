//! Draws sizes: as large as the budget, the conditions and the sizes still to come allow.

use super::{Builder, Drawn, Round};
use crate::input::description::*;
use crate::input::generate::Aim;
use crate::input::generate::outlook::{Outlook, Place};
use crate::input::generate::plan::Role;
use crate::input::generate::shapes::numbers;

/// The sizes worth taking.
#[derive(Clone, Copy)]
pub struct Choices {
    pub least: i64,
    /// The most, if the sizes after it stay small.
    pub alone: i64,
    /// The most that leaves each size after it as much.
    pub balanced: i64,
    /// The most that lets the sizes after it reach their own bounds.
    pub yielding: i64,
}

impl Choices {
    /// For a length that nothing after it depends on.
    pub fn simple(least: i64, most: i64) -> Self {
        Self { least, alone: most, balanced: most, yielding: most }
    }
}

impl<'a> Builder<'a, '_> {
    pub(super) fn size(
        &mut self,
        round: &mut Round<'a>,
        field: &Field,
        place: Option<Place>,
        set: &Set,
    ) -> Drawn<i64> {
        let room = round.ceiling.saturating_sub(self.used);
        let shares = || round.shares.iter().map(|share| share.1);
        let counts_tests = self.plan.roles[field.var] == Role::Tests;
        let choices = match (place, &round.memo) {
            (None, _) => Choices::simple(set.low, set.high.min(room as i64).max(set.low)),
            (Some((0, 0)), Some((old_room, old_shares, choices)))
                if *old_room == room && shares().eq(old_shares.iter().copied()) =>
            {
                *choices
            }
            (Some(place), _) => {
                let question = (set.low, set.high, room, self.scale.values >= MAX_VALUES);
                let look = |builder: &mut Self| builder.choices(round, place, set, counts_tests);
                let (choices, capped) =
                    self.remembered(&self.plan.memos.sizes, (round, field.var), question, look)?;
                self.capped |= capped;
                let depends_on_round =
                    field.domain.any(&|bound| matches!(bound.node, Node::Round(_)));
                if place == (0, 0) && round.block != TOP && !depends_on_round {
                    round.memo = Some((room, shares().collect(), choices));
                }
                choices
            }
        };
        Ok(set.nearest(self.choose(choices, counts_tests, round.retries)))
    }

    /// With whether the limit on values held the size down.
    fn choices(
        &mut self,
        round: &Round<'a>,
        place: Place,
        set: &Set,
        counts_tests: bool,
    ) -> Drawn<(Choices, bool)> {
        let room = i128::from(round.ceiling.saturating_sub(self.used));
        let may_cap = self.scale.values >= MAX_VALUES;
        let range = Interval::new(set.low.into(), set.high.into());
        let mut outlook = self.outlook(round, place);
        let least =
            range.first(|high| outlook.least_values(Some(Interval { high, ..range })).is_some());
        if least > range.high {
            return Err(outlook.obstacle);
        }
        let mut most = |top: i128, others: fn(i128) -> i128| {
            let mut too_large = |low| {
                outlook.sizes_at_least = others(low);
                outlook
                    .least_values(Some(Interval { low, ..range }))
                    .is_none_or(|values| values > room)
            };
            if too_large(top) { Interval::new(least + 1, top).first(too_large) - 1 } else { top }
        };
        let alone = most(range.high, |_| 0);
        let balanced = most(alone, |same| same);
        let yielding = if counts_tests { most(balanced, |_| i128::MAX) } else { balanced };
        outlook.sizes_at_least = 0;
        let capped = may_cap
            && alone < range.high
            && outlook.least_values(Some(Interval { low: alone + 1, ..range })).is_some();
        let choices = Choices {
            least: least as i64,
            alone: alone as i64,
            balanced: balanced as i64,
            yielding: yielding as i64,
        };
        Ok((choices, capped))
    }

    pub(super) fn choose(&mut self, choices: Choices, counts_tests: bool, retries: usize) -> i64 {
        let Choices { least, alone, balanced, yielding } = choices;
        let one = 1.clamp(least, alone);
        let up_to = |most: i64| Set::range(least, most);
        let entropy = &mut *self.entropy;
        let style = entropy.below(if counts_tests { 20 } else { 12 });
        match self.scale.aim {
            Aim::Uniform => numbers::uniform(entropy, &up_to(alone)),
            Aim::Largest | Aim::Caps if retries < 8 => {
                let largest = match style {
                    7..10 if counts_tests => alone,
                    10.. if counts_tests => yielding.max(one),
                    _ => balanced,
                };
                (largest - retries as i64 / 2).max(least)
            }
            _ => match style {
                0..4 => balanced,
                4..7 => numbers::uniform(entropy, &up_to(balanced)),
                7 | 8 => alone,
                9 => numbers::uniform(entropy, &up_to(alone)),
                10 => least,
                11 => numbers::any(entropy, &up_to(alone)),
                12..15 => (one + entropy.between(1, 2) as i64).min(alone),
                15 => yielding.max(one),
                _ => one,
            },
        }
    }

    /// A length in `allowed`, for a row or a repeat that no variable sizes. The budget allows
    /// `fits` elements; if they vary in size, it allows `fits_in_full` of the largest.
    pub(super) fn length(
        &mut self,
        allowed: Interval,
        cap: u64,
        fits: u64,
        fits_in_full: Option<u64>,
        retries: usize,
    ) -> usize {
        let (least, most) = allowed.saturate();
        let most = most.min(cap.min(i64::MAX as u64) as i64);
        self.capped |= self.scale.values >= MAX_VALUES && most > fits as i64;
        let alone = most.min(fits as i64).max(least);
        let mut choices = Choices::simple(least, alone);
        if let Some(full) = fits_in_full {
            [choices.balanced, choices.yielding] =
                [fits.isqrt().max(full), full].map(|count| (count as i64).clamp(least, alone));
        }
        self.choose(choices, fits_in_full.is_some(), retries) as usize
    }

    /// What is left of the round's budget once all from `place` on has its least.
    pub(super) fn spare(&mut self, round: &Round<'a>, place: Option<Place>) -> u64 {
        let rest = place.and_then(|place| {
            Outlook::new(self.syntax, self.plan, &mut self.known, round.block, place)
                .least_values(None)
        });
        round
            .ceiling
            .saturating_sub(self.used)
            .saturating_sub(rest.unwrap_or(0).try_into().unwrap_or(u64::MAX))
    }
}
