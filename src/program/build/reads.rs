//! Puts the shim that watches a validator's reads into its source.

use super::headers::included_name;

const SHIM: &str = include_str!("../shims/reads.hpp");

/// `None` if the source does not include testlib.h.
pub fn traced(source: &str) -> Option<String> {
    let lines: Vec<&str> = source.lines().collect();
    let is_testlib =
        |line: &&str| included_name(line).is_some_and(|name| name.ends_with("testlib.h"));
    let (before, after) = lines.split_at(lines.iter().position(is_testlib)? + 1);
    // The compiler's messages keep the lines of the user's file.
    Some(format!("{}\n{SHIM}#line {}\n{}\n", before.join("\n"), before.len() + 1, after.join("\n")))
}
