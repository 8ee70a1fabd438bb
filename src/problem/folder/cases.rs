//! Finds the stored cases of a problem folder, or of a description that shares its folder.

use std::io;
use std::path::Path;

use super::names::FileNames;
use crate::engine::fixture::{Stored, is_sample_name};

/// Where online-judge-tools downloads samples to.
const DOWNLOADS: &str = "test";
/// These may hold anything, so only files that are named like samples are taken from them.
const OTHER_SUBFOLDERS: [&str; 3] = ["tests", "samples", "sample"];

/// The cases of the problem folder `dir`, samples first.
pub fn of_folder(dir: &Path, files: &FileNames) -> io::Result<Vec<Stored>> {
    let mut cases = cases_among(files);
    for case in in_subfolder(dir, DOWNLOADS)? {
        cases.push(Stored { is_sample: case.is_sample || case.answer.is_some(), ..case });
    }
    for name in OTHER_SUBFOLDERS {
        cases.extend(in_subfolder(dir, name)?.into_iter().filter(|case| case.is_sample));
    }
    cases.sort_by_key(|case| !case.is_sample);
    Ok(cases)
}

/// The samples that belong to a bare description. An input with neither an answer nor a sample's
/// name is somebody's scratch file.
pub fn of_description(
    description: &Path,
    dir: &Path,
    files: &FileNames,
) -> io::Result<Vec<Stored>> {
    let own_stem = description.file_stem().unwrap_or_default().to_string_lossy();
    let stems: Vec<&str> = files.description_stems().collect();
    let takes_the_rest = own_stem == "input" || stems.iter().all(|stem| *stem == own_stem);

    let belongs = |case: &Stored| {
        let name = case.input.file_name().unwrap_or_default().to_string_lossy();
        let is_sample = case.is_sample || case.answer.is_some();
        // `a1.in` is named after both `a.spec` and `a1.spec`, and belongs to the latter.
        let namesakes = stems.iter().filter_map(|stem| Some((stem, after_stem(&name, stem)?)));
        match namesakes.max_by_key(|(stem, _)| (stem.len(), name.starts_with(*stem))) {
            Some((stem, rest)) => *stem == own_stem && (is_sample || is_sample_name(rest)),
            None => takes_the_rest && is_sample,
        }
    };
    let cases = of_folder(dir, files)?.into_iter().filter(belongs);
    Ok(cases.map(|case| Stored { is_sample: true, ..case }).collect())
}

fn cases_among(files: &FileNames) -> Vec<Stored> {
    files.inputs().into_iter().map(Stored::at).collect()
}

fn in_subfolder(dir: &Path, name: &str) -> io::Result<Vec<Stored>> {
    let subfolder = dir.join(name);
    Ok(if subfolder.is_dir() { cases_among(&FileNames::read(&subfolder)?) } else { Vec::new() })
}

/// What follows `stem` and any separator in `name`, unless it goes on with the same word or number.
fn after_stem<'a>(name: &'a str, stem: &str) -> Option<&'a str> {
    let (start, rest) = name.split_at_checked(stem.len())?;
    let goes_on = rest.starts_with(char::is_alphabetic)
        || (rest.starts_with(char::is_numeric) && stem.ends_with(char::is_numeric));
    (start.eq_ignore_ascii_case(stem) && !goes_on)
        .then(|| rest.trim_start_matches(['-', '_', '.', ' ']))
}
