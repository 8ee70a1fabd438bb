//! A program that reads or writes named files in place of the standard streams.
//!
//! Naming a file proves nothing, since `#ifndef ONLINE_JUDGE` or a test for the file usually guards
//! it. So the program runs again, with the file and without it, and is judged by what it does.

use std::fs;
use std::path::{Component, Path};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::file_names::{self, FileName};
use super::{FailedRun, Hindrance, uncaught};
use crate::program::build::files_below;
use crate::program::process::Chamber;
use crate::program::{Ending, Job, Limits, Outcome, crashed};

/// How long a program that timed out is given. It takes in its input long before that.
const GLANCE: Duration = Duration::from_secs(1);

/// How many names are tried as the input file.
const MOST_TRIES: usize = 8;

/// What runtimes say of a file that is not there, in lower case.
const ABSENCE_SIGNS: [&str; 3] = ["no such file", "nosuchfile", "could not find file"];

/// All that one run did.
struct Trace {
    outcome: Outcome,
    read_stdin: bool,
    /// The names and contents of the files that it made.
    written: Vec<(String, Vec<u8>)>,
}

impl Trace {
    fn of(run: &FailedRun, job: &Job) -> Result<Self> {
        let mut chamber = Chamber::new()?;
        let outcome = run.program.run_in(&mut chamber, job)?;
        let mut written = Vec::new();
        for path in files_below(chamber.scratch())?.iter().filter(|path| path.is_file()) {
            let name = path.strip_prefix(chamber.scratch())?.to_string_lossy().into_owned();
            if !job.files.iter().any(|given| Path::new(given.0).ends_with(&name)) {
                written.push((name, fs::read(path)?));
            }
        }
        written.retain(|(name, _)| !file_names::is_log(name, run.program.recipe()));
        Ok(Self { outcome, read_stdin: chamber.input_was_read()?, written })
    }

    /// The file that got the answer, if nothing was printed.
    fn output_file(&self) -> Option<&(String, Vec<u8>)> {
        let filled = self.written.iter().find(|(_, content)| !content.is_empty());
        filled.filter(|_| printed_nothing(&self.outcome))
    }

    /// How the run ended and what it answered, wherever that went.
    fn result(&self) -> (Ending, &[u8]) {
        let answer = self.output_file().map_or(&self.outcome.stdout, |(_, content)| content);
        (self.outcome.ending, answer)
    }
}

pub fn in_place_of_streams(run: &FailedRun) -> Result<Option<Hindrance>> {
    let mut names = file_names::in_source(run.program.recipe());
    let given: Vec<&str> =
        run.job.files.iter().map(|file| file.0).chain(answer_file(run)).collect();
    names.retain(|name| {
        !given
            .iter()
            .any(|given| Path::new(&name.path).ends_with(given) && stays_in_scratch(&name.path))
    });
    let may_have_written = printed_nothing(run.outcome) && run.outcome.ending == Ending::Success;
    if let Some(hindrance) = streams_in_place_of_files(run)? {
        return Ok(Some(hindrance));
    }
    if names.is_empty() && !may_have_written && absence(&run.said).is_none() {
        return Ok(None);
    }
    let mut job = *run.job;
    if run.outcome.ending == Ending::TimeLimit {
        job.limits = Limits { time: job.limits.time.min(GLANCE), ..job.limits };
    }
    let touched_before: Vec<_> = names.iter().map(|name| modified(&name.path)).collect();
    let plain = Trace::of(run, &job)?;
    let touched_elsewhere =
        names.iter().zip(touched_before).find(|(name, before)| modified(&name.path) != *before);

    let (input, with_input) = match missed_file(run, &plain, &names) {
        Some(name) => (Some(name), None),
        None => input_file(run, &job, &plain, &names)?,
    };
    let fullest = with_input.as_ref().unwrap_or(&plain);
    let output = match fullest.output_file() {
        // A crash is the program's own, wherever its output goes.
        _ if input.is_none() && !may_have_written => None,
        Some((name, _)) => Some(FileName::find(name, &names)),
        None => touched_elsewhere.filter(|_| may_have_written).map(|(name, _)| name.clone()),
    };
    Ok(hindrance(&given, input, output))
}

fn answer_file<'a>(run: &FailedRun<'a>) -> Option<&'a str> {
    run.job.answer_file.map(|file| file.name)
}

