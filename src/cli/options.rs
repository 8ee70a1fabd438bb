//! The options that commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;

use crate::engine::Inspecting;
use crate::engine::compare::{Spacing, Unordered};
use crate::engine::search::{Settings, Shard};
use crate::problem::folder::NamedFiles;
use crate::problem::{Lasting, Overrides, Task};
use crate::program::MB;

#[derive(Args)]
pub struct ProblemOptions {
    /// A built-in name (cheese, 2636, garden, 18809), a description (*.spec) or a problem folder [default: the current folder]
    problem: Option<PathBuf>,
    /// The reference, in any language
    #[arg(long, value_name = "FILE", help_heading = "Problem")]
    against: Option<PathBuf>,
    /// Your own generator, which takes a seed as its first argument; or a command, such as "gen.cpp 100 {seed}"
    #[arg(long, value_name = "FILE", help_heading = "Problem")]
    generator: Option<PathBuf>,
    /// A program that exits with 0 for a valid input on its standard input
    #[arg(long, value_name = "FILE", help_heading = "Problem")]
    validator: Option<PathBuf>,
    /// A program for several right answers, run as `checker INPUT OUTPUT ANSWER`; it exits with 0 to accept
    #[arg(long, value_name = "FILE", help_heading = "Problem")]
    checker: Option<PathBuf>,
    /// A program that talks with the solution, run as `interactor INPUT OUTPUT`; it exits with 0 to accept
    #[arg(long, value_name = "FILE", help_heading = "Problem")]
    interactor: Option<PathBuf>,
    /// The files that the programs read and write, in place of the standard streams
    #[arg(long = "files", num_args = 2, value_names = ["IN", "OUT"], action = clap::ArgAction::Set, help_heading = "Problem")]
    named_files: Vec<String>,
    /// Believe the reference even where it seems to overflow, crash or give up
    #[arg(long, help_heading = "Problem")]
    trust_reference: bool,
    /// More constraints on generated cases, such as "R <= 8, C <= 8"
    #[arg(
        long = "where",
        value_name = "CONDITIONS",
        allow_hyphen_values = true,
        help_heading = "Problem"
    )]
    conditions: Vec<String>,
    /// A judge's comparison, allowances and compiler flags: boj, codeforces, atcoder or kattis
    #[arg(long, value_name = "NAME", help_heading = "Comparing")]
    site: Option<String>,
    /// Which white space counts [default: the site's, or lines if the answer has a layout of its own]
    #[arg(long, value_name = "tokens|spaces|lines|exact", help_heading = "Comparing")]
    compare: Option<Spacing>,
    /// Accept upper case for lower case, and the reverse
    #[arg(long, help_heading = "Comparing")]
    ignore_case: bool,
    /// Accept the lines, or the tokens, in any order; from a function, the outer list or every list
    #[arg(long, value_name = "lines|tokens", num_args = 0..=1, default_missing_value = "lines", help_heading = "Comparing")]
    unordered: Option<Unordered>,
    /// Accept decimals within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = tolerance, help_heading = "Comparing")]
    tolerance: Option<f64>,
    /// The solution's language, such as cpp17 or pypy3 [default: by its extension]
    #[arg(long, value_name = "NAME", help_heading = "Building")]
    language: Option<String>,
    /// A folder of C or C++ headers, such as AtCoder's library
    #[arg(short = 'I', value_name = "DIR", value_parser = folder, help_heading = "Building")]
    include_dirs: Vec<PathBuf>,
    /// A macro for C and C++
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "Building")]
    defines: Vec<String>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Running")]
pub struct RunOptions {
    /// The solution's exact CPU time limit [default: the problem's or 2, with the language's allowance]
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    time_limit: Option<Duration>,
    /// The solution's exact memory limit [default: the problem's or 512, with the language's allowance]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..1 << 24))]
    memory_limit: Option<u64>,
    /// Where counterexamples are kept [default: fixtures/PROBLEM]
    #[arg(long, value_name = "DIR")]
    fixtures: Option<PathBuf>,
    /// Start a new process for every case
    #[arg(long)]
    cold: bool,
    /// Check every case for undefined behaviour, not only a share of them
    #[arg(long)]
    sanitize: bool,
    /// Do not look for undefined behaviour
    #[arg(long, conflicts_with = "sanitize")]
    no_sanitize: bool,
    /// How many workers [default: every core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[arg(skip)]
    pub lasting: Lasting,
}

