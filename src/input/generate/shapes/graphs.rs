//! Trees and graphs, on the vertices `0..count`.

use std::cmp::Ordering;

use foldhash::{HashSet, HashSetExt};

use super::motifs::Motif;
use crate::input::description::Set;
use crate::input::generate::Entropy;

/// What the edges must satisfy.
#[derive(Clone, Copy, Default)]
pub struct Demands {
    pub connected: bool,
    pub acyclic: bool,
    pub no_loops: bool,
    /// No edge twice in one direction.
    pub no_repeats: bool,
    /// No edge twice in either direction.
    pub simple: bool,
    /// How an edge's start compares with its end.
    pub order: Option<Ordering>,
}

/// The parent of a vertex, which is below it. The last two arguments are the vertex and a parameter of the tree.
type TreeShape = fn(&mut Entropy, usize, usize) -> usize;

const TREES: [TreeShape; 9] = [
    |entropy, vertex, _| entropy.below(vertex),
    // Paths, twice: they are the deepest.
    |_, vertex, _| vertex - 1,
    |_, vertex, _| vertex - 1,
    // A star, and a binary tree.
    |_, _, _| 0,
    |_, vertex, _| (vertex - 1) / 2,
    // A caterpillar, a broom and a spider.
    |entropy, vertex, spine| if vertex <= spine { vertex - 1 } else { entropy.below(spine) },
    |_, vertex, handle| (vertex - 1).min(handle),
    |_, vertex, legs| vertex.saturating_sub(legs),
    // Deep, with short branches.
    |entropy, vertex, _| vertex - 1 - entropy.below(vertex.min(4)),
];

/// An edge besides the tree. The last two arguments are the count of vertices and the edge's number.
type EdgeShape = fn(&mut Entropy, usize, usize) -> (usize, usize);

const EDGES: [EdgeShape; 7] = [
    any_edge,
    any_edge,
    // Between near vertices, which keeps a path long and gives it many routes.
    |entropy, count, _| {
        Some(entropy.below(count))
            .map(|from| (from, (from + entropy.between(1, 3)) % count))
            .unwrap_or_default()
    },
    |_, count, edge| (edge % count, (edge % count + 2 + edge / count) % count),
    // From a hub.
    |entropy, count, _| (0, entropy.below(count)),
    // Between odd and even vertices.
    |entropy, count, _| (entropy.below(count) & !1, (entropy.below(count) | 1).min(count - 1)),
    // A clique that grows.
    |_, count, edge| {
        let to = (1 + 8 * edge).isqrt().div_ceil(2);
        ((edge - to * (to - 1) / 2) % count, to % count)
    },
];

fn any_edge(entropy: &mut Entropy, count: usize, _: usize) -> (usize, usize) {
    (entropy.below(count), entropy.below(count))
}

/// The edges `(parent, child)` of a tree, by rising child.
pub fn tree(entropy: &mut Entropy, vertices: usize, shaped: bool) -> Vec<(usize, usize)> {
    let shape = if shaped { entropy.pick(&TREES) } else { TREES[0] };
    let parameter = if entropy.one_in(2) { entropy.some(vertices) } else { vertices.div_ceil(2) };
    entropy.bulk(vertices, |entropy| {
        (1..vertices).map(|vertex| (shape(entropy, vertex, parameter), vertex)).collect()
    })
}

