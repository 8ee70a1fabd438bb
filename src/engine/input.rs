//! What solvers are given, and how large it is.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use foldhash::quality::FixedState;

use super::display::excerpt;
use crate::input::case::{ABSENT, Case, InputError, Strictness, decoded};
use crate::input::description::{Description, Number};
use crate::input::generate::{Axis, Generator, Measure, Role};

/// Judge text, with its parsed form where there is a description. Clones are cheap.
#[derive(Clone)]
pub struct Input(Arc<Content>);

struct Content {
    case: Option<Case>,
    /// A function reads the case, so the text is only written when someone wants it.
    text: OnceLock<Vec<u8>>,
    footprint: Footprint,
    ranges: Vec<Option<Extremes>>,
}

/// The least and the greatest of some numbers.
#[derive(Clone)]
pub struct Extremes(pub Number, pub Number);

/// The three ways in which an input can be costly. They trade off: a table that cannot take six
/// large numbers can take a hundred small ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Footprint {
    pub values: u64,
    /// The greatest count of anything but tests: of elements, rows or vertices.
    /// Without a description, the longest word.
    pub length: u64,
    /// The greatest distance from zero among the other numbers.
    pub magnitude: u64,
}

impl Footprint {
    /// Whether it is no larger in any way.
    pub fn is_within(self, other: Self) -> bool {
        self.values <= other.values
            && self.length <= other.length
            && self.magnitude <= other.magnitude
    }
}

impl Input {
    pub fn parsed(case: Case, generator: &Generator) -> Self {
        let ranges: Vec<_> = (0..case.columns.len()).map(|var| range(&case, var)).collect();
        let mut footprint = Footprint { values: case.size() as u64, ..Footprint::default() };
        for (var, range) in ranges.iter().enumerate() {
            let Some(Extremes(low, high)) = range else { continue };
            let axis = match generator.plan.roles[var] {
                _ if !case.syntax().variables[var].is_numeric() => continue,
                Role::Size | Role::Extent => &mut footprint.length,
                Role::Value => &mut footprint.magnitude,
                Role::Tests | Role::Label => continue,
            };
            *axis = (*axis).max(low.saturate().unsigned_abs()).max(high.saturate().unsigned_abs());
        }
        Self(Arc::new(Content { case: Some(case), text: OnceLock::new(), footprint, ranges }))
    }

    /// For a problem with no description.
    pub fn plain(text: Vec<u8>) -> Self {
        let mut footprint = Footprint::default();
        for word in text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
            footprint.values += 1;
            match str::from_utf8(word).ok().and_then(|word| word.parse::<i64>().ok()) {
                Some(number) => {
                    footprint.magnitude = footprint.magnitude.max(number.unsigned_abs())
                }
                None => footprint.length = footprint.length.max(word.len() as u64),
            }
        }
        Self(Arc::new(Content { case: None, text: text.into(), footprint, ranges: Vec::new() }))
    }

    /// With a description, the text becomes canonical. Without, it only loses a BOM and CRLFs.
    pub fn read(
        bytes: Vec<u8>,
        described: Option<(&Description, &Generator)>,
    ) -> Result<Self, InputError> {
        let bytes = decoded(bytes);
        match described {
            // The validator decides, and it must see the text as it is.
            Some((description, generator)) if generator.is_derived => {
                let plain = Self::read(bytes, None)?;
                let case = description.read_as(plain.text(), Strictness::Canonical);
                return Ok(case.map_or(plain, |case| Self::parsed(case, generator)));
            }
            Some((description, generator)) => {
                return Ok(Self::parsed(description.read(&bytes)?, generator));
            }
            None => {}
        }
        if memchr::memchr(b'\r', &bytes).is_none() {
            return Ok(Self::plain(bytes));
        }
        let lines = bytes.split(|&byte| byte == b'\n');
        let lines: Vec<_> = lines.map(|line| line.trim_suffix(b"\r")).collect();
        Ok(Self::plain(lines.join(&b'\n')))
    }

    pub fn case(&self) -> Option<&Case> {
        self.0.case.as_ref()
    }

    pub fn text(&self) -> &[u8] {
        self.0.text.get_or_init(|| self.case().map(Case::to_bytes).unwrap_or_default())
    }

    pub fn footprint(&self) -> Footprint {
        self.0.footprint
    }

    /// The number of values; without a description, of words.
    pub fn size(&self) -> u64 {
        self.0.footprint.values
    }

    /// By variable: its values, or the length of its longest string.
    pub fn ranges(&self) -> &[Option<Extremes>] {
        &self.0.ranges
    }

    /// Tells this input from the problem's others.
    pub fn identity(&self) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        match self.case().filter(|case| case.columns.iter().all(|column| column.pool.is_empty())) {
            Some(case) => {
                for column in &case.columns {
                    (&column.cells, &column.rows, &column.grids).hash(&mut hasher);
                }
                case.rounds.hash(&mut hasher);
            }
            None => self.text().hash(&mut hasher),
        }
        hasher.finish()
    }

    /// For the end of a message.
    pub fn quoted(&self) -> String {
        format!("on this input:\n{}", excerpt(self.text(), None).trim_end())
    }
}

fn range(case: &Case, var: usize) -> Option<Extremes> {
    let (variable, column) = (&case.syntax().variables[var], &case.columns[var]);
    let cells = column.cells.iter().copied().filter(|&cell| cell != ABSENT);
    if variable.is_hidden() {
        None
    } else if !variable.is_numeric() {
        let longest = Measure::of(case, [Axis::Length(var)])[Axis::Length(var)] as i64;
        (!column.rows.is_empty()).then_some(Extremes(Number::Int(longest), Number::Int(longest)))
    } else if variable.wide {
        let numbers = cells.map(|cell| case.number(var, cell));
        Some(Extremes(numbers.clone().min()?, numbers.max()?))
    } else {
        let widen = |(low, high): (i64, i64), cell| (low.min(cell), high.max(cell));
        let (low, high) = cells.fold((i64::MAX, i64::MIN), widen);
        (low <= high).then_some(Extremes(Number::Int(low), Number::Int(high)))
    }
}
