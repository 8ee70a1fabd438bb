//! The choices of a comparison, and the words for them.

use std::fmt;
use std::str::FromStr;

/// How much of the white space counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    /// `Lines` if the expected output has leading or repeated blanks, and otherwise `Tokens`.
    #[default]
    Auto,
    /// White space only separates tokens.
    Tokens,
    /// As on Baekjoon: like `Lines`, but a line break may stand for a space, and the reverse.
    Spaces,
    /// All of it, but for blanks that end a line and empty lines that end the output.
    Lines,
    /// Every byte, but for the BOM and the carriage returns of a stored answer.
    Exact,
}

/// What may come in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unordered {
    /// Whole lines; in JSON, the elements of the outer list.
    Lines,
    /// Tokens, even across lines; in JSON, the elements of every list.
    Tokens,
}

/// What a tolerance is measured against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// The error may be absolute or relative, whichever is less.
    #[default]
    Either,
    /// The error is the difference itself.
    Absolute,
    /// The error is the difference, divided by the answer.
    Relative,
}

/// What a JSON answer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returned {
    /// One value.
    Once,
    /// A list with a value for each call of a method.
    ByEachCall,
}

impl fmt::Display for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Tokens => "tokens",
            Self::Spaces => "spaces",
            Self::Lines => "lines",
            Self::Exact => "exact",
        })
    }
}

impl FromStr for Spacing {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        named(word, &[Self::Auto, Self::Tokens, Self::Spaces, Self::Lines, Self::Exact])
    }
}

impl fmt::Display for Unordered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lines => "lines",
            Self::Tokens => "tokens",
        })
    }
}

impl FromStr for Unordered {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        named(word, &[Self::Lines, Self::Tokens])
    }
}

fn named<T: Copy + fmt::Display>(word: &str, choices: &[T]) -> Result<T, String> {
    let words: Vec<String> = choices.iter().map(T::to_string).collect();
    match words.iter().position(|known| known == word) {
        Some(index) => Ok(choices[index]),
        None => Err(format!("write one of {}", words.join(", "))),
    }
}
