//! Says in words what a case is, when it is too large to read.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashSet;

use crate::cli::output::{counted, grouped};
use crate::engine::display::{clipped, printable};
use crate::input::case::graph::{Components, Graph};
use crate::input::case::{ABSENT, Case};
use crate::input::description::{Choice, Form, Kind, Line, TOP, VarId};
use crate::input::generate::Plan;

/// A list of more stretches than this has no phases to speak of.
const MOST_STRETCHES: usize = 4;
const LONGEST_PERIOD: usize = 8;

/// One line for the single values, and one for each graph, list and choice of lines.
pub fn portrait(case: &Case, plan: &Plan) -> Vec<String> {
    let syntax = case.syntax();
    let (mut singles, mut lines, mut told) = (Vec::new(), Vec::new(), Vec::new());
    for (body, rule) in plan.blocks.iter().enumerate() {
        if let Some(rule) = rule.graph.as_ref().filter(|_| case.rounds[body].len() == 1) {
            let scope = case.scope(TOP);
            let [from, to] = rule.ends.map(|var| case.columns[var].cells.iter().copied());
            let bounds = scope.int(&rule.vertices.0).ok().zip(scope.int(&rule.vertices.1).ok());
            let words = bounds.and_then(|bounds| graph(bounds, from.zip(to), rule.is_required));
            let [from, to] = rule.ends.map(|var| &syntax.variables[var].name);
            told.extend(words.iter().flat_map(|_| rule.ends));
            lines.extend(words.map(|words| format!("{from}, {to}: {words}")));
        }
    }
    for form in syntax.blocks.iter().flat_map(|block| &block.forms) {
        if let Form::Choice(choice) = form {
            lines.extend(kinds_of_line(case, choice));
        }
    }
    for (var, variable) in syntax.variables.iter().enumerate() {
        let cells = case.columns[var].cells.iter().copied().filter(|&cell| cell != ABSENT);
        // Equal numbers of a wide variable may have different cells.
        let mut firsts = BTreeMap::new();
        let first = |cell| {
            if variable.wide { *firsts.entry(case.number(var, cell)).or_insert(cell) } else { cell }
        };
        let (cells, name): (Vec<i64>, _) = (cells.map(first).collect(), &variable.name);
        match cells[..] {
            _ if variable.is_hidden() || !variable.is_written || told.contains(&var) => {}
            [] => {}
            [only] => singles.push(format!("{name} = {}", spelled(case, var, only))),
            _ => {
                let links = (1..).zip(cells.iter().copied()).filter(|&(_, parent)| parent > 0);
                let is_forest = plan.lists[var].parents && case.columns[var].rows.len() <= 1;
                let forest = is_forest.then(|| graph((1, cells.len() as i64), links, true));
                let words = forest.flatten().unwrap_or_else(|| list(case, var, &cells));
                lines.push(format!("{name}: {words}"));
                let deepest = variable.shape.and_then(|var| case.columns[var].cells.iter().max());
                lines.extend(deepest.map(|&depth| {
                    format!("{name}: in a tree {} deep", counted(depth as usize, "edge"))
                }));
            }
        }
    }
    (!singles.is_empty()).then(|| singles.join(", ")).into_iter().chain(lines).collect()
}

fn spelled(case: &Case, var: VarId, cell: i64) -> String {
    let text = case.spell(var, &[cell]);
    match case.syntax().variables[var].is_numeric() {
        true => grouped(text),
        false => format!("\"{}\"", printable(text.as_bytes())),
    }
}

/// Unless it `is_sure` to be a graph, only a tree is taken for one.
fn graph(
    (first, last): (i64, i64),
    edges: impl Iterator<Item = (i64, i64)>,
    is_sure: bool,
) -> Option<String> {
    let count = usize::try_from(last.checked_sub(first)?).ok()? + 1;
    let place = |vertex: i64| usize::try_from(vertex - first).ok().filter(|&place| place < count);
    let edges: Vec<_> =
        edges.map(|(from, to)| place(from).zip(place(to))).collect::<Option<_>>()?;
    // Labels may run far past the size of the case.
    if count > 16 * edges.len() {
        return None;
    }
    let mut parts = Components::new(count);
    let joins = edges.iter().filter(|&&(from, to)| parts.join(from, to)).count();
    let graph = Graph::new(count, edges.iter().flat_map(|&(from, to)| [(from, to), (to, from)]));
    let degree = (0..count).map(|vertex| graph.successors(vertex).count()).max()?;
    let (vertices, busiest) = (grouped(count), counted(degree, "edge"));
    Some(match (parts.count == 1 && joins == edges.len(), degree) {
        (true, ..=2) => format!("a chain of {vertices} vertices"),
        (true, _) if degree + 1 == count => format!("a star of {vertices} vertices"),
        (true, _) => format!(
            "a tree of {vertices} vertices, {} deep from vertex {first}, with up to {busiest} at a vertex",
            counted(depth(&graph), "edge")
        ),
        _ if !is_sure => return None,
        _ => format!(
            "a graph of {vertices} vertices and {} in {}, with up to {busiest} at a vertex",
            counted(edges.len(), "edge"),
            counted(parts.count, "part")
        ),
    })
}

/// Of a tree, from its first vertex.
fn depth(tree: &Graph) -> usize {
    let (mut queue, mut deepest) = (VecDeque::from([(0, 0, 0)]), 0);
    while let Some((vertex, parent, depth)) = queue.pop_front() {
        deepest = depth;
        let children = tree.successors(vertex).filter(|&child| child != parent);
        queue.extend(children.map(|child| (child, vertex, depth + 1)));
    }
    deepest
}

