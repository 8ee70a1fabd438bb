//! Gathers what the conditions say of points and of intervals.

use super::patterns::columns;
use super::*;
use crate::input::generate::shapes::points::PointDemands;

#[derive(Clone)]
pub struct PointRule {
    pub axes: [VarId; 2],
    pub demands: PointDemands,
}

#[derive(Clone)]
pub struct IntervalRule {
    pub ends: [VarId; 2],
    pub row: Option<VarId>,
}

impl Plan {
    pub(super) fn figure(
        &mut self,
        syntax: &Syntax,
        block: BlockId,
        function: Function,
        arguments: &[Expr],
    ) {
        let Some((variables, body)) = columns(syntax, block, arguments) else { return };
        if variables.iter().any(|&var| syntax.variables[var].wide) || variables[0] == variables[1] {
            return;
        }
        let (plan, pair) = (&mut self.blocks[body], [variables[0], variables[1]]);
        if function == Function::Disjoint {
            plan.intervals = Some(IntervalRule { ends: pair, row: variables.get(2).copied() });
            return;
        }
        let fresh = PointRule { axes: pair, demands: PointDemands::default() };
        let demands = &mut plan.points.get_or_insert(fresh).demands;
        demands.polygon |= function != Function::Noncollinear;
        match function {
            Function::Noncollinear => demands.noncollinear = true,
            Function::Convex => demands.convex = true,
            Function::Clockwise => demands.clockwise = Some(true),
            Function::Counterclockwise => demands.clockwise = Some(false),
            _ => {}
        }
    }
}
