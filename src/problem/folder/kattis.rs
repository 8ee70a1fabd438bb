//! Reads Kattis's package format, which ICPC contests and DOMjudge use too.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::declared::{CRASHING, FAILING, SLOW, WRONG};
use super::*;
use crate::engine::compare::{Comparison, Scaling, Spacing};
use crate::engine::fixture::visible_entries;
use crate::program::MB;

pub const MANIFEST: &str = "problem.yaml";

/// The keys of `problem.yaml` that matter to a judge, in the legacy format and in later ones.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Words,
    validation: Words,
    validator_flags: Words,
    limits: Option<Limits>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    memory: Option<u32>,
}

#[derive(Default, Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

/// The settings of a group of tests.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Group {
    #[serde(alias = "input_validator_args")]
    input_validator_flags: Words,
    #[serde(alias = "output_validator_args")]
    output_validator_flags: Words,
}

/// A text or a list, as the format's versions differ.
#[derive(Clone, Default, Deserialize)]
struct Words(serde_json::Value);

impl Words {
    fn or(self, other: &Self) -> Self {
        if self.0.is_null() { other.clone() } else { self }
    }

    fn list(&self) -> Vec<String> {
        let parts = self.0.as_array().map_or(std::slice::from_ref(&self.0), Vec::as_slice);
        let texts = parts.iter().filter_map(|part| {
            part.as_str().map(str::to_owned).or_else(|| part.as_number().map(ToString::to_string))
        });
        texts.flat_map(|text| Vec::from_iter(text.split_whitespace().map(str::to_owned))).collect()
    }
}

pub fn is_at(root: &Path) -> bool {
    root.join(MANIFEST).is_file() && root.join("data").is_dir()
}

pub fn read(root: &Path) -> Result<Folder> {
    let manifest: Manifest = read_yaml(&root.join(MANIFEST))?;
    let is_legacy = manifest.problem_format_version.is_none_or(|name| name.starts_with("legacy"));
    let kinds = [manifest.kind.list(), manifest.validation.list()].concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    if let Some(kind) = ["multi-pass", "submit-answer"].into_iter().find(|kind| is(kind)) {
        bail!("{} is a {kind} problem, which Banrye cannot run", root.display());
    }
    let (limits, mut package) = (manifest.limits.unwrap_or_default(), Package::default());
    let (cases, group) = tests(&root.join("data"), &mut package)?;
    let flags = [manifest.validator_flags.list(), group.output_validator_flags.list()].concat();
    package.comparison =
        Some(comparison(&flags).with_context(|| format!("cannot read {}", root.display()))?);
    package.validator_flags = group.input_validator_flags.list();
    package.time_multiplier = (limits.time_multipliers.and_then(|all| all.ac_to_time_limit))
        .or(limits.time_multiplier)
        .unwrap_or(if is_legacy { 5.0 } else { 2.0 });

    let mut validators = Vec::new();
    for path in entries_of(root, &["input_validators", "input_format_validators"])? {
        match program_at(&path) {
            Ok(file) => validators.push(file),
            Err(why) => package.unusable_validators.push(why),
        }
    }
    let has_juror = is("custom") || (!is_legacy && root.join("output_validator").is_dir());
    let juror = (has_juror || is("interactive")).then(|| juror(root)).transpose()?;
    let (interactor, checker) = if is("interactive") { (juror, None) } else { (None, juror) };
    let submissions = submissions(root, &mut package)?;
    Ok(Folder {
        references: references_among(&submissions),
        submissions,
        validators,
        checker,
        interactor,
        convention: Convention::Kattis,
        flags,
        cases,
        time_limit: time_limit(root, limits.time_limit)?,
        memory_limit: Some(u64::from(limits.memory.unwrap_or(2048)) * MB),
        site: Some("kattis"),
        package: Some(package),
        ..Folder::default()
    })
}

/// A folder's tests, with the settings that hold there.
type Tests = (PathBuf, Group, Vec<Stored>);

