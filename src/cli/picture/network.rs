//! Walks a graph, to find out whether it is a forest and which part of it to draw.

use super::Edge;

/// A vertex as a depth-first walk reaches it.
pub struct Visit {
    pub vertex: usize,
    pub depth: usize,
    /// The edge that led here. A root has none.
    pub edge: Option<usize>,
    /// Whether no later child of its parent follows.
    pub is_last: bool,
}

pub struct Network<'a> {
    pub vertices: &'a [String],
    pub edges: &'a [Edge],
    pub directed: bool,
    /// The edges at each vertex, whichever way they point.
    pub incident: Vec<Vec<usize>>,
    /// Every vertex once, each after the one that it was reached from.
    pub walk: Vec<Visit>,
}

impl Edge {
    pub(super) fn other_end(&self, vertex: usize) -> usize {
        if vertex == self.from { self.to } else { self.from }
    }
}

impl<'a> Network<'a> {
    pub fn new(vertices: &'a [String], edges: &'a [Edge], directed: bool) -> Self {
        let mut incident = vec![Vec::new(); vertices.len()];
        for (index, edge) in edges.iter().enumerate() {
            incident[edge.from].push(index);
            if edge.to != edge.from {
                incident[edge.to].push(index);
            }
        }
        let mut network = Self { vertices, edges, directed, incident, walk: Vec::new() };
        network.walk = network.walk_from(network.roots());
        network
    }

    /// Whether it has no cycle, even with directions ignored.
    pub fn is_forest(&self) -> bool {
        self.walk.iter().filter(|visit| visit.edge.is_some()).count() == self.edges.len()
    }

    /// Says how much is drawn, unless it is everything.
    pub fn part_note(&self, vertices: usize, edges: usize) -> Option<String> {
        let (all_vertices, all_edges) = (self.vertices.len(), self.edges.len());
        (vertices < all_vertices || edges < all_edges).then(|| {
            format!("({vertices} of {all_vertices} vertices, {edges} of {all_edges} edges)")
        })
    }

    /// Every vertex, the best roots first: those that edges only leave, or only enter if the edges
    /// point from child to parent. Vertices without edges are the least worth drawing.
    fn roots(&self) -> Vec<usize> {
        let count = |vertex: usize, end: fn(&Edge) -> usize| {
            self.incident[vertex].iter().filter(|&&edge| end(&self.edges[edge]) == vertex).count()
        };
        let mut roots: Vec<_> = (0..self.vertices.len()).collect();
        let points_down = roots.iter().all(|&vertex| count(vertex, |edge| edge.to) <= 1);
        let child: fn(&Edge) -> usize = if points_down { |edge| edge.to } else { |edge| edge.from };
        roots.sort_by_cached_key(|&vertex| {
            (self.incident[vertex].is_empty(), self.directed && count(vertex, child) > 0)
        });
        roots
    }

    fn walk_from(&self, roots: Vec<usize>) -> Vec<Visit> {
        let mut is_reached = vec![false; self.vertices.len()];
        let mut walk = Vec::new();
        for root in roots {
            if std::mem::replace(&mut is_reached[root], true) {
                continue;
            }
            let mut open = vec![Visit { vertex: root, depth: 0, edge: None, is_last: true }];
            while let Some(visit) = open.pop() {
                let mut is_last = true;
                for &edge in self.incident[visit.vertex].iter().rev() {
                    let vertex = self.edges[edge].other_end(visit.vertex);
                    if !std::mem::replace(&mut is_reached[vertex], true) {
                        let depth = visit.depth + 1;
                        open.push(Visit { vertex, depth, edge: Some(edge), is_last });
                        is_last = false;
                    }
                }
                walk.push(visit);
            }
        }
        walk
    }
}
