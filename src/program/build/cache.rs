//! The per-user cache of builds: bounded in size, and safe for several runs to share.
//!
//! An entry is a folder. Its builder holds an exclusive lock on it and writes a marker last; each
//! user holds a shared lock, so trimming, which needs the exclusive one, passes it over.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::precompiled::Chore;
use crate::engine::locked;
use crate::program::ensure_not_cancelled;

/// Holds the entry's size. Its modification time is the entry's last use.
const MARKER: &str = ".complete";

/// What an entry counts for at least, so that there are never too many to look through.
const SMALLEST_ENTRY: u64 = 256 << 10;

/// Everything that an entry depends on.
#[derive(Clone, Debug)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(kind: &str) -> Self {
        let mut key = Self(blake3::Hasher::new());
        key.add(env!("CARGO_PKG_VERSION")).add(kind);
        key
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
        self
    }

    pub fn add_all(&mut self, parts: impl IntoIterator<Item: AsRef<OsStr>>) -> &mut Self {
        for part in parts {
            self.add(part.as_ref().as_encoded_bytes());
        }
        self
    }

    /// Adds what changes when a tool is upgraded, or a link to it is turned elsewhere.
    pub fn add_tool(&mut self, tool: &Path) -> &mut Self {
        let identity = fs::metadata(tool).map(|file| (file.ino(), file.len(), file.mtime()));
        self.add_all([tool]).add(format!("{:?}", identity.ok()))
    }

    fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    pub size_limit: u64,
    chores: Mutex<Vec<Chore>>,
}

/// A finished build, which stays in the cache for as long as this value lives.
#[derive(Debug)]
pub struct Entry {
    pub folder: PathBuf,
    _lock: File,
}

impl Cache {
    pub fn new(root: &Path, size_limit: u64) -> io::Result<Self> {
        Ok(Self {
            folder: std::path::absolute(root)?.join("builds"),
            size_limit,
            chores: Mutex::default(),
        })
    }

    pub fn add_chore(&self, chore: Chore) {
        locked(&self.chores).push(chore);
    }

    pub fn has_chores(&self) -> bool {
        !locked(&self.chores).is_empty()
    }

    pub fn take_chores(&self) -> Vec<Chore> {
        std::mem::take(&mut locked(&self.chores))
    }

    /// The entry for `key`. If there is none, `build` fills an empty folder, while anyone else
    /// who wants the same entry waits.
    pub fn entry(&self, key: &Key, mut build: impl FnMut(&Path) -> Result<()>) -> Result<Entry> {
        let folder = self.folder.join(key.name());
        let mut built = false;
        loop {
            ensure_not_cancelled()?;
            if let Some(entry) = self.existing(key) {
                if built {
                    self.trim();
                }
                return Ok(entry);
            }
            let claim = fs::create_dir_all(&folder).and_then(|()| lock(&folder, File::try_lock));
            let claim = claim.with_context(|| {
                let cache = self.folder.display();
                format!("cannot use the build cache {cache}; set BANRYE_CACHE to another folder")
            })?;
            match claim {
                Some(_claim) if !folder.join(MARKER).exists() => {
                    fill(&folder, &mut build).inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
                    built = true;
                }
                _ => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }

    /// The entry for `key`, if it is finished.
    pub fn existing(&self, key: &Key) -> Option<Entry> {
        let folder = self.folder.join(key.name());
        let lock = lock(&folder, File::try_lock_shared).ok()??;
        // A cache that cannot be written can still be read.
        let _ = File::open(folder.join(MARKER)).ok()?.set_modified(SystemTime::now());
        Some(Entry { folder, _lock: lock })
    }

    /// Removes the entries used longest ago until the rest fit, and any that a killed run left
    /// unfinished. An entry that cannot be removed is left for next time.
    fn trim(&self) {
        let folders = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|e| e.path());
        let ours = |folder: &PathBuf| {
            let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
            name.len() == 32 && name.iter().all(u8::is_ascii_hexdigit)
        };
        let mut entries: Vec<_> = folders.filter(ours).map(|f| (use_and_size(&f), f)).collect();
        entries.sort();
        let mut total: u64 = entries.iter().filter_map(|(marker, _)| Some((*marker)?.1)).sum();
        for (marker, folder) in entries {
            if marker.is_some() && total <= self.size_limit {
                break;
            }
            if let Ok(Some(_claim)) = lock(&folder, File::try_lock)
                && use_and_size(&folder) == marker
            {
                let _ = fs::remove_file(folder.join(MARKER));
                let _ = fs::remove_dir_all(&folder);
                total -= marker.map_or(0, |(_, size)| size);
            }
        }
    }
}

fn fill(folder: &Path, build: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    for leftover in fs::read_dir(folder)? {
        let path = leftover?.path();
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
    }
    build(folder)?;
    let sizes = files_below(folder)?.into_iter().map(|file| file.metadata().map_or(0, |m| m.len()));
    let size = sizes.sum::<u64>().max(SMALLEST_ENTRY);
    Ok(fs::write(folder.join(MARKER), size.to_string())?)
}

/// Locks a folder, unless someone else has it or has just removed it.
fn lock(folder: &Path, how: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<File>> {
    let file = match File::open(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    match how(&file) {
        Ok(()) => {
            let locked = file.metadata()?.ino();
            Ok(fs::metadata(folder).is_ok_and(|now| now.ino() == locked).then_some(file))
        }
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn use_and_size(folder: &Path) -> Option<(SystemTime, u64)> {
    let marker = folder.join(MARKER);
    let size = fs::read_to_string(&marker).ok()?.parse().ok()?;
    Some((marker.metadata().ok()?.modified().ok()?, size))
}

/// Every file in a folder and its subfolders, in order of name.
pub fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(files_below(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