#[derive(Args)]
pub struct SearchOptions {
    /// The seed [default: random]
    #[arg(long, value_name = "N", help_heading = "Search")]
    seed: Option<u64>,
    /// Stop after this many cases; 0 only replays the stored ones
    #[arg(long, value_name = "N", help_heading = "Search")]
    cases: Option<u64>,
    /// Stop after this long [default: 10, or up to 60 if too little was checked; no limit with --cases]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Search")]
    time: Option<Duration>,
    /// Search this machine's share, from 1/N to N/N
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Search")]
    shard: Option<Shard>,
    #[command(flatten)]
    shrink: ShrinkOptions,
}

#[derive(Args)]
pub struct ShrinkOptions {
    /// Stop shrinking after this long, with the best so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30", help_heading = "Search")]
    pub shrink_time: Duration,
}

fn seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| (0.0..=YEAR).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds, such as 10 or 0.5".into())
}

fn positive_seconds(text: &str) -> Result<Duration, String> {
    seconds(text).and_then(|time| {
        if time.is_zero() { Err("a limit must be above zero".into()) } else { Ok(time) }
    })
}

fn tolerance(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(error) if (0.0..1.0).contains(&error) => Ok(error),
        Ok(error) if error > 1.0 && error.is_finite() => {
            Err(format!("that would accept nearly any answer; did you mean {:e}?", 1.0 / error))
        }
        _ => Err("expected a number below 1, such as 1e-6".into()),
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.parse::<u64>().ok().zip(count.parse().ok()));
    let shard = numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .map(|(index, count)| Shard { index: index - 1, count });
    shard.ok_or("expected I/N with I from 1 to N, such as 2/8".into())
}

/// Short enough to read out and type again.
pub fn seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000))
}

impl ProblemOptions {
    pub fn open(&self, run: &RunOptions) -> Result<Task> {
        self.open_for(run, None)
    }

    /// For a command whose `solutions` follow the problem, which may have been left out.
    pub fn open_with(&mut self, run: &RunOptions, solutions: &mut Vec<PathBuf>) -> Result<Task> {
        self.hand_on(solutions);
        self.open_for(run, solutions.first().map(PathBuf::as_path))
    }

    /// If the first word is no problem, it is the first of the `files`.
    pub fn hand_on(&mut self, files: &mut Vec<PathBuf>) {
        files.splice(..0, self.problem.take_if(|word| !Task::is_named_by(word)));
    }

    fn open_for(&self, run: &RunOptions, solution: Option<&Path>) -> Result<Task> {
        let named_files = match &self.named_files[..] {
            [input, output] => Some(NamedFiles::new(input, output)?),
            _ => None,
        };
        let (generator, generator_args) =
            self.generator.as_deref().map(command).transpose()?.unzip();
        let overrides = Overrides {
            named_files,
            interactor: self.interactor.clone(),
            reference: self.against.clone(),
            generator,
            generator_args: generator_args.unwrap_or_default(),
            validator: self.validator.clone(),
            checker: self.checker.clone(),
            conditions: self.conditions.clone(),
            site: self.site.clone(),
            spacing: self.compare,
            ignore_case: self.ignore_case,
            unordered: self.unordered,
            tolerance: self.tolerance,
            trusts_reference: self.trust_reference,
            time_limit: run.time_limit,
            memory_limit: run.memory_limit.map(|megabytes| megabytes * MB),
            fixtures: run.fixtures.clone(),
            language: self.language.clone(),
            include_dirs: self.include_dirs.clone(),
            defines: self.defines.clone(),
            lasting: run.lasting.clone(),
            cold: run.cold,
            inspecting: match (run.sanitize, run.no_sanitize) {
                (true, _) => Inspecting::Always,
                (_, true) => Inspecting::Never,
                _ => Inspecting::Sometimes,
            },
        };
        match &self.problem {
            Some(problem) => Task::open(problem, overrides),
            None => Task::open_here(solution, overrides),
        }
    }

