//! Passes that drop or move elements, rows, columns, rounds and vertices.

use super::{Gained, Shrinker};
use crate::input::case::Case;
use crate::input::description::{Interval, Number, VarId};
use crate::input::edit::{Dimension, Draft, Labels, List, Stretch};

/// Moves that cost a run for each position, or for each pair, are kept to lists this short.
const SHORT: usize = 256;
const TINY: usize = 12;
/// So many tests of one input are shrunk one by one. Any more are there for their number.
const MOST_INSTANCES: usize = 64;

fn without(len: usize, start: usize, end: usize) -> Vec<usize> {
    (0..start).chain(end..len).collect()
}

/// A dimension, and which of its occurrences.
pub type Occurrence<'a> = (&'a Dimension, usize);

impl<'a> Shrinker<'a> {
    pub(super) fn each_site(
        &mut self,
        mut pass: impl FnMut(&mut Self, Occurrence<'a>) -> Gained,
    ) -> Gained {
        let mut gained = false;
        for dimension in self.dimensions {
            for instance in (0..dimension.instances(&self.best).min(MOST_INSTANCES)).rev() {
                gained |= pass(self, (dimension, instance))?;
            }
        }
        Some(gained)
    }

    fn len(&self, (dimension, instance): Occurrence) -> usize {
        dimension.at(&self.best, instance).map_or(0, |stretch| stretch.len)
    }

    pub(super) fn edit(
        &mut self,
        (dimension, instance): Occurrence,
        edit: impl FnOnce(&Case, Stretch) -> Draft,
    ) -> Gained {
        let draft = dimension.at(&self.best, instance).map(|stretch| edit(&self.best, stretch));
        draft.map_or(Some(false), |draft| self.attempt(&draft))
    }

    /// The shorter lengths that the conditions on a count allow, if they leave gaps.
    fn sparse_lengths(&self, site: Occurrence) -> Option<Vec<usize>> {
        let (counter, syntax) = (site.0.counter()?, self.best.syntax());
        let filters = &self.generator.plan.fields[syntax.only_field(counter)?.id].filters;
        let filters: Vec<_> =
            filters.iter().filter(|filter| !filter.any(&|part| part.ty.depth > 0)).collect();
        if filters.is_empty() {
            return None;
        }
        let (mut scratch, len) = (self.best.clone(), self.len(site));
        let is_allowed = |&length: &usize| {
            let cell = scratch.store(counter, Number::Int(length as i64));
            scratch.columns[counter].cells.last_mut().into_iter().for_each(|last| *last = cell);
            let scope = scratch.scope(syntax.variables[counter].block);
            filters.iter().all(|filter| scope.holds(filter))
        };
        let allowed: Vec<usize> = (0..len).filter(is_allowed).collect();
        (allowed.len() < len - allowed.first()?).then_some(allowed)
    }

    /// The variables that are plain numbers, not counts or labels.
    fn quantities(&self) -> Vec<VarId> {
        let (syntax, plan) = (self.best.syntax(), &self.generator.plan);
        (0..syntax.variables.len()).filter(|&var| plan.is_quantity(syntax, var)).collect()
    }
}

/// On a grid this crops too: rows next to a fixed border go, and the border stays.
pub fn drop_runs(shrinker: &mut Shrinker, thorough: bool) -> Gained {
    shrinker.each_site(|shrinker, site| {
        let patience = if thorough && shrinker.len(site) <= SHORT { SHORT } else { 4 };
        let ways: &[Labels] = match (site.0.has_labels(), thorough) {
            (false, _) => &[Labels::Ignore],
            (true, false) => &[Labels::Drop, Labels::Merge],
            (true, true) => &[Labels::Merge, Labels::Drop, Labels::Ignore],
        };
        let mut gained = shrinker.by_runs(
            patience,
            |shrinker| shrinker.len(site),
            |shrinker, start, end| {
                let order = without(shrinker.len(site), start, end);
                for &labels in ways {
                    if shrinker.edit(site, |_, stretch| stretch.arranged(&order, labels))? {
                        return Some(true);
                    }
                }
                Some(false)
            },
        )?;

        // Halving misses what only goes in pairs at an odd offset, such as "()" or two rows of a maze.
        for start in (0..shrinker.len(site).saturating_sub(1)).rev().filter(|_| patience == SHORT) {
            if start + 2 <= shrinker.len(site) {
                gained |= shrinker.edit(site, |_, stretch| {
                    stretch.arranged(&without(stretch.len, start, start + 2), ways[0])
                })?;
            }
        }
        Some(gained)
    })
}

/// Under a condition such as `N % 1000 = 7`, halving would never hit a valid length.
pub fn drop_to_allowed_length(shrinker: &mut Shrinker, _: bool) -> Gained {
    const PLACES: usize = 4;
    shrinker.each_site(|shrinker, site| {
        let mut gained = false;
        'shorter: while let Some(allowed) = shrinker.sparse_lengths(site) {
            // The shortest, and then ever nearer to the length in hand.
            let left = std::iter::successors(Some(allowed.len()), |left| Some(left / 2));
            for left in left.take_while(|&left| left > 0) {
                let (length, len) = (allowed[allowed.len() - left], shrinker.len(site));
                for start in (0..=PLACES).rev().map(|place| length * place / PLACES) {
                    let order = without(len, start, start + len - length);
                    if shrinker.edit(site, |_, stretch| stretch.arranged(&order, Labels::Merge))? {
                        gained = true;
                        continue 'shorter;
                    }
                }
            }
            break;
        }
        Some(gained)
    })
}

