//! The classes and functions that a file declares, in the same terms for every language.

use std::collections::BTreeSet;

use super::tokens::Token;

/// A type that is spelled out at greater length is none that a site uses.
const LONGEST_TYPE: usize = 200;

/// What a constructor is called here, as no language allows for a method.
pub const CONSTRUCTOR: &str = "";

#[derive(Debug, Default)]
pub struct Outline {
    /// Those at the top level.
    pub classes: Vec<String>,
    /// Those at the top level, and the members of those classes.
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub class: Option<String>,
    pub parameters: Vec<Parameter>,
    /// Whether it takes any number of further arguments.
    pub takes_more: bool,
    /// `None` if the file does not say.
    pub returns: Option<Kind>,
    pub is_private: bool,
    /// The words of its body.
    pub mentions: BTreeSet<String>,
    /// Its head as the user wrote it, and where.
    pub head: String,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// Its type, without `const`, `final` or `&`.
    pub spelling: String,
    pub kind: Kind,
    pub has_default: bool,
}

/// What a declared type can hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Anything,
    /// Anything in JavaScript, where a number is a `double`.
    AnythingButLong,
    Void,
    /// With its least and its greatest value.
    Integer(i64, i64),
    Decimal,
    Boolean,
    Character,
    Text,
    List(Box<Kind>),
    Tree,
    Linked,
    /// A type that no description gives.
    Other,
}

impl Kind {
    pub const BYTE: Self = Self::Integer(i8::MIN as i64, i8::MAX as i64);
    pub const SHORT: Self = Self::Integer(i16::MIN as i64, i16::MAX as i64);
    pub const INT: Self = Self::Integer(i32::MIN as i64, i32::MAX as i64);
    pub const LONG: Self = Self::Integer(i64::MIN, i64::MAX);

    /// What `read` makes of a spelling. The bound on its length bounds the recursion of `read`.
    pub fn of(spelling: &str, read: fn(&str) -> Self) -> Self {
        if spelling.len() > LONGEST_TYPE { Self::Other } else { read(spelling) }
    }

    pub fn list(item: Self) -> Self {
        Self::List(Box::new(item))
    }

    /// The kind of the items of the innermost list.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(item) => item.innermost(),
            _ => self,
        }
    }
}

/// `List` and `int` for `List<int>`, if the brackets are `<` and `>`.
pub fn generic(spelling: &str, [open, close]: [char; 2]) -> Option<(&str, &str)> {
    spelling.strip_suffix(close)?.split_once(open)
}

pub fn words_of(tokens: &[Token]) -> BTreeSet<String> {
    tokens.iter().filter(|token| token.is_word()).map(|token| token.text.to_owned()).collect()
}