    /// A shell command that runs `command` on this problem as it is set up now.
    pub fn command_line(
        &self,
        run: &RunOptions,
        command: &str,
        solutions: &[PathBuf],
        more: &[&str],
    ) -> String {
        let text = |value: Option<String>| value.map(OsString::from);
        let mut words = vec![std::env::args_os().next().unwrap_or("banrye".into()), command.into()];
        words.extend(self.problem.as_deref().map(path));
        words.extend(solutions.iter().map(|solution| path(solution)));
        let options = [
            ("--against", self.against.as_deref().map(path)),
            ("--generator", self.generator.as_deref().map(path)),
            ("--validator", self.validator.as_deref().map(path)),
            ("--checker", self.checker.as_deref().map(path)),
            ("--interactor", self.interactor.as_deref().map(path)),
            ("--language", text(self.language.clone())),
            ("--site", text(self.site.clone())),
            ("--compare", text(self.compare.map(|spacing| spacing.to_string()))),
            ("--unordered", text(self.unordered.map(|parts| parts.to_string()))),
            ("--tolerance", text(self.tolerance.map(|tolerance| format!("{tolerance:e}")))),
            ("--time-limit", text(run.time_limit.map(|limit| limit.as_secs_f64().to_string()))),
            ("--memory-limit", text(run.memory_limit.map(|limit| limit.to_string()))),
            ("--fixtures", run.fixtures.as_deref().map(path)),
        ];
        let conditions =
            self.conditions.iter().map(|conditions| ("--where", Some(conditions.into())));
        let include_dirs = self.include_dirs.iter().map(|dir| ("-I", Some(path(dir))));
        let defines = self.defines.iter().map(|define| ("-D", Some(define.into())));
        words.extend(
            options
                .into_iter()
                .chain(conditions)
                .chain(include_dirs)
                .chain(defines)
                .filter_map(|(name, value)| Some([name.into(), value?]))
                .flatten(),
        );
        if !self.named_files.is_empty() {
            words.push("--files".into());
            words.extend(self.named_files.iter().map(OsString::from));
        }
        let switches = [
            ("--ignore-case", self.ignore_case),
            ("--trust-reference", self.trust_reference),
            ("--sanitize", run.sanitize),
            ("--no-sanitize", run.no_sanitize),
        ];
        let switches = switches.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name);
        words.extend(switches.chain(more).map(OsString::from));
        words.iter().map(|word| quoted(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
    }
}

/// A file and its arguments. A name with spaces needs no quotes if it stands alone.
fn command(given: &Path) -> Result<(PathBuf, Vec<String>)> {
    let Some(text) = given.to_str().filter(|text| text.contains(' ') && !given.exists()) else {
        return Ok((given.to_owned(), Vec::new()));
    };
    let words = shlex::split(text).unwrap_or_default();
    let (file, args) = words
        .split_first()
        .with_context(|| format!("cannot split `{text}` into words; is a quote missing?"))?;
    Ok((file.into(), args.to_vec()))
}

/// A path that starts with a dash would be taken for an option.
fn path(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(path).into()
    } else {
        path.into()
    }
}

pub fn quoted_path(file: &Path) -> String {
    quoted(&path(file).to_string_lossy())
}

fn quoted(word: &str) -> String {
    crate::engine::display::printable(shlex::try_quote(word).unwrap_or_default().as_bytes())
}

impl RunOptions {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(crate::engine::parallel::cores, usize::from)
    }
}

impl SearchOptions {
    pub fn only_replays(&self) -> bool {
        self.cases == Some(0)
    }

    pub fn settings(&self, task: &Task, run: &RunOptions) -> Settings {
        const TIME: Duration = Duration::from_secs(10);
        const OVERTIME: Duration = Duration::from_secs(60);
        let has_no_limit = self.time.is_none() && self.cases.is_none();
        Settings {
            seed: seed_or_random(self.seed),
            cases: self.cases,
            time: self.time.or(has_no_limit.then_some(TIME)),
            overtime: has_no_limit.then_some(OVERTIME),
            shrink_time: self.shrink.shrink_time,
            workers: run.jobs(),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            strategy: task.strategy(),
        }
    }
}
