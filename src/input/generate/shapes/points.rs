//! Points in a box: in general position, as a simple polygon, or as a convex one.

use foldhash::HashSet;

use super::{lists, numbers};
use crate::input::case::geometry::{Point, first_collinear, turn};
use crate::input::description::{Number, Set};
use crate::input::generate::Entropy;

#[derive(Clone, Copy, Default)]
pub struct PointDemands {
    pub noncollinear: bool,
    pub polygon: bool,
    pub convex: bool,
    /// `None` for either way round.
    pub clockwise: Option<bool>,
}

/// So many points are quick to check one by one.
const FEW: usize = 12;

pub fn points(
    entropy: &mut Entropy,
    sides: &[Set; 2],
    count: usize,
    demands: PointDemands,
    shaped: bool,
) -> Option<Vec<Point>> {
    let draw = |entropy: &mut Entropy, sides: &[Set; 2]| match demands {
        PointDemands { convex: true, .. } => convex(entropy, sides, count),
        PointDemands { noncollinear: true, .. } if count > FEW => parabola(entropy, sides, count),
        _ => scattered(entropy, sides, count, demands.noncollinear),
    };
    // Parallel edges and equal distances come up only where the points are close.
    let close = (shaped && entropy.one_in(2))
        .then(|| sides.each_ref().map(|side| lists::window(entropy, side, 2 * count)));
    let mut points =
        close.and_then(|close| draw(entropy, &close)).or_else(|| draw(entropy, sides))?;
    if !demands.polygon {
        entropy.shuffle(&mut points);
        return Some(points);
    }
    around_the_corner(&mut points);
    if demands.clockwise.unwrap_or_else(|| entropy.one_in(2)) {
        points.reverse();
    }
    points.rotate_left(entropy.below(count));
    Some(points)
}

fn scattered(
    entropy: &mut Entropy,
    [x, y]: &[Set; 2],
    count: usize,
    noncollinear: bool,
) -> Option<Vec<Point>> {
    let (mut points, mut seen) = (Vec::with_capacity(count), HashSet::default());
    let mut tries = 0..64 + 16 * count;
    while points.len() < count {
        tries.next()?;
        let point = (numbers::uniform(entropy, x), numbers::uniform(entropy, y));
        points.extend(seen.insert(point).then_some(point));
        if noncollinear && first_collinear(&points).is_some() {
            points.pop();
        }
    }
    Some(points)
}

/// A line meets a parabola at most twice, and that stays true modulo a prime.
fn parabola(entropy: &mut Entropy, [x, y]: &[Set; 2], count: usize) -> Option<Vec<Point>> {
    let side = x.size().min(y.size()).min(1 << 62) as i64;
    let prime = Set::range(count as i64, side).primes_from(side, false).next()?;
    let residues = Set::range(0, prime - 1);
    let [a, b, c] =
        [1, 0, 0].map(|least| i128::from(numbers::uniform(entropy, &residues).max(least)));
    let mut places = lists::uniform(entropy, &residues, count);
    crate::input::generate::build::make_distinct(&mut places, &residues);
    let height = |t: i128| ((a * t + b) % i128::from(prime) * t + c) % i128::from(prime);
    Some(places.into_iter().map(|t| (x.low + t, y.low + height(t.into()) as i64)).collect())
}

/// Edges of different directions, in the order of their angles and then once more turned round.
fn convex(entropy: &mut Entropy, sides: &[Set; 2], count: usize) -> Option<Vec<Point>> {
    let fewest = count.div_ceil(2).max(2);
    // More directions than needed, and spare corners, make it irregular. The last try has neither.
    [(count + 1, 4), (count, 1), (fewest, 2), (fewest, 1)].into_iter().find_map(
        |(edges, choice)| {
            let mut directions: Vec<Point> = shortest_directions().take(edges * choice).collect();
            entropy.shuffle(&mut directions);
            directions.truncate(edges);
            directions.sort_unstable_by(|&a, &b| turn((0, 0), b, a));
            let size = |along: fn(&Point) -> i64| {
                directions.iter().map(|edge| along(edge).unsigned_abs()).sum::<u64>().max(1)
            };
            let room = ((sides[0].size() - 1) / size(|edge| edge.0))
                .min((sides[1].size() - 1) / size(|edge| edge.1));
            let stretches = Some(Set::range(1, room as i64)).filter(|set| !set.is_empty())?;
            let is_largest = entropy.one_in(4);
            for edge in &mut directions {
                let stretch =
                    if is_largest { stretches.high } else { numbers::uniform(entropy, &stretches) };
                *edge = (edge.0 * stretch, edge.1 * stretch);
            }
            let back = directions.iter().map(|edge| (-edge.0, -edge.1));
            let corners =
                directions.iter().copied().chain(back).scan((0, 0), |at: &mut Point, edge| {
                    *at = (at.0 + edge.0, at.1 + edge.1);
                    Some(*at)
                });
            let mut corners: Vec<Point> = corners.collect();
            entropy.shuffle(&mut corners);
            corners.truncate(count);
            let mut shift = |side: &Set, along: fn(&Point) -> i64| {
                let (least, most) =
                    (corners.iter().map(along).min()?, corners.iter().map(along).max()?);
                Some(
                    numbers::uniform(entropy, &Set::range(side.low, side.high - (most - least)))
                        - least,
                )
            };
            let (right, up) = (shift(&sides[0], |at| at.0)?, shift(&sides[1], |at| at.1)?);
            Some(corners.into_iter().map(|(x, y)| (x + right, y + up)).collect())
        },
    )
}

/// Every direction of the upper half-plane once, as its shortest vector, by `|x| + |y|`.
fn shortest_directions() -> impl Iterator<Item = Point> {
    let all =
        (1..).flat_map(|length: i64| (1 - length..=length).map(move |x| (x, length - x.abs())));
    all.filter(|&(x, y)| Number::Int(x).gcd(&Number::Int(y)) == Number::Int(1))
}

/// Orders points counterclockwise as seen from the least, which makes a simple polygon of them.
fn around_the_corner(points: &mut [Point]) {
    points.sort_unstable();
    let Some((&mut corner, rest)) = points.split_first_mut() else { return };
    rest.sort_by(|&a, &b| turn(corner, b, a));
    // The points on the last ray are passed on the way back.
    let Some(&last) = rest.last() else { return };
    let on_last_ray = rest.partition_point(|&point| turn(corner, point, last).is_ne());
    rest[on_last_ray..].reverse();
}
