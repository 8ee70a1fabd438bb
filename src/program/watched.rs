//! The files that a command has read, so that it can tell when one is saved again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::engine::fixture::visible_files;
use crate::engine::locked;

/// Clones share the list.
#[derive(Clone, Debug, Default)]
pub struct Watched(Arc<Mutex<BTreeMap<PathBuf, Stamp>>>);

#[derive(Clone, Debug, PartialEq)]
pub enum Stamp {
    Missing,
    File(u64, Option<SystemTime>),
    /// The files in it. What they hold counts only if they are watched themselves.
    Folder(Vec<PathBuf>),
}

impl Stamp {
    fn of(path: &Path) -> Self {
        match path.metadata() {
            Ok(file) if file.is_dir() => Self::Folder(visible_files(path).unwrap_or_default()),
            Ok(file) => Self::File(file.len(), file.modified().ok()),
            Err(_) => Self::Missing,
        }
    }
}

impl Watched {
    /// To be called before the file is read, so that no save is missed.
    pub fn add(&self, path: &Path) {
        locked(&self.0).entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
    }

    /// Those that are not as they were, and how they are now.
    pub fn changes(&self) -> Vec<(PathBuf, Stamp)> {
        let change = |(path, before): (&PathBuf, &Stamp)| {
            Some(Stamp::of(path)).filter(|now| now != before).map(|now| (path.clone(), now))
        };
        locked(&self.0).iter().filter_map(change).collect()
    }

    /// Takes them all as they are now.
    pub fn catch_up(&self) {
        locked(&self.0).iter_mut().for_each(|(path, stamp)| *stamp = Stamp::of(path));
    }
}
