//! Compares two outputs as a judge does, and shows where they differ.

mod advice;
mod difference;
mod json;
mod layout;
mod options;
#[cfg(test)]
mod tests;
mod tokens;
mod unordered;

pub use difference::Difference;
pub use options::{Returned, Scaling, Spacing, Unordered};

use super::display::bom_length;

/// How two outputs are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// How much of the white space counts.
    pub spacing: Spacing,
    /// Whether `YES` and `yes` are the same. This covers ASCII letters only.
    pub ignore_case: bool,
    /// What may come in any order.
    pub unordered: Option<Unordered>,
    /// The absolute or relative error allowed in a decimal. Two integers must still be equal.
    pub tolerance: Option<f64>,
    /// Which of the two errors that is.
    pub scaling: Scaling,
    /// For the answers of a function or a class, which are compared as values.
    pub json: Option<Returned>,
}

impl Default for Comparison {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Comparison {
    const PLAIN: Self = Self {
        spacing: Spacing::Auto,
        ignore_case: false,
        unordered: None,
        tolerance: None,
        scaling: Scaling::Either,
        json: None,
    };

    /// Returns where the outputs disagree, or `None` if they match. A wrong token anywhere comes
    /// before a difference in layout.
    pub fn first_difference(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        if expected == actual {
            return None;
        }
        // An editor may add a BOM to a stored answer, but no judge accepts one from a solution.
        let expected_start = bom_length(expected);
        let actual_start = bom_length(actual).min(expected_start);
        let (expected, actual) = (&expected[expected_start..], &actual[actual_start..]);
        let in_values = self.json.and_then(|json| self.json_difference(json, expected, actual));
        let difference = in_values.unwrap_or_else(|| {
            self.content_difference(expected, actual)
                .or_else(|| self.layout_difference(expected, actual))
        })?;
        Some(difference.shifted(expected_start, actual_start))
    }

    fn content_difference(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        match self.unordered {
            None => self
                .first_wrong_token(expected, actual)
                .map(|(wanted, got)| Difference::in_token(expected, wanted, actual, got)),
            Some(unit) => self
                .first_unpaired(unit, Spacing::Tokens, expected, actual)
                .map(|unpaired| Difference::unpaired(unit, unpaired, expected, actual)),
        }
    }

    /// For outputs whose tokens agree.
    fn layout_difference(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        let spacing = match (self.spacing, self.unordered) {
            // Tokens that change places take their alignment with them.
            (Spacing::Tokens, _) | (Spacing::Auto, Some(Unordered::Tokens)) => return None,
            (Spacing::Auto, _) if !layout::is_deliberate(expected) => return None,
            (Spacing::Spaces, _) if !layout::is_deliberate(expected) => Spacing::Spaces,
            (Spacing::Auto | Spacing::Spaces | Spacing::Lines, _) => Spacing::Lines,
            (Spacing::Exact, _) => Spacing::Exact,
        };
        if self.unordered == Some(Unordered::Lines) {
            let unpaired = self.first_unpaired(Unordered::Lines, spacing, expected, actual)?;
            return Some(Difference::in_layout_of_line(unpaired, expected, actual));
        }
        let (wanted, got) = layout::first_wrong_gap(spacing, expected, actual)?;
        Some(Difference::in_gap(spacing, expected, wanted, actual, got))
    }
}
