//! Mathematical expressions, as a statement writes them and as a description does.

use std::fmt;

use crate::input::infer::sketch::{numeral, quoted};

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i128),
    /// A number with a point, or with too many digits to compute with.
    Literal(String),
    Text(String),
    /// A name and its subscripts.
    Name(String, Vec<Term>),
    Binary(&'static str, Box<Term>, Box<Term>),
    /// With no name it is a tuple, and with `-` a negation.
    Call(&'static str, Vec<Term>),
    /// The first and last of `a_1, a_2, …, a_n`.
    Run(Box<Term>, Box<Term>),
    Dots,
}

impl Term {
    pub fn name(name: &str) -> Self {
        Self::Name(name.to_owned(), Vec::new())
    }

    pub fn binary(operator: &'static str, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn call(function: &'static str, argument: Self) -> Self {
        Self::Call(function, vec![argument])
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Number(number) if number != i128::MIN => Self::Number(-number),
            _ => Self::call("-", self),
        }
    }

    pub fn plus(self, offset: i128) -> Self {
        let (rest, own) = match &self {
            Self::Number(number) => return Self::Number(number.saturating_add(offset)),
            Self::Binary(sign @ ("+" | "-"), rest, last) if let Self::Number(own) = **last => {
                ((**rest).clone(), if *sign == "+" { own } else { own.saturating_neg() })
            }
            _ => (self, 0),
        };
        match own.saturating_add(offset) {
            0 => rest,
            total @ 1.. => Self::binary("+", rest, Self::Number(total)),
            total => Self::binary("-", rest, Self::Number(total.saturating_neg())),
        }
    }

    /// The name without subscripts, if this is a name or a run of them.
    pub fn base(&self) -> Option<&str> {
        match self {
            Self::Name(base, _) => Some(base),
            Self::Run(first, _) => first.base(),
            _ => None,
        }
    }

    pub fn subscripts(&self) -> &[Self] {
        match self {
            Self::Name(_, subscripts) => subscripts,
            _ => &[],
        }
    }

    /// Every name in it, other than in subscripts.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Name(..) | Self::Run(..) => self.base().into_iter().collect(),
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
            Self::Call(_, arguments) => arguments.iter().flat_map(Self::names).collect(),
            _ => Vec::new(),
        }
    }

    pub fn calls(&self, functions: &[&str]) -> bool {
        match self {
            Self::Binary(_, left, right) => left.calls(functions) || right.calls(functions),
            Self::Call(function, arguments) => {
                functions.contains(function) || arguments.iter().any(|term| term.calls(functions))
            }
            _ => false,
        }
    }

    /// This term with each direct operand replaced, unless one of them has no replacement.
    pub fn map(&self, mut replace: impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        Some(match self {
            Self::Binary(operator, left, right) => {
                Self::binary(operator, replace(left)?, replace(right)?)
            }
            Self::Call(function, arguments) => {
                Self::Call(function, arguments.iter().map(replace).collect::<Option<_>>()?)
            }
            _ => self.clone(),
        })
    }

    pub fn constant(&self) -> Option<i128> {
        self.value(&|_| None)
    }

    pub fn value(&self, lookup: &impl Fn(&str) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Name(name, _) => lookup(name),
            Self::Call("-", operand) => operand.first()?.value(lookup)?.checked_neg(),
            Self::Binary(operator, left, right) => {
                let (left, right) = (left.value(lookup)?, right.value(lookup)?);
                match *operator {
                    "+" => left.checked_add(right),
                    "-" => left.checked_sub(right),
                    "*" => left.checked_mul(right),
                    "/" => left.checked_div_euclid(right),
                    "^" => left.checked_pow(right.try_into().ok()?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn tightness(&self) -> u8 {
        match self {
            Self::Binary("^", ..) => 5,
            Self::Call("-", _) | Self::Number(..0) => 4,
            Self::Binary("*" | "/" | "%", ..) => 3,
            Self::Binary("+" | "-", ..) => 2,
            Self::Binary("or", ..) => 0,
            Self::Binary(..) => 1,
            _ => 6,
        }
    }

    fn at_least_as_tight(&self, tightness: u8) -> String {
        if self.tightness() < tightness { format!("({self})") } else { self.to_string() }
    }
}

pub fn listed(terms: &[Term]) -> String {
    terms.iter().map(Term::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&numeral(*number)),
            Self::Literal(digits) => f.write_str(digits),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Name(name, subscripts) => {
                f.write_str(name)?;
                subscripts.iter().try_for_each(|subscript| write!(f, "[{subscript}]"))
            }
            Self::Binary(operator, left, right) => {
                let own = self.tightness();
                let left = left.at_least_as_tight(own + u8::from(*operator == "^"));
                let space = if own <= 1 { " " } else { "" };
                write!(f, "{left}{space}{operator}{space}{}", right.at_least_as_tight(own + 1))
            }
            Self::Call("-", operand) => write!(f, "-{}", operand[0].at_least_as_tight(5)),
            Self::Call(function, arguments) => write!(f, "{function}({})", listed(arguments)),
            Self::Run(first, last) => write!(f, "{first}…{last}"),
            Self::Dots => f.write_str("…"),
        }
    }
}
