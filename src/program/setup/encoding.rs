//! A source file that was read as CP949, but was saved in some other encoding.

use std::collections::HashSet;

use encoding_rs::{BIG5, EUC_JP, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::{FailedRun, Hindrance};
use crate::program::Ending;
use crate::program::build::Recipe;

/// Korean comments may hold a Chinese character now and then, but not one in this many.
const FOREIGN_SHARE: usize = 4;

pub fn misread(run: &FailedRun) -> Option<Hindrance> {
    let recipe = run.program.recipe();
    let guessed = recipe.guessed_text();
    // Misread text changes an answer only by being printed, or by being compared with the input.
    let matters = !run.outcome.stdout.is_ascii() || !run.job.input.is_ascii();
    if guessed.is_empty() || !matters || run.outcome.ending != Ending::Success {
        return None;
    }
    let foreign = recipe.text.chars().filter(|&c| is_foreign(c)).count();
    let mostly_korean =
        foreign * FOREIGN_SHARE < recipe.text.chars().filter(|c| !c.is_ascii()).count();
    let piece = match guessed.iter().find(|piece| piece.text.contains(is_foreign)) {
        Some(piece) => piece,
        None if mostly_korean => return None,
        None => guessed.first()?,
    };
    Some(not_korean(piece.line))
}

/// Some Chinese words read as good Korean. Only the text that a program has to match tells them
/// apart: it has a character that the file holds in another encoding, and not in this one.
pub fn contradicted(recipe: &Recipe, text: &[u8]) -> Option<Hindrance> {
    let line = recipe.guessed_text().first()?.line;
    let is_missing =
        |&c: &char| !c.is_ascii() && c != char::REPLACEMENT_CHARACTER && !recipe.text.contains(c);
    let missing: HashSet<char> = String::from_utf8_lossy(text).chars().filter(is_missing).collect();
    [GBK, BIG5, SHIFT_JIS, EUC_JP, WINDOWS_1251, WINDOWS_1252]
        .iter()
        .any(|other| other.decode(&recipe.saved).0.contains(|c| missing.contains(&c)))
        .then(|| not_korean(line))
}

fn not_korean(line: usize) -> Hindrance {
    Hindrance {
        cause: "is not UTF-8, and its text does not look right when it is read as CP949 (Korean); \
                it may be in GBK, Shift JIS or another encoding"
            .to_owned(),
        line: Some(line),
        remedy: "save the file as UTF-8".to_owned(),
    }
}

/// Whether a character is none of the letters, symbols and common syllables of KS X 1001. Text in
/// other encodings soon falls among its Chinese characters, or CP949's rare syllables.
fn is_foreign(character: char) -> bool {
    let mut utf8 = [0; 4];
    let (bytes, _, unmappable) = encoding_rs::EUC_KR.encode(character.encode_utf8(&mut utf8));
    unmappable || !matches!(*bytes, [_] | [0xA1..=0xA9 | 0xB0..=0xC8, 0xA1..=0xFE])
}
