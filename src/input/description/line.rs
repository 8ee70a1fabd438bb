//! One line of a description: its fields, how they are spelled, and what it does to the state.

use super::{Domain, Expr, Update, VarId};

/// The fields of one input line, or a single grid. No fields make an empty line.
#[derive(Debug, Default)]
pub struct Line {
    pub fields: Vec<Field>,
    /// The conditions after `if` that mention none of the fields.
    pub preconditions: Vec<Expr>,
    /// The other ones, and the membership of each field that is drawn from a list or a set.
    pub guards: Vec<Expr>,
    pub updates: Vec<Update>,
    /// Whether the next form goes on in the same line of text.
    pub is_open: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Numbers the fields in reading order.
    pub id: usize,
    pub var: VarId,
    pub lengths: Vec<Length>,
    /// For a member of a list or a set, this only holds all the members.
    pub domain: Domain,
    pub among: Option<Expr>,
    /// `None` for a plain value between blanks.
    pub spelling: Option<Box<Spelling>>,
}

/// How a padded number, or one part of a token, is written.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    /// Whether it follows the field before it with no blank.
    pub is_glued: bool,
    pub prefix: String,
    /// Zeros in front fill a number up to so many digits.
    pub width: usize,
    pub suffix: String,
    /// Whether the next field follows with no blank.
    pub is_continued: bool,
}

#[derive(Clone, Debug)]
pub enum Length {
    Exact(Expr),
    Between(Expr, Expr),
}

impl Line {
    /// Whether it has an `if` or a `then`, or draws from a list or a set.
    pub fn has_clauses(&self) -> bool {
        !(self.preconditions.is_empty() && self.guards.is_empty() && self.updates.is_empty())
    }

    pub fn declares(&self, var: VarId) -> bool {
        self.iter().any(|field| field.var == var)
    }
}

impl std::ops::Deref for Line {
    type Target = [Field];

    fn deref(&self) -> &[Field] {
        &self.fields
    }
}

impl<'a> IntoIterator for &'a Line {
    type Item = &'a Field;
    type IntoIter = std::slice::Iter<'a, Field>;

    fn into_iter(self) -> Self::IntoIter {
        self.fields.iter()
    }
}

impl Field {
    /// Whether its rows have lengths that no variable gives.
    pub fn is_open_ended(&self) -> bool {
        matches!(self.lengths.last(), Some(Length::Between(..)))
    }

    pub fn width(&self) -> usize {
        self.spelling.as_ref().map_or(0, |spelling| spelling.width)
    }

    /// Whether its token goes on after it.
    #[inline]
    pub fn is_followed(&self) -> bool {
        self.spelling.as_ref().is_some_and(|it| it.is_continued || !it.suffix.is_empty())
    }
}

impl Length {
    pub fn bounds(&self) -> (&Expr, &Expr) {
        match self {
            Self::Exact(length) => (length, length),
            Self::Between(low, high) => (low, high),
        }
    }

    pub fn mentions(&self, var: VarId) -> bool {
        let (low, high) = self.bounds();
        low.mentions(var) || high.mentions(var)
    }
}
