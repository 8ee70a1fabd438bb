//! Turns source text into a checked syntax tree, in one pass from top to bottom.

mod bounds;
mod calls;
mod domains;
mod expression;
mod forms;
mod functions;
mod lexer;
mod lines;
mod names;
mod readings;
mod state;

use foldhash::HashMap;
#[cfg(feature = "cli")]
pub use lexer::KEYWORDS;
use lexer::Token;

use super::{BlockId, Expr, Field, Mistake, Span, Syntax, TOP, VarId};

type Result<T> = std::result::Result<T, Mistake>;

const MAX_BYTES: usize = 64 << 10;
const MAX_REPEAT_DEPTH: usize = 16;
const MAX_EXPRESSION_DEPTH: usize = 64;
const MAX_PARTS: usize = 4096;
const MAX_NAMES: usize = 256;

pub fn parse(origin: &str, source: &str) -> Result<Syntax> {
    if source.len() > MAX_BYTES {
        return Err(Mistake::new(&(0..0), "a description may have at most 64 KiB"));
    }
    let lines = lexer::lex(source)?;
    let mut parser = Parser {
        syntax: Syntax {
            origin: origin.to_owned(),
            source: source.to_owned(),
            ..Syntax::default()
        },
        lines: &lines,
        line: 0,
        at: 0,
        block: TOP,
        locals: Vec::new(),
        alternative: None,
        is_across: false,
        fields: Vec::new(),
        models: Vec::new(),
        word_orders: HashMap::default(),
        nesting: 0,
        calls: Vec::new(),
        changes: None,
    };
    parser.description()?;
    let calls = parser.resolve_calls()?;
    let mut syntax = parser.syntax;
    bounds::work_out(&mut syntax)?;
    match calls {
        None => syntax.ambiguous = syntax.is_ambiguous(),
        Some(mut calls) => {
            (calls.rulers, syntax.ambiguous) = calls::find_rulers(&syntax, &calls)?;
            syntax.signature = Some(calls::signature(&syntax, &calls, parser.changes)?);
            syntax.calls = Some(calls);
        }
    }
    Ok(syntax)
}

struct Parser<'a> {
    syntax: Syntax,
    lines: &'a [lexer::TokenLine<'a>],
    line: usize,
    /// The next token of the line.
    at: usize,
    block: BlockId,
    locals: Vec<Local<'a>>,
    alternative: Option<Alternative>,
    /// Whether an open repeat keeps its rounds on one line.
    is_across: bool,
    /// All so far, by `Field::id`.
    fields: Vec<Field>,
    /// By state: the fields whose text a set may hold.
    models: Vec<Vec<usize>>,
    /// The ranges of each domain of text as they are listed, by where it starts.
    word_orders: HashMap<usize, Vec<(i64, i64)>>,
    nesting: usize,
    /// That of the function or the class, and then those of the methods.
    calls: Vec<calls::WrittenCall<'a>>,
    /// The position of the argument after `changes`, and where it is named there.
    changes: Option<(usize, Span)>,
}

/// A name from `as` or `let`, which lasts to the end of its block.
struct Local<'a> {
    name: &'a str,
    block: BlockId,
    meaning: Expr,
}

/// The `|` line being parsed.
struct Alternative {
    /// Variables from this one on belong to the same group of alternatives.
    first: VarId,
    declared: Vec<VarId>,
}

impl<'a> Parser<'a> {
    fn tokens(&self) -> &'a [(Token<'a>, Span)] {
        &self.lines[self.line].tokens
    }

    fn peek(&self) -> &'a Token<'a> {
        &self.tokens()[self.at].0
    }

    fn ahead(&self) -> [&'a Token<'a>; 3] {
        [0, 1, 2].map(|more| self.tokens().get(self.at + more).map_or(&Token::End, |next| &next.0))
    }

    fn span(&self) -> Span {
        self.tokens()[self.at].1.clone()
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: &Span) -> Span {
        start.start..self.tokens()[self.at - 1].1.end
    }

    fn sees(&self, mark: &str) -> bool {
        matches!(self.peek(), Token::Mark(seen) if *seen == mark)
    }

    fn eat(&mut self, mark: &str) -> bool {
        let found = self.sees(mark);
        self.at += usize::from(found);
        found
    }

    /// Takes a word that is a keyword only here. Elsewhere it is free as a name.
    fn eat_word(&mut self, word: &str) -> bool {
        let found = *self.peek() == Token::Name(word);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{mark}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Mistake {
        let found = match self.peek() {
            Token::End => "the end of the line".to_owned(),
            _ => format!("`{}`", self.syntax.text(&self.span())),
        };
        let mistake = Mistake::new(&self.span(), format!("expected {wanted}, found {found}"));
        let previous = self.at.checked_sub(1).map(|at| &self.tokens()[at]);
        match (previous, self.peek()) {
            (Some((Token::Number(_), before)), Token::Name(_))
                if before.end == self.span().start =>
            {
                mistake.help("multiply with `*`, as in `2*N`")
            }
            (Some((Token::Name(_), _)), Token::Class(..)) => {
                mistake.help("put no space before the `[` of a length")
            }
            (Some((Token::Mark(","), _)), Token::Number(_)) => {
                mistake.help("write numbers without commas: `100000` or `1e5`")
            }
            (_, Token::Name(name)) => mistake
                .suggest(name, lexer::KEYWORDS.into_iter().chain(["then", "across", "digits"])),
            _ => mistake,
        }
    }

    /// Items separated by commas.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn end_line(&mut self) -> Result<()> {
        if *self.peek() != Token::End {
            return Err(self.unexpected("`,` or the end of the line"));
        }
        (self.line, self.at) = (self.line + 1, 0);
        Ok(())
    }
}
