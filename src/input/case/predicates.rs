//! What each predicate of the language means.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::{HashSet, HashSetExt};

use super::Scope;
use super::geometry::{self, Point};
use super::graph::{Components, Graph, compact, spread};
use super::value::{Flat, UNEQUAL_LENGTHS, Undefined, Value};
use crate::input::description::{Base, Domain, Expr, Function, Number, Values};

/// A predicate that fails may know the first element at fault.
pub type Holds = Result<(), Option<usize>>;

fn unless_at(culprit: Option<usize>) -> Holds {
    culprit.map_or(Ok(()), |index| Err(Some(index)))
}

fn provided(truth: bool) -> Holds {
    if truth { Ok(()) } else { Err(None) }
}

/// The columns of one row that lie on the border of a grid.
pub fn border(row: usize, rows: usize, columns: usize) -> impl Iterator<Item = usize> {
    let whole = row == 0 || row + 1 == rows;
    (0..columns).step_by(if whole { 1 } else { columns.saturating_sub(1).max(1) })
}

/// The side-adjacent cells of a cell in a row-major grid.
pub fn neighbours(cell: usize, columns: usize, cells: usize) -> impl Iterator<Item = usize> {
    let column = cell % columns;
    let sideways = [(column > 0).then(|| cell - 1), (column + 1 < columns).then_some(cell + 1)];
    sideways
        .into_iter()
        .chain([cell.checked_sub(columns), Some(cell + columns).filter(|&below| below < cells)])
        .flatten()
}

impl<'a> Scope<'a> {
    pub(super) fn predicate(
        &self,
        function: Function,
        arguments: &[Expr],
        domain: Option<&Domain>,
    ) -> Result<Holds, Undefined> {
        let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        for value in
            values.iter().filter(|value| matches!(value, Value::Undefined(_) | Value::List(_)))
        {
            value.flat()?;
        }
        let declared = domain.map(|domain| self.values(domain)).transpose()?;
        match (function, &values[..], declared) {
            (Function::Distinct, [list], _) => distinct(list, &arguments[0]),
            (Function::Distinct, ..) => Ok(unless_at(match &self.keys(&values)?[..] {
                [x, y] => first_repeat(x.iter().zip(y.iter())),
                keys => first_repeat(
                    (0..values[0].len())
                        .map(|row| keys.iter().map(|key| key[row]).collect::<Vec<_>>()),
                ),
            })),
            (Function::Sorted, ..) => {
                let keys = self.keys(&values)?;
                let tuple = |row: usize| keys.iter().map(move |key| key[row]);
                Ok(unless_at((1..values[0].len()).find(|&row| tuple(row - 1).gt(tuple(row)))))
            }
            (Function::Permutation, [list], Some(declared)) => {
                let cells = equality_keys(list.flat()?);
                Ok(unless_at(first_repeated_cell(&cells))
                    .and(provided(declared.narrow().size() == cells.len() as u64)))
            }
            (Function::Symmetric, [grid], _) => {
                let (cells, side) = (equality_keys(grid.flat()?), grid.len());
                let asymmetry = || {
                    (0..cells.len())
                        .find(|&cell| cells[cell] != cells[cell % side * side + cell / side])
                };
                Ok(provided(grid.elements().all(|row| row.len() == side))
                    .and_then(|()| unless_at(asymmetry())))
            }
            (Function::Walk, [grid, from, to, wall], _) => {
                walk(grid, [from, to], wall).map(provided)
            }
            (Function::Region, [grid], Some(kind)) => region(grid, &kind).map(provided),
            (Function::Disjoint, [from, to, rest @ ..], _) => {
                if values.iter().any(|list| list.len() != from.len()) {
                    return Err(UNEQUAL_LENGTHS);
                }
                let mut ends = from.flat()?;
                ends.append(to.flat()?);
                let rows = rest.first().map(Value::flat).transpose()?.map(equality_keys);
                Ok(unless_at(first_overlap(&equality_keys(ends), rows.as_deref())))
            }
            (Function::Noncollinear, [x, _], _) if x.len() > geometry::MOST_NONCOLLINEAR => {
                Err("`noncollinear` takes at most 5,000 points")
            }
            (_, [x, y], _) if function.is_on_points() => Ok(on_points(function, &points(x, y)?)),
            (_, [from, to, ends @ ..], declared) => {
                if from.len() != to.len() {
                    return Err(UNEQUAL_LENGTHS);
                }
                let mut labels = from.flat()?;
                for more in std::iter::once(to).chain(ends) {
                    labels.append(more.flat()?);
                }
                let vertices = declared.map_or(0, |declared| declared.narrow().size());
                Ok(graph(function, &equality_keys(labels), from.len(), vertices))
            }
            _ => unreachable!("the parser checks the arguments of {function:?}"),
        }
    }

