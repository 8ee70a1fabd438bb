//! The outline of a JavaScript file, with the types that its comments give.

use crate::program::build::driver::outline::{
    CONSTRUCTOR, Function, Kind, Outline, Parameter, words_of,
};
use crate::program::build::driver::tokens::{self, Token, bracket, has, skip, text_at};

/// What follows the name of a function.
struct Definition<'a> {
    parameters: &'a [Token<'a>],
    /// The index after the parameters.
    head_end: usize,
    body: &'a [Token<'a>],
    /// The body is one expression, after an arrow.
    is_expression: bool,
}

pub fn outline(source: &str, tokens: &[Token]) -> Outline {
    let mut outline = Outline::default();
    let mut index = 0;
    while index < tokens.len() {
        let function = |name, class, value| function(source, tokens, index, name, class, value);
        let found = match [0, 1, 2, 3, 4, 5].map(|ahead| text_at(tokens, index + ahead)) {
            ["class", name, ..] | [name, "=", "class", ..] if name != "{" => {
                add_class(&mut outline, source, &tokens[index..], name);
                None
            }
            ["function", "*", name, "(", ..] => function(name, None, index + 3),
            ["function", name, "(", ..] if !is_value(tokens, index) => {
                function(name, None, index + 2)
            }
            [class, ".", "prototype", ".", name, "="] => function(name, Some(class), index + 6),
            [name, "=", ..] if index == 0 || tokens[index - 1].text != "." => {
                function(name, None, index + 2)
            }
            _ => None,
        };
        if let Some(found) = found {
            // A later definition takes the place of an earlier one.
            outline.functions.retain(|own| (&own.class, &own.name) != (&found.class, &found.name));
            outline.functions.push(found);
        }
        index = skip(tokens, index);
    }
    find_constructors(&mut outline);
    outline
}

fn is_value(tokens: &[Token], index: usize) -> bool {
    index > 0 && tokens[index - 1].text == "="
}

/// A function whose prototype has methods is a constructor.
fn find_constructors(outline: &mut Outline) {
    let owners: Vec<_> = outline.functions.iter().filter_map(|own| own.class.clone()).collect();
    for function in outline.functions.iter_mut().filter(|own| own.class.is_none()) {
        if owners.contains(&function.name) {
            outline.classes.push(function.name.clone());
            function.class = Some(std::mem::replace(&mut function.name, CONSTRUCTOR.into()));
        }
    }
    // What is left adds to a built-in class.
    outline.functions.retain(|own| own.class.as_ref().is_none_or(|c| outline.classes.contains(c)));
}

fn add_class(outline: &mut Outline, source: &str, tokens: &[Token], class: &str) {
    let Some(open) = tokens.iter().position(|token| token.text == "{") else { return };
    outline.classes.push(class.to_owned());
    let (mut index, end) = (open + 1, skip(tokens, open));
    while index < end {
        let name = Some(tokens[index].text).filter(|name| *name != "constructor");
        let value = index + if text_at(tokens, index + 1) == "=" { 2 } else { 1 };
        let found =
            function(source, tokens, index, name.unwrap_or(CONSTRUCTOR), Some(class), value);
        let is_own = tokens[index].is_word() && !matches!(name, Some("function"));
        outline.functions.extend(found.filter(|_| is_own));
        index = skip(tokens, index);
    }
}

