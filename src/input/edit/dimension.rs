//! A count, with all that goes with it: the lists of that length, and the labels that point into them.

use foldhash::HashSet;

use super::{Draft, List};
use crate::input::case::graph::{Graph, spread};
use crate::input::case::{ABSENT, Case, members};
use crate::input::description::*;
use crate::input::generate::Plan;

#[derive(Clone, Copy)]
enum Owner {
    Counter(VarId),
    /// Rows of a length that no variable gives.
    Row(VarId),
    Until(BlockId),
}

/// A kind of list in the description.
#[derive(Clone, Copy, PartialEq)]
enum User {
    Rounds(BlockId),
    Rows(VarId),
    Cells(VarId),
}

pub struct Dimension {
    owner: Owner,
    users: Vec<User>,
    /// Variables whose values are positions, each with the value that means the first.
    labels: Vec<(VarId, i64)>,
    /// Pairs of labels that are the ends of an edge.
    edges: Vec<[VarId; 2]>,
}

/// What becomes of a label whose position is dropped.
#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    /// It moves to the nearest position that is kept: along edges if there are any.
    Merge,
    /// The round or cell that holds it is dropped too.
    Drop,
    /// Labels stay as they are.
    Ignore,
}

impl Dimension {
    /// Outer dimensions first: dropping a test saves shrinking all that is in it.
    pub fn all(syntax: &Syntax, plan: &Plan) -> Vec<Self> {
        let plain =
            |owner, user| Self { owner, users: vec![user], labels: Vec::new(), edges: Vec::new() };
        let mut all = Vec::new();
        for (id, block) in syntax.blocks.iter().enumerate() {
            all.extend(block.until.is_some().then(|| plain(Owner::Until(id), User::Rounds(id))));
            for &var in &block.variables {
                let is_open = block.fields().any(|field| field.var == var && field.is_open_ended());
                all.extend(is_open.then(|| plain(Owner::Row(var), User::Cells(var))));
            }
            // Backwards, because later lists, such as queries, point into earlier ones.
            all.extend(
                block.variables.iter().rev().filter_map(|&var| Self::counted_by(syntax, plan, var)),
            );
        }
        all
    }

    fn counted_by(syntax: &Syntax, plan: &Plan, counter: VarId) -> Option<Self> {
        let (mut users, mut labels) = (Vec::new(), Vec::<(VarId, i64)>::new());
        let counts =
            |length: &Length| matches!(length, Length::Exact(length) if length.mentions(counter));
        users.extend(
            (0..syntax.blocks.len())
                .filter(|&block| syntax.blocks[block].rounds.as_ref().is_some_and(counts))
                .map(User::Rounds),
        );
        let is_inside = |var: VarId| {
            syntax.encloses(syntax.variables[counter].block, syntax.variables[var].block)
        };
        for (_, field) in syntax.fields().into_iter().filter(|(_, field)| is_inside(field.var)) {
            let lists =
                field.lengths.iter().rev().zip([User::Cells(field.var), User::Rows(field.var)]);
            users.extend(lists.filter(|(length, _)| counts(length)).map(|(_, user)| user));
            let variable = &syntax.variables[field.var];
            let Some(&(_, high)) = field
                .domain
                .ranges()
                .last()
                .filter(|_| variable.kind == Kind::Integer && !variable.wide)
            else {
                continue;
            };
            let (bound, is_less) = match &high.node {
                Node::Binary(op @ (Op::Add | Op::Subtract), bound, by) if by.as_int().is_some() => {
                    (&**bound, *op == Op::Subtract)
                }
                _ => (high, false),
            };
            let first = match bound.node {
                Node::Variable(var) if var == counter => {
                    Some(i64::from(!(is_less && variable.range.low == 0)))
                }
                Node::Round(block) if users.contains(&User::Rounds(block)) => Some(1),
                Node::Variable(var) => {
                    labels.iter().find(|label| label.0 == var).map(|label| label.1)
                }
                _ => None,
            };
            if let Some(first) = first.filter(|_| {
                !plan.roles[field.var].is_size() && labels.iter().all(|label| label.0 != field.var)
            }) {
                labels.push((field.var, first));
            }
        }
        users.retain(|user| !matches!(user, User::Rounds(block) if !syntax.encloses(syntax.variables[counter].block, *block)));
        let is_label = |var: &VarId| labels.iter().any(|label| label.0 == *var);
        let edges = plan
            .blocks
            .iter()
            .filter_map(|block| block.graph.as_ref())
            .filter(|graph| graph.is_required)
            .map(|graph| graph.ends);
        let edges = edges.filter(|ends| ends.iter().all(is_label)).collect();
        let variable = &syntax.variables[counter];
        let is_count = variable.rank == 0
            && variable.kind == Kind::Integer
            && !(users.is_empty() && labels.is_empty());
        is_count.then_some(Self { owner: Owner::Counter(counter), users, labels, edges })
    }

