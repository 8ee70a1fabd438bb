//! Builds one case from top to bottom, drawing again whatever breaks a condition.

mod arrays;
mod canvas;
mod caps;
mod corridor;
mod figures;
mod lists;
mod members;
mod memo;
mod places;
mod repeats;
mod script;
mod singles;
mod sizes;
mod tables;

pub use canvas::{Layout, make_distinct};
use corridor::Corridor;
pub use memo::Memos;
pub use places::has_only_brackets;
use script::Script;

use super::outlook::{Outlook, Place};
use super::plan::{FieldPlan, Limit, Plan};
use super::shapes::numbers::Mix;
use super::shapes::trees;
use super::temper::Leaning;
use super::{Aim, Entropy, Lateness, Lens, Scale, Temper};
use crate::input::case::{Case, Scope};
use crate::input::description::*;

/// The part of the description that could not be met.
pub type Obstacle = Span;

type Drawn<T = ()> = Result<T, Obstacle>;

pub struct Builder<'a, 'bytes> {
    syntax: &'a Syntax,
    plan: &'a Plan,
    scale: &'a Scale,
    entropy: &'a mut Entropy<'bytes>,
    lateness: &'a Lateness<'a>,
    /// How many attempts at this case came to nothing.
    failures: usize,
    pub case: Case,
    /// For the outlook.
    known: Vec<Interval>,
    /// How many values the case has so far.
    pub used: u64,
    /// How many were drawn and thrown away.
    pub wasted: u64,
    /// Whether a size was held down by the limit on values.
    pub capped: bool,
    /// By field: the shapes that this case gives its values round by round.
    mixes: Vec<Option<Mix>>,
    /// The part of a domain that this case keeps to, so that values meet across variables.
    themes: Vec<(Set, Set)>,
    /// By variable, if the case has a temper.
    leanings: Vec<Option<Leaning>>,
}

/// The round being built.
struct Round<'a> {
    block: BlockId,
    /// What `used` may reach by the end of the round.
    ceiling: u64,
    shares: Vec<(&'a Expr, Interval)>,
    table: tables::Table,
    script: Option<Script>,
    corridors: Vec<Corridor>,
    /// Which members these rounds prefer to take from a list or a set.
    taking: Option<usize>,
    index: usize,
    /// How many rounds follow.
    later: usize,
    /// How often this round, its line or its field has failed.
    retries: usize,
    /// The range of the first size, with the room and shares that it was worked out for.
    memo: Option<(u64, Vec<Interval>, sizes::Choices)>,
}

impl<'a> Round<'a> {
    fn new(block: BlockId, ceiling: u64, table: tables::Table) -> Self {
        Self {
            block,
            ceiling,
            shares: Vec::new(),
            table,
            script: None,
            corridors: Vec::new(),
            taking: None,
            index: 0,
            later: 0,
            retries: 0,
            memo: None,
        }
    }
}

impl<'a, 'bytes> Builder<'a, 'bytes> {
    pub fn new(
        description: &'a Description,
        plan: &'a Plan,
        scale: &'a Scale,
        entropy: &'a mut Entropy<'bytes>,
        lateness: &'a Lateness<'a>,
    ) -> Self {
        Self {
            syntax: description.syntax(),
            plan,
            scale,
            entropy,
            lateness,
            failures: 0,
            case: Case::empty(description),
            known: plan.ranges.clone(),
            used: 0,
            wasted: 0,
            capped: false,
            mixes: vec![None; plan.fields.len()],
            themes: Vec::new(),
            leanings: Vec::new(),
        }
    }

    pub fn build(&mut self, failures: usize) -> Drawn {
        self.failures = failures;
        // A temper may be what a condition keeps turning down.
        if self.is_shaped() && failures < 2 {
            self.leanings = self.apart(true, |builder| {
                let temper = builder.scale.temper.unwrap_or_else(|| Temper::draw(builder.entropy));
                temper.leanings(builder.entropy, builder.plan)
            });
        }
        let built = self.forms(&mut Round {
            retries: failures / 2,
            ..Round::new(TOP, self.scale.values.min(MAX_VALUES), tables::Table::default())
        });
        match built {
            Ok(()) => trees::shape_all(self.entropy, &mut self.case, self.scale.is_shaped()),
            Err(_) => self.wasted += self.used,
        }
        built
    }

