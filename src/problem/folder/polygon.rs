//! Reads a Polygon package, full or standard.

use std::path::Path;

use anyhow::{Context, Result, bail};
use roxmltree::{Document, Node};

use super::declared::{CRASHING, FAILING, SLOW, WRONG};
use super::*;
use crate::engine::Verdict::MemoryLimit;

pub const MANIFEST: &str = "problem.xml";

pub fn is_at(root: &Path) -> bool {
    root.join(MANIFEST).is_file()
}

pub fn read(root: &Path) -> Result<Folder> {
    let path = root.join(MANIFEST);
    let text = String::from_utf8_lossy_owned(read_text(&path)?);
    let read = || of_manifest(root, Document::parse(&text)?.root_element());
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn of_manifest(root: &Path, problem: Node) -> Result<Folder> {
    let judging = *all(problem, "judging").first().context("it has no <judging>")?;
    let testsets = all(judging, "testset");
    let named = testsets.iter().find(|set| set.attribute("name") == Some("tests"));
    let testset = *named.or(testsets.first()).context("it has no <testset>")?;
    let programs = |path| all(problem, path).into_iter().filter_map(|node| source(root, node));

    let mut solutions = all(problem, "assets/solutions/solution");
    solutions.sort_by_key(|node| node.attribute("tag") != Some("main"));
    let submission = |node: Node| {
        Some(Submission { file: source(root, node)?, declared: declared(node.attribute("tag")?)? })
    };
    let submissions: Vec<_> = solutions.into_iter().filter_map(submission).collect();
    let accepted = submissions.iter().filter(|own| own.declared.is_accepted());
    let mut folder = Folder {
        references: accepted.map(|own| own.file.clone()).collect(),
        submissions,
        validators: programs("assets/validators/validator").collect(),
        checker: programs("assets/checker").next(),
        interactor: programs("assets/interactor").next(),
        convention: Convention::Polygon,
        named_files: named_files(judging)?,
        time_limit: Some(seconds(number(testset, "time-limit")? as f64 / 1000.0, root)?),
        memory_limit: Some(number(testset, "memory-limit")?),
        site: Some("codeforces"),
        ..Folder::default()
    };
    let mut package = Package { include_dirs: vec![root.join("files")], ..Package::default() };
    let generators: Vec<_> = programs("files/executables/executable").collect();
    for (index, test) in all(testset, "tests/test").into_iter().enumerate() {
        let path = |pattern| Some(root.join(numbered(text(testset, pattern)?, index + 1)?));
        let input = path("input-path-pattern").context("it has no <input-path-pattern>")?;
        let answer = path("answer-path-pattern").filter(|answer| answer.is_file());
        let is_sample = test.attribute("sample") == Some("true");
        if input.is_file() {
            folder.cases.push(Stored { input, answer, is_sample });
        } else if let Some((generator, args)) = command(test, &generators) {
            let name = format!("test {}", index + 1);
            folder.scripted.push(Scripted { name, generator, args, answer });
        } else {
            package
                .unusable_tests
                .push(format!("{} is missing; a full package has it", input.display()));
        }
    }
    Ok(Folder { package: Some(package), ..folder })
}

/// The elements at a path such as `assets/checker`.
fn all<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Vec<Node<'a, 'i>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(all(node, name).first()?.text()?.trim())
}

fn number(node: Node, name: &str) -> Result<u64> {
    let number = text(node, name).and_then(|text| text.parse().ok()).filter(|&number| number > 0);
    number.with_context(|| format!("<{name}> must be a number above zero"))
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = width.parse::<u8>().unwrap_or(0).into();
    Some(format!("{before}{number:0width$}{after}"))
}

fn source(root: &Path, node: Node) -> Option<ProgramFile> {
    let source = *all(node, "source").first()?;
    let language = match source.attribute("type").unwrap_or_default() {
        "cpp.g++" | "cpp.g++11" | "cpp.g++14" | "cpp.ms" => Some("cpp14".to_owned()),
        "python.2" | "python.pypy2" => Some("python2".to_owned()),
        kind if kind.starts_with("cpp.") && kind.ends_with("17") => Some("cpp17".to_owned()),
        kind if kind.starts_with("python.pypy") => pypy_if_installed(),
        _ => None,
    };
    Some(ProgramFile { path: root.join(source.attribute("path")?), language })
}

/// The generator that prints a test, and its arguments.
fn command(test: Node, generators: &[ProgramFile]) -> Option<(ProgramFile, Vec<String>)> {
    let mut words =
        shlex::split(test.attribute("cmd").filter(|_| !test.has_attribute("from-file"))?)?;
    let name = words.drain(..words.len().min(1)).next()?;
    let generator = generators.iter().find(|file| file.path.file_stem() == Some(name.as_ref()))?;
    Some((generator.clone(), words))
}

/// `None` for a solution that is not to be run.
fn declared(tag: &str) -> Option<Declared> {
    Some(match tag {
        "main" | "accepted" => Declared::default(),
        "wrong-answer" | "presentation-error" => Declared::new(WRONG, &[]),
        "time-limit-exceeded" => Declared::new(SLOW, &[]),
        "time-limit-exceeded-or-accepted" => Declared::new(&[], &[SLOW]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Declared::new(&[SLOW, &[MemoryLimit]].concat(), &[])
        }
        "memory-limit-exceeded" => Declared::new(&[MemoryLimit], &[]),
        "failed" => Declared::new(CRASHING, &[FAILING]),
        "rejected" => Declared::new(FAILING, &[]),
        _ => return None,
    })
}

fn named_files(judging: Node) -> Result<Option<NamedFiles>> {
    let name =
        |key| judging.attribute(key).filter(|name| !matches!(*name, "" | "stdin" | "stdout"));
    match (name("input-file"), name("output-file")) {
        (None, None) => Ok(None),
        (Some(input), Some(output)) => NamedFiles::new(input, output).map(Some),
        _ => bail!("it names only one of the input file and the output file"),
    }
}
