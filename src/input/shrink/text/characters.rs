//! Replaces the characters of words and grids by plainer ones.

use super::document::Document;
use super::trials::{Trials, plainness};
use super::{Attempt, HIGH_EFFORT};

pub fn simplify(trials: &mut Trials, effort: usize) {
    let document = Document::new(trials.best());
    // A row of a grid of digits may read as an integer, so in the end integers get a turn too.
    let words = document
        .tokens
        .iter()
        .filter(|token| token.number.is_none() || effort >= HIGH_EFFORT && token.span.len() > 1);
    let positions = words.flat_map(|token| token.span.clone());
    let positions: Vec<_> = positions.filter(|&at| trials.best()[at].is_ascii_graphic()).collect();

    let mut alphabet: Vec<_> = positions.iter().map(|&at| trials.best()[at]).collect();
    alphabet.sort_unstable_by_key(|&byte| plainness(byte));
    alphabet.dedup();

    // The first of each class, for strings of letters or digits; then the plainest in use, for
    // alphabets such as `#.` or `RGB`.
    replace_pieces(trials, &positions, effort, first_of_class);
    for &plain in alphabet.iter().take(2) {
        replace_pieces(trials, &positions, effort, |_| plain);
    }
    // Renaming a character everywhere keeps equal characters equal.
    for &old in alphabet.iter().take(effort) {
        for new in (first_of_class(old)..old).take(3) {
            if replace(trials, &positions, |byte| if byte == old { new } else { byte })
                == Some(Attempt::Fails)
            {
                break;
            }
        }
    }
    if positions.len() <= effort / 4 {
        for &at in &positions {
            let old = trials.best()[at];
            let mut plainer = (first_of_class(old)..old).skip(1).take(2);
            plainer.any(|new| replace(trials, &[at], |_| new) == Some(Attempt::Fails));
        }
    }
}

fn first_of_class(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        _ => byte,
    }
}

/// Replaces ever smaller pieces of `positions`.
fn replace_pieces(trials: &mut Trials, positions: &[usize], effort: usize, new: impl Fn(u8) -> u8) {
    let mut size = positions.len().next_power_of_two();
    while size > 0 && positions.len() / size <= effort / 2 {
        for piece in positions.chunks(size) {
            if trials.should_move_on() {
                break;
            }
            replace(trials, piece, &new);
        }
        size /= 2;
    }
}

/// Tries the new character wherever it is plainer. Returns `None` if it is nowhere.
fn replace(trials: &mut Trials, positions: &[usize], new: impl Fn(u8) -> u8) -> Option<Attempt> {
    let best = trials.best();
    let changes = positions.iter().map(|&at| (at, new(best[at])));
    let mut changes = changes.filter(|&(at, new)| plainness(new) < plainness(best[at])).peekable();
    changes.peek()?;
    let mut text = best.to_vec();
    changes.for_each(|(at, new)| text[at] = new);
    Some(trials.attempt(text))
}