    fn is_shaped(&self) -> bool {
        self.scale.is_shaped()
    }

    fn leaning(&self, var: VarId, retries: usize) -> Option<Leaning> {
        *self.leanings.get(var).filter(|_| retries == 0)?
    }

    /// Comes before each step in `block`, and fails once time is up.
    #[inline]
    fn step(&self, block: BlockId) -> Drawn {
        self.lateness.allows_step(block, self.used).then_some(()).ok_or(0..0)
    }

    /// The same before a pass over so many cells.
    #[inline]
    fn pass_over(&self, cells: usize) -> Drawn {
        self.lateness.allows(cells as u64).then_some(()).ok_or(0..0)
    }

    fn forms(&mut self, round: &mut Round<'a>) -> Drawn {
        let (block, plan) = (round.block, self.plan);
        for (position, form) in self.syntax.blocks[block].forms.iter().enumerate() {
            match form {
                Form::Line(line) => self.line(round, line, Some(position))?,
                Form::Choice(choice) => self.choice(round, choice)?,
                Form::Repeat(body) => {
                    self.apart(round.index == 0, |builder| builder.repeat(round, position, *body))?
                }
                Form::Update(update) => {
                    self.case.update(block, update).map_err(|_| update.span.clone())?
                }
                Form::Where(_) => {
                    let checks = plan.blocks[block].checks.iter().filter(|(at, _)| *at == position);
                    self.check(block, checks.map(|(_, check)| check))?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn check<'c>(&self, block: BlockId, conditions: impl IntoIterator<Item = &'c Expr>) -> Drawn {
        for condition in conditions {
            self.step(block)?;
            if !self.case.scope(block).holds(condition) {
                return Err(condition.span.clone());
            }
        }
        Ok(())
    }

    /// Tries `build` until it works, calling `undo` after each failure. Gives up early once much is wasted.
    #[inline]
    fn retry(
        &mut self,
        round: &mut Round<'a>,
        tries: usize,
        mut build: impl FnMut(&mut Self, &mut Round<'a>) -> Drawn,
        undo: impl Fn(&mut Case),
    ) -> Drawn {
        let (used, retries) = (self.used, round.retries);
        let built = loop {
            self.step(round.block)?;
            let Err(obstacle) = build(self, round) else { break Ok(()) };
            round.retries += 1;
            self.wasted += self.used - used + 1;
            if round.retries - retries == tries || self.wasted > 2048 + 16 * self.used {
                break Err(obstacle);
            }
            undo(&mut self.case);
            self.used = used;
        };
        round.retries = retries;
        built
    }

    /// `position` is that of the line's form, unless it is an alternative.
    fn line(&mut self, round: &mut Round<'a>, line: &'a Line, position: Option<usize>) -> Drawn {
        let fields = |builder: &mut Self, round: &mut Round<'a>| {
            (0..).zip(line).try_for_each(|(at, field)| {
                builder.field(round, field, position.map(|position| (position, at)))
            })
        };
        self.retry(round, if line.len() > 1 { 6 } else { 1 }, fields, |case| {
            line.iter().for_each(|field| case.retract(field.var))
        })?;
        self.case.close_line(round.block, line).map_err(Span::clone)
    }

    fn field(&mut self, round: &mut Round<'a>, field: &'a Field, place: Option<Place>) -> Drawn {
        let FieldPlan { filters, among, .. } = &self.plan.fields[field.id];
        let among = among
            .as_ref()
            .filter(|among| field.lengths.len() == usize::from(among.ty.base == Base::String));
        let draw = |builder: &mut Self, round: &mut Round<'a>| {
            if let Some(among) = among {
                builder.member(round, field, among)
            } else if field.lengths.is_empty() {
                builder.single(round, field, place)
            } else {
                builder.array(round, field, place)
            }?;
            builder.check(round.block, filters)
        };
        let tries = if filters.is_empty() { 1 } else { 6 };
        self.apart(round.index == 0, |builder| {
            builder.retry(round, tries, draw, |case| case.retract(field.var))
        })
    }

    /// Gives `build` its own branch of choices, where that is `wanted`. Later rounds are too many to pay for one.
    #[inline]
    fn apart<T>(&mut self, wanted: bool, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = wanted.then(|| self.entropy.branch());
        let built = build(self);
        outer.into_iter().for_each(|outer| self.entropy.rejoin(outer));
        built
    }

    fn choice(&mut self, round: &mut Round<'a>, choice: &'a Choice) -> Drawn {
        let proposed =
            round.table.proposal(choice.taken, round.index).filter(|_| round.retries < 2);
        let scripted = (round.script.as_ref().filter(|_| round.retries == 0))
            .and_then(|script| Self::scripted_alternative(script, choice, round.index));
        let taken = scripted
            .or(proposed.and_then(|taken| taken.as_int()).map(|taken| taken as usize))
            .unwrap_or_else(|| self.entropy.below(choice.alternatives.len()));
        // Where state must reach a goal, there may be only one way on, so retries take each in turn.
        let is_steered = round.retries >= 2 && !round.corridors.is_empty();
        let (first, count) =
            (if is_steered { round.retries } else { taken }, choice.alternatives.len());
        let mut in_turn = (first..first + count).map(|taken| taken % count);
        let taken = in_turn
            .find(|&taken| self.is_open(round.block, &choice.alternatives[taken]))
            .unwrap_or(taken);
        self.case.take_alternative(choice, taken);
        self.line(round, &choice.alternatives[taken], None)
    }

    fn outlook<'o>(&'o mut self, round: &'o Round<'a>, place: Place) -> Outlook<'o> {
        let mut outlook = Outlook::new(self.syntax, self.plan, &mut self.known, round.block, place);
        outlook.shares = &round.shares;
        outlook
    }

