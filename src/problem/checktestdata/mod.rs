//! Runs input validators that are written in Checktestdata, as most of Kattis's are.

mod evaluate;
mod parse;
mod run;
#[cfg(test)]
mod tests;
mod value;

use std::path::Path;

use anyhow::{Result, anyhow};
use run::{Run, Stop};
use value::Value;

use crate::engine::display::shown;
use crate::engine::fixture::read_text;
use crate::engine::{Input, Start, Validator};

pub struct Script {
    name: String,
    commands: Vec<Step>,
    /// Of the variables, by their numbers.
    names: Vec<String>,
}

/// A command, and its line in the script.
struct Step {
    line: usize,
    command: Command,
}

enum Command {
    /// `SPACE`, `NEWLINE` and `STRING`.
    Text(Expr),
    Eof,
    Number(Box<NumberCommand>),
    Regex(Expr, Option<Place>),
    Assert(Expr),
    Set(Vec<(Place, Expr)>),
    Unset(Vec<usize>),
    Loop(Box<Loop>),
    If(Expr, Vec<Step>, Vec<Step>),
}

struct NumberCommand {
    bounds: [Expr; 2],
    is_integer: bool,
    decimals: Option<[Expr; 2]>,
    /// Whether there must be an exponent, or must not.
    has_exponent: Option<bool>,
    into: Option<Place>,
}

struct Loop {
    counter: Option<Place>,
    /// A count for `REP`, and a condition for `WHILE`.
    limit: Expr,
    is_while: bool,
    separator: Option<Step>,
    body: Vec<Step>,
}

/// A variable with its subscripts.
struct Place(usize, Vec<Expr>);

enum Expr {
    Constant(Value),
    Variable(Place),
    /// Operators of one precedence, from left to right.
    Chain(Box<Expr>, Vec<(&'static str, Expr)>),
    Not(Box<Expr>),
    Length(Box<Expr>),
    IsEof,
    NextIsOneOf(Box<Expr>),
    Unique(Vec<usize>),
    InArray(Box<Expr>, usize),
}

pub fn is_script(path: &Path) -> bool {
    path.extension() == Some("ctd".as_ref())
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(shown(path), &String::from_utf8_lossy(&read_text(path)?))
    }

    fn parse(name: String, source: &str) -> Result<Self> {
        let (commands, names) =
            parse::script(source).map_err(|(line, why)| anyhow!("{name}:{line}: {why}"))?;
        Ok(Self { name, commands, names })
    }

    pub fn validator(&self) -> impl Validator {
        Run::new(self)
    }
}

impl Validator for Run<'_> {
    fn objection(&mut self, input: &Input, _: Start) -> Result<Option<String>> {
        let (stop, name) = (self.check(input).err(), &self.script.name);
        match stop {
            None => Ok(None),
            Some(Stop::Refused(why)) => {
                Ok(Some(format!("{}: {why} ({name}:{})", self.position(), self.line)))
            }
            Some(Stop::Broken(why)) => {
                Err(anyhow!("the validator is broken: {name}:{}: {why}", self.line))
            }
        }
    }
}
