//! Has Cargo build the dependencies of a package, and tells `rustc` where they are.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::manifest;
use crate::program::Ending;
use crate::program::build::cache::{Entry, Key};
use crate::program::build::{Recipe, compilation, tool};
use crate::program::words::Placeholders;

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";

/// The file of a cache entry that holds what `cargo metadata` said of the dependencies.
const RESOLVED: &str = "resolved.json";

/// The package that a source belongs to.
pub struct Package<'a> {
    cargo: Cargo<'a>,
    pub edition: String,
    described: Described,
    workspace_root: PathBuf,
}

/// Runs in the package's folder, so that the user's `.cargo/config.toml` applies.
struct Cargo<'a> {
    recipe: &'a Recipe,
    rustc: &'a Path,
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Described>,
    workspace_root: PathBuf,
    resolve: Option<Resolve>,
}

#[derive(Deserialize)]
struct Described {
    name: String,
    edition: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    edition: String,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
}

#[derive(Deserialize)]
struct Resolve {
    root: Option<String>,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
    features: Vec<String>,
}

#[derive(Deserialize)]
struct Edge {
    /// As the source spells it.
    name: String,
    pkg: String,
}

/// What `cargo build` says of a compiled crate, or of a build script that has run.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    package_id: String,
    filenames: Vec<PathBuf>,
    profile: Profile,
    linked_paths: Vec<String>,
}

#[derive(Default, Deserialize)]
struct Profile {
    opt_level: String,
}

impl Target {
    fn is(&self, kinds: &[&str]) -> bool {
        self.kind.iter().any(|kind| kinds.contains(&kind.as_str()))
    }
}

impl Described {
    fn library(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.is(&["lib", "rlib", "proc-macro"]))
    }

    fn crate_names(&self) -> impl Iterator<Item = String> {
        let dependencies =
            self.dependencies.iter().map(|own| own.rename.as_ref().unwrap_or(&own.name));
        dependencies.chain(self.library().map(|own| &own.name)).map(|name| name.replace('-', "_"))
    }
}

impl<'a> Package<'a> {
    /// The package above the source, if that is one of its binaries or if its `words` name one of
    /// its crates. Any other file only happens to be there.
    pub fn of(recipe: &'a Recipe, rustc: &'a Path, words: &[&str]) -> Result<Option<Self>> {
        // The file may be gone by the time of its checked build.
        let Ok(source) = recipe.source.canonicalize() else { return Ok(None) };
        let Some(folder) = source.ancestors().find(|above| above.join(MANIFEST).is_file()) else {
            return Ok(None);
        };
        let cargo = Cargo { recipe, rustc, folder: folder.to_owned() };
        let metadata: Metadata =
            match cargo.run(&["metadata", "--format-version=1", "--no-deps"], None) {
                Ok(said) => parse(&said).next().context("cargo describes no package")?,
                Err(error) if source.starts_with(folder.join("src")) => return Err(error),
                Err(_) => return Ok(None),
            };
        let is = |path: &Path, wanted: &Path| path.canonicalize().is_ok_and(|path| path == wanted);
        let mut packages = metadata.packages.into_iter();
        let Some(described) =
            packages.find(|own| own.manifest_path.parent().is_some_and(|own| is(own, folder)))
        else {
            return Ok(None);
        };
        let binary =
            described.targets.iter().find(|own| own.is(&["bin"]) && is(&own.src_path, &source));
        if binary.is_none() && !described.crate_names().any(|name| words.contains(&name.as_str())) {
            return Ok(None);
        }
        let edition = binary.map_or(&described.edition, |binary| &binary.edition).clone();
        Ok(Some(Self { cargo, edition, described, workspace_root: metadata.workspace_root }))
    }

    /// Cargo is asked each time, since only it knows whether a dependency on a path has changed.
    pub fn add_dependencies(
        &self,
        values: &mut Placeholders,
        key: &mut Key,
    ) -> Result<Option<Entry>> {
        if self.described.crate_names().next().is_none() {
            return Ok(None);
        }
        let entry = self.stand_in()?;
        let messages: Vec<Message> = parse(&self.cargo.build(&entry.folder)?).collect();
        let resolved = fs::read_to_string(entry.folder.join(RESOLVED))?;
        let resolve = parse::<Metadata>(&resolved).next().and_then(|metadata| metadata.resolve);
        let Resolve { root, nodes } = resolve.context("cargo resolves no dependencies")?;
        let root = nodes.iter().find(|node| Some(&node.id) == root.as_ref());
        let root = root.context("cargo resolves no dependencies")?;

        let mut flags = BTreeSet::new();
        flags.extend(root.features.iter().map(|name| format!("--cfg=feature={name:?}")));
        for message in &messages {
            let folders = message.libraries().filter_map(|library| library.parent());
            flags.extend(folders.map(|folder| format!("-Ldependency={}", folder.display())));
            flags.extend(message.linked_paths.iter().map(|path| format!("-L{path}")));
        }
        for Edge { name, pkg } in &root.deps {
            // A crate that a build script also uses is built a second time, without optimization.
            let builds = messages.iter().filter(|own| own.package_id == *pkg);
            let libraries =
                builds.filter_map(|own| Some((&own.profile.opt_level, own.libraries().next()?)));
            if let Some((_, library)) = libraries.max() {
                flags.insert(format!("--extern={name}={}", library.display()));
            }
        }
        // Only a crate on a path can change under the same name.
        let mut changeable: Vec<_> = messages
            .iter()
            .filter(|own| own.package_id.starts_with("path+"))
            .flat_map(Message::libraries)
            .collect();
        changeable.sort();
        for library in changeable {
            key.add(fs::read(library)?);
        }
        values.extend("flags", flags);
        Ok(Some(entry))
    }

