//! Drops vertices from a list of edges, so that a tree stays a tree and a connected graph connected.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use super::document::{Document, TextDraft};

/// Lines that each start with two vertices.
#[derive(Clone, PartialEq)]
pub struct Edges {
    pub lines: Range<usize>,
    /// The token that says how many there are. A tree has none.
    pub count: Option<usize>,
    /// The number of the first vertex, 0 or 1.
    base: usize,
    /// Counted from 0.
    ends: Vec<[usize; 2]>,
}

impl Edges {
    /// Reads `lines` as edges among so many vertices, if they can be.
    pub fn read(
        document: &Document,
        lines: Range<usize>,
        count: Option<usize>,
        vertices: usize,
    ) -> Option<Self> {
        let read = |line: &Range<usize>| {
            let mut ends = line.clone().map(|token| document.size(token));
            Some([ends.next()??, ends.next()??]).filter(|ends| ends[0].max(ends[1]) <= vertices)
        };
        let ends: Vec<_> = document.lines[lines.clone()].iter().map(read).collect::<Option<_>>()?;
        let base = usize::from(!ends.as_flattened().contains(&0));
        let ends: Vec<_> = ends.iter().map(|ends| ends.map(|end| end - base)).collect();
        (!ends.as_flattened().contains(&vertices)).then_some(Self { lines, count, base, ends })
    }

    /// Merges each dropped vertex into the nearest kept one, and renumbers those.
    pub fn contract(&self, draft: &mut TextDraft, vertices: usize, kept: &[usize]) {
        let owners = self.owners(vertices, kept);
        let is_ascending = self.ends.iter().all(|[from, to]| from < to);
        let is_intact = |ends: &[usize; 2]| ends.iter().all(|end| kept.binary_search(end).is_ok());
        let unordered = |[from, to]: [usize; 2]| [from.min(to), from.max(to)];
        let moved = |[from, to]: [usize; 2]| Some([owners[from]?, owners[to]?]);

        let intact = self.ends.iter().filter(|ends| is_intact(ends));
        let mut joined: HashSet<_> =
            intact.filter_map(|&ends| moved(ends)).map(unordered).collect();
        let mut left = 0;
        for (line, ends) in self.lines.clone().zip(&self.ends) {
            // Merging adds no loop and no parallel edge, since most validators allow neither.
            let new = moved(*ends).filter(|&new| {
                is_intact(ends) || new[0] != new[1] && joined.insert(unordered(new))
            });
            let Some(new) = new else {
                draft.dropped_lines[line] = true;
                continue;
            };
            let new = if is_ascending { unordered(new) } else { new };
            for (token, end) in draft.document.lines[line].clone().zip(new) {
                draft.set(token, end + self.base);
            }
            left += 1;
        }
        if let Some(count) = self.count {
            draft.set(count, left);
        }
    }

    /// For each vertex, the position in `kept` of the nearest kept vertex. The vertices of one
    /// owner are connected, which is why merging them keeps a tree a tree.
    fn owners(&self, vertices: usize, kept: &[usize]) -> Vec<Option<usize>> {
        let mut neighbours = vec![Vec::new(); vertices];
        for &[from, to] in &self.ends {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        let mut owners = vec![None; vertices];
        for (position, &vertex) in kept.iter().enumerate() {
            owners[vertex] = Some(position);
        }
        let mut queue: VecDeque<_> = kept.iter().copied().collect();
        while let Some(vertex) = queue.pop_front() {
            for &next in &neighbours[vertex] {
                if owners[next].is_none() {
                    owners[next] = owners[vertex];
                    queue.push_back(next);
                }
            }
        }
        owners
    }
}
