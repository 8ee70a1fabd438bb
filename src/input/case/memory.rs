//! The state of a case while it is read or built, and the way back to the start of a round.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Case;
use super::totals::Totals;
use super::value::{Undefined, Value};
use crate::input::description::*;

/// More changes than this are refused, since each is remembered.
const MOST_CHANGES: usize = 2 * MAX_VALUES as usize;
const MOST_MEMBERS: usize = 2_000_000;

/// A number, the code of a word, or a string.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Member {
    Cell(Number),
    Text(Arc<[i64]>),
}

/// Members with their entries. It finds one by its order or by chance equally fast.
#[derive(Clone, Default)]
pub struct Collection {
    /// The entry, and the place in `members`.
    entries: BTreeMap<Member, (Number, usize)>,
    /// The latest to join is last.
    members: Vec<Member>,
    /// Why the list that it stands for has no value. That counts only where it is used.
    pub(super) fault: Option<Undefined>,
}

#[derive(Clone, Default)]
pub struct Memory {
    /// By state.
    numbers: Vec<Number>,
    sets: Vec<Collection>,
    journal: Vec<Undo>,
    /// By block: the length of the journal when its latest round began.
    marks: Vec<usize>,
    pub(super) totals: Totals,
}

#[derive(Clone)]
enum Undo {
    Number(StateId, Number),
    Entry(StateId, Member, Number),
    Set(StateId, Box<Collection>),
}

const ZERO: Number = Number::Int(0);

impl Member {
    pub(super) fn of(value: &Value) -> Result<Self, Undefined> {
        match value {
            Value::Number(number) => Ok(Self::Cell(number.clone())),
            Value::Symbol(symbol) => Ok(Self::Cell(Number::Int(*symbol))),
            Value::String(characters) => Ok(Self::Text((*characters).into())),
            Value::Undefined(cause) => Err(cause),
            _ => Err("a single value is needed here"),
        }
    }

    /// Those in a value, at any depth.
    pub(super) fn gather(value: &Value, all: &mut Vec<Self>) -> Result<(), Undefined> {
        if value.is_list() {
            return value.elements().try_for_each(|element| Self::gather(&element, all));
        }
        Self::of(value).map(|member| all.push(member))
    }

    pub(super) fn value(&self, base: Base) -> Value<'_> {
        match self {
            Self::Cell(Number::Int(symbol)) if base == Base::Symbol => Value::Symbol(*symbol),
            Self::Cell(number) => Value::Number(number.clone()),
            Self::Text(characters) => Value::String(characters),
        }
    }
}

impl Collection {
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn in_order(&self) -> impl DoubleEndedIterator<Item = &Member> {
        self.entries.keys()
    }

    pub fn contains(&self, member: &Member) -> bool {
        self.entries.contains_key(member)
    }

    pub fn entry(&self, member: &Member) -> Number {
        self.entries.get(member).map_or(ZERO, |(entry, _)| entry.clone())
    }

    /// The member at or below `wanted`, or else the least.
    pub fn nearest(&self, wanted: &Member) -> Option<&Member> {
        let below = self.entries.range(..=wanted).next_back();
        below.map(|(member, _)| member).or_else(|| self.in_order().next())
    }

    /// The first value of `set` from `start` on that is no member.
    pub fn first_absent(&self, set: &Set, start: i64) -> Option<i64> {
        let cell = |int| Member::Cell(Number::Int(int));
        let mut taken = self.entries.range(cell(start)..).map(|(member, _)| member).peekable();
        (set.position(start)..set.size()).map(|position| set.nth(position)).find(|&value| {
            while taken.next_if(|member| **member < cell(value)).is_some() {}
            taken.peek() != Some(&&cell(value))
        })
    }

    /// Returns the old entry.
    fn enter(&mut self, member: Member, entry: Number) -> Number {
        if entry == ZERO {
            let Some((old, place)) = self.entries.remove(&member) else { return ZERO };
            self.members.swap_remove(place);
            if let Some(moved) = self.members.get(place).and_then(|it| self.entries.get_mut(it)) {
                moved.1 = place;
            }
            return old;
        }
        let (own, _) = self.entries.entry(member).or_insert_with_key(|member| {
            self.members.push(member.clone());
            (ZERO, self.members.len() - 1)
        });
        std::mem::replace(own, entry)
    }
}

