//! Mends a row that has been drawn, one place after another.

use foldhash::HashMap;

use super::{Builder, allowed};
use crate::input::case::brackets::pair_of;
use crate::input::description::*;
use crate::input::generate::plan::Likeness;
use crate::input::generate::shapes::numbers;

impl Builder<'_, '_> {
    /// Meets each place's own bounds, and keeps tuples apart. The row's cells begin at `start`.
    pub(super) fn fit_places(
        &mut self,
        block: BlockId,
        var: VarId,
        set: &Set,
        start: usize,
    ) -> Option<()> {
        let (rules, scope) = (&self.plan.lists[var], self.case.scope(block));
        if (rules.limits_by_place.is_empty() && rules.tuple.is_empty()) || rules.order.is_some() {
            return None;
        }
        let bounds =
            rules.limits_by_place.iter().map(|limit| Some((limit.op, scope.ints(&limit.bound)?)));
        let bounds: Vec<_> = bounds.collect::<Option<_>>()?;
        let (earlier, later) =
            rules.tuple.split_at(rules.tuple.partition_point(|&other| other < var));
        // The rows still to come can tell so many equal tuples apart.
        let choices = |&other: &VarId| {
            let domain = &self.syntax.only_field(other)?.domain;
            let is_known = !domain.any(&|part| part.as_variable().is_some_and(|it| it >= var));
            is_known.then(|| scope.values(domain).ok())?.map(|values| values.narrow().size())
        };
        let most = match later {
            _ if rules.distinct => 1,
            [] => u64::MAX,
            [_, rest @ ..] => rest
                .iter()
                .fold(1u64, |all, it| all.saturating_mul(choices(it).unwrap_or(u64::MAX))),
        };
        let earlier = if rules.distinct { &[] } else { earlier };

        let mut cells = self.case.columns[var].cells[start..].to_vec();
        let mut counts: HashMap<Vec<i64>, u64> = HashMap::default();
        let len = cells.len();
        for (place, cell) in cells.iter_mut().enumerate() {
            let mut own = set.clone();
            for (op, bounds) in &bounds {
                let bound = *bounds.get(place)?;
                let (low, high) = Interval::point(bound.into()).allowed_by(*op).saturate();
                own = if *op == Op::NotEqual {
                    own.without(&Set::range(bound, bound))
                } else {
                    own.between(low, high)
                };
            }
            if own.is_empty() {
                return None;
            }
            let beside = |&other: &VarId| {
                self.case.columns[other].cells.iter().nth_back(len - 1 - place).copied()
            };
            let tuple: Vec<i64> = earlier.iter().map(beside).collect::<Option<_>>()?;
            let near = if own.contains(*cell) || self.entropy.one_in(2) { 1 } else { 0 };
            let wanted = std::iter::repeat_n(own.nearest(*cell), near);
            let any = (0..4).map(|_| numbers::uniform(self.entropy, &own));
            let in_turn = (0..own.size()).rev().map(|position| own.nth(position));
            *cell = wanted.chain(any).chain(in_turn).find(|&value| {
                most == u64::MAX || {
                    let count = counts.entry([&tuple[..], &[value]].concat()).or_default();
                    *count += 1;
                    *count <= most
                }
            })?;
        }
        self.case.columns[var].cells[start..].copy_from_slice(&cells);
        Some(())
    }

