//! Works out the range of every variable, and refuses a description that is past a limit.

use super::Result;
use crate::input::description::*;

/// Within this, the difference of two values still fits a machine integer.
const NARROW: i128 = 4_000_000_000_000_000_000;

pub fn work_out(syntax: &mut Syntax) -> Result<()> {
    let mut known: Vec<Interval> = syntax.variables.iter().map(|variable| variable.range).collect();
    for (block, field) in syntax.fields() {
        for (low, high) in field.domain.ranges() {
            check_digits(low).and(check_digits(high))?;
        }
        let range = Estimator::new(syntax, &known, block).domain(&field.domain);
        known[field.var] = known[field.var].hull(range);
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
