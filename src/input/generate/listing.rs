//! Lists every small case, smallest first.
//!
//! Large domains are cut down to the values nearest zero. A pass that ends having left some out
//! starts over with more of them, so a case may come more than once.

use dashu_int::IBig;

use super::build::{Layout, narrowed};
use super::outlook::Outlook;
use super::plan::Region;
use super::{Generator, Plan};
use crate::input::case::{Case, tree};
use crate::input::description::*;

/// In the first pass, a domain larger than this is cut down to `FEW` values.
const SMALL_DOMAIN: u64 = 10;
const FEW: u64 = 3;
/// Both grow this many times with each pass.
const WIDENING: u64 = 16;

/// How much has been listed in full.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Listed {
    /// How many different cases that is.
    pub cases: u64,
    /// Every case of at most this many values.
    pub values: usize,
    /// Whether large domains were cut down to the values nearest zero.
    pub is_partial: bool,
    /// Whether every case has been listed, so that nothing is left out either.
    pub is_finished: bool,
}

/// Yields `None` for each dead end, so that a caller can stop between cases however rare they are.
pub struct Listing<'a> {
    generator: &'a Generator,
    /// The choices that lead to the next case, each with its number of options.
    path: Vec<(u64, u64)>,
    size: usize,
    /// The least size above `size` that a case may have.
    next_size: Option<usize>,
    /// What `FEW` has grown to.
    few: u64,
    /// In this pass.
    so_far: Listed,
    pub listed: Listed,
}

impl<'a> Listing<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        Self::with_few(generator, FEW)
    }

    /// The first pass takes so many values of a large domain.
    pub fn with_few(generator: &'a Generator, few: u64) -> Self {
        Self {
            generator,
            path: Vec::new(),
            size: 0,
            next_size: None,
            few,
            so_far: Listed::default(),
            listed: Listed::default(),
        }
    }

    /// Moves to the next path, like an odometer, then to the next size, then to the next pass.
    fn advance(&mut self) {
        while let Some((taken, options)) = self.path.pop() {
            if taken + 1 < options {
                return self.path.push((taken + 1, options));
            }
        }
        let is_finished = self.next_size.is_none() && !self.so_far.is_partial;
        // What an earlier pass has covered stands until this one catches up.
        if self.size >= self.listed.values || is_finished {
            self.listed = Listed { values: self.size, is_finished, ..self.so_far };
        }
        match self.next_size.take() {
            Some(size) => self.size = size,
            None => {
                self.few = self.few.saturating_mul(WIDENING);
                (self.size, self.so_far) = (0, Listed::default());
            }
        }
    }

    fn small_domain(&self) -> u64 {
        SMALL_DOMAIN.saturating_mul(self.few / FEW)
    }
}

impl Iterator for Listing<'_> {
    type Item = Option<Case>;

    fn next(&mut self) -> Option<Option<Case>> {
        if self.listed.is_finished {
            return None;
        }
        let Generator { description, plan, .. } = self.generator;
        let (syntax, case, known) =
            (description.syntax(), Case::empty(description), plan.ranges.clone());
        let mut walk = Walk { listing: self, syntax, plan, case, known, depth: 0, used: 0 };
        let is_new = walk.forms(TOP).is_some() && walk.used == walk.listing.size;
        let case = is_new.then_some(walk.case).and_then(Case::settle);
        self.so_far.cases += u64::from(case.is_some());
        self.advance();
        Some(case)
    }
}

/// Follows the listing's path, and extends it with first options.
struct Walk<'w, 'a> {
    listing: &'w mut Listing<'a>,
    syntax: &'a Syntax,
    plan: &'a Plan,
    case: Case,
    known: Vec<Interval>,
    depth: usize,
    used: usize,
}

impl Walk<'_, '_> {
    fn choose(&mut self, options: u64) -> Option<u64> {
        if options == 0 {
            return None;
        }
        if self.depth == self.listing.path.len() {
            self.listing.path.push((0, options));
        }
        self.depth += 1;
        Some(self.listing.path[self.depth - 1].0)
    }

