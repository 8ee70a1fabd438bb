//! The shapes of binary trees, as the depth of each node from left to right.

use crate::input::case::tree::{grow, left_in_complete};
use crate::input::case::{Case, group};
use crate::input::generate::Entropy;

/// How many nodes of a subtree lie left of its root, given its size and its depth.
type Split = fn(&mut Entropy, usize, i64) -> usize;

const SPLITS: [Split; 11] = [
    anywhere,
    anywhere,
    // Paths: to the left, to the right, zigzag and at random.
    |_, len, _| len - 1,
    |_, _, _| 0,
    |_, len, depth| if depth % 2 == 0 { 0 } else { len - 1 },
    |entropy, len, _| entropy.pick(&[0, len - 1]),
    // Complete, and balanced.
    |_, len, _| left_in_complete(len),
    |entropy, len, _| (len - entropy.below(2)) / 2,
    // No node has only one child, if the size is odd.
    |entropy, len, _| (2 * entropy.below(len / 2) + 1).min(len - 1),
    // Deep, with short branches or with some of every size.
    |entropy, len, _| {
        let branch = entropy.below(len.min(4));
        entropy.pick(&[branch, len - 1 - branch])
    },
    |entropy, len, _| {
        let branch = entropy.any_scale(len as u64 - 1) as usize;
        entropy.pick(&[branch, len - 1 - branch])
    },
];

fn anywhere(entropy: &mut Entropy, len: usize, _: i64) -> usize {
    entropy.below(len)
}

/// Gives every tree of a case a shape. No condition can speak of one, so this comes last.
pub fn shape_all(entropy: &mut Entropy, case: &mut Case, shaped: bool) {
    let mut latest = Vec::new();
    for (var, shape) in case.trees().collect::<Vec<_>>() {
        let (rows, mut depths) = (&case.columns[var].rows, Vec::new());
        for len in (0..rows.len()).map(|row| group(rows, row).len()) {
            // Two trees are often compared.
            if !(shaped && latest.len() == len && entropy.one_in(2)) {
                latest = tree(entropy, len, shaped);
            }
            depths.extend(&latest);
        }
        case.columns[shape].cells = depths;
    }
}

fn tree(entropy: &mut Entropy, len: usize, shaped: bool) -> Vec<i64> {
    let split = if shaped { entropy.pick(&SPLITS) } else { anywhere };
    let is_mirrored = shaped && entropy.one_in(6);
    let drawn = if is_mirrored { len / 2 } else { len };
    let depths = entropy.bulk(len, |entropy| grow(drawn, |len, depth| split(entropy, len, depth)));
    if !is_mirrored {
        return depths;
    }
    let side = depths.iter().map(|depth| depth + 1);
    side.clone().chain([0]).chain(side.rev()).take(len).collect()
}