    /// The order of the elements that would make `sorted` hold for these arguments.
    pub fn sorting(&self, arguments: &[Expr]) -> Result<Vec<usize>, Undefined> {
        let lists: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        let keys = self.keys(&lists)?;
        let mut order: Vec<(i64, usize)> = keys[0].iter().copied().zip(0..).collect();
        let rest = |row: usize| keys[1..].iter().map(move |key| key[row]);
        order.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| rest(a.1).cmp(rest(b.1))).then(a.1.cmp(&b.1))
        });
        Ok(order.into_iter().map(|(_, row)| row).collect())
    }

    /// For each of some equally long lists, integers that are ordered as its elements are.
    fn keys<'v>(&self, lists: &'v [Value<'a>]) -> Result<Vec<Cow<'v, [i64]>>, Undefined> {
        let keys = |list: &'v Value<'a>| match list {
            _ if list.len() != lists[0].len() => Err(UNEQUAL_LENGTHS),
            Value::Cells(Base::Integer, cells) => Ok(Cow::Borrowed(&cells[..])),
            Value::String(cells) => Ok(Cow::Borrowed(*cells)),
            _ => Ok(ranks(&list.elements().collect::<Vec<_>>(), |a, b| {
                a.compare(b, self.case.syntax())
            })
            .into()),
        };
        lists.iter().map(keys).collect()
    }
}

fn ranks<T>(items: &[T], order: impl Fn(&T, &T) -> std::cmp::Ordering) -> Vec<i64> {
    let mut sorted: Vec<usize> = (0..items.len()).collect();
    sorted.sort_unstable_by(|&a, &b| order(&items[a], &items[b]));
    let mut ranks = vec![0; items.len()];
    for pair in sorted.windows(2) {
        ranks[pair[1]] =
            ranks[pair[0]] + i64::from(order(&items[pair[0]], &items[pair[1]]).is_ne());
    }
    ranks
}

/// Integers that are ordered as the cells are.
fn equality_keys(cells: Flat<'_>) -> Cow<'_, [i64]> {
    match cells {
        Flat::Narrow(cells) => cells,
        Flat::Wide(numbers) => ranks(&numbers, Number::cmp).into(),
    }
}

fn first_repeat<T: Hash + Eq>(mut items: impl ExactSizeIterator<Item = T>) -> Option<usize> {
    let mut seen = HashSet::with_capacity(items.len());
    items.position(|item| !seen.insert(item))
}

fn first_repeated_cell(cells: &[i64]) -> Option<usize> {
    // Sorting is several times faster than hashing once the table outgrows the cache.
    let mut sorted = cells.to_vec();
    sorted.sort_unstable();
    if sorted.is_sorted_by(|a, b| a < b) { None } else { first_repeat(cells.iter()) }
}

fn distinct(list: &Value, expr: &Expr) -> Result<Holds, Undefined> {
    fn collect<'a>(value: &Value<'a>, strings: &mut Vec<&'a [i64]>) {
        match value {
            Value::String(string) => strings.push(string),
            list => list.elements().for_each(|element| collect(&element, strings)),
        }
    }
    if expr.ty.base == Base::String && expr.ty.depth > 0 {
        let mut strings = Vec::new();
        collect(list, &mut strings);
        return Ok(provided(first_repeat(strings.into_iter()).is_none()));
    }
    Ok(unless_at(first_repeated_cell(&equality_keys(list.flat()?))))
}

/// `labels` holds where each edge starts, then where each ends, then any further arguments.
fn graph(function: Function, labels: &[i64], edges: usize, declared_vertices: u64) -> Holds {
    let (vertices, labels) = compact(labels);
    let pairs = labels[..edges].iter().copied().zip(labels[edges..].iter().copied());
    match function {
        Function::Simple => {
            let packed: Vec<i64> =
                pairs.clone().map(|(u, v)| (u.min(v) * vertices + u.max(v)) as i64).collect();
            unless_at(
                pairs.clone().position(|(u, v)| u == v).or_else(|| first_repeated_cell(&packed)),
            )
        }
        Function::Dag => provided(Graph::new(vertices, pairs).is_acyclic()),
        Function::Reachable => {
            let (graph, from, to) =
                (Graph::new(vertices, pairs), labels[2 * edges], labels[2 * edges + 1]);
            provided(
                spread(vertices, [from], |vertex| graph.successors(vertex))
                    .iter()
                    .any(|&(reached, _)| reached == to),
            )
        }
        _ => {
            let mut components = Components::new(vertices);
            let cycles = pairs.enumerate().filter(|&(_, (u, v))| !components.join(u, v));
            let first_cycle =
                cycles.map(|(edge, _)| edge).min().filter(|_| function == Function::Tree);
            unless_at(first_cycle)
                .and(provided((vertices - components.count) as u64 + 1 == declared_vertices))
        }
    }
}

