//! Passes over binary trees: they cut whole subtrees, and then tidy the shape that is left.

use std::ops::Range;

use super::lists::Occurrence;
use super::{Gained, Shrinker};
use crate::input::case::tree::{Shape, grow, left_in_complete};
use crate::input::case::{Case, group};
use crate::input::description::{Number, VarId};
use crate::input::edit::{Draft, Labels, List};

/// Each node costs some runs, so only those nearest the root are tried.
const MOST_NODES: usize = 64;

/// Keeps only one subtree, drops it, or puts one of its sides in its place.
pub fn prune(shrinker: &mut Shrinker, _: bool) -> Gained {
    shrinker.each_site(|shrinker, site| {
        for shape in shapes(&shrinker.best, site) {
            for (node, _, Range { start, end }) in shape.subtrees().take(MOST_NODES) {
                let len = shape.children.len();
                let without = |cut: Range<usize>| (0..cut.start).chain(cut.end..len).collect();
                let orders: [Vec<usize>; 4] = [
                    (start..end).collect(),
                    without(start..end),
                    without(start..node + 1),
                    without(node..end),
                ];
                for order in &orders {
                    if shrinker.edit(site, |_, stretch| stretch.arranged(order, Labels::Merge))? {
                        return Some(true);
                    }
                }
            }
        }
        Some(false)
    })
}

/// The trees that have one node for each position of a site.
fn shapes(case: &Case, (dimension, instance): Occurrence) -> Vec<Shape> {
    const MOST_TREES: usize = 4;
    let has_trees = case.trees().next().is_some();
    let Some(stretch) = dimension.at(case, instance).filter(|_| has_trees) else {
        return Vec::new();
    };
    let depths = stretch.lists().into_iter().filter_map(|list| match list {
        List::Cells(var, row) => Some(case.depths(var, row)),
        List::Rounds(..) | List::Rows(..) => None,
    });
    depths.filter(|depths| depths.len() == stretch.len).take(MOST_TREES).map(Shape::of).collect()
}

/// Makes a subtree complete, swaps its sides or mirrors it, so that the text needs fewer `null`s.
pub fn tidy(shrinker: &mut Shrinker, _: bool) -> Gained {
    let mut gained = false;
    for (var, shape) in shrinker.best.trees().collect::<Vec<_>>() {
        for row in 0..shrinker.best.columns[var].rows.len().min(MOST_NODES) {
            gained |= tidy_row(shrinker, (var, shape), row)?;
        }
    }
    Some(gained)
}

fn tidy_row(shrinker: &mut Shrinker, (var, shape): (VarId, VarId), row: usize) -> Gained {
    let case = shrinker.best.clone();
    // Through its conditions, an earlier gain may have cost the case some rows.
    if row >= case.columns[var].rows.len() {
        return Some(false);
    }
    let (first, depths) = (group(&case.columns[var].rows, row).start, case.depths(var, row));
    for (node, depth, nodes) in Shape::of(depths).subtrees().take(MOST_NODES) {
        let cells = first + nodes.start..first + nodes.end;
        let mut complete = Draft::new(&case);
        for (cell, below) in cells.clone().zip(grow(nodes.len(), |len, _| left_in_complete(len))) {
            complete.set(shape, cell, Number::Int(depth + below));
        }
        let root = first + node;
        let swapped: Vec<usize> =
            (root + 1..cells.end).chain([root]).chain(cells.start..root).collect();
        let mirrored: Vec<usize> = cells.clone().rev().collect();
        // In a search tree the values have to stay where they are.
        let moves = [&swapped, &mirrored]
            .into_iter()
            .flat_map(|order| [vec![shape, var], vec![shape]].map(|moved| (order, moved)));
        let moved = moves.map(|(order, moved)| {
            let mut draft = Draft::new(&case);
            for (cell, &from) in cells.clone().zip(order) {
                moved.iter().for_each(|&var| draft.set(var, cell, case.value(var, from)));
            }
            draft
        });
        for draft in std::iter::once(complete).chain(moved) {
            if shrinker.attempt(&draft)? {
                return Some(true);
            }
        }
    }
    Some(false)
}
