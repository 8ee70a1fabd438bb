use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Status;
use super::describe::read_statement;
use super::options::quoted_path;
use super::output::{self, counted, say, shown};
use crate::engine::fixture::write_new;
use crate::input::description::Signature;
use crate::input::infer::statement::Reading;

const REFERENCE: &str = "reference.py";

/// Each file's name, what it is for, and its content.
const EXAMPLE: [(&str, &str, &str); 6] = [
    ("input.spec", "the statement's Input section", include_str!("template/input.spec")),
    (REFERENCE, "a brute force, in any language", include_str!("template/reference.py")),
    (
        "solution.py",
        "a solution to try it on, with a mistake in it",
        include_str!("template/solution.py"),
    ),
    ("sample_1.in", "a sample, checked before every search", "5\n2 -4 3 -1 2\n"),
    ("sample_1.out", "its answer", "4\n"),
    ("metadata.yaml", "the limits", "timeLimitMs: 2000\nmemoryLimitMb: 512\n"),
];

/// Start a problem folder: an example that runs as it is, or one for a statement
#[derive(clap::Args)]
#[command(after_help = "Examples:
  banrye new sum && banrye stress sum sum/solution.py
  banrye new abc300_c --statement problem.txt")]
pub struct New {
    /// The folder to fill; it is created if it is not there
    folder: PathBuf,
    /// Write the description and the samples of this statement, in place of the example
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
}

/// A file's name, what it is for, and its content.
type File = (String, String, String);

impl New {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let files = match &self.statement {
            Some(statement) => of_statement(read_statement(statement, &[])?),
            None => EXAMPLE
                .map(|(name, purpose, content)| (name.into(), purpose.into(), content.into()))
                .into(),
        };
        let paths: Vec<PathBuf> = files.iter().map(|(name, ..)| self.folder.join(name)).collect();
        for path in &paths {
            ensure!(!path.exists(), "{} exists already; nothing was written", shown(path));
        }
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot create {}", shown(&self.folder)))?;
        for (path, (.., content)) in paths.iter().zip(&files) {
            write_new(path, content.as_bytes())?;
        }
        if json {
            let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            return output::json(&json!({ "files": paths })).map(|()| Status::Passed);
        }
        let listing: Vec<_> =
            files.iter().map(|(name, purpose, _)| format!("  {name:<14} {purpose}")).collect();
        say(format_args!(
            "Created {}:\n{}\n{}",
            shown(&self.folder),
            listing.join("\n"),
            self.next_step(files.iter().any(|(name, ..)| name == REFERENCE))
        ))?;
        Ok(Status::Passed)
    }

    fn next_step(&self, has_reference: bool) -> String {
        // A bare name such as 2636 would mean the built-in problem.
        let is_taken = crate::builtin::named(&self.folder).is_some();
        let folder = quoted_path(&if is_taken {
            PathBuf::from(".").join(&self.folder)
        } else {
            self.folder.clone()
        });
        if self.statement.is_some() && has_reference {
            return format!(
                "Compare input.spec with the statement, and write {REFERENCE}. Then:\n  banrye stress {folder} SOLUTION"
            );
        }
        if self.statement.is_some() {
            return format!(
                "Compare input.spec with the statement. Then:\n  banrye stress {folder} SOLUTION --against BRUTE_FORCE"
            );
        }
        let solution = quoted_path(&self.folder.join("solution.py"));
        format!("Try it, then make the files your own:\n  banrye stress {folder} {solution}")
    }
}

fn of_statement(Reading { sketch, samples }: Reading) -> Vec<File> {
    let purpose = match sketch.doubts.len() {
        0 => "a draft of the description".to_owned(),
        doubts => format!(
            "a draft of the description, with {} to settle",
            counted(doubts, "`# TODO` comment")
        ),
    };
    let mut files = vec![("input.spec".to_owned(), purpose, sketch.to_string())];
    if let Ok(description) = sketch.description()
        && let Some(signature) = description.signature()
    {
        let purpose = "the outline of a brute force, to fill in".to_owned();
        files.push((REFERENCE.to_owned(), purpose, outline(signature)));
    }
    for (number, sample) in (1..).zip(samples) {
        files.push((format!("sample_{number}.in"), "a sample".to_owned(), sample.input));
        files.extend(
            sample
                .answer
                .map(|answer| (format!("sample_{number}.out"), "its answer".to_owned(), answer)),
        );
    }
    files
}

/// The function or the class in Python, with nothing in its bodies.
fn outline(signature: &Signature) -> String {
    let method = |name: &str, signature: &Signature| {
        let parameters: String = signature
            .arguments
            .iter()
            .map(|argument| format!(", {}", python_name(&argument.name)))
            .collect();
        format!("    def {name}(self{parameters}):\n        raise NotImplementedError\n")
    };
    let (class, first) = match signature.methods.is_empty() {
        true => ("Solution", signature.name.as_str()),
        false => (signature.name.as_str(), "__init__"),
    };
    let mut methods = vec![method(first, signature)];
    methods.extend(signature.methods.iter().map(|own| method(&own.name, own)));
    format!(
        "# A brute force: it may be slow, but it must be right.\nclass {class}:\n{}",
        methods.join("\n")
    )
}

/// Arguments go by position, so one that is named as a keyword can be renamed.
fn python_name(name: &str) -> String {
    let is_keyword =
        ["from", "with", "is", "pass", "del", "class", "lambda", "global"].contains(&name);
    format!("{name}{}", if is_keyword { "_" } else { "" })
}