    /// The values to draw from, for a field that needs `wanted` different ones.
    #[inline]
    fn lens(&mut self, field: &Field, values: Values, wanted: usize) -> Drawn<Lens> {
        let values = self.within_cap(field.var, values, wanted);
        let whole = self.scale.aim != Aim::Varied;
        Lens::new(self.entropy, values, whole).ok_or_else(|| self.blame(field))
    }

    /// What to name when a field has no value left.
    fn blame(&self, field: &Field) -> Obstacle {
        let plan = &self.plan.fields[field.id];
        let narrowed = !(plan.limits.is_empty() && plan.within.is_empty());
        plan.filters
            .last()
            .filter(|_| narrowed)
            .map_or(&field.domain.span, |filter| &filter.span)
            .clone()
    }
}

/// The integers that some limits allow.
pub fn allowed(scope: Scope, limits: &[Limit]) -> Interval {
    let each = |limit: &Limit| {
        scope
            .number(&limit.bound)
            .map_or(Interval::ALL, |bound| Interval::of(&bound).allowed_by(limit.op))
    };
    limits.iter().map(each).fold(Interval::ALL, Interval::meet)
}

/// A field's domain, less what its limits rule out. Only bounds for which `is_known` holds are used.
#[inline]
pub fn narrowed(
    scope: Scope,
    field: &Field,
    plan: &FieldPlan,
    is_known: impl Fn(&Expr) -> bool,
) -> Drawn<Values> {
    let mut values = scope.values_of(field).map_err(|_| field.domain.span.clone())?;
    for limit in plan.limits.iter().filter(|limit| is_known(&limit.bound)) {
        let bound = scope.number(&limit.bound).map_err(|_| limit.bound.span.clone())?;
        values =
            match (values, limit.op, bound.as_int()) {
                (Values::Narrow(set), Op::NotEqual, Some(int)) => {
                    Values::Narrow(set.without(&Set::range(int, int)))
                }
                (Values::Narrow(set), op, _) => {
                    let (low, high) = Interval::of(&bound).allowed_by(op).saturate();
                    Values::Narrow(set.between(low, high))
                }
                (Values::Wide(set), op, _) => {
                    let bounds = |side| (!op.accepts(side)).then_some(&bound);
                    Values::Wide(set.between(
                        bounds(std::cmp::Ordering::Less),
                        bounds(std::cmp::Ordering::Greater),
                    ))
                }
            };
    }
    for domain in plan.within.iter().filter(|domain| !domain.any(&|bound| !is_known(bound))) {
        if let (Values::Narrow(set), Ok(Values::Narrow(within))) =
            (&mut values, scope.values(domain))
        {
            *set = set.intersect(&within);
        }
    }
    Ok(values)
}
