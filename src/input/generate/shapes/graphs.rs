//! Trees and graphs, on the vertices `0..count`.

use std::cmp::Ordering;

use foldhash::{HashSet, HashSetExt};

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

/// `count` edges between names in `0..vertices`, with a path along `route` if there is one.
/// `None` if the demands leave no room for that many.
pub fn graph(
    entropy: &mut Entropy,
    vertices: u64,
    count: usize,
    demands: Demands,
    route: Option<(u64, u64)>,
    shaped: bool,
) -> Option<Vec<(u64, u64)>> {
    let used =
        if demands.connected { vertices } else { vertices.min(2 * count as u64 + 2) } as usize;
    if used == 0 || (demands.connected && count + 1 < used) {
        return (count == 0).then(Vec::new);
    }
    let route = route.filter(|(from, to)| from != to && count > 0 && from.max(to) < &vertices);
    let most = (used - 1).min(count);
    let some = entropy.between(usize::from(route.is_some()), most);
    let in_tree = if demands.connected || (shaped && entropy.one_in(2)) {
        most
    } else if shaped || route.is_some() {
        some
    } else {
        0
    };
    let mut edges = tree(entropy, in_tree + 1, shaped);
    if !demands.acyclic && route.is_none() {
        let odds = if shaped { entropy.pick(&[1, 2, 2, usize::MAX]) } else { 2 };
        entropy.bulk(count, |entropy| {
            edges.iter_mut().for_each(|edge| {
                *edge = if entropy.one_in(odds) { (edge.1, edge.0) } else { *edge }
            })
        });
    }
    if !demands.connected && route.is_none() && shaped && entropy.one_in(3) {
        // Several components.
        let odds = 1 + entropy.some(in_tree);
        entropy.bulk(count, |entropy| edges.retain(|_| !entropy.one_in(odds)));
    }
    let shape = if shaped { entropy.pick(&EDGES) } else { any_edge };
    entropy.bulk(count, |entropy| add_edges(entropy, &mut edges, used, count, demands, shape))?;

    let mut names = names(entropy, used, vertices, shaped);
    for (vertex, name) in route.into_iter().flat_map(|(from, to)| [(0, from), (in_tree, to)]) {
        match names.iter().position(|&other| other == name) {
            Some(holder) => names.swap(holder, vertex),
            None => names[vertex] = name,
        }
    }
    match if shaped { entropy.below(4) } else { 3 } {
        0 => {}
        1 => edges.reverse(),
        _ => entropy.bulk(count, |entropy| entropy.shuffle(&mut edges)),
    }
    let in_order = |(from, to): (u64, u64)| {
        if demands.order == Some(to.cmp(&from)) { (to, from) } else { (from, to) }
    };
    Some(edges.into_iter().map(|(from, to)| in_order((names[from], names[to]))).collect())
}

fn add_edges(
    entropy: &mut Entropy,
    edges: &mut Vec<(usize, usize)>,
    vertices: usize,
    count: usize,
    demands: Demands,
    shape: EdgeShape,
) -> Option<()> {
    if edges.len() == count {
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
    edges.retain(|&edge| accepts(edge));
    let forwards = |(from, to): (usize, usize)| {
        if demands.acyclic { (from.min(to), from.max(to)) } else { (from, to) }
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
