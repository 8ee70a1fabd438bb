//! Finds a place in the plane for each vertex. Neighbours end up about one unit apart.

use super::network::Visit;

pub type Point = [f64; 2];

/// Places a forest in layers: leaves side by side, and each parent over its children.
pub fn layered(walk: &[Visit]) -> Vec<Point> {
    const LEAF_GAP: f64 = 0.6;
    let mut points = vec![[0.0; 2]; walk.len()];
    let mut next_leaf = 0.0;
    // Going backwards meets all children just before their parent, with none of its siblings'.
    let mut children: Vec<Vec<f64>> = vec![Vec::new(); walk.len() + 1];
    for (point, visit) in points.iter_mut().zip(walk).rev() {
        let x = match std::mem::take(&mut children[visit.depth + 1])[..] {
            [] => {
                next_leaf -= LEAF_GAP;
                next_leaf
            }
            [only] => only,
            [last, .., first] => first.midpoint(last),
        };
        children[visit.depth].push(x);
        *point = [x, 0.8 * visit.depth as f64];
    }
    points
}

/// Places any graph so that distances in the plane follow distances along edges, by stress
/// majorization. The same graph always gets the same places.
pub fn by_stress(vertices: usize, edges: &[[usize; 2]]) -> Vec<Point> {
    const ROUNDS: usize = 200;
    let distances = distances(vertices, edges);
    let mut points = first_guess(&distances);
    for _ in 0..ROUNDS {
        for (vertex, wanted) in distances.iter().enumerate() {
            let [x, y] = points[vertex];
            let (mut sum, mut total) = ([0.0; 2], 0.0);
            for (&[other_x, other_y], &distance) in points.iter().zip(wanted) {
                if distance > 0.0 {
                    // Each other vertex votes for the nearest place at the right distance from it.
                    let stretch = distance / (x - other_x).hypot(y - other_y).max(1e-6);
                    let weight = distance.powi(-2);
                    sum[0] += weight * (other_x + stretch * (x - other_x));
                    sum[1] += weight * (other_y + stretch * (y - other_y));
                    total += weight;
                }
            }
            if total > 0.0 {
                points[vertex] = sum.map(|sum| sum / total);
            }
        }
    }
    spread(points, edges.len())
}

/// The number of edges between each two vertices. Separate components are just further apart
/// than anything else.
fn distances(vertices: usize, edges: &[[usize; 2]]) -> Vec<Vec<f64>> {
    let mut distances = vec![vec![f64::INFINITY; vertices]; vertices];
    for &[from, to] in edges {
        (distances[from][to], distances[to][from]) = (1.0, 1.0);
    }
    for via in 0..vertices {
        distances[via][via] = 0.0;
        let onward = distances[via].clone();
        for row in &mut distances {
            let there = row[via];
            row.iter_mut().zip(&onward).for_each(|(known, rest)| *known = known.min(there + rest));
        }
    }
    let finite = distances.iter().flatten().filter(|distance| distance.is_finite());
    let apart = finite.fold(1.0, |most: f64, &distance| most.max(distance)) + 0.5;
    distances.iter_mut().flatten().for_each(|distance| *distance = distance.min(apart));
    distances
}

/// Measures each vertex against far-apart landmarks. From a random start, grids and rings would
/// often settle with a twist.
fn first_guess(distances: &[Vec<f64>]) -> Vec<Point> {
    /// Parts vertices that the landmarks cannot tell apart, each in a direction of its own.
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let farthest = |from: &[usize]| {
        let gap = |vertex: &usize| from.iter().map(|&to| distances[*vertex][to] as usize).min();
        (0..distances.len()).max_by_key(gap).unwrap_or(0)
    };
    let west = farthest(&[0]);
    let east = farthest(&[west]);
    let north = farthest(&[west, east]);
    let south = farthest(&[west, east, north]);
    let guess = |(vertex, to): (usize, &Vec<f64>)| {
        let (sin, cos) = (vertex as f64 * GOLDEN_ANGLE).sin_cos();
        [(to[west] - to[east] + cos) / 2.0, (to[north] - to[south] + sin) / 2.0]
    };
    distances.iter().enumerate().map(guess).collect()
}

/// Enlarges a crowded drawing, such as that of a dense graph, until everything has room.
fn spread(points: Vec<Point>, edges: usize) -> Vec<Point> {
    const ROOM: f64 = 0.7;
    const MOST_ZOOM: f64 = 4.0;
    let gaps = points.iter().enumerate().flat_map(|(index, [x, y])| {
        points[..index].iter().map(move |[other_x, other_y]| (x - other_x).hypot(y - other_y))
    });
    let density = edges as f64 / points.len() as f64;
    let zoom = (ROOM / gaps.fold(ROOM, f64::min)).max(density.sqrt()).min(MOST_ZOOM);
    points.iter().map(|point| point.map(|at| at * zoom)).collect()
}
