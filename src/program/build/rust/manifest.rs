//! The manifest of a package that has the dependencies of the user's, and no code.
//!
//! Cargo builds that one in the cache, so it writes neither `target` nor `Cargo.lock` for the user.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toml::{Table, Value, toml};

/// `library` is the name of the user's package, if it has a library of its own.
pub fn stand_in(
    package: &Path,
    root: &Path,
    edition: &str,
    library: Option<&str>,
) -> Result<String> {
    let (mut own, mut shared) = (read(package)?, read(root)?);
    let mut manifest = toml! {
        [package]
        name = "banrye-dependencies"
        version = "0.0.0"
        edition = edition
        [lib]
        path = "lib.rs"
    };
    let mut workspace = take(&mut shared, "workspace");
    workspace.retain(|key, _| matches!(key, "dependencies" | "resolver"));
    let mut dependencies = take(&mut own, "dependencies");
    if let Some(name) = library {
        let folder = package.to_string_lossy().into_owned();
        dependencies.insert(name.to_owned(), toml! { path = folder }.into());
    }
    let tables = [
        ("workspace", workspace),
        ("dependencies", dependencies),
        ("patch", take(&mut shared, "patch")),
        ("target", take(&mut own, "target")),
        ("features", take(&mut own, "features")),
    ];
    manifest.extend(tables.map(|(key, table)| (key.to_owned(), table.into())));
    Ok(manifest.to_string())
}

fn take(manifest: &mut Table, key: &str) -> Table {
    manifest.remove(key).and_then(|value| value.try_into().ok()).unwrap_or_default()
}

/// The manifest in a folder, with each `path` made absolute.
fn read(folder: &Path) -> Result<Table> {
    let path = folder.join("Cargo.toml");
    let unreadable = || format!("cannot read {}", path.display());
    let text = fs::read_to_string(&path).with_context(unreadable)?;
    let mut manifest: Table = text.parse().with_context(unreadable)?;
    let mut pending = vec![&mut manifest];
    while let Some(table) = pending.pop() {
        for (key, value) in table.iter_mut() {
            match value {
                Value::String(path) if key == "path" => {
                    *path = folder.join(&path).to_string_lossy().into_owned();
                }
                Value::Table(inner) => pending.push(inner),
                _ => {}
            }
        }
    }
    Ok(manifest)
}