/// Different names in `0..names` for `count` vertices: in order, backwards or at random.
pub fn names(entropy: &mut Entropy, count: usize, names: u64, shaped: bool) -> Vec<u64> {
    let (style, stride) = (if shaped { entropy.below(4) } else { 3 }, names / count.max(1) as u64);
    let in_order = 0..count as u64;
    match style {
        0 => in_order.collect(),
        1 => in_order.map(|vertex| names - 1 - vertex).collect(),
        _ => entropy.bulk(count, |entropy| {
            let mut names: Vec<u64> =
                in_order.map(|vertex| vertex * stride + entropy.up_to(stride - 1)).collect();
            // Half of the shuffles keep the first vertex, where searches tend to start.
            entropy.shuffle(&mut names[usize::from(style == 2).min(count)..]);
            names
        }),
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: (usize, usize),
    /// If the shape has a use for one.
    pub weight: Option<i64>,
}

impl From<(usize, usize)> for Edge {
    fn from(ends: (usize, usize)) -> Self {
        Self { ends, weight: None }
    }
}

/// What a graph should be like, besides its demands.
pub struct Wishes {
    pub shaped: bool,
    /// There must be a path from the one to the other.
    pub route: Option<(u64, u64)>,
    /// Vertices that the programs probably start from or look for.
    pub landmarks: Vec<u64>,
    pub weights: Option<Set>,
}

/// `count` edges between names in `0..vertices`. `None` if the demands leave no room for that many.
pub fn graph(
    entropy: &mut Entropy,
    vertices: u64,
    count: usize,
    demands: Demands,
    wishes: &Wishes,
) -> Option<Vec<Edge>> {
    let used =
        if demands.connected { vertices } else { vertices.min(2 * count as u64 + 2) } as usize;
    if used == 0 || (demands.connected && count + 1 < used) {
        return (count == 0).then(Vec::new);
    }
    let shaped = wishes.shaped;
    let odds = if wishes.weights.is_some() { 2 } else { 6 };
    let motif = (shaped && entropy.below(odds) == 1).then(|| Motif::draw(entropy));
    let likely_route = match wishes.landmarks[..] {
        [] => (0, vertices - 1),
        [from] => (from, if from == 0 { vertices - 1 } else { 0 }),
        [from, to, ..] => (from, to),
    };
    let takes_it = motif.is_some() || (shaped && !wishes.landmarks.is_empty() && entropy.one_in(2));
    let route = wishes.route.or(takes_it.then_some(likely_route));
    let route = route.filter(|(from, to)| from != to && count > 0 && from.max(to) < &vertices);

    let weights = wishes.weights.clone().unwrap_or(Set::range(1, 1));
    let repeated = entropy
        .bulk(count, |entropy| motif?.lay_out(entropy, (used, count), demands.connected, &weights));
    let has_motif = repeated.is_some();
    let (mut edges, goal) = match repeated {
        Some((edges, vertices)) => (edges, vertices - 1),
        None => backbone(entropy, (used, count), demands, route.is_some(), shaped),
    };
    let shape = match shaped {
        true if has_motif => backwards,
        true => entropy.pick(&EDGES),
        false => any_edge,
    };
    entropy.bulk(count, |entropy| add_edges(entropy, &mut edges, used, count, demands, shape))?;

    let mut names = names(entropy, used, vertices, shaped);
    for (vertex, name) in route.into_iter().flat_map(|(from, to)| [(0, from), (goal, to)]) {
        match names.iter().position(|&other| other == name) {
            Some(holder) => names.swap(holder, vertex),
            None => names[vertex] = name,
        }
    }
    match if shaped { entropy.below(if has_motif { 3 } else { 4 }) } else { 3 } {
        0 => {}
        1 => edges.reverse(),
        _ => entropy.bulk(count, |entropy| entropy.shuffle(&mut edges)),
    }
    for edge in &mut edges {
        let (from, to) = (names[edge.ends.0] as usize, names[edge.ends.1] as usize);
        edge.ends = if demands.order == Some(to.cmp(&from)) { (to, from) } else { (from, to) };
    }
    Some(edges)
}

/// A tree or a forest on some of the vertices, and the last vertex in it.
fn backbone(
    entropy: &mut Entropy,
    (vertices, count): (usize, usize),
    demands: Demands,
    has_route: bool,
    shaped: bool,
) -> (Vec<Edge>, usize) {
    let most = (vertices - 1).min(count);
    let some = entropy.between(usize::from(has_route), most);
    let in_tree = if demands.connected || (shaped && entropy.one_in(2)) {
        most
    } else if shaped || has_route {
        some
    } else {
        0
    };
    let mut edges = tree(entropy, in_tree + 1, shaped);
    if !demands.acyclic && !has_route {
        let odds = if shaped { entropy.pick(&[1, 2, 2, usize::MAX]) } else { 2 };
        entropy.bulk(count, |entropy| {
            edges.iter_mut().for_each(|edge| {
                *edge = if entropy.one_in(odds) { (edge.1, edge.0) } else { *edge }
            })
        });
    }
    if !demands.connected && !has_route && shaped && entropy.one_in(3) {
        // Several components.
        let odds = 1 + entropy.some(in_tree);
        entropy.bulk(count, |entropy| edges.retain(|_| !entropy.one_in(odds)));
    }
    (edges.into_iter().map(Edge::from).collect(), in_tree)
}

/// An edge that opens no new route.
fn backwards(entropy: &mut Entropy, count: usize, edge: usize) -> (usize, usize) {
    let (from, to) = any_edge(entropy, count, edge);
    (from.max(to), from.min(to))
}

fn add_edges(
    entropy: &mut Entropy,
    edges: &mut Vec<Edge>,
    vertices: usize,
    count: usize,
    demands: Demands,
    shape: EdgeShape,
) -> Option<()> {
    if edges.len() == count && edges.iter().all(|edge| edge.weight.is_none()) {
        return Some(());
    }
    let undirected = demands.simple || demands.acyclic || demands.order.is_some();
    let key = |(from, to): (usize, usize)| {
        if undirected { from.min(to) * vertices + from.max(to) } else { from * vertices + to }
    };
    let mut seen = HashSet::with_capacity(if demands.no_repeats { count } else { 0 });
    let mut accepts = |edge: (usize, usize)| {
        !(demands.no_loops && edge.0 == edge.1) && (!demands.no_repeats || seen.insert(key(edge)))
    };
    edges.retain(|edge| (!demands.acyclic || edge.ends.0 < edge.ends.1) && accepts(edge.ends));
    let forwards = |(from, to): (usize, usize)| {
        Edge::from(if demands.acyclic { (from.min(to), from.max(to)) } else { (from, to) })
    };

    let missing = count - edges.len();
    edges.extend(
        (0..missing)
            .map(|edge| shape(entropy, vertices, edge))
            .filter(|&edge| accepts(edge))
            .map(forwards),
    );
    if demands.no_repeats && vertices * vertices <= 8 * count {
        // So dense that drawing at random would mostly hit edges that are taken.
        let mut all: Vec<_> =
            (0..vertices * vertices).map(|pair| (pair / vertices, pair % vertices)).collect();
        entropy.shuffle(&mut all);
        edges.extend(
            all.into_iter().filter(|&edge| accepts(edge)).map(forwards).take(count - edges.len()),
        );
    } else {
        let drawn = (0..64 + 8 * missing).map(|edge| any_edge(entropy, vertices, edge));
        edges.extend(drawn.filter(|&edge| accepts(edge)).map(forwards).take(count - edges.len()));
    }
    (edges.len() == count).then_some(())
}
