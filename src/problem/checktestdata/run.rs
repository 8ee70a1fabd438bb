//! Carries out a script's commands on an input.

use std::sync::Arc;

use foldhash::HashMap;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use regex_automata::{Anchored, MatchKind};

use super::evaluate::Variable;
use super::{Command, Loop, NumberCommand, Script, Step, Value};
use crate::engine::Input;

const INTEGER: &[u8] = b"-?[0-9]+";
const REAL: &[u8] = br"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?";

/// A script that takes more rounds than this on one input is taken never to end.
const MOST_ROUNDS: u64 = 200_000_000;

pub enum Stop {
    Refused(String),
    Broken(String),
}

/// What cannot be worked out is not confirmed to be valid.
impl From<&'static str> for Stop {
    fn from(why: &'static str) -> Self {
        Self::Refused(why.to_owned())
    }
}

pub struct Run<'a> {
    pub script: &'a Script,
    pub variables: Vec<Variable>,
    /// The script's line that is being carried out.
    pub line: usize,
    input: Input,
    at: usize,
    rounds: u64,
    patterns: HashMap<Arc<[u8]>, Regex>,
}

impl<'a> Run<'a> {
    pub fn new(script: &'a Script) -> Self {
        let (variables, line, at, rounds, patterns) = Default::default();
        Self { script, variables, line, input: Input::plain(Vec::new()), at, rounds, patterns }
    }

    pub fn check(&mut self, input: &Input) -> Result<(), Stop> {
        (self.input, self.at, self.rounds) = (input.clone(), 0, 0);
        self.variables = vec![Variable::default(); self.script.names.len()];
        self.steps(&self.script.commands)
    }

    pub fn rest(&self) -> &[u8] {
        &self.input.text()[self.at..]
    }

    pub fn position(&self) -> String {
        let lines = self.input.text()[..self.at].split(|&byte| byte == b'\n');
        let (line, before) = lines.enumerate().last().unwrap_or_default();
        format!("line {}, column {}", line + 1, before.len() + 1)
    }

    fn steps(&mut self, steps: &[Step]) -> Result<(), Stop> {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Result<(), Stop> {
        self.line = step.line;
        match &step.command {
            Command::Text(text) => {
                let text = self.value(text)?.as_text()?;
                if !self.rest().starts_with(&text) {
                    return Err(Stop::Refused(format!("expected \"{}\"", text.escape_ascii())));
                }
                self.at += text.len();
            }
            Command::Eof => require(self.rest().is_empty(), "expected the end of the input")?,
            Command::Number(number) => self.number(number)?,
            Command::Regex(pattern, into) => {
                let pattern = self.value(pattern)?.as_text()?;
                let length = self.longest_match(&pattern)?.ok_or("the pattern does not match")?;
                let text = Value::Text(self.rest()[..length].into());
                self.at += length;
                into.iter().try_for_each(|place| self.assign(place, text.clone()))?;
            }
            Command::Assert(condition) => require(self.holds(condition)?, "an assertion fails")?,
            Command::Set(changes) => {
                for (place, value) in changes {
                    self.assign(place, self.value(value)?)?;
                }
            }
            Command::Unset(names) => {
                names.iter().for_each(|&name| self.variables[name] = Variable::default())
            }
            Command::Loop(repetition) => self.repeat(repetition)?,
            Command::If(condition, then, otherwise) => {
                self.steps(if self.holds(condition)? { then } else { otherwise })?
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        Loop { counter, limit, is_while, separator, body }: &Loop,
    ) -> Result<(), Stop> {
        let count = if *is_while { usize::MAX } else { self.value(limit)?.as_count()? };
        for round in 0.. {
            counter.iter().try_for_each(|place| self.assign(place, Value::count(round)))?;
            if round == count || (*is_while && !self.holds(limit)?) {
                break;
            }
            self.rounds += 1;
            if self.rounds > MOST_ROUNDS {
                return Err(Stop::Broken(format!("it takes over {MOST_ROUNDS} rounds")));
            }
            separator.iter().filter(|_| round > 0).try_for_each(|step| self.step(step))?;
            self.steps(body)?;
        }
        Ok(())
    }

    fn number(&mut self, number: &NumberCommand) -> Result<(), Stop> {
        let form = if number.is_integer { INTEGER } else { REAL };
        let length = self.longest_match(form)?.ok_or("expected a number")?;
        let text = String::from_utf8_lossy(&self.rest()[..length]);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, ""));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if number.is_integer {
            let has_zero_in_front = whole.trim_start_matches('-').starts_with('0') && whole != "0";
            require(!has_zero_in_front, "a number has a zero in front")?;
        }
        let is_as_asked = number.has_exponent.is_none_or(|wanted| wanted != exponent.is_empty());
        require(is_as_asked, "a number is in the wrong notation")?;
        let is_within = |value: &Value, [low, high]: &[_; 2]| -> Result<bool, Stop> {
            Ok(value.compare(&self.value(low)?)?.is_ge()
                && value.compare(&self.value(high)?)?.is_le())
        };
        if let Some(decimals) = &number.decimals {
            let is_fine = is_within(&Value::count(fraction.len()), decimals)?;
            require(is_fine, "a number has too few or too many decimals")?;
        }
        let value = if number.is_integer {
            Value::number(&text)
        } else {
            text.parse().ok().map(Value::real)
        };
        let value = value.ok_or("expected a number")?;
        require(is_within(&value, &number.bounds)?, "a number is out of range")?;
        self.at += length;
        number.into.iter().try_for_each(|place| self.assign(place, value.clone()))
    }

    /// As in POSIX, `a|ab` takes all of "ab".
    fn longest_match(&mut self, pattern: &[u8]) -> Result<Option<usize>, Stop> {
        if !self.patterns.contains_key(pattern) {
            let config = Regex::config()
                .match_kind(MatchKind::All)
                .utf8_empty(false)
                .nfa_size_limit(Some(1 << 28));
            let built = Regex::builder()
                .configure(config)
                .syntax(syntax::Config::new().unicode(false).utf8(false))
                .build(&String::from_utf8_lossy(pattern));
            let built =
                built.map_err(|error| Stop::Broken(format!("a pattern is not valid: {error}")))?;
            self.patterns.insert(pattern.into(), built);
        }
        let rest = regex_automata::Input::new(self.rest()).anchored(Anchored::Yes);
        Ok(self.patterns[pattern].search_half(&rest).map(|end| end.offset()))
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Stop> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
