//! Turns a source file into a [`Program`].

mod cache;
mod class_file;
mod compilation;
mod driver;
mod headers;
mod java;
mod listed;
mod neighbours;
mod notices;
mod precompiled;
mod reads;
mod recipe;
mod rust;
mod shim;
mod source;
mod tool;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;

use super::config::Config;
use super::{Program, Site, Watched};
use crate::engine::parallel;
use crate::input::description::Signature;
use cache::Cache;
pub(super) use cache::files_below;
pub(super) use driver::Answering;
pub(super) use recipe::{Build, Fill, Recipe};

/// The languages, the user's config file and the build cache. Threads may share it.
#[derive(Clone, Debug)]
pub struct Toolchains {
    config: Arc<Config>,
    cache: Arc<Cache>,
}

/// How to build one file.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// A name from the language table, in place of what the file's extension says.
    pub language: Option<String>,
    /// Where C and C++ look for headers, such as `testlib.h`.
    pub include_dirs: Vec<PathBuf>,
    /// Macros for C and C++, as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The file holds this function or class, and no `main`.
    pub signature: Option<Signature>,
    /// Is told of each file that goes into the build.
    pub watched: Watched,
    /// Never run warm.
    pub cold: bool,
    /// For a testlib validator: lets its reads be watched.
    pub traces_reads: bool,
}

impl Toolchains {
    /// Reads the user's config file, if there is one. `BANRYE_CONFIG` names another file, and
    /// `BANRYE_CACHE` another folder for builds.
    pub fn load() -> Result<Self> {
        let variable =
            |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = etcetera::choose_base_strategy().ok();
        let cache = variable("BANRYE_CACHE")
            .or_else(|| Some(home.as_ref()?.cache_dir().join("banrye")))
            .context("there is no home folder for the build cache; set BANRYE_CACHE")?;
        let named = variable("BANRYE_CONFIG");
        let usual = home.map(|home| home.config_dir().join("banrye/config.toml"));
        let Some(path) = named.or(usual.filter(|path| path.exists())) else {
            return Self::new("", &cache);
        };
        let in_file = || format!("cannot use the config file {}", path.display());
        let config = source::decode(&fs::read(&path).with_context(in_file)?);
        Self::new(&config, &cache).with_context(in_file)
    }

    /// Toolchains from the text of a config file and a folder for the cache.
    pub fn new(config: &str, cache: &Path) -> Result<Self> {
        let config = Config::parse(config)?;
        let cache = Cache::new(cache, config.cache_size)?;
        Ok(Self { config: Arc::new(config), cache: Arc::new(cache) })
    }

    /// The same toolchains with one judge's compiler flags, allowances and comparison.
    pub fn for_site(self, name: &str) -> Result<Self> {
        Ok(Self { config: Arc::new(self.config.for_site(name)?), ..self })
    }

    /// How the judge compares outputs. It says nothing until a site is chosen.
    pub fn site(&self) -> &Site {
        &self.config.site
    }

    /// Whether its builds have left work that would make later ones quicker.
    pub fn has_chores(&self) -> bool {
        self.cache.has_chores()
    }

    /// A chore that fails only leaves the next build as slow as this one.
    pub fn do_chores(&self) {
        let chores = self.cache.take_chores();
        parallel::map(chores.len(), parallel::cores(), |index| chores[index].run(&self.cache).ok());
    }

    /// Builds a source file, or finds its build in the cache. An executable file in no known
    /// language is run as it is.
    pub fn build(&self, source: &Path, options: &BuildOptions) -> Result<Program> {
        let unreadable = || format!("cannot read {}", source.display());
        let not_testlib = || {
            format!(
                "{} does not include testlib.h, so its reads cannot be watched",
                source.display()
            )
        };
        options.watched.add(source);
        let metadata = fs::metadata(source).with_context(unreadable)?;
        if metadata.is_dir() {
            return Err(io::Error::from(io::ErrorKind::IsADirectory)).with_context(unreadable);
        }
        let language = match &options.language {
            Some(name) => Some(self.config.named(name)?),
            None => self.config.for_file(source),
        };
        let Some(language) = language else {
            ensure!(!options.traces_reads, not_testlib());
            ensure!(
                metadata.permissions().mode() & 0o111 != 0,
                "{} is not executable, and its extension is none of {}",
                source.display(),
                self.config.extensions().join(", ")
            );
            let recipe = Recipe::executable(source, options, &self.cache);
            driver::ensure_language(&recipe)?;
            let build = Build::executable(&recipe)?;
            return Ok(Program::new(recipe, build));
        };
        let mut saved = fs::read(source).with_context(unreadable)?;
        if options.traces_reads {
            saved = reads::traced(&source::decode(&saved)).with_context(not_testlib)?.into();
        }
        let recipe = Recipe::new(source, saved, language, options, &self.cache);
        let build = recipe.build()?;
        Ok(Program::new(recipe, build))
    }
}
