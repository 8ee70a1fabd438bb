//! Keeps a state where the rounds still to come remain possible, and spreads its way over them.

use super::{Builder, Drawn, Round, allowed};
use crate::input::description::*;
use crate::input::generate::course::Course;
use crate::input::generate::outlook::Outlook;
use crate::input::generate::plan::{GentleEnd, Pace};

pub struct Corridor {
    state: StateId,
    course: Course,
    /// Where a round can begin.
    playable: Interval,
    /// Where the last round must end.
    goal: Interval,
    follows: Option<VarId>,
    movers: u64,
    /// Whether a round may use up all the room that the later ones do not need.
    is_hasty: bool,
}

impl Corridor {
    /// Where the state may be with `later` rounds to go.
    fn allowed(&self, later: usize) -> Interval {
        let (later, Course { step, forced }) = (later as i128, self.course);
        let back = |range: Interval, low: i128, high: i128| {
            Interval::new(range.low.saturating_sub(high), range.high.saturating_sub(low))
        };
        let to_goal =
            back(self.goal, step.low.saturating_mul(later), step.high.saturating_mul(later));
        let forced = forced.saturating_mul(later - 1);
        match later {
            0 => to_goal,
            _ => to_goal.meet(back(self.playable, forced.max(0), forced.min(0))),
        }
    }

    /// How far one value may move a state that only ever goes one way.
    fn stride(&self, at: i128, later: usize) -> Option<u64> {
        let allowed = self.allowed(later);
        let wall = match self.course.step {
            Interval { low: 0.., high } => allowed.high.min(at.saturating_add(high)),
            Interval { high: ..=0, low } => allowed.low.max(at.saturating_add(low)),
            _ => return None,
        };
        let whole = self.allowed(later.min(1));
        let end = if wall >= at { whole.high } else { whole.low };
        // Draws average half their range, so twice the even share uses up the room.
        let share = if self.is_hasty { u128::MAX } else { end.abs_diff(at) / (later as u128 + 1) };
        let room = wall.abs_diff(at).saturating_sub(self.course.forced.unsigned_abs());
        (room.min(share.saturating_mul(2) / u128::from(self.movers))).try_into().ok()
    }
}

impl<'a> Builder<'a, '_> {
    pub(super) fn corridors(&mut self, body: BlockId, count: usize) -> Vec<Corridor> {
        let paces = self.plan.blocks[body].paces.iter();
        paces.filter_map(|pace| self.corridor(body, pace, count)).collect()
    }

    fn corridor(&mut self, body: BlockId, pace: &Pace, count: usize) -> Option<Corridor> {
        let (state, parent) = (pace.state, self.syntax.blocks[body].parent);
        let at = i128::from(self.case.memory.number(state).as_int()?);
        let range =
            self.syntax.states[state].range.meet(Interval::new(i64::MIN.into(), i64::MAX.into()));
        let mut outlook = Outlook::new(self.syntax, self.plan, &mut self.known, body, (0, 0));
        let course = outlook.course(body, state, at)?;
        let playable = range.shave(|part| outlook.after_round(body, state, part).is_some());
        self.syntax.variables_in(body).for_each(|var| self.known[var] = self.plan.ranges[var]);
        let outside = Estimator::new(self.syntax, &self.known, parent);
        let goal = range.shave(|part| {
            let estimator = Estimator { followed: Some((state, part)), ..outside };
            pace.finally.iter().all(|condition| estimator.of(condition).may_hold())
        });
        // A sum's range is only as far as its rounds could go, which is no wall.
        let walls = |found: Interval| Interval {
            low: if found.low > range.low { found.low } else { Interval::ALL.low },
            high: if found.high < range.high { found.high } else { Interval::ALL.high },
        };
        let goal = if pace.is_sum { walls(goal) } else { goal };
        let goal = goal.meet(allowed(self.case.scope(parent), &pace.limits));
        let is_hasty = self.is_shaped() && self.entropy.one_in(if count < 10 { 3 } else { 12 });
        Some(Corridor {
            state,
            course,
            playable: walls(playable),
            goal,
            follows: pace.follows,
            movers: pace.movers,
            is_hasty,
        })
    }

    /// The part of `values` that moves the state no faster than the rounds can afford.
    pub(super) fn paced(&self, round: &Round<'a>, field: &Field, values: Values) -> Values {
        let values = match (round.corridors.iter().find(|it| it.follows == Some(field.var)), values)
        {
            (Some(corridor), Values::Narrow(set)) => {
                let (low, high) = corridor.allowed(round.later).saturate();
                Values::Narrow(set.between(low, high))
            }
            (_, values) => values,
        };
        let stride = |(state, end): (StateId, GentleEnd)| {
            let corridor = round.corridors.iter().find(|corridor| corridor.state == state)?;
            let at = self.case.memory.number(state).as_int()?;
            // Now and then a retry is free, since a goal may need a long last step.
            let stride =
                corridor.stride(at.into(), round.later).filter(|_| round.retries % 3 != 2)?;
            Some((end, stride.checked_shr(round.retries as u32 * 8).unwrap_or(0)))
        };
        match (self.plan.fields[field.id].gentle_end.and_then(stride), values) {
            (Some((end, stride)), Values::Narrow(set)) if !set.is_empty() => {
                let gentlest = match end {
                    GentleEnd::Low => set.low,
                    GentleEnd::High => set.high,
                    GentleEnd::NearZero => set.nearest(0),
                };
                let ends = (
                    gentlest.saturating_sub_unsigned(stride),
                    gentlest.saturating_add_unsigned(stride),
                );
                Values::Narrow(set.between(ends.0, ends.1))
            }
            (_, values) => values,
        }
    }

    pub(super) fn check_corridors(&self, round: &Round<'a>) -> Drawn {
        let is_left = |corridor: &&Corridor| {
            let at = Interval::of(self.case.memory.number(corridor.state));
            corridor.allowed(round.later).meet(at).is_empty()
        };
        let left = round.corridors.iter().find(is_left);
        left.map_or(Ok(()), |_| Err(self.syntax.blocks[round.block].span.clone()))
    }
}
