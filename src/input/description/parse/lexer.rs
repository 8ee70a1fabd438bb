//! Splits a description into lines of tokens.

use super::Result;
use crate::input::description::{
    LONE_CR, MAX_DIGITS, Mistake, Number, Set, Span, TOO_LARGE, power_of_ten,
};

pub const KEYWORDS: [&str; 10] =
    ["in", "repeat", "as", "until", "eof", "where", "blank", "decimals", "and", "or"];

/// Longer marks come before those that they start with.
const MARKS: [&str; 23] = [
    "..", "!=", "<=", ">=", "=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{",
    "}", ",", ":", "|", "&",
];

/// What people paste from statements or bring from other languages, and how to write it here.
const FOREIGN: [(&str, &str); 14] = [
    ("==", "="),
    ("&&", "and"),
    ("||", "or"),
    ("**", "^"),
    ("..=", ".."),
    ("...", ".."),
    ("~", ".."),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("−", "-"),
    ("'", "\""),
    ("“", "\""),
];

/// What a statement or a word processor has in place of `-`.
const DASHES: [char; 9] = ['‐', '‑', '‒', '–', '—', '―', '−', '﹣', '－'];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    /// A keyword or punctuation.
    Mark(&'static str),
    Number(Number),
    Text(String),
    /// With its ranges as they are listed.
    Class(Set, Vec<(i64, i64)>),
    End,
}

pub struct TokenLine<'a> {
    pub indent: usize,
    /// Ends with `Token::End`.
    pub tokens: Vec<(Token<'a>, Span)>,
}

/// The lines that hold something other than blanks and comments.
pub fn lex(source: &str) -> Result<Vec<TokenLine<'_>>> {
    if let Some(end) = source.trim_end().find('\r').filter(|_| !source.contains('\n')) {
        return Err(Mistake::new(&(end..end), LONE_CR));
    }
    let mut lines = Vec::new();
    let mut start = 0;
    for text in source.split('\n') {
        let line = Lexer { source: &source[..start + text.len()], at: start }.line()?;
        lines.extend((line.tokens.len() > 1).then_some(line));
        start += text.len() + 1;
    }
    Ok(lines)
}

/// Whether these tokens start with `call name(`. Anywhere else, `call` is free as a name.
pub fn starts_call(tokens: &[(Token, Span)]) -> bool {
    match tokens {
        [(Token::Name("call"), _), (name, _), (Token::Mark("("), _), ..] => match name {
            Token::Mark(word) => *word != "in" && KEYWORDS.contains(word),
            other => matches!(other, Token::Name(_)),
        },
        _ => false,
    }
}

pub fn grouped_digits(span: &Span) -> Mistake {
    Mistake::new(span, "this comma splits a number in two")
        .help("write numbers without commas: `100000` or `1e5`")
}