    /// Whether `more` values still fit; if not, they make a size to come back to.
    fn fits(&mut self, more: usize) -> Option<()> {
        let needed = self.used.saturating_add(more);
        if needed > self.listing.size {
            self.listing.next_size =
                Some(self.listing.next_size.map_or(needed, |size| size.min(needed)));
        }
        (needed <= self.listing.size).then_some(())
    }

    /// A length from `least` up to `most`, or up to the first that cannot fit.
    fn length(&mut self, (least, most): (usize, usize)) -> Option<usize> {
        let room = self.listing.size - self.used + 1;
        Some(least + self.choose((most.min(room).max(least) - least) as u64 + 1)? as usize)
    }

    fn forms(&mut self, block: BlockId) -> Option<()> {
        for (position, form) in self.syntax.blocks[block].forms.iter().enumerate() {
            match form {
                Form::Line(line) => self.line(block, line, Some(position))?,
                Form::Update(update) => self.case.update(block, update).ok()?,
                Form::Choice(choice) => {
                    let taken = self.choose(choice.alternatives.len() as u64)? as usize;
                    self.case.take_alternative(choice, taken);
                    self.line(block, &choice.alternatives[taken], None)?;
                }
                Form::Repeat(body) => {
                    let rounds = self.length(self.case.scope(block).rounds(*body).ok()?)?;
                    self.fits(rounds)?;
                    self.case.begin_repeat(*body);
                    for _ in 0..rounds {
                        let start = self.used;
                        self.case.add_rounds(*body, 1);
                        self.forms(*body)?;
                        self.fits(usize::from(self.used == start))?;
                        self.used = self.used.max(start + 1);
                    }
                    self.syntax
                        .variables_in(*body)
                        .for_each(|var| self.known[var] = self.plan.ranges[var]);
                }
                Form::Where(condition) => self.case.scope(block).holds(condition).then_some(())?,
            }
        }
        Some(())
    }

    /// `position` is that of the line's form, unless it is an alternative.
    fn line(&mut self, block: BlockId, line: &Line, position: Option<usize>) -> Option<()> {
        for (at, field) in line.iter().enumerate() {
            self.field(block, field, position.map(|position| (position, at)))?;
        }
        self.case.close_line(block, line).ok()
    }

    fn field(
        &mut self,
        block: BlockId,
        field: &Field,
        place: Option<(usize, usize)>,
    ) -> Option<()> {
        let (var, plan) = (field.var, &self.plan.fields[field.id]);
        let values = narrowed(self.case.scope(block), field, plan, |_| true).ok()?;
        if let (Some(place), Values::Narrow(set), true) =
            (place, &values, self.plan.roles[var].is_size())
        {
            self.size(block, var, place, set)?;
        } else {
            let (rows, columns) = match &field.lengths[..] {
                [rows, columns] => (self.case.scope(block).length(rows).ok()?.0, Some(columns)),
                lengths => (1, lengths.first()),
            };
            let columns =
                columns.map_or(Ok((1, 1)), |length| self.case.scope(block).length(length)).ok()?;
            let weight = usize::from(self.syntax.variables[var].is_written);
            let least = weight * rows.saturating_mul(columns.0.max(usize::from(rows > 1)));
            self.fits(least)?;
            let least_used = self.used + least;
            let border = self
                .border(block, var, Layout::grid(rows, columns.0))
                .filter(|_| columns.0 == columns.1);
            for row in 0..rows {
                let length = self.length(columns)?;
                self.fits(weight * length)?;
                for cell in row * length..(row + 1) * length {
                    let pinned = border.as_ref().filter(|(cells, _)| cells.contains(&cell));
                    let number = pinned.map_or_else(
                        || self.value(&values),
                        |(_, number)| values.contains(number).then(|| number.clone()),
                    )?;
                    self.case.push(var, number);
                }
                self.used += weight * length;
                self.case.end_row(var);
                if self.syntax.variables[var].shape.is_some() {
                    let left = |len, _| self.choose(len as u64).unwrap_or(0) as usize;
                    let depths = tree::grow(length, left);
                    self.case.shape_latest(var, depths);
                }
            }
            // Empty rows have taken room too, or no size would be theirs.
            self.used = self.used.max(least_used);
            self.case.end_grid(var);
            self.known[var] = self.plan.ranges[var];
        }
        plan.filters.iter().all(|filter| self.case.scope(block).holds(filter)).then_some(())
    }