/// The function that is written from `index` on, if one is.
fn definition<'a>(tokens: &'a [Token<'a>], mut index: usize) -> Option<Definition<'a>> {
    if text_at(tokens, index) == "function" {
        index += (1..=3).find(|ahead| text_at(tokens, index + ahead) == "(")?;
    }
    let (parameters, head_end) = match text_at(tokens, index) {
        "(" => bracket(tokens, index),
        _ if text_at(tokens, index + 1) == "=>" => (&tokens[index..=index], index + 1),
        _ => return None,
    };
    let (body, is_expression) = match [0, 1].map(|ahead| text_at(tokens, head_end + ahead)) {
        ["{", _] => (bracket(tokens, head_end).0, false),
        ["=>", "{"] => (bracket(tokens, head_end + 1).0, false),
        ["=>", _] => {
            let mut end = head_end;
            let ends =
                |text| matches!(text, "" | ";" | "const" | "let" | "var" | "function" | "class");
            while !ends(text_at(tokens, end)) {
                end = skip(tokens, end);
            }
            (&tokens[head_end..end], true)
        }
        _ => return None,
    };
    Some(Definition { parameters, head_end, body, is_expression })
}

/// The function whose head starts at `start`, and whose parameters or `function` are at `value`.
fn function(
    source: &str,
    tokens: &[Token],
    start: usize,
    name: &str,
    class: Option<&str>,
    value: usize,
) -> Option<Function> {
    let Definition { parameters, head_end, body, is_expression } = definition(tokens, value)?;
    let is_declaration = |at: usize| matches!(tokens[at].text, "var" | "let" | "const");
    let start = start.checked_sub(1).filter(|&at| is_declaration(at)).unwrap_or(start);
    let comments = &source[tokens[..start].last().map_or(0, Token::end)..tokens[start].at];
    let comment = comments.rsplit("/**").next().unwrap_or_default();

    let mut declared = tokens::items(parameters);
    let takes_more = declared.pop_if(|last| last[0].text == "...").is_some();
    let parameter = |tokens: &&[Token]| {
        let tag = tags(comment, "@param").find(|(_, name)| *name == tokens[0].text);
        let spelling = tag.map_or("number", |(spelling, _)| spelling).to_owned();
        let kind = tag.map_or(Kind::AnythingButLong, |_| Kind::of(&spelling, kind));
        Parameter { name: tokens[0].text.to_owned(), spelling, kind, has_default: has(tokens, "=") }
    };
    let returns = match tags(comment, "@return").next() {
        Some((spelling, _)) => Some(Kind::of(spelling, kind)),
        None => (!is_expression && !returns_a_value(body)).then_some(Kind::Void),
    };
    Some(Function {
        name: name.to_owned(),
        class: class.map(str::to_owned),
        parameters: declared.iter().map(parameter).collect(),
        takes_more,
        returns: returns.filter(|kind| *kind.innermost() != Kind::AnythingButLong),
        is_private: name.starts_with('_'),
        mentions: words_of(body),
        head: tokens::quoted(source, &tokens[start..head_end]),
        line: tokens[start].line,
    })
}

/// The type and the next word of each tag such as `@param {number[]} nums`.
fn tags<'a>(comment: &'a str, tag: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    comment.split(tag).skip(1).filter_map(|rest| {
        let rest = rest.trim_start_matches(['s', ' ']).strip_prefix('{')?;
        let (spelling, rest) = rest.split_once('}')?;
        Some((spelling.trim(), rest.split_whitespace().next().unwrap_or_default()))
    })
}

/// A function inside the body returns for itself.
fn returns_a_value(body: &[Token]) -> bool {
    let mut index = 0;
    while let Some(token) = body.get(index) {
        let next = body.get(index + 1).filter(|next| next.line == token.line);
        index = match (token.text, next.map_or(";", |next| next.text)) {
            ("return", ";" | "}") => index + 1,
            ("return" | "yield", _) => return true,
            ("=>", "{") => skip(body, index + 1),
            ("function", _) => {
                let inner = definition(body, index).filter(|own| !own.is_expression);
                inner.map_or(index + 1, |inner| skip(body, inner.head_end))
            }
            _ => index + 1,
        };
    }
    false
}

fn kind(spelling: &str) -> Kind {
    if let Some(item) = spelling.strip_suffix("[]") {
        return Kind::list(kind(item));
    }
    match spelling {
        "void" => Kind::Void,
        "boolean" => Kind::Boolean,
        "character" | "string" => Kind::Text,
        "number" => Kind::Decimal,
        "TreeNode" => Kind::Tree,
        "ListNode" => Kind::Linked,
        "Node" | "_Node" | "NestedInteger" | "function" | "Function" => Kind::Other,
        _ => Kind::AnythingButLong,
    }
}
