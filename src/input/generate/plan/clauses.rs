//! Turns each line's `if` and `then` into rules: where a value comes from, and how fast state may move.

use std::cmp::Ordering;

use super::placement::limits;
use super::*;

/// A state that the rounds of a repeat move, and that must last for all of them.
#[derive(Clone)]
pub struct Pace {
    pub state: StateId,
    /// The value that it is declared with, if it still has that when the repeat begins.
    pub start: Option<Expr>,
    /// The conditions on it right after the repeat.
    pub finally: Vec<Expr>,
    /// What those say of the state alone.
    pub limits: Vec<Limit>,
    /// The variable that it becomes, if that is all.
    pub follows: Option<VarId>,
    /// Whether rounds add to it, and never replace it.
    pub is_sum: bool,
    /// How many values of a round add to its move.
    pub movers: u64,
}

/// The end of a domain that moves the state least.
#[derive(Clone, Copy, PartialEq)]
pub enum GentleEnd {
    Low,
    High,
    NearZero,
}

impl Plan {
    pub(super) fn attach_guards(&mut self, syntax: &Syntax) {
        for line in syntax.blocks.iter().flat_map(Block::lines) {
            for guard in &line.guards {
                if let Some(field) = line.iter().rfind(|field| guard.mentions(field.var)) {
                    self.attach(syntax, field, guard);
                    self.note_membership(field, guard);
                }
            }
            for field in line {
                let is_own = |part: &Expr| part.as_variable().is_some_and(|var| line.declares(var));
                let moves = |part: &Expr| matches!(part.node, Node::State(_) | Node::Round(_));
                self.fields[field.id].may_rule_out_line = field.lengths.len()
                    <= usize::from(field.among.is_some())
                    && (field.among.as_ref().is_some_and(|among| !among.any(&is_own))
                        || (field.domain.any(&moves) && !field.domain.any(&is_own)));
            }
        }
    }

    /// Lets a field draw from a collection, or around a set, if the condition is that.
    pub(super) fn note_membership(&mut self, field: &Field, condition: &Expr) {
        let denied = condition.as_call(Function::Not).map(|inner| &inner[0]);
        let Some([value, collection]) = denied.unwrap_or(condition).as_call(Function::Among) else {
            return;
        };
        let is_earlier = collection.variables().iter().all(|&var| var < field.var);
        if value.as_variable() != Some(field.var) || !(is_earlier || field.among.is_some()) {
            return;
        }
        let plan = &mut self.fields[field.id];
        match denied {
            None => drop(plan.among.get_or_insert(collection.clone())),
            Some(_) => plan.outside = collection.as_state(),
        }
    }

    pub(super) fn set_paces(&mut self, syntax: &Syntax) {
        for (body, block) in syntax.blocks.iter().enumerate().skip(1) {
            let is_outer = |state: &State| !state.is_set && !syntax.encloses(body, state.block);
            for state in (0..syntax.states.len()).filter(|&state| is_outer(&syntax.states[state])) {
                let own = block.updates().filter(|update| update.state == state);
                let values: Vec<&Expr> = own.filter_map(|update| update.change.value()).collect();
                if values.is_empty() || syntax.states[state].base != Some(Base::Integer) {
                    continue;
                }
                let movers = self.mark_gentle_ends(block, state, &values);
                let after = syntax.blocks[block.parent].forms.iter();
                let after =
                    after.skip_while(|form| !matches!(form, Form::Repeat(it) if *it == body));
                let finally = after.skip(1).map_while(|form| match form {
                    Form::Where(condition) => Some(condition.conjuncts()),
                    _ => None,
                });
                let finally = finally.flatten().filter(|condition| condition.mentions_state(state));
                let mut others =
                    syntax.updates().filter(|(at, it)| it.state == state && *at != body);
                let start = match (others.next(), others.next()) {
                    (Some((at, declared)), None) if at == block.parent => declared.change.value(),
                    _ => None,
                };
                let (start, finally): (_, Vec<Expr>) = (start.cloned(), finally.cloned().collect());
                let limits =
                    finally.iter().flat_map(limits).filter(|(side, Limit { bound, .. })| {
                        let is_known = !bound.varies_in(syntax, body) && bound.ty.depth == 0;
                        side.as_state() == Some(state) && is_known
                    });
                let limits = limits.map(|(_, limit)| limit).collect();
                let follows = values[0].as_variable().filter(|_| values.len() == 1);
                let is_sum = values.iter().all(|value| value.adds_to(state));
                self.blocks[body].paces.push(Pace {
                    state,
                    start,
                    finally,
                    limits,
                    follows,
                    is_sum,
                    movers,
                });
            }
        }
    }

    /// Marks the fields that `state` takes its new `values` from, and returns how many there are.
    fn mark_gentle_ends(&mut self, block: &Block, state: StateId, values: &[&Expr]) -> u64 {
        let fields: Vec<&Field> = block.fields().filter(|field| field.lengths.is_empty()).collect();
        // The bounds that hold a field up, or else down.
        let bounds = |plan: &Self, field: &Field, side: Ordering| -> Vec<Expr> {
            let ends = field.domain.ranges().into_iter();
            let ends = ends.map(|(low, high)| if side.is_lt() { low } else { high });
            let limits =
                plan.fields[field.id].limits.iter().filter(|limit| !limit.op.accepts(side));
            ends.chain(limits.map(|limit| &limit.bound)).cloned().collect()
        };
        let mut marked = Vec::new();
        for value in values {
            if value.adds_to(state) {
                let terms = fields.iter().filter(|field| value.mentions(field.var));
                marked.extend(terms.map(|field| (field.id, GentleEnd::NearZero)));
                continue;
            }
            for (side, end) in
                [(Ordering::Less, GentleEnd::Low), (Ordering::Greater, GentleEnd::High)]
            {
                // As in `l in end+1..9, r in l..9`, a chain of bounds leads from the state to its new value.
                let mut chain: Vec<&Field> = Vec::new();
                for &field in &fields {
                    let follows = |bound: &Expr| {
                        bound.mentions_state(state)
                            || chain.iter().any(|link| bound.mentions(link.var))
                    };
                    chain.extend(bounds(self, field, side).iter().any(follows).then_some(field));
                }
                let length = chain
                    .iter()
                    .rposition(|link| value.mentions(link.var))
                    .map_or(0, |last| last + 1);
                marked.extend(chain[..length].iter().map(|link| (link.id, end)));
            }
        }
        for &(field, end) in &marked {
            self.fields[field].gentle_end = Some((state, end));
        }
        marked.len().max(1) as u64
    }
}
