//! One source file on its way through its language's commands.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use anyhow::Result;

use super::cache::{Cache, Entry, Key};
use super::compilation::{Compilation, PLAIN_LINK, WARNINGS};
use super::driver::{self, Answering, Driver};
use super::neighbours::Neighbours;
use super::notices::{self, Fallbacks};
use super::{BuildOptions, headers, java, rust, shim, source, tool};
use crate::program::language::{Language, Mode, Shim};
use crate::program::lexer::{self, Comments, Piece};
use crate::program::process::sys;
use crate::program::words::{Placeholders, Words};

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
    pub(super) cache: Arc<Cache>,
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
    pub answering: Answering,
    entries: Vec<Entry>,
}

impl Build {
    /// They are named after all that went into it.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.entries.iter().map(|entry| &entry.folder)
    }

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
        let class = (language.shim == Some(Shim::Java)).then(|| {
            let own_name = || options.signature.as_ref().and(java::plain_stem(source));
            java::public_type(&text).or_else(own_name)
        });
        let file = class.flatten().map_or(language.file.clone(), |name| name + ".java");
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
        key.add_tool(&std::env::current_exe()?).add_all(build.folders());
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
        driver::ensure_language(self)?;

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
        key.add_tool(&compiler).add(&self.saved);
        let _dependencies = match language.shim {
            Some(Shim::Rust) => rust::add_crate(self, &compiler, &mut values, &mut key)?,
            _ => None,
        };
        // Paths stay out of the key, so that a folder that is moved is not built again.
        key.add_all(language.compile.expand(&values)).add(format!("{:?}", language.env));
        if language.compile.0.iter().any(|word| word == "{includes}") {
            values.set_all("includes", headers::flags(self)?);
            headers::add_to(&mut key, self, &values)?;
        }
        let neighbours = Neighbours::find(self)?;
        neighbours.add_to(&mut key);
        let signature = self.options.signature.as_ref();
        let driver = signature.map(|own| Driver::new(self, own, &compiler, &neighbours));
        let driver = driver.transpose()?;
        if let Some(driver) = &driver {
            driver.files.add_to(&mut key);
        }

        let compilation = Compilation { recipe: self, compiler: &compiler, neighbours, driver };
        let compile = |shim: Option<&shim::ReadyShim>| {
            let link = shim.map_or(&[][..], |shim| &shim.link);
            self.cache.entry(key.clone().add_all(link), |folder| {
                let mut values = values.clone();
                values.extend("link", link);
                compilation.run(folder, values)
            })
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
        self.assemble(values, entry, shim, &compilation)
    }

    pub(super) fn fill_flags(&self) -> Vec<OsString> {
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

    /// Reads another file that goes into the build.
    pub(super) fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        self.options.watched.add(path);
        fs::read(path)
    }

    pub(super) fn write_source(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(folder.join(&self.file), source::for_compiler(&self.saved, &self.text))?)
    }

    fn assemble(
        &self,
        mut cold: Placeholders,
        entry: Entry,
        shim: Option<shim::ReadyShim>,
        compilation: &Compilation,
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
        let mut copies = vec![(folder.join(&self.file), self.source.clone())];
        if let Some(started) = compilation.driver.as_ref().and_then(|own| own.files.started) {
            cold.set("file", started);
            copies.push((folder.join(started), self.source.clone()));
        }
        let mut warm = cold.clone();
        warm.set_all("shim", shim.iter().flat_map(|shim| &shim.start));
        if self.language.shim == Some(Shim::Java) {
            let main = OsString::from(fs::read_to_string(folder.join(java::MAIN_CLASS))?);
            cold.set_all("main", ["-cp".into(), folder.join(java::CLASSES).into(), main.clone()]);
            warm.set_all("main", [folder.join(java::WARM_CLASSES).into(), main]);
            ladder.retain(|&mode| mode != Mode::Reuse || folder.join(java::REUSABLE).exists());
            if let (Some(shim), Some(_)) = (&shim, &compilation.driver) {
                warm.set_all("shim", shim.java_start_with(&folder.join(java::CLASSES))?);
            }
        }
        for path in compilation.neighbours.paths() {
            copies.push((folder.join(path), self.source.with_file_name(path)));
        }
        let warnings = fs::read(folder.join(WARNINGS)).unwrap_or_default();
        let warnings = String::from_utf8_lossy_owned(warnings);
        let entries = shim.map(|shim| shim.entry).into_iter().chain([entry]).collect();
        let notices = notices::of_build(self, fallbacks);
        let answering = compilation.driver.as_ref().map(Driver::answering).unwrap_or_default();
        Ok(Build { cold, warm, ladder, copies, notices, warnings, answering, entries })
    }
}
