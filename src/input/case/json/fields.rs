//! Reads the JSON of one variable: a value, a string, a row, a grid or a tree.

use super::read::Reader;
use super::scan::Json;
use crate::input::case::read::{Cause, Fault, Reading};
use crate::input::description::*;

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn values(&self, block: BlockId, field: &'a Field) -> Result<Values, Fault<'a>> {
        let values = self.case.scope(block).values_of(field);
        values.map_err(|cause| self.fail(Cause::Undefined(&field.domain.span, cause)))
    }

    #[inline]
    pub(super) fn stop_if_sought(&self, field: &Field) -> Reading<'a> {
        let here = (field.var, self.case.columns[field.var].cells.len());
        if self.sought == Some(here) { Err(self.fail(Cause::Sought)) } else { Ok(()) }
    }

    pub(super) fn field(
        &mut self,
        block: BlockId,
        field: &'a Field,
        content: &Content,
        json: Json<'a>,
    ) -> Reading<'a> {
        self.at = json.at;
        let (var, values) = (field.var, self.values(block, field)?);
        let allowed = |length: &'a Length| {
            let allowed = self.case.scope(block).length(length);
            allowed.map_err(|cause| self.fail(Cause::Undefined(&length.bounds().1.span, cause)))
        };
        let Some(outer) = field.lengths.first() else { return self.cell(field, &values, json) };
        self.counted(Measured::Outer(var), json, allowed(outer)?)?;
        match (content, field.lengths.get(1).map(allowed).transpose()?) {
            (Content::Tree(_), _) => self.tree(field, &values, json),
            (_, None) => self.row(field, &values, json),
            (_, Some(columns)) => {
                for row in json.elements()? {
                    self.counted(Measured::Inner(var), row, columns)?;
                    self.row(field, &values, row)?;
                }
                self.case.end_grid(var);
                Ok(())
            }
        }
    }

    fn row(&mut self, field: &'a Field, values: &Values, json: Json<'a>) -> Reading<'a> {
        if self.syntax.variables[field.var].kind == Kind::Character {
            for (at, character) in json.characters()? {
                self.at = at;
                self.stop_if_sought(field)?;
                if !values.contains(&Number::Int(character as i64)) {
                    return Err(self.fail(Cause::Value(field, values.clone())));
                }
                self.case.columns[field.var].cells.push(character as i64);
            }
        } else {
            json.elements()?.try_for_each(|element| self.cell(field, values, element))?;
        }
        self.case.end_row(field.var);
        Ok(())
    }

    #[inline]
    fn cell(&mut self, field: &'a Field, values: &Values, json: Json<'a>) -> Reading<'a> {
        self.at = json.at;
        self.stop_if_sought(field)?;
        let member = match self.syntax.variables[field.var].kind {
            Kind::Integer | Kind::Decimal => json.number().and_then(|it| as_member(it, values)),
            Kind::Word | Kind::Character => {
                self.symbol(json, values).map(Number::Int).filter(|it| values.contains(it))
            }
        };
        let member = member.ok_or_else(|| self.fail(Cause::Value(field, values.clone())))?;
        self.case.push(field.var, member);
        Ok(())
    }

    fn symbol(&self, json: Json, values: &Values) -> Option<i64> {
        if let Some(truth) = json.boolean() {
            return Some(if truth { TRUE } else { FALSE });
        }
        let Values::Narrow(words) = values else { return None };
        let characters = json.characters().ok()?;
        if let [(_, only)] = characters[..] {
            return Some(only as i64);
        }
        let codes = characters.iter().map(|&(_, character)| character as i64);
        let mut quoted = words.ranges().flat_map(|(low, high)| low.max(TRUE + 1)..=high);
        quoted.find(|word| codes.clone().eq(self.syntax.spell(word).iter().copied()))
    }

    /// The text is in level order, and the row goes from left to right.
    fn tree(&mut self, field: &'a Field, values: &Values, json: Json<'a>) -> Reading<'a> {
        let places: Vec<Json> = json.elements()?.collect();
        // By place: that of its left child, which its right one follows.
        let mut children = vec![None; places.len()];
        let mut next = 1;
        for (place, node) in places.iter().enumerate().filter(|(_, node)| !node.is_null()) {
            if place >= next {
                return Err(node.fault(Cause::Plain("this node has no parent")));
            }
            (children[place], next) = (Some(next), next + 2);
        }
        let node = |place: usize, depth: i64| Some((place, (*children.get(place)?)?, depth));
        let (mut depths, mut above, mut below) = (Vec::new(), Vec::new(), node(0, 0));
        loop {
            while let Some(own @ (_, left, depth)) = below {
                above.push(own);
                below = node(left, depth + 1);
            }
            let Some((place, left, depth)) = above.pop() else { break };
            self.cell(field, values, places[place])?;
            depths.push(depth);
            below = node(left + 1, depth + 1);
        }
        self.case.end_row(field.var);
        self.case.shape_latest(field.var, depths);
        Ok(())
    }
}

/// The member that equals `number`. JSON makes no difference between `2`, `2.0` and `2.00000`.
#[inline]
fn as_member(number: Number, values: &Values) -> Option<Number> {
    if values.contains(&number) {
        return Some(number);
    }
    values.nearest(&number).filter(|nearest| *nearest == number)
}
