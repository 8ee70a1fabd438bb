//! Undoes what copying from a browser does to formulas.

use std::collections::BTreeSet;

use regex::Captures;

use super::super::pattern::pattern;

/// KaTeX puts each subscript and exponent on a line of its own.
pub fn rejoin_scripts(text: &str) -> String {
    if !text.contains("\n\u{200b}") && !pattern!(r"[≤<×]\s?[0-9]+ \n[0-9]+\n ").is_match(text) {
        return text.to_owned();
    }
    let text = pattern!(r" ?\n([^\n]{1,12})\n\x{200b}\n ?").replace_all(text, "_{$1}");
    pattern!(r"([0-9A-Z]) \n([0-9A-Za-z]{1,6})\n ").replace_all(&text, "$1^{$2}").into_owned()
}

pub struct Repair {
    /// Whether each formula comes twice, once for the eye and once for screen readers.
    is_doubled: bool,
    /// Whether nothing in the text is raised, so that exponents may have dropped to the line.
    is_flat: bool,
    guesses: BTreeSet<String>,
}

impl Repair {
    pub fn for_text(text: &str) -> Self {
        let inequalities = pattern!(r"[^\s()]*≤[^\s()]*").find_iter(text);
        Self {
            is_doubled: inequalities.take(50).any(|found| half(found.as_str()).is_some()),
            is_flat: !pattern!(r"[\^$²³⁴-⁹\x{2063}]|_\{|\\\(|(?m)^#+ ").is_match(text),
            guesses: BTreeSet::new(),
        }
    }

    pub fn line(&mut self, line: &str, is_reported: bool) -> String {
        let mut line = line.to_owned();
        if self.is_doubled {
            line = pattern!(r"[^\s()]+").replace_all(&line, undoubled).into_owned();
        }
        if !self.is_flat {
            return line;
        }
        let power =
            pattern!(r"\b(?:(10) ?([3-9]|1[0-8])|(2) ?(3[0-2]|6[0-4]))\b( ?[0-9]|,[0-9]{3})?");
        let raise = |found: &Captures| {
            let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
            let (Some(base), Some(exponent), None) = (parts.next(), parts.next(), parts.next())
            else {
                return found[0].to_owned();
            };
            if is_reported {
                self.guesses.insert(format!("{} as {base}^{exponent}", &found[0]));
            }
            format!("{base}^{exponent}")
        };
        power.replace_all(&line, raise).into_owned()
    }

    pub fn doubt(&self) -> Option<String> {
        let guesses = Vec::from_iter(self.guesses.iter().map(String::as_str)).join(", ");
        (!guesses.is_empty()).then(|| format!("copying may have flattened powers: read {guesses}"))
    }
}

fn half(text: &str) -> Option<&str> {
    let (first, second) = text.split_at_checked(text.len() / 2)?;
    (first == second && !first.is_empty()).then_some(first)
}

fn undoubled(found: &Captures) -> String {
    let word = &found[0];
    let formula = word.strip_suffix("-th").unwrap_or(word.trim_end_matches([',', '.', ';', ':']));
    half(formula).unwrap_or(formula).to_owned() + &word[formula.len()..]
}
