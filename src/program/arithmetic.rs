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
        // The checked build does not see into Java's own classes.
        let has_wide_stream =
            ["LongStream", "ToLong", "ToDouble"].iter().any(|name| text.contains(name));
        let adds_unseen = ["Integer::sum", "summingInt"].iter().any(|name| text.contains(name))
            || (text.contains(".sum()") && !has_wide_stream);
        Arithmetic {
            is_narrow: language.shim == Some(Shim::Java) && (!has_wide_type || adds_unseen),
            has_sanitizers: !language.sanitize.is_empty(),
            // Python's integers have no limit.
            loops_over_subsets: language.shim != Some(Shim::Python) && loops_over_subsets(text),
        }
    }
}

/// Whether something is compared with `1 << name`, as in `mask < (1 << n)`, or set to it.
fn loops_over_subsets(source: &str) -> bool {
    let code: String = source.chars().filter(|c| !c.is_whitespace() && *c != '(').collect();
    code.match_indices("<<").any(|(at, _)| {
        let before = code[..at].trim_end_matches(['l', 'L', 'u', 'U']);
        let before = before.strip_suffix("<1").or(before.strip_suffix("=1"));
        let is_bound =
            before.is_some_and(|before| !before.ends_with(['|', '^', '&', '+', '-', '<']));
        is_bound && code[at + 2..].starts_with(char::is_alphabetic)
    })
}

#[cfg(test)]
mod tests {
    use super::loops_over_subsets;

    #[test]
    fn a_bound_is_told_from_a_test_of_one_bit() {
        for bound in ["for (m = 0; m < (1 << n); m++)", "m<1ULL<<(r*c)", "int all = 1 << a.length;"]
        {
            assert!(loops_over_subsets(bound), "{bound}");
        }
        for other in
            ["if ((x & (1 << bit)) != 0)", "x |= 1 << bit", "i < (1 << 20)", "cout << 1 << endl"]
        {
            assert!(!loops_over_subsets(other), "{other}");
        }
    }
}
