//! Finds what to call in a file, and makes sure that it fits the description.

use super::misfit::{self, Misfit};
use super::outline::{CONSTRUCTOR, Function, Kind, Outline};
use crate::input::description::{Argument, JsonType, Signature};

/// The class that a site puts the function in.
const SOLUTION: &str = "Solution";

#[derive(Debug)]
pub struct Plan {
    /// The function, or the constructor.
    pub first: Call,
    pub methods: Vec<Call>,
}

#[derive(Debug)]
pub struct Call {
    pub function: Function,
    pub described: Signature,
    /// The place of the argument that holds the answer after the call.
    pub changes: Option<usize>,
}

impl Plan {
    pub fn new<'a>(outline: &Outline, signature: &'a Signature) -> Result<Self, Misfit<'a>> {
        if signature.methods.is_empty() {
            let mut first = fitting(function(outline, signature)?, signature)?;
            first.changes = answer_place(&first.function, signature)?;
            return Ok(Self { first, methods: Vec::new() });
        }
        let class = class(outline, signature)?;
        let named = |name| members(outline, Some(class)).filter(move |own| own.name == name);
        let implicit = Function { class: Some(class.into()), ..Function::default() };
        let mut constructors: Vec<_> = named(CONSTRUCTOR).collect();
        if constructors.is_empty() {
            constructors.push(&implicit);
        }
        let first = fitting(constructors, signature)?;
        let mut methods = Vec::new();
        for method in &signature.methods {
            let overloads: Vec<_> = named(&method.name).collect();
            if overloads.is_empty() {
                let cause = format!("`{class}` has no method `{}`", method.name);
                return Err(Misfit::new(cause, method, members(outline, Some(class))));
            }
            methods.push(fitting(overloads, method)?);
        }
        Ok(Self { first, methods })
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        std::iter::once(&self.first).chain(&self.methods)
    }

    /// The class, or else the function: the name that the file defines at its top level.
    pub fn target(&self) -> &str {
        self.first.function.class.as_ref().unwrap_or(&self.first.function.name)
    }
}

impl Call {
    pub fn is_void(&self) -> bool {
        self.function.returns == Some(Kind::Void)
    }
}

fn members<'a>(outline: &'a Outline, class: Option<&str>) -> impl Iterator<Item = &'a Function> {
    outline.functions.iter().filter(move |function| function.class.as_deref() == class)
}

/// The overloads of the function with the description's name, or else the only candidate.
fn function<'o, 's>(
    outline: &'o Outline,
    signature: &'s Signature,
) -> Result<Vec<&'o Function>, Misfit<'s>> {
    let is_plain = |own: &&Function| own.name != CONSTRUCTOR && !own.name.starts_with("__");
    let anywhere: Vec<_> = outline.functions.iter().filter(is_plain).collect();
    let [in_solution, free] = [Some(SOLUTION), None]
        .map(|class| members(outline, class).filter(is_plain).collect::<Vec<_>>());
    let mut scopes = [in_solution, free, anywhere.clone()];
    for scope in &scopes {
        let named: Vec<_> = scope.iter().copied().filter(|f| f.name == signature.name).collect();
        if !named.is_empty() {
            return Ok(named);
        }
    }
    for scope in &mut scopes {
        scope.retain(|function| function.name != "main");
    }
    let scope = scopes.into_iter().find(|scope| !scope.is_empty()).unwrap_or_default();
    let is_helper = |function: &Function| {
        let calls_it = |other: &&Function| {
            other.name != function.name && other.mentions.contains(&function.name)
        };
        function.is_private || scope.iter().any(calls_it)
    };
    let candidates: Vec<_> = scope.iter().copied().filter(|own| !is_helper(own)).collect();
    if candidates.first().is_some_and(|first| candidates.iter().all(|own| own.name == first.name)) {
        return Ok(candidates);
    }
    Err(Misfit::new(format!("it has no function `{}`", signature.name), signature, anywhere))
}

/// The class with the description's name, or else the only one that has all of its methods.
fn class<'o, 's>(outline: &'o Outline, signature: &'s Signature) -> Result<&'o str, Misfit<'s>> {
    let has_methods = |class: &&String| {
        let has = |name| members(outline, Some(class)).any(|own| own.name == name);
        signature.methods.iter().all(|method| has(method.name.as_str()))
    };
    let named = outline.classes.iter().find(|class| **class == signature.name);
    match (named, &outline.classes.iter().filter(has_methods).collect::<Vec<_>>()[..]) {
        (Some(class), _) | (None, &[class]) => Ok(class),
        _ => {
            let cause = format!("it has no class `{}`", signature.name);
            Err(Misfit::new(cause, signature, &outline.functions))
        }
    }
}

/// The overload that takes the description's arguments. A public one comes first.
fn fitting<'a>(mut overloads: Vec<&Function>, wanted: &'a Signature) -> Result<Call, Misfit<'a>> {
    let has_other_count = |own: &Function| own.parameters.len() != wanted.arguments.len();
    overloads.sort_by_key(|own| (own.is_private, has_other_count(own)));
    // A helper that happens to fit does not stand in for the function that was meant.
    let any_is_public = overloads.iter().any(|own| !own.is_private);
    overloads.retain(|own| !(own.is_private && any_is_public));
    let mut causes = Vec::new();
    for &function in &overloads {
        let Some(cause) = misfit::cause(function, &wanted.arguments) else {
            let (function, described) = (function.clone(), wanted.clone());
            return Ok(Call { function, described, changes: None });
        };
        causes.push(cause);
    }
    Err(Misfit::new(causes.into_iter().next().unwrap_or_default(), wanted, overloads))
}

/// A function that returns nothing answers with its first argument that it can change.
fn answer_place<'a>(own: &Function, wanted: &'a Signature) -> Result<Option<usize>, Misfit<'a>> {
    if wanted.changes.is_some() || own.returns != Some(Kind::Void) {
        return Ok(wanted.changes);
    }
    if own.name == "solution" {
        let cause = "it returns nothing, and on Programmers the answer is what it returns";
        return Err(Misfit::new(cause.into(), wanted, [own]));
    }
    let can_change = |argument: &Argument| {
        use JsonType::{Linked, List, Tree, Tuple};
        matches!(argument.holds, List(_) | Tuple(_) | Tree | Linked)
    };
    let cause = "it returns nothing, and has no argument that it could change";
    let place = wanted.arguments.iter().position(can_change);
    place.map(Some).ok_or_else(|| Misfit::new(cause.into(), wanted, [own]))
}
