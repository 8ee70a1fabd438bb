//! A problem as the command line names it: built in, a description file or a problem folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::builtin::{self, Builtin};
use super::folder::{Folder, NamedFiles, ProgramFile};
use crate::engine::Input;
use crate::engine::compare::{Spacing, Unordered};
use crate::engine::display::printable;
use crate::engine::fixture::{Fixtures, read_start};
use crate::engine::sources::Strategy;
use crate::input::case::InputError;
use crate::input::description::{Description, Signature};
use crate::input::generate::Generator;
use crate::input::infer::sketch::doubts_in;
use crate::library::Problem;
use crate::program::{Limits, MB, Standby, Watched};

const FIXTURES: &str = "fixtures";

/// What outlasts a task, for a command that opens it again and again.
#[derive(Clone, Default)]
pub struct Lasting {
    pub watched: Watched,
    pub reference: Standby,
}

/// What the user gives besides the problem's name.
#[derive(Default)]
pub struct Overrides {
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    /// In these, `{seed}` stands for the seed. If none has it, the seed comes last.
    pub generator_args: Vec<String>,
    pub validator: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub named_files: Option<NamedFiles>,
    pub conditions: Vec<String>,
    pub site: Option<String>,
    pub spacing: Option<Spacing>,
    pub ignore_case: bool,
    pub unordered: Option<Unordered>,
    pub tolerance: Option<f64>,
    pub trusts_reference: bool,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub fixtures: Option<PathBuf>,
    /// Of the solutions, in place of what their extensions say.
    pub language: Option<String>,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub lasting: Lasting,
    pub cold: bool,
    pub inspecting: crate::engine::Inspecting,
}

pub struct Task {
    pub name: String,
    pub builtin: Option<(&'static Builtin, Problem)>,
    pub description: Option<Description>,
    /// For the description as `--where` narrows it.
    pub generator: Option<Generator>,
    /// The problem's files, with those that the user named in their place.
    pub files: Folder,
    pub fixtures: Fixtures,
    pub overrides: Overrides,
}

impl Task {
    pub fn open(problem: &Path, overrides: Overrides) -> Result<Self> {
        let watched = &overrides.lasting.watched;
        Folder::MANIFESTS.iter().for_each(|name| watched.add(&problem.join(name)));
        watched.add(problem);
        let builtin = builtin::named(problem).map(|builtin| (builtin, (builtin.problem)()));
        let (name, description, mut files) = match &builtin {
            Some((builtin, problem)) => {
                let (time_limit, memory_limit) =
                    (Some(Duration::from_secs(builtin.seconds)), Some(builtin.megabytes * MB));
                (
                    problem.name.clone(),
                    Some(problem.description.clone()),
                    Folder { time_limit, memory_limit, site: Some("boj"), ..Folder::default() },
                )
            }
            None if problem.is_dir() => {
                let files = Folder::read(problem)?;
                (
                    folder_name(problem)?,
                    files.description.as_deref().map(read_description).transpose()?,
                    files,
                )
            }
            None => {
                let description = open_description(problem)?;
                let name = match problem.file_stem().unwrap_or_default().to_string_lossy() {
                    stem if stem == "input" => {
                        folder_name(std::path::absolute(problem)?.parent().unwrap_or(problem))?
                    }
                    stem => stem.into_owned(),
                };
                (name, Some(description), Folder::beside(problem)?)
            }
        };

        for case in files.cases.iter().filter(|case| case.is_sample) {
            case.answer.iter().chain([&case.input]).for_each(|path| watched.add(path));
        }

        let source =
            |path: &Option<PathBuf>| path.clone().map(|path| ProgramFile { path, language: None });
        files.references =
            source(&overrides.reference).map_or(files.references, |reference| vec![reference]);
        files.generators =
            source(&overrides.generator).map_or(files.generators, |generator| vec![generator]);
        files.validators = source(&overrides.validator).map_or(files.validators, |own| vec![own]);
        files.checker = source(&overrides.checker).or(files.checker);
        files.interactor = source(&overrides.interactor).or(files.interactor);
        files.named_files = overrides.named_files.clone().or(files.named_files);
        let is_function = description.as_ref().is_some_and(|own| own.signature().is_some());
        let ways = [is_function, files.interactor.is_some(), files.named_files.is_some()];
        ensure!(
            ways.into_iter().filter(|&is_used| is_used).count() <= 1,
            "a problem can have only one of a `call`, an interactor and named files"
        );

        ensure!(
            description.is_some() || overrides.conditions.is_empty(),
            "--where needs a description, and {} has no input.spec",
            problem.display()
        );
        let narrow = |description: &Description| {
            overrides
                .conditions
                .iter()
                .try_fold(description.clone(), |so_far, more| so_far.narrowed(more))
        };
        let generator =
            description.as_ref().map(narrow).transpose()?.map(|narrowed| Generator::new(&narrowed));
        let root = Path::new(FIXTURES);
        let fixtures = match &overrides.fixtures {
            Some(folder) => Fixtures::new(folder),
            None if builtin.is_some() => Fixtures::new(root.join(&name)),
            None => Fixtures::for_problem(root, &name, problem),
        };
        Ok(Self { name, builtin, description, generator, files, fixtures, overrides })
    }

