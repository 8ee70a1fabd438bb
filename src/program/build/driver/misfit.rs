//! Why a function does not fit the description.

use std::path::Path;

use anyhow::{Error, anyhow};

use super::outline::{Function, Kind, Parameter};
use crate::engine::display::printable;
use crate::input::description::{Argument, JsonType, Signature};

/// The integers that a `double` holds exactly.
const EXACT: i64 = 1 << 53;

/// How many of a file's functions a message lists.
const MOST_SHOWN: usize = 8;

/// Why a file cannot be called as the description says.
pub struct Misfit<'a> {
    pub cause: String,
    pub described: &'a Signature,
    pub declared: Vec<Function>,
}

/// Why a function cannot take these arguments, if it cannot.
pub fn cause(function: &Function, arguments: &[Argument]) -> Option<String> {
    let (given, most) = (arguments.len(), function.parameters.len());
    let least = function.parameters.iter().filter(|parameter| !parameter.has_default).count();
    if given < least || (given > most && !function.takes_more) {
        let taken = given.clamp(least, most);
        let plural = if taken == 1 { "" } else { "s" };
        return Some(format!("it takes {taken} argument{plural}, but is given {given}"));
    }
    let mut pairs = arguments.iter().zip(&function.parameters);
    let wrong_type = pairs.find_map(|(argument, parameter)| {
        let (name, spelling) = (&argument.name, &parameter.spelling);
        Some(match holds(&parameter.kind, &argument.holds).err()? {
            Some(value) => format!("`{name}` can hold {value}, which does not fit in `{spelling}`"),
            None => format!("`{name}` is {}, which is not `{spelling}`", in_words(&argument.holds)),
        })
    });
    wrong_type.or_else(|| wrong_order(function, arguments))
}

/// Without types, only the names can show that two arguments have changed places.
fn wrong_order(function: &Function, arguments: &[Argument]) -> Option<String> {
    let namesake = |own: &Parameter| arguments.iter().find(|argument| argument.name == own.name);
    let meant: Vec<_> = function.parameters.iter().map(namesake).collect::<Option<_>>()?;
    let mut places = function.parameters.iter().zip(arguments).zip(meant);
    let ((_, given), meant) = places.find(|((parameter, given), meant)| {
        matches!(parameter.kind, Kind::Anything | Kind::AnythingButLong)
            && spelling(&given.holds) != spelling(&meant.holds)
    })?;
    Some(format!("arguments go by position, so its `{}` would get `{}`", meant.name, given.name))
}

/// The error has a value if only the range is too wide.
fn holds(kind: &Kind, described: &JsonType) -> Result<(), Option<i64>> {
    let within = |range: [i64; 2], least, greatest| {
        let outside = range.into_iter().rev().find(|end| !(least..=greatest).contains(end));
        outside.map_or(Ok(()), |value| Err(Some(value)))
    };
    let item = match kind {
        Kind::List(item) => Some(&**item),
        _ => Some(kind).filter(|kind| **kind == Kind::AnythingButLong),
    };
    match (kind, described) {
        (Kind::Anything, _) => Ok(()),
        (&Kind::Integer(least, greatest), &JsonType::Integer(from, to)) => {
            within([from, to], least, greatest)
        }
        (Kind::Decimal | Kind::AnythingButLong, &JsonType::Integer(from, to)) => {
            within([from, to], -EXACT, EXACT)
        }
        (_, JsonType::List(each)) => holds(item.ok_or(None)?, each),
        (_, JsonType::Tuple(places)) => {
            places.iter().try_for_each(|place| holds(item.ok_or(None)?, place))
        }
        (Kind::AnythingButLong, _)
        | (Kind::Decimal, JsonType::Decimal)
        | (Kind::Boolean, JsonType::Boolean)
        | (Kind::Text | Kind::Character, JsonType::Text)
        | (Kind::Tree, JsonType::Tree)
        | (Kind::Linked, JsonType::Linked) => Ok(()),
        _ => Err(None),
    }
}

fn in_words(holds: &JsonType) -> String {
    match holds {
        JsonType::Integer(..) => "an integer".into(),
        JsonType::Decimal => "a decimal".into(),
        JsonType::Boolean => "a boolean".into(),
        JsonType::Text => "a string".into(),
        JsonType::Tree => "a binary tree".into(),
        JsonType::Linked => "a linked list".into(),
        JsonType::List(_) | JsonType::Tuple(_) => format!("`{}`", spelling(holds)),
    }
}

fn spelling(holds: &JsonType) -> String {
    match holds {
        JsonType::Integer(..) => "integer".into(),
        JsonType::Decimal => "decimal".into(),
        JsonType::Boolean => "boolean".into(),
        JsonType::Text => "string".into(),
        JsonType::Tree => "TreeNode".into(),
        JsonType::Linked => "ListNode".into(),
        JsonType::List(item) => format!("{}[]", spelling(item)),
        JsonType::Tuple(places) => {
            format!("[{}]", places.iter().map(spelling).collect::<Vec<_>>().join(", "))
        }
    }
}

impl<'a> Misfit<'a> {
    pub fn new<'f>(
        cause: String,
        described: &'a Signature,
        declared: impl IntoIterator<Item = &'f Function>,
    ) -> Self {
        Self {
            cause,
            described,
            declared: declared.into_iter().take(MOST_SHOWN).cloned().collect(),
        }
    }

    /// The message, with both signatures.
    pub fn in_file(self, source: &Path) -> Error {
        let (file, Signature { name, arguments, .. }) = (source.display(), self.described);
        let arguments: Vec<_> =
            arguments.iter().map(|own| format!("{}: {}", own.name, spelling(&own.holds))).collect();
        let mut message = format!("{file} does not fit the description: {}", self.cause);
        message += &format!("\n  the description calls  {name}({})", arguments.join(", "));
        for Function { head, line, .. } in self.declared.iter().filter(|own| own.line > 0) {
            message += &format!("\n  {:<21}  {head}", format!("line {line} declares"));
        }
        anyhow!(printable(message.as_bytes()))
    }
}
