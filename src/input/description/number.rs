//! Exact numbers: machine integers where they fit, big decimals where they do not.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid, Gcd, UnsignedAbs};

/// The most digits that a number in a description or an input may have.
pub const MAX_DIGITS: usize = 100_000;

/// Products and powers may pass `MAX_DIGITS` on the way to a result, but not this many bits.
const MAX_BITS: usize = 1 << 20;

/// An integer or a decimal. Equality is by value; a decimal also remembers how it was written.
#[derive(Clone, Debug)]
pub enum Number {
    Int(i64),
    /// `mantissa / 10^scale`. Never an integer that `Int` can hold.
    Wide(Arc<(IBig, u32)>),
}

pub fn power_of_ten(exponent: u32) -> IBig {
    IBig::from(10).pow(exponent as usize)
}

fn floor_div(dividend: IBig, divisor: IBig) -> IBig {
    if divisor < IBig::ZERO {
        (-dividend).div_euclid(-divisor)
    } else {
        dividend.div_euclid(divisor)
    }
}

impl Number {
    pub fn new(mantissa: IBig, scale: u32) -> Self {
        match i64::try_from(&mantissa) {
            Ok(int) if scale == 0 => Self::Int(int),
            _ => Self::Wide(Arc::new((mantissa, scale))),
        }
    }

    /// Reads digits with an optional minus sign and point, which the caller has checked.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let mantissa = [whole, fraction].concat().parse().ok()?;
        Some(Self::new(mantissa, fraction.len() as u32))
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(*int),
            Self::Wide(_) => None,
        }
    }

    /// The number of digits written after the point.
    pub fn scale(&self) -> u32 {
        match self {
            Self::Int(_) => 0,
            Self::Wide(wide) => wide.1,
        }
    }

    /// `self * 10^scale`, rounded down.
    pub fn floor_at(&self, scale: u32) -> IBig {
        let mantissa = match self {
            Self::Int(int) => IBig::from(*int),
            Self::Wide(wide) => wide.0.clone(),
        };
        match scale.cmp(&self.scale()) {
            Ordering::Equal => mantissa,
            Ordering::Greater => mantissa * power_of_ten(scale - self.scale()),
            Ordering::Less => mantissa.div_euclid(power_of_ten(self.scale() - scale)),
        }
    }

    /// `self * 10^scale`, rounded up.
    pub fn ceil_at(&self, scale: u32) -> IBig {
        -(-self).floor_at(scale)
    }

    /// The nearest machine integer at or below this number, if there is one.
    pub fn saturate(&self) -> i64 {
        let beyond = || if *self < Self::Int(0) { i64::MIN } else { i64::MAX };
        self.as_int().or_else(|| self.floor_at(0).try_into().ok()).unwrap_or_else(beyond)
    }

    pub fn abs(&self) -> Self {
        if *self < Self::Int(0) { -self } else { self.clone() }
    }

    fn bits(&self) -> usize {
        self.floor_at(self.scale()).unsigned_abs().bit_len().max(self.scale() as usize * 4)
    }

    /// Both mantissas at the finer of the two scales.
    fn align(&self, other: &Self) -> (IBig, IBig, u32) {
        let scale = self.scale().max(other.scale());
        (self.floor_at(scale), other.floor_at(scale), scale)
    }

    #[inline]
    fn machine(&self, other: &Self, op: impl Fn(i64, i64) -> Option<i64>) -> Option<Self> {
        op(self.as_int()?, other.as_int()?).map(Self::Int)
    }

    pub fn multiply(&self, other: &Self) -> Result<Self, &'static str> {
        if let Some(product) = self.machine(other, i64::checked_mul) {
            return Ok(product);
        }
        if self.bits() + other.bits() > MAX_BITS {
            return Err(TOO_LARGE);
        }
        let product = self.floor_at(self.scale()) * other.floor_at(other.scale());
        Ok(Self::new(product, self.scale() + other.scale()))
    }

    /// The quotient, rounded down.
    pub fn divide(&self, other: &Self) -> Result<Self, &'static str> {
        if let Some(quotient) = self.machine(other, |a, b| (b > 0).then(|| a.div_euclid(b))) {
            return Ok(quotient);
        }
        let (dividend, divisor, _) = self.align(other);
        if divisor.is_zero() {
            return Err("division by zero");
        }
        Ok(Self::new(floor_div(dividend, divisor), 0))
    }

    pub fn remainder(&self, other: &Self) -> Result<Self, &'static str> {
        Ok(self - &self.divide(other)?.multiply(other)?)
    }

    /// Of two integers. That of two zeros is zero.
    pub fn gcd(&self, other: &Self) -> Self {
        match (self.floor_at(0), other.floor_at(0)) {
            (left, right) if left.is_zero() && right.is_zero() => Self::Int(0),
            (left, right) => Self::new(left.gcd(right).into(), 0),
        }
    }

    pub fn is_prime(&self) -> Result<bool, &'static str> {
        match u64::try_from(self.floor_at(0)) {
            Ok(number) => Ok(primal_check::miller_rabin(number)),
            Err(_) if *self < Self::Int(0) => Ok(false),
            Err(_) => Err("`prime` takes only numbers below 2^64"),
        }
    }

    pub fn power(&self, exponent: &Self) -> Result<Self, &'static str> {
        if exponent.scale() > 0 || *exponent < Self::Int(0) {
            return Err("an exponent must be a whole number, zero or more");
        }
        if let Some(power) = self.machine(exponent, |a, b| a.checked_pow(b.try_into().ok()?)) {
            return Ok(power);
        }
        let exponent = exponent.saturate() as usize;
        if self.bits().saturating_mul(exponent) > MAX_BITS {
            return Err(TOO_LARGE);
        }
        Ok(Self::new(self.floor_at(self.scale()).pow(exponent), self.scale() * exponent as u32))
    }
}

