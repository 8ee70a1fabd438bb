//! The numbers and the texts that a program's source spells out.

use super::Program;
use super::lexer::{self, Comments};

/// Smaller numbers come up by chance.
const LEAST: i64 = 11;

impl Program {
    /// In the order of the source.
    pub fn constants(&self) -> Vec<i64> {
        constants(&self.recipe().text, Comments::of_file(&self.recipe().file))
    }

    /// What stands between quotes, as it is written.
    pub fn literals(&self) -> Vec<String> {
        let quoted = self.recipe().pieces().into_iter().filter(|piece| piece.quoted);
        quoted.map(|piece| piece.text.trim_matches(['"', '\'']).to_owned()).collect()
    }
}

fn constants(source: &str, comments: Comments) -> Vec<i64> {
    let source = without_digit_separators(source);
    let mut found = Vec::new();
    for piece in lexer::pieces(&source, comments).iter().filter(|piece| !piece.quoted) {
        let mut code = piece.text;
        while let Some(start) = code.find(is_part_of_word) {
            let (value, rest) = folded(&code[start..]);
            found.extend(value.filter(|&value| value >= LEAST));
            code = rest;
        }
    }
    found
}

fn without_digit_separators(source: &str) -> String {
    let is_digit = |at: usize| source.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_separator =
        |at: usize, c| matches!(c, '\'' | '_') && is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
    source.char_indices().filter(|&(at, c)| !is_separator(at, c)).map(|(_, c)| c).collect()
}

fn is_part_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// The value of the word at the start, with what literals add to it as in `1e9 + 7`, and the rest.
fn folded(code: &str) -> (Option<i64>, &str) {
    type Operation = fn(i64, i64) -> Option<i64>;
    const OPERATIONS: [(&str, Operation); 5] = [
        ("<<", |a, b| a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?)),
        ("**", |a, b| a.checked_pow(b.try_into().ok()?)),
        ("*", i64::checked_mul),
        ("+", i64::checked_add),
        ("-", i64::checked_sub),
    ];
    let (mut value, mut rest) = literal(code);
    let extended = |value: i64, rest| {
        let rest = str::trim_start_matches(rest, [' ', ')']);
        OPERATIONS.iter().find_map(|(sign, operation)| {
            let (operand, rest) = literal(rest.strip_prefix(sign)?.trim_start());
            Some((operation(value, operand?)?, rest))
        })
    };
    while let Some((larger, after)) = value.and_then(|value| extended(value, rest)) {
        (value, rest) = (Some(larger), after);
    }
    (value, rest)
}

fn literal(code: &str) -> (Option<i64>, &str) {
    let (word, rest) = code.split_at(code.find(|c| !is_part_of_word(c)).unwrap_or(code.len()));
    let digits = word.split(['l', 'L', 'u', 'U', 'i', 'n', '_']).next().unwrap_or_default();
    let whole = |real: f64| (real.fract() == 0.0 && real < i64::MAX as f64).then_some(real as i64);
    let value = match digits.strip_prefix("0x") {
        Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok().or_else(|| whole(digits.parse().ok()?)),
    };
    (value, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_read_as_people_write_them() {
        let source = "int mod = 1e9 + 7, inf = 0x3f3f3f3f, x100 = (1LL << 20) - 1; // 77
            f(998'244'353, 10 ** 9, 250_000u64, \"55\", 0.5, 3, int64_t);";
        let expected = [1_000_000_007, 0x3f3f_3f3f, 1_048_575, 998_244_353, 1_000_000_000, 250_000];
        assert_eq!(constants(source, Comments::SLASHES), expected);
    }
}
