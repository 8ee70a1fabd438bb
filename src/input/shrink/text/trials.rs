//! Tries texts, each once, and keeps the smallest that fails.

use std::collections::HashMap;

use super::Attempt;

/// Bytes of repeated texts after which a loop should move on.
const IDLE_BYTES: usize = 4 << 20;

pub struct Trials<'a> {
    attempt: &'a mut dyn FnMut(&[u8]) -> Attempt,
    best: Vec<u8>,
    seen: HashMap<blake3::Hash, Attempt>,
    successes: usize,
    idle_bytes: usize,
    is_over: bool,
}

impl<'a> Trials<'a> {
    pub fn new(input: Vec<u8>, attempt: &'a mut dyn FnMut(&[u8]) -> Attempt) -> Self {
        let seen = HashMap::new();
        Self { attempt, best: input, seen, successes: 0, idle_bytes: 0, is_over: false }
    }

    /// Tries `text`. [`Attempt::Fails`] means that it is the new best.
    pub fn attempt(&mut self, text: Vec<u8>) -> Attempt {
        if self.is_over {
            return Attempt::Stop;
        }
        self.idle_bytes += text.len();
        // Every success goes down one well-founded order, so shrinking ends.
        if !is_smaller(&text, &self.best) {
            return Attempt::Invalid;
        }
        let outcome = *self.seen.entry(blake3::hash(&text)).or_insert_with(|| {
            self.idle_bytes = 0;
            (self.attempt)(&text)
        });
        match outcome {
            Attempt::Fails => (self.best, self.successes) = (text, self.successes + 1),
            Attempt::Stop => self.is_over = true,
            Attempt::Passes | Attempt::Invalid => {}
        }
        outcome
    }

    /// Whether a loop should end: time is up, or it has long made nothing new. Only the callback
    /// sees the clock, and dropping each of a million equal values gives one text a million times.
    pub fn should_move_on(&mut self) -> bool {
        let is_idle = self.idle_bytes > IDLE_BYTES.max(8 * self.best.len());
        if is_idle {
            self.idle_bytes = 0;
        }
        is_idle || self.is_over
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// How many times the best text has changed.
    pub fn successes(&self) -> usize {
        self.successes
    }

    pub fn best(&self) -> &[u8] {
        &self.best
    }

    pub fn into_best(self) -> Vec<u8> {
        self.best
    }
}

/// Orders characters from the plainest: blanks, the dot of an empty cell, digits, letters.
pub fn plainness(byte: u8) -> (u8, u8) {
    let class = match byte {
        b' ' | b'\n' | b'.' => 0,
        b'0'..=b'9' => 1,
        b'a'..=b'z' => 2,
        b'A'..=b'Z' => 3,
        _ => 4,
    };
    (class, byte)
}

fn is_smaller(a: &[u8], b: &[u8]) -> bool {
    if a.len() != b.len() {
        return a.len() < b.len();
    }
    a.iter().zip(b).find(|(a, b)| a != b).is_some_and(|(&a, &b)| plainness(a) < plainness(b))
}