/// Moves the elements of a list into the one in the round before it, and drops its own round.
pub fn join(shrinker: &mut Shrinker, _: bool) -> Gained {
    shrinker.each_site(|shrinker, site| {
        let (len, mut gained) = (shrinker.len(site), false);
        let pairs = (1..len.min(TINY)).rev().map(|end| (end - 1, end + 1));
        for (first, end) in std::iter::once((0, len)).chain(pairs) {
            let Some(stretch) = site
                .0
                .at(&shrinker.best, site.1)
                .filter(|stretch| end <= stretch.len && first + 1 < end)
            else {
                continue;
            };
            let [List::Rounds(block, parent)] = stretch.lists()[..] else { break };
            let case = &shrinker.best;
            let (offset, body) =
                (List::Rounds(block, parent).elements(case).start, &case.syntax().blocks[block]);
            if List::Rounds(block, parent).elements(case).len() != stretch.len {
                break;
            }
            let rows = body.variables.iter().filter(|&&var| case.syntax().variables[var].rank == 1);
            let inner = |round| {
                rows.clone()
                    .map(move |&var| List::Cells(var, round))
                    .chain(body.children.iter().map(move |&child| List::Rounds(child, round)))
            };
            if inner(0).next().is_none() {
                break;
            }
            let mut draft = stretch.arranged(&without(stretch.len, first + 1, end), Labels::Merge);
            for (list, last) in inner(offset + first).zip(inner(offset + end - 1)) {
                draft.keep(
                    list,
                    (list.elements(case).start..last.elements(case).end).collect(),
                    None,
                );
            }
            gained |= shrinker.attempt(&draft)?;
        }
        Some(gained)
    })
}

/// Fewer but larger numbers: what an overflow needs.
pub fn drop_and_raise(shrinker: &mut Shrinker, _: bool) -> Gained {
    let quantities = shrinker.quantities();
    let is_large =
        |&var: &VarId| shrinker.best.syntax().variables[var].range.greatest_magnitude() > 9;
    let quantities: Vec<VarId> = quantities.into_iter().filter(is_large).collect();
    shrinker.each_site(|shrinker, site| {
        let mut gained = false;
        let mut width = shrinker.len(site) / 2;
        while width > 0 && !quantities.is_empty() && shrinker.len(site) > 2 {
            let hit = shrinker.edit(site, |case, stretch| {
                let mut draft = stretch.arranged(
                    &without(stretch.len, stretch.len.saturating_sub(width), stretch.len),
                    Labels::Merge,
                );
                for &var in quantities.iter().filter(|&&var| case.columns[var].cells.len() > 1) {
                    let (low, high) = case.syntax().variables[var].range.saturate();
                    for cell in 0..case.columns[var].cells.len() {
                        draft.set(
                            var,
                            cell,
                            Number::Int(if case.value(var, cell) < Number::Int(0) {
                                low.max(-i64::MAX)
                            } else {
                                high
                            }),
                        );
                    }
                }
                draft
            })?;
            gained |= hit;
            width = if hit { width.min(shrinker.len(site) / 2) } else { width / 2 };
        }
        Some(gained)
    })
}

/// Drops an element and adds it to a neighbour, which keeps sums as they are.
pub fn drop_and_absorb(shrinker: &mut Shrinker, _: bool) -> Gained {
    let quantities = shrinker.quantities();
    shrinker.each_site(|shrinker, site| {
        let len = Some(shrinker.len(site)).filter(|len| (2..=TINY).contains(len)).unwrap_or(0);
        for position in 0..len {
            let hit = shrinker.edit(site, |case, stretch| {
                let mut draft =
                    stretch.arranged(&without(len, position, position + 1), Labels::Merge);
                for (var, start) in columns(case, stretch, &quantities) {
                    let [lost, heir] = [position, (position + 1) % len].map(|at| start + at);
                    let sum = &case.value(var, heir) + &case.value(var, lost);
                    draft.set(var, heir, wrapped(sum, case.syntax().variables[var].range));
                }
                draft
            })?;
            if hit {
                return Some(true);
            }
        }
        Some(false)
    })
}

