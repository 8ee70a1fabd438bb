//! The shapes of binary trees.
//!
//! A tree's row has its values from left to right, and a hidden variable has the depth of each.
//! *Any* numbers there make a tree: the least is the root, and each side of it is a subtree. So an
//! edit that drops, moves or copies some cells leaves a tree that is much like the old one.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Case, group};
use crate::input::description::VarId;

/// Its nodes are numbered from left to right.
pub struct Shape {
    pub root: Option<usize>,
    /// The left and the right one of each node.
    pub children: Vec<[Option<usize>; 2]>,
}

impl Shape {
    /// Of equal depths, the leftmost is above the others.
    pub fn of(depths: &[i64]) -> Self {
        let mut children = vec![[None; 2]; depths.len()];
        // The path from the root that always goes right.
        let mut spine: Vec<usize> = Vec::new();
        for (node, &depth) in depths.iter().enumerate() {
            while let Some(deeper) = spine.pop_if(|last| depths[*last] > depth) {
                children[node][0] = Some(deeper);
            }
            if let Some(&parent) = spine.last() {
                children[parent][1] = Some(node);
            }
            spine.push(node);
        }
        Self { root: spine.first().copied(), children }
    }

    /// As judges write a tree: with `None` for a missing child, except at the end.
    pub fn level_order(&self) -> Vec<Option<usize>> {
        let mut places = vec![self.root];
        let mut next = 0;
        while let Some(&place) = places.get(next) {
            places.extend(place.into_iter().flat_map(|node| self.children[node]));
            next += 1;
        }
        while places.pop_if(|last| last.is_none()).is_some() {}
        places
    }

    /// From the top down: each node, with its depth and the nodes of its subtree.
    pub fn subtrees(&self) -> impl Iterator<Item = (usize, i64, Range<usize>)> {
        let mut queue =
            VecDeque::from_iter(self.root.map(|root| (root, 0, 0..self.children.len())));
        std::iter::from_fn(move || {
            let (node, depth, nodes) = queue.pop_front()?;
            let [left, right] = self.children[node];
            queue.extend(left.map(|left| (left, depth + 1, nodes.start..node)));
            queue.extend(right.map(|right| (right, depth + 1, node + 1..nodes.end)));
            Some((node, depth, nodes))
        })
    }
}

/// The depths in a tree of `len` nodes. `left` is given the size and the depth of each subtree, and
/// says how many of its nodes lie left of its root.
pub fn grow(len: usize, mut left: impl FnMut(usize, i64) -> usize) -> Vec<i64> {
    let (mut depths, mut open) = (vec![0; len], vec![(0..len, 0)]);
    while let Some((nodes, depth)) = open.pop() {
        if !nodes.is_empty() {
            let root = nodes.start + left(nodes.len(), depth);
            depths[root] = depth;
            open.extend([(root + 1..nodes.end, depth + 1), (nodes.start..root, depth + 1)]);
        }
    }
    depths
}

/// How many nodes lie left of the root when the levels are filled one by one, each from the left.
pub fn left_in_complete(len: usize) -> usize {
    let last_level = 1 << len.ilog2();
    (len - last_level / 2).min(last_level - 1)
}

impl Case {
    /// Each variable whose rows are trees, with the one that holds their depths.
    pub(crate) fn trees(&self) -> impl Iterator<Item = (VarId, VarId)> {
        let variables = self.syntax().variables.iter().enumerate();
        variables.filter_map(|(var, variable)| Some((var, variable.shape?)))
    }

    /// The depths in one row of `var`; none unless it is a tree.
    pub(crate) fn depths(&self, var: VarId, row: usize) -> &[i64] {
        let shape = self.syntax().variables[var].shape;
        shape.map_or(&[], |shape| &self.columns[shape].cells[group(&self.columns[var].rows, row)])
    }

    /// Gives the latest row of `var` its depths, if it is a tree.
    pub(crate) fn shape_latest(&mut self, var: VarId, depths: impl IntoIterator<Item = i64>) {
        let Some(shape) = self.syntax().variables[var].shape else { return };
        let rows = &self.columns[var].rows;
        let start = group(rows, rows.len() - 1).start;
        // Rows before it may have been taken back, or left out by their alternative.
        self.columns[shape].cells.resize(start, 0);
        self.columns[shape].cells.extend(depths);
    }

    /// Puts the true depths in place of any numbers, so that equal trees are stored alike.
    pub(super) fn settle_shapes(&mut self) {
        for (var, shape) in self.trees().collect::<Vec<_>>() {
            let mut depths = std::mem::take(&mut self.columns[shape].cells);
            let column = &self.columns[var];
            depths.resize(column.cells.len(), 0);
            for row in 0..column.rows.len() {
                let depths = &mut depths[group(&column.rows, row)];
                Shape::of(depths).subtrees().for_each(|(node, depth, _)| depths[node] = depth);
            }
            self.columns[shape].cells = depths;
        }
    }
}