pub const TOO_LARGE: &str = "a number may have at most 100,000 digits";

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: Self) -> Number {
        self.machine(other, i64::checked_add).unwrap_or_else(|| {
            let (left, right, scale) = self.align(other);
            Number::new(left + right, scale)
        })
    }
}

impl Neg for &Number {
    type Output = Number;

    #[inline]
    fn neg(self) -> Number {
        match self.as_int().and_then(i64::checked_neg) {
            Some(int) => Number::Int(int),
            None => Number::new(-self.floor_at(self.scale()), self.scale()),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    #[inline]
    fn sub(self, other: Self) -> Number {
        self + &-other
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Self::Int(left), Self::Int(right)) = (self, other) {
            return left.cmp(right);
        }
        let (left, right, _) = self.align(other);
        left.cmp(&right)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mantissa, scale) = match self {
            Self::Int(int) => return int.fmt(f),
            Self::Wide(wide) if wide.1 == 0 => return wide.0.fmt(f),
            Self::Wide(wide) => (&wide.0, wide.1 as usize),
        };
        let sign = if *mantissa < IBig::ZERO { "-" } else { "" };
        let digits = mantissa.unsigned_abs().to_string();
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
        write!(f, "{sign}{whole:0>1}.{}{fraction}", "0".repeat(scale - fraction.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn decimals_keep_their_digits_and_compare_by_value() {
        for text in ["0.50", "-0.007", "12.0", "123456789012345678901234567890"] {
            assert_eq!(number(text).to_string(), text);
        }
        assert_eq!(number("0.50"), number("0.5"));
        assert!(number("-0.007") < number("0"));
    }

    #[test]
    fn division_rounds_down_whatever_the_signs() {
        for (a, b, quotient, remainder) in
            [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1)]
        {
            let (a, b) = (Number::Int(a), Number::Int(b));
            assert_eq!(a.divide(&b), Ok(Number::Int(quotient)));
            assert_eq!(a.remainder(&b), Ok(Number::Int(remainder)));
        }
    }

    #[test]
    fn arithmetic_carries_past_a_machine_word_and_back() {
        let past = &Number::Int(i64::MAX) + &Number::Int(1);
        assert_eq!(past.to_string(), "9223372036854775808");
        assert_eq!((&past - &Number::Int(1)).as_int(), Some(i64::MAX));
    }
}
