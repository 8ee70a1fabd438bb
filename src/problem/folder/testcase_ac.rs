//! Reads the plain layout, which is testcase.ac's: the files' names say what they are.

use std::path::Path;

use anyhow::{Result, bail};

use super::declared::FAILING;
use super::metadata::Metadata;
use super::*;

pub const MANIFEST: &str = "metadata.yaml";

pub fn read(path: &Path) -> Result<Folder> {
    let files = FileNames::read(path)?;
    let metadata = files.find(MANIFEST).map(|file| read_yaml::<Metadata>(&file));
    let site = (metadata.is_some() && is_under_boj(path)).then_some("boj");
    let metadata = metadata.transpose()?.unwrap_or_default();

    let source = |name: &str| ProgramFile { path: files.path(name), language: metadata.tag(name) };
    let programs = |prefixes| Vec::from_iter(files.programs(prefixes).map(source));
    let only = |prefix| match files.programs(&[prefix]).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [name] => Ok(Some(source(name))),
        [first, second, ..] => {
            bail!("{} has both {first} and {second}; rename one", path.display())
        }
    };
    let scripted = |name: &str| Scripted {
        name: shown(&files.path(name)),
        generator: source(name),
        args: Vec::new(),
        answer: files.find(&format!("{name}.out")),
    };
    let references = programs(&["correct", "reference."]);
    let right = references.iter().map(|file| (file.clone(), Declared::default()));
    let wrong = programs(&["rejected"]).into_iter().map(|file| (file, Declared::new(FAILING, &[])));
    Ok(Folder {
        submissions: right
            .chain(wrong)
            .map(|(file, declared)| Submission { file, declared })
            .collect(),
        references,
        generators: programs(&["generator"]),
        scripted: files.programs(&["singlegen"]).map(scripted).collect(),
        validators: Vec::from_iter(only("validator.")?),
        checker: only("checker.")?,
        interactor: only("interactor.")?,
        cases: cases::of_folder(path, &files)?,
        time_limit: metadata.time_limit(),
        memory_limit: metadata.memory_limit(),
        output_only: metadata.output_only,
        special_judge: metadata.is_special_judge,
        site,
        ..Folder::default()
    })
}

/// Whether `dir` is `boj/NUMBER`, as testcase.ac names the folders of Baekjoon's problems.
fn is_under_boj(dir: &Path) -> bool {
    let Ok(dir) = dir.canonicalize() else { return false };
    let name = dir.file_name().unwrap_or_default().as_encoded_bytes();
    name.iter().all(u8::is_ascii_digit) && dir.parent().is_some_and(|site| site.ends_with("boj"))
}
