//! testlib's patterns, as far as the language can say them.

use std::iter::Peekable;
use std::str::Chars;

use crate::input::generate::Entropy;

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub pieces: Vec<Piece>,
    /// Whether `0` matches too.
    pub has_zero: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// One of these words.
    Words(Vec<String>),
    /// `characters` is `None` for a negated class, and `most` for no limit.
    Run { characters: Option<Vec<char>>, least: usize, most: Option<usize> },
}

type Source<'a> = Peekable<Chars<'a>>;

impl Piece {
    /// The first and the last of a run's characters, if those are a range of digits.
    pub fn digits(&self) -> Option<(char, char)> {
        let Self::Run { characters: Some(all), .. } = self else { return None };
        let (first, last) = (*all.first()?, *all.last()?);
        let is_range = all.iter().copied().eq(first..=last);
        (is_range && all.iter().all(char::is_ascii_digit)).then_some((first, last))
    }

    /// Whether it is sure to keep two numbers apart.
    pub fn has_no_digit(&self) -> bool {
        match self {
            Self::Words(words) => {
                words.iter().all(|word| !word.is_empty() && !word.contains(char::is_numeric))
            }
            Self::Run { characters: Some(all), least: 1.., .. } => {
                !all.iter().any(char::is_ascii_digit)
            }
            Self::Run { .. } => false,
        }
    }

    pub fn is_space(&self) -> bool {
        match self {
            Self::Words(words) => words == &[" "],
            Self::Run { characters, least, .. } => {
                characters.as_deref() == Some(&[' ']) && *least == 1
            }
        }
    }
}

impl Pattern {
    pub fn of(pieces: Vec<Piece>) -> Self {
        Self { pieces, has_zero: false }
    }

    pub fn parse(source: &str) -> Option<Self> {
        // testlib drops every space that has no backslash before it.
        let source = source.replace("\\ ", "\0").replace(' ', "").replace('\0', "\\ ");
        let source = &mut source.chars().peekable();
        let pattern = alternatives(source, 0)?;
        (source.next().is_none() && !pattern.pieces.is_empty()).then_some(pattern)
    }

    /// The source of the pattern that matches just these words.
    pub fn of_words(words: &[String]) -> String {
        let escaped = |word: &String| word.chars().flat_map(|c| ['\\', c]).collect::<String>();
        words.iter().map(escaped).collect::<Vec<_>>().join("|")
    }

    /// Whether it leaves some characters to a check by hand.
    pub fn has_open_class(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Run { characters: None, .. }))
    }

    /// Every text that it matches, if those are few.
    pub fn words(&self) -> Option<Vec<String>> {
        const MOST: usize = 64;
        self.pieces.iter().try_fold(vec![String::new()], |starts, piece| {
            let ends: Vec<String> = match piece {
                Piece::Words(words) => words.clone(),
                Piece::Run { characters, least: least @ ..=1, most: Some(1) } => {
                    let one = characters.as_ref()?.iter().map(char::to_string);
                    (*least == 0).then(String::new).into_iter().chain(one).collect()
                }
                Piece::Run { .. } => return None,
            };
            let all =
                starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
            (starts.len() * ends.len() <= MOST).then(|| all.collect())
        })
    }

    pub fn examples(&self, entropy: &mut Entropy) -> Vec<String> {
        let example = |_| {
            let piece = |piece: &Piece| match piece {
                Piece::Words(words) => words[entropy.below(words.len())].clone(),
                Piece::Run { characters, least, most } => {
                    let length =
                        entropy.between(*least.max(&1), most.unwrap_or(usize::MAX).min(least + 9));
                    (0..length)
                        .map(|_| entropy.pick(characters.as_deref().unwrap_or(&['a'])))
                        .collect()
                }
            };
            self.pieces.iter().map(piece).collect()
        };
        self.words().unwrap_or_else(|| (0..6).map(example).collect())
    }
}

