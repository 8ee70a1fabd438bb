//! One source file on its way through its language's commands.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use anyhow::{Context, Result, bail};

use super::cache::{Cache, Entry, Key};
use super::neighbours::Neighbours;
use super::notices::{self, Fallbacks};
use super::{BuildOptions, headers, java, precompiled, shim, source, tool};
use crate::engine::display::printable;
use crate::program::language::{Language, Mode, Shim};
use crate::program::lexer::{self, Comments, Piece};
use crate::program::process::sys;
use crate::program::words::{Placeholders, Words};
use crate::program::{Ending, Outcome};

/// How many lines of a compiler's complaint are shown. The first error is the one that matters.
const ERROR_LINES: usize = 40;

/// A file that exists in a build that was linked without its `link` flags and its shim.
const PLAIN_LINK: &str = "plain-link";

/// A file with what the compiler said of a checked build.
const WARNINGS: &str = "warnings";

/// What uninitialised memory holds in a checked build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    Pattern,
    Zero,
}

/// All that is needed to build a file, and to build it again with sanitizers.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub source: PathBuf,
    pub language: Language,
    pub options: BuildOptions,
    /// The source as UTF-8.
    pub text: String,
    /// The name under which the compiler, and so its messages, know the source.
    pub file: String,
    pub saved: Vec<u8>,
    /// `None` for the build that a judge would make.
    fill: Option<Fill>,
    cache: Arc<Cache>,
}

/// A finished build.
#[derive(Debug, Default)]
pub struct Build {
    /// The placeholders of the `run` command, for a cold run and for a warm one.
    pub cold: Placeholders,
    pub warm: Placeholders,
    /// The warm modes to try, fastest first.
    pub ladder: Vec<Mode>,
    /// Where the runtime's messages say that each of the user's files is, and where it really is.
    pub copies: Vec<(PathBuf, PathBuf)>,
    pub notices: Vec<String>,
    /// What the compiler said of a checked build.
    pub warnings: String,
    entries: Vec<Entry>,
}

impl Build {
    pub(super) fn executable(recipe: &Recipe) -> Result<Self> {
        let notices = notices::of_build(recipe, Fallbacks::default());
        let mut build = Self { notices, ..Self::default() };
        build.cold.set("file", path::absolute(&recipe.source)?);
        Ok(build)
    }
}

impl Recipe {
    pub(super) fn new(
        source: &Path,
        saved: Vec<u8>,
        language: &Language,
        options: &BuildOptions,
        cache: &Arc<Cache>,
    ) -> Self {
        let text = source::decode(&saved);
        let public_type = (language.shim == Some(Shim::Java)).then(|| java::public_type(&text));
        let file = public_type.flatten().map_or(language.file.clone(), |name| name + ".java");
        let options = options.clone();
        let (source, language, cache) = (source.to_owned(), language.clone(), cache.clone());
        Self { source, language, options, text, file, saved, fill: None, cache }
    }

    pub(super) fn executable(path: &Path, options: &BuildOptions, cache: &Arc<Cache>) -> Self {
        let mut language = Language::default();
        language.run = Words(vec!["{file}".into()]);
        Self::new(path, Vec::new(), &language, options, cache)
    }

    /// The recipe for a checked build of the same source.
    pub fn checked(&self, fill: Fill) -> Self {
        let mut recipe = Self { fill: Some(fill), ..self.clone() };
        let language = &mut recipe.language;
        // A sanitizer's own state cannot be put back, and Java's checks report each line once.
        language.warm.retain(|&mode| mode == Mode::Isolated && self.shim() != Some(Shim::Java));
        language.runtime_flags.0.push(format!("-Dbanrye.file={}", self.file));
        if fill == Fill::Zero {
            language.env.entry("ASAN_OPTIONS".into()).or_default().push_str(":malloc_fill_byte=0");
        }
        recipe
    }

    /// The text that `compute` gave for this build and these inputs, or gives now.
    pub fn remembered(
        &self,
        build: &Build,
        inputs: &[&[u8]],
        mut compute: impl FnMut() -> Result<String>,
    ) -> Result<String> {
        const TEXT: &str = "text";
        let mut key = Key::new("remembered");
        key.add_tool(&std::env::current_exe()?)
            .add_all(build.entries.iter().map(|entry| &entry.folder));
        for input in inputs {
            key.add(input);
        }
        let entry =
            self.cache.entry(&key, |folder| Ok(fs::write(folder.join(TEXT), compute()?)?))?;
        Ok(fs::read_to_string(entry.folder.join(TEXT))?)
    }

    pub fn is_sanitized(&self) -> bool {
        self.fill.is_some()
    }

    pub(super) fn may_run_warm(&self) -> bool {
        self.shim().is_some() && !self.options.cold && sys::can_watch()
    }

    fn shim(&self) -> Option<Shim> {
        self.language.shim.filter(|_| sys::RUNS_WARM && !self.language.warm.is_empty())
    }

