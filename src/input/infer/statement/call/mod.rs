//! Drafts a `call` description, for a statement whose examples are the arguments of a function.
//!
//! The [`examples`] and the [`wording`] give each [`argument`] its form, and [`lines`] lays those
//! out as an ordinary input. Once each mention has its [`spelling`] in the names on those lines,
//! the sentences are read for bounds and guarantees as any statement's are.

mod answer;
mod argument;
mod callable;
mod examples;
mod lines;
mod names;
mod notation;
mod sizes;
mod spelling;
mod story;
#[cfg(test)]
mod tests;
mod tidy;
mod vetting;
mod wording;

pub use examples::Examples;

use self::argument::{Argument, Builder, Form};
use self::callable::Callable;
use self::lines::Lines;
use self::names::Names;
use self::sizes::Sizes;
use self::spelling::Spelling;
use self::wording::{Worded, Wording, naming};
use super::meaning::{self, Fields, Finding};
use super::text::{Section, Sentence};
use super::{Refusal, draft, fit, rejection};
use crate::input::infer::sketch::{Part, Row, Sketch, Slot};

/// The function, or the constructor and then the methods, with their arguments.
struct Interface<'a> {
    callables: Vec<(&'a str, Vec<Argument>)>,
    sizes: Sizes,
    /// The name for the number of calls, if it is a class.
    calls: Option<String>,
}

pub fn sketch(
    text: &str,
    sentences: &[Sentence],
    examples: Examples,
    samples: &[&str],
) -> Result<Sketch, Refusal> {
    let callables = if examples.calls.is_empty() {
        vec![callable::function(text, examples.parameters)]
    } else {
        let story = Vec::from_iter(sentences.iter().map(|sentence| sentence.text.as_str()));
        callable::class(&story.join("\n"), &examples.calls)
    };
    let wording = Wording::new(sentences);
    let drafted = |sizes| {
        let interface = Interface::new(&callables, &wording, sizes)?;
        let changed = interface.changed(examples.changed.as_deref(), sentences);
        interface.sketch(&wording, changed, samples).ok_or(Refusal::NoLayout)
    };
    let bytes: Vec<_> = samples.iter().map(|sample| sample.as_bytes()).collect();
    let fitting = |sizes| drafted(sizes).ok().filter(|sketch| rejection(sketch, &bytes).is_none());
    let constraints = wording.texts(Section::Constraints);
    let stated = || Sizes::stated(&constraints, &[]);
    let unstated = || {
        let mut sketch = fitting(Sizes::default())?;
        sketch.doubts.push("the examples do not fit the lengths in the constraints".to_owned());
        Some(sketch)
    };
    let mut sketch = fitting(Sizes::stated(&constraints, &wording.texts(Section::Story)))
        .or_else(|| fitting(stated()))
        .or_else(unstated)
        .map_or_else(|| drafted(stated()), Ok)?;
    sketch.doubts.extend(answer::doubts(sentences));
    Ok(sketch)
}

impl<'a> Interface<'a> {
    fn new(callables: &'a [Callable], wording: &Wording, sizes: Sizes) -> Result<Self, Refusal> {
        let names = Names::new(wording.texts(Section::Constraints).into_iter());
        let mut builder = Builder { wording, sizes, names };
        let named = builder.name_parameters(callables);
        let mut built = Vec::new();
        for (callable, names) in callables.iter().zip(named) {
            let arguments = callable.parameters.iter().zip(names).map(|(parameter, name)| {
                builder
                    .argument(parameter, name)
                    .ok_or_else(|| Refusal::NoForm(parameter.name.clone()))
            });
            built.push((callable.name.as_str(), arguments.collect::<Result<_, _>>()?));
        }
        let calls = (callables.len() > 1).then(|| builder.names.make_up(&["Q"], "calls"));
        Ok(Self { callables: built, sizes: builder.sizes, calls })
    }

    fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.callables.iter().flat_map(|(_, arguments)| arguments)
    }

    /// The argument that holds the answer after the call.
    fn changed(&self, shown: Option<&str>, sentences: &[Sentence]) -> Option<&str> {
        let is_it = |argument: &&Argument| match shown {
            Some(shown) => argument.stated == shown,
            None => {
                argument.form == Form::Plain
                    && !argument.levels.is_empty()
                    && answer::is_in_place(sentences)
            }
        };
        self.arguments()
            .find(is_it)
            .filter(|_| self.calls.is_none())
            .map(|argument| argument.name.as_str())
    }

    fn lines(&self) -> Option<Lines> {
        let mut lines = Lines::new(&self.sizes.hidden);
        let ((_, arguments), methods) = self.callables.split_first()?;
        arguments.iter().for_each(|argument| lines.add_argument(argument));
        if let Some(count) = &self.calls {
            let rows = methods.iter().map(|(name, arguments)| lines.method(name, arguments));
            let rows = rows.collect::<Option<_>>()?;
            lines.add_calls(count, rows);
        }
        Some(lines)
    }

    /// The sentence in the description's names, without the namings that the tuples have taken up.
    fn sentence(&self, worded: &Worded) -> Sentence {
        let spelling = Spelling {
            arguments: self.arguments().collect(),
            sizes: &self.sizes,
            calls: self.calls.as_deref(),
        };
        let text = naming().replace_all(&worded.text, |found: &regex::Captures| {
            let is_used = |argument: &Argument| {
                argument.form == Form::Tuple && found["name"].ends_with(&argument.stated)
            };
            if self.arguments().any(is_used) {
                found["name"].to_owned()
            } else {
                found[0].to_owned()
            }
        });
        let is_formula = text.contains(['≤', '<', '≥', '>', '≠']) || text.contains("이하");
        let text = notation::respelled(&text, &mut |mention| spelling.formula(mention, is_formula));
        let mut sentence = Sentence::parse(&text, worded.section);
        sentence.text.clone_from(&worded.quote);
        sentence
    }

    fn sketch(&self, wording: &Wording, changed: Option<&str>, samples: &[&str]) -> Option<Sketch> {
        let Lines { nodes, survey, .. } = self.lines()?;
        let sentences: Vec<_> =
            wording.sentences.iter().map(|worded| self.sentence(worded)).collect();
        let fields = Fields::of_arguments(&nodes, survey, &sentences);
        let (mut findings, mut unused) = meaning::read(&sentences, &fields);
        let arguments = Vec::from_iter(self.arguments());
        vetting::vet(&mut findings, &mut unused, &arguments, &sentences);

        let (name, own) = self.callables.first()?;
        let changes = changed.map(|name| format!(" changes {name}")).unwrap_or_default();
        let head =
            Row { slots: vec![Slot::new(lines::call(name, own) + &changes, "")], ..Row::default() };
        let write = |findings: &[&Finding]| {
            let mut sketch =
                draft::write(&lines::ordered(&nodes, findings), &fields, findings, &sentences);
            sketch.parts.insert(0, Part::Line(head.clone()));
            let own =
                self.arguments().flat_map(|argument| &argument.levels).filter(|level| level.is_own);
            let hidden = self.sizes.hidden.iter().map(String::as_str);
            tidy::inline_lengths(
                &mut sketch,
                &Vec::from_iter(hidden.chain(own.filter_map(|level| level.size.base()))),
            );
            sketch
        };
        let mut sketch = fit::to_samples(write, &findings, unused, &sentences, samples)?;
        sketch.doubts.extend(vetting::twins(own, &sentences));
        Some(sketch)
    }
}
