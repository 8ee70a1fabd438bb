//! Drops parts of a text, along each axis that the validator turns out to accept.

use std::cmp::Reverse;
use std::ops::Range;

use super::axis::{Run, TextAxis, Unit};
use super::count::{CONVINCING, Guess};
use super::document::Document;
use super::indices::{Indices, Repair};
use super::layout::TextLayout;
use super::trials::Trials;
use super::{Attempt, EFFORT_STEP, HIGH_EFFORT, LOW_EFFORT, records};

pub fn prune(trials: &mut Trials, effort: usize) {
    let start = trials.best().len();
    if effort == LOW_EFFORT {
        prune_last_block(trials);
    }
    prune_counted(trials, effort);
    if trials.best().len() * 2 > start {
        prune_uncounted(trials, effort);
    }
}

/// Queries and edges come last and nothing refers to them, so they are the easiest to drop, and
/// without them every other attempt is quicker.
fn prune_last_block(trials: &mut Trials) {
    let layout = TextLayout::new(trials.best(), LOW_EFFORT);
    let document = &layout.document;
    let is_last = |guess: &Guess| {
        guess.score >= CONVINCING && guess.runs[0].lines.end == document.lines.len()
    };
    // The first count has the next turn anyway.
    let mut later = layout.counts.iter().skip(1);
    if let Some(count) = later.find(|count| count.down.first().is_some_and(is_last)) {
        let runs = count.down[0].runs.clone();
        let axis = TextAxis { count: Some(count.token), len: count.value, runs, edges: None };
        Pruning::new(trials, document, &axis, Indices::default(), LOW_EFFORT).run(false);
    }
}

fn prune_counted(trials: &mut Trials, effort: usize) {
    let mut layout = TextLayout::new(trials.best(), effort);
    let mut next_token = 0;
    // Lines known to be the items of a count. Their numbers are data, or count the rest of a line.
    let mut data: Vec<Range<usize>> = Vec::new();
    while let Some(count) = layout.counts.iter().find(|count| count.token >= next_token) {
        next_token = count.token + 1;
        let document = &layout.document;
        let line = document.tokens[count.token].line;
        let is_data = effort < HIGH_EFFORT && data.iter().any(|lines| lines.contains(&line));
        let before = trials.successes();

        let mut accepted = None;
        for (rank, axis) in layout.axes(count, effort.isqrt() * 2).into_iter().enumerate() {
            if is_data && !axis.runs.iter().any(|run| run.lines.start == line) {
                continue;
            }
            let indices = Indices::new(document, &axis, |token| layout.is_count(token, count));
            let is_patient = rank == 0 && effort > LOW_EFFORT;
            if Pruning::new(trials, document, &axis, indices, effort).run(is_patient) {
                accepted = Some(axis);
                if effort < HIGH_EFFORT || trials.successes() > before {
                    break;
                }
            }
        }
        if trials.is_over() {
            return;
        }

        let lines_before = document.lines.len();
        if trials.successes() > before {
            layout = TextLayout::new(trials.best(), effort);
        }
        let dropped = lines_before - layout.document.lines.len();
        if let Some(TextAxis { runs, edges, .. }) = accepted {
            let flat = runs
                .into_iter()
                .filter(|run| !matches!(run.unit, Unit::Records(_) | Unit::Lines(2..)));
            let known = flat.map(|run| run.lines).chain(edges.map(|edges| edges.lines));
            let known = known.filter(|lines| lines.start > line);
            data.extend(known.map(|lines| lines.start..lines.end.saturating_sub(dropped)));
        }
    }
}

fn prune_uncounted(trials: &mut Trials, effort: usize) {
    let mut document = Document::new(trials.best());
    let mut runs = uncounted_runs(&document, effort);
    let mut next = 0;
    while let Some(run) = runs.get(next).filter(|_| !trials.is_over()) {
        next += 1;
        let before = trials.successes();
        let axis = TextAxis::uncounted(run.clone());
        // Few cuts of a bracket string or an expression are valid, so one refusal says little.
        let is_patient = effort > LOW_EFFORT && matches!(run.unit, Unit::Characters(_));
        Pruning::new(trials, &document, &axis, Indices::default(), effort).run(is_patient);
        if trials.successes() > before {
            document = Document::new(trials.best());
            runs = uncounted_runs(&document, effort);
        }
    }
}

