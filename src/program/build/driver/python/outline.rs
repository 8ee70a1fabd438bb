//! The outline of a Python file.

use crate::program::build::driver::outline::{
    CONSTRUCTOR, Function, Kind, Outline, Parameter, generic, words_of,
};
use crate::program::build::driver::tokens::{self, Token, bracket, find_outside, skip, text_at};
use crate::program::lexer;

/// The names with a capital that can stand in the type of an argument.
const KNOWN_TYPES: &str = "Any Collection Iterable List ListNode Literal MutableSequence None \
                           Optional Sequence TreeNode Tuple Union";

/// A statement, or the head of a block. Brackets and backslashes carry it over several lines.
pub struct Line<'a> {
    indent: usize,
    pub tokens: &'a [Token<'a>],
}

pub fn lines<'a>(source: &str, tokens: &'a [Token<'a>]) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    let (mut start, mut index) = (0, 0);
    while index < tokens.len() {
        index = skip(tokens, index);
        let last = tokens[index - 1];
        let breaks = |next: &Token| last.text != "\\" && source[last.end()..next.at].contains('\n');
        if tokens.get(index).is_none_or(breaks) {
            let before = &source[..tokens[start].at];
            let indent =
                before.rsplit('\n').next().unwrap_or_default().trim_end_matches(['"', '\'']);
            lines.push(Line { indent: indent.len(), tokens: &tokens[start..index] });
            start = index;
        }
    }
    lines
}

/// Each line at the level of the first, with the lines that are indented under it.
fn blocks<'l, 'a>(mut lines: &'l [Line<'a>]) -> Vec<(&'l Line<'a>, &'l [Line<'a>])> {
    let mut blocks = Vec::new();
    while let Some((head, rest)) = lines.split_first() {
        let length = rest.iter().take_while(|line| line.indent > head.indent).count();
        blocks.push((head, &rest[..length]));
        lines = &rest[length..];
    }
    blocks
}

pub fn outline(source: &str, tokens: &[Token]) -> Outline {
    let mut outline = Outline::default();
    let lines = lines(source, tokens);
    for (head, body) in blocks(&lines) {
        if text_at(head.tokens, 0) != "class" {
            add(&mut outline, function(source, head, body, None, false));
            continue;
        }
        // A later definition takes the place of an earlier one.
        let class = text_at(head.tokens, 1);
        outline.classes.retain(|own| own != class);
        outline.functions.retain(|own| own.class.as_deref() != Some(class));
        outline.classes.push(class.to_owned());
        let mut is_static = false;
        for (head, body) in blocks(body) {
            add(&mut outline, function(source, head, body, Some(class), !is_static));
            let is_decorator = text_at(head.tokens, 0) == "@";
            is_static = is_decorator && (is_static || text_at(head.tokens, 1) == "staticmethod");
        }
    }
    for parameter in outline.functions.iter_mut().flat_map(|own| &mut own.parameters) {
        if lexer::words(&parameter.spelling).any(|word| is_unknown_class(word, &lines)) {
            parameter.kind = Kind::Other;
        }
    }
    outline
}

/// Whether a word of an annotation is a class such as `Node` or `Interval`, and not an alias.
fn is_unknown_class(word: &str, lines: &[Line]) -> bool {
    let is_alias = |line: &Line| line.indent == 0 && text_at(line.tokens, 0) == word;
    word.starts_with(char::is_uppercase)
        && !KNOWN_TYPES.split(' ').any(|known| known == word)
        && !lines.iter().any(is_alias)
}

fn add(outline: &mut Outline, function: Option<Function>) {
    if let Some(function) = function {
        outline
            .functions
            .retain(|own| (&own.class, &own.name) != (&function.class, &function.name));
        outline.functions.push(function);
    }
}