struct Lexer<'a> {
    /// Ends where the line ends.
    source: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keep(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn line(mut self) -> Result<TokenLine<'a>> {
        let start = self.at;
        let indent = self.take_while(|c| c == ' ').len();
        let mut tokens: Vec<(Token<'a>, Span)> = Vec::new();
        // How many parentheses of a call are open. In there, `[` starts a tuple and no class.
        let mut open = 0;
        loop {
            let blanks = self.take_while(|c| c.is_whitespace() || c == '\0');
            let from = self.at;
            if self.rest().is_empty() || self.rest().starts_with('#') {
                let end = tokens.last().map_or(from, |(_, span)| span.end);
                tokens.push((Token::End, end..end));
                return Ok(TokenLine { indent, tokens });
            }
            if tokens.is_empty() && !blanks.is_empty() {
                return Err(Mistake::new(&(start..from), "indent with spaces")
                    .help("replace each tab with two spaces"));
            }
            let subscripts = blanks.is_empty()
                && matches!(tokens.last(), Some((Token::Name(_) | Token::Mark("]"), _)));
            tokens.push((self.token(subscripts || open > 0)?, from..self.at));
            let (before, last) = tokens.split_at(tokens.len().saturating_sub(3));
            let starts_form = matches!(before.last(), None | Some((Token::Mark("|" | ":"), _)));
            match last.last() {
                Some((Token::Mark("("), _)) if open > 0 || (starts_form && starts_call(last)) => {
                    open += 1
                }
                Some((Token::Mark(")"), _)) if open > 0 => open -= 1,
                _ => {}
            }
        }
    }

    fn token(&mut self, subscripts: bool) -> Result<Token<'a>> {
        let from = self.at;
        if let Some((typed, meant)) = FOREIGN.iter().find(|(typed, _)| self.eat(typed)) {
            let mistake =
                Mistake::new(&(from..self.at), format!("`{typed}` is not part of the language"));
            return Err(mistake.help(format!("write `{meant}`")));
        }
        if self.eat("\"") {
            return Ok(Token::Text(self.quoted('"')?.into_iter().map(|(c, _)| c).collect()));
        }
        if !subscripts && self.eat("[") {
            return self.class();
        }
        if let Some(mark) = MARKS.iter().find(|mark| self.eat(mark)) {
            return Ok(Token::Mark(mark));
        }
        if self.rest().starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if name.is_empty() {
            let stray = self.rest().chars().next().unwrap_or_default();
            let mistake =
                Mistake::new(&(from..from + stray.len_utf8()), format!("unexpected {stray:?}"));
            return Err(
                mistake.help("names are ASCII letters, digits and `_`; a comment starts with `#`")
            );
        }
        Ok(KEYWORDS
            .iter()
            .find(|keyword| **keyword == name)
            .map_or(Token::Name(name), |keyword| Token::Mark(keyword)))
    }

    /// The characters up to `close`, each with whether it was escaped.
    fn quoted(&mut self, close: char) -> Result<Vec<(char, bool)>> {
        let mut characters = Vec::new();
        let mut escaped = false;
        for (offset, c) in self.rest().char_indices() {
            if c == close && !escaped {
                self.at += offset + 1;
                return Ok(characters);
            }
            if c.is_control() {
                break;
            }
            if escaped || c != '\\' {
                characters.push((c, escaped));
            }
            escaped = !escaped && c == '\\';
        }
        Err(Mistake::new(&(self.at - 1..self.at), "this is never closed")
            .help(format!("end it with `{close}`")))
    }

    fn class(&mut self) -> Result<Token<'a>> {
        let from = self.at - 1;
        let characters = self.quoted(']')?;
        let span = from..self.at;
        let mut inner = characters.windows(3).map(|three| three[1]);
        if let Some((dash, _)) = inner.find(|(c, escaped)| DASHES.contains(c) && !escaped) {
            let mistake = Mistake::new(&span, format!("`{dash}` does not make a range"));
            return Err(mistake.help(format!("write `-`, or `\\{dash}` for the character itself")));
        }
        let mut ranges = Vec::new();
        let mut rest = &characters[..];
        while let Some(&(low, _)) = rest.first() {
            let (high, width) = match rest {
                [_, ('-', false), (high, _), ..] => (*high, 3),
                _ => (low, 1),
            };
            if low > high {
                let mistake = Mistake::new(&span, format!("the range `{low}-{high}` is reversed"));
                return Err(mistake
                    .help(format!("write `{high}-{low}`, or `\\-` for the character itself")));
            }
            ranges.push((low as i64, high as i64));
            rest = &rest[width..];
        }
        // These code points are not characters.
        let class = Set::of(ranges.clone())
            .without(&Set::range(0xd800, 0xdfff))
            .without(&Set::range(0x7f, 0x9f));
        if class.is_empty() {
            return Err(Mistake::new(&span, "this class has no characters")
                .help("list them, as in `[a-z]`"));
        }
        Ok(Token::Class(class, ranges))
    }

    fn number(&mut self) -> Result<Token<'a>> {
        let from = self.at;
        let digit = |c: char| c.is_ascii_digit();
        let digits_after = |lexer: &mut Self, mark: &str| {
            let follows =
                lexer.rest().strip_prefix(mark).is_some_and(|rest| rest.starts_with(digit));
            (follows && lexer.eat(mark))
                .then(|| lexer.take_while(digit).parse().unwrap_or(u32::MAX))
        };
        let is_group = self.source[..from].strip_suffix(',').is_some_and(|it| it.ends_with(digit));
        if let (true, [b'0', _, _]) = (is_group, self.take_while(digit).as_bytes()) {
            return Err(grouped_digits(&(from - 1..self.at)));
        }
        digits_after(self, ".");
        let written = &self.source[from..self.at];
        let (up, down) = (digits_after(self, "e"), digits_after(self, "e-"));
        let too_large = Mistake::new(&(from..self.at), TOO_LARGE);
        let number = Number::parse(written).ok_or(too_large.clone())?;
        if up.max(down).is_some_and(|exponent| exponent as usize > MAX_DIGITS) {
            return Err(too_large);
        }
        let (up, down) = (up.unwrap_or(0), number.scale() + down.unwrap_or(0));
        let mantissa = number.floor_at(number.scale()) * power_of_ten(up.saturating_sub(down));
        Ok(Token::Number(Number::new(mantissa, down.saturating_sub(up))))
    }
}
