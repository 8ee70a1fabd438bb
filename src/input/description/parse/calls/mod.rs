//! `call`: the function or the class whose arguments a description states.
//!
//! A call comes before the lines that declare its names. So it is only noted where it stands, and
//! resolved once the rest has been parsed like any other description.

mod contents;
mod rulers;
#[cfg(test)]
mod tests;
mod types;

pub use rulers::find_rulers;
pub use types::signature;

use super::lexer::{KEYWORDS, Token, starts_call};
use super::{MAX_REPEAT_DEPTH, Parser, Result};
use crate::input::description::*;

/// A call as it is written.
pub struct WrittenCall<'a> {
    name: &'a str,
    span: Span,
    arguments: Vec<(&'a str, Term<'a>)>,
    block: BlockId,
    /// For a method, the field that holds its name.
    field: Option<usize>,
}

/// What an argument is made of.
struct Term<'a> {
    span: Span,
    form: TermForm<'a>,
}

enum TermForm<'a> {
    Name(&'a str),
    Linked(&'a str),
    Complete(&'a str),
    Tree { row: &'a str, is_sorted: bool },
    Tuple(Vec<Term<'a>>),
}

impl<'a> Parser<'a> {
    /// Whether the description starts with `call`, so that its text is JSON.
    pub(super) fn is_call(&self) -> bool {
        !self.calls.is_empty()
    }

    pub(super) fn sees_call(&self) -> bool {
        starts_call(&self.tokens()[self.at..])
    }

    /// The symbol for `true` or `false`, unless the word is a name here.
    pub(super) fn boolean(&self, token: &Token) -> Option<i64> {
        match token {
            Token::Name(name) if !self.is_call() || self.is_declared(name) => None,
            Token::Name("false") => Some(FALSE),
            Token::Name("true") => Some(TRUE),
            _ => None,
        }
    }

    /// `call name(arguments)`, at the start of `line`.
    pub(super) fn call_form(&mut self, line: &mut Line) -> Result<()> {
        let (start, is_first) = (self.span(), (self.line, self.at) == (0, 0));
        self.at += 1;
        let name_span = self.span();
        let name = self.label()?;
        self.expect("(")?;
        let arguments = if self.sees(")") { Vec::new() } else { self.list(Self::argument)? };
        self.expect(")")?;
        let span = self.since(&start);
        let field = if is_first {
            self.syntax.words = ["false", "true"].map(codes).into();
            None
        } else {
            self.check_method(&span)?;
            line.fields.push(self.method_field(name, start, name_span)?);
            Some(self.fields.len() - 1)
        };
        let call = WrittenCall { name, span, arguments, block: self.block, field };
        if self.eat_word("changes") {
            self.changes = Some(self.changed_argument(&call)?);
        }
        self.calls.push(call);
        Ok(())
    }

    /// The name of a function or of an argument, which is free to be a keyword.
    fn label(&mut self) -> Result<&'a str> {
        let label = match *self.peek() {
            Token::Name(name) => name,
            Token::Mark(word) if KEYWORDS.contains(&word) => word,
            _ => return Err(self.unexpected("a name")),
        };
        self.at += 1;
        Ok(label)
    }

    fn argument(&mut self) -> Result<(&'a str, Term<'a>)> {
        if self.ahead()[1] == &Token::Mark("=") {
            let label = self.label()?;
            self.at += 1;
            return Ok((label, self.term(0)?));
        }
        let term = self.term(0)?;
        match term.form {
            TermForm::Name(name)
            | TermForm::Linked(name)
            | TermForm::Complete(name)
            | TermForm::Tree { row: name, .. } => Ok((name, term)),
            TermForm::Tuple(_) => Err(Mistake::new(&term.span, "this argument has no name")
                .help(format!("write `items = {}`", self.syntax.text(&term.span)))),
        }
    }

    fn term(&mut self, depth: usize) -> Result<Term<'a>> {
        let start = self.span();
        let form = if depth == MAX_REPEAT_DEPTH {
            let message = format!("tuples may nest at most {MAX_REPEAT_DEPTH} deep");
            return Err(Mistake::new(&start, message));
        } else if self.eat("[") {
            let parts = self.list(|parser| parser.term(depth + 1))?;
            self.expect("]")?;
            TermForm::Tuple(parts)
        } else {
            let name = self.plain_name()?;
            if self.eat("(") { self.structure(name, &start)? } else { TermForm::Name(name) }
        };
        Ok(Term { span: self.since(&start), form })
    }

    fn plain_name(&mut self) -> Result<&'a str> {
        const HELP: &str =
            "an argument is only a name here; give its length and domain on a later line";
        let Token::Name(name) = self.peek() else {
            return Err(self.unexpected("a name").help(HELP));
        };
        self.at += 1;
        if ["[", "in", ":"].iter().any(|mark| self.sees(mark)) {
            return Err(self.unexpected("`,` or `)`").help(HELP));
        }
        Ok(name)
    }

    /// What follows `tree(` and its like.
    fn structure(&mut self, kind: &str, span: &Span) -> Result<TermForm<'a>> {
        let row = self.plain_name()?;
        let form = match kind {
            "linked" => TermForm::Linked(row),
            "complete" => TermForm::Complete(row),
            "tree" | "bst" => TermForm::Tree { row, is_sorted: kind == "bst" },
            _ => {
                return Err(Mistake::new(span, format!("there is no structure `{kind}`"))
                    .suggest(kind, ["tree", "bst", "complete", "linked"])
                    .or_help("there are `tree`, `bst`, `complete` and `linked`"));
            }
        };
        self.expect(")").map(|()| form)
    }

    fn changed_argument(&mut self, call: &WrittenCall) -> Result<(usize, Span)> {
        let span = self.span();
        let name = self.label()?;
        if call.field.is_some() {
            return Err(Mistake::new(&span, "only a function `changes` an argument"));
        }
        let labels = || call.arguments.iter().map(|(label, _)| *label);
        match labels().position(|label| label == name) {
            Some(position) => Ok((position, span)),
            None => Err(Mistake::new(&span, format!("`{}` has no argument `{name}`", call.name))
                .suggest(name, labels())),
        }
    }

    fn check_method(&self, span: &Span) -> Result<()> {
        const METHODS: &str =
            "put the methods in one `repeat Q:`, each on a line `| call name(...)`";
        let refuse = |message: &str, help: &str| Err(Mistake::new(span, message).help(help));
        if !self.is_call() {
            return refuse("the first `call` must be the first line", "move it to the top");
        }
        let is_beside_the_others = self.calls.get(1).is_none_or(|first| {
            let named = first.field.map(|field| self.fields[field].var);
            self.alternative.as_ref().is_some_and(|current| Some(current.first) < named)
        });
        if self.block == TOP || self.syntax.blocks[self.block].parent != TOP {
            refuse("a later `call` is a method, so it belongs in a repeat of the class", METHODS)
        } else if !is_beside_the_others {
            refuse("a class has one repeat of calls, with one call in each round", METHODS)
        } else {
            Ok(())
        }
    }

    /// A method's name is the fixed word of its line, under the name `call`.
    fn method_field(&mut self, name: &str, keyword: Span, span: Span) -> Result<Field> {
        let ty = Type { base: Base::Symbol, depth: 0 };
        let word = Expr { node: Node::Symbol(self.intern(name)), span: span.clone(), ty };
        let domain = Domain { members: Members::One(word), span };
        let var = self.declare("call", keyword, &domain, 0)?;
        let (id, lengths) = (self.fields.len(), Vec::new());
        self.fields.push(Field { id, var, lengths, domain, among: None, spelling: None });
        Ok(self.fields[id].clone())
    }
}

fn codes(word: &str) -> Vec<i64> {
    word.chars().map(|character| character as i64).collect()
}
