//! Texts that differ a little from a valid one.
//!
//! Where a validator refuses most random cases, it still accepts many of these. So they can show
//! that a description forbids too much.

use crate::input::generate::Entropy;

type Lines = Vec<Vec<String>>;

/// `None` if the change that was drawn does not apply. The result need not be valid.
pub fn changed(text: &[u8], entropy: &mut Entropy) -> Option<Vec<u8>> {
    let tokens = |line: &str| line.split(' ').map(str::to_owned).collect();
    let mut lines: Lines = str::from_utf8(text).ok()?.lines().map(tokens).collect();
    let (row, column) = place(&lines, entropy)?;
    let (other_row, other_column) = place(&lines, entropy)?;
    let (own, other) = (lines[row][column].clone(), lines[other_row][other_column].clone());
    match entropy.below(8) {
        0 => lines[row][column] = other,
        1 => lines[row][column] = lines[other_row].get(column)?.clone(),
        2 => lines[row] = lines[other_row].clone(),
        3 => lines.swap(row, other_row),
        4 => {
            let other_column = entropy.below(lines[row].len());
            lines[row].swap(column, other_column);
        }
        _ => {
            lines[row][column] =
                stepped(&own, entropy).or_else(|| respelled(&own, &other, entropy))?
        }
    }
    Some(lines.iter().flat_map(|line| (line.join(" ") + "\n").into_bytes()).collect())
}

fn place(lines: &Lines, entropy: &mut Entropy) -> Option<(usize, usize)> {
    let row = entropy.below(lines.len().max(1));
    Some((row, entropy.below(lines.get(row)?.len())))
}

/// Sometimes `None` even for a number, which may be a string of digits.
fn stepped(token: &str, entropy: &mut Entropy) -> Option<String> {
    let number: i64 = token.parse().ok().filter(|_| !entropy.one_in(4))?;
    Some(number.checked_add(entropy.pick(&[-1, 1]))?.to_string())
}

/// With a character more or less, or one from `other` in its place.
fn respelled(token: &str, other: &str, entropy: &mut Entropy) -> Option<String> {
    let mut own: Vec<char> = token.chars().collect();
    let known: Vec<char> = token.chars().chain(other.chars()).collect();
    let at = entropy.below(own.len().max(1));
    own.get(at)?;
    match entropy.below(4) {
        0 if own.len() > 1 => drop(own.remove(at)),
        1 => own.insert(at, entropy.pick(&known)),
        _ => own[at] = entropy.pick(&known),
    }
    Some(own.into_iter().collect())
}