    /// The entry in which the dependencies are built. Packages with the same ones share it.
    fn stand_in(&self) -> Result<Entry> {
        let Self { cargo, described, workspace_root, .. } = self;
        let library = described.library().map(|_| described.name.as_str());
        let manifest =
            manifest::stand_in(&cargo.folder, workspace_root, &described.edition, library)?;
        let lock = fs::read(workspace_root.join(LOCK)).ok();
        let mut key = Key::new("dependencies");
        key.add_tool(cargo.rustc).add(&manifest).add(lock.as_deref().unwrap_or_default());
        cargo.recipe.cache.entry(&key, |folder| {
            fs::write(folder.join(MANIFEST), &manifest)?;
            fs::write(folder.join("lib.rs"), "")?;
            if let Some(lock) = &lock {
                fs::write(folder.join(LOCK), lock)?;
            }
            // Here too, so that the cache knows how large the entry is.
            cargo.build(folder)?;
            let platform = format!("--filter-platform={}", cargo.host()?);
            let resolved =
                cargo.run(&["metadata", "--format-version=1", &platform], Some(folder))?;
            Ok(fs::write(folder.join(RESOLVED), resolved)?)
        })
    }
}

impl Message {
    fn libraries(&self) -> impl Iterator<Item = &Path> {
        let is_library =
            |extension: &OsStr| extension == "rlib" || extension == std::env::consts::DLL_EXTENSION;
        self.filenames
            .iter()
            .map(PathBuf::as_path)
            .filter(move |path| path.extension().is_some_and(is_library))
    }
}

impl Cargo<'_> {
    fn build(&self, stand_in: &Path) -> Result<String> {
        self.run(
            &["build", "--release", "--message-format=json-render-diagnostics"],
            Some(stand_in),
        )
    }

    fn host(&self) -> Result<String> {
        let command = vec![self.rustc.into(), "-vV".into()];
        let said = tool::run(command, &self.folder, &self.recipe.language.env)?.stdout;
        let said = String::from_utf8_lossy(&said);
        let host = said.lines().find_map(|line| line.strip_prefix("host: "));
        Ok(host.context("rustc does not name its platform")?.to_owned())
    }

    /// Runs a command on the user's package, or on the one that stands in for it.
    fn run(&self, arguments: &[&str], stand_in: Option<&Path>) -> Result<String> {
        let Recipe { language, source, .. } = self.recipe;
        let beside = Some(self.rustc.with_file_name("cargo")).filter(|cargo| cargo.is_file());
        let mut command = vec![beside.map_or_else(|| tool::find("cargo", language), Ok)?.into()];
        command.extend(arguments.iter().chain(&["--quiet", "--color=never"]).map(OsString::from));
        let mut env = language.env.clone();
        env.insert("RUSTC".into(), self.rustc.to_string_lossy().into());
        if let Some(folder) = stand_in {
            command.extend(["--manifest-path".into(), folder.join(MANIFEST).into()]);
            for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
                env.insert(variable.into(), folder.join("target").to_string_lossy().into());
            }
        }
        let outcome = tool::run(command, &self.folder, &env)?;
        let said = String::from_utf8_lossy(&outcome.stdout);
        let prose: Vec<_> = said.lines().filter(|line| !line.starts_with('{')).collect();
        ensure!(
            outcome.ending == Ending::Success,
            "cargo cannot build the package of {} ({}):\n{}",
            source.display(),
            outcome.ending,
            compilation::first_lines(&prose.join("\n"))
        );
        Ok(said.into_owned())
    }
}

/// The lines of JSON among Cargo's other messages.
fn parse<T: DeserializeOwned>(said: &str) -> impl Iterator<Item = T> {
    said.lines().filter_map(|line| serde_json::from_str(line).ok())
}
