//! Works out what each variable is for, from where the description uses it.

use super::*;

impl Plan {
    pub(super) fn assign_roles(&mut self, syntax: &Syntax) {
        let fields = syntax.fields();
        let lengths = fields.iter().flat_map(|(_, field)| &field.lengths);
        let lengths: Vec<&Length> =
            lengths.chain(syntax.blocks.iter().flat_map(|block| &block.rounds)).collect();
        let is_single = |var: VarId| {
            syntax.variables[var].rank == 0 && syntax.variables[var].kind == Kind::Integer
        };
        let upper_bounds = |field: &'_ Field| {
            field.domain.ranges().iter().flat_map(|(_, high)| high.variables()).collect::<Vec<_>>()
        };

        self.roles = vec![Role::Value; syntax.variables.len()];
        for (_, field) in &fields {
            if field.domain.ranges().iter().any(|(_, high)| {
                high.as_int().is_none()
                    && high.any(&|part| {
                        matches!(part.node, Node::Variable(_) | Node::Round(_) | Node::State(_))
                    })
            }) {
                self.roles[field.var] = Role::Label;
            }
        }
        for var in
            fields.iter().flat_map(|(_, field)| upper_bounds(field)).filter(|&var| is_single(var))
        {
            if self.roles[var] == Role::Value {
                self.roles[var] = Role::Extent;
            }
        }
        // Backwards, because whatever pushes a size up is a size too, and is read before it.
        for (_, field) in fields.iter().rev().filter(|(_, field)| is_single(field.var)) {
            if lengths.iter().any(|length| length.mentions(field.var))
                || self.roles[field.var].is_size()
            {
                let limits = self.fields[field.id]
                    .limits
                    .iter()
                    .filter(|limit| !limit.op.accepts(std::cmp::Ordering::Less));
                let lower_bounds = field
                    .domain
                    .ranges()
                    .into_iter()
                    .map(|(low, _)| low)
                    .chain(limits.map(|limit| &limit.bound));
                for var in lower_bounds
                    .flat_map(Expr::variables)
                    .chain([field.var])
                    .filter(|&var| is_single(var))
                {
                    self.roles[var] = Role::Size;
                }
            }
        }
        for (body, block) in syntax.blocks.iter().enumerate() {
            if let (Some(Length::Exact(rounds)), true) =
                (&block.rounds, self.has_sizes(syntax, body))
            {
                rounds
                    .variables()
                    .into_iter()
                    .filter(|&var| is_single(var))
                    .for_each(|var| self.roles[var] = Role::Tests);
            }
        }

        for &(_, field) in &fields {
            let is_checked = self
                .blocks
                .iter()
                .flat_map(|block| &block.checks)
                .any(|(_, check)| check.mentions(field.var));
            self.fields[field.id].constrains =
                is_checked || self.is_used_by_fields(syntax, field.var);
        }
        for body in 0..self.blocks.len() {
            self.blocks[body].scans_lists = self.scans_lists(syntax, body);
            // Only values that nothing else depends on may change after their round was checked.
            let is_free = |&var: &VarId| {
                let is_fixed =
                    |field: &Field| !field.domain.any(&|bound| bound.varies_in(syntax, body));
                let is_plain = !syntax.variables[var].wide && !self.roles[var].is_size();
                is_plain
                    && syntax.only_field(var).is_some_and(is_fixed)
                    && !self.is_used_by_fields(syntax, var)
            };
            self.blocks[body].distinct_cells =
                self.blocks[body].distinct_cells.iter().copied().filter(is_free).collect();
        }
        for (block, _, _, field) in syntax.line_fields() {
            let is_fixed = !field.domain.any(&|bound| bound.varies_in(syntax, block));
            self.fields[field.id].is_column = block != TOP
                && field.lengths.is_empty()
                && is_fixed
                && self.fields[field.id].among.is_none()
                && !self.roles[field.var].is_size();
        }
        for (body, plan) in self.blocks.iter_mut().enumerate() {
            let is_column = |var: VarId| {
                syntax.blocks[body]
                    .fields()
                    .any(|field| field.var == var && self.fields[field.id].is_column)
            };
            let block = &syntax.blocks[body];
            let is_numbered = |part: &Expr| matches!(part.node, Node::Round(_));
            let is_movable = |field: &Field| {
                let bounds =
                    field.lengths.iter().flat_map(|length| <[&Expr; 2]>::from(length.bounds()));
                let mut others = bounds
                    .chain(&self.fields[field.id].filters)
                    .chain(plan.checks.iter().map(|(_, check)| check));
                field.lengths.len() < 2
                    && !field.domain.any(&is_numbered)
                    && !others.any(|expr| expr.any(&is_numbered))
            };
            let has_state = block.updates().next().is_some()
                || block.lines().any(|line| !line.preconditions.is_empty());
            plan.can_reorder =
                block.children.is_empty() && !has_state && block.fields().all(is_movable);
            // A column meets a bound on its own sum as a list does, which keeps its shape.
            plan.quotas.retain(|quota| {
                !quota
                    .total
                    .as_call(Function::Sum)
                    .and_then(|list| list[0].as_variable())
                    .is_some_and(is_column)
            });
        }
    }

    /// Whether rounds of a block can differ in size.
    pub fn has_sizes(&self, syntax: &Syntax, block: BlockId) -> bool {
        let body = &syntax.blocks[block];
        body.fields().any(|field| self.roles[field.var].is_size() || field.is_open_ended())
            || body
                .children
                .iter()
                .any(|&child| syntax.blocks[child].until.is_some() || self.has_sizes(syntax, child))
    }

    fn scans_lists(&self, syntax: &Syntax, block: BlockId) -> bool {
        let is_list = |expr: &&Expr| expr.ty.depth > 0;
        let calls_on_list = |part: &Expr| {
            matches!(part.node, Node::Call(..)) && part.operands().iter().any(is_list)
        };
        // A subscript takes one element, however long its list is.
        let scans = |part: &Expr| {
            !matches!(part.node, Node::Subscript(..)) && part.operands().iter().any(is_list)
        };
        let length_scans = |length: &Length| {
            let (low, high) = length.bounds();
            low.any(&scans) || high.any(&scans)
        };
        // A filter such as `l < r` may be written on lists, yet is checked a round at a time.
        let field_scans = |field: &Field| {
            field.domain.any(&scans)
                || field.lengths.iter().any(length_scans)
                || self.fields[field.id].filters.iter().any(|filter| filter.any(&calls_on_list))
        };
        let form_scans = |form: &Form| match form {
            Form::Where(condition) => condition.any(&scans),
            Form::Repeat(body) => syntax.blocks[*body].rounds.as_ref().is_some_and(length_scans),
            Form::Line(_) | Form::Choice(_) | Form::Update(_) => false,
        };
        let block = &syntax.blocks[block];
        block.fields().any(field_scans) || block.forms.iter().any(form_scans)
    }

    fn is_used_by_fields(&self, syntax: &Syntax, var: VarId) -> bool {
        let uses = |field: &Field| {
            field.domain.mentions(var)
                || self.fields[field.id].filters.iter().any(|filter| filter.mentions(var))
        };
        let feeds = |(_, Update { change, .. }): (BlockId, &Update)| match change {
            Change::Enter { members, entry } => members.mentions(var) || entry.mentions(var),
            Change::EnterRange { low, high, entry } => {
                [low, high, entry].iter().any(|it| it.mentions(var))
            }
            Change::Become(value) => value.mentions(var),
            Change::Empty => false,
        };
        syntax.fields().into_iter().any(|(_, field)| uses(field)) || syntax.updates().any(feeds)
    }
}
