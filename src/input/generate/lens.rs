//! Lets the shapes, which work on machine integers, give big numbers, decimals and the members of a list too.

use std::sync::Arc;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Entropy;
use crate::input::description::{Number, Set, Values, WideSet};

/// A set for shapes to draw from, and the rising map from its members to the values meant.
#[derive(Clone)]
pub struct Lens {
    pub set: Set,
    wide: Option<Box<Wide>>,
    /// The values meant, where they are no range.
    listed: Option<Arc<[Number]>>,
}

#[derive(Clone)]
struct Wide {
    low: IBig,
    high: IBig,
    scale: u32,
}

/// Positions in a range that is too large to count through.
const LAST: i64 = 1 << 61;
/// This many positions at each end still count one by one.
const EDGE: i64 = 1 << 20;

impl Lens {
    pub fn narrow(set: Set) -> Self {
        Self { set, wide: None, listed: None }
    }

    /// `None` if there are no numbers. They must rise.
    pub fn listed(numbers: Arc<[Number]>) -> Option<Self> {
        let set = Set::range(0, numbers.len().checked_sub(1)? as i64);
        Some(Self { listed: Some(numbers), ..Self::narrow(set) })
    }

    /// `None` if there are no values. With `whole`, the lens covers a full range rather than a part of it.
    pub fn new(entropy: &mut Entropy, values: Values, whole: bool) -> Option<Self> {
        match values {
            Values::Narrow(set) if set.is_empty() => None,
            Values::Narrow(set) if set.size() <= 1 << 63 => Some(Self::narrow(set)),
            values => Self::wide(entropy, &values.widen(), whole),
        }
    }

    fn wide(entropy: &mut Entropy, values: &WideSet, whole: bool) -> Option<Self> {
        let (fewest, most) = values.digits;
        let some = fewest + entropy.up_to((most - fewest).into()) as u32;
        let first = entropy.below(values.ranges.len());
        let ranges = values.ranges[first..].iter().chain(&values.ranges[..first]);
        let at = |scale| {
            ranges.clone().map(move |(low, high)| Wide {
                low: low.ceil_at(scale),
                high: high.floor_at(scale),
                scale,
            })
        };
        let mut wide = at(entropy.pick(&[fewest, some, most]))
            .chain(at(most))
            .find(|wide| wide.low <= wide.high)?;

        if !whole && entropy.one_in(2) {
            // Only numbers up to some size, often just past that of a machine integer.
            let bits = (&wide.low).unsigned_abs().max((&wide.high).unsigned_abs()).bit_len();
            let any = entropy.some(bits);
            let limit = IBig::ONE << entropy.pick(&[any, any, any, 32, 63, 64]);
            if wide.low <= limit && -&limit <= wide.high {
                (wide.low, wide.high) = (wide.low.max(-&limit), wide.high.min(limit));
            }
        }
        let set = match (i64::try_from(&wide.low), i64::try_from(&wide.high)) {
            (Ok(low), Ok(high)) if high.abs_diff(low) <= 2 * LAST as u64 => {
                wide.low = IBig::ZERO;
                wide.high = IBig::ZERO;
                Set::range(low, high)
            }
            _ => Set::range(
                0,
                i64::try_from(&wide.high - &wide.low).map_or(LAST, |width| width.min(LAST)),
            ),
        };
        Some(Self { wide: Some(Box::new(wide)), ..Self::narrow(set) })
    }

    /// Whether each member stands for itself.
    pub fn is_plain(&self) -> bool {
        self.wide.is_none() && self.listed.is_none()
    }

    #[inline]
    pub fn number(&self, member: i64) -> Number {
        match (&self.wide, &self.listed) {
            (Some(wide), _) => Number::new(wide.mantissa(member), wide.scale),
            (_, Some(numbers)) => numbers[member as usize].clone(),
            _ => Number::Int(member),
        }
    }
}

impl Wide {
    fn mantissa(&self, position: i64) -> IBig {
        let width = &self.high - &self.low;
        if position < EDGE || width <= LAST.into() {
            return &self.low + position;
        }
        if position > LAST - EDGE {
            return &self.high - (LAST - position);
        }
        // Each position stands for a stretch of numbers. Taking the first would leave a pattern in the low digits.
        let stretch = (&width - 2 * EDGE) / (LAST - 2 * EDGE + 1);
        let mut noise = Entropy::seeded(position as u64);
        let bytes: Vec<u8> =
            (0..=(&stretch).unsigned_abs().bit_len() / 8).map(|_| noise.up_to(255) as u8).collect();
        &self.low
            + EDGE
            + &stretch * (position - EDGE)
            + IBig::from(UBig::from_le_bytes(&bytes)) % stretch.max(IBig::ONE)
    }
}
