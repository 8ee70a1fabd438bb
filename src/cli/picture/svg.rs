//! Draws a graph as SVG. The page's style sheet colours it.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use super::Edge;
use super::html::escape;
use super::network::Network;
use super::placement::{Point, by_stress, layered};
use crate::engine::display::clipped;

const MOST_VERTICES: usize = 150;
const MOST_EDGES: usize = 400;
const LABEL_WIDTH: usize = 24;
/// About the width of a character, in pixels.
const CHARACTER: f64 = 8.0;
/// The space between parallel edges.
const LANE: f64 = 22.0;

/// Returns the drawing, and a note if it is only a part.
pub fn draw(network: &Network) -> (String, Option<String>) {
    let walk = &network.walk[..network.walk.len().min(MOST_VERTICES)];
    let places: HashMap<_, _> = walk.iter().map(|visit| visit.vertex).zip(0..).collect();
    let placed = |edge: &Edge| Some([*places.get(&edge.from)?, *places.get(&edge.to)?]);
    let edges = network.edges.iter().filter_map(|edge| Some((placed(edge)?, edge)));
    let (ends, edges): (Vec<_>, Vec<_>) = edges.take(MOST_EDGES).unzip();

    let short = |text: &String| clipped(text, LABEL_WIDTH);
    let names: Vec<_> = walk.iter().map(|visit| short(&network.vertices[visit.vertex])).collect();
    let labels: Vec<_> = edges.iter().map(|edge| edge.label.as_ref().map(short)).collect();
    let radius = (widest(&names) / 2.0 + 5.0).max(15.0);
    let unit = 4.0 * radius + (3.0 * widest(labels.iter().flatten())).max(20.0);
    let points = if network.is_forest() { layered(walk) } else { by_stress(walk.len(), &ends) };
    let points: Vec<Point> = points.iter().map(|point| point.map(|at| at * unit)).collect();

    let mut canvas = SvgWriter::new(radius, network.directed);
    for ((&[from, to], lane), label) in ends.iter().zip(lanes(&ends)).zip(&labels) {
        let middle = if from == to {
            canvas.self_loop(points[from], lane.index)
        } else {
            // Lanes are counted from the same side, whichever way the edge points.
            let side = if from < to { 1.0 } else { -1.0 };
            canvas.edge(points[from], points[to], side * lane.offset())
        };
        if let Some(label) = label {
            canvas.text(middle, label, "label");
        }
    }
    for (&point, name) in points.iter().zip(&names) {
        canvas.vertex(point, name);
    }
    (canvas.finish(), network.part_note(walk.len(), ends.len()))
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    CHARACTER * texts.into_iter().map(|text| text.width()).max().unwrap_or(0) as f64
}

/// An edge's place among those that join the same two vertices.
struct Lane {
    index: usize,
    count: usize,
}

impl Lane {
    fn offset(&self) -> f64 {
        LANE * (self.index as f64 - (self.count - 1) as f64 / 2.0)
    }
}

fn lanes(ends: &[[usize; 2]]) -> impl Iterator<Item = Lane> {
    ends.iter().enumerate().map(|(at, &[from, to])| {
        let among =
            |ends: &[_]| ends.iter().filter(|&&e| e == [from, to] || e == [to, from]).count();
        Lane { index: among(&ends[..at]), count: among(ends) }
    })
}

fn toward([x, y]: Point, [to_x, to_y]: Point, distance: f64) -> Point {
    let share = distance / (to_x - x).hypot(to_y - y).max(1e-6);
    [x + (to_x - x) * share, y + (to_y - y) * share]
}

struct SvgWriter {
    radius: f64,
    directed: bool,
    shapes: String,
    /// Kept apart, so that no shape covers a text.
    texts: String,
    /// The corners of all that is drawn.
    bounds: Option<[Point; 2]>,
}

impl SvgWriter {
    fn new(radius: f64, directed: bool) -> Self {
        Self { radius, directed, shapes: String::new(), texts: String::new(), bounds: None }
    }

    fn include(&mut self, point: Point, reach: Point) {
        let [low, high] = self.bounds.get_or_insert([point; 2]);
        for axis in 0..2 {
            low[axis] = low[axis].min(point[axis] - reach[axis]);
            high[axis] = high[axis].max(point[axis] + reach[axis]);
        }
    }

    fn vertex(&mut self, point @ [x, y]: Point, name: &String) {
        self.shapes += &format!(r#"<circle cx="{x:.0}" cy="{y:.0}" r="{:.0}"/>"#, self.radius);
        self.include(point, [self.radius + 2.0; 2]);
        self.text(point, name, "name");
    }

    fn text(&mut self, point @ [x, y]: Point, text: &String, class: &str) {
        self.include(point, [widest([text]) / 2.0 + 2.0, CHARACTER + 2.0]);
        let text = escape(text);
        self.texts += &format!(r#"<text class="{class}" x="{x:.0}" y="{y:.0}">{text}</text>"#);
    }

    /// Draws an edge that bows `offset` pixels to one side. Returns its middle.
    fn edge(&mut self, from: Point, to: Point, offset: f64) -> Point {
        let centre @ [x, y] = [from[0].midpoint(to[0]), from[1].midpoint(to[1])];
        let aside = [x + to[1] - from[1], y + from[0] - to[0]];
        let control = toward(centre, aside, 1.6 * offset);
        self.curve([
            toward(from, control, self.radius),
            control,
            control,
            toward(to, control, self.radius),
        ])
    }

    /// Draws the `index`-th loop over a vertex. Returns its top.
    fn self_loop(&mut self, centre @ [x, y]: Point, index: usize) -> Point {
        let height = self.radius + 45.0 + LANE * index as f64;
        let [left, right] = [-0.6, 0.6].map(|lean| [x + lean * height, y - height]);
        let [start, end] = [left, right].map(|control| toward(centre, control, self.radius));
        self.curve([start, left, right, end])
    }

    /// Draws a cubic Bézier curve, with an arrowhead if edges have directions. Returns its middle.
    fn curve(&mut self, points @ [start, first, second, end]: [Point; 4]) -> Point {
        let pair = |[x, y]: Point| format!("{x:.0} {y:.0}");
        let [a, b, c, d] = points.map(pair);
        self.shapes += &format!(r#"<path d="M{a}C{b} {c} {d}"/>"#);
        if self.directed {
            let [x, y] = toward(end, second, 10.0);
            let wing = |side: f64| pair([x + side * (end[1] - y), y - side * (end[0] - x)]);
            self.shapes += &format!(r#"<polygon points="{d} {} {}"/>"#, wing(0.4), wing(-0.4));
        }
        let middle = [0, 1].map(|i| (start[i] + 3.0 * (first[i] + second[i]) + end[i]) / 8.0);
        self.include(middle, [LANE; 2]);
        middle
    }

    fn finish(self) -> String {
        let Self { shapes, texts, bounds, .. } = self;
        let [[left, top], [right, bottom]] = bounds.unwrap_or_default();
        let (width, height) = (right - left, bottom - top);
        format!(
            r#"<svg viewBox="{left:.0} {top:.0} {width:.0} {height:.0}" style="--width:{width:.0}px">{shapes}{texts}</svg>"#
        )
    }
}