    /// Copies cells from one side of each pair to the other, but for as many places as may differ.
    pub(super) fn liken(
        &mut self,
        block: BlockId,
        var: VarId,
        set: &Set,
        rule: &Likeness,
    ) -> Option<()> {
        let scope = self.case.scope(block);
        let cells = |side: &Expr| scope.trace(side, (0..scope.ints(side)?.len()).collect());
        let pairs = rule.pairs.iter().map(|[one, other]| {
            let (one, other) = (cells(one)?, cells(other)?);
            (one.1.len() == other.1.len())
                .then(|| if one < other { (one, other.1) } else { (other, one.1) })
        });
        let pairs: Vec<_> = pairs.collect::<Option<_>>()?;
        let len = pairs.iter().map(|(_, copies)| copies.len()).min()?;
        let (least, most) =
            allowed(scope, &rule.limits).meet(Interval::new(0, len as i128)).saturate();
        let counts = Some(Set::range(least, most)).filter(|counts| !counts.is_empty())?;
        let differs = |columns: &[crate::input::case::Column], place: usize| {
            pairs.iter().any(|((of, models), copies)| {
                columns[*of].cells[models[place]] != columns[var].cells[copies[place]]
            })
        };
        let now = (0..len)
            .filter(|&place| differs(&self.case.columns, place) != rule.counts_equal)
            .count();
        if counts.contains(now as i64) {
            return Some(());
        }
        let counted = numbers::any(self.entropy, &counts) as usize;
        let mut is_counted: Vec<bool> = (0..len).map(|place| place < counted).collect();
        self.entropy.bulk(len, |entropy| entropy.shuffle(&mut is_counted));
        for (place, is_counted) in is_counted.into_iter().enumerate() {
            let odd =
                (is_counted != rule.counts_equal).then(|| self.entropy.below(pairs.len() + 1));
            let columns = &mut self.case.columns;
            let mut other = None;
            for (index, ((of, models), copies)) in pairs.iter().enumerate() {
                let (model, own) =
                    (columns[*of].cells[models[place]], columns[var].cells[copies[place]]);
                let others = set.without(&Set::range(model, model));
                // One past the last pair stands for the model being the odd one.
                columns[var].cells[copies[place]] = match odd {
                    Some(odd) if (odd == index || odd == pairs.len()) && !others.is_empty() => {
                        *other.get_or_insert_with(|| {
                            if own == model { numbers::uniform(self.entropy, &others) } else { own }
                        })
                    }
                    _ => set.nearest(model),
                };
            }
        }
        Some(())
    }
}

/// Turns as few brackets round as will balance a string of the class `set`.
pub fn balance(string: &mut [i64], set: &Set) {
    let is_whole = |pair: &[i64; 2]| pair.iter().all(|&bracket| set.contains(bracket));
    let members = || (0..set.size()).map(|position| set.nth(position));
    let filler = members().find(|&character| pair_of(character).is_none());
    let mut awaited = Vec::new();
    for (left, cell) in (1..=string.len()).rev().zip(string) {
        let pair = pair_of(*cell);
        let opens = pair
            .filter(is_whole)
            .filter(|[open, _]| (cell == open || awaited.is_empty()) && awaited.len() + 2 <= left);
        *cell = match (opens, pair) {
            (Some([open, close]), _) => {
                awaited.push(close);
                open
            }
            (None, None) if awaited.len() < left => *cell,
            _ => awaited.pop().or(filler).unwrap_or(*cell),
        };
    }
}

/// Whether a balanced string of this class must have an even length.
pub fn has_only_brackets(set: &Set) -> bool {
    (0..set.size()).all(|position| pair_of(set.nth(position)).is_some())
}

/// Moves each cell to a prime nearby, and keeps their order.
pub fn make_prime(cells: &mut [i64], set: &Set, distinct: bool) {
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_unstable_by_key(|&cell| cells[cell]);
    // Upwards first; then downwards, for those that found no prime above them.
    for rising in [true, false] {
        let mut edge = if rising { set.low } else { set.high };
        for &cell in &order {
            let from = if rising { cells[cell].max(edge) } else { cells[cell].min(edge) };
            cells[cell] = set.primes_from(from, rising).next().unwrap_or(from);
            edge = cells[cell].saturating_add(i64::from(distinct) * if rising { 1 } else { -1 });
        }
        order.reverse();
    }
    cells.iter_mut().for_each(|cell| *cell = set.nearest(*cell));
}
