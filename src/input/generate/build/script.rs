//! Makes the rounds of a repeat depend on those before them, as the queries of a real test do.

use super::Builder;
use crate::input::description::*;
use crate::input::generate::shapes::numbers;
use crate::input::generate::{Entropy, Role};

/// How the rounds of one repeat go on. A round that cannot follow it draws its own values.
pub enum Script {
    /// Stretches of rounds that are each of one kind.
    Phases(Vec<Phase>),
    /// Values come back that earlier rounds brought in, so the input stays "good" for long.
    Recall(Recall),
}

pub struct Phase {
    /// The round after its last.
    end: usize,
    /// Which alternative, or which value of a small domain, its rounds take.
    kind: Option<usize>,
    /// By `Field::id`, with the latest value.
    habits: Vec<(Habit, Option<i64>)>,
}

/// What one field does from round to round.
#[derive(Clone, Copy)]
enum Habit {
    Free,
    /// It stays this far below its upper bound, which may move: a parent is the latest vertex.
    BelowHigh(u64),
    /// It stays this many 256ths of the way up from its lower bound.
    Between(u8),
    /// It stays just above its lower bound, which may move: a short window.
    AboveLow(u64),
    /// Likewise, but anywhere up to this far above it.
    Short(u64),
    /// It starts at an anchor and moves by a step, which may be zero.
    Slide(Anchor, i64),
}

#[derive(Clone, Copy)]
enum Anchor {
    Low,
    High,
    Zero,
    Any,
}

pub struct Recall {
    /// By `Field::id`.
    parts: Vec<Part>,
    giver: VarId,
    /// The instances of `giver` that have brought in a value.
    given: Vec<usize>,
    prefers_latest: bool,
    /// The one round that uses a value which was never brought in.
    slip: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Bystander,
    Gives,
    Takes,
}

/// A domain this small tells kinds of query apart.
const KINDS: u64 = 4;

impl Builder<'_, '_> {
    /// A script for some of the cases. It makes as many choices for ten rounds as for a million.
    pub(super) fn script(&mut self, body: BlockId, count: usize) -> Option<Script> {
        let block = &self.syntax.blocks[body];
        let has_choice = block.forms.iter().any(|form| matches!(form, Form::Choice(_)));
        let has_labels = block.fields().any(|field| self.plan.roles[field.var] == Role::Label);
        let is_graph = self.plan.blocks[body].graph.as_ref().is_some_and(|rule| rule.is_required);
        let looks_like_graph = self.plan.blocks[body].graph.is_some();
        let chances = match () {
            () if is_graph || !self.is_shaped() || !self.leanings.is_empty() => return None,
            () if has_choice => 4,
            () if has_labels && !looks_like_graph => 4,
            () => 1,
        };
        if self.entropy.below(8) < 8 - chances || count < 2 {
            return None;
        }
        let recall = self.entropy.one_in(if has_choice { 3 } else { 6 });
        let recall = recall.then(|| self.recall(block, count)).flatten();
        Some(recall.map_or_else(|| Script::Phases(self.phases(body, count)), Script::Recall))
    }

    fn phases(&mut self, body: BlockId, count: usize) -> Vec<Phase> {
        let block = &self.syntax.blocks[body];
        let number = self.entropy.pick(&[1, 1, 2, 2, 2, 3]);
        // Updates are usually listed before the queries that make them costly.
        let is_in_order = !self.entropy.one_in(3);
        let all_slide = self.entropy.one_in(5);
        let is_loose = !all_slide && self.entropy.one_in(4);
        let phase = |index: usize| {
            let any = self.entropy.below(KINDS as usize + 1).checked_sub(1);
            let kind = if is_in_order && number > 1 { Some(index) } else { any };
            let mut habits = vec![(Habit::Free, None); self.plan.fields.len()];
            for field in
                block.fields().filter(|field| self.may_take_habit(field)).collect::<Vec<_>>()
            {
                let is_label = self.plan.roles[field.var] == Role::Label;
                let follows = |(low, _): &(&Expr, &Expr)| low.varies_in(self.syntax, body);
                let ends_interval = field.domain.ranges().iter().any(follows);
                habits[field.id].0 = match ends_interval && (self.entropy.one_in(5) || is_loose) {
                    true => Habit::Short(self.entropy.pick(&[2, 5, 12, 40])),
                    false if is_loose => Habit::Free,
                    false => Habit::draw(self.entropy, is_label, all_slide),
                };
            }
            Phase { end: count * (index + 1) / number, kind, habits }
        };
        (0..number).map(phase).collect()
    }

