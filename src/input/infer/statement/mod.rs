//! Drafts a description from a problem's statement and samples.
//!
//! [`text`] makes sentences with parsed formulas, and [`structure`] finds the lines that they
//! describe and that the samples have. [`meaning`] reads bounds and guarantees for the names on
//! those lines, which [`draft`] writes down. Whatever was guessed or not understood is a doubt.
//! The arguments of a function have no lines of their own, so [`call`] gives them some.

mod call;
mod draft;
mod fit;
mod meaning;
mod pattern;
mod structure;
mod term;
#[cfg(test)]
mod tests;
mod text;

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use self::call::Examples;
use self::meaning::{Fields, Finding};
use self::structure::{Lines, Shape};
use self::text::{Section, Sentence, Statement};
use super::layout;
use super::sketch::Sketch;

const MAX_BYTES: usize = 1 << 20;
/// The shortest samples guide the draft, up to this many bytes; the very shortest may have eight
/// times as many. The others only check it.
const MAX_GUIDING_BYTES: usize = 32 << 10;
const MAX_DOUBTS: usize = 30;

#[derive(Clone, Debug)]
pub struct Reading {
    /// It always parses as a description.
    pub sketch: Sketch,
    /// Those that the statement holds.
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("the statement is empty")]
    Empty,
    #[error("the statement is not text; paste it into a file as plain text, Markdown or HTML")]
    Binary,
    #[error("it is not UTF-8 text; save it as UTF-8")]
    NotUtf8,
    #[error("the statement is over 1 MiB; keep only its input section, constraints and samples")]
    TooLong,
    #[error("found neither an input section nor a sample in the statement")]
    NothingOnInput,
    #[error("could not work out the layout of the input; a short sample may help")]
    NoLayout,
    #[error("a description has no form for the values that the examples give to `{0}`")]
    NoForm(String),
}

/// The statement as text, if it is text of a size to read.
fn as_text(statement: &[u8]) -> Result<&str, Refusal> {
    if statement.len() > MAX_BYTES {
        return Err(Refusal::TooLong);
    }
    if statement.contains(&0) || statement.starts_with(b"%PDF") {
        return Err(Refusal::Binary);
    }
    let statement = str::from_utf8(statement).map_err(|_| Refusal::NotUtf8)?;
    let statement = statement.trim_start_matches('\u{feff}');
    if statement.trim().is_empty() {
        return Err(Refusal::Empty);
    }
    Ok(statement)
}

pub fn read(statement: impl AsRef<[u8]>, more_samples: &[&[u8]]) -> Result<Reading, Refusal> {
    // macOS may hand over Korean as single letters in place of syllables.
    let text = text::without_markup(&String::from_iter(as_text(statement.as_ref())?.nfc()));
    let examples = Examples::find(&text);
    let Statement { sentences, samples, doubts } = match examples {
        Some(_) => Statement::of_function(&text),
        None => Statement::parse(&text),
    };
    let samples = examples.as_ref().map_or(samples, |examples| examples.samples.clone());
    let own = samples.iter().map(|sample| sample.input.as_bytes());
    let inputs: Vec<&[u8]> = own.chain(more_samples.iter().copied()).collect();
    if inputs.is_empty() && sentences.iter().all(|sentence| sentence.section != Section::Input) {
        return Err(Refusal::NothingOnInput);
    }

    let mut sketch = match examples {
        Some(examples) => call::sketch(&text, &sentences, examples, &guiding(&inputs))?,
        None => sketch(&sentences, &guiding(&inputs)).ok_or(Refusal::NoLayout)?,
    };
    sketch.doubts.splice(..0, rejection(&sketch, &inputs).into_iter().chain(doubts));
    if inputs.is_empty() {
        sketch.doubts.push("there was no sample to check this draft on".to_owned());
    }
    shorten(&mut sketch.doubts);
    Ok(Reading { sketch, samples })
}

fn guiding<'a>(inputs: &[&'a [u8]]) -> Vec<&'a str> {
    let mut texts: Vec<_> = inputs.iter().filter_map(|input| str::from_utf8(input).ok()).collect();
    texts.sort_by_key(|text| text.len());
    let mut bytes = 0;
    texts.retain(|text| {
        let limit = if bytes == 0 { 8 * MAX_GUIDING_BYTES } else { MAX_GUIDING_BYTES };
        bytes += text.len();
        bytes <= limit && !text.trim().is_empty()
    });
    texts
}

fn sketch(sentences: &[Sentence], samples: &[&str]) -> Option<Sketch> {
    let lines: Vec<Lines> = samples.iter().map(|sample| structure::lines(sample)).collect();
    let bytes: Vec<_> = samples.iter().map(|sample| sample.as_bytes()).collect();
    let described = |shape: Shape| described(shape, sentences, samples, &lines);
    match structure::shape(sentences, &lines).and_then(described) {
        Some(sketch) if rejection(&sketch, &bytes).is_none() => Some(sketch),
        rejected => from_samples_alone(sentences, &bytes)
            .or(rejected)
            .or_else(|| structure::stated_shape(sentences).and_then(described)),
    }
}

fn from_samples_alone(sentences: &[Sentence], samples: &[&[u8]]) -> Option<Sketch> {
    let mut sketch = layout::likeliest(samples)?;
    let is_on_input = |sentence: &&Sentence| {
        sentence.section != Section::Story && !structure::is_format_line(sentence)
    };
    let unused = sentences.iter().filter(is_on_input);
    sketch.doubts.extend(unused.map(|sentence| format!("not used: {}", sentence.quote())));
    Some(sketch)
}

/// The shape with every fact that the language can state and the samples agree with.
fn described(
    shape: Shape,
    sentences: &[Sentence],
    samples: &[&str],
    lines: &[Lines],
) -> Option<Sketch> {
    let fields = Fields::new(&shape.nodes, structure::survey(&shape.nodes, lines), sentences);
    let (findings, unused) = meaning::read(sentences, &fields);
    let write = |findings: &[&Finding]| draft::write(&shape.nodes, &fields, findings, sentences);
    let mut sketch = fit::to_samples(write, &findings, unused, sentences, samples)?;
    sketch.doubts.splice(..0, shape.doubts.iter().cloned());
    Some(sketch)
}

fn rejection(sketch: &Sketch, inputs: &[&[u8]]) -> Option<String> {
    let description = sketch.description().ok()?;
    inputs.iter().zip(1..).find_map(|(input, number)| {
        let error = description.read(input).err()?;
        Some(format!("this draft does not accept sample {number}: {error}"))
    })
}

fn shorten(doubts: &mut Vec<String>) {
    let mut known = HashSet::new();
    doubts.retain(|doubt| known.insert(doubt.clone()));
    if doubts.len() > MAX_DOUBTS {
        let more = doubts.split_off(MAX_DOUBTS - 1).len();
        doubts.push(format!("and {more} more doubts"));
    }
}
