//! How large a case should be, and how large one is.

use super::{Generator, Role, Temper};
use crate::input::case::{ABSENT, Case, group};
use crate::input::description::{BlockId, Interval, Syntax, VarId};

/// What to ask of the generator besides validity.
#[derive(Clone, Debug)]
pub struct Scale {
    /// About how many values the case may have.
    pub values: u64,
    pub aim: Aim,
    /// Upper limits. One on values gives way where it would leave no valid case, or no choice.
    pub caps: Option<Measure>,
    /// In place of one that is drawn.
    pub temper: Option<Temper>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Any size that fits.
    Varied,
    /// The largest sizes that fit.
    Largest,
    /// The largest sizes, and every number close to its cap.
    Caps,
    /// Every size and value uniform in its range, without shapes.
    Uniform,
}

impl Scale {
    pub(super) fn is_shaped(&self) -> bool {
        matches!(self.aim, Aim::Varied | Aim::Largest)
            && !matches!(self.temper, Some(Temper::Random | Temper::Different))
    }

    pub fn new(values: u64, aim: Aim) -> Self {
        Self { values, aim, caps: None, temper: None }
    }

    pub(super) fn cap(&self, axis: Axis) -> u64 {
        self.caps.as_ref().map_or(u64::MAX, |caps| caps[axis])
    }
}

/// One way in which a case can be large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    /// The distance of a number from zero.
    Magnitude(VarId),
    /// The length of a row that no variable gives.
    Length(VarId),
    /// The rounds of a `repeat until`.
    Rounds(BlockId),
}

/// What a cap along an axis holds down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bounds {
    /// How many tests an input holds.
    Tests,
    /// How many elements, rounds or vertices there are.
    Length,
    /// How large a number is that counts nothing.
    Number,
}

impl Generator {
    /// The ways in which a case of this description can be large.
    pub fn axes(&self) -> impl Iterator<Item = (Axis, Bounds)> {
        let syntax = self.description.syntax();
        let numbers = syntax.variables.iter().enumerate().filter_map(|(var, variable)| {
            let bounds = match self.plan.roles[var] {
                Role::Tests => Bounds::Tests,
                Role::Size | Role::Extent => Bounds::Length,
                Role::Value if variable.is_numeric() && !variable.is_hidden() => Bounds::Number,
                Role::Value | Role::Label => return None,
            };
            Some((Axis::Magnitude(var), bounds))
        });
        let rows = syntax.blocks.iter().flat_map(|block| block.fields());
        let rows = rows.filter(|field| field.is_open_ended()).map(|field| Axis::Length(field.var));
        let repeats =
            (0..syntax.blocks.len()).filter(|&block| syntax.blocks[block].until.is_some());
        numbers.chain(rows.chain(repeats.map(Axis::Rounds)).map(|axis| (axis, Bounds::Length)))
    }

    /// A cap along each of the [`axes`](Self::axes).
    pub fn caps(&self, mut cap: impl FnMut(Axis, Bounds) -> u64) -> Measure {
        let mut caps = Measure::filled(self.description.syntax(), u64::MAX);
        self.axes().for_each(|(axis, bounds)| caps[axis] = cap(axis, bounds));
        caps
    }

    /// The most that the description allows along the axes of one kind.
    pub fn greatest(&self, kind: Bounds) -> u64 {
        let most = |axis| match axis {
            Axis::Magnitude(var) => {
                self.plan.ranges[var].greatest_magnitude().min(i64::MAX.into()) as u64
            }
            Axis::Length(_) | Axis::Rounds(_) => self.classes.last().copied().unwrap_or_default(),
        };
        self.axes()
            .filter(|(_, bounds)| *bounds == kind)
            .map(|(axis, _)| most(axis))
            .max()
            .unwrap_or(0)
    }
}

/// A size along every axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure(Vec<[u64; 3]>);

impl Measure {
    pub fn filled(syntax: &Syntax, size: u64) -> Self {
        Self(vec![[size; 3]; syntax.variables.len().max(syntax.blocks.len())])
    }

    pub fn of(case: &Case, axes: impl IntoIterator<Item = Axis>) -> Self {
        let mut measure = Self::filled(case.syntax(), 0);
        let longest = |ends: &[u32]| {
            (0..ends.len()).map(|index| group(ends, index).len() as u64).max().unwrap_or(0)
        };
        for axis in axes {
            measure[axis] = match axis {
                Axis::Magnitude(var) => Some(case.range(var))
                    .filter(|range| !range.is_empty())
                    .map_or(0, |range| range.greatest_magnitude().try_into().unwrap_or(u64::MAX)),
                Axis::Length(var) => longest(&case.columns[var].rows),
                Axis::Rounds(block) => longest(&case.rounds[block]),
            };
        }
        measure
    }
}

impl Case {
    /// From the least to the greatest value of a variable.
    fn range(&self, var: VarId) -> Interval {
        let cells = self.columns[var].cells.iter().filter(|&&cell| cell != ABSENT);
        cells
            .map(|&cell| Interval::of(&self.number(var, cell)))
            .fold(Interval::EMPTY, Interval::hull)
    }
}

impl Axis {
    fn slot(self) -> (usize, usize) {
        match self {
            Self::Magnitude(var) => (var, 0),
            Self::Length(var) => (var, 1),
            Self::Rounds(block) => (block, 2),
        }
    }

    pub fn name(self, syntax: &Syntax) -> String {
        match self {
            Self::Magnitude(var) => syntax.variables[var].name.clone(),
            Self::Length(var) => format!("len({})", syntax.variables[var].name),
            Self::Rounds(_) => "rounds".to_owned(),
        }
    }
}

impl std::ops::Index<Axis> for Measure {
    type Output = u64;

    fn index(&self, axis: Axis) -> &u64 {
        &self.0[axis.slot().0][axis.slot().1]
    }
}

impl std::ops::IndexMut<Axis> for Measure {
    fn index_mut(&mut self, axis: Axis) -> &mut u64 {
        &mut self.0[axis.slot().0][axis.slot().1]
    }
}
