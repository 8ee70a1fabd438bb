//! Source files as people save them, and the local headers that they include.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::cache::Key;

/// The text that a judge would get if the file were pasted into its form: no byte-order mark,
/// and UTF-8 even if it was saved as UTF-16 or CP949.
pub fn decode(saved: &[u8]) -> String {
    let encoding =
        if str::from_utf8(saved).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::EUC_KR };
    encoding.decode(saved).0.into_owned()
}

/// What the compiler is given: the decoded text, unless the file is Python that declares the
/// encoding it was saved in.
pub fn for_compiler<'a>(saved: &'a [u8], text: &'a str) -> &'a [u8] {
    if declares_legacy_encoding(text) { saved } else { text.as_bytes() }
}

/// Whether reading the file as CP949 is only a guess.
pub fn encoding_is_guessed(saved: &[u8], text: &str) -> bool {
    str::from_utf8(saved).is_err()
        && encoding_rs::Encoding::for_bom(saved).is_none()
        && !declares_legacy_encoding(text)
}

fn declares_legacy_encoding(text: &str) -> bool {
    text.lines().take(2).any(|line| {
        let declares =
            line.starts_with('#') && (line.contains("coding:") || line.contains("coding="));
        declares && !line.to_ascii_lowercase().contains("utf")
    })
}

/// Adds to `key` every header that `text`, a file in `folder`, can reach through the folders of
/// `search`. Conditions are ignored, which at worst costs a needless build.
pub fn add_headers(key: &mut Key, text: &str, folder: &Path, search: &[PathBuf]) {
    let mut seen = BTreeSet::new();
    let mut pending = vec![(text.to_owned(), folder.to_owned())];
    while let Some((text, including)) = pending.pop() {
        for name in text.lines().filter_map(included_name) {
            for base in [&including, folder].into_iter().chain(search.iter().map(PathBuf::as_path))
            {
                if let Ok(path) = base.join(name).canonicalize()
                    && seen.insert(path.clone())
                    && let Ok(header) = fs::read(&path)
                {
                    key.add(name).add(&header);
                    let text = String::from_utf8_lossy(&header).into_owned();
                    pending.push((text, path.parent().unwrap_or(base).to_owned()));
                }
            }
        }
    }
}

/// The header that a line includes.
pub fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start_matches('\u{feff}').trim_start().strip_prefix('#')?;
    let operand = directive.trim_start().strip_prefix("include")?.trim_start();
    operand.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}
