//! The four forms: line, `repeat`, `|` and `where`.

use super::lexer::Token;
use super::{Alternative, MAX_REPEAT_DEPTH, Parser, Result};
use crate::input::description::*;

impl<'a> Parser<'a> {
    pub(super) fn description(&mut self) -> Result<()> {
        let Some(first) = self.lines.first() else {
            return Err(Mistake::new(&(0..0), "the description is empty")
                .help("start with a line such as `N in 1..100`"));
        };
        self.open_block(0..0, None, None);
        self.forms(first.indent)?;
        if self.line < self.lines.len() {
            return Err(Mistake::new(&self.span(), "this line is indented less than the first"));
        }
        Ok(())
    }

    fn open_block(&mut self, span: Span, rounds: Option<Length>, until: Option<Until>) {
        let (forms, variables, children) = Default::default();
        self.syntax.blocks.push(Block {
            parent: self.block,
            span,
            rounds,
            until,
            forms,
            variables,
            children,
        });
        self.block = self.syntax.blocks.len() - 1;
    }

    fn push(&mut self, form: Form) {
        self.syntax.blocks[self.block].forms.push(form);
    }

    fn forms(&mut self, indent: usize) -> Result<()> {
        while let Some(line) = self.lines.get(self.line) {
            // Conditions that narrow a description are not indented, even where all of it is.
            let narrows = self.block == TOP && line.indent == 0 && self.sees("where");
            if line.indent < indent && !narrows {
                break;
            }
            if line.indent > indent {
                let mistake = Mistake::new(
                    &self.span(),
                    "this line is indented further than the one before it",
                );
                return Err(
                    mistake.help("only the body of a `repeat` that ends in `:` is indented")
                );
            }
            if self.eat("where") {
                for condition in self.list(Self::condition)? {
                    self.push(Form::Where(condition));
                }
                self.end_line()?;
            } else if self.sees("repeat") {
                self.repeat(indent)?;
            } else if self.sees("|") {
                self.choice(indent)?;
            } else {
                let line = self.line_form()?;
                self.push(Form::Line(line));
            }
        }
        Ok(())
    }

    fn repeat(&mut self, indent: usize) -> Result<()> {
        let start = self.span();
        self.expect("repeat")?;
        let rounds = if self.sees("until") { None } else { Some(self.length()?) };
        let until = if self.eat("until") { Some(self.until()?) } else { None };
        if let (Some(Length::Between(..)), None) = (&rounds, &until) {
            let mistake = Mistake::new(&self.since(&start), "nothing tells where this repeat ends");
            return Err(mistake.help(
                "add `until eof`, or read the count first: `N in 1..100`, then `repeat N:`",
            ));
        }
        let round_name = if self.eat("as") { Some(self.fresh_name()?) } else { None };
        let header = self.since(&start);
        self.expect(":")
            .map_err(|mistake| mistake.help("a repeat looks like `repeat N: x y in 1..9`"))?;

        let outer = self.block;
        if std::iter::successors(Some(outer), |&at| {
            (at != TOP).then(|| self.syntax.blocks[at].parent)
        })
        .count()
            > MAX_REPEAT_DEPTH
        {
            return Err(Mistake::new(
                &header,
                format!("repeats may nest at most {MAX_REPEAT_DEPTH} deep"),
            ));
        }
        self.open_block(header.clone(), rounds, until);
        let body = self.block;
        self.round_names.extend(round_name.map(|name| (name, body)));
        if *self.peek() == Token::End {
            self.end_line()?;
            let Some(first) = self.lines.get(self.line).filter(|line| line.indent > indent) else {
                return Err(Mistake::new(&header, "this repeat has no body")
                    .help("indent the lines that repeat"));
            };
            self.forms(first.indent)?;
        } else {
            let line = self.line_form()?;
            self.push(Form::Line(line));
        }
        self.round_names.retain(|(_, block)| *block != body);
        self.block = outer;
        self.syntax.blocks[outer].children.push(body);
        self.push(Form::Repeat(body));
        Ok(())
    }

