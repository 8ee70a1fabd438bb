//! Draws a field that holds one value.

use super::{Builder, Drawn, Round, narrowed};
use crate::input::case::{ABSENT, Member};
use crate::input::description::*;
use crate::input::generate::Aim;
use crate::input::generate::outlook::Place;
use crate::input::generate::plan::Role;
use crate::input::generate::shapes::{lists, numbers};

impl<'a> Builder<'a, '_> {
    pub(super) fn single(
        &mut self,
        round: &mut Round<'a>,
        field: &'a Field,
        place: Option<Place>,
    ) -> Drawn {
        let plan = &self.plan.fields[field.id];
        let values = narrowed(self.case.scope(round.block), field, plan, |_| true)?;
        let values = self.paced(round, field, values);
        // A later value's conditions that whole attempts have failed on often hold if this one is zero.
        let gives_in =
            self.failures > 2 && self.failures % 2 == 1 && round.block != TOP && round.retries == 0;
        let is_factor =
            plan.constrains && plan.filters.is_empty() && self.plan.roles[field.var] == Role::Value;
        if let Some(least) =
            (gives_in && is_factor).then(|| values.nearest(&Number::Int(0))).flatten()
        {
            self.push(field.var, least);
            return Ok(());
        }
        let taken = plan.outside.map(|state| self.case.memory.set(state));
        let wanted = taken.map_or(1, |taken| taken.members().len() + 1);
        let scripted = match (&mut round.script, &values) {
            (Some(script), Values::Narrow(set)) if round.retries == 0 && !set.is_empty() => {
                self.scripted_value(script, field, set, round.index).map(Number::Int)
            }
            _ => None,
        };
        let proposed = scripted
            .or_else(|| round.table.proposal(field.var, round.index))
            .filter(|number| round.retries == 0 && values.contains(number))
            .filter(|number| {
                let has =
                    |state| self.case.memory.set(state).contains(&Member::Cell(number.clone()));
                !plan.outside.is_some_and(has)
            });
        if let Some(number) = proposed {
            self.push(field.var, number);
            return Ok(());
        }
        let mut lens = self.lens(field, values, wanted)?;
        let mut member = if self.plan.roles[field.var].is_size() && lens.is_plain() {
            self.size(round, field, place, &lens.set)?
        } else {
            let has_share = || round.shares.iter().any(|(total, _)| total.mentions(field.var));
            // Looking ahead costs more than most rounds do, so they only do it after a failure.
            let looks_ahead =
                plan.constrains && (round.block == TOP || round.retries > 0 || has_share());
            if let (Some(place), true) = (place, looks_ahead && lens.is_plain()) {
                lens.set = self.possible(round, field, place, &lens.set)?;
            }
            self.value(round, field, &lens.set)
        };
        if self.syntax.variables[field.var].is_prime && lens.is_plain() {
            member = lens.set.prime_near(member).unwrap_or(member);
        }
        if let Some(state) = plan.outside.filter(|_| lens.is_plain()) {
            member = self.absent(state, &lens.set, member).ok_or_else(|| self.blame(field))?;
        }
        self.push(field.var, lens.number(member));

        // A rare condition such as `x % 100 = 0` is met sooner by stepping than by drawing again.
        if round.retries >= 3
            && plan.filters.iter().all(|filter| {
                !filter.any(&|part| {
                    matches!(&part.node, Node::Call(function, ..) if !function.is_elementwise())
                        && part.operands()[0].ty.depth > 0
                })
            })
        {
            let (size, start) = (lens.set.size(), lens.set.position(member));
            for step in 1..size.min(2048) {
                if self.check(round.block, &plan.filters).is_ok() {
                    break;
                }
                self.step(round.block)?;
                self.case.retract(field.var);
                self.used -= u64::from(self.syntax.variables[field.var].is_written);
                self.wasted += u64::from(step % 16 == 0);
                self.push(field.var, lens.number(lens.set.nth((start + size - step) % size)));
            }
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, var: VarId, number: Number) {
        self.known[var] = Interval::of(&number);
        self.case.push(var, number);
        self.used += u64::from(self.syntax.variables[var].is_written);
    }

    /// The part of `set` that leaves the rest of the round possible.
    fn possible(
        &mut self,
        round: &Round<'a>,
        field: &Field,
        place: Place,
        set: &Set,
    ) -> Drawn<Set> {
        let look = |builder: &mut Self| {
            let mut outlook = builder.outlook(round, place);
            let (low, high) = Interval::new(set.low.into(), set.high.into())
                .shave(|part| outlook.least_values(Some(part)).is_some())
                .saturate();
            if set.between(low, high).is_empty() { Err(outlook.obstacle) } else { Ok((low, high)) }
        };
        let question = (set.low, set.high, set.size());
        let (low, high) =
            self.remembered(&self.plan.memos.possible, (round, field.var), question, look)?;
        Some(set.between(low, high)).filter(|set| !set.is_empty()).ok_or_else(|| self.blame(field))
    }

    fn value(&mut self, round: &Round<'a>, field: &Field, set: &Set) -> i64 {
        let role = self.plan.roles[field.var];
        // Where nothing else can be large, "largest" can only mean the numbers themselves.
        let stands_for_size = || {
            role == Role::Extent || (role == Role::Value && !self.plan.has_sizes(self.syntax, TOP))
        };
        if let Some(leaning) = self.leaning(field.var, round.retries) {
            return leaning.number(self.entropy, set);
        }
        match self.scale.aim {
            _ if set.size() == 1 => set.low,
            Aim::Caps if round.retries == 0 && round.index == 0 && role != Role::Label => {
                set.farthest()
            }
            Aim::Largest if round.retries < 2 && round.index == 0 && stands_for_size() => {
                set.farthest()
            }
            _ if !self.is_shaped() => numbers::uniform(self.entropy, set),
            _ if round.retries % 2 == 1 => numbers::uniform(self.entropy, set),
            _ if round.retries > 0 && self.entropy.one_in(2) => self.echo(field, set),
            // A few edges among a million vertices would never meet.
            _ if role == Role::Extent && !self.entropy.one_in(4) => {
                let room = round.ceiling.saturating_sub(self.used);
                let near = if self.entropy.one_in(2) {
                    self.entropy.any_scale(room)
                } else {
                    self.entropy.up_to(room / 2 + 2)
                };
                set.nth(near.min(set.size() - 1))
            }
            _ if self.entropy.one_in(if round.block == TOP { 5 } else { 16 }) => {
                self.echo(field, set)
            }
            _ if round.block == TOP => numbers::any(self.entropy, set),
            _ => {
                let quick = self.scale.values > 4096;
                let mix = *self.mixes[field.id]
                    .get_or_insert_with(|| numbers::Mix::draw(self.entropy, quick));
                if role == Role::Label {
                    mix.number(self.entropy, set)
                } else {
                    self.themed(set, |entropy, set| mix.number(entropy, set))
                }
            }
        }
    }

    /// Draws from the part of `set` that this case keeps to.
    pub(super) fn themed<T>(
        &mut self,
        set: &Set,
        draw: impl FnOnce(&mut crate::input::generate::Entropy, &Set) -> T,
    ) -> T {
        const MOST_THEMES: usize = 8;
        let mut theme = self.themes.iter().position(|(whole, _)| whole == set);
        if theme.is_none() && self.themes.len() < MOST_THEMES {
            let part = if self.entropy.one_in(2) {
                set.clone()
            } else {
                lists::window(self.entropy, set, self.scale.values as usize / 4)
            };
            theme = Some(self.themes.len());
            self.themes.push((set.clone(), part));
        }
        draw(self.entropy, theme.map_or(set, |theme| &self.themes[theme].1))
    }

    /// The cells so far of some variable that is like `var`, preferring one that its conditions mention.
    pub(super) fn earlier_cells(&mut self, field: &Field) -> Option<VarId> {
        let variables = &self.syntax.variables;
        let is_like = |&other: &VarId| {
            let variable = &variables[other];
            variable.kind == variables[field.var].kind
                && !variable.wide
                && !variable.is_hidden()
                && !self.case.columns[other].cells.is_empty()
        };
        let mentioned = self.plan.fields[field.id].filters.iter().flat_map(Expr::variables);
        let candidates: Vec<VarId> =
            (0..variables.len()).chain(mentioned).filter(is_like).collect();
        (!candidates.is_empty() && !variables[field.var].wide)
            .then(|| self.entropy.pick(&candidates))
    }

    /// A value at or next to one that the case has, or to the sum or difference of two.
    fn echo(&mut self, field: &Field, set: &Set) -> i64 {
        let Some(source) = self.earlier_cells(field) else {
            return numbers::uniform(self.entropy, set);
        };
        let cells = &self.case.columns[source].cells;
        let [one, other] = [(); 2]
            .map(|()| Some(self.entropy.pick(cells)).filter(|&cell| cell != ABSENT).unwrap_or(0));
        let target = self.entropy.pick(&[one, one, one, one + other, one - other]);
        numbers::echo(self.entropy, set, target)
    }
}