/// Adds the groups from `folder` down. What one does not set is as in the one around it.
fn add_groups(folder: &Path, outer: &Group, groups: &mut Vec<Tests>) -> Result<()> {
    let names = ["testdata.yaml", "test_group.yaml"].map(|name| folder.join(name));
    let own: Group = names
        .iter()
        .find(|path| path.is_file())
        .map_or(Ok(Group::default()), |path| read_yaml(path))?;
    let settings = Group {
        input_validator_flags: own.input_validator_flags.or(&outer.input_validator_flags),
        output_validator_flags: own.output_validator_flags.or(&outer.output_validator_flags),
    };
    let inputs =
        visible_entries(folder)?.into_iter().filter(|path| path.extension() == Some("in".as_ref()));
    groups.push((folder.to_owned(), settings.clone(), inputs.map(Stored::at).collect()));
    subfolders(folder)?.iter().try_for_each(|inner| add_groups(inner, &settings, groups))
}

/// The tests, and the settings of the secret ones. A group that is judged in another way is left out.
fn tests(data: &Path, package: &mut Package) -> Result<(Vec<Stored>, Group)> {
    let mut groups = Vec::new();
    add_groups(data, &Group::default(), &mut groups)?;
    let (sample, secret) = (data.join("sample"), data.join("secret"));
    let whole = groups.iter().find(|group| group.0 == secret).unwrap_or(&groups[0]).1.clone();
    groups.retain(|(path, _, tests)| {
        !tests.is_empty() && (path.starts_with(&sample) || path.starts_with(&secret))
    });
    let usual = groups.last().map_or(&whole, |group| &group.1).output_validator_flags.clone();
    let mut cases = Vec::new();
    for (path, settings, tests) in groups {
        if settings.output_validator_flags.list() == usual.list() {
            let is_sample = path.starts_with(&sample);
            cases.extend(tests.into_iter().map(|test| Stored { is_sample, ..test }));
        } else {
            package
                .unusable_tests
                .push(format!("{} has flags of its own for the output validator", path.display()));
        }
    }
    Ok((cases, Group { output_validator_flags: usual, ..whole }))
}

/// What the default output validator does with these flags.
fn comparison(flags: &[String]) -> Result<Comparison> {
    let has = |flag: &str| flags.iter().any(|own| own == flag);
    let spacing = if has("space_change_sensitive") { Spacing::Exact } else { Spacing::Tokens };
    let mut comparison =
        Comparison { spacing, ignore_case: !has("case_sensitive"), ..Comparison::default() };
    for pair in flags.windows(2) {
        let scaling = match &*pair[0] {
            "float_tolerance" => Scaling::Either,
            "float_absolute_tolerance" => Scaling::Absolute,
            "float_relative_tolerance" => Scaling::Relative,
            _ => continue,
        };
        let error: f64 = pair[1].parse().with_context(|| format!("{} needs a number", pair[0]))?;
        (comparison.tolerance, comparison.scaling) = match comparison.tolerance {
            Some(other) => (Some(error.max(other)), Scaling::Either),
            None => (Some(error), scaling),
        };
    }
    Ok(comparison)
}

/// DOMjudge keeps it in files of its own. With none, it comes from the accepted solutions.
fn time_limit(root: &Path, stated: Option<f64>) -> Result<Option<Duration>> {
    let text = |name: &str| read_text(&root.join(name)).map(String::from_utf8_lossy_owned);
    let in_ini = text("domjudge-problem.ini").ok().and_then(|ini| {
        let value = ini.lines().find_map(|line| line.trim().strip_prefix("timelimit"))?;
        Some(value.trim_matches([' ', '=', '\'', '"']).to_owned())
    });
    let written =
        text(".timelimit").ok().or(in_ini).map(|text| text.trim().parse().unwrap_or(f64::NAN));
    stated.or(written).map(|limit| seconds(limit, root)).transpose()
}

