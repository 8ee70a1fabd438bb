//! Where marked cells go: a start, an exit, or any value with a bounded count.

use super::grids::GridFigure;
use crate::input::generate::Entropy;

type PlaceShape = fn(&mut Entropy, &GridFigure, usize) -> Vec<usize>;

const SHAPES: [PlaceShape; 8] =
    [anywhere, anywhere, on_the_figure, corners, ends, ends, lattice, cluster];

/// Cells for about `count` marks, best first. There may be too few, and some may come twice.
pub fn places(entropy: &mut Entropy, figure: &GridFigure, count: usize) -> Vec<usize> {
    let shape = entropy.pick(&SHAPES);
    entropy.bulk(count, |entropy| shape(entropy, figure, count))
}

fn anywhere(_: &mut Entropy, _: &GridFigure, _: usize) -> Vec<usize> {
    Vec::new()
}

fn on_the_figure(entropy: &mut Entropy, figure: &GridFigure, count: usize) -> Vec<usize> {
    (0..4 * count)
        .map(|_| entropy.below(figure.cells.len()))
        .filter(|&cell| figure.cells[cell])
        .collect()
}

fn corners(entropy: &mut Entropy, figure: &GridFigure, _: usize) -> Vec<usize> {
    let len = figure.cells.len();
    let mut corners = vec![0, len - 1, figure.columns - 1, len - figure.columns];
    if entropy.one_in(2) {
        entropy.shuffle(&mut corners);
    }
    corners
}

/// Both ends of a longest walk, in turns. For one mark this is as far from the rest as can be.
fn ends(entropy: &mut Entropy, figure: &GridFigure, count: usize) -> Vec<usize> {
    let walk = figure.walk_from(figure.far_end(entropy));
    // A step short changes the parity of the distance.
    let walk = &walk[..walk.len() - entropy.below(2).min(walk.len() - 1)];
    walk.iter()
        .zip(walk.iter().rev())
        .take(count + 1)
        .flat_map(|(near, far)| [near.0, far.0])
        .collect()
}

fn lattice(entropy: &mut Entropy, figure: &GridFigure, count: usize) -> Vec<usize> {
    let room = figure.cells.len() / count.max(1);
    let widest = if figure.rows == 1 { room } else { room.isqrt() }.max(1);
    let step = entropy.pick(&[2, widest]);
    let rows = (0..figure.rows).step_by(step);
    rows.flat_map(|row| {
        (0..figure.columns).step_by(step).map(move |column| row * figure.columns + column)
    })
    .take(2 * count)
    .collect()
}

fn cluster(entropy: &mut Entropy, figure: &GridFigure, count: usize) -> Vec<usize> {
    let (len, anywhere) = (figure.cells.len(), entropy.below(figure.cells.len()));
    let start = entropy.pick(&[0, len.saturating_sub(count), anywhere]);
    (start..len).take(2 * count).collect()
}
