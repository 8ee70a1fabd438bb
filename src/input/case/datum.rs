//! Some values of a case, in a form from which serde fills the user's own types.

use serde::de::value::{Error, SeqDeserializer};
use serde::de::{self, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::tree::Shape;
use super::{Case, group};
use crate::input::description::{Content, FALSE, Kind, TRUE, VarId};

/// What one name holds in one round.
pub enum Datum {
    Int(i64),
    /// A number that is no machine integer, as it is written.
    Numeral(String),
    Text(String),
    Truth(bool),
    /// In place of a tree's missing node.
    Null,
    List(Vec<Datum>),
}

impl Datum {
    /// `None` if the round leaves it out.
    pub fn of_variable(case: &Case, var: VarId, round: usize) -> Option<Self> {
        let (variable, column) = (&case.syntax().variables[var], &case.columns[var]);
        let cell = |&cell: &i64| match variable.kind {
            Kind::Integer if !variable.wide => Self::Int(cell),
            Kind::Integer | Kind::Decimal => Self::Numeral(case.spell(var, &[cell])),
            Kind::Word if case.syntax().calls.is_some() && matches!(cell, FALSE | TRUE) => {
                Self::Truth(cell == TRUE)
            }
            Kind::Word | Kind::Character => Self::Text(case.spell(var, &[cell])),
        };
        let row = |row: usize| match &column.cells[group(&column.rows, row)] {
            cells if variable.kind == Kind::Character => Self::Text(case.spell(var, cells)),
            cells if variable.shape.is_some() => {
                let places = Shape::of(case.depths(var, row)).level_order().into_iter();
                Self::List(places.map(|at| at.map_or(Self::Null, |at| cell(&cells[at]))).collect())
            }
            cells => Self::List(cells.iter().map(cell).collect()),
        };
        (!case.is_absent(var, round)).then(|| match variable.rank {
            0 => cell(&column.cells[round]),
            1 => row(round),
            _ => Self::List(group(&column.grids, round).map(row).collect()),
        })
    }

    fn of_content(case: &Case, content: &Content, round: usize) -> Option<Self> {
        match content {
            Content::Tuple(parts) => Some(Self::of_tuple(case, parts, round)),
            Content::Rounds(body, each) => {
                let rounds = group(&case.rounds[*body], round);
                Some(Self::List(rounds.filter_map(|at| Self::of_content(case, each, at)).collect()))
            }
            _ => Self::of_variable(case, content.variable()?, round),
        }
    }

    pub fn of_tuple(case: &Case, parts: &[Content], round: usize) -> Self {
        Self::List(parts.iter().filter_map(|part| Self::of_content(case, part, round)).collect())
    }

    pub fn spelled_among(&self, variants: &[&'static str]) -> Option<&'static str> {
        let Self::Text(word) = self else { return None };
        let letters = word.replace(['_', '-'], "");
        let mut variants = variants.iter().copied();
        (variants.clone().find(|variant| variant == word))
            .or_else(|| variants.find(|variant| variant.eq_ignore_ascii_case(&letters)))
    }
}

impl IntoDeserializer<'_> for Datum {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A numeral is parsed as the type that is asked for.
macro_rules! parsing {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self {
                Self::Numeral(digits) => visitor.$visit(digits.parse().map_err(Error::custom)?),
                other => other.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Datum {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Int(int) => visitor.visit_i64(int),
            Self::Numeral(text) | Self::Text(text) => visitor.visit_string(text),
            Self::Truth(truth) => visitor.visit_bool(truth),
            Self::Null => visitor.visit_none(),
            Self::List(data) => SeqDeserializer::new(data.into_iter()).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Self::Null = self { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.spelled_among(variants) {
            Some(variant) => visitor.visit_enum(variant.into_deserializer()),
            None => self.deserialize_any(visitor),
        }
    }

    parsing! {
        deserialize_i64 visit_i64, deserialize_i128 visit_i128, deserialize_u64 visit_u64,
        deserialize_u128 visit_u128, deserialize_f32 visit_f32, deserialize_f64 visit_f64
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 u8 u16 u32 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
