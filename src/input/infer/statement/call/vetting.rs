//! Second thoughts on what the sentences gave, where a function's statement misleads the reader.

use std::collections::BTreeSet;

use super::super::meaning::{Fact, Finding};
use super::super::pattern::pattern;
use super::super::term::Term;
use super::super::text::{Section, Sentence};
use super::argument::Argument;

enum Verdict {
    Keep,
    Ignore,
    /// Leave it out, and quote its sentence.
    Doubt,
}

pub fn vet(
    findings: &mut Vec<Finding>,
    unused: &mut BTreeSet<usize>,
    arguments: &[&Argument],
    sentences: &[Sentence],
) {
    findings.retain(|finding| {
        match verdict(&finding.fact, &sentences[finding.sentence], arguments) {
            Verdict::Keep => true,
            Verdict::Ignore => false,
            Verdict::Doubt => {
                unused.insert(finding.sentence);
                false
            }
        }
    });
}

fn verdict(fact: &Fact, sentence: &Sentence, arguments: &[&Argument]) -> Verdict {
    let is_premise = sentence.section == Section::Input;
    let is_text = |term: &Term| {
        let mut cells = arguments.iter().flat_map(|argument| &argument.cells);
        cells.any(|cell| cell.seen.is_text && term.base() == Some(&cell.name))
    };
    match fact {
        Fact::Condition(condition @ Term::Call(predicate @ ("sorted" | "distinct"), _)) => {
            let is_about = |argument: &&&Argument| condition.names() == [&argument.cells[0].name];
            // "Balls of k distinct colors" are not distinct.
            let is_direct = pattern!(
                r"(?:is|are|be) (?:all |pairwise )?(?:distinct|unique)|(?:distinct|unique),? (?:[a-z-]+ )?(?:integer|value|number|element|string|word|point|<v>)
                |permutation|creasing|[가-힣]"
            );
            let is_stray =
                is_premise && *predicate == "distinct" && !is_direct.is_match(&sentence.skeleton);
            if is_stray
                || arguments
                    .iter()
                    .find(is_about)
                    .is_some_and(|argument| !has_its_scope(argument, predicate, sentence))
            {
                return Verdict::Doubt;
            }
            Verdict::Keep
        }
        Fact::Condition(Term::Binary("!=", ..))
            if is_premise && !sentence.skeleton.contains("loop") =>
        {
            Verdict::Ignore
        }
        Fact::Condition(_) => Verdict::Keep,
        // The story's numbers are about much else.
        Fact::AtMost { .. } if sentence.section != Section::Constraints => Verdict::Ignore,
        // An alphabet cannot say `s[0] <= s[3]`.
        Fact::AtMost { small, big, .. } if is_text(small) || is_text(big) => Verdict::Doubt,
        _ if is_premise => Verdict::Ignore,
        _ => Verdict::Keep,
    }
}

/// Of a list of lists, a draft says it of each row if they differ in length, and else of all cells.
fn has_its_scope(argument: &Argument, predicate: &str, sentence: &Sentence) -> bool {
    let [_, .., rows] = &argument.levels[..] else { return true };
    let is_of_a_row = pattern!(r"[A-Za-z0-9]\[[a-z]\](?:[^\[]|$)|\brows?\b|\bcolumns?\b|행|열의")
        .is_match(&sentence.text);
    let is_written_by_row = rows.is_own || argument.cells[0].seen.is_text;
    if is_written_by_row {
        is_of_a_row && !sentence.text.contains("column")
    } else {
        !is_of_a_row && predicate == "distinct"
    }
}

/// A doubt if two lists are equally long in every example, and the draft lets them differ.
pub fn twins(arguments: &[Argument], sentences: &[Sentence]) -> Option<String> {
    let says_so = pattern!("(?:same|equal) (?:length|size)|(?:길이|크기)가 같");
    let is_said = sentences.iter().any(|sentence| says_so.is_match(&sentence.text));
    let lists = Vec::from_iter(
        arguments.iter().filter_map(|argument| Some((&argument.stated, argument.levels.first()?))),
    );
    let mut pairs = lists
        .iter()
        .enumerate()
        .flat_map(|(at, later)| lists[..at].iter().map(move |earlier| (earlier, later)));
    let ((first, _), (second, _)) = pairs.find(|((_, one), (_, other))| {
        let is_telling = is_said || BTreeSet::from_iter(&one.lengths).len() > 2;
        one.size != other.size && one.lengths == other.lengths && is_telling
    })?;
    Some(format!(
        "`{first}` and `{second}` are equally long in every example, but not in this draft"
    ))
}