    fn border(&self, block: BlockId, var: VarId, layout: Layout) -> Option<(Vec<usize>, Number)> {
        let (_, value) = self.plan.lists[var]
            .pins
            .iter()
            .find(|(region, _)| matches!(region, Region::Border))?;
        Some((layout.border(), self.case.scope(block).number(value).ok()?))
    }

    fn size(&mut self, block: BlockId, var: VarId, place: (usize, usize), set: &Set) -> Option<()> {
        let position = self.choose(set.size())?;
        let size = set.nth(position);
        let from_here = Interval::new(size.into(), set.high.into());
        let least = Outlook::new(self.syntax, self.plan, &mut self.known, block, place)
            .least_values(Some(from_here));
        // A size that only bounds other values adds none, yet cannot go on for ever.
        let is_endless =
            position.saturating_sub(self.listing.size as u64) > self.listing.small_domain();
        if least.and_then(|least| self.fits(least.try_into().unwrap_or(usize::MAX))).is_none()
            || is_endless
        {
            self.listing.so_far.is_partial |= is_endless;
            self.listing.path[self.depth - 1].1 = position + 1;
            return None;
        }
        self.known[var] = Interval::point(size.into());
        self.case.push(var, Number::Int(size));
        self.used += usize::from(self.syntax.variables[var].is_written);
        Some(())
    }

    fn value(&mut self, values: &Values) -> Option<Number> {
        match values {
            Values::Narrow(set) => self.narrow_value(set).map(Number::Int),
            Values::Wide(set) => self.wide_value(set),
        }
    }

    fn narrow_value(&mut self, set: &Set) -> Option<i64> {
        if set.size() <= self.listing.small_domain() {
            return Some(set.nth(self.choose(set.size())?));
        }
        self.listing.so_far.is_partial = true;
        let few = self.listing.few;
        let first = set.position(set.nearest(0)).saturating_sub(few / 2).min(set.size() - few);
        Some(set.nth(first + self.choose(few)?))
    }

    fn wide_value(&mut self, set: &WideSet) -> Option<Number> {
        // The first mantissa and the count of members, for each range at each number of digits.
        let runs = (set.digits.0..=set.digits.1).flat_map(|scale| {
            set.ranges.iter().map(move |(low, high)| {
                let first = low.ceil_at(scale);
                let count = (high.floor_at(scale) - &first + IBig::ONE).max(IBig::ZERO);
                (first, u64::try_from(count).unwrap_or(u64::MAX), scale)
            })
        });
        let size = runs.clone().map(|(_, count, _)| count).fold(0, u64::saturating_add);
        if size <= self.listing.small_domain() {
            let (first, count, scale) =
                runs.clone().nth(self.choose(runs.count() as u64)? as usize)?;
            return Some(Number::new(first + self.choose(count)?, scale));
        }
        self.listing.so_far.is_partial = true;
        let nearest = set.nearest(&Number::Int(0))?;
        let (start, scale) = (nearest.floor_at(nearest.scale()), nearest.scale());
        let distance = self.choose(self.listing.few)?;
        let members = [&start + distance, &start - distance].map(|each| Number::new(each, scale));
        members.into_iter().find(|number| set.contains(number))
    }
}
