//! Mistakes in a description, shown with the line, a caret and a suggestion.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Span;

/// A description that cannot be used. It displays as a compiler's error does.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct DescriptionError(String);

// `unwrap` prints this, and the caret only lines up without escapes.
impl fmt::Debug for DescriptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub span: Span,
    message: String,
    help: Option<String>,
}

/// What joins a description to the conditions that narrow it.
pub const NARROWING: &str = "\nwhere\0";

impl Mistake {
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn has_help(&self) -> bool {
        self.help.is_some()
    }

    pub fn or_help(self, help: &str) -> Self {
        if self.has_help() { self } else { self.help(help) }
    }

    /// Suggests the one of `known` that `typed` is probably a slip for.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let distance =
            |name: &str| strsim::osa_distance(&typed.to_lowercase(), &name.to_lowercase());
        let nearest = known.into_iter().map(|name| (distance(name), name)).min();
        match nearest.filter(|(distance, _)| *distance <= (typed.len() + 1) / 3) {
            Some((_, name)) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn render(self, origin: &str, source: &str) -> DescriptionError {
        let (origin, start) = match source[..self.span.start].rfind(NARROWING) {
            Some(joint) => ("--where", joint + NARROWING.len()),
            None => (origin, 0),
        };
        let source = source[start..].split(NARROWING).next().unwrap_or_default();
        let [from, to] =
            [self.span.start, self.span.end].map(|end| (end - start).min(source.len()));
        let snippet =
            Snippet::source(source).path(origin).annotation(AnnotationKind::Primary.span(from..to));
        let mut group = Level::ERROR.no_name().primary_title(&self.message).element(snippet);
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        DescriptionError(Renderer::plain().render(&[group]))
    }
}
