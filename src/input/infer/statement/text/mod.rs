//! From what was pasted to samples, and to sentences whose formulas are parsed.

mod clipboard;
mod formula;
mod markup;
mod sections;
mod sentence;
mod tex;
mod tokens;

pub use formula::{Chain, Relation};
pub use sentence::{Section, Sentence};
pub use tokens::VERBATIM;

use self::sections::Sections;
use super::Sample;
use super::pattern::pattern;

/// More than any real section has. It bounds the time that a reading takes.
const MAX_SENTENCES: usize = 150;

pub struct Statement {
    /// Those of the input section, then of the constraints, then of the story.
    pub sentences: Vec<Sentence>,
    pub samples: Vec<Sample>,
    pub doubts: Vec<String>,
}

pub fn without_markup(pasted: &str) -> String {
    clipboard::rejoin_scripts(&markup::to_text(pasted))
}

impl Statement {
    pub fn parse(text: &str) -> Self {
        Self::of_sections(text, sections::split(text))
    }

    /// Here "Input" heads an example, and a note belongs to the story.
    pub fn of_function(text: &str) -> Self {
        let Sections { mut story, constraints, notes, .. } = sections::split(text);
        story.extend(notes);
        Self::of_sections(text, Sections { story, constraints, ..Sections::default() })
    }

    fn of_sections(text: &str, sections: Sections) -> Self {
        let mut doubts = Vec::new();
        let mut repair = clipboard::Repair::for_text(text);
        let mut sentences: Vec<Sentence> = Vec::new();
        for (section, lines) in [
            (Section::Input, &sections.input),
            (Section::Constraints, &sections.constraints),
            (Section::Story, &sections.story),
        ] {
            let mut texts = lines.iter().flat_map(|line| {
                sentence::split(&repair.line(&tex::to_plain(line), section != Section::Story))
            });
            for text in texts.by_ref().take(MAX_SENTENCES) {
                let sentence = Sentence::parse(&text, section);
                let is_echo = |known: &Sentence| known.text == sentence.text;
                if section != Section::Story || !sentences.iter().any(is_echo) {
                    sentences.push(sentence);
                }
            }
            if texts.next().is_some() && section != Section::Story {
                doubts.push(format!("only {MAX_SENTENCES} sentences of a section were read"));
            }
        }
        doubts.extend(repair.doubt());
        doubts.extend(promises(&sections.output, !sections.constraints.is_empty()));
        Self { sentences, samples: sections.samples, doubts }
    }
}

/// "An answer always exists" restricts the input, though it stands in the output section.
fn promises(output: &[String], has_constraints: bool) -> Vec<String> {
    let in_korean = pattern!(
        "보장|항상|경우만|입력만|경우는 없|주어지지 않|보다 작(?:거나 같)?다|넘지 않는다|이하이다|범위[가-힣 ]*(?:이다|않는다)"
    );
    // In the other languages, a list of constraints repeats it.
    let is_promise = |text: &String| {
        in_korean.is_match(text)
            || !has_constraints && pattern!("(?i)guarantee|保証").is_match(text)
    };
    let texts = output.iter().flat_map(|line| sentence::split(&tex::to_plain(line)));
    let promises = texts.take(MAX_SENTENCES).filter(is_promise);
    promises
        .map(|text| format!("not used: {}", Sentence::parse(&text, Section::Story).quote()))
        .collect()
}