/// Likewise for the front of a longer list, whose sum may take many elements to hold.
pub fn drop_and_spread(shrinker: &mut Shrinker, _: bool) -> Gained {
    let mut quantities = shrinker.quantities();
    quantities.retain(|&var| !shrinker.best.syntax().variables[var].wide);
    shrinker.each_site(|shrinker, site| {
        let (mut gained, mut width) = (false, shrinker.len(site) / 2);
        while width > 0 && shrinker.len(site) > 3 {
            let hit = shrinker.edit(site, |case, stretch| {
                let mut draft = stretch.arranged(&without(stretch.len, 0, width), Labels::Merge);
                for (var, start) in columns(case, stretch, &quantities) {
                    let lost = (start..start + width).map(|cell| case.value(var, cell).saturate());
                    let heirs = (start + width..start + stretch.len).rev();
                    draft.spread(var, heirs, lost.map(i128::from).sum());
                }
                draft
            })?;
            gained |= hit;
            width = if hit { width.min(shrinker.len(site) / 2) } else { width / 2 };
        }
        Some(gained)
    })
}

/// Those of `vars` that have one cell for each position, each with the first of these cells.
fn columns(case: &Case, stretch: Stretch, vars: &[VarId]) -> Vec<(VarId, usize)> {
    let mut columns = Vec::new();
    for list in stretch.lists().into_iter().filter(|list| list.elements(case).len() == stretch.len)
    {
        let holds = |&&var: &&VarId| match (list, &case.syntax().variables[var]) {
            (List::Cells(of, _), _) => of == var,
            (List::Rounds(block, _), variable) => variable.block == block && variable.rank == 0,
            (List::Rows(..), _) => false,
        };
        columns.extend(vars.iter().filter(holds).map(|&var| (var, list.elements(case).start)));
    }
    columns
}

/// In the range of a machine integer, a sum wraps around as it would in a program.
fn wrapped(sum: Number, range: Interval) -> Number {
    let width = range.high.abs_diff(range.low).saturating_add(1);
    match sum.as_int() {
        Some(sum) if width.is_power_of_two() && width <= 1 << 32 => Number::Int(
            ((i128::from(sum) - range.low).rem_euclid(width as i128) + range.low) as i64,
        ),
        _ => sum,
    }
}

/// Drops from two dimensions at once: a row with a column, or the same letter from two strings.
pub fn drop_crosswise(shrinker: &mut Shrinker, _: bool) -> Gained {
    let single: Vec<&Dimension> = shrinker
        .dimensions
        .iter()
        .filter(|dimension| dimension.instances(&shrinker.best) == 1)
        .collect();
    for (index, one) in single.iter().enumerate() {
        for other in &single[index + 1..] {
            let lens = [one, other].map(|dimension| shrinker.len((dimension, 0)));
            let is_tiny = lens[0] * lens[1] <= TINY * TINY / 2;
            let positions =
                |len: usize| (0..len).filter(move |&at| is_tiny || at < 2 || at + 2 >= len);
            for (a, b) in positions(lens[0]).flat_map(|a| positions(lens[1]).map(move |b| (a, b))) {
                let hit = shrinker.edit((one, 0), |case, stretch| {
                    let mut draft = stretch.arranged(&without(lens[0], a, a + 1), Labels::Merge);
                    if let Some(stretch) = other.at(case, 0) {
                        stretch.arrange(&mut draft, &without(lens[1], b, b + 1), Labels::Merge);
                    }
                    draft
                })?;
                if hit {
                    return Some(true);
                }
            }
        }
    }
    Some(false)
}

/// Swaps two positions. With their labels this renumbers vertices; on a grid it shifts the contents.
pub fn reorder(shrinker: &mut Shrinker, _: bool) -> Gained {
    let mut gained = shrinker.each_site(|shrinker, site| {
        let (len, mut gained) = (shrinker.len(site), false);
        let pairs = (0..len).flat_map(|a| {
            (a + 1..if len <= TINY { len } else { len.min(a + 2) }).map(move |b| (a, b))
        });
        for (a, b) in pairs.take(if len <= 4 * TINY { usize::MAX } else { 0 }) {
            let mut order: Vec<usize> = (0..len).collect();
            order.swap(a, b);
            for labels in [Labels::Merge, Labels::Ignore]
                .into_iter()
                .take(1 + usize::from(site.0.has_labels()))
            {
                gained |= shrinker.edit(site, |_, stretch| stretch.arranged(&order, labels))?;
                // A swap may cost a round what it rests on.
                if shrinker.len(site) != len {
                    return Some(true);
                }
            }
        }
        Some(gained)
    })?;
    for [from, to] in shrinker.generator.plan.edges() {
        for edge in 0..shrinker.best.columns[from].cells.len().min(4 * TINY) {
            if edge >= shrinker.best.columns[from].cells.len() {
                break;
            }
            let mut draft = Draft::new(&shrinker.best);
            draft.set(from, edge, shrinker.best.value(to, edge));
            draft.set(to, edge, shrinker.best.value(from, edge));
            gained |= shrinker.attempt(&draft)?;
        }
    }
    Some(gained)
}
