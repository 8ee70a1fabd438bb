//! Regular expressions that are compiled once, on first use.

use regex::Regex;

/// What patterns call the pieces of a sentence's skeleton, and two shorthands.
const CLASSES: [(&str, &str); 10] = [
    // These three are for the plain text of a function's statement.
    ("<place>", r"<ident>(?:\[[^\[\]]*\])*"),
    ("<ident>", r"\x{2064}?\b[A-Za-z][A-Za-z0-9_]*"),
    ("<nodes>", "(?:(?:the|each|both|given|two|a|binary|search|linked)[ -])*(?:trees?|lists?|BST)"),
    ("<names>", "<v>(?:(?: ?(?:,|、|and|, and|와|과|と|및|および))* ?<v>)*"),
    ("<v>", "[\u{e000}-\u{e3ff}]"),
    ("<c>", "[\u{e400}-\u{e7ff}]"),
    ("<t>", "[\u{e000}-\u{e7ff}]"),
    ("<q>", "[\u{e800}-\u{ebff}]"),
    ("<r>", "[\u{ec00}-\u{efff}]"),
    // Korean particles follow Latin letters directly, so only ASCII counts as part of a word.
    (r"\b", r"(?-u:\b)"),
];

/// A line break and the indent after it, in steps of four, are left out, so that patterns can wrap.
pub fn compile(source: &str) -> Regex {
    let joined: String = source.lines().map(|line| line.trim_start_matches("    ")).collect();
    let expanded = CLASSES.iter().fold(joined, |text, (name, class)| text.replace(name, class));
    Regex::new(&expanded).expect("patterns are constants")
}

macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::input::infer::statement::pattern::compile($source));
        &*PATTERN
    }};
}
pub(super) use pattern;