/// The accepted ones, those in a compiled language first.
fn references_among(submissions: &[Submission]) -> Vec<ProgramFile> {
    const FASTEST: [&str; 6] = ["cpp", "cc", "c", "rs", "java", "py"];
    let accepted = submissions.iter().filter(|own| own.declared.is_accepted());
    let mut references = Vec::from_iter(accepted.map(|own| own.file.clone()));
    references.sort_by_key(|file| {
        let rank = FASTEST.iter().position(|known| file.path.extension() == Some(known.as_ref()));
        rank.unwrap_or(FASTEST.len())
    });
    references
}

fn submissions(root: &Path, package: &mut Package) -> Result<Vec<Submission>> {
    let kinds = [
        ("accepted", Declared::default()),
        ("wrong_answer", Declared::new(WRONG, &[])),
        ("time_limit_exceeded", Declared::new(SLOW, &[WRONG])),
        ("run_time_error", Declared::new(CRASHING, &[FAILING])),
        ("brute_force", Declared::new(&[SLOW, CRASHING].concat(), &[])),
        ("rejected", Declared::new(FAILING, &[])),
    ];
    let mut submissions = Vec::new();
    for (kind, declared) in kinds {
        for path in entries_of(&root.join("submissions"), &[kind])? {
            match program_at(&path) {
                Ok(file) => submissions.push(Submission { file, declared: declared.clone() }),
                Err(why) => package.unusable_solutions.push(why),
            }
        }
    }
    Ok(submissions)
}

/// The output validator. In later formats its folder is the program itself.
fn juror(root: &Path) -> Result<ProgramFile> {
    let programs = entries_of(root, &["output_validators", "output_validator"])?;
    let found = match (program_at(&root.join("output_validator")), &programs[..]) {
        (Ok(file), _) => Ok(file),
        (_, [only]) => program_at(only),
        (_, all) => {
            Err(format!("{} has {} output validators, and needs one", root.display(), all.len()))
        }
    };
    found.map_err(anyhow::Error::msg)
}

/// The programs in these folders, each a file or a folder of its own.
fn entries_of(root: &Path, folders: &[&str]) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for folder in folders.iter().map(|name| root.join(name)).filter(|folder| folder.is_dir()) {
        entries.extend(FileNames::read(&folder)?.sources());
        entries
            .extend(subfolders(&folder)?.into_iter().filter(|path| !path.ends_with("__pycache__")));
    }
    Ok(entries)
}

/// The main file of a program, or why it cannot be run.
fn program_at(path: &Path) -> Result<ProgramFile, String> {
    let unusable = |why: &str| format!("{} {why}", path.display());
    let mut main = path.to_owned();
    if !path.is_file() {
        let sources = FileNames::read(path).map_err(|error| error.to_string())?.sources();
        let is_main = |file: &&PathBuf| {
            let stem = file.file_stem().unwrap_or_default().to_ascii_lowercase();
            stem == "main" || stem == "__main__" || Some(&*stem) == path.file_name()
        };
        main = match (&sources[..], sources.iter().find(is_main)) {
            _ if path.join("run").is_file() && !path.join("build").exists() => path.join("run"),
            ([only], _) | (_, Some(only)) => only.clone(),
            _ => return Err(unusable("has no file that is plainly its main one")),
        };
    }
    let start = read_start(&main, 100).map_err(|error| error.to_string())?;
    let shebang =
        start.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    let language = match main.extension() {
        _ if shebang.is_some_and(|line| line.trim_ascii().ends_with(b"python2")) => {
            Some("python2".into())
        }
        Some(extension) if extension == "py" => pypy_if_installed(),
        _ => None,
    };
    Ok(ProgramFile { path: main, language })
}

/// Links are left out, since one may lead in a circle.
fn subfolders(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(visible_entries(folder)?
        .into_iter()
        .filter(|path| path.is_dir() && !path.is_symlink())
        .collect())
}
