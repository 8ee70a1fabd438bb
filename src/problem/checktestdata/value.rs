//! The values of a script, and the operators on them.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

/// No power may have more bits.
const MOST_BITS: usize = 1 << 24;

/// Values that are `==` in a script may differ here only if one is an integer and one is not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Integer(IBig),
    /// The bits of an `f64`.
    Real(u64),
    Text(Arc<[u8]>),
    Truth(bool),
}

impl Value {
    pub fn real(number: f64) -> Self {
        // Adding zero makes -0 the same as 0.
        Self::Real((number + 0.0).to_bits())
    }

    /// `text` has the form of a number.
    pub fn number(text: &str) -> Option<Self> {
        text.parse().map(Self::Integer).ok().or_else(|| text.parse().ok().map(Self::real))
    }

    pub fn count(count: usize) -> Self {
        Self::Integer(count.into())
    }

    fn as_real(&self) -> Result<f64, &'static str> {
        match self {
            Self::Integer(integer) => Ok(integer.to_f64().value()),
            Self::Real(bits) => Ok(f64::from_bits(*bits)),
            _ => Err("expected a number"),
        }
    }

    pub fn as_count(&self) -> Result<usize, &'static str> {
        let Self::Integer(integer) = self else { return Err("expected an integer") };
        integer.try_into().map_err(|_| "a count is negative or too large")
    }

    pub fn as_text(&self) -> Result<Arc<[u8]>, &'static str> {
        if let Self::Text(text) = self { Ok(text.clone()) } else { Err("expected a string") }
    }

    pub fn as_truth(&self) -> Result<bool, &'static str> {
        if let Self::Truth(truth) = self { Ok(*truth) } else { Err("expected a condition") }
    }

    pub fn compare(&self, other: &Self) -> Result<Ordering, &'static str> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Ok(a.cmp(b)),
            (Self::Text(a), Self::Text(b)) => Ok(a.cmp(b)),
            _ => Ok(self.as_real()?.total_cmp(&other.as_real()?)),
        }
    }

    pub fn apply(&self, operator: &str, other: &Self) -> Result<Self, &'static str> {
        let holds = |test: fn(Ordering) -> bool| self.compare(other).map(test).map(Self::Truth);
        match (operator, self, other) {
            ("<", ..) => holds(Ordering::is_lt),
            ("<=", ..) => holds(Ordering::is_le),
            (">", ..) => holds(Ordering::is_gt),
            (">=", ..) => holds(Ordering::is_ge),
            ("==", ..) => holds(Ordering::is_eq),
            ("!=", ..) => holds(Ordering::is_ne),
            ("/" | "%", ..) if other.as_real()? == 0.0 => Err("a division by zero"),
            (_, Self::Integer(a), Self::Integer(b)) => Ok(Self::Integer(match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => a / b,
                "%" => a % b,
                _ if other.as_count()?.saturating_mul(a.bit_len()) > MOST_BITS => {
                    return Err("a power is too large");
                }
                _ => a.pow(other.as_count()?),
            })),
            _ => {
                let (a, b) = (self.as_real()?, other.as_real()?);
                Ok(Self::real(match operator {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "/" => a / b,
                    "%" => a % b,
                    _ => a.powf(b),
                }))
            }
        }
    }
}
