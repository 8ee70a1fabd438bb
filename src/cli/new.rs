use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Status;
use super::options::quoted_path;
use super::output::{self, say, shown};
use crate::engine::fixture::write_new;

/// Each file's name, what it is for, and its content.
const FILES: [(&str, &str, &str); 6] = [
    ("input.spec", "the statement's Input section", include_str!("template/input.spec")),
    ("reference.py", "a brute force, in any language", include_str!("template/reference.py")),
    (
        "solution.py",
        "a solution to try it on, with a mistake in it",
        include_str!("template/solution.py"),
    ),
    ("sample_1.in", "a sample, checked before every search", "5\n2 -4 3 -1 2\n"),
    ("sample_1.out", "its answer", "4\n"),
    ("metadata.yaml", "the limits", "timeLimitMs: 2000\nmemoryLimitMb: 512\n"),
];

/// Start a problem folder that runs as it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  banrye new sum && banrye stress sum sum/solution.py")]
pub struct New {
    /// The folder to fill; it is created if it is not there
    folder: PathBuf,
}

impl New {
    pub(super) fn run(self, json: bool) -> Result<Status> {
        let paths = FILES.map(|(name, ..)| self.folder.join(name));
        for path in &paths {
            ensure!(!path.exists(), "{} exists already; nothing was written", shown(path));
        }
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot create {}", shown(&self.folder)))?;
        paths
            .iter()
            .zip(FILES)
            .try_for_each(|(path, (.., content))| write_new(path, content.as_bytes()))?;
        if json {
            return output::json(&json!({ "files": paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>() })).map(|()| Status::Passed);
        }
        let listing = FILES.map(|(name, purpose, _)| format!("  {name:<14} {purpose}")).join("\n");
        // A bare name such as 2636 would mean the built-in problem.
        let is_taken = crate::builtin::named(&self.folder).is_some();
        let folder = quoted_path(&if is_taken {
            PathBuf::from(".").join(&self.folder)
        } else {
            self.folder.clone()
        });
        let solution = quoted_path(&self.folder.join("solution.py"));
        say(format_args!(
            "Created {}:\n{listing}\nTry it, then make the files your own:\n  banrye stress {folder} {solution}",
            shown(&self.folder)
        ))?;
        Ok(Status::Passed)
    }
}
