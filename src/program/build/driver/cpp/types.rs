//! The types of a C++ file, seen through its `typedef`, `using` and `#define`.

use std::collections::BTreeMap;

use crate::program::build::driver::outline::{Kind, generic};
use crate::program::build::driver::tokens::{self, Token, text_at};

/// An alias may name itself, so replacing them needs an end.
const MOST_REPLACEMENTS: usize = 64;

#[derive(Default)]
pub struct Aliases<'a>(BTreeMap<&'a str, Vec<&'a str>>);

impl<'a> Aliases<'a> {
    /// The aliases of a file, and its tokens without the lines of the preprocessor.
    pub fn separate(tokens: &[Token<'a>]) -> (Self, Vec<Token<'a>>) {
        let (mut aliases, mut code) = (Self::default(), Vec::new());
        for line in tokens.chunk_by(|a, b| a.line == b.line || a.text == "\\") {
            match line {
                [hash, define, name, meaning @ ..]
                    if [hash.text, define.text] == ["#", "define"] =>
                {
                    // A macro with parameters is no type.
                    if text_at(meaning, 0) != "(" {
                        aliases.add(name, meaning);
                    }
                }
                _ if line[0].text == "#" => {}
                _ => code.extend(line),
            }
        }
        for statement in code.split(|token: &Token| matches!(token.text, ";" | "{" | "}" | ":")) {
            match statement {
                [using, name, equals, meaning @ ..]
                    if [using.text, equals.text] == ["using", "="] =>
                {
                    aliases.add(name, meaning);
                }
                [typedef, meaning @ .., name] if typedef.text == "typedef" => {
                    aliases.add(name, meaning);
                }
                _ => {}
            }
        }
        (aliases, code)
    }

    /// The first meaning counts, since a later one is likely local to a function.
    fn add(&mut self, name: &Token<'a>, meaning: &[Token<'a>]) {
        self.0.entry(name.text).or_insert_with(|| meaning.iter().map(|own| own.text).collect());
    }

    pub fn spell(&self, declared: Vec<&str>) -> String {
        let mut pending: Vec<&str> = declared.into_iter().rev().collect();
        let (mut words, mut replacements) = (Vec::new(), 0);
        while let Some(word) = pending.pop() {
            match self.0.get(word).filter(|own| !own.contains(&word)) {
                Some(meaning) if replacements < MOST_REPLACEMENTS => {
                    pending.extend(meaning.iter().rev());
                    replacements += 1;
                }
                _ if matches!(word, "struct" | "const" | "&") => {}
                _ => words.push(word),
            }
        }
        tokens::spelled(words)
    }
}

pub fn kind(spelling: &str) -> Kind {
    let spelling = spelling.trim_prefix("std::");
    if let Some(("vector", item)) = generic(spelling, ['<', '>']) {
        return Kind::list(kind(item));
    }
    let spelling = spelling.trim_suffix(" int");
    match spelling.trim_prefix("signed ") {
        "void" => Kind::Void,
        "bool" => Kind::Boolean,
        "char" => Kind::Character,
        "string" => Kind::Text,
        "float" | "double" | "long double" => Kind::Decimal,
        "short" | "int16_t" => Kind::SHORT,
        "int" | "signed" | "int32_t" => Kind::INT,
        "long" | "long long" | "int64_t" => Kind::LONG,
        "unsigned short" | "uint16_t" => Kind::Integer(0, u16::MAX.into()),
        "unsigned" | "uint" | "uint32_t" => Kind::Integer(0, u32::MAX.into()),
        "unsigned long" | "unsigned long long" | "uint64_t" | "size_t" => {
            Kind::Integer(0, i64::MAX)
        }
        "TreeNode*" => Kind::Tree,
        "ListNode*" => Kind::Linked,
        _ => Kind::Other,
    }
}
