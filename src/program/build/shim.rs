//! The shims, built once per toolchain and kept in the cache.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cache::{Cache, Entry, Key};
use super::class_file::SHIM_CLASS;
use super::tool;
use crate::program::language::Shim;

const OBJECT: &str = "banrye_warm.o";
const JAVA_CLASS: &str = "banrye/Warm.class";

/// A shim that is ready for use.
pub struct ReadyShim {
    /// What the compiler needs to link it into the program.
    pub link: Vec<OsString>,
    /// What the runtime needs to start it, in front of the program.
    pub start: Vec<OsString>,
    pub entry: Entry,
}

impl ReadyShim {
    /// Java's `start`, with more classes that all jobs share.
    pub fn java_start_with(&self, shared: &Path) -> Result<Vec<OsString>> {
        Ok(java_start(std::env::join_paths([&self.entry.folder, shared])?))
    }
}

fn java_start(class_path: OsString) -> Vec<OsString> {
    vec!["-cp".into(), class_path, SHIM_CLASS.into()]
}

/// The flag that makes a C or C++ program call into the object that [`tracer`] builds.
pub const TRACE_FLAG: &str = "-fsanitize-coverage=trace-pc,trace-cmp";

const C_FLAGS: &[&str] = &["-xc", "-c", "-O2", "-fPIE", "-fno-stack-protector", "-o", OBJECT];
const JAVA_FLAGS: &[&str] = &["-J-XX:TieredStopAtLevel=1", "-XDstringConcat=inline", "-d", "."];

/// The object that traces a checked build, unless `compiler` cannot build it.
pub fn tracer(compiler: &Path, cache: &Cache) -> Result<Option<(PathBuf, Entry)>> {
    object(&[("trace.c", include_str!("../shims/trace.c"))], compiler, cache)
}

/// The object of some C sources, the main one first.
pub fn object(
    sources: &[(&str, &str)],
    compiler: &Path,
    cache: &Cache,
) -> Result<Option<(PathBuf, Entry)>> {
    compile(sources, compiler, (C_FLAGS, OBJECT), cache)
}

/// The class file `product` and the others of some Java sources.
pub fn classes(
    sources: &[(&str, &str)],
    product: &str,
    javac: &Path,
    cache: &Cache,
) -> Result<Option<(PathBuf, Entry)>> {
    let flags: Vec<_> =
        JAVA_FLAGS.iter().copied().chain(sources[1..].iter().map(|s| s.0)).collect();
    compile(sources, javac, (&flags, product), cache)
}

/// The file `product`, which `tool` makes of the first source. It may be that source itself.
fn compile(
    sources: &[(&str, &str)],
    tool: &Path,
    (flags, product): (&[&str], &str),
    cache: &Cache,
) -> Result<Option<(PathBuf, Entry)>> {
    let file = sources[0].0;
    let mut key = Key::new("shim");
    key.add_all(sources.iter().map(|source| source.1)).add_tool(tool).add_all(flags);
    let entry = cache.entry(&key, |folder| {
        for (name, text) in sources {
            fs::write(folder.join(name), text)?;
        }
        if product != file {
            let mut command = vec![tool.into()];
            command.extend(flags.iter().chain([&file]).map(OsString::from));
            tool::run(command, folder, &BTreeMap::new())?;
        }
        Ok(())
    })?;
    let product = entry.folder.join(product);
    Ok(product.exists().then_some((product, entry)))
}

impl Shim {
    /// Whether the shim is part of the executable, where it lies idle in a cold run.
    pub(super) fn is_linked(self) -> bool {
        matches!(self, Self::C | Self::Rust)
    }

    /// Names and texts of the shim's files, the main one first.
    fn sources(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::C | Self::Rust => &[
                ("warm.c", include_str!("../shims/warm.c")),
                ("reuse.h", include_str!("../shims/reuse.h")),
            ],
            Self::Python => &[
                ("warm.py", include_str!("../shims/warm.py")),
                ("banrye_survey.py", include_str!("../shims/banrye_survey.py")),
            ],
            Self::Java => &[("Warm.java", include_str!("../shims/Warm.java"))],
            Self::Node => &[
                ("warm.cjs", include_str!("../shims/warm.cjs")),
                ("shared_objects.cjs", include_str!("../shims/shared_objects.cjs")),
            ],
        }
    }

    /// Builds the shim with the language's own `tool`. If that cannot, programs run cold.
    pub(super) fn build(self, tool: &Path, cache: &Cache) -> Result<Option<ReadyShim>> {
        let file = self.sources()[0].0;
        // rustc links with `cc`, so it is there.
        let Ok(tool) = (if self == Self::Rust { which::which("cc") } else { Ok(tool.into()) })
        else {
            return Ok(None);
        };
        let (flags, product): (&[&str], _) = match self {
            Self::C | Self::Rust => (C_FLAGS, OBJECT),
            Self::Java => (JAVA_FLAGS, JAVA_CLASS),
            Self::Python | Self::Node => (&[], file),
        };
        let Some((product, entry)) = compile(self.sources(), &tool, (flags, product), cache)?
        else {
            return Ok(None);
        };
        let (link, start) = match self {
            Self::C => (vec![product.into()], vec![]),
            Self::Rust => {
                let mut flag = OsString::from("-Clink-arg=");
                flag.push(product);
                (vec![flag, "-Clink-arg=-lc".into()], vec![])
            }
            Self::Java => (vec![], java_start(entry.folder.clone().into())),
            Self::Python | Self::Node => (vec![], vec![product.into()]),
        };
        Ok(Some(ReadyShim { link, start, entry }))
    }
}