impl FromIterator<Member> for Collection {
    fn from_iter<I: IntoIterator<Item = Member>>(members: I) -> Self {
        let mut all = Self::default();
        members.into_iter().for_each(|member| drop(all.enter(member, Number::Int(1))));
        all
    }
}

impl Memory {
    pub fn new(syntax: &Syntax) -> Self {
        let states = syntax.states.len();
        Self {
            numbers: vec![ZERO; states],
            sets: vec![Collection::default(); states],
            journal: Vec::new(),
            totals: Totals::default(),
            marks: vec![0; if states == 0 { 0 } else { syntax.blocks.len() }],
        }
    }

    pub fn number(&self, state: StateId) -> &Number {
        &self.numbers[state]
    }

    pub fn set(&self, state: StateId) -> &Collection {
        &self.sets[state]
    }

    #[inline]
    pub(super) fn begin_round(&mut self, block: BlockId) {
        if let Some(mark) = self.marks.get_mut(block) {
            *mark = self.journal.len();
        }
    }

    pub(super) fn retract_round(&mut self, block: BlockId) {
        let Some(&mark) = self.marks.get(block) else { return };
        for undo in self.journal.drain(mark..).rev() {
            match undo {
                Undo::Number(state, number) => self.numbers[state] = number,
                Undo::Entry(state, member, entry) => drop(self.sets[state].enter(member, entry)),
                Undo::Set(state, set) => self.sets[state] = *set,
            }
        }
    }
}

impl Case {
    /// Checks a line's `if` and makes its changes. The error is the span of what stands in the way.
    #[inline]
    pub(crate) fn close_line<'a>(
        &mut self,
        block: BlockId,
        line: &'a Line,
    ) -> Result<(), &'a Span> {
        if let Some(broken) = self.broken_guard(block, line) {
            return Err(&broken.span);
        }
        line.updates
            .iter()
            .try_for_each(|update| self.update(block, update).map_err(|_| &update.span))
    }

    #[inline]
    pub(super) fn broken_guard<'a>(&self, block: BlockId, line: &'a Line) -> Option<&'a Expr> {
        line.preconditions.iter().chain(&line.guards).find(|guard| !self.scope(block).holds(guard))
    }

    pub(crate) fn update(&mut self, block: BlockId, update: &Update) -> Result<(), Undefined> {
        const TOO_LARGE: Undefined = "a set may have at most two million members";
        let is_named = !self.syntax().states[update.state].name.is_empty();
        let (scope, state) = (self.scope(block), update.state);
        let value = update.change.value().map_or(Ok(ZERO), |value| scope.number(value))?;
        if self.memory.journal.len() > MOST_CHANGES {
            return Err("the state changes more than twenty million times");
        }
        let mut members = Vec::new();
        match &update.change {
            Change::Become(_) => {
                let old = std::mem::replace(&mut self.memory.numbers[state], value);
                self.memory.journal.push(Undo::Number(state, old));
                return Ok(());
            }
            Change::Empty => {
                let old = std::mem::take(&mut self.memory.sets[state]);
                self.memory.journal.push(Undo::Set(state, old.into()));
            }
            Change::Enter { members: new, .. } => {
                match Member::gather(&scope.evaluate(new), &mut members) {
                    Err(fault) if !is_named => self.memory.sets[state].fault = Some(fault),
                    gathered => gathered?,
                }
            }
            Change::EnterRange { low, high, .. } => {
                let end = |end| {
                    scope.number(end)?.as_int().ok_or("a range in a set must lie within 9e18")
                };
                let range = Set::range(end(low)?, end(high)?);
                if range.size() > MOST_MEMBERS as u64 {
                    return Err(TOO_LARGE);
                }
                members.extend((range.low..=range.high).map(|int| Member::Cell(Number::Int(int))));
            }
        }
        for member in members {
            let old = self.memory.sets[state].enter(member.clone(), value.clone());
            if is_named {
                self.memory.journal.push(Undo::Entry(state, member, old));
                (self.memory.sets[state].members.len() <= MOST_MEMBERS)
                    .then_some(())
                    .ok_or(TOO_LARGE)?;
            }
        }
        Ok(())
    }

    /// Adds a member as the next value, or the next string, of `var`.
    pub(crate) fn push_member(&mut self, var: VarId, member: &Member) {
        match member {
            Member::Cell(number) => self.push(var, number.clone()),
            Member::Text(characters) => {
                self.columns[var].cells.extend_from_slice(characters);
                self.end_row(var);
            }
        }
    }
}
