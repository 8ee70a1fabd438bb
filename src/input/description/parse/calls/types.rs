//! Works out the type of each argument, for the drivers that call a program's function.

use super::Result;
use crate::input::description::*;

/// `changes` is the position of the argument that the first call names after that word.
pub fn signature(
    syntax: &Syntax,
    calls: &Calls,
    changes: Option<(usize, Span)>,
) -> Result<Signature> {
    let mut signature = of_call(syntax, calls, &calls.first)?;
    for call in calls.all().skip(1) {
        let method = of_call(syntax, calls, call)?;
        match signature.methods.iter_mut().find(|known| known.name == method.name) {
            None => signature.methods.push(method),
            Some(known) => widen(known, &method).ok_or_else(|| {
                Mistake::new(&call.span, format!("`{}` had other arguments before", call.name))
            })?,
        }
    }
    if let Some((position, span)) = changes {
        use JsonType::{Linked, List, Tree, Tuple};
        if calls.methods.is_some() {
            return Err(Mistake::new(&span, "only a function `changes` an argument"));
        } else if !matches!(signature.arguments[position].holds, List(_) | Tuple(_) | Tree | Linked)
        {
            return Err(Mistake::new(&span, "only a list or a tree can be changed in place")
                .help("a string is not; for a list of letters write `s[n] in {\"a\", \"b\"}`"));
        }
        signature.changes = Some(position);
    }
    Ok(signature)
}

fn of_call(syntax: &Syntax, calls: &Calls, call: &Call) -> Result<Signature> {
    let argument = |(name, content): (&String, &Content)| {
        let holds = of_content(syntax, calls, content).ok_or_else(|| {
            let message = format!("the tuples of `{name}` differ in length, so they hold one type");
            Mistake::new(&call.span, message).help("make all their parts integers, or all strings")
        })?;
        Ok(Argument { name: name.clone(), holds })
    };
    let arguments = call.labels.iter().zip(&call.arguments).map(argument).collect::<Result<_>>()?;
    Ok(Signature { name: call.name.clone(), arguments, methods: Vec::new(), changes: None })
}

/// `None` for tuples of varying length whose parts differ in type.
fn of_content(syntax: &Syntax, calls: &Calls, content: &Content) -> Option<JsonType> {
    let nested = |inner, depth| (0..depth).fold(inner, |inner, _| JsonType::List(Box::new(inner)));
    let rank = |var: &VarId| syntax.variables[*var].rank;
    Some(match content {
        Content::Values(var) => {
            let variable = &syntax.variables[*var];
            let is_string = variable.kind == Kind::Character && variable.rank > 0;
            nested(of_cell(variable), variable.rank - usize::from(is_string))
        }
        Content::Linked(var) => nested(JsonType::Linked, rank(var).saturating_sub(1)),
        Content::Tree(_) | Content::Complete(_) => JsonType::Tree,
        Content::Rounds(_, each) => match &**each {
            Content::Linked(var) if rank(var) == 0 => JsonType::Linked,
            each => nested(of_content(syntax, calls, each)?, 1),
        },
        Content::Tuple(parts) => {
            let types = parts.iter().map(|part| of_content(syntax, calls, part));
            let types = types.collect::<Option<Vec<_>>>()?;
            // A method's own line has all its names.
            let may_lack = |var: VarId| {
                let Variable { sparse, block, .. } = syntax.variables[var];
                sparse && calls.methods_in(block).is_none()
            };
            if parts.iter().filter_map(Content::variable).any(may_lack) {
                nested(types.iter().try_fold(types[0].clone(), |all, one| either(&all, one))?, 1)
            } else {
                JsonType::Tuple(types)
            }
        }
    })
}

fn of_cell(variable: &Variable) -> JsonType {
    match (variable.kind, variable.range.saturate()) {
        (Kind::Integer, (low, high)) => JsonType::Integer(low, high),
        (Kind::Decimal, _) => JsonType::Decimal,
        (Kind::Word, (FALSE..=TRUE, FALSE..=TRUE)) => JsonType::Boolean,
        (Kind::Word | Kind::Character, _) => JsonType::Text,
    }
}

/// Lets a method take what another alternative passes to it, if that is of the same types.
fn widen(method: &mut Signature, other: &Signature) -> Option<()> {
    (method.arguments.len() == other.arguments.len()).then_some(())?;
    for (own, other) in method.arguments.iter_mut().zip(&other.arguments) {
        own.holds = either(&own.holds, &other.holds)?;
    }
    Some(())
}

/// The type that holds the values of both.
fn either(one: &JsonType, other: &JsonType) -> Option<JsonType> {
    use JsonType::{Integer, List, Tuple};
    match (one, other) {
        (&Integer(a, b), &Integer(c, d)) => Some(Integer(a.min(c), b.max(d))),
        (List(one), List(other)) => Some(List(either(one, other)?.into())),
        (Tuple(one), Tuple(other)) if one.len() == other.len() => {
            one.iter().zip(other).map(|(a, b)| either(a, b)).collect::<Option<_>>().map(Tuple)
        }
        _ => (one == other).then(|| one.clone()),
    }
}