fn function(
    source: &str,
    line: &Line,
    body: &[Line],
    class: Option<&str>,
    takes_self: bool,
) -> Option<Function> {
    let tokens = line.tokens;
    let (name, declared, colon) = match [0, 1, 2].map(|index| text_at(tokens, index)) {
        ["def", name, "("] => (name, bracket(tokens, 2).0, find_outside(tokens, &[":"])),
        [name, "=", "lambda"] => {
            let colon = find_outside(tokens, &[":"])?;
            (name, &tokens[3..colon], Some(colon))
        }
        _ => return None,
    };
    let (head, inline) = tokens.split_at(colon.unwrap_or(tokens.len()));
    let mut declared = tokens::items(declared);
    declared.retain(|parameter| parameter[0].text != "/");
    let positional = declared.iter().take_while(|parameter| parameter[0].text != "*").count();
    let takes_more =
        declared.get(positional).is_some_and(|own| own.get(1).is_some_and(Token::is_word));

    let returns = match head.iter().position(|token| token.text == "->") {
        Some(arrow) => Some(Kind::of(&spelling(&head[arrow + 1..]), kind)),
        None if body.first().is_some_and(says_it_returns_nothing) => Some(Kind::Void),
        None if head[0].text != "def" || gives_a_value(inline) || returns_a_value(body) => None,
        None => Some(Kind::Void),
    };
    let parameters = declared[..positional].iter().skip(takes_self.into());
    Some(Function {
        name: if name == "__init__" { CONSTRUCTOR } else { name }.to_owned(),
        class: class.map(str::to_owned),
        parameters: parameters.map(|tokens| parameter(tokens)).collect(),
        takes_more,
        returns: returns.filter(|kind| *kind.innermost() != Kind::Anything),
        is_private: name.starts_with('_'),
        mentions: body.iter().map(|line| line.tokens).chain([inline]).flat_map(words_of).collect(),
        head: tokens::quoted(source, head),
        line: head[0].line,
    })
}

/// LeetCode's template for "Python" has its types in the docstring.
fn says_it_returns_nothing(docstring: &Line) -> bool {
    let mut stated = docstring.tokens.iter().filter_map(|token| token.text.split_once(":rtype:"));
    stated.any(|(_, kind)| matches!(lexer::words(kind).next(), Some("None" | "void")))
}

/// A function inside the body returns for itself.
fn returns_a_value(body: &[Line]) -> bool {
    let mut inner = None;
    body.iter().any(|line| {
        inner = inner.filter(|&indent| line.indent > indent);
        if inner.is_none() && text_at(line.tokens, 0) == "def" {
            inner = Some(line.indent);
        }
        inner.is_none() && gives_a_value(line.tokens)
    })
}

fn gives_a_value(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| match [0, 1, 2].map(|ahead| text_at(tokens, at + ahead)) {
        ["return", "" | ";", _] | ["return", "None", "" | ";"] => false,
        [word, ..] => matches!(word, "return" | "yield"),
    })
}

fn parameter(tokens: &[Token]) -> Parameter {
    let default = find_outside(tokens, &["="]);
    let annotation = tokens[..default.unwrap_or(tokens.len())].get(2..).unwrap_or_default();
    let spelling = spelling(annotation);
    let name = tokens[0].text.to_owned();
    Parameter { name, kind: Kind::of(&spelling, kind), spelling, has_default: default.is_some() }
}

fn spelling(annotation: &[Token]) -> String {
    tokens::spelled(annotation.iter().map(|token| token.text)).replace(['"', '\'', ' '], "")
}

/// Python checks no annotation, so one that is not known here allows anything.
fn kind(spelling: &str) -> Kind {
    let spelling = spelling.trim_start_matches("typing.").trim_end_matches("|None");
    match generic(spelling, ['[', ']']).unwrap_or((spelling, "")) {
        _ if spelling.contains("]|") => Kind::Anything,
        ("Optional", inner) => kind(inner),
        ("List" | "list", item) => Kind::list(kind(item)),
        ("None", _) => Kind::Void,
        ("bool", _) => Kind::Boolean,
        ("str", _) => Kind::Text,
        ("int", _) => Kind::LONG,
        ("float", _) => Kind::Decimal,
        ("TreeNode", _) => Kind::Tree,
        ("ListNode", _) => Kind::Linked,
        ("dict" | "set", _) => Kind::Other,
        _ => Kind::Anything,
    }
}
