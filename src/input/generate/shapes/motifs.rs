//! Graphs that repeat one small piece, with weights that depend on where the piece stands.
//!
//! A random graph is kind to every search for paths. These are not: they improve one vertex again
//! and again, or double the work with each piece.

use super::graphs::Edge;
use super::numbers;
use crate::input::description::Set;
use crate::input::generate::Entropy;

/// One end of an edge of the piece.
#[derive(Clone, Copy)]
enum End {
    /// A vertex of this piece; from the piece's width on, of the next.
    Own(usize),
    /// Vertices that all pieces share.
    Start,
    Hub,
}

/// How an edge's weight depends on the number of its piece.
#[derive(Clone, Copy)]
enum Law {
    Fixed(i64),
    Low,
    High,
    Uniform,
    Rising,
    /// Twice as fast as `Rising` rises, so that each later route is the better one.
    Falling,
    /// Halves with each piece, starting so many halvings below the top.
    Halving(usize),
    /// The lowest in the first half of the pieces, and then zero.
    Sinking,
}

pub struct Motif {
    width: usize,
    links: Vec<(End, End, Law)>,
    /// The law of an edge from the last piece back to the middle one, if there is such an edge.
    closing: Option<Law>,
    /// Turns a hunt for the lightest path into one for the heaviest.
    is_negated: bool,
}

const FAMILIES: [fn(&mut Entropy) -> Motif; 7] =
    [fan, fan, detours, detours, ladder, lollipop, any];

/// The shared vertices come before those of the pieces.
const SHARED: usize = 2;

fn motif(width: usize, links: Vec<(End, End, Law)>) -> Motif {
    Motif { width, links, closing: None, is_negated: false }
}

/// Ever better routes lead to one vertex, which has many edges of its own.
fn fan(entropy: &mut Entropy) -> Motif {
    let way_in = match entropy.one_in(2) {
        true => (End::Start, End::Own(0), Law::Rising),
        false => (End::Own(0), End::Own(2), Law::Fixed(1)),
    };
    let out = entropy.pick(&[Law::High, Law::Uniform, Law::Fixed(1)]);
    let mut links =
        vec![way_in, (End::Own(0), End::Hub, Law::Falling), (End::Hub, End::Own(1), out)];
    links.rotate_left(entropy.below(2));
    motif(2, links)
}

/// A light path, with heavy short cuts that are found first.
fn detours(entropy: &mut Entropy) -> Motif {
    let width = entropy.between(2, 3);
    let mut links = Vec::new();
    for from in 0..width {
        links.push((End::Own(from), End::Own(from + 1), Law::Fixed(0)));
        for to in from + 2..=width {
            let law = Law::Halving(entropy.below(2) * 2);
            links.extend((!entropy.one_in(4)).then_some((End::Own(from), End::Own(to), law)));
        }
    }
    if entropy.one_in(2) {
        links.reverse();
    }
    motif(width, links)
}

/// A long, narrow grid with light rungs.
fn ladder(entropy: &mut Entropy) -> Motif {
    let width = entropy.between(2, 10);
    let rails = (0..width).map(|rail| (End::Own(rail), End::Own(width + rail), Law::Uniform));
    let rungs = (1..width).flat_map(|rail| [(rail - 1, rail), (rail, rail - 1)]);
    let rungs = rungs.map(|(from, to)| (End::Own(from), End::Own(to), Law::Fixed(1)));
    motif(width, rails.chain(rungs).collect())
}

/// A costly path into a long cycle, which gains next to nothing with each lap.
fn lollipop(entropy: &mut Entropy) -> Motif {
    let closing = Some(Law::Fixed(1));
    let law = entropy.pick(&[Law::Sinking, Law::Sinking, Law::Fixed(0)]);
    Motif { closing, ..motif(1, vec![(End::Own(0), End::Own(1), law)]) }
}

