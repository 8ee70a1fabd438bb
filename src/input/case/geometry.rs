//! What the predicates on points mean. All arithmetic is exact.

use std::cmp::Ordering;

use foldhash::HashSet;

pub type Point = (i64, i64);

/// Within this, a cross product of two differences fits an `i128`.
pub const FARTHEST: u64 = 4_000_000_000_000_000_000;

/// Every pair of them has to be looked at.
pub const MOST_NONCOLLINEAR: usize = 5000;

/// `Greater` if `c` lies to the left of the way from `a` to `b`.
pub fn turn(a: Point, b: Point, c: Point) -> Ordering {
    let product = |x: i64, y: i64| i128::from(x) * i128::from(y);
    product(b.0 - a.0, c.1 - a.1).cmp(&product(b.1 - a.1, c.0 - a.0))
}

/// The first point that repeats an earlier one, or lies on a line with two of them.
pub fn first_collinear(points: &[Point]) -> Option<usize> {
    let mut others = Vec::new();
    (0..points.len()).find(|&index| {
        let own = points[index];
        others.clear();
        // Mirrored into one half of the plane, so that opposite directions are equal.
        others.extend(points[..index].iter().map(|other| {
            (other.0 - own.0, other.1 - own.1).max((own.0 - other.0, own.1 - other.1))
        }));
        others.contains(&(0, 0)) || {
            others.sort_unstable_by(|&a, &b| turn((0, 0), a, b));
            others.windows(2).any(|pair| turn((0, 0), pair[0], pair[1]).is_eq())
        }
    })
}

fn neighbours(points: &[Point], index: usize) -> [Point; 2] {
    [points.len() - 1, 1].map(|step| points[(index + step) % points.len()])
}

fn turn_at(points: &[Point], index: usize) -> Ordering {
    let [before, after] = neighbours(points, index);
    turn(before, points[index], after)
}

/// `Greater` for a simple polygon that runs counterclockwise, and `None` if it is not simple.
pub fn orientation(points: &[Point]) -> Option<Ordering> {
    let corner = (0..points.len()).min_by_key(|&index| points[index])?;
    is_simple(points).then(|| turn_at(points, corner))
}

/// Whether it is a simple polygon with every angle below 180 degrees.
pub fn is_convex(points: &[Point]) -> bool {
    orientation(points).is_some_and(|way| (0..points.len()).all(|at| turn_at(points, at) == way))
}

/// Sweeps from left to right. Edges that cross are neighbours in the sweep before they do.
fn is_simple(points: &[Point]) -> bool {
    if points.len() < 3 || points.iter().collect::<HashSet<_>>().len() < points.len() {
        return false;
    }
    let separates = |(a, b): (Point, Point), (c, d): (Point, Point)| {
        turn(a, b, c).is_ne() && turn(a, b, c) == turn(a, b, d).reverse()
    };
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_unstable_by_key(|&index| points[index]);
    // From the lowest to the highest, each from its left end to its right.
    let mut edges: Vec<(Point, Point)> = Vec::new();
    order.into_iter().all(|index| {
        let point = points[index];
        let mut ahead = neighbours(points, index).to_vec();
        ahead.retain(|&other| other > point);
        ahead.sort_unstable_by(|&a, &b| turn(point, b, a));
        let below = edges.partition_point(|&(a, b)| turn(a, b, point).is_gt());
        let through =
            edges[below..].iter().take_while(|&&(a, b)| turn(a, b, point).is_eq()).count();
        let folds = matches!(ahead[..], [a, b] if turn(point, a, b).is_eq());
        if folds || through + ahead.len() != 2 {
            return false;
        }
        edges.splice(below..below + through, ahead.iter().map(|&other| (point, other)));
        let near = &edges[below.saturating_sub(1)..edges.len().min(below + ahead.len() + 1)];
        !near.windows(2).any(|two| separates(two[0], two[1]) && separates(two[1], two[0]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::generate::Entropy;

    /// Compares every edge with every other.
    fn is_simple_by_pairs(points: &[Point]) -> bool {
        let edge = |index: usize| (points[index], points[(index + 1) % points.len()]);
        let holds =
            |(a, b): (Point, Point), c| turn(a, b, c).is_eq() && a.min(b) <= c && c <= a.max(b);
        (0..points.len()).all(|i| {
            (0..points.len()).all(|j| {
                let ((a, b), (c, d)) = (edge(i), edge(j));
                let is_own_end = j == i || j == (i + 1) % points.len();
                let sides = [turn(a, b, c), turn(a, b, d), turn(c, d, a), turn(c, d, b)];
                let cross = sides.iter().all(|side| side.is_ne())
                    && sides[0] != sides[1]
                    && sides[2] != sides[3];
                !cross && (is_own_end || !holds((a, b), c))
            })
        })
    }

    #[test]
    fn the_sweep_agrees_with_comparing_every_pair() {
        let (entropy, mut simple) = (&mut Entropy::seeded(1), 0);
        for _ in 0..40_000 {
            let count = entropy.between(3, 7);
            let mut point = |_| (entropy.below(5) as i64, entropy.below(5) as i64);
            let points: Vec<Point> = (0..count).map(&mut point).collect();
            assert_eq!(is_simple(&points), is_simple_by_pairs(&points), "{points:?}");
            simple += usize::from(is_simple(&points));
        }
        assert!(simple > 5000);
    }
}