    /// Whether no rule on all of its values together would stand in the way.
    pub(super) fn may_take_habit(&self, field: &Field) -> bool {
        let rules = &self.plan.lists[field.var];
        let is_bound =
            rules.distinct || rules.order.is_some() || rules.parents || !rules.totals.is_empty();
        let Variable { wide, is_prime, .. } = self.syntax.variables[field.var];
        !is_bound && !rules.balanced && !wide && !is_prime && !self.plan.roles[field.var].is_size()
    }

    fn recall(&mut self, block: &Block, count: usize) -> Option<Recall> {
        let is_open = |field: &&Field| {
            field.lengths.len() < 2
                && !matches!(field.domain.members, Members::One(_))
                && self.may_take_habit(field)
        };
        let fields: Vec<&Field> = block.fields().filter(is_open).collect();
        // The first alternative is usually the one that brings values in.
        let any = self.entropy.below(fields.len());
        let giver = *fields.get(self.entropy.pick(&[0, any]))?;
        let is_like = |field: &&&Field| {
            field.lengths.len() == giver.lengths.len()
                && self.syntax.text(&field.domain.span) == self.syntax.text(&giver.domain.span)
        };
        let has_other_name = fields.iter().filter(is_like).any(|field| field.var != giver.var);
        let mut parts = vec![Part::Bystander; self.plan.fields.len()];
        for field in fields.iter().filter(is_like) {
            let gives = if has_other_name { field.var == giver.var } else { field.id == giver.id };
            parts[field.id] = if gives { Part::Gives } else { Part::Takes };
        }
        let slip = count - 1 - count * self.entropy.below(128) / 256;
        let (slip, prefers_latest) =
            (self.entropy.one_in(2).then_some(slip), self.entropy.one_in(2));
        let given = Vec::new();
        parts.contains(&Part::Takes).then_some(Recall {
            parts,
            giver: giver.var,
            given,
            prefers_latest,
            slip,
        })
    }

    /// The alternative that the script wants for a round.
    pub(super) fn scripted_alternative(
        script: &Script,
        choice: &Choice,
        round: usize,
    ) -> Option<usize> {
        match script {
            Script::Phases(phases) => Some(
                phases.iter().find(|phase| round < phase.end)?.kind? % choice.alternatives.len(),
            ),
            Script::Recall(Recall { parts, given, .. }) if given.is_empty() => {
                let has = |line: &Line, part| line.iter().any(|field| parts[field.id] == part);
                let mut lines = choice.alternatives.iter();
                lines.position(|line| has(line, Part::Gives) && !has(line, Part::Takes))
            }
            Script::Recall(_) => None,
        }
    }

    /// The member of `set` that the script wants for a field of one value.
    pub(super) fn scripted_value(
        &mut self,
        script: &mut Script,
        field: &Field,
        set: &Set,
        round: usize,
    ) -> Option<i64> {
        let Script::Phases(phases) = script else {
            return self.scripted_cells(script, field, set, (1, 1), round)?.pop();
        };
        let phase = phases.iter_mut().find(|phase| round < phase.end)?;
        if self.plan.ranges[field.var].high.abs_diff(self.plan.ranges[field.var].low) < KINDS.into()
            && self.plan.roles[field.var] == Role::Value
            && self.may_take_habit(field)
        {
            return Some(set.nth(phase.kind? as u64 % set.size()));
        }
        let (habit, latest) = &mut phase.habits[field.id];
        *latest = habit.next(self.entropy, set, *latest);
        *latest
    }

