//! Reads a script.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{Command, Expr, Loop, NumberCommand, Place, Step, Value};

const MOST_DEPTH: usize = 100;

/// From the loosest. The language gives `&&` and `||` the same precedence.
const OPERATORS: [&[&str]; 5] =
    [&["&&", "||"], &["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["*", "/", "%"], &["^"]];
const COMPARISONS: usize = 1;
const POWERS: usize = 4;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"#.*|"(?s:[^"\\]|\\.)*"|[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?|[A-Za-z][A-Za-z0-9_]*|[<>=!]=|&&|\|\||\S"#;
    Regex::new(pattern).expect("the pattern is valid")
});
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\\([0-7]{1,3}|[ntrb"\\]|\r?\n)"#).expect("the pattern is valid")
});

/// A mistake comes with its line.
type Parsed<T> = Result<T, (usize, String)>;

/// The commands, and the names of the variables.
pub fn script(source: &str) -> Parsed<(Vec<Step>, Vec<String>)> {
    let (mut tokens, mut line, mut counted) = (Vec::new(), 1, 0);
    for token in TOKEN.find_iter(source).filter(|token| !token.as_str().starts_with('#')) {
        line += source[counted..token.start()].matches('\n').count();
        counted = token.start();
        tokens.push((line, token.as_str()));
    }
    tokens.push((line, ""));
    let mut parser = Parser { tokens, at: 0, depth: 0, names: Vec::new() };
    let mut commands = parser.block()?;
    parser.expect("")?;
    commands.push(Step { line, command: Command::Eof });
    Ok((commands, parser.names))
}

struct Parser<'a> {
    /// Each with its line. The last is empty.
    tokens: Vec<(usize, &'a str)>,
    at: usize,
    depth: usize,
    names: Vec<String>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens[self.at].1
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next && !token.is_empty());
        is_next
    }

    fn fail<T>(&self, wanted: &str) -> Parsed<T> {
        let found = if self.peek().is_empty() { "the end" } else { self.peek() };
        Err((self.tokens[self.at].0, format!("expected {wanted}, found {found}")))
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        let wanted = if token.is_empty() { "a command" } else { token };
        if self.eat(token) { Ok(()) } else { self.fail(wanted) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_DEPTH {
            return self.fail(&format!("at most {MOST_DEPTH} levels of nesting"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let parsed = self.nested(parse)?;
        self.expect(")").map(|()| parsed)
    }

    fn list<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![parse(self)?];
        while self.eat(",") {
            items.push(parse(self)?);
        }
        Ok(items)
    }

    /// A further argument, if there is one.
    fn more<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(",").then(|| parse(self)).transpose()
    }

    fn block(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        while !matches!(self.peek(), "" | "END" | "ELSE") {
            steps.push(self.nested(Self::step)?);
        }
        Ok(steps)
    }

    fn step(&mut self) -> Parsed<Step> {
        let (line, word) = self.tokens[self.at];
        self.eat(word);
        let text = |text: &[u8]| Command::Text(Expr::Constant(Value::Text(text.into())));
        let command = match word {
            "SPACE" => text(b" "),
            "NEWLINE" => text(b"\n"),
            "EOF" => Command::Eof,
            "STRING" => Command::Text(self.bracketed(Self::expr)?),
            "ASSERT" => Command::Assert(self.bracketed(Self::expr)?),
            "INT" | "FLOAT" | "FLOATP" => self.bracketed(|this| this.number(word))?,
            "REGEX" => {
                self.bracketed(|this| Ok(Command::Regex(this.expr()?, this.more(Self::place)?)))?
            }
            "SET" => Command::Set(self.bracketed(|this| this.list(Self::assignment))?),
            "UNSET" => Command::Unset(self.bracketed(|this| this.list(Self::name))?),
            "REP" | "REPI" | "WHILE" | "WHILEI" => self.repetition(word)?,
            "IF" => {
                let (condition, then) = (self.bracketed(Self::expr)?, self.block()?);
                let otherwise = if self.eat("ELSE") { self.block()? } else { Vec::new() };
                self.expect("END")?;
                Command::If(condition, then, otherwise)
            }
            _ => return Err((line, format!("expected a command, found {word}"))),
        };
        Ok(Step { line, command })
    }

    fn number(&mut self, word: &str) -> Parsed<Command> {
        let bounds = self.pair()?;
        let decimals =
            (word == "FLOATP").then(|| self.expect(",").and_then(|()| self.pair())).transpose()?;
        let into = self.more(Self::place)?;
        let has_exponent = self.more(|this| match this.eat("SCIENTIFIC") {
            true => Ok(true),
            false => this.expect("FIXED").map(|()| false),
        })?;
        let is_integer = word == "INT";
        Ok(Command::Number(Box::new(NumberCommand {
            bounds,
            is_integer,
            decimals,
            has_exponent,
            into,
        })))
    }

    fn pair(&mut self) -> Parsed<[Expr; 2]> {
        let first = self.expr()?;
        self.expect(",")?;
        Ok([first, self.expr()?])
    }

    fn assignment(&mut self) -> Parsed<(Place, Expr)> {
        let place = self.place()?;
        self.expect("=")?;
        Ok((place, self.expr()?))
    }

    fn repetition(&mut self, word: &str) -> Parsed<Command> {
        let (counter, limit, separator) = self.bracketed(|this| {
            let counter = word.ends_with('I').then(|| this.place()).transpose()?;
            if counter.is_some() {
                this.expect(",")?;
            }
            Ok((counter, this.expr()?, this.more(Self::step)?))
        })?;
        let (body, is_while) = (self.block()?, word.starts_with("WHILE"));
        self.expect("END")?;
        Ok(Command::Loop(Box::new(Loop { counter, limit, is_while, separator, body })))
    }

    fn name(&mut self) -> Parsed<usize> {
        let name = self.peek();
        if !name.starts_with(|first: char| first.is_ascii_lowercase()) {
            return self.fail("a variable or a value");
        }
        self.at += 1;
        Ok(self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        }))
    }

    fn place(&mut self) -> Parsed<Place> {
        let (name, mut subscripts) = (self.name()?, Vec::new());
        if self.eat("[") {
            subscripts = self.nested(|this| this.list(Self::expr))?;
            self.expect("]")?;
        }
        Ok(Place(name, subscripts))
    }

    fn expr(&mut self) -> Parsed<Expr> {
        self.chain(0)
    }

    fn chain(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = OPERATORS.get(level) else { return self.atom() };
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            rest.push((*operator, self.chain(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let word = self.peek();
        if word == "(" {
            return self.bracketed(Self::expr);
        } else if let Some(constant) = constant(word) {
            self.at += 1;
            return Ok(Expr::Constant(constant));
        }
        Ok(if self.eat("-") {
            let operand = self.nested(|this| this.chain(POWERS))?;
            Expr::Chain(Box::new(Expr::Constant(Value::count(0))), vec![("-", operand)])
        } else if self.eat("!") {
            Expr::Not(Box::new(self.nested(|this| this.chain(COMPARISONS))?))
        } else if self.eat("ISEOF") {
            Expr::IsEof
        } else if self.eat("STRLEN") {
            Expr::Length(Box::new(self.bracketed(Self::expr)?))
        } else if self.eat("MATCH") {
            Expr::NextIsOneOf(Box::new(self.bracketed(Self::expr)?))
        } else if self.eat("UNIQUE") {
            Expr::Unique(self.bracketed(|this| this.list(Self::name))?)
        } else if self.eat("INARRAY") {
            self.bracketed(|this| {
                let sought = Box::new(this.expr()?);
                this.expect(",")?;
                Ok(Expr::InArray(sought, this.name()?))
            })?
        } else {
            Expr::Variable(self.place()?)
        })
    }
}

fn constant(token: &str) -> Option<Value> {
    if token.starts_with(|first: char| first.is_ascii_digit()) {
        return Value::number(token);
    }
    let meaning = |escape: &Captures| match &escape[1] {
        "n" => "\n".to_owned(),
        "t" => "\t".to_owned(),
        "r" => "\r".to_owned(),
        "b" => "\x08".to_owned(),
        "\n" | "\r\n" => String::new(),
        other => u8::from_str_radix(other, 8).map_or(other.into(), |code| char::from(code).into()),
    };
    let quoted = token.strip_prefix('"')?.strip_suffix('"')?;
    Some(Value::Text(ESCAPE.replace_all(quoted, meaning).as_bytes().into()))
}