/// The runs that may be free to get shorter with no count to go with them.
fn uncounted_runs(document: &Document, effort: usize) -> Vec<Run> {
    let height = document.lines.len();
    let mut runs = vec![Run { lines: 0..height, pieces: height, unit: Unit::Lines(1) }];
    // Tests go on to the end of the input, or to a last line such as `0 0`.
    for end in [height, height.saturating_sub(1)] {
        for heights in records::splits(document, 0..end, None) {
            runs.push(Run { lines: 0..end, pieces: heights.len(), unit: Unit::Records(heights) });
        }
    }

    let mut across = Vec::new();
    let single_lines = (0..height).map(|line| line..line + 1);
    for lines in document.stretches().filter(|lines| lines.len() > 1).chain(single_lines) {
        let width = document.width(lines.start);
        if width > 1 {
            across.push(Run { lines: lines.clone(), pieces: width, unit: Unit::Tokens(1) });
        }
        for (column, token) in document.lines[lines.start].clone().enumerate() {
            let length = |token| document.characters(token).count();
            if document.number(token).is_none()
                && document
                    .column(lines.clone(), column)
                    .all(|other| length(other) == length(token))
            {
                let unit = Unit::Characters(column);
                across.push(Run { lines: lines.clone(), pieces: length(token), unit });
            }
        }
    }
    across.sort_by_key(|run| Reverse(run.pieces * run.lines.len()));
    runs.extend(across.into_iter().take(effort));
    runs.retain(|run| run.pieces > 1);
    runs
}

/// Delta debugging along one axis.
struct Pruning<'a, 'b> {
    trials: &'a mut Trials<'b>,
    document: &'a Document,
    axis: &'a TextAxis,
    indices: Indices,
    repairs: Vec<Repair>,
    effort: usize,
    kept: Vec<usize>,
    was_valid: bool,
}

impl<'a, 'b> Pruning<'a, 'b> {
    fn new(
        trials: &'a mut Trials<'b>,
        document: &'a Document,
        axis: &'a TextAxis,
        indices: Indices,
        effort: usize,
    ) -> Self {
        let repairs = indices.repairs();
        Self { trials, document, axis, indices, repairs, effort, kept: vec![], was_valid: false }
    }

    /// Drops what it can. Returns whether the validator accepted anything along this axis; unless
    /// patient, it gives up when its first few cuts are all refused.
    fn run(mut self, is_patient: bool) -> bool {
        let len = self.axis.len;
        if self.axis.runs.is_empty() && self.axis.edges.is_none() {
            // The items are mere labels, perhaps billions, and only those in use can matter.
            let referenced = self.indices.referenced(self.document);
            if !referenced.is_empty() {
                self.keep(referenced);
            }
            if len > self.document.tokens.len() || self.was_valid {
                return self.was_valid;
            }
        }
        self.kept = (0..len).collect();
        // Powers of two keep an even length even.
        let mut size = len.next_power_of_two().div_ceil(2);
        self.sweep(size);
        // Both ends may have to stay, like the border of a grid. Single items wait, because even
        // a wrong guess can often spare one, and would then keep the right guess from its turn.
        let singles = [len - 1, len / 2]
            .into_iter()
            .filter(|_| len <= self.effort || self.effort > LOW_EFFORT);
        let middle = len / 2..len / 2 + size.div_ceil(4);
        for positions in singles.map(|item| item..item + 1).chain([middle]).collect::<Vec<_>>() {
            if !self.was_valid {
                self.cut(positions);
            }
        }
        while (self.was_valid || is_patient) && size > 1 {
            size /= 2;
            let pieces = self.kept.len().div_ceil(size);
            if pieces > self.effort {
                break;
            }
            // A lower effort has just tried the sizes in between.
            if pieces <= LOW_EFFORT || pieces > self.effort / EFFORT_STEP {
                self.sweep(size);
            }
        }
        self.was_valid
    }

    /// Cuts `size` items at a time from the end, since later items tend to depend on earlier ones.
    fn sweep(&mut self, size: usize) {
        let mut end = self.kept.len();
        let slides = size == 2 && end * 2 <= self.effort && self.effort > LOW_EFFORT;
        while end > 0 && !self.trials.should_move_on() {
            let start = end.saturating_sub(size);
            end = if self.cut(start..end) || !slides { start } else { end - 1 };
        }
    }

    fn cut(&mut self, positions: Range<usize>) -> bool {
        self.keep([&self.kept[..positions.start], &self.kept[positions.end..]].concat())
    }

    /// Returns whether the failure survives with only these items.
    fn keep(&mut self, kept: Vec<usize>) -> bool {
        let shortened = self.axis.keep(self.document, &kept);
        let mut passed = false;
        for position in 0..self.repairs.len() {
            if passed && self.effort == LOW_EFFORT && self.repairs[position].is_for_validity() {
                continue;
            }
            let mut draft = shortened.clone();
            self.indices.repair(&mut draft, &kept, self.repairs[position]);
            let outcome = self.trials.attempt(draft.render());
            self.was_valid |= matches!(outcome, Attempt::Fails | Attempt::Passes);
            match outcome {
                Attempt::Fails => {
                    self.repairs[..=position].rotate_right(1);
                    self.kept = kept;
                    return true;
                }
                Attempt::Passes => passed = true,
                Attempt::Invalid => {}
                Attempt::Stop => break,
            }
        }
        false
    }
}
