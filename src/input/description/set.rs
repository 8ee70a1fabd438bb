//! The values of a domain, once its bounds are known.

use super::Number;

/// Machine integers or symbols: a range, less any gaps.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub low: i64,
    pub high: i64,
    /// Inclusive, ascending and strictly inside the range.
    gaps: Vec<(i64, i64)>,
}

impl Set {
    pub const EMPTY: Self = Self::range(1, 0);

    pub const fn range(low: i64, high: i64) -> Self {
        Self { low, high, gaps: Vec::new() }
    }

    pub fn of(ranges: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        let Some(&(low, high)) = ranges.first() else { return Self::EMPTY };
        let mut set = Self::range(low, high);
        for (low, high) in ranges {
            if low > set.high.saturating_add(1) {
                set.gaps.push((set.high + 1, low - 1));
            }
            set.high = set.high.max(high);
        }
        set
    }

    pub fn ranges(&self) -> impl Iterator<Item = (i64, i64)> {
        let lows = std::iter::once(self.low).chain(self.gaps.iter().map(|gap| gap.1 + 1));
        lows.zip(self.gaps.iter().map(|gap| gap.0 - 1).chain([self.high]))
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub fn is_range(&self) -> bool {
        self.gaps.is_empty()
    }

    #[inline]
    pub fn size(&self) -> u64 {
        if self.is_empty() { 0 } else { self.position(self.high).saturating_add(1) }
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        self.low <= value && value <= self.high && self.gap_at(value).is_none()
    }

    #[inline]
    fn gap_at(&self, value: i64) -> Option<&(i64, i64)> {
        self.gaps.iter().find(|gap| gap.0 <= value && value <= gap.1)
    }

    /// How many of `values` are members.
    pub fn count(&self, values: &[i64]) -> usize {
        if self.is_empty() {
            return 0;
        }
        let within = |(low, high): (i64, i64)| {
            let width = high.abs_diff(low);
            values.iter().filter(|value| value.wrapping_sub(low) as u64 <= width).count()
        };
        within((self.low, self.high)) - self.gaps.iter().copied().map(within).sum::<usize>()
    }

    /// The member with `position` members below it.
    #[inline]
    pub fn nth(&self, position: u64) -> i64 {
        let skip = |value: i64, gap: &(i64, i64)| {
            if value >= gap.0 { value + (gap.1 - gap.0 + 1) } else { value }
        };
        self.gaps.iter().fold(self.low.wrapping_add_unsigned(position), skip)
    }

    /// How many members lie below the member `value`.
    #[inline]
    pub fn position(&self, value: i64) -> u64 {
        let below = self.gaps.iter().filter(|gap| gap.1 < value);
        value.abs_diff(self.low) - below.map(|gap| gap.1.abs_diff(gap.0) + 1).sum::<u64>()
    }

    /// The member nearest to `value`. The set must not be empty.
    #[inline]
    pub fn nearest(&self, value: i64) -> i64 {
        match self.gap_at(value) {
            Some(&(low, high)) if value - low < high - value => low - 1,
            Some(&(_, high)) => high + 1,
            None => value.clamp(self.low, self.high),
        }
    }

    /// The primes among the members from `value` on, up or down.
    pub fn primes_from(&self, value: i64, rising: bool) -> impl Iterator<Item = i64> {
        let (first, step) = if rising { (value.max(2), 1) } else { (value, -1) };
        std::iter::successors(Some(first), move |at| at.checked_add(step))
            .take_while(|&at| self.low.max(2) <= at && at <= self.high)
            .filter(|&at| self.contains(at) && primal_check::miller_rabin(at as u64))
    }

    /// The prime member at or below the member `value`, or else the one above it.
    pub fn prime_near(&self, value: i64) -> Option<i64> {
        self.primes_from(value, false).chain(self.primes_from(value, true)).next()
    }

    /// The member farthest from zero.
    pub fn farthest(&self) -> i64 {
        if self.high.unsigned_abs() >= self.low.unsigned_abs() { self.high } else { self.low }
    }

    #[inline]
    pub fn between(&self, low: i64, high: i64) -> Self {
        if self.is_range() {
            return Self::range(self.low.max(low), self.high.min(high));
        }
        Self::of(self.ranges().map(|range| (range.0.max(low), range.1.min(high))))
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let overlaps = |a: (i64, i64)| other.ranges().map(move |b| (a.0.max(b.0), a.1.min(b.1)));
        Self::of(self.ranges().flat_map(overlaps))
    }

    pub fn without(&self, other: &Self) -> Self {
        if other.is_empty() {
            return self.clone();
        }
        let below = other.low.checked_sub(1).map(|high| (i64::MIN, high));
        let above = other.high.checked_add(1).map(|low| (low, i64::MAX));
        self.intersect(&Self::of(other.gaps.iter().copied().chain(below).chain(above)))
    }
}

/// Decimals, or integers that may not fit a machine word.
#[derive(Clone, Debug)]
pub struct WideSet {
    pub ranges: Vec<(Number, Number)>,
    /// The fewest and the most digits after the point.
    pub digits: (u32, u32),
}

impl WideSet {
    pub fn between(mut self, least: Option<&Number>, most: Option<&Number>) -> Self {
        for (low, high) in &mut self.ranges {
            *low = least.map_or(&*low, |least| least.max(low)).clone();
            *high = most.map_or(&*high, |most| most.min(high)).clone();
        }
        self
    }

