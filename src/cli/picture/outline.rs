//! Graphs as lines of text: a forest indented, anything else as lists of neighbours.

use std::collections::HashSet;

use unicode_width::UnicodeWidthStr;

use super::network::Network;

/// At most `most_lines` lines meant for `width` columns, and a note if they are not everything.
pub fn outline(network: &Network, width: usize, most_lines: usize) -> Vec<String> {
    let (mut lines, edges) = if network.is_forest() {
        forest(network, width, most_lines)
    } else {
        neighbours(network, width, most_lines)
    };
    lines.extend(network.part_note(lines.len(), edges));
    lines
}

/// A vertex, with the label of the edge that leads to it.
fn reached(network: &Network, vertex: usize, edge: usize) -> String {
    let name = &network.vertices[vertex];
    network.edges[edge].label.as_ref().map_or(name.clone(), |label| format!("{name} ({label})"))
}

/// Returns the lines and how many edges they show.
fn forest(network: &Network, width: usize, most_lines: usize) -> (Vec<String>, usize) {
    let visits = || network.walk.iter().take(most_lines);
    let mut trunks: Vec<&str> = Vec::new();
    let lines = visits().map(|visit| {
        let Some(edge) = visit.edge else { return network.vertices[visit.vertex].clone() };
        trunks.truncate(visit.depth - 1);
        let indent = if 3 * visit.depth > width * 2 / 3 {
            format!("… depth {} ", visit.depth)
        } else {
            trunks.concat()
        };
        trunks.push(if visit.is_last { "   " } else { "│  " });
        let corner = if visit.is_last { '└' } else { '├' };
        let shaft = match (network.directed, network.edges[edge].to == visit.vertex) {
            (false, _) => '─',
            (true, true) => '→',
            (true, false) => '←',
        };
        format!("{indent}{corner}{shaft} {}", reached(network, visit.vertex, edge))
    });
    (lines.collect(), visits().filter(|visit| visit.edge.is_some()).count())
}

/// Returns the lines and how many edges they show.
fn neighbours(network: &Network, width: usize, most_lines: usize) -> (Vec<String>, usize) {
    const ELLIPSIS: &str = ", …";
    let mut listed: Vec<_> = network.walk.iter().take(most_lines).map(|v| v.vertex).collect();
    listed.sort_unstable();
    let name_width = listed.iter().map(|&vertex| network.vertices[vertex].width()).max();
    let mut shown = HashSet::new();
    let lines = listed.iter().map(|&vertex| {
        let name = &network.vertices[vertex];
        let mut line = " ".repeat(name_width.unwrap_or(0) - name.width()) + name;
        let mut separator = if network.directed { " → " } else { " ─ " };
        for &edge in &network.incident[vertex] {
            if network.directed && network.edges[edge].from != vertex {
                continue;
            }
            let entry = reached(network, network.edges[edge].other_end(vertex), edge);
            line += std::mem::replace(&mut separator, ", ");
            if line.width() + entry.width() + ELLIPSIS.width() > width {
                return line + "…";
            }
            line += &entry;
            shown.insert(edge);
        }
        line
    });
    (lines.collect(), shown.len())
}