fn any(entropy: &mut Entropy) -> Motif {
    use Law::*;
    const LAWS: [Law; 9] =
        [Fixed(0), Fixed(1), Low, High, Uniform, Rising, Falling, Halving(0), Halving(1)];
    let width = entropy.between(1, 4);
    let end = |entropy: &mut Entropy| match entropy.below(6) {
        0 => End::Start,
        1 => End::Hub,
        _ => End::Own(entropy.below(width + 1)),
    };
    let mut links: Vec<_> =
        (0..width).map(|at| (End::Own(at), End::Own(at + 1), entropy.pick(&LAWS))).collect();
    for _ in 0..entropy.between(1, 3) {
        links.push((End::Own(entropy.below(width)), end(entropy), entropy.pick(&LAWS)));
        if entropy.one_in(2) {
            links.last_mut().into_iter().for_each(|link| *link = (link.1, link.0, link.2));
        }
    }
    motif(width, links)
}

impl Motif {
    pub fn draw(entropy: &mut Entropy) -> Self {
        let family = entropy.pick(&FAMILIES);
        Self { is_negated: entropy.one_in(2), ..family(entropy) }
    }

    /// At most `count` edges that lead from vertex 0 to the last that they use, and how many that
    /// is. With `covers_all`, a tail takes in the vertices that are left.
    pub fn lay_out(
        &self,
        entropy: &mut Entropy,
        (vertices, count): (usize, usize),
        covers_all: bool,
        weights: &Set,
    ) -> Option<(Vec<Edge>, usize)> {
        const OTHER_EDGES: usize = 4;
        let by_vertices = (vertices.checked_sub(SHARED + 1)? / self.width).checked_sub(1)?;
        let by_edges = match covers_all {
            true => {
                count.checked_sub(vertices + OTHER_EDGES)? / (self.links.len() - self.width).max(1)
            }
            false => count.checked_sub(OTHER_EDGES)? / self.links.len(),
        };
        let pieces = Some(by_vertices.min(by_edges)).filter(|&pieces| pieces > 0)?;
        let mut edge = |ends: (usize, usize), law: Law, piece: usize| {
            let weight = law.weight(entropy, weights, piece, pieces);
            let is_negated = self.is_negated && weights.low < 0;
            Edge { ends, weight: Some(weights.nearest(if is_negated { -weight } else { weight })) }
        };
        let vertex = |end: End, piece: usize| match end {
            End::Start => 0,
            End::Hub => 1,
            End::Own(index) => SHARED + piece * self.width + index,
        };
        let mut edges = vec![edge((0, SHARED), Law::Fixed(0), 0)];
        for piece in 0..pieces {
            let links = self.links.iter();
            edges.extend(links.map(|&(from, to, law)| {
                edge((vertex(from, piece), vertex(to, piece)), law, piece)
            }));
        }
        let [middle, end] = [pieces / 2, pieces].map(|piece| vertex(End::Own(0), piece));
        edges.extend(self.closing.map(|law| edge((end, middle), law, pieces)));
        let last = if covers_all { vertices - 1 } else { end + self.width };
        if covers_all {
            edges.push(edge((0, 1), Law::High, 0));
            edges.extend((end..last).map(|from| edge((from, from + 1), Law::High, 0)));
        } else {
            // Heavy, so that a search which stops at its goal does not stop early.
            edges.extend([end, 1].map(|from| edge((from, last), Law::High, 0)));
        }
        (edges.len() <= count).then_some((edges, last + 1))
    }
}

impl Law {
    fn weight(self, entropy: &mut Entropy, set: &Set, piece: usize, pieces: usize) -> i64 {
        match self {
            Self::Fixed(weight) => weight,
            Self::Low => set.low,
            Self::High => set.high,
            Self::Uniform => numbers::uniform(entropy, set),
            Self::Rising => piece as i64 + 1,
            Self::Falling => (3 * pieces - 2 * piece) as i64,
            Self::Halving(start) => set.high.checked_shr((start + piece) as u32).unwrap_or(0),
            Self::Sinking if piece < pieces / 2 => set.low,
            Self::Sinking => 0,
        }
    }
}