    fn until(&mut self) -> Result<Until> {
        let until = match self.peek() {
            Token::Mark("eof") => Until::Eof,
            Token::Text(line) => Until::Line(line.clone()),
            _ => return Err(self.unexpected("`eof` or the closing line in quotes")),
        };
        self.at += 1;
        Ok(until)
    }

    fn choice(&mut self, indent: usize) -> Result<()> {
        let taken = self.add_variable("", self.span(), Kind::Integer, 0)?;
        let mut alternatives: Vec<Line> = Vec::new();
        while self.lines.get(self.line).is_some_and(|line| line.indent == indent) && self.eat("|") {
            self.alternative = Some(Alternative { first: taken, declared: Vec::new() });
            alternatives.push(self.line_form()?);
        }
        self.alternative = None;
        let declared = taken + 1..self.syntax.variables.len();
        let left_out = |line: &Line| {
            declared.clone().filter(|&var| line.iter().all(|field| field.var != var)).collect()
        };
        let absent: Vec<Vec<VarId>> = alternatives.iter().map(left_out).collect();
        for var in declared {
            self.syntax.variables[var].sparse = absent.iter().any(|absent| absent.contains(&var));
        }
        self.syntax.variables[taken].range = Interval::new(0, alternatives.len() as i128 - 1);
        self.push(Form::Choice(Choice { taken, alternatives, absent }));
        Ok(())
    }

    fn line_form(&mut self) -> Result<Line> {
        let line = if self.eat("blank") { Vec::new() } else { self.list(Self::group)?.concat() };
        for (position, field) in line.iter().enumerate() {
            self.check_place(field, line.len(), position + 1 == line.len())?;
        }
        self.end_line()?;
        Ok(line)
    }

    /// Refuses a field that a reader could not tell from its neighbours.
    fn check_place(&self, field: &Field, fields: usize, is_last: bool) -> Result<()> {
        let variable = &self.syntax.variables[field.var];
        let refuse = |what: &str, help: &str| {
            Err(Mistake::new(&variable.span, format!("`{}` {what}", variable.name)).help(help))
        };
        let open_ended = match &field.domain.members {
            Members::Characters(class) => class.contains(' ' as i64),
            _ => matches!(field.lengths[..], [Length::Between(..)]),
        };
        match &field.lengths[..] {
            [_, _] if fields > 1 || self.alternative.is_some() => {
                refuse("is a grid, so it must stand alone", "give it a line of its own")
            }
            [Length::Between(..), _] => refuse(
                "needs an exact number of rows",
                "read the count first, or use `repeat until`",
            ),
            [_, _, _, ..] => {
                refuse("has more than two lengths", "repeat a grid: `repeat H: A[R][C] in 0..9`")
            }
            _ if open_ended && !is_last => {
                refuse("must come last on its line", "nothing else tells where it ends")
            }
            _ => Ok(()),
        }
    }

    /// `names in domain` or `name = value`.
    fn group(&mut self) -> Result<Vec<Field>> {
        // The domain may not use the names before it, and gives them their kind: parse it first.
        let names = self.at;
        self.skip_names()?;
        let separator = self.at;
        let domain = if self.eat("=") {
            self.one_value()?
        } else {
            self.expect("in").and_then(|()| self.domain())?
        };
        let end = std::mem::replace(&mut self.at, names);
        let mut fields = Vec::new();
        while let (Token::Name(name), true) = (self.peek(), self.at < separator) {
            let span = self.span();
            self.at += 1;
            let mut lengths = Vec::new();
            while self.eat("[") {
                lengths.push(self.length()?);
                self.expect("]")?;
            }
            let var = self.declare(name, span, &domain, lengths.len())?;
            fields.push(Field { id: self.fields, var, lengths, domain: domain.clone() });
            self.fields += 1;
        }
        if self.at != separator {
            return Err(self.unexpected("`in`"));
        }
        self.at = end;
        Ok(fields)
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

    fn length(&mut self) -> Result<Length> {
        let low = self.whole_number()?;
        Ok(if self.eat("..") {
            Length::Between(low, self.whole_number()?)
        } else {
            Length::Exact(low)
        })
    }
}
