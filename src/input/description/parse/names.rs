//! Declaring names, and finding what a name means where it is used.

use super::lexer::Token;
use super::{MAX_NAMES, Parser, Result};
use crate::input::description::*;

pub fn too_many(span: &Span) -> Mistake {
    Mistake::new(span, format!("a description may have at most {MAX_NAMES} names"))
}

impl<'a> Parser<'a> {
    pub(super) fn add_variable(
        &mut self,
        name: &str,
        span: Span,
        kind: Kind,
        rank: usize,
    ) -> Result<VarId> {
        let var = self.syntax.variables.len();
        if var == MAX_NAMES {
            return Err(too_many(&span));
        }
        let (name, block, range) = (name.to_owned(), self.block, Interval::EMPTY);
        self.syntax.variables.push(Variable {
            name,
            span,
            block,
            kind,
            rank,
            sparse: false,
            wide: false,
            is_prime: false,
            is_written: true,
            shape: None,
            range,
        });
        self.syntax.blocks[block].variables.push(var);
        Ok(var)
    }

    pub(super) fn local(&self, name: &str) -> Option<&Expr> {
        self.locals.iter().find(|local| local.name == name).map(|local| &local.meaning)
    }

    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.local(name).is_some() || !self.named(name).is_empty()
    }

    pub(super) fn named(&self, name: &str) -> Vec<VarId> {
        (0..self.syntax.variables.len())
            .filter(|&var| self.syntax.variables[var].name == name)
            .collect()
    }

    /// Whether `var` was declared by an earlier alternative of the line being parsed, and not by this one.
    fn belongs_to_another_alternative(&self, var: VarId) -> bool {
        self.alternative
            .as_ref()
            .is_some_and(|current| var >= current.first && !current.declared.contains(&var))
    }

    fn check_unused(&self, name: &str, span: &Span) -> Result<()> {
        if self.local(name).is_some()
            || self.named(name).into_iter().any(|var| !self.belongs_to_another_alternative(var))
        {
            return Err(Mistake::new(span, format!("`{name}` is already declared"))
                .help(format!("use another name, such as `{name}2`")));
        }
        Ok(())
    }

    pub(super) fn fresh_name(&mut self) -> Result<&'a str> {
        let Token::Name(name) = self.peek() else { return Err(self.unexpected("a name")) };
        self.check_unused(name, &self.span())?;
        self.at += 1;
        Ok(name)
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        span: Span,
        domain: &Domain,
        rank: usize,
    ) -> Result<VarId> {
        self.check_unused(name, &span)?;
        let kind = match &domain.members {
            Members::Characters(_) => Kind::Character,
            _ => match domain.base() {
                Base::Integer => Kind::Integer,
                Base::Decimal => Kind::Decimal,
                _ => Kind::Word,
            },
        };
        // Alternatives share a variable where they agree on what it is.
        let alike = |var: &VarId| {
            (self.syntax.variables[*var].kind, self.syntax.variables[*var].rank) == (kind, rank)
        };
        let var = match self.named(name).into_iter().find(alike) {
            Some(var) => var,
            None => self.add_variable(name, span, kind, rank)?,
        };
        if let Some(current) = &mut self.alternative {
            current.declared.push(var);
        }
        Ok(var)
    }

    pub(super) fn resolve(&self, name: &str, span: Span) -> Result<Expr> {
        if let Some(meaning) = self.local(name) {
            return Ok(match meaning.as_state() {
                Some(state) => self.state_value(state, span),
                None => Expr { span, ..meaning.clone() },
            });
        }
        let mut visible = self.named(name);
        visible.retain(|&var| !self.belongs_to_another_alternative(var));
        let var = match visible[..] {
            [var] => var,
            [] => return Err(self.unknown(name, &span)),
            _ => {
                let mistake = Mistake::new(
                    &span,
                    format!("`{name}` is a different kind of value in each alternative"),
                );
                return Err(mistake.help("give each kind its own name"));
            }
        };
        let variable = &self.syntax.variables[var];
        let repeats = self.syntax.repeats_over(var, self.block).count();
        if variable.sparse && repeats == 0 {
            let mistake = Mistake::new(&span, format!("not every alternative declares `{name}`"));
            return Err(mistake.help(
                "after the repeat, it lists the rounds that read it: move the condition there",
            ));
        }
        let (base, rank) = match variable.kind {
            Kind::Integer => (Base::Integer, variable.rank),
            Kind::Decimal => (Base::Decimal, variable.rank),
            Kind::Character if variable.rank > 0 => (Base::String, variable.rank - 1),
            Kind::Character | Kind::Word => (Base::Symbol, variable.rank),
        };
        Ok(Expr { node: Node::Variable(var), span, ty: Type { base, depth: rank + repeats } })
    }

    fn unknown(&self, name: &str, span: &Span) -> Mistake {
        let known = self.syntax.variables.iter().map(|variable| variable.name.as_str());
        let known = known
            .chain(self.locals.iter().map(|local| local.name))
            .filter(|known| ![name, ""].contains(known));
        Mistake::new(span, format!("`{name}` has not been read at this point"))
            .suggest(name, known)
            .or_help("only names from earlier lines, or from before a comma on this one, can be used; words go in quotes")
    }

    /// The symbol for a quoted word.
    pub(super) fn intern(&mut self, word: &str) -> i64 {
        let spelling: Vec<i64> = word.chars().map(|c| c as i64).collect();
        if let [character] = spelling[..] {
            return character;
        }
        let booleans = if self.is_call() { 2 } else { 0 };
        let words = &mut self.syntax.words;
        let position = (booleans..words.len()).find(|&known| words[known] == spelling);
        let position = position.unwrap_or(words.len());
        words.extend((position == words.len()).then_some(spelling));
        FIRST_WORD + position as i64
    }
}
