//! The forms of a block: lines, `repeat`, `|`, `where`, `let` and `then`.

use super::lexer::Token;
use super::{Alternative, Local, MAX_REPEAT_DEPTH, Parser, Result};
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
                    self.check_counts(&condition)?;
                    self.push(Form::Where(condition));
                }
                self.end_line()?;
            } else if self.sees("repeat") {
                self.repeat(indent, false)?;
            } else if self.sees("|") {
                self.choice(indent)?;
            } else if self.sees_let() || self.sees_then() {
                let is_let = self.sees_let();
                self.at += 1;
                // One by one, since each may use the one before it.
                self.list(|parser| {
                    let updates = if is_let { parser.binding() } else { parser.updates() }?;
                    updates.into_iter().for_each(|update| parser.push(Form::Update(update)));
                    Ok(())
                })?;
                self.end_line()?;
            } else {
                self.line_form(indent)?;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, indent: usize, follows_values: bool) -> Result<()> {
        let start = self.span();
        self.expect("repeat")?;
        let rounds = if self.sees("until") { None } else { Some(self.length()?) };
        let mut until = if self.eat("until") { Some(self.until()?) } else { None };
        let mut is_across = self.eat_word("across");
        let round_name = if self.eat("as") { Some(self.fresh_name()?) } else { None };
        is_across = is_across || self.eat_word("across");
        if (is_across && until.is_some()) || (!is_across && (follows_values || self.is_across)) {
            return Err(Mistake::new(&self.since(&start), "this repeat lies within one line")
                .help(
                    "write `repeat K across:`, or `repeat 1..9 across:` up to the end of the line",
                ));
        }
        if let (Some(Length::Between(..)), true) = (&rounds, is_across && !self.is_across) {
            until = Some(Until::LineEnd);
        }
        // In JSON a list ends with its bracket.
        if let (Some(Length::Between(..)), None, true) = (&rounds, &until, self.is_call()) {
            until = Some(Until::Eof);
        }
        if let (Some(Length::Between(..)), None) = (&rounds, &until) {
            let mistake = Mistake::new(&self.since(&start), "nothing tells where this repeat ends");
            return Err(mistake.help(
                "add `until eof`, or read the count first: `N in 1..100`, then `repeat N:`",
            ));
        }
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
        let ty = Type { base: Base::Integer, depth: 0 };
        let meaning = Expr { node: Node::Round(body), span: header.clone(), ty };
        self.locals.extend(round_name.map(|name| Local { name, block: body, meaning }));
        let was_across = std::mem::replace(&mut self.is_across, is_across);
        if *self.peek() == Token::End {
            self.end_line()?;
            let Some(first) = self.lines.get(self.line).filter(|line| line.indent > indent) else {
                return Err(Mistake::new(&header, "this repeat has no body")
                    .help("indent the lines that repeat"));
            };
            self.forms(first.indent)?;
        } else {
            self.line_form(indent)?;
        }
        self.locals.retain(|local| local.block != body);
        (self.block, self.is_across) = (outer, was_across);
        self.syntax.blocks[outer].children.push(body);
        self.push(Form::Repeat(body));
        if is_across && !was_across {
            // This ends the line.
            self.push(Form::Line(Line::default()));
        }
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
            alternatives.push(self.line()?);
            self.end_line()?;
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

    /// A line of input, whose end may be a repeat across it.
    fn line_form(&mut self, indent: usize) -> Result<()> {
        let line = self.line()?;
        let goes_on = line.is_open && self.sees("repeat");
        self.push(Form::Line(line));
        if goes_on { self.repeat(indent, true) } else { self.end_line() }
    }

    pub(super) fn length(&mut self) -> Result<Length> {
        let low = self.whole_number()?;
        Ok(if self.eat("..") {
            Length::Between(low, self.whole_number()?)
        } else {
            Length::Exact(low)
        })
    }
}
