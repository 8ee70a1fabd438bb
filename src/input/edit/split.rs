//! Takes an input of several independent tests apart.

use crate::input::case::{Case, Strictness};
use crate::input::description::{BlockId, Field, Form, Length, Syntax, TOP, Until, VarId};
use crate::input::generate::Generator;

/// In any case of letters.
const TEST_COUNTS: [&str; 4] = ["t", "tc", "tests", "cases"];

/// Each test of `case` as an input of its own, in order. Empty unless there are several, and every
/// one is valid alone.
pub fn single_tests(generator: &Generator, case: &Case) -> Vec<Case> {
    let Some(body) = repeat_of_tests(case.syntax()).filter(|&body| case.round_count(body) > 1)
    else {
        return Vec::new();
    };
    let alone = |round| {
        generator.description.read_as(&text_alone(case, body, round), Strictness::Canonical).ok()
    };
    (0..case.round_count(body)).map(alone).collect::<Option<_>>().unwrap_or_default()
}

/// The repeat that is the whole input apart from its count, if its rounds are tests.
fn repeat_of_tests(syntax: &Syntax) -> Option<BlockId> {
    let top = &syntax.blocks[TOP];
    // A call is one test.
    let (&[body], None) = (&top.children[..], &syntax.calls) else { return None };
    let block = &syntax.blocks[body];
    // Rounds that share state, or a line, are no tests.
    let is_open = block.lines().any(|line| line.is_open) && top.lines().any(|line| line.is_empty());
    if is_open || syntax.states.iter().any(|state| state.block == TOP) {
        return None;
    }
    match (&top.variables[..], &block.rounds) {
        ([], _) if block.until.is_some() => Some(body),
        (&[count], Some(Length::Exact(rounds))) if rounds.as_variable() == Some(count) => {
            let name = syntax.variables[count].name.to_ascii_lowercase();
            // A count of single lines is more often the length of a list.
            let counts_tests = TEST_COUNTS.contains(&&*name) || spans_lines(syntax, body);
            (counts_tests && !shapes_a_field(syntax, count)).then_some(body)
        }
        _ => None,
    }
}

fn spans_lines(syntax: &Syntax, body: BlockId) -> bool {
    let block = &syntax.blocks[body];
    let lines = block.forms.iter().filter(|form| matches!(form, Form::Line(_) | Form::Choice(_)));
    lines.count() > 1
        || !block.children.is_empty()
        || block.fields().any(|field| field.lengths.len() == 2)
}

fn shapes_a_field(syntax: &Syntax, count: VarId) -> bool {
    let is_shaped = |field: &Field| {
        field.domain.mentions(count) || field.lengths.iter().any(|length| length.mentions(count))
    };
    syntax.fields().into_iter().any(|(_, field)| is_shaped(field))
}

fn text_alone(case: &Case, body: BlockId, round: usize) -> Vec<u8> {
    let blocks = &case.syntax().blocks;
    let mut text = Vec::new();
    for form in &blocks[TOP].forms {
        match form {
            Form::Line(line) if line.is_empty() => text.push(b'\n'),
            Form::Line(_) => text.extend(b"1\n"),
            Form::Repeat(_) => {
                case.write_round(body, round, &mut text);
                if let Some(Until::Line(closing)) = &blocks[body].until {
                    text.extend(closing.bytes().chain(*b"\n"));
                }
            }
            Form::Choice(_) | Form::Where(_) | Form::Update(_) => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::generate::tests::generator;

    fn split(description: &str, input: &str) -> Vec<String> {
        let generator = generator(description);
        let case = generator.description.read(input.as_bytes()).unwrap();
        single_tests(&generator, &case).iter().map(Case::to_string).collect()
    }

    #[test]
    fn each_test_becomes_an_input() {
        let lists = "Q in 1..9\nrepeat Q:\n  N in 1..9\n  A[N] in 0..9\nwhere sum(N) <= 9";
        assert_eq!(split(lists, "2\n1\n7\n2\n8 9\n"), ["1\n1\n7\n", "1\n2\n8 9\n"]);
        assert_eq!(split("TC in 1..9\nrepeat TC: x in 1..9", "2\n7\n8\n"), ["1\n7\n", "1\n8\n"]);
        assert_eq!(split("repeat 1..9 until \"0\": x in 1..9", "7\n8\n0\n"), ["7\n0\n", "8\n0\n"]);
        assert_eq!(split("repeat 1..9 until eof: x in 1..9", "7\n8\n"), ["7\n", "8\n"]);
    }

    #[test]
    fn other_repeats_are_not_tests() {
        for (description, input) in [
            ("T in 1..9\nrepeat T: x in 1..9", "1\n7\n"),
            ("N in 1..9\nrepeat N: x in 1..9", "2\n7\n8\n"),
            ("T in 2..9\nrepeat T: x in 1..9", "2\n7\n8\n"),
            ("T in 1..9\nrepeat T: x in 1..T", "2\n1\n1\n"),
            ("T K in 1..9\nrepeat T: x in 1..9", "2 1\n7\n8\n"),
            ("T in 1..9\nrepeat T: x in 1..9\nk in 1..9", "2\n7\n8\n1\n"),
            ("k in 1..9\nrepeat 1..9 until eof: x in 1..9", "1\n7\n8\n"),
            ("repeat 2:\n  x in 1..9\n  y in 1..9", "1\n2\n3\n4\n"),
        ] {
            assert!(split(description, input).is_empty(), "{description}");
        }
    }
}