    /// The current folder, when the user names no problem. It may hold the files of several.
    pub fn open_here(first_solution: Option<&Path>, overrides: Overrides) -> Result<Self> {
        let mut task = Self::open(Path::new("."), overrides)?;
        if task.files.package.is_some() || task.files.time_limit.is_some() {
            return Ok(task);
        }
        // An input with neither an answer nor a sample's name is somebody's scratch file.
        task.files.cases.retain(|case| case.is_sample || case.answer.is_some());
        let is_unmarked = task.description.is_none() && task.files.validators.is_empty();
        if let Some(solution) =
            first_solution.filter(|_| is_unmarked && task.overrides.fixtures.is_none())
        {
            // Nothing could tell that another problem's fixture is no input of this one.
            let mut name = solution.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            // People use the same three file names for one problem after another.
            if let Some(generator) = task.files.generators.first() {
                let text = Input::read(read_start(&generator.path, MB)?, None)?;
                name += &format!("-{}", &blake3::hash(text.text()).to_hex()[..4]);
            }
            task.fixtures = Fixtures::for_problem(Path::new(FIXTURES), &name, solution);
        }
        Ok(task)
    }

    /// Whether a word of the command line is meant as a problem, rather than as a file for one.
    pub fn is_named_by(word: &Path) -> bool {
        builtin::named(word).is_some() || !word.is_file() || is_description(word)
    }

    /// A solution by its path, in the language that the problem folder gives it, if any.
    pub fn solution(&self, path: &Path) -> ProgramFile {
        let is_same =
            |known: &&ProgramFile| known.path.canonicalize().ok() == path.canonicalize().ok();
        let mut known = self.files.submissions.iter().map(|own| &own.file);
        let language = known.find(is_same).and_then(|known| known.language.clone());
        ProgramFile {
            path: path.to_owned(),
            language: self.overrides.language.clone().or(language),
        }
    }

    pub fn read(&self, bytes: Vec<u8>) -> Result<Input, InputError> {
        Input::read(bytes, self.description.as_ref().zip(self.generator.as_ref()))
    }

    pub fn signature(&self) -> Option<&Signature> {
        self.description.as_ref()?.signature()
    }

    /// Whether its description was derived from the validator.
    pub fn is_derived(&self) -> bool {
        self.generator.as_ref().is_some_and(|generator| generator.is_derived)
    }

    /// A sentence on what is still unsure in its description.
    pub fn doubts(&self) -> Option<String> {
        let syntax = self.description.as_ref()?.syntax();
        let (origin, first) = (&syntax.origin, *doubts_in(&syntax.source).first()?);
        let notice = match self.is_derived() {
            true => format!(
                "The description from {origin} may leave out valid inputs; see `banrye describe`. {first}"
            ),
            false => format!(
                "{origin} still has a `# TODO`, so the result may be wrong. Check that point, then delete the comment."
            ),
        };
        Some(printable(notice.as_bytes()))
    }

    pub fn strategy(&self) -> Strategy {
        if self.own_generator().is_some() { Strategy::ByTime } else { Strategy::Theirs }
    }

    /// The description's own generator, unless the user asked for theirs.
    pub fn own_generator(&self) -> Option<&Generator> {
        self.generator.as_ref().filter(|_| self.overrides.generator.is_none())
    }

    /// Checks a valid input against `--where`.
    pub fn check_conditions(&self, text: &[u8]) -> Result<(), InputError> {
        let narrowed = self.generator.as_ref().filter(|_| !self.overrides.conditions.is_empty());
        narrowed.map_or(Ok(()), |narrowed| narrowed.description.read(text).map(drop))
    }

    /// The problem's limits, before any language's allowance.
    pub fn limits(&self) -> Limits {
        Limits {
            time: self.files.time_limit.unwrap_or(Duration::from_secs(2)),
            memory: self.files.memory_limit.unwrap_or(512 * MB),
            output: 32 * MB,
        }
    }

    /// Whether several answers are right, with nothing at hand to tell which.
    pub fn lacks_checker(&self) -> bool {
        self.files.special_judge
            && self.files.checker.is_none()
            && self.files.interactor.is_none()
            && self.overrides.tolerance.is_none()
            && self.overrides.unordered.is_none()
    }
}

fn folder_name(folder: &Path) -> Result<String> {
    let folder =
        folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
    Ok(folder.file_name().map_or("problem".into(), |name| name.to_string_lossy().into_owned()))
}

fn is_description(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spec"))
}

fn open_description(path: &Path) -> Result<Description> {
    if is_description(path) {
        return read_description(path);
    }
    let names: Vec<_> = builtin::ALL.iter().flat_map(|builtin| builtin.names).collect();
    bail!(
        "{} is not a problem{}\nname a description file (*.spec), a problem folder such as testcase.ac's, or one of {}",
        path.display(),
        if path.exists() { "" } else { ", and there is no such file" },
        names.join(", ")
    )
}

fn read_description(path: &Path) -> Result<Description> {
    // More than any description may have, so that the parser is the one to refuse.
    let bytes = read_start(path, MB)?;
    Ok(Description::parse_file(&path.to_string_lossy(), &encoding_rs::UTF_8.decode(&bytes).0)?)
}
