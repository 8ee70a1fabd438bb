//! Draws the points of a polygon, or intervals that do not meet, ahead of their rounds.

use foldhash::HashMap;

use super::Builder;
use super::canvas::make_distinct;
use super::tables::Table;
use crate::input::description::*;
use crate::input::generate::Lens;
use crate::input::generate::plan::{IntervalRule, PointRule};
use crate::input::generate::shapes::{lists, points};

impl Builder<'_, '_> {
    /// The range from the lower bound of one variable of `body` to the upper bound of another.
    fn span(&self, body: BlockId, [from, to]: [VarId; 2], wanted: usize) -> Option<Set> {
        let scope = self.case.scope(self.syntax.blocks[body].parent);
        let [low, high] = [from, to].map(|var| Some(self.syntax.only_field(var)?.domain.ranges()));
        let end =
            |end: &Expr| scope.int(Some(end).filter(|end| !end.varies_in(self.syntax, body))?).ok();
        let whole = Set::range(end(low?.first()?.0)?, end(high?.last()?.1)?);
        Some(self.within_cap(from, Values::Narrow(whole), wanted).narrow())
            .filter(|set| !set.is_empty())
    }

    pub(super) fn points(
        &mut self,
        table: &mut Table,
        rule: &PointRule,
        body: BlockId,
        count: usize,
    ) -> Option<()> {
        let [x, y] = rule.axes.map(|var| self.span(body, [var, var], count));
        let (sides, shaped) = ([x?, y?], self.is_shaped());
        let points = self
            .entropy
            .bulk(count, |entropy| points::points(entropy, &sides, count, rule.demands, shaped))?;
        let coordinates: (Vec<i64>, Vec<i64>) = points.into_iter().unzip();
        for ((var, side), members) in
            rule.axes.into_iter().zip(sides).zip(<[_; 2]>::from(coordinates))
        {
            table.propose(var, Lens::narrow(side), members);
        }
        Some(())
    }

    /// The table has a column for the rows already, if the intervals lie in rows.
    pub(super) fn intervals(
        &mut self,
        table: &mut Table,
        rule: &IntervalRule,
        body: BlockId,
        count: usize,
    ) -> Option<()> {
        let line = self.span(body, rule.ends, 2 * count)?;
        let field = self.syntax.only_field(rule.ends[1])?;
        let is_above =
            |(low, _): &(&Expr, &Expr)| low.mentions(rule.ends[0]) && low.as_variable().is_none();
        let is_strict = field.domain.ranges().iter().any(is_above)
            || self.plan.fields[field.id].limits.iter().any(|limit| limit.op == Op::Greater);
        let most = line.size() / (1 + u64::from(is_strict));
        let mut rows: HashMap<i64, Vec<usize>> = HashMap::default();
        let mut order = Vec::new();
        let proposed = rule.row.and_then(|var| Some((var, table.column(var)?)));
        let (all, mut labels) = proposed
            .map_or((Set::range(0, 0), vec![0; count]), |(_, (lens, labels))| {
                (lens.set.clone(), labels.to_vec())
            });
        let mut spare = (0..all.size()).map(|position| all.nth(position)).peekable();
        for (round, label) in labels.iter_mut().enumerate() {
            while rows.get(label).is_some_and(|rounds| rounds.len() as u64 >= most) {
                spare.next_if_eq(label);
                *label = *spare.peek()?;
            }
            order.extend((!rows.contains_key(label)).then_some(*label));
            rows.entry(*label).or_default().push(round);
        }
        if let Some((var, (lens, _))) = proposed {
            table.propose(var, lens.clone(), labels);
        }

        let (shaped, is_in_order) = (self.is_shaped(), self.is_shaped() && self.entropy.one_in(3));
        let stretches = shaped && self.entropy.one_in(3);
        let mut ends = [vec![0; count], vec![0; count]];
        self.entropy.bulk(count, |entropy| {
            for mut rounds in order.iter().filter_map(|label| rows.remove(label)) {
                // An interval may be a single point. One more place for each makes all ends differ.
                let slack = if is_strict { 0 } else { rounds.len() as i64 };
                let places = Set::range(line.low, line.high.saturating_add(slack));
                let draw = if shaped && !stretches { lists::list } else { lists::uniform };
                let mut cuts = draw(entropy, &places, 2 * rounds.len());
                make_distinct(&mut cuts, &places);
                cuts.sort_unstable();
                for index in (1..cuts.len()).step_by(2).filter(|_| stretches) {
                    cuts[index] = cuts.get(index + 1).map_or(places.high, |next| next - 1);
                }
                if !is_in_order {
                    entropy.shuffle(&mut rounds);
                }
                for (before, (round, cut)) in (0..).zip(rounds.into_iter().zip(cuts.chunks(2))) {
                    ends[0][round] = cut[0] - slack.min(before);
                    ends[1][round] = cut[1] - slack.min(before + 1);
                }
            }
        });
        for (var, members) in rule.ends.into_iter().zip(ends) {
            table.propose(var, Lens::narrow(line.clone()), members);
        }
        Some(())
    }
}