    pub fn contains(&self, number: &Number) -> bool {
        (self.digits.0..=self.digits.1).contains(&number.scale())
            && self.ranges.iter().any(|(low, high)| low <= number && number <= high)
    }

    /// The member nearest to `number`, with its count of digits if that can be kept.
    pub fn nearest(&self, number: &Number) -> Option<Number> {
        let (fewest, most) = self.digits;
        (number.scale().clamp(fewest, most)..=most).find_map(|scale| {
            let ranges =
                self.ranges.iter().map(|(low, high)| (low.ceil_at(scale), high.floor_at(scale)));
            ranges
                .filter(|(low, high)| low <= high)
                .map(|(low, high)| Number::new(number.floor_at(scale).clamp(low, high), scale))
                .min_by_key(|member| (member - number).abs())
        })
    }
}

#[derive(Clone, Debug)]
pub enum Values {
    Narrow(Set),
    Wide(WideSet),
}

impl Values {
    pub fn contains(&self, number: &Number) -> bool {
        match self {
            Self::Narrow(set) => number.as_int().is_some_and(|int| set.contains(int)),
            Self::Wide(set) => set.contains(number),
        }
    }

    pub fn nearest(&self, number: &Number) -> Option<Number> {
        match self {
            Self::Narrow(set) => {
                (!set.is_empty()).then(|| Number::Int(set.nearest(number.saturate())))
            }
            Self::Wide(set) => set.nearest(number),
        }
    }

    /// The members that are machine integers.
    pub fn narrow(self) -> Set {
        match self {
            Self::Narrow(set) => set,
            Self::Wide(set) => {
                let inward = |(low, high): &(Number, Number)| {
                    (Number::new(low.ceil_at(0), 0).saturate(), high.saturate())
                };
                Set::of(set.ranges.iter().map(inward))
            }
        }
    }

    pub fn widen(self) -> WideSet {
        match self {
            Self::Wide(set) => set,
            Self::Narrow(set) => {
                let ranges = set.ranges().map(|(low, high)| (Number::Int(low), Number::Int(high)));
                WideSet { ranges: ranges.collect(), digits: (0, 0) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_skip_the_gaps() {
        let set = Set::of([(9, 9), (0, 2), (1, 3), (6, 6), (5, 4)]);
        let members: Vec<_> = (0..set.size()).map(|position| set.nth(position)).collect();
        assert_eq!(members, [0, 1, 2, 3, 6, 9]);
        assert!(
            members.iter().zip(0..).all(|(&member, position)| set.position(member) == position)
        );
        assert_eq!(set.count(&[-1, 3, 4, 9, 9]), 3);
        assert_eq!(set.without(&Set::range(1, 6)), Set::of([(0, 0), (9, 9)]));
    }
}
