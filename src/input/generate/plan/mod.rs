//! Turns conditions into rules for building, so that cases meet them by construction.
//!
//! A condition that fits no rule is only checked, and what it depends on is drawn again.

mod clauses;
mod figures;
mod graphs;
mod needs;
mod patterns;
mod placement;
mod places;
mod roles;

pub use clauses::{GentleEnd, Pace};
pub use figures::{IntervalRule, PointRule};
pub use places::Likeness;

use super::build::Memos;
use super::outlook::Outlook;
use super::shapes::graphs::Demands;
use crate::input::description::*;

pub struct Plan {
    /// By `Field::id`.
    pub fields: Vec<FieldPlan>,
    pub blocks: Vec<BlockPlan>,
    /// Rules on all the values of a row or grid, or of a single value over its repeat. By variable.
    pub lists: Vec<ListRules>,
    pub roles: Vec<Role>,
    /// The range of each variable, less what no valid case can have.
    pub ranges: Vec<Interval>,
    pub memos: Memos,
}

#[derive(Clone, Default)]
pub struct FieldPlan {
    /// `value op bound`, with the bound known beforehand.
    pub limits: Vec<Limit>,
    /// `value in domain`, likewise.
    pub within: Vec<Domain>,
    pub length_limits: Vec<Limit>,
    /// The conditions that can be checked as soon as the field is drawn.
    pub filters: Vec<Expr>,
    /// Whether some value of the field can make the rest of its round impossible.
    pub constrains: bool,
    /// Whether its values for all rounds are drawn at once, as a list.
    pub is_column: bool,
    /// A list or a set to draw its values from, and a set to keep them out of.
    pub among: Option<Expr>,
    pub outside: Option<StateId>,
    /// Whether it may have no value at all, which is known before its line is begun.
    pub may_rule_out_line: bool,
    /// The state that it moves.
    pub gentle_end: Option<(StateId, GentleEnd)>,
}

#[derive(Clone)]
pub struct Limit {
    pub op: Op,
    pub bound: Expr,
}

#[derive(Clone, Default)]
pub struct BlockPlan {
    /// The conditions that no field checks, by the position of their `where` form.
    pub checks: Vec<(usize, Expr)>,
    pub round_limits: Vec<Limit>,
    pub quotas: Vec<Quota>,
    pub paces: Vec<Pace>,
    pub graph: Option<GraphRule>,
    pub points: Option<PointRule>,
    pub intervals: Option<IntervalRule>,
    /// Variables whose values, taken together, differ from round to round.
    pub distinct: Vec<Vec<VarId>>,
    /// Variables inside whose cells all differ, across rounds too.
    pub distinct_cells: Vec<VarId>,
    /// The arguments of `sorted`.
    pub order: Vec<Expr>,
    /// Whether a round is as valid in any other place.
    pub can_reorder: bool,
    /// Whether one step of a round may take as long as a list is, as `x <= sum(A)` does.
    pub scans_lists: bool,
}

/// A bound on a total over the rounds of a repeat, which each round gets a share of.
#[derive(Clone)]
pub struct Quota {
    pub total: Expr,
    pub limit: Limit,
}

#[derive(Clone)]
pub struct GraphRule {
    pub ends: [VarId; 2],
    pub vertices: (Expr, Expr),
    pub demands: Demands,
    pub route: Option<(Expr, Expr)>,
    /// False where two values only look like an edge.
    pub is_required: bool,
}

#[derive(Clone, Default)]
pub struct ListRules {
    pub distinct: bool,
    /// `Some(true)` to descend.
    pub order: Option<bool>,
    /// Each cell is its position's parent in a forest.
    pub parents: bool,
    pub symmetric: bool,
    pub pins: Vec<(Region, Expr)>,
    pub totals: Vec<Total>,
    /// The arguments of `walk` after the grid.
    pub walk: Option<[Expr; 3]>,
    /// The kind of cell that must be connected.
    pub region: Option<Domain>,
    pub balanced: bool,
    /// Each bound is a list, with an element for each place.
    pub limits_by_place: Vec<Limit>,
    /// The rows, this one among them, whose cells make a different tuple at each place.
    pub tuple: Vec<VarId>,
    pub likenesses: Vec<Likeness>,
}

#[derive(Clone)]
pub enum Region {
    Border,
    Diagonal,
    /// By its subscripts.
    Cell(Vec<Expr>),
}

