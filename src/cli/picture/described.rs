//! Finds the grids, trees and graphs in a case of any description.

use std::collections::BTreeSet;

use super::{Colour, Edge, Figure, Picture, Step, Tile};
use crate::input::case::tree::Shape;
use crate::input::case::{Case, group};
use crate::input::description::*;
use crate::input::generate::{Plan, Role};

/// Of the tests in one input, so many are drawn.
const MOST_INSTANCES: usize = 50;
/// Vertices without an edge are drawn too, up to this many in all.
const MOST_VERTICES: i64 = 1000;

pub fn described(case: &Case) -> Vec<Picture> {
    let (syntax, plan) = (case.syntax(), Plan::new(case.syntax()));
    let mut pictures = Vec::new();
    for (var, variable) in
        syntax.variables.iter().enumerate().filter(|(_, variable)| !variable.sparse)
    {
        let (column, block) = (&case.columns[var], &syntax.blocks[variable.block]);
        // The lists of a variable: its own rows, or else its values in each run of its repeat.
        let lists = if variable.rank == 0 { &case.rounds[variable.block] } else { &column.rows };
        let is_row_of_a_grid = variable.rank == 1
            && variable.block != TOP
            && block.variables == [var]
            && block.fields().all(|field| !field.is_open_ended());
        if let Some(shape) = variable.shape {
            let tree = |cells| binary_tree(case, (var, shape), cells);
            pictures.push(picture(&variable.name, lists, tree));
        } else if variable.rank == 2 || is_row_of_a_grid {
            let grids =
                if variable.rank == 2 { &column.grids } else { &case.rounds[variable.block] };
            pictures.push(picture(&variable.name, grids, |rows| grid(case, var, rows)));
        } else if plan.lists[var].parents {
            pictures.push(picture(&variable.name, lists, |cells| forest(&column.cells[cells])));
        } else if let Some(rule) =
            plan.blocks[variable.block].graph.as_ref().filter(|rule| rule.ends[0] == var)
            && (rule.is_required || !is_range(syntax, &plan, rule.ends))
        {
            let directed = rule.demands.acyclic || rule.route.is_some();
            let is_weight = |&&other: &&VarId| {
                !rule.ends.contains(&other)
                    && syntax.variables[other].rank == 0
                    && !syntax.variables[other].sparse
                    && syntax.variables[other].is_written
                    && !syntax.variables[other].is_hidden()
            };
            let weights: Vec<VarId> = block.variables.iter().filter(is_weight).copied().collect();
            let bound = |end: &Expr| {
                end.variables()
                    .iter()
                    .all(|&var| syntax.variables[var].block == TOP)
                    .then(|| case.scope(TOP).int(end).ok())
                    .flatten()
            };
            let vertices = bound(&rule.vertices.0)
                .zip(bound(&rule.vertices.1))
                .filter(|(low, high)| high - low < MOST_VERTICES);
            let name = rule.ends.map(|end| syntax.variables[end].name.as_str()).join(if directed {
                " → "
            } else {
                " — "
            });
            pictures.push(picture(&name, lists, |rounds| {
                graph(case, rule.ends, &weights, rounds, vertices, directed)
            }));
        }
    }
    pictures.retain(|picture| !picture.steps.is_empty());
    pictures
}

/// Whether two like labels are more likely the ends of a range or a query than those of an edge.
fn is_range(syntax: &Syntax, plan: &Plan, ends: [VarId; 2]) -> bool {
    let follows_edges = plan.edges().any(|earlier| earlier[0] < ends[0]);
    let is_ordered = plan.blocks[syntax.variables[ends[0]].block]
        .graph
        .as_ref()
        .is_some_and(|rule| rule.demands.order.is_some());
    follows_edges || is_ordered || plan.roles[ends[0]] != Role::Label
}

fn picture(name: &str, ends: &[u32], figure: impl Fn(std::ops::Range<usize>) -> Figure) -> Picture {
    let caption = |index: usize| {
        if ends.len() == 1 {
            name.to_owned()
        } else {
            format!("{name}, {} of {}", index + 1, ends.len())
        }
    };
    let drawn = (0..ends.len().min(MOST_INSTANCES)).filter(|&index| !group(ends, index).is_empty());
    Picture {
        steps: drawn
            .map(|index| Step { caption: caption(index), figure: figure(group(ends, index)) })
            .collect(),
        legend: Vec::new(),
    }
}

fn grid(case: &Case, var: VarId, rows: std::ops::Range<usize>) -> Figure {
    let column = &case.columns[var];
    let values: BTreeSet<i64> = crate::input::case::members(&column.rows, rows.clone())
        .map(|cell| case.value(var, cell).saturate())
        .collect();
    let values = Vec::from_iter(values);
    let tile = |cell: usize| {
        let rank = values.partition_point(|&value| value < case.value(var, cell).saturate());
        let has_many = case.syntax().variables[var].is_numeric() && values.len() > 4;
        let colour = if has_many {
            Colour::shade(rank as i64, 0..=values.len() as i64 - 1)
        } else {
            Colour::distinct(rank)
        };
        Tile::new(case.spell(var, &column.cells[cell..=cell]), colour)
    };
    Figure::Grid { rows: rows.map(|row| group(&column.rows, row).map(tile).collect()).collect() }
}

fn binary_tree(case: &Case, (var, shape): (VarId, VarId), cells: std::ops::Range<usize>) -> Figure {
    let Shape { children, .. } = Shape::of(&case.columns[shape].cells[cells.clone()]);
    let links = |(from, children): (usize, [Option<usize>; 2])| {
        let sides = children.into_iter().zip(["left", "right"]);
        sides.filter_map(move |(to, side)| Some(Edge { from, to: to?, label: Some(side.into()) }))
    };
    let values = case.columns[var].cells[cells].iter();
    Figure::Graph {
        vertices: values.map(|&cell| case.spell(var, &[cell])).collect(),
        edges: children.into_iter().enumerate().flat_map(links).collect(),
        directed: true,
    }
}

fn forest(parents: &[i64]) -> Figure {
    let edge = |(child, &parent): (usize, &i64)| {
        (1..=parents.len() as i64).contains(&parent).then(|| Edge {
            from: parent as usize - 1,
            to: child,
            label: None,
        })
    };
    let vertices = (1..=parents.len()).map(|vertex| vertex.to_string()).collect();
    Figure::Graph {
        vertices,
        edges: parents.iter().enumerate().filter_map(edge).collect(),
        directed: true,
    }
}

fn graph(
    case: &Case,
    ends: [VarId; 2],
    weights: &[VarId],
    rounds: std::ops::Range<usize>,
    all: Option<(i64, i64)>,
    directed: bool,
) -> Figure {
    let [from, to] = ends.map(|end| &case.columns[end].cells);
    let labels: BTreeSet<i64> = rounds
        .clone()
        .flat_map(|round| [from[round], to[round]])
        .chain(all.into_iter().flat_map(|(low, high)| low..=high))
        .collect();
    let labels = Vec::from_iter(labels);
    let vertex = |label: i64| labels.partition_point(|&other| other < label);
    let edge = |round: usize| {
        let weights: Vec<_> = weights
            .iter()
            .map(|&var| case.spell(var, &case.columns[var].cells[round..=round]))
            .collect();
        Edge {
            from: vertex(from[round]),
            to: vertex(to[round]),
            label: (!weights.is_empty()).then(|| weights.join(" ")),
        }
    };
    Figure::Graph {
        vertices: labels.iter().map(ToString::to_string).collect(),
        edges: rounds.map(edge).collect(),
        directed,
    }
}