    pub fn counter(&self) -> Option<VarId> {
        if let Owner::Counter(var) = self.owner { Some(var) } else { None }
    }

    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// How many times the dimension occurs in a case.
    pub fn instances(&self, case: &Case) -> usize {
        match self.owner {
            Owner::Counter(var) => case.columns[var].cells.len(),
            Owner::Row(var) => case.columns[var].rows.len(),
            Owner::Until(block) => case.rounds[block].len(),
        }
    }

    /// One occurrence, unless it is out of all proportion to the case, as a bound on labels can be.
    pub fn at<'a>(&'a self, case: &'a Case, instance: usize) -> Option<Stretch<'a>> {
        if instance >= self.instances(case) {
            return None;
        }
        let len = match self.owner {
            Owner::Counter(var) => case.value(var, instance).saturate().try_into().ok()?,
            Owner::Row(var) => List::Cells(var, instance).elements(case).len(),
            Owner::Until(block) => List::Rounds(block, instance).elements(case).len(),
        };
        let cells: usize = case.columns.iter().map(|column| column.cells.len()).sum();
        (len <= 4 * cells + 64).then_some(Stretch { dimension: self, case, instance, len })
    }
}

/// One occurrence of a dimension in a case: the positions `0..len`.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    dimension: &'a Dimension,
    case: &'a Case,
    instance: usize,
    pub len: usize,
}