/// A `count` or `sum` of one list, and the conditions on it.
#[derive(Clone)]
pub struct Total {
    /// `None` for the sum.
    pub counted: Option<Domain>,
    pub conditions: Vec<TotalCondition>,
}

#[derive(Clone)]
pub struct TotalCondition {
    pub condition: Expr,
    /// Where the condition names the total.
    pub total: Span,
    /// Where it names the list's length.
    pub lengths: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Decides how many values the case has.
    Size,
    /// A size that counts rounds with sizes of their own, as in "T tests".
    Tests,
    /// The upper bound of labels, such as a number of vertices.
    Extent,
    /// Bounded above by another variable, such as an index.
    Label,
    Value,
}

impl Role {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Size | Self::Tests)
    }
}

impl Plan {
    /// Whether a variable is a plain number, not a count or a label.
    pub fn is_quantity(&self, syntax: &Syntax, var: VarId) -> bool {
        syntax.variables[var].is_numeric() && self.roles[var] == Role::Value
    }

    pub fn new(syntax: &Syntax) -> Self {
        let mut plan = Self {
            fields: vec![FieldPlan::default(); syntax.fields().len()],
            blocks: vec![BlockPlan::default(); syntax.blocks.len()],
            lists: vec![ListRules::default(); syntax.variables.len()],
            roles: Vec::new(),
            memos: Memos::default(),
            ranges: syntax.variables.iter().map(|variable| variable.range).collect(),
        };
        plan.attach_guards(syntax);
        let conditions = syntax.conditions();
        for &(block, position, condition) in &conditions {
            if !plan.place(syntax, block, condition) {
                plan.blocks[block].checks.push((position, condition.clone()));
            }
            plan.recognize(syntax, block, condition);
        }
        plan.complete_graphs(syntax);
        // In two steps, because `walk` needs counts and counts need room.
        for needs in [Self::needs_of_predicates, Self::needs_of_lists] {
            for (block, need) in needs(&plan, syntax) {
                plan.place(syntax, block, &need);
                plan.recognize(syntax, block, &need);
            }
        }
        plan.set_paces(syntax);
        plan.assign_roles(syntax);
        plan.narrow_ranges(syntax);
        plan
    }

    /// The value nearest zero that a variable can ever have.
    pub fn floor(&self, var: VarId) -> Number {
        let (low, high) = self.ranges[var].saturate();
        Number::Int(0.min(high).max(low))
    }

    /// The pairs of variables that are, or look like, the ends of edges.
    pub fn edges(&self) -> impl Iterator<Item = [VarId; 2]> {
        self.blocks.iter().filter_map(|block| Some(block.graph.as_ref()?.ends))
    }

    /// About the size of the largest case, where a bounded total keeps the tests from all being large.
    pub fn most_values_within_quotas(&self, syntax: &Syntax) -> u64 {
        let outside = Estimator::new(syntax, &self.ranges, TOP);
        let of_repeat = |&body: &BlockId| {
            let inside = Estimator { block: body, ..outside };
            let (rounds, values) = (outside.rounds(body).high, inside.values());
            let full_rounds = self.blocks[body].quotas.iter().map(|quota| {
                (outside.of(&quota.limit.bound).allowed_by(quota.limit.op).high
                    / inside.of(&quota.total).high.max(1))
                .max(1)
            });
            full_rounds
                .fold(rounds, i128::min)
                .saturating_mul(values.high)
                .max(rounds.saturating_mul(values.low))
        };
        let lines =
            syntax.blocks[TOP].fields().map(|field| outside.field_values(&field.lengths).high);
        lines
            .chain(syntax.blocks[TOP].children.iter().map(of_repeat))
            .fold(0, i128::saturating_add)
            .try_into()
            .unwrap_or(u64::MAX)
    }

    /// Finds hidden bounds, such as a grid that needs three rows to have an inside.
    fn narrow_ranges(&mut self, syntax: &Syntax) {
        for _ in 0..2 {
            for (block, form, position, field) in syntax.line_fields() {
                let variable = &syntax.variables[field.var];
                let range = self.ranges[field.var];
                if variable.kind != Kind::Integer
                    || variable.rank > 0
                    || variable.wide
                    || range.is_empty()
                {
                    continue;
                }
                let mut known = self.ranges.clone();
                let mut outlook = Outlook::new(syntax, self, &mut known, block, (form, position));
                let narrowed = range.shave(|assumed| outlook.least_values(Some(assumed)).is_some());
                if !narrowed.is_empty() {
                    self.ranges[field.var] = narrowed;
                }
            }
        }
    }
}
