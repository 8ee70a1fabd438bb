//! What a program's language and source say about how its integers can go wrong.

use super::Program;
use super::language::Shim;
use crate::engine::Arithmetic;

impl Program {
    pub fn arithmetic(&self) -> Arithmetic {
        let recipe = self.recipe();
        let (language, text) = (&recipe.language, &recipe.text);
        let has_wide_type =
            ["long", "Long", "BigInteger", "double"].iter().any(|name| text.contains(name));
        // Python's integers have no limit, and where there are sanitizers, they tell for certain.
        let is_unchecked = language.shim != Some(Shim::Python) && language.sanitize.is_empty();
        Arithmetic {
            is_narrow: language.shim == Some(Shim::Java) && !has_wide_type,
            loops_over_subsets: is_unchecked && loops_over_subsets(text),
        }
    }
}

/// Whether something is compared with `1 << name`, as in `mask < (1 << n)`, or set to it.
fn loops_over_subsets(source: &str) -> bool {
    let code: String = source.chars().filter(|c| !c.is_whitespace() && *c != '(').collect();
    ["<1<<", "<1L<<", "=1<<", "=1L<<"].iter().any(|shift| {
        code.match_indices(shift).any(|(at, _)| {
            let is_bit_operation = code[..at].ends_with(['|', '^', '&', '+', '-']);
            !is_bit_operation && code[at + shift.len()..].starts_with(char::is_alphabetic)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::loops_over_subsets;

    #[test]
    fn a_bound_is_told_from_a_test_of_one_bit() {
        for bound in ["for (m = 0; m < (1 << n); m++)", "m<1L<<(r*c)", "int all = 1 << a.length;"] {
            assert!(loops_over_subsets(bound), "{bound}");
        }
        for other in ["if ((x & (1 << bit)) != 0)", "x |= 1 << bit", "i < (1 << 20)"] {
            assert!(!loops_over_subsets(other), "{other}");
        }
    }
}
