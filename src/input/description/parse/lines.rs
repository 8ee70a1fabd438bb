//! A line of input: its groups of names, the parts of its tokens, and its `if` and `then`.

use super::domains::Source;
use super::lexer::Token;
use super::{Parser, Result};
use crate::input::description::*;

/// The widest padding, which is that of a machine integer.
const MOST_DIGITS: i64 = 18;

impl<'a> Parser<'a> {
    /// Stops before a `repeat` that follows a comma, and at the end of the line otherwise.
    pub(super) fn line(&mut self) -> Result<Line> {
        let mut line = Line { is_open: self.is_across, ..Line::default() };
        if !self.eat("blank") {
            if self.sees_call() { self.call_form(&mut line) } else { self.token(&mut line) }?;
            while self.eat(",") {
                if self.sees("repeat") && self.alternative.is_none() {
                    line.is_open = true;
                    break;
                }
                self.token(&mut line)?;
            }
        }
        if self.eat_word("if") {
            self.guards(&mut line)?;
        }
        if self.eat_word("then") {
            line.updates = self.updates()?;
        }
        for (position, field) in line.iter().enumerate() {
            self.check_place(field, &line, position + 1 == line.len() && !line.is_open)?;
        }
        Ok(line)
    }

    fn guards(&mut self, line: &mut Line) -> Result<()> {
        for condition in self.list(Self::condition)? {
            for part in condition.conjuncts() {
                let is_own = part.variables().into_iter().any(|var| line.declares(var));
                if !is_own && self.alternative.is_none() && !part.changes(&self.syntax) {
                    let mistake = Mistake::new(&part.span, "an `if` does not leave a line out");
                    return Err(mistake.help(format!(
                        "for a line that is only sometimes there, write `repeat count({}): ...`; for a rule, write `where`",
                        self.syntax.text(&part.span)
                    )));
                }
                if is_own { &mut line.guards } else { &mut line.preconditions }.push(part.clone());
            }
        }
        Ok(())
    }

    /// Refuses a field that a reader could not tell from its neighbours.
    fn check_place(&self, field: &Field, line: &Line, is_last: bool) -> Result<()> {
        let variable = &self.syntax.variables[field.var];
        let refuse = |what: &str, help: &str| {
            Err(Mistake::new(&variable.span, format!("`{}` {what}", variable.name)).help(help))
        };
        let open_ended = match &field.domain.members {
            Members::Characters(class) => class.contains(' ' as i64) && !field.is_followed(),
            _ => matches!(field.lengths[..], [Length::Between(..)]),
        };
        // JSON has brackets and quotes where other text has only the ends of lines.
        let is_shared = (line.len() > 1 || line.is_open) && !self.is_call();
        match &field.lengths[..] {
            [_, _] if self.is_call() && self.alternative.is_some() => {
                refuse("is a grid, which a `|` line cannot hold", "give it only one length")
            }
            [Length::Between(..), _] if self.is_call() => refuse(
                "needs an exact number of rows",
                "give that a name first: `m in 1..100`, then `G[m][1..100] in 0..9`",
            ),
            [_, _] if is_shared || self.alternative.is_some() => refuse(
                "is a grid, so it must stand alone",
                "give it a line of its own; for words on one line, write `repeat K across: w[1..9] in [a-z]`",
            ),
            [Length::Between(..), _] => refuse(
                "needs an exact number of rows",
                "read the count first, or use `repeat until`",
            ),
            [_, _, _, ..] => {
                refuse("has more than two lengths", "repeat a grid: `repeat H: A[R][C] in 0..9`")
            }
            _ if open_ended && !is_last && !self.is_call() => {
                refuse("must come last on its line", "nothing else tells where it ends")
            }
            _ => Ok(()),
        }
    }

    /// A group, or parts that are joined by `&`.
    fn token(&mut self, line: &mut Line) -> Result<()> {
        let (first, start) = (line.len(), self.span());
        let (mut prefix, mut parts, mut groups) = (String::new(), 0, 0);
        while parts == 0 || self.eat("&") {
            parts += 1;
            let previous = line.fields[first..].last_mut();
            let previous = previous.map(|field| field.spelling.get_or_insert_default());
            if let Token::Text(text) = self.peek() {
                self.at += 1;
                previous.map_or(&mut prefix, |spelling| &mut spelling.suffix).push_str(text);
                continue;
            }
            previous.into_iter().for_each(|spelling| spelling.is_continued = true);
            self.group(line)?;
            groups += 1;
        }
        let (span, fields) = (self.since(&start), &mut line.fields[first..]);
        if fields.is_empty() {
            return Err(Mistake::new(&span, "a fixed word needs a name")
                .help(format!("write `word = {}`", self.syntax.text(&start))));
        }
        if parts == 1 {
            return Ok(());
        }
        let is_one_value = |field: &Field| {
            field.lengths.len()
                <= usize::from(matches!(field.domain.members, Members::Characters(_)))
        };
        if fields.len() > groups || !fields.iter().all(is_one_value) {
            return Err(Mistake::new(&span, "each part of a token is one value or one string")
                .help("for several such tokens on a line, write `repeat N across: ...`"));
        }
        for (position, field) in fields.iter_mut().enumerate() {
            let spelling = field.spelling.get_or_insert_default();
            (spelling.is_glued, spelling.prefix) = (position > 0, std::mem::take(&mut prefix));
        }
        Ok(())
    }