impl Stretch<'_> {
    fn counter(&self) -> Option<VarId> {
        self.dimension.counter()
    }

    /// The rounds of `block` that this occurrence reaches.
    fn rounds(&self, block: BlockId) -> std::ops::Range<usize> {
        let home = self.counter().map_or(block, |var| self.case.syntax().variables[var].block);
        self.case.rounds_within(home, self.instance..self.instance + 1, block)
    }

    fn lists_of(&self, user: User) -> Vec<List> {
        let syntax = self.case.syntax();
        let instances = |var: VarId| self.rounds(syntax.variables[var].block);
        match user {
            User::Rounds(block) => self
                .rounds(syntax.blocks[block].parent)
                .map(|round| List::Rounds(block, round))
                .collect(),
            User::Rows(var) => instances(var).map(|grid| List::Rows(var, grid)).collect(),
            User::Cells(var) if syntax.variables[var].rank == 2 && self.counter().is_some() => {
                members(&self.case.columns[var].grids, instances(var))
                    .map(|row| List::Cells(var, row))
                    .collect()
            }
            User::Cells(var) => instances(var).map(|row| List::Cells(var, row)).collect(),
        }
    }

    pub fn lists(&self) -> Vec<List> {
        self.dimension.users.iter().flat_map(|&user| self.lists_of(user)).collect()
    }

    fn cells(&self, var: VarId) -> std::ops::Range<usize> {
        self.case.cells_of(var, self.rounds(self.case.syntax().variables[var].block))
    }

    /// The position that a label's cell points to.
    fn position(&self, (var, first): (VarId, i64), cell: usize) -> Option<usize> {
        let label = Some(self.case.columns[var].cells[cell]).filter(|&label| label != ABSENT)?;
        usize::try_from(label - first).ok().filter(|&position| position < self.len)
    }

    /// A draft in which the positions come as in `order`, which may leave some out or repeat them.
    pub fn arranged(&self, order: &[usize], labels: Labels) -> Draft {
        let mut draft = Draft::new(self.case);
        self.arrange(&mut draft, order, labels);
        draft
    }

    pub fn arrange(&self, draft: &mut Draft, order: &[usize], labels: Labels) {
        let holds_edges = |list: &List| matches!(list, List::Rounds(block, _) if self.dimension.edges.iter().any(|ends| self.case.syntax().variables[ends[0]].block == *block));
        for list in
            self.lists().into_iter().filter(|list| labels == Labels::Ignore || !holds_edges(list))
        {
            let elements = list.elements(self.case);
            let (start, length) = (elements.start, elements.len());
            let kept = match length.checked_div(self.len) {
                Some(width @ 2..) if length % self.len == 0 => order
                    .iter()
                    .flat_map(|position| position * width..(position + 1) * width)
                    .collect(),
                // A list that is a little longer or shorter lines up with the last positions.
                _ => {
                    let shifted = order
                        .iter()
                        .filter_map(|position| (position + length).checked_sub(self.len));
                    (0..length.saturating_sub(self.len)).chain(shifted).collect::<Vec<_>>()
                }
            };
            draft.keep(list, kept.into_iter().map(|index| start + index).collect(), self.counter());
        }
        if let Some(counter) = self.counter() {
            draft.set(counter, self.instance, Number::Int(order.len() as i64));
        }
        if labels != Labels::Ignore && self.dimension.has_labels() {
            self.relabel(draft, order, labels);
        }
    }

    fn relabel(&self, draft: &mut Draft, order: &[usize], labels: Labels) {
        let mut moved = vec![None; self.len];
        order.iter().enumerate().rev().for_each(|(new, &old)| moved[old] = Some(new));
        let merged = self.merged(&moved);
        let syntax = self.case.syntax();
        let mut doomed: HashSet<(BlockId, usize)> = HashSet::default();
        for &(var, first) in &self.dimension.labels {
            let variable = &syntax.variables[var];
            let is_lost = |cell: usize| {
                labels == Labels::Drop
                    && self.position((var, first), cell).is_some_and(|old| moved[old].is_none())
            };
            for cell in self.cells(var) {
                if let Some(old) = self.position((var, first), cell) {
                    draft.set(var, cell, Number::Int(merged[old] as i64 + first));
                }
                if variable.rank == 0 && is_lost(cell) {
                    doomed.insert((variable.block, cell));
                }
            }
            if variable.rank == 1 && !self.dimension.users.contains(&User::Cells(var)) {
                for list in self.lists_of(User::Cells(var)) {
                    draft.keep(
                        list,
                        list.elements(self.case).filter(|&cell| !is_lost(cell)).collect(),
                        self.counter(),
                    );
                }
            }
        }
        // Merging two vertices leaves a loop where they were joined, and twin edges where they had a common neighbour.
        for &[from, to] in &self.dimension.edges {
            let (block, mut seen, mut had) =
                (syntax.variables[from].block, HashSet::default(), HashSet::default());
            for round in self.rounds(block) {
                let [old, new] = [self.case, &draft.source].map(|case| {
                    let ends = [from, to].map(|var| case.columns[var].cells[round]);
                    (ends[0].min(ends[1]), ends[0].max(ends[1]))
                });
                let is_spoilt =
                    (new.0 == new.1 && old.0 != old.1) | (!seen.insert(new) & had.insert(old));
                doomed.extend(is_spoilt.then_some((block, round)));
            }
        }
        let blocks: HashSet<BlockId> = doomed.iter().map(|(block, _)| *block).collect();
        let home = self.counter().map_or(TOP, |var| syntax.variables[var].block);
        for block in blocks.into_iter().filter(|&block| block != home) {
            for list in self.lists_of(User::Rounds(block)) {
                let rounds =
                    draft.kept.remove(&list).unwrap_or_else(|| list.elements(self.case).collect());
                draft.keep(
                    list,
                    rounds.into_iter().filter(|&round| !doomed.contains(&(block, round))).collect(),
                    self.counter(),
                );
            }
        }
    }

    /// The new position for every old one, given those of the ones that are kept.
    fn merged(&self, moved: &[Option<usize>]) -> Vec<usize> {
        let mut merged: Vec<usize> = Vec::with_capacity(self.len);
        for new in moved {
            merged.push(new.or(merged.last().copied()).unwrap_or(0));
        }
        let graph = Graph::new(self.len, self.links().into_iter());
        let kept = (0..self.len).filter(|&old| moved[old].is_some());
        for (old, from) in spread(self.len, kept, |vertex| graph.successors(vertex)) {
            merged[old] = merged[from];
        }
        merged
    }

    /// Pairs `(a, b)` in which `b` can merge into `a`: both ends of an edge, or a parent and its child.
    fn links(&self) -> Vec<(usize, usize)> {
        let mut links = Vec::new();
        let label = |var: VarId| self.dimension.labels.iter().copied().find(|label| label.0 == var);
        for ends in
            self.dimension.edges.iter().filter_map(|ends| label(ends[0]).zip(label(ends[1])))
        {
            let edges = self
                .cells(ends.0.0)
                .filter_map(|round| self.position(ends.0, round).zip(self.position(ends.1, round)));
            links.extend(edges.flat_map(|(u, v)| [(u, v), (v, u)]));
        }
        let is_own = |var: VarId| {
            let variable = &self.case.syntax().variables[var];
            self.dimension.users.contains(&if variable.rank == 0 {
                User::Rounds(variable.block)
            } else {
                User::Cells(var)
            })
        };
        if let (Some(&parents), true) =
            (self.dimension.labels.iter().find(|label| is_own(label.0)), links.is_empty())
        {
            let children = self.cells(parents.0).rev().zip((0..self.len).rev());
            links.extend(
                children.filter_map(|(cell, child)| Some((self.position(parents, cell)?, child))),
            );
        }
        links
    }
}
