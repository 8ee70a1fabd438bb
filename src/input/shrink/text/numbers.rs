//! Moves integers towards zero: many at once, then equal and close ones together, then each alone.

use std::collections::BTreeMap;

use super::document::{Document, Edit, TextDraft};
use super::trials::Trials;
use super::{Attempt, HIGH_EFFORT, LOW_EFFORT};

pub fn lower(trials: &mut Trials, effort: usize) {
    let document = Document::new(trials.best());
    let mut lowering = Lowering { trials, draft: TextDraft::new(&document), effort };
    for list in lists(&document, effort) {
        lowering.lower_list(&list);
    }

    let tokens: Vec<_> =
        (0..document.tokens.len()).filter(|&token| document.number(token).is_some()).collect();
    let equals = lowering.by_value(&tokens);
    if equals.len() <= effort {
        equals.iter().filter(|equal| equal.len() > 1).for_each(|equal| lowering.shift(equal));
    }
    if tokens.len() <= effort {
        // Two values a fixed distance apart would otherwise take turns, a step at a time.
        for pair in lowering.by_value(&tokens).windows(2).filter(|_| effort > LOW_EFFORT) {
            lowering.shift(&pair.concat());
        }
        tokens.iter().for_each(|&token| lowering.shift(&[token]));
    }
}

/// Replaces each value by its place among the distinct values, counted from `base`.
pub fn ranks(values: &[i64], base: i64) -> Vec<i64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    values.iter().map(|value| base + sorted.partition_point(|other| other < value) as i64).collect()
}

/// The longest lists of numbers that are probably of one kind: a block, or a column of one.
fn lists(document: &Document, most: usize) -> Vec<Vec<usize>> {
    const TABLE_WIDTH: usize = 6;
    let mut lists: Vec<Vec<usize>> = Vec::new();
    for stretch in document.stretches() {
        // The first line of all may be a header that happens to be as wide as the rest.
        let lines = stretch.start.max(usize::from(stretch.len() > 1))..stretch.end;
        let width = document.width(lines.start);
        lists.push(document.tokens_of(&lines).collect());
        if width > TABLE_WIDTH && (2..=TABLE_WIDTH).contains(&lines.len()) {
            lists.extend(document.lines[lines].iter().map(|line| line.clone().collect()));
        } else if (2..=TABLE_WIDTH).contains(&width) {
            lists.extend((0..width).map(|at| document.column(lines.clone(), at).collect()));
        }
    }
    lists.iter_mut().for_each(|list| list.retain(|&token| document.number(token).is_some()));
    lists.retain(|list| list.len() > 1);
    lists.sort_by_key(|list| std::cmp::Reverse(list.len()));
    lists.truncate(most);
    lists
}

struct Lowering<'a, 'b> {
    trials: &'a mut Trials<'b>,
    /// Always renders as the best text.
    draft: TextDraft<'a>,
    effort: usize,
}

impl Lowering<'_, '_> {
    fn values(&self, tokens: &[usize]) -> Vec<i64> {
        tokens.iter().filter_map(|&token| self.draft.number(token)).collect()
    }

    /// Groups tokens by the magnitude of their values, in rising order.
    fn by_value(&self, tokens: &[usize]) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (&token, value) in tokens.iter().zip(self.values(tokens)) {
            groups.entry(value.unsigned_abs()).or_default().push(token);
        }
        groups.into_values().collect()
    }

    fn attempt(&mut self, tokens: &[usize], values: impl IntoIterator<Item = i64>) -> Attempt {
        let old = self.values(tokens);
        let new: Vec<_> = values.into_iter().take(tokens.len()).collect();
        if self.trials.is_over() || new == old {
            return Attempt::Passes;
        }
        self.write(tokens, new);
        let outcome = self.trials.attempt(self.draft.render());
        if outcome != Attempt::Fails {
            self.write(tokens, old);
        }
        outcome
    }

    fn write(&mut self, tokens: &[usize], values: Vec<i64>) {
        for (&token, value) in tokens.iter().zip(values) {
            self.draft.edits[token] = Edit::Number(value);
        }
    }

    fn lower_list(&mut self, list: &[usize]) {
        let nearest = self.values(list).into_iter().min_by_key(|value| value.unsigned_abs());
        // Fill pieces with the lowest value that the validator allows.
        for fill in [0, 1].into_iter().chain(nearest) {
            if self.fill(list, fill) {
                break;
            }
        }
        for base in [0, 1] {
            let ranks = ranks(&self.values(list), base);
            if self.attempt(list, ranks) == Attempt::Fails {
                break;
            }
        }
        if list.len() > self.effort {
            for divisor in [1000, 2] {
                let divide = |value: i64| {
                    if value / divisor == 0 { value.signum() } else { value / divisor }
                };
                while self.attempt(list, self.values(list).into_iter().map(divide))
                    == Attempt::Fails
                {}
            }
        }
    }

    /// Sets ever smaller pieces of `list` to `value`. Returns whether any such text was valid.
    fn fill(&mut self, list: &[usize], value: i64) -> bool {
        let mut was_valid = false;
        let mut pieces = 1;
        while pieces <= (self.effort / 4).min(list.len() / 2) {
            for piece in list.chunks(list.len().div_ceil(pieces)) {
                if self.trials.should_move_on() {
                    break;
                }
                let outcome = self.attempt(piece, std::iter::repeat(value));
                was_valid |= outcome != Attempt::Invalid;
            }
            if pieces > 1 && !was_valid {
                break;
            }
            pieces *= 2;
        }
        was_valid
    }

    /// Moves the tokens towards zero, all by the same distance, as far as the failure allows.
    fn shift(&mut self, tokens: &[usize]) {
        let mut values = self.values(tokens);
        let positive: Vec<_> = values.iter().map(|value| value.saturating_abs()).collect();
        if self.attempt(tokens, positive.clone()) == Attempt::Fails {
            values = positive;
        }
        let least = values.iter().map(|value| value.saturating_abs()).min().unwrap_or(0);
        let is_thorough = self.effort >= HIGH_EFFORT;
        let mut fails_at = |target: i64| {
            let moved = values.iter().map(|value| value - value.signum() * (least - target));
            self.attempt(tokens, moved) == Attempt::Fails
        };

        let small = if is_thorough { 10 } else { 3 };
        if (0..least.min(small)).any(&mut fails_at) || least <= small {
            return;
        }
        // Bisecting a number that is as low as it can be would waste thirty runs in every round.
        let mut nearby = [least / 10, least / 2, least - 2, least - 1].into_iter();
        let lower = nearby.find(|&target| target >= small && fails_at(target));
        let Some(mut failing) = lower.or(is_thorough.then_some(least)) else { return };
        let mut passing = small - 1;
        while failing - passing > 1 {
            // Halving the number of digits first reaches a small threshold much sooner.
            let is_far = failing / 4 > passing;
            let middle = if is_far {
                (i128::from(passing) * i128::from(failing)).isqrt() as i64
            } else {
                passing.midpoint(failing)
            };
            *(if fails_at(middle) { &mut failing } else { &mut passing }) = middle;
        }
    }
}