    /// `names in domain` or `name = value`.
    fn group(&mut self, line: &mut Line) -> Result<()> {
        // The domain may not use the names before it, and gives them their kind: parse it first.
        let names = self.at;
        self.skip_names()?;
        let separator = self.at;
        let source = if self.eat("=") {
            Source::Domain(self.one_value()?)
        } else {
            self.expect("in").and_then(|()| self.source())?
        };
        let (domain, own_length, among) = match source {
            Source::Domain(domain) => (domain, None, None),
            Source::Collection(among) => {
                let (domain, length) = self.outline(&among)?;
                (domain, length, Some(among))
            }
        };
        // A member is written as it is in its list.
        let models = among.iter().flat_map(|among| self.models(among));
        let width = models.map(Field::width).min().filter(|&width| width > 0);
        let inherited = width.map(|width| Box::new(Spelling { width, ..Spelling::default() }));
        let spelling = self.padding(&domain)?.or(inherited);
        let end = std::mem::replace(&mut self.at, names);
        while let (Token::Name(name), true) = (self.peek(), self.at < separator) {
            let span = self.span();
            self.at += 1;
            let mut lengths = Vec::new();
            while self.eat("[") {
                lengths.push(self.length()?);
                self.expect("]")?;
            }
            if among.as_ref().is_some_and(|of| of.ty.base == Base::String) && !lengths.is_empty() {
                return Err(Mistake::new(
                    &self.since(&span),
                    "this takes one member, with no length",
                )
                .help(format!("for several, write `repeat N: {name} in ...`")));
            }
            lengths.extend(own_length.clone());
            let var = self.declare(name, span.clone(), &domain, lengths.len())?;
            if let Some(among) = &among {
                let member = self.resolve(name, span.clone())?;
                line.guards.push(self.among(member, among.clone(), span.start..among.span.end)?);
            }
            let (domain, among, spelling) = (domain.clone(), among.clone(), spelling.clone());
            let field = Field { id: self.fields.len(), var, lengths, domain, among, spelling };
            self.fields.push(field.clone());
            line.fields.push(field);
        }
        if self.at != separator {
            return Err(self.unexpected("`in`"));
        }
        self.at = end;
        Ok(())
    }

    /// `digits 2`, after a domain.
    fn padding(&mut self, domain: &Domain) -> Result<Option<Box<Spelling>>> {
        let start = self.span();
        if !self.eat_word("digits") {
            return Ok(None);
        }
        let width = self.whole_number()?.as_int().filter(|width| (1..=MOST_DIGITS).contains(width));
        let Some(width) = width.filter(|_| domain.base() == Base::Integer) else {
            return Err(Mistake::new(
                &self.since(&start),
                format!("`digits` pads integers, to a constant width from 1 to {MOST_DIGITS}"),
            ));
        };
        Ok(Some(Box::new(Spelling { width: width as usize, ..Spelling::default() })))
    }

    fn skip_names(&mut self) -> Result<()> {
        let Token::Name(first) = self.peek() else {
            return Err(self
                .unexpected("a name")
                .or_help("a line of input looks like `N M in 1..100`"));
        };
        let start = self.span();
        let mut depth = 0;
        loop {
            match self.peek() {
                Token::Mark("in" | "=") if depth == 0 => return Ok(()),
                Token::Mark("[") => depth += 1,
                Token::Mark("]") if depth > 0 => depth -= 1,
                Token::End if depth > 0 => return Err(self.unexpected("`]`")),
                Token::Name(_) => {}
                _ if depth > 0 => {}
                Token::Mark(",") => {
                    return Err(self
                        .unexpected("`in`")
                        .help("names that share a domain take no comma: `N M in 1..9`"));
                }
                _ => {
                    let slip = Mistake::new(&start, format!("`{first}` starts no form"))
                        .suggest(first, ["repeat", "where", "blank"]);
                    let unexpected = || {
                        self.unexpected("`in`").or_help("give the values a domain: `N in 1..100`")
                    };
                    return Err(if slip.has_help() { slip } else { unexpected() });
                }
            }
            self.at += 1;
        }
    }
}