fn alternatives(source: &mut Source, depth: usize) -> Option<Pattern> {
    let mut all = vec![sequence(source, depth)?];
    while source.next_if_eq(&'|').is_some() {
        all.push(sequence(source, depth)?);
    }
    match &all[..] {
        [_] => all.pop(),
        // The one word is the zero beside other numbers, or else a closing line.
        [word, rest] | [rest, word]
            if word.words().is_some_and(|it| it.len() == 1) && rest.words().is_none() =>
        {
            Some(Pattern { has_zero: word.words()? == ["0"], ..rest.clone() })
        }
        _ => Some(Pattern::of(vec![Piece::Words(
            all.iter().map(Pattern::words).collect::<Option<Vec<_>>>()?.concat(),
        )])),
    }
}

fn sequence(source: &mut Source, depth: usize) -> Option<Pattern> {
    const MOST_DEPTH: usize = 8;
    let mut pieces = Vec::new();
    while let Some(first) = source.next_if(|c| !"|)".contains(*c)) {
        let characters = match first {
            '(' => {
                let inner =
                    alternatives(source, Some(depth + 1).filter(|&depth| depth < MOST_DEPTH)?)?;
                source.next_if_eq(&')')?;
                (repetition(source)? == (1, Some(1))).then(|| pieces.extend(inner.pieces))?;
                continue;
            }
            '[' => class(source)?,
            '\\' => Some(vec![source.next()?]),
            literal => Some(vec![literal]),
        };
        match (characters.as_deref(), repetition(source)?, pieces.last_mut()) {
            (Some(&[only]), (1, Some(1)), Some(Piece::Words(words))) if words.len() == 1 => {
                words[0].push(only)
            }
            (Some(&[only]), (1, Some(1)), _) => pieces.push(Piece::Words(vec![only.into()])),
            (_, (least, most), _) => pieces.push(Piece::Run { characters, least, most }),
        }
    }
    Some(Pattern::of(pieces))
}

/// After its `[`. The inner `None` is a negated class.
fn class(source: &mut Source) -> Option<Option<Vec<char>>> {
    let is_negated = source.next_if_eq(&'^').is_some();
    let (mut characters, mut is_range) = (Vec::<char>::new(), false);
    loop {
        let next = match source.next()? {
            ']' => break,
            '-' if !is_range && !characters.is_empty() && source.peek() != Some(&']') => {
                is_range = true;
                continue;
            }
            '\\' => source.next()?,
            plain => plain,
        };
        let first = if std::mem::take(&mut is_range) { characters.pop()? } else { next };
        characters.extend(first..=next);
    }
    characters
        .retain(|character| !character.is_control() && *character != char::REPLACEMENT_CHARACTER);
    (is_negated || !characters.is_empty()).then(|| (!is_negated).then_some(characters))
}

fn repetition(source: &mut Source) -> Option<(usize, Option<usize>)> {
    Some(match source.next_if(|c| "?*+{".contains(*c)) {
        None => (1, Some(1)),
        Some('?') => (0, Some(1)),
        Some('*') => (0, None),
        Some('+') => (1, None),
        Some(_) => {
            let counts: String = source.take_while(|&c| c != '}').collect();
            let (least, most) = counts.split_once(',').unwrap_or((&counts, &counts));
            (least.parse::<u32>().ok()? as usize, most.parse().ok())
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_in_testlib() {
        let words = |source| Pattern::parse(source).and_then(|pattern| pattern.words());
        assert_eq!(words("push|pop").unwrap(), ["push", "pop"]);
        assert_eq!(words("([CD]#?|E)").unwrap(), ["C", "C#", "D", "D#", "E"]);
        assert_eq!(words("[a -c\\ \\]-]").unwrap(), ["a", "b", "c", " ", "]", "-"]);
        let any = Piece::Run { characters: None, least: 2, most: Some(50) };
        assert_eq!(Pattern::parse("[^ ]{2,50}"), Some(Pattern::of(vec![any])));
        assert_eq!((Pattern::parse("[a-z"), Pattern::parse("(ab)+")), (None, None));
    }
}