/// A program that is given files, and reads standard input or answers on standard output.
fn streams_in_place_of_files(run: &FailedRun) -> Result<Option<Hindrance>> {
    let (&[(input, content)], Some(output)) = (run.job.files, answer_file(run)) else {
        return Ok(None);
    };
    let limits = Limits { time: run.job.limits.time.min(GLANCE), ..run.job.limits };
    let trace = Trace::of(run, &Job { input: content, answer_file: None, limits, ..*run.job })?;
    let has_answered = trace.written.iter().any(|(name, _)| name == output);
    let cause = if trace.read_stdin && run.job.input.is_empty() {
        format!("reads standard input, but the problem's input is the file {input}")
    } else if !has_answered
        && trace.outcome.printed().is_some_and(|text| !text.trim_ascii().is_empty())
    {
        format!("prints its answer, but the problem wants it in the file {output}")
    } else {
        return Ok(None);
    };
    let remedy = format!("read {input} and write {output}, or leave out --files");
    Ok(Some(Hindrance { cause, line: None, remedy }))
}

fn hindrance(
    given: &[&str],
    input: Option<FileName>,
    output: Option<FileName>,
) -> Option<Hindrance> {
    let uses = match (&input, &output) {
        (Some(input), Some(output)) => format!("reads the file {input} and writes {output}"),
        (Some(input), None) => format!("opens the file {input}"),
        (None, Some(output)) => format!("writes its answer to the file {output}"),
        (None, None) => return None,
    };
    let name_or = |file: &Option<FileName>, other: &str| {
        file.as_ref().map_or(other.to_owned(), |file| file.path.clone())
    };
    let (tested_on, remedy) = match given {
        [] => (
            "standard input and standard output".to_owned(),
            format!(
                "if the problem has named files, give --files {} {}; if not, use the standard streams",
                name_or(&input, "IN"),
                name_or(&output, "OUT")
            ),
        ),
        _ => (
            given.join(" and "),
            "use the problem's names, in the program and after --files".to_owned(),
        ),
    };
    Some(Hindrance {
        cause: format!("{uses}, but it is tested on {tested_on}"),
        line: input.iter().chain(&output).find_map(|name| name.line),
        remedy,
    })
}

/// The file whose absence the program died of.
fn missed_file(run: &FailedRun, plain: &Trace, names: &[FileName]) -> Option<FileName> {
    // A program that went on to standard input may have complained on its way there.
    let report = if plain.read_stdin { uncaught(&run.said)? } else { &run.said };
    let complaint = absence(report).filter(|_| crashed(run.outcome))?;
    let named = names.iter().filter(|name| complaint.contains(&name.path));
    let longest = named.max_by_key(|name| name.path.len()).cloned();
    longest.or_else(|| Some(FileName::find(file_names::in_complaint(complaint)?, names)))
}

/// The file that the program reads in place of standard input, and its run with that file.
fn input_file(
    run: &FailedRun,
    job: &Job,
    plain: &Trace,
    names: &[FileName],
) -> Result<(Option<FileName>, Option<Trace>)> {
    if plain.read_stdin {
        return Ok((None, None));
    }
    let is_written = |name: &FileName| plain.written.iter().any(|file| file.0 == name.path);
    for name in names.iter().filter(|name| !is_written(name)).take(MOST_TRIES) {
        if stays_in_scratch(&name.path) {
            let content = job.files.first().map_or(job.input, |file| file.1);
            let job = Job { files: &[(&name.path, content)], ..*job };
            let with = Trace::of(run, &job)?;
            // The second run rules out a program whose output is random.
            if with.result() != plain.result() && with.result() == Trace::of(run, &job)?.result() {
                return Ok((Some(name.clone()), Some(with)));
            }
        } else if opens_elsewhere(run, &name.path) {
            return Ok((Some(name.clone()), None));
        }
    }
    Ok((None, None))
}

/// Whether a program that left standard input alone reads `path`, where no file can be put for it.
/// The file must be there, or its name must have come through the preprocessor.
fn opens_elsewhere(run: &FailedRun, path: &str) -> bool {
    let text = &run.program.recipe().text;
    if run.job.input.is_empty() || ["/dev/stdin", "mmap"].iter().any(|way| text.contains(way)) {
        return false;
    }
    let executable = fs::read(&run.program.launch(run.job, false).command[0]).unwrap_or_default();
    modified(path).is_some() || memchr::memmem::find(&executable, path.as_bytes()).is_some()
}

/// When the file at an absolute path last changed.
fn modified(path: &str) -> Option<SystemTime> {
    let path = Some(Path::new(path)).filter(|path| path.is_absolute() && path.is_file())?;
    path.metadata().ok()?.modified().ok()
}

fn stays_in_scratch(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The line that says that a file is not there.
fn absence(said: &str) -> Option<&str> {
    let says_so = |line: &str| ABSENCE_SIGNS.iter().any(|sign| line.contains(sign));
    said.lines().find(|line| says_so(&line.to_ascii_lowercase()))
}

fn printed_nothing(outcome: &Outcome) -> bool {
    outcome.stdout.trim_ascii().is_empty()
}
