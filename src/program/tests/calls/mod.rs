//! Files that hold only a function or a class.

mod answers;
mod messages;
mod misfits;
mod sites;

use super::*;
use crate::input::description::{Argument, JsonType, Signature};

const SMALL: JsonType = JsonType::Integer(-1000, 1000);

fn list(item: JsonType) -> JsonType {
    JsonType::List(Box::new(item))
}

/// Its arguments are named `a`, `b` and so on.
fn signature(name: &str, types: &[JsonType]) -> Signature {
    let argument =
        |(name, holds): (char, &JsonType)| Argument { name: name.into(), holds: holds.clone() };
    let arguments = ('a'..).zip(types).map(argument).collect();
    Signature { name: name.into(), arguments, methods: Vec::new(), changes: None }
}

fn try_called(file: &str, source: &str, signature: &Signature) -> anyhow::Result<Program> {
    try_build(
        file,
        source,
        &BuildOptions { signature: Some(signature.clone()), ..Default::default() },
    )
}

#[track_caller]
fn called(file: &str, source: &str, signature: &Signature) -> Program {
    try_called(file, source, signature).unwrap_or_else(|error| panic!("{error:#}"))
}

/// Each file must give each answer.
#[track_caller]
fn assert_answers(signature: &Signature, files: &[(&str, &str)], cases: &[(&str, &str)]) {
    for (file, source) in files {
        let mut runner = called(file, source, signature).runner();
        for (input, answer) in cases {
            assert_eq!(printed(runner.run(&job(input))), *answer, "{file} on {input}");
        }
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "not all of {parts:?} are in\n{text}");
}