    /// The source without its comments.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        lexer::pieces(&self.text, Comments::of_file(&self.file))
    }

    /// The text of a line, counted from 1.
    pub fn line(&self, number: usize) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(1)?)
    }

    /// The pieces whose meaning rests on the guess that the file was saved as CP949.
    pub fn guessed_text(&self) -> Vec<Piece<'_>> {
        if !source::encoding_is_guessed(&self.saved, &self.text) {
            return Vec::new();
        }
        self.pieces().into_iter().filter(|piece| !piece.text.is_ascii()).collect()
    }

    pub fn build(&self) -> Result<Build> {
        let language = &self.language;

        let mut values = Placeholders::default();
        let mut compiler = PathBuf::new();
        if let Some(name) = &language.tool {
            compiler = tool::behind_stand_in(tool::find(name, language)?, language, &self.cache)?;

            values.set("tool", &compiler);
        }
        if let Some(name) = &language.runtime {
            // The `java` on the path may be too old for what `javac` writes.
            let beside = compiler.canonicalize().map(|real| real.with_file_name(name));
            let beside = beside.ok().filter(|runtime| runtime.is_file());
            values.set("runtime", beside.map_or_else(|| tool::find(name, language), Ok)?);
        }
        values.set("file", &self.file);
        values.set("standard", &language.standard);
        values.set_all("flags", &language.flags.0);
        values.set_all("runtime_flags", &language.runtime_flags.0);
        let mut includes = self.text.lines().filter_map(headers::included_name);
        if includes.any(|name| name.ends_with("testlib.h")) {
            values.extend("flags", &language.testlib.0);
        }
        // Sanitizers cannot be linked statically.
        let sanitize = self.is_sanitized();
        values.set_all("sanitize", language.sanitize.0.iter().filter(|_| sanitize));
        values.set_all("link", language.link.0.iter().filter(|_| !sanitize));
        let mut key = Key::new("executable");
        let tracer = match language.shim {
            Some(Shim::C) if sanitize => shim::tracer(&compiler, &self.cache)?,
            _ => None,
        };
        if let Some((object, _)) = &tracer {
            values.extend("sanitize", [shim::TRACE_FLAG]);
            values.extend("link", [object]);
        }
        if sanitize {
            key.add_all(self.fill_flags()).add(java::OVERFLOW_SOURCE);
        }
        key.add_tool(&compiler);
        // Paths stay out of the key, so that a folder that is moved is not built again.
        key.add(&self.saved)
            .add_all(language.compile.expand(&values))
            .add(format!("{:?}", language.env));
        if language.compile.0.iter().any(|word| word == "{includes}") {
            values.set_all("includes", headers::include_flags(self)?);
            headers::add_to(&mut key, self, &values, &self.cache)?;
        }
        let neighbours = Neighbours::find(self)?;
        neighbours.add_to(&mut key);

        let compile = |shim: Option<&shim::ReadyShim>| {
            self.compile(&key, &compiler, &values, &neighbours, shim)
        };
        let (entry, shim) = match self.shim() {
            // Linked even for cold runs, so that they and warm runs share one build.
            Some(shim) if shim.is_linked() => {
                let shim = shim.build(&compiler, &self.cache)?;
                (compile(shim.as_ref())?, shim)
            }
            Some(shim) if self.may_run_warm() => thread::scope(|scope| {
                let shim = scope.spawn(|| shim.build(&compiler, &self.cache));
                let entry = compile(None)?;
                anyhow::Ok((entry, shim.join().expect("building a shim does not panic")?))
            })?,
            _ => (compile(None)?, None),
        };
        self.assemble(values, entry, shim, &neighbours)
    }

    fn fill_flags(&self) -> Vec<OsString> {
        let mut values = Placeholders::default();
        values.set("fill", if self.fill == Some(Fill::Zero) { "zero" } else { "pattern" });
        self.language.fill.expand(&values)
    }

    /// The folder that the source is in.
    pub(super) fn folder(&self) -> Result<PathBuf> {
        let mut path = path::absolute(&self.source)?;
        path.pop();
        Ok(path)
    }

    pub(super) fn write_source(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(folder.join(&self.file), source::for_compiler(&self.saved, &self.text))?)
    }

    fn compile(
        &self,
        key: &Key,
        compiler: &Path,
        values: &Placeholders,
        neighbours: &Neighbours,
        shim: Option<&shim::ReadyShim>,
    ) -> Result<Entry> {
        let link = shim.map_or(&[][..], |shim| &shim.link);
        self.cache.entry(key.clone().add_all(link), |folder| {
            self.write_source(folder)?;
            neighbours.copy_into(folder, self, compiler)?;
            if self.language.shim == Some(Shim::Node) {
                // Or else a package.json above the cache would decide what kind of module it is.
                fs::write(folder.join("package.json"), "{}")?;
            }
            if self.language.compile.is_empty() {
                return Ok(());
            }
            let mut values = values.clone();
            values.set("build", folder);
            values.extend("link", link);
            let header = if self.is_sanitized() {
                None
            } else {
                precompiled::header_for(&self.text, &self.language, &values, compiler, &self.cache)?
            };
            if let Some(header) = &header {
                values.extend("includes", [Path::new("-I"), &header.folder]);
            }
            let attempt = |values: &Placeholders| {
                tool::run(self.language.compile.expand(values), folder, &self.language.env)
            };
            let is_java = self.language.shim == Some(Shim::Java);
            let mut outcome = match self.fill {
                None => attempt(&values)?,
                Some(_) if is_java => {
                    values.extend("file", [java::add_overflow_source(folder)?]);
                    attempt(&values)?
                }
                Some(_) => {
                    let mut filled = values.clone();
                    filled.extend("sanitize", self.fill_flags());
                    // GCC can fill variables only from version 12 on.
                    let outcome = attempt(&filled)?;
                    if outcome.ending == Ending::Success { outcome } else { attempt(&values)? }
                }
            };
            // There may be no static libraries here, or the program may clash with the shim.
            if outcome.ending != Ending::Success && blames_linker(&outcome) {
                values.set_all("link", None::<&str>);
                fs::write(folder.join(PLAIN_LINK), "")?;
                outcome = attempt(&values)?;
            }
            // Only now, so that a neighbour takes the place of no standard class without need.
            if outcome.ending != Ending::Success && is_java && !neighbours.paths().is_empty() {
                values.extend("file", neighbours.paths());
                outcome = attempt(&values)?;
            }
            if outcome.ending != Ending::Success {
                bail!(
                    "{} does not compile:\n{}",
                    self.source.display(),
                    self.complaint(&outcome, folder)
                );
            }
            if self.is_sanitized() {
                fs::write(folder.join(WARNINGS), &outcome.stdout)?;
            }
            if is_java && self.is_sanitized() {
                java::check_overflows(folder, &self.file)?;
            }
            if is_java {
                java::finish(folder, &self.file, &neighbours.paths())
                    .with_context(|| format!("cannot run {}", self.source.display()))?;
            }
            Ok(())
        })
    }

    /// The start of what the compiler said, in terms of the user's own file.
    fn complaint(&self, outcome: &Outcome, folder: &Path) -> String {
        if outcome.stdout.is_empty() {
            return format!("the compiler ended with {}", outcome.ending);
        }
        let said = String::from_utf8_lossy(&outcome.stdout)
            .replace(&format!("{}/", folder.display()), "")
            .replace(&self.file, &self.source.to_string_lossy());
        let mut lines: Vec<_> = said.trim_end().lines().take(ERROR_LINES + 1).collect();
        if let Some(more) = lines.get_mut(ERROR_LINES) {
            *more = "...";
        }
        printable(lines.join("\n").as_bytes())
    }

    fn assemble(
        &self,
        mut cold: Placeholders,
        entry: Entry,
        shim: Option<shim::ReadyShim>,
        neighbours: &Neighbours,
    ) -> Result<Build> {
        let folder = &entry.folder;
        let mut ladder = self.language.warm.clone();
        let fallbacks =
            Fallbacks { no_shim: shim.is_none(), plain_link: folder.join(PLAIN_LINK).exists() };
        if fallbacks.no_shim || fallbacks.plain_link || !self.may_run_warm() {
            ladder.clear();
        }
        cold.set("build", folder);
        cold.set_all("shim", None::<&str>);
        let mut warm = cold.clone();
        warm.set_all("shim", shim.iter().flat_map(|shim| &shim.start));
        if self.language.shim == Some(Shim::Java) {
            let main = OsString::from(fs::read_to_string(folder.join(java::MAIN_CLASS))?);
            cold.set_all("main", ["-cp".into(), folder.join(java::CLASSES).into(), main.clone()]);
            warm.set_all("main", [folder.join(java::WARM_CLASSES).into(), main]);
            ladder.retain(|&mode| mode != Mode::Reuse || folder.join(java::REUSABLE).exists());
        }
        let mut copies = vec![(folder.join(&self.file), self.source.clone())];
        for path in neighbours.paths() {
            copies.push((folder.join(path), self.source.with_file_name(path)));
        }
        let warnings = fs::read(folder.join(WARNINGS)).unwrap_or_default();
        let warnings = String::from_utf8_lossy(&warnings).into_owned();
        let entries = shim.map(|shim| shim.entry).into_iter().chain([entry]).collect();
        let notices = notices::of_build(self, fallbacks);
        Ok(Build { cold, warm, ladder, copies, notices, warnings, entries })
    }
}

fn blames_linker(outcome: &Outcome) -> bool {
    let said = String::from_utf8_lossy(&outcome.stdout);
    ["ld returned", "linker command failed", "linking with", "specify -static"]
        .iter()
        .any(|sign| said.contains(sign))
}
