//! The graph algorithms that checking, generating and shrinking share.

use foldhash::{HashMap, HashMapExt};

/// Disjoint sets of vertices.
pub struct Components {
    parent: Vec<u32>,
    pub count: usize,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self { parent: (0..vertices as u32).collect(), count: vertices }
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parent[vertex] as usize != vertex {
            self.parent[vertex] = self.parent[self.parent[vertex] as usize];
            vertex = self.parent[vertex] as usize;
        }
        vertex
    }

    /// Whether the two were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.parent[a.max(b)] = a.min(b) as u32;
        self.count -= usize::from(a != b);
        a != b
    }
}

/// A directed graph on the vertices `0..len`.
pub struct Graph {
    /// Where each vertex's successors start in `targets`, then where the last ones end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    pub fn new(vertices: usize, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let mut starts = vec![0; vertices + 1];
        edges.clone().for_each(|(from, _)| starts[from] += 1);
        for vertex in 1..=vertices {
            starts[vertex] += starts[vertex - 1];
        }
        let mut targets = vec![0; starts[vertices] as usize];
        for (from, to) in edges {
            starts[from] -= 1;
            targets[starts[from] as usize] = to as u32;
        }
        Self { starts, targets }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn successors(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
            .iter()
            .map(|&to| to as usize)
    }

    pub fn is_acyclic(&self) -> bool {
        let mut waiting = vec![0u32; self.len()];
        self.targets.iter().for_each(|&to| waiting[to as usize] += 1);
        let mut ready: Vec<usize> =
            (0..self.len()).filter(|&vertex| waiting[vertex] == 0).collect();
        while let Some(vertex) = ready.pop() {
            for to in self.successors(vertex) {
                waiting[to] -= 1;
                ready.extend((waiting[to] == 0).then_some(to));
            }
        }
        waiting.iter().all(|&count| count == 0)
    }
}

/// Breadth-first search: every vertex reached, nearest first, with the one that it was reached from.
/// A source is reached from itself.
pub fn spread<I: Iterator<Item = usize>>(
    vertices: usize,
    sources: impl IntoIterator<Item = usize>,
    successors: impl Fn(usize) -> I,
) -> Vec<(usize, usize)> {
    let mut seen = vec![false; vertices];
    let mut reached: Vec<_> = sources.into_iter().map(|source| (source, source)).collect();
    reached.iter().for_each(|&(source, _)| seen[source] = true);
    let mut next = 0;
    while let Some(&(from, _)) = reached.get(next) {
        reached.extend(
            successors(from)
                .filter(|&to| !std::mem::replace(&mut seen[to], true))
                .map(|to| (to, from)),
        );
        next += 1;
    }
    reached
}

/// Renames vertices to `0..count`, with `count` at most a few times the number of labels.
pub fn compact(labels: &[i64]) -> (usize, Vec<usize>) {
    let (Some(&least), Some(&greatest)) = (labels.iter().min(), labels.iter().max()) else {
        return (0, Vec::new());
    };
    if greatest.abs_diff(least) <= 2 * labels.len() as u64 {
        return (
            greatest.abs_diff(least) as usize + 1,
            labels.iter().map(|label| label.abs_diff(least) as usize).collect(),
        );
    }
    let mut names = HashMap::new();
    let mut name = |label| {
        let fresh = names.len();
        *names.entry(label).or_insert(fresh)
    };
    let renamed = labels.iter().map(&mut name).collect();
    (names.len(), renamed)
}