    /// The cells, from `least` to `most` in number, that the script wants for a field.
    pub(super) fn scripted_cells(
        &mut self,
        script: &Script,
        field: &Field,
        set: &Set,
        (least, most): (usize, usize),
        round: usize,
    ) -> Option<Vec<i64>> {
        const LONGEST_NAME: usize = 10;
        let Script::Recall(recall) = script else { return None };
        let part = recall.parts[field.id];
        if part == Part::Gives || (part == Part::Takes && recall.slip == Some(round)) {
            let length = most.min(LONGEST_NAME).max(least);
            return Some((0..length).map(|_| numbers::uniform(self.entropy, set)).collect());
        }
        let back = if recall.prefers_latest { 0 } else { self.entropy.below(recall.given.len()) };
        let &instance = recall.given.iter().nth_back(back).filter(|_| part == Part::Takes)?;
        let cells = self.case.cells_of(recall.giver, instance..instance + 1);
        let cells = &self.case.columns[recall.giver].cells[cells];
        let fits = (least..=most).contains(&cells.len()) && set.count(cells) == cells.len();
        fits.then(|| cells.to_vec())
    }

    /// Notes what the latest round of `body` has brought in.
    pub(super) fn close_scripted_round(&self, script: &mut Script, body: BlockId) {
        let Script::Recall(recall) = script else { return };
        let round = self.case.round_count(body) - 1;
        let gives = |line: &Line| line.iter().any(|field| recall.parts[field.id] == Part::Gives);
        let has_given = self.syntax.blocks[body].forms.iter().any(|form| match form {
            Form::Line(line) => gives(line),
            Form::Choice(choice) => {
                gives(&choice.alternatives[self.case.columns[choice.taken].cells[round] as usize])
            }
            Form::Repeat(_) | Form::Where(_) | Form::Update(_) => false,
        });
        recall.given.extend(has_given.then_some(round));
    }
}

impl Habit {
    fn draw(entropy: &mut Entropy, is_label: bool, must_slide: bool) -> Self {
        use Anchor::{Any, High, Low, Zero};
        const SLIDES: [(Anchor, i64); 7] =
            [(Low, 1), (Low, 1), (Low, 2), (High, -1), (Zero, 1), (Zero, -1), (Any, 1)];
        let (anchor, step) = entropy.pick(&SLIDES);
        let (near, part) = (entropy.up_to(3), entropy.pick(&[128, 128, 64, 250]));
        match entropy.below(if is_label { 16 } else { 24 }) {
            _ if must_slide => Self::Slide(anchor, step),
            0..4 => Self::BelowHigh(0),
            4 => Self::BelowHigh(near),
            5 => Self::Between(part),
            6 | 7 => Self::AboveLow(0),
            8 => Self::AboveLow(near),
            9 | 10 => Self::Slide(High, 0),
            11 => Self::Slide(Any, 0),
            12 | 13 => Self::Slide(anchor, step),
            _ => Self::Free,
        }
    }

    fn next(self, entropy: &mut Entropy, set: &Set, latest: Option<i64>) -> Option<i64> {
        let last = set.size() - 1;
        Some(match self {
            Self::Free => return None,
            Self::BelowHigh(distance) => set.nth(last.saturating_sub(distance)),
            Self::Between(part) => set.nth((u128::from(last) * u128::from(part) / 256) as u64),
            Self::AboveLow(distance) => set.nth(distance.min(last)),
            Self::Short(most) => set.nth(entropy.up_to(most.min(last))),
            Self::Slide(anchor, step) => match (latest.map(|at| at.saturating_add(step)), anchor) {
                (Some(next), _) if set.contains(next) => next,
                (_, Anchor::Low) => set.low,
                (_, Anchor::High) => set.high,
                (_, Anchor::Zero) => set.nearest(0),
                (_, Anchor::Any) => numbers::uniform(entropy, set),
            },
        })
    }
}