/// `ends` holds where each interval starts, then where each ends. One that is reversed has no point.
fn first_overlap(ends: &[i64], rows: Option<&[i64]>) -> Option<usize> {
    let (from, to) = ends.split_at(ends.len() / 2);
    let interval =
        |index: usize| (rows.map_or(0, |rows| rows[index]), from[index], to[index], index);
    let mut all: Vec<_> = (0..from.len()).map(interval).filter(|it| it.1 <= it.2).collect();
    all.sort_unstable();
    let overlaps = all.windows(2).filter(|two| two[0].0 == two[1].0 && two[0].2 >= two[1].1);
    overlaps.map(|two| two[0].3.max(two[1].3)).min()
}

fn points(x: &Value, y: &Value) -> Result<Vec<Point>, Undefined> {
    let is_near =
        |cells: &[i64]| cells.iter().all(|cell| cell.unsigned_abs() <= geometry::FARTHEST);
    match (x.flat()?, y.flat()?) {
        _ if x.len() != y.len() => Err(UNEQUAL_LENGTHS),
        (Flat::Narrow(x), Flat::Narrow(y)) if is_near(&x) && is_near(&y) => {
            Ok(x.iter().copied().zip(y.iter().copied()).collect())
        }
        _ => Err("a coordinate is beyond 4e18"),
    }
}

fn on_points(function: Function, points: &[Point]) -> Holds {
    use std::cmp::Ordering::{Greater, Less};
    match function {
        Function::Noncollinear => unless_at(geometry::first_collinear(points)),
        Function::Convex => provided(geometry::is_convex(points)),
        Function::Clockwise => provided(geometry::orientation(points) == Some(Less)),
        Function::Counterclockwise => provided(geometry::orientation(points) == Some(Greater)),
        _ => provided(geometry::orientation(points).is_some()),
    }
}

/// Whether the cells of one kind are all joined side to side.
fn region(grid: &Value, kind: &Values) -> Result<bool, Undefined> {
    let columns = grid.elements().map(|row| row.len()).max().unwrap_or(0);
    let mut inside = Vec::new();
    for (index, row) in grid.elements().enumerate() {
        inside.extend(row.flat()?.into_numbers().iter().map(|cell| kind.contains(cell)));
        inside.resize((index + 1) * columns, false);
    }
    let next = |cell: usize| neighbours(cell, columns, inside.len()).filter(|&next| inside[next]);
    let reached = spread(inside.len(), inside.iter().position(|&is| is), next);
    Ok(reached.len() == inside.iter().filter(|&&is| is).count())
}

fn walk(grid: &Value, ends: [&Value; 2], wall: &Value) -> Result<bool, Undefined> {
    // Rows of different lengths are padded with walls.
    let (rows, columns) = (grid.len(), grid.elements().map(|row| row.len()).max().unwrap_or(0));
    let mut all = grid.flat()?;
    let count = all.len();
    for value in [wall, ends[0], ends[1]] {
        all.append(if value.is_list() { wall } else { value }.flat()?);
    }
    let keys = equality_keys(all);
    let (wall, mut cells) = (keys[count], keys[..count].iter().copied());
    let mut padded = Vec::with_capacity(rows * columns);
    for (index, row) in grid.elements().enumerate() {
        padded.extend(cells.by_ref().take(row.len()));
        padded.resize((index + 1) * columns, wall);
    }
    let locate = |end: usize| match ends[end] {
        Value::Cells(_, at)
            if (1..=rows as i64).contains(&at[0]) && (1..=columns as i64).contains(&at[1]) =>
        {
            Ok((at[0] as usize - 1) * columns + at[1] as usize - 1)
        }
        position if position.is_list() => Err("an end of the walk lies outside the grid"),
        _ => {
            let mut found = (0..padded.len()).filter(|&cell| padded[cell] == keys[count + 1 + end]);
            found
                .next()
                .filter(|_| found.next().is_none())
                .ok_or("an end of the walk must occur exactly once")
        }
    };
    let (from, to) = (locate(0)?, locate(1)?);
    let open =
        |cell: usize| neighbours(cell, columns, padded.len()).filter(|&next| padded[next] != wall);
    Ok(padded[from] != wall
        && spread(padded.len(), [from], open).iter().any(|&(cell, _)| cell == to))
}
