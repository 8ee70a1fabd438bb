//! Checks the length of each list, and recovers from lengths the names that the text leaves out.

use super::read::{Given, Reader};
use super::scan::Json;
use crate::input::case::read::{Cause, Fault, Reading};
use crate::input::description::*;

impl<'a> Reader<'a> {
    /// What a list is a list of.
    fn unit(&self, list: Measured) -> Unit {
        let (var, rank) = match list {
            Measured::Rounds(body) if self.calls.methods_in(body).is_some() => return Unit::Call,
            Measured::Rounds(_) => return Unit::Element,
            Measured::Outer(var) => (var, self.syntax.variables[var].rank),
            Measured::Inner(var) => (var, 1),
        };
        match &self.syntax.variables[var] {
            _ if rank == 2 => Unit::Row,
            Variable { kind: Kind::Character, .. } => Unit::Character,
            Variable { shape: Some(_), .. } => Unit::Node,
            _ => Unit::Element,
        }
    }

    /// The length of a list, which must be in `least..=most`.
    pub(super) fn counted(
        &self,
        list: Measured,
        json: Json<'a>,
        (least, most): (usize, usize),
    ) -> Result<usize, Fault<'a>> {
        let unit = self.unit(list);
        let wanted = match unit.count(json)? {
            count if (least..=most).contains(&count) => return Ok(count),
            _ if least == most => unit.words(least),
            count if count < least => format!("at least {}", unit.words(least)),
            _ => format!("at most {}", unit.words(most)),
        };
        let told = format!("expected {wanted}{}, found {}", self.owner(list), unit.count(json)?);
        Err(json.fault(Cause::Told(told)))
    }

    fn owner(&self, list: Measured) -> String {
        match list {
            Measured::Rounds(body) => {
                format!(" for `{}`", self.syntax.text(&self.syntax.blocks[body].span))
            }
            Measured::Outer(var) => format!(" in `{}`", self.syntax.variables[var].name),
            Measured::Inner(var) => format!(" in a row of `{}`", self.syntax.variables[var].name),
        }
    }

    /// Reads a field that is in no argument: a fixed value, or a length.
    pub(super) fn unwritten(
        &mut self,
        block: BlockId,
        field: &'a Field,
        given: &Given<'a>,
    ) -> Reading<'a> {
        let values = self.values(block, field)?;
        let mut rulers = self.calls.rulers[field.id].iter();
        let measured =
            rulers.find_map(|ruler| Some((ruler, self.find(ruler.list, given).transpose()?)));
        let number = match measured {
            Some((ruler, json)) => self.solve(block, field, &values.narrow(), ruler, json?)?,
            None => {
                let name = &self.syntax.variables[field.var].name;
                let told = || self.fail(Cause::Told(format!("no value is left for `{name}`")));
                values.nearest(&Number::Int(0)).ok_or_else(told)?
            }
        };
        self.stop_if_sought(field)?;
        self.case.push(field.var, number);
        Ok(())
    }

    /// The first list of some kind that the round has.
    fn find(&self, list: Measured, given: &Given<'a>) -> Result<Option<Json<'a>>, Fault<'a>> {
        if matches!(list, Measured::Rounds(body) if self.calls.methods_in(body).is_some()) {
            return Ok(self.script.map(|[names, _]| names));
        }
        let Some(&(content, json)) = given.iter().find(|(content, _)| content.holds(list)) else {
            return Ok(None);
        };
        let inside: Vec<_> = match (content, list) {
            (Content::Rounds(own, _), Measured::Rounds(body)) if *own == body => {
                return Ok(Some(json));
            }
            (Content::Rounds(_, each), _) => [&**each].into_iter().zip(json.elements()?).collect(),
            (Content::Tuple(parts), _) => parts.iter().zip(json.elements()?).collect(),
            (_, Measured::Inner(_)) => return Ok(json.elements()?.next()),
            _ => return Ok(Some(json)),
        };
        self.find(list, &inside)
    }

    /// The member of `set` that gives a list the length that it has.
    fn solve(
        &mut self,
        block: BlockId,
        field: &'a Field,
        set: &Set,
        Ruler { list, length }: &Ruler,
        json: Json<'a>,
    ) -> Result<Number, Fault<'a>> {
        let (unit, var) = (self.unit(*list), field.var);
        let count = unit.count(json)?;
        self.at = json.at;
        let mut length_at = |value: i64| {
            self.case.push(var, Number::Int(value));
            let length = self.case.scope(block).int(length).unwrap_or(i64::MAX);
            self.case.retract(var);
            length
        };
        let value = match length.as_variable() {
            Some(_) => count as i64,
            None => Interval::new(set.low.into(), set.high.into())
                .first(|value| length_at(value as i64) >= count as i64) as i64,
        };
        if set.contains(value) && length_at(value) == count as i64 {
            return Ok(Number::Int(value));
        }
        let syntax = self.syntax;
        let (name, domain) = (&syntax.variables[var].name, syntax.text(&field.domain.span));
        let formula = match length.as_variable() {
            Some(_) => String::new(),
            None => format!("`{}` with ", syntax.text(&length.span)),
        };
        let (found, owner) = (unit.words(count), self.owner(*list));
        let told =
            format!("found {found}{owner}, which does not fit {formula}`{name} in {domain}`");
        Err(self.fail(Cause::Told(told)))
    }
}

#[derive(Clone, Copy)]
enum Unit {
    Element,
    Row,
    Character,
    /// Of a tree, which has `null` between them.
    Node,
    /// Of a method, after that of the constructor.
    Call,
}

impl Unit {
    fn count(self, json: Json) -> Result<usize, Fault<'static>> {
        Ok(match self {
            Self::Element | Self::Row => json.elements()?.count(),
            Self::Character => json.characters()?.len(),
            Self::Node => json.elements()?.filter(|place| !place.is_null()).count(),
            Self::Call => json.elements()?.skip(1).count(),
        })
    }

    fn words(self, count: usize) -> String {
        let noun = match self {
            Self::Element => "element",
            Self::Row => "row",
            Self::Character => "character",
            Self::Node => "node",
            Self::Call => "method call",
        };
        format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
    }
}
