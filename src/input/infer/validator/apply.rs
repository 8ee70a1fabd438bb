//! Writes guesses into a sketch.

use super::guesses::Guess;
use crate::input::infer::sketch::{Part, Row, Sketch, numeral};

pub fn with<'g>(sketch: &Sketch, guesses: impl IntoIterator<Item = &'g Guess>) -> Sketch {
    let guesses: Vec<&Guess> = guesses.into_iter().collect();
    let mut sketch = Sketch { parts: block(&sketch.parts, &[], &guesses), doubts: Vec::new() };
    for slot in sketch.slots_mut() {
        for guess in &guesses {
            match guess {
                Guess::Length { name, length } if *name == slot.name => {
                    slot.lengths.last_mut().into_iter().for_each(|last| last.clone_from(length));
                }
                Guess::Bound { name, is_upper, bound } if *name == slot.name => {
                    slot.domain =
                        narrowed(&slot.domain, *is_upper, *bound).unwrap_or(slot.domain.clone());
                }
                _ => {}
            }
        }
    }
    sketch
}

/// `None` unless `bound` is tighter than a constant end of the range.
fn narrowed(domain: &str, is_upper: bool, bound: i128) -> Option<String> {
    let (range, digits) = domain.split_at(domain.find(" digits").unwrap_or(domain.len()));
    let (low, high) = range.split_once("..")?;
    let (value, new) = (|end: &str| end.parse::<f64>().ok(), numeral(bound));
    match is_upper {
        true => ((bound as f64) < value(high)?).then(|| format!("{low}..{new}{digits}")),
        false => ((bound as f64) > value(low)?).then(|| format!("{new}..{high}{digits}")),
    }
}

fn block(parts: &[Part], path: &[usize], guesses: &[&Guess]) -> Vec<Part> {
    let mut all = Vec::new();
    for (position, part) in parts.iter().enumerate() {
        let path = [path, &[position]].concat();
        all.extend(guesses.iter().filter_map(|guess| match guess {
            Guess::Clauses { choice, state, .. } if choice[..choice.len() - 1] == path => {
                state.clone().map(Part::Let)
            }
            _ => None,
        }));
        all.push(match part {
            Part::Repeat(header, body) => {
                Part::Repeat(counted(header, guesses), block(body, &path, guesses))
            }
            Part::Choice(rows) => Part::Choice(
                rows.iter()
                    .enumerate()
                    .map(|(index, row)| with_clauses(row, (&path, index), guesses))
                    .collect(),
            ),
            Part::Line(row) => by_row(row, &path, guesses),
            other => other.clone(),
        });
        all.extend(guesses.iter().filter_map(|guess| match guess {
            Guess::Where(after, condition) if *after == path => {
                Some(Part::Where(condition.clone()))
            }
            _ => None,
        }));
    }
    all
}

/// A grid with conditions on each of its rows becomes a repeat.
fn by_row(line: &Row, path: &[usize], guesses: &[&Guess]) -> Part {
    let conditions = guesses.iter().filter_map(|guess| match guess {
        Guess::InEachRow(grid, condition) if grid == path => Some(Part::Where(condition.clone())),
        _ => None,
    });
    let (mut line, conditions) = (line.clone(), Vec::from_iter(conditions));
    if conditions.is_empty() {
        return Part::Line(line);
    }
    let rows = line.slots[0].lengths.remove(0);
    Part::Repeat(rows, [vec![Part::Line(line)], conditions].concat())
}

fn counted(header: &str, guesses: &[&Guess]) -> String {
    let recounted = guesses.iter().find_map(|guess| match (guess, header.split_once(" until ")?) {
        (Guess::Rounds { until, count }, (_, rest)) if rest.starts_with(until) => {
            Some(format!("{count} until {rest}"))
        }
        _ => None,
    });
    recounted.unwrap_or_else(|| header.to_owned())
}

fn with_clauses(row: &Row, (path, index): (&[usize], usize), guesses: &[&Guess]) -> Row {
    let own = guesses.iter().flat_map(|guess| match guess {
        Guess::Clauses { choice, clauses, .. } if choice == path => &clauses[..],
        _ => &[],
    });
    let own: Vec<_> = own
        .filter(|(row, ..)| *row == index)
        .map(|(_, guard, update)| [&**guard, update])
        .collect();
    let clauses = ["if", "then"].into_iter().enumerate().filter_map(|(kind, keyword)| {
        let items: Vec<&str> =
            own.iter().map(|both| both[kind]).filter(|item| !item.is_empty()).collect();
        (!items.is_empty()).then(|| format!("{keyword} {}", items.join(", ")))
    });
    Row { clauses: clauses.collect::<Vec<_>>().join(" "), ..row.clone() }
}
