//! A description that is still being worked out, and its text.

use std::fmt;

use crate::input::description::{Description, DescriptionError};

const TODO: &str = "# TODO ";

/// Lengths, domains and conditions are kept as they are written in the language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    pub parts: Vec<Part>,
    /// What is unsure, a sentence each. They become `# TODO` comments.
    pub doubts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Line(Row),
    Choice(Vec<Row>),
    /// The header is what stands between `repeat` and the colon.
    Repeat(String, Vec<Part>),
    Where(String),
    Let(String),
}

/// One line of input. With no slots it is an empty line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub slots: Vec<Slot>,
    /// The count of a `repeat ... across` that ends the line, and how many of the slots it takes.
    pub across: Option<(String, usize)>,
    /// Any `if` and `then`.
    pub clauses: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slot {
    pub name: String,
    pub lengths: Vec<String>,
    /// What follows `in`. A set of one member is written with `=`. With none, the name stands
    /// alone, as a `call` does.
    pub domain: String,
    /// If it shares a token with the slot before it, the fixed text between them.
    pub glue: Option<String>,
}

/// Text as a word of the language.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A number as people write it: `2e5` for a round one.
pub fn numeral(number: i128) -> String {
    let digits = number.to_string();
    let head = digits.trim_end_matches('0');
    match digits.len() - head.len() {
        zeros @ 4.. if head.trim_start_matches('-').len() == 1 => format!("{head}e{zeros}"),
        _ => digits,
    }
}

/// The class of exactly these characters, which must not be control characters.
pub fn class(characters: impl IntoIterator<Item = char>) -> String {
    let sorted = Vec::from_iter(std::collections::BTreeSet::from_iter(characters));
    let escaped = |&c: &char| {
        let is_plain = !"\\]-".contains(c) && (c.is_ascii() || c.is_alphanumeric());
        if is_plain { c.to_string() } else { format!("\\{c}") }
    };
    let runs = sorted.chunk_by(|a, b| *a as u32 + 1 == *b as u32).map(|run| match run {
        [first, _, _, .., last] => format!("{}-{}", escaped(first), escaped(last)),
        _ => run.iter().map(escaped).collect(),
    });
    format!("[{}]", runs.collect::<String>())
}

/// The doubts in the text of a sketch.
pub fn doubts_in(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.strip_prefix(TODO)).collect()
}

impl Sketch {
    pub fn description(&self) -> Result<Description, DescriptionError> {
        Description::parse(&self.to_string())
    }

    /// Every slot, in reading order.
    pub fn slots_mut(&mut self) -> Vec<&mut Slot> {
        fn of(parts: &mut [Part]) -> Vec<&mut Slot> {
            let slots = parts.iter_mut().flat_map(|part| match part {
                Part::Line(row) => row.slots.iter_mut().collect(),
                Part::Choice(rows) => rows.iter_mut().flat_map(|row| &mut row.slots).collect(),
                Part::Repeat(_, body) => of(body),
                Part::Where(_) | Part::Let(_) => Vec::new(),
            });
            slots.collect()
        }
        of(&mut self.parts)
    }
}

impl Slot {
    pub fn new(name: impl Into<String>, domain: impl Into<String>) -> Self {
        Self { name: name.into(), domain: domain.into(), ..Self::default() }
    }

    fn only_member(&self) -> Option<&str> {
        let members = self.domain.strip_prefix('{')?.strip_suffix('}')?;
        (!members.contains(", ") && !members.contains("..")).then_some(members)
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_parts(f, &self.parts, 0)?;
        // A doubt quotes the user's text, which must stay inside its comment.
        let one_line = |doubt: &String| doubt.replace(char::is_control, " ");
        self.doubts.iter().try_for_each(|doubt| writeln!(f, "{TODO}{}", one_line(doubt)))
    }
}

fn write_parts(f: &mut fmt::Formatter<'_>, parts: &[Part], depth: usize) -> fmt::Result {
    let indent = "  ".repeat(depth);
    for run in parts.chunk_by(|a, b| matches!((a, b), (Part::Where(_), Part::Where(_)))) {
        match &run[0] {
            Part::Line(row) => writeln!(f, "{indent}{row}")?,
            Part::Choice(rows) => rows.iter().try_for_each(|row| writeln!(f, "{indent}| {row}"))?,
            Part::Repeat(header, body) => match &body[..] {
                [Part::Line(row)] => writeln!(f, "{indent}repeat {header}: {row}")?,
                _ => writeln!(f, "{indent}repeat {header}:")
                    .and_then(|()| write_parts(f, body, depth + 1))?,
            },
            Part::Let(binding) => writeln!(f, "{indent}let {binding}")?,
            Part::Where(_) => {
                let conditions = run.iter().filter_map(|part| match part {
                    Part::Where(condition) => Some(condition.as_str()),
                    _ => None,
                });
                writeln!(f, "{indent}where {}", conditions.collect::<Vec<_>>().join(", "))?
            }
        }
    }
    Ok(())
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inside = self.across.as_ref().map_or(0, |(_, slots)| *slots);
        let (before, inside) = self.slots.split_at(self.slots.len() - inside);
        let across = self
            .across
            .iter()
            .map(|(count, _)| format!("repeat {count} across: {}", groups(inside)));
        let line: Vec<_> =
            (!before.is_empty()).then(|| groups(before)).into_iter().chain(across).collect();
        f.write_str(&if line.is_empty() { "blank".to_owned() } else { line.join(", ") })?;
        if self.clauses.is_empty() { Ok(()) } else { write!(f, " {}", self.clauses) }
    }
}

/// Neighbours with one domain share it, unless one is part of a token or the other's length.
fn groups(slots: &[Slot]) -> String {
    let mut text = String::new();
    for (index, slot) in slots.iter().enumerate() {
        text.push_str(&slot.name);
        text.extend(slot.lengths.iter().map(|length| format!("[{length}]")));
        let is_glued = |at: usize| slots.get(at).is_some_and(|slot| slot.glue.is_some());
        let next = slots.get(index + 1);
        let shares = |next: &Slot| next.domain == slot.domain && next.lengths == slot.lengths;
        if next.is_some_and(shares) && !(index..index + 3).any(is_glued) {
            text.push(' ');
            continue;
        }
        text += &match slot.only_member() {
            Some(member) => format!(" = {member}"),
            None if slot.domain.is_empty() => String::new(),
            None => format!(" in {}", slot.domain),
        };
        text += &match next.map(|next| next.glue.as_deref()) {
            None => String::new(),
            Some(None) => ", ".to_owned(),
            Some(Some("")) => " & ".to_owned(),
            Some(Some(glue)) => format!(" & {} & ", quoted(glue)),
        };
    }
    text
}
