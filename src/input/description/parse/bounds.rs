//! Works out the range of every variable and state, and refuses a description that is past a limit.

use super::Result;
use crate::input::description::*;

/// Within this, the difference of two values still fits a machine integer.
pub const NARROW: i128 = 4_000_000_000_000_000_000;

/// A state whose range still grows after so many passes is taken to have no bound.
const PASSES: usize = 80;
/// An input that can be read has fewer rounds than this.
const MOST_ROUNDS: i128 = 1 << 31;

/// Each state feeds the fields and the fields feed the states, so this goes on until nothing grows.
fn ranges(syntax: &mut Syntax) -> Vec<Interval> {
    for state in &mut syntax.states {
        (state.range, state.members) = (Interval::EMPTY, Interval::EMPTY);
    }
    let mut pass = 0;
    loop {
        let (known, reached) = one_pass(syntax);
        let mut has_grown = false;
        for (state, reached) in syntax.states.iter_mut().zip(reached) {
            for (own, reached) in [&mut state.range, &mut state.members].into_iter().zip(reached) {
                if own.hull(reached) != *own {
                    *own = if pass < PASSES { own.hull(reached) } else { Interval::ALL };
                    has_grown = true;
                }
            }
        }
        if !has_grown {
            return known;
        }
        pass += 1;
    }
}

/// The variables' ranges, and each state's `range` and `members`, given those of the states so far.
fn one_pass(syntax: &Syntax) -> (Vec<Interval>, Vec<[Interval; 2]>) {
    let mut known: Vec<Interval> = syntax.variables.iter().map(|variable| variable.range).collect();
    for (block, field) in syntax.fields() {
        let waits = field.domain.any(&|part| is_unreached(syntax, &known, part));
        if !waits || syntax.states.is_empty() {
            let range = Estimator::new(syntax, &known, block).domain(&field.domain);
            known[field.var] = known[field.var].hull(range);
        }
    }
    let mut reached = vec![[Interval::EMPTY; 2]; syntax.states.len()];
    let mut drifts = vec![Interval::point(0); syntax.states.len()];
    for (block, Update { state, change, .. }) in syntax.updates() {
        let estimator = Estimator::new(syntax, &known, block);
        let is_reached = |expr: &&Expr| !expr.any(&|part| is_unreached(syntax, &known, part));
        let of =
            |expr| Some(expr).filter(is_reached).map_or(Interval::EMPTY, |expr| estimator.of(expr));
        let [range, members] = &mut reached[*state];
        match change {
            Change::Empty => *range = range.hull(Interval::point(0)),
            Change::Enter { members: new, .. } => *members = members.hull(of(new)),
            Change::EnterRange { low, high, .. } => *members = members.hull(of(low)).hull(of(high)),
            Change::Become(_) => {}
        }
        match change.value().filter(is_reached) {
            Some(value) if value.adds_to(*state) => {
                let from_zero =
                    Estimator { followed: Some((*state, Interval::point(0))), ..estimator };
                let step = from_zero.of(value).hull(Interval::point(0));
                let repeats =
                    std::iter::successors(Some(block), |&at| Some(syntax.blocks[at].parent));
                let repeats = repeats.take_while(|&at| at != syntax.states[*state].block);
                let rounds = repeats.fold(1, |all, at| {
                    (all * estimator.rounds(at).high.clamp(0, MOST_ROUNDS)).min(MOST_ROUNDS)
                });
                let drift = step.apply(Op::Multiply, Interval::point(rounds));
                drifts[*state] = drifts[*state].apply(Op::Add, drift);
            }
            Some(value) => *range = range.hull(estimator.of(value)),
            None => {}
        }
    }
    for ([range, _], drift) in reached.iter_mut().zip(drifts).filter(|(it, _)| !it[0].is_empty()) {
        *range = range.apply(Op::Add, drift);
    }
    (known, reached)
}

/// Whether it is a single value that cannot be anything so far. A list may just be empty.
fn is_unreached(syntax: &Syntax, known: &[Interval], part: &Expr) -> bool {
    match &part.node {
        Node::Variable(var) => part.ty.depth == 0 && known[*var].is_empty(),
        Node::State(state) => syntax.states[*state].range.is_empty(),
        Node::Call(Function::Min | Function::Max, arguments, _) if arguments.len() == 1 => {
            arguments[0].as_state().is_some_and(|set| syntax.states[set].members.is_empty())
        }
        _ => false,
    }
}

pub fn work_out(syntax: &mut Syntax) -> Result<()> {
    let known = ranges(syntax);
    for (_, field) in syntax.fields() {
        for (low, high) in field.domain.ranges() {
            check_digits(low).and(check_digits(high))?;
        }
        let range = known[field.var];
        if field.width() > 0 && (range.low < 0 || range.high > NARROW) {
            return Err(Mistake::new(
                &field.domain.span,
                "`digits` pads only numbers from 0 to 4e18",
            ));
        }
    }
    let conditions = syntax.conditions().into_iter();
    let primes = conditions.filter_map(|(.., it)| it.as_call(Function::Prime)?[0].as_variable());
    for var in primes.collect::<Vec<_>>() {
        syntax.variables[var].is_prime = true;
    }
    for (variable, &range) in syntax.variables.iter_mut().zip(&known) {
        variable.range = range;
        variable.wide = variable.kind == Kind::Decimal
            || (variable.kind == Kind::Integer && range.greatest_magnitude() > NARROW);
    }
    if Estimator::new(syntax, &known, TOP).values().low <= MAX_VALUES.into() {
        return Ok(());
    }
    let rows = syntax.fields().into_iter().map(|(block, field)| {
        (
            Estimator::new(syntax, &known, block).field_values(&field.lengths).low,
            &syntax.variables[field.var].span,
        )
    });
    let repeats = (1..syntax.blocks.len()).map(|block| {
        (Estimator::new(syntax, &known, TOP).rounds(block).low, &syntax.blocks[block].span)
    });
    let longest =
        rows.chain(repeats).max_by_key(|(length, _)| *length).map_or(&(0..0), |(_, span)| span);
    Err(Mistake::new(longest, "even the smallest case has more than ten million values")
        .help("lower the least length"))
}

fn check_digits(bound: &Expr) -> Result<()> {
    match &bound.node {
        Node::Number(number @ Number::Wide(_)) if number.abs().to_string().len() > MAX_DIGITS => {
            Err(Mistake::new(&bound.span, TOO_LARGE))
        }
        _ => Ok(()),
    }
}
