//! The names of the function, or of a class's constructor and methods, and of their parameters.

use serde_json::Value;

use super::super::pattern::pattern;
use super::examples::Parameter;

const MAX_METHODS: usize = 24;

pub struct Callable {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

/// A name with a list of parameters, as the statement or its starter code writes it.
struct Declaration<'a> {
    name: &'a str,
    /// Each as the text of its type, which may be empty, and its name.
    parameters: Vec<(&'a str, &'a str)>,
    /// Whether a type stands before the name, as it does in no mere use.
    is_typed: bool,
    has_body: bool,
}

fn declarations(text: &str) -> impl Iterator<Item = Declaration<'_>> {
    let declared = pattern!(
        r"(?<type>\b(?:void|bool(?:ean)?|int|long|double|[Ss]tring|char)[\[\]>]* )?
        (?<name>[A-Za-z][A-Za-z0-9_]*)(?: = function)? ?\((?<list>[^()\n]{0,300})\)(?<body> ?(?:[{]|->|:\n))?"
    );
    declared.captures_iter(text).filter_map(|found| {
        let listed = found.name("list")?.as_str().split(',').map(str::trim);
        let parameters = listed.filter(|text| !["", "self"].contains(text)).map(parameter);
        Some(Declaration {
            name: found.name("name")?.as_str(),
            parameters: parameters.collect::<Option<_>>()?,
            is_typed: found.name("type").is_some(),
            has_body: found.name("body").is_some(),
        })
    })
}

fn parameter(text: &str) -> Option<(&str, &str)> {
    let (written_type, name) = match text.split_once(':') {
        Some((name, annotation)) => (annotation, name),
        None => text.rsplit_once([' ', '&', '*', ']']).unwrap_or(("", text)),
    };
    pattern!("^[A-Za-z][A-Za-z0-9_]*$").is_match(name).then_some((written_type, name))
}

/// Only starter code names a function, and the drivers take a file's one function by any name.
pub fn function(text: &str, parameters: Vec<Parameter>) -> Callable {
    let is_it = |declared: &Declaration| {
        let names = declared.parameters.iter().map(|(_, name)| *name);
        declared.has_body && names.eq(parameters.iter().map(|parameter| &parameter.name))
    };
    let name = declarations(text).find(is_it).map_or("solution", |declared| declared.name);
    Callable { name: name.to_owned(), parameters }
}

/// The constructor, then the methods that the examples call, then the others of the story.
pub fn class(story: &str, calls: &[(String, Vec<Value>)]) -> Vec<Callable> {
    let declared: Vec<_> = declarations(story).collect();
    let typed = declared.iter().filter(|declared| declared.is_typed).map(|declared| declared.name);
    let mut callables: Vec<Callable> = Vec::new();
    for name in calls.iter().map(|(name, _)| name.as_str()).chain(typed) {
        if callables.len() <= MAX_METHODS && callables.iter().all(|known| known.name != name) {
            let uses = calls.iter().filter(|(own, _)| own == name).map(|(_, values)| &values[..]);
            callables.push(method(name, &Vec::from_iter(uses), &declared));
        }
    }
    callables
}

fn method(name: &str, uses: &[&[Value]], declared: &[Declaration]) -> Callable {
    let count = uses.first().map(|values| values.len());
    let fitting = declared.iter().filter(|declared| {
        declared.name == name && count.is_none_or(|count| count == declared.parameters.len())
    });
    let written = fitting.min_by_key(|declared| !declared.is_typed);
    let written = written.map_or(&[][..], |declared| &declared.parameters);
    let parameter = |position: usize| {
        let (written_type, name) = written.get(position).copied().unwrap_or_default();
        let mut values =
            Vec::from_iter(uses.iter().filter_map(|values| values.get(position).cloned()));
        if values.is_empty() {
            values.push(of_type(written_type));
        }
        let name = if name.is_empty() { format!("x{}", position + 1) } else { name.to_owned() };
        Parameter { name, values }
    };
    let parameters = (0..count.unwrap_or(written.len())).map(parameter).collect();
    Callable { name: name.to_owned(), parameters }
}

/// A value that shows the type of a parameter which no example passes.
fn of_type(written: &str) -> Value {
    let cell = match written.to_lowercase() {
        text if text.contains("str") || text.contains("char") => Value::from(""),
        text if text.contains("bool") => Value::from(true),
        _ => Value::from(1),
    };
    written.matches(['[', '<']).take(4).fold(cell, |inner, _| Value::Array(vec![inner]))
}