fn kinds_of_line(case: &Case, choice: &Choice) -> Option<String> {
    let taken = &case.columns[choice.taken].cells;
    let names = |line: &Line| {
        let names =
            line.iter().map(|field| match field.domain.constant().filter(|set| set.size() == 1) {
                Some(only) => {
                    clipped(&printable(case.spell(field.var, &[only.low]).as_bytes()), 24)
                }
                None => case.syntax().variables[field.var].name.clone(),
            });
        names.collect::<Vec<_>>().join(" ")
    };
    let part = |kind: i64, count: usize| {
        format!("{} `{}`", counted(count, "line"), names(&choice.alternatives[kind as usize]))
    };
    if let Some(stretches) = stretches(taken, part) {
        return (!taken.is_empty()).then_some(stretches);
    }
    let count = |kind: i64| (kind, taken.iter().filter(|&&other| other == kind).count());
    let kinds = (0..choice.alternatives.len() as i64).map(count).filter(|&(_, count)| count > 0);
    let kinds: Vec<_> = kinds.map(|(kind, count)| part(kind, count)).collect();
    Some(format!("a mix of {}", kinds.join(", ")))
}

/// The stretches of equal cells, if there are few.
fn stretches(cells: &[i64], part: impl Fn(i64, usize) -> String) -> Option<String> {
    let stretches: Vec<_> = cells.chunk_by(i64::eq).take(MOST_STRETCHES + 1).collect();
    let parts: Vec<_> = stretches.iter().map(|same| part(same[0], same.len())).collect();
    (parts.len() <= MOST_STRETCHES).then(|| parts.join(", then "))
}

fn list(case: &Case, var: VarId, cells: &[i64]) -> String {
    let variable = &case.syntax().variables[var];
    let spelled = |cell: i64| spelled(case, var, cell);
    let number = |cell: i64| case.number(var, cell);
    let times = |cell, count| format!("{} ({})", spelled(cell), counted(count, "time"));
    if let Some(stretches) = stretches(cells, times) {
        return stretches;
    }
    let noun = if variable.kind == Kind::Character { "character" } else { "value" };
    let (count, first, last) = (counted(cells.len(), noun), cells[0], cells[cells.len() - 1]);
    let repeats = |&period: &usize| cells[period..] == cells[..cells.len() - period];
    if let Some(period) = (2..=LONGEST_PERIOD.min(cells.len() / 2)).find(repeats) {
        let pattern: Vec<_> = cells[..period].iter().copied().map(spelled).collect();
        return format!("{count} that repeat {}", pattern.join(" "));
    }
    let ends = format!("from {} to {}", spelled(first), spelled(last));
    if cells.is_sorted_by_key(|&cell| number(cell)) {
        return format!("{count} that rise {ends}");
    } else if cells.iter().rev().is_sorted_by_key(|&cell| number(cell)) {
        return format!("{count} that fall {ends}");
    }
    let by_number = |a: &i64, b: &i64| number(*a).cmp(&number(*b));
    let [least, most] =
        [cells.iter().copied().min_by(by_number), cells.iter().copied().max_by(by_number)]
            .map(|end| spelled(end.unwrap_or(first)));
    let different = match cells.iter().collect::<HashSet<_>>().len() {
        all if all == cells.len() => ", all different".to_owned(),
        some => format!(", {} different ones", grouped(some)),
    };
    format!("{count} between {least} and {most}{different}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::generate::tests::generator;

    fn words(description: &str, text: &str) -> String {
        let generator = generator(description);
        let case = generator.description.read(text.replace(';', "\n").as_bytes()).unwrap();
        portrait(&case, &generator.plan).join("; ")
    }

    #[test]
    fn trees_are_told_by_their_shape_whatever_their_labels() {
        let tree = "N in 1..9\nrepeat N-1: u v in 1..N\nwhere tree(u, v)";
        assert_eq!(words(tree, "4;3 1;2 4;4 1"), "N = 4; u, v: a chain of 4 vertices");
        assert_eq!(words(tree, "4;3 1;3 4;2 3"), "N = 4; u, v: a star of 4 vertices");
        assert!(words(tree, "5;1 2;2 3;3 4;3 5").contains("3 edges deep from vertex 1"));
        let parents = "N in 1..9\nP[N] in 0..N\nwhere count(P, 0) = 1, dag(index(P), P)";
        assert_eq!(words(parents, "4;3 0 2 1"), "N = 4; P: a chain of 4 vertices");
    }

    #[test]
    fn a_binary_tree_is_told_by_its_depth_and_not_by_its_unwritten_length() {
        let words = words("call f(tree(v))\nn in 1..9\nv[n] in 0..9", "[7,null,7,7]");
        assert_eq!(words, "v: 7 (3 times); v: in a tree 2 edges deep");
    }

    #[test]
    fn lists_are_told_by_their_pattern() {
        for (list, expected) in [
            ("7 7 7 7 7 1000", "A: 7 (5 times), then 1,000 (1 time)"),
            ("1 2 1 2 1 2", "A: 6 values that repeat 1 2"),
            ("9 7 5 4 4 -1", "A: 6 values that fall from 9 to -1"),
            ("3 1 4 5 9 2", "A: 6 values between 1 and 9, all different"),
        ] {
            assert_eq!(words("A[6] in -9..1000", list), expected);
        }
        assert_eq!(words("A[3] in 0..1 decimals 1", "0.5 0.5 0.5"), "A: 0.5 (3 times)");
    }

    #[test]
    fn queries_are_told_by_their_phases() {
        let queries = "repeat 3:\n | op = \"push\", x in 0..9\n | op = \"pop\"";
        let words = words(queries, "push 1;push 1;pop");
        assert!(words.starts_with("2 lines `push x`, then 1 line `pop`"), "{words}");
    }
}
