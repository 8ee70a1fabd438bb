//! Finds the ends of a field's range among the inequalities, in names that are read before it.

use std::collections::BTreeSet;

use super::super::meaning::{Fact, Side, TOTAL};
use super::super::term::Term;

/// How many inequalities are followed, through later names, for one end of one range.
const MAX_STEPS: usize = 40;

pub struct Bounds<'a> {
    facts: &'a [&'a Fact],
    /// The single values that have been read at this point.
    pub visible: Vec<&'a str>,
    /// The inequalities that some range already enforces, by their index.
    enforced: BTreeSet<usize>,
    /// The terms whose bounds are being looked for, to keep out of circles.
    trail: Vec<Term>,
    steps: usize,
}

fn opposite(side: Side) -> Side {
    if side == Side::Low { Side::High } else { Side::Low }
}

impl<'a> Bounds<'a> {
    pub fn new(facts: &'a [&'a Fact]) -> Self {
        Self { facts, visible: Vec::new(), enforced: BTreeSet::new(), trail: Vec::new(), steps: 0 }
    }

    pub fn is_in_a_domain(&self, fact: usize) -> bool {
        self.enforced.contains(&fact)
    }

    /// `step` is what a strict inequality keeps between its sides.
    pub fn end(&mut self, subject: &Term, side: Side, step: i128) -> Option<Term> {
        self.steps = 0;
        let mut direct = Vec::new();
        for (index, limit, is_strict) in self.limits(side, |own| own == subject) {
            if self.is_readable(limit) {
                direct.push(inwards(limit.clone(), side, step * i128::from(is_strict)));
                self.enforced.extend((step == 1 || !is_strict).then_some(index));
            }
        }
        tightest(direct, side)
            .or_else(|| self.indirect(subject, side, step))
            .or_else(|| self.as_part(subject, side))
    }

    /// The other side of each inequality whose near side `matches`.
    fn limits(&self, side: Side, matches: impl Fn(&Term) -> bool) -> Vec<(usize, &'a Term, bool)> {
        let limits = self.facts.iter().enumerate().filter_map(|(index, fact)| {
            let Fact::AtMost { small, big, is_strict } = fact else { return None };
            let (own, limit) = if side == Side::High { (small, big) } else { (big, small) };
            matches(own).then_some((index, limit, *is_strict))
        });
        limits.collect()
    }

    fn is_readable(&self, term: &Term) -> bool {
        let is_of_list =
            term.calls(&["sum", "index", "diagonal", TOTAL]) || term.to_string().contains('[');
        !is_of_list && term.names().iter().all(|name| self.visible.contains(name))
    }

    /// In `1 ≤ l ≤ r ≤ n`, `l` is at most `n` because `r` is.
    fn indirect(&mut self, subject: &Term, side: Side, step: i128) -> Option<Term> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.trail.contains(subject) {
            return None;
        }
        self.trail.push(subject.clone());
        let limits = self.limits(side, |own| own == subject).into_iter();
        let ends = limits.filter_map(|(_, limit, is_strict)| {
            Some(inwards(self.loosened(limit, side, step)?, side, step * i128::from(is_strict)))
        });
        let end = tightest(ends.collect(), side);
        self.trail.pop();
        end
    }

    /// A readable term that `term` cannot pass, if its parts are not negative.
    fn loosened(&mut self, term: &Term, side: Side, step: i128) -> Option<Term> {
        let loosened = match term {
            _ if self.is_readable(term) => return Some(term.clone()),
            Term::Name(..) | Term::Call("len", _) => return self.indirect(term, side, step),
            Term::Binary(operator @ ("-" | "/"), left, right) => Term::binary(
                operator,
                self.loosened(left, side, step)?,
                self.loosened(right, opposite(side), step)?,
            ),
            Term::Call("-", _) => {
                term.map(|operand| self.loosened(operand, opposite(side), step))?
            }
            Term::Binary(..) | Term::Call("min" | "max", _) => {
                term.map(|operand| self.loosened(operand, side, step))?
            }
            _ => return None,
        };
        Some(loosened.constant().map_or(loosened, Term::Number))
    }

    /// A part is at most its sum or product.
    fn as_part(&mut self, subject: &Term, side: Side) -> Option<Term> {
        fn has_part(whole: &Term, part: &Term) -> bool {
            match whole {
                Term::Binary("+" | "*", left, right) => {
                    has_part(left, part) || has_part(right, part)
                }
                Term::Call("sum" | "max" | TOTAL, parts) => {
                    parts.iter().any(|own| has_part(own, part))
                }
                _ => whole == part,
            }
        }
        let limits =
            self.limits(side, |own| side == Side::High && has_part(own, subject)).into_iter();
        tightest(limits.filter_map(|(_, limit, _)| self.loosened(limit, side, 1)).collect(), side)
    }
}

fn inwards(limit: Term, side: Side, gap: i128) -> Term {
    if gap == 0 { limit } else { limit.plus(if side == Side::Low { gap } else { -gap }) }
}

fn tightest(ends: Vec<Term>, side: Side) -> Option<Term> {
    let (mut constants, mut ends): (Vec<_>, Vec<_>) =
        ends.into_iter().partition(|end| end.constant().is_some());
    constants.sort_by_key(Term::constant);
    ends.dedup();
    ends.extend(if side == Side::Low { constants.pop() } else { constants.into_iter().next() });
    if ends.len() > 1 {
        Some(Term::Call(if side == Side::Low { "max" } else { "min" }, ends))
    } else {
        ends.pop()
    }
}
