//! The outline of a Java or a C++ file. Both put a type, a name and parameters before a brace.

use super::outline::{CONSTRUCTOR, Function, Kind, Outline, Parameter, words_of};
use super::tokens::{self, Token, bracket, find_outside, has, skip, text_at};

const CLASS_WORDS: [&str; 6] = ["class", "struct", "interface", "enum", "union", "record"];

/// Words of a declaration that say nothing of the values of its type.
const QUALIFIERS: [&str; 15] = [
    "public",
    "protected",
    "private",
    "static",
    "final",
    "synchronized",
    "strictfp",
    "const",
    "constexpr",
    "inline",
    "virtual",
    "explicit",
    "volatile",
    "register",
    "&",
];

/// Words that end a type, and so are not the name of a parameter.
const LAST_WORDS: [&str; 5] = ["int", "long", "short", "char", "double"];

/// How one of the two languages writes types.
pub struct Types<'a> {
    /// The spelling of a type, with each alias replaced.
    pub spell: &'a dyn Fn(Vec<&str>) -> String,
    pub kind: fn(&str) -> Kind,
}

pub fn outline(source: &str, tokens: &[Token], types: &Types) -> Outline {
    let mut reader = Reader { source, types, outline: Outline::default() };
    reader.declarations(tokens, None, false);
    reader.outline
}

struct Reader<'a> {
    source: &'a str,
    types: &'a Types<'a>,
    outline: Outline,
}

impl Reader<'_> {
    fn declarations(&mut self, tokens: &[Token], class: Option<&str>, mut is_private: bool) {
        let (mut start, mut index) = (0, 0);
        while index < tokens.len() {
            let (mark, head) = (tokens[index].text, &tokens[start..index]);
            let next = skip(tokens, index);
            match (mark, head.last().map(|token| token.text)) {
                (":", Some(access @ ("public" | "protected" | "private"))) => {
                    is_private = access != "public";
                }
                // A member may be defined after its class.
                (";", _) if class.is_some() => self.function(head, &[], class, is_private),
                (";", _) => {}
                ("{", _) => self.definition(head, bracket(tokens, index).0, class, is_private),
                _ => {
                    index = next;
                    continue;
                }
            }
            (start, index) = (next, next);
        }
    }

    fn definition(&mut self, head: &[Token], body: &[Token], class: Option<&str>, private: bool) {
        let words = undecorated(head);
        let keyword = find_outside(&words, &CLASS_WORDS).filter(|&at| {
            // `struct TreeNode* f(...)` is a function, and so is `void record(...)`.
            !has(&words, "(") || (words[at].text == "record" && text_at(&words, at + 1) != "(")
        });
        match keyword {
            None => self.function(head, body, class, private),
            Some(at) if class.is_none() => {
                let name = text_at(&words, at + 1);
                self.outline.classes.push(name.to_owned());
                let starts_private = words[at].text == "class" && has_access_labels(body);
                self.declarations(body, Some(name), starts_private);
            }
            Some(_) => {}
        }
    }

    fn function(&mut self, head: &[Token], body: &[Token], class: Option<&str>, is_private: bool) {
        let head = undecorated(head);
        let Some(open) = find_outside(&head, &["(", "=", ",", "~", "operator"]) else { return };
        let Some((name, before)) = head[..open].split_last() else { return };
        let is_constructor = Some(name.text) == class;
        let has_type = before.last().is_some_and(|token| token.text != "::");
        if head[open].text != "(" || !name.is_word() || !(has_type || is_constructor) {
            return;
        }
        let (inside, end) = bracket(&head, open);
        let inside = if tokens::quoted(self.source, inside) == "void" { &[] } else { inside };
        let returns = match head[end..].iter().position(|token| token.text == "->") {
            Some(arrow) => &head[end + arrow + 1..],
            None => before,
        };
        self.outline.functions.push(Function {
            name: if is_constructor { CONSTRUCTOR } else { name.text }.to_owned(),
            class: class.map(str::to_owned),
            parameters: tokens::items(inside).into_iter().map(|own| self.parameter(own)).collect(),
            takes_more: false,
            returns: Some(Kind::of(&self.spelling(returns.iter()), self.types.kind)),
            is_private: is_private || has(before, "private"),
            mentions: words_of(body),
            head: tokens::quoted(self.source, &head[..end]),
            line: name.line,
        });
    }

    fn parameter(&self, tokens: &[Token]) -> Parameter {
        let default = find_outside(tokens, &["="]);
        let mut declared = tokens[..default.unwrap_or(tokens.len())].to_vec();
        declared.retain(|token| !QUALIFIERS.contains(&token.text));
        // The brackets of an array may come after the name.
        let last = declared.iter().rposition(|token| !matches!(token.text, "[" | "]"));
        let name = last.filter(|&at| {
            let is_type = LAST_WORDS.contains(&declared[at].text);
            at > 0 && declared[at].is_word() && declared[at - 1].text != "::" && !is_type
        });
        let name = name.map_or("", |at| declared.remove(at).text).to_owned();
        let spelling = self.spelling(declared.iter());
        let kind = Kind::of(&spelling, self.types.kind);
        Parameter { name, spelling, kind, has_default: default.is_some() }
    }

    fn spelling<'t>(&self, tokens: impl Iterator<Item = &'t Token<'t>>) -> String {
        let texts = tokens.map(|token| token.text);
        (self.types.spell)(texts.filter(|text| !QUALIFIERS.contains(text)).collect())
    }
}

/// Only C++ has them, and only there do members start out private.
fn has_access_labels(body: &[Token]) -> bool {
    body.windows(2).any(|pair| pair[0].text == "public" && pair[1].text == ":")
}

/// A head without its annotations and attributes.
fn undecorated<'a>(head: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    let mut index = 0;
    while index < head.len() {
        index = match [0, 1, 2].map(|ahead| text_at(head, index + ahead)) {
            ["@", _, "("] => skip(head, index + 2),
            ["@", ..] => index + 2,
            ["__attribute__", "(", _] => skip(head, index + 1),
            ["[", "[", _] => skip(head, index),
            _ => {
                kept.push(head[index]);
                index + 1
            }
        };
    }
    kept
}
