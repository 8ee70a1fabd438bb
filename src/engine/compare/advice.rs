//! Finds the options under which a rejected output would be accepted.

use super::{Comparison, Spacing, Unordered};

/// What statements allow, tightest first.
const USUAL_TOLERANCES: [f64; 4] = [1e-9, 1e-6, 1e-4, 1e-2];

impl Comparison {
    /// The command-line options that would accept `actual`, if it is rejected only for its case,
    /// rounding, order or layout.
    pub fn option_that_accepts(&self, expected: &[u8], actual: &[u8]) -> Option<String> {
        let accepts = |other: &Self| other.first_difference(expected, actual).is_none();
        let [.., widest] = USUAL_TOLERANCES;
        let loosest = Self {
            spacing: Spacing::Tokens,
            ignore_case: true,
            unordered: Some(Unordered::Tokens),
            tolerance: Some(widest.max(self.tolerance.unwrap_or(0.0))),
            ..*self
        };
        if accepts(self) || !accepts(&loosest) {
            return None;
        }
        // Take back each freedom as far as the output can do without it.
        let mut needed = loosest;
        needed = [self.unordered, Some(Unordered::Lines)]
            .map(|unordered| Self { unordered, ..needed })
            .into_iter()
            .find(accepts)
            .unwrap_or(needed);
        needed = std::iter::once(self.tolerance)
            .chain(USUAL_TOLERANCES.map(Some))
            .map(|tolerance| Self { tolerance, ..needed })
            .find(accepts)
            .unwrap_or(needed);
        needed = Some(Self { ignore_case: self.ignore_case, ..needed })
            .filter(accepts)
            .unwrap_or(needed);
        needed = [self.spacing, Spacing::Lines]
            .map(|spacing| Self { spacing, ..needed })
            .into_iter()
            .find(accepts)
            .unwrap_or(needed);
        Some(needed.options_beyond(self))
    }

    fn options_beyond(&self, given: &Self) -> String {
        let mut options = Vec::new();
        if self.spacing != given.spacing {
            options.push(format!("--compare {}", self.spacing));
        }
        if self.ignore_case != given.ignore_case {
            options.push("--ignore-case".to_owned());
        }
        if let Some(unit) = self.unordered.filter(|_| self.unordered != given.unordered) {
            options.push(format!("--unordered {unit}"));
        }
        if let Some(tolerance) = self.tolerance.filter(|_| self.tolerance != given.tolerance) {
            options.push(format!("--tolerance {tolerance:e}"));
        }
        options.join(" ")
    }
}
