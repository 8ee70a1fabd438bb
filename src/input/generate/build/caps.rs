//! Holds values to the caps on their magnitudes, as far as that leaves a choice of valid cases.

use super::Builder;
use crate::input::description::{Number, Set, Values, VarId, WideSet};
use crate::input::generate::Axis;

/// After this many failures the caps are taken to be in the way, as 3 is of `x % 1000 = 0`.
const FAILURES_WITHIN_CAPS: usize = 3;

impl Builder<'_, '_> {
    /// The part of `values` that the cap on `var` leaves, where `wanted` different ones are needed.
    #[inline]
    pub(super) fn within_cap(&self, var: VarId, values: Values, wanted: usize) -> Values {
        let mut cap = self.scale.cap(Axis::Magnitude(var));
        if cap == u64::MAX {
            return values;
        }
        // Exactly as many values as are wanted would make every sorted list the same.
        let mut at_least = (2 * wanted as u64).saturating_sub(1).max(1);
        if !self.plan.roles[var].is_size() {
            let loosenings = self.failures.saturating_sub(FAILURES_WITHIN_CAPS) as u32;
            cap = cap.saturating_mul(4u64.saturating_pow(loosenings));
            // Where a magnitude would leave no choice, or means nothing, the cap counts values.
            let is_far = self.plan.ranges[var].least_magnitude() >= cap.into();
            if is_far || !self.syntax.variables[var].is_numeric() {
                at_least = at_least.max(cap);
            }
        }
        let [cap, at_least] = [cap, at_least].map(|count| count.min(i64::MAX as u64) as i64);
        match values {
            Values::Narrow(set) => Values::Narrow(narrow_part(set, cap, at_least)),
            Values::Wide(set) => Values::Wide(wide_part(set, cap, at_least)),
        }
    }
}

/// The members up to `cap` from zero, or as much further as it takes to have `at_least` of them.
fn narrow_part(set: Set, cap: i64, at_least: i64) -> Set {
    if set.size() <= at_least as u64 {
        return set;
    }
    let (middle, more) = (set.position(set.nearest(0)), at_least as u64 - 1);
    let ends = [middle.saturating_sub(more), middle.saturating_add(more).min(set.size() - 1)];
    let reach = ends.map(|end| set.nth(end).saturating_abs()).into_iter().fold(cap, i64::max);
    set.between(-reach, reach)
}

fn wide_part(set: WideSet, cap: i64, at_least: i64) -> WideSet {
    let Some(nearest) = set.nearest(&Number::Int(0)) else { return set };
    let reach = (&nearest.abs() + &Number::Int(at_least - 1)).max(Number::Int(cap));
    set.between(Some(&-&reach), Some(&reach))
}
