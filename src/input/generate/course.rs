//! Looks ahead through the rounds of a repeat, for a state that they move and that must last.

use super::outlook::Outlook;
use super::plan::Pace;
use crate::input::description::*;

/// How one round moves a state.
#[derive(Clone, Copy)]
pub struct Course {
    /// Holds every move.
    pub step: Interval,
    /// The move that no round can avoid, wherever the state is. Zero if there is none.
    pub forced: i128,
}

impl Outlook<'_> {
    /// Where a round of `body` may leave a state that it finds in `start`. `None` if it cannot be played.
    pub fn after_round(
        &mut self,
        body: BlockId,
        state: StateId,
        start: Interval,
    ) -> Option<Interval> {
        let outer = self.followed.replace((state, start));
        let played = self.forms(body, (0, 0), None);
        let (_, end) = std::mem::replace(&mut self.followed, outer)?;
        played.map(|_| end)
    }

    /// Judged from a first round and those that may follow it.
    pub fn course(&mut self, body: BlockId, state: StateId, start: i128) -> Option<Course> {
        let mut step_from = |at: i128| {
            let end = self.after_round(body, state, Interval::point(at))?;
            Some(Interval::new(end.low.saturating_sub(at), end.high.saturating_sub(at)))
        };
        let first = step_from(start)?;
        let next = [first.low, first.high].map(|step| step_from(start.saturating_add(step)));
        let steps = || next.into_iter().flatten();
        let forced = match first {
            Interval { low: low @ 1.., .. } if steps().all(|step| step.low >= low) => low,
            Interval { high: high @ ..0, .. } if steps().all(|step| step.high <= high) => high,
            _ => 0,
        };
        Some(Course { step: steps().fold(first, Interval::hull), forced })
    }

    /// Whether the state may leave room for so many rounds.
    pub(super) fn lasts(&mut self, body: BlockId, pace: &Pace, rounds: i128) -> bool {
        let parent = self.syntax.blocks[body].parent;
        let Some(start) = pace.start.as_ref().filter(|_| rounds > 1) else { return true };
        let start = self.estimator(parent).of(start);
        // A state that must rise has most room if it starts low.
        [(start.low, 1), (start.high, -1)].into_iter().all(|(start, direction)| {
            match self.course(body, pace.state, start) {
                Some(Course { forced, .. }) if forced.signum() == direction => {
                    let last = start.saturating_add(forced.saturating_mul(rounds - 1));
                    let ahead = Interval::point(last).allowed_by(if forced > 0 {
                        Op::AtLeast
                    } else {
                        Op::AtMost
                    });
                    let ahead = ahead
                        .meet(Interval::point(last).hull(self.syntax.states[pace.state].range));
                    self.after_round(body, pace.state, ahead).is_some()
                }
                _ => true,
            }
        })
    }
}
