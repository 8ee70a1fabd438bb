//! Remembers what looking ahead has found.
//!
//! That costs far more than the rest of a small case, and small cases meet the same few situations.
//! So do the rounds of a case that has many small tests.

use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::sizes::Choices;
use super::{Builder, Drawn, Round};
use crate::input::description::VarId;

/// Large cases seldom meet a situation twice, so a memo that holds this many starts over.
const MOST_SITUATIONS: usize = 1 << 15;

pub struct Memo<T>(Mutex<HashMap<u64, T>>);

/// One for each kind of look.
#[derive(Default)]
pub struct Memos {
    /// With whether the limit on values held the size down.
    pub(super) sizes: Memo<(Choices, bool)>,
    pub(super) possible: Memo<(i64, i64)>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<'a> Builder<'a, '_> {
    /// The result of a look from `var`, which depends on what was drawn before it and on `question`.
    pub(super) fn remembered<T: Copy>(
        &mut self,
        memo: &Memo<T>,
        (round, var): (&Round<'a>, VarId),
        question: impl Hash,
        look: impl FnOnce(&mut Self) -> Drawn<T>,
    ) -> Drawn<T> {
        // What is left of a total differs from round to round.
        if !round.shares.is_empty() {
            return look(self);
        }
        let situation = FixedState::default().hash_one((&self.known[..var], question));
        let known = memo.0.lock().ok().and_then(|memo| memo.get(&situation).copied());
        let result = known.map_or_else(|| look(self), Ok);
        // A look leaves its guesses behind, and a case must not depend on whether it was needed.
        self.known[var..].copy_from_slice(&self.plan.ranges[var..]);
        if let (None, Ok(found), Ok(mut memo)) = (known, &result, memo.0.lock()) {
            if memo.len() == MOST_SITUATIONS {
                memo.clear();
            }
            memo.insert(situation, *found);
        }
        result
    }
}
