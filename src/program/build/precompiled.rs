//! Precompiled standard headers, which take most of the time out of compiling a typical solution.
//!
//! Making them takes several compiles' worth. So it is done only for a file that is being edited,
//! and as a *chore*: after the command has shown its result.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use anyhow::Result;

use super::cache::{Cache, Entry, Key};
use super::{Recipe, headers, tool};
use crate::program::job::MB;
use crate::program::lexer::{self, Comments};
use crate::program::words::Placeholders;

/// A header that holds the opening lines of a source. The compiler finds its precompiled form beside it.
pub const HEADER: &str = "precompiled.h";

/// A smaller cache would keep throwing the headers out.
const ROOM_NEEDED: u64 = 512 * MB;

/// A header that is worth precompiling.
#[derive(Debug)]
pub struct Chore {
    key: Key,
    opening: String,
    command: Vec<OsString>,
    env: BTreeMap<String, String>,
}

impl Chore {
    pub fn run(&self, cache: &Cache) -> Result<()> {
        let fill = |folder: &Path| {
            // If precompiling fails or its result does not fit, the compiler reads this text instead.
            fs::write(folder.join(HEADER), &self.opening)?;
            tool::run(self.command.clone(), folder, &self.env).map(drop)
        };
        cache.entry(&self.key, fill).map(drop)
    }
}

/// The entry with the [`HEADER`] to read before `text`, if there is one yet.
pub fn header_for(
    text: &str,
    recipe: &Recipe,
    values: &Placeholders,
    compiler: &Path,
) -> Result<Option<Entry>> {
    let (language, cache) = (&recipe.language, &recipe.cache);
    if language.precompile.is_empty() || cache.size_limit < ROOM_NEEDED {
        return Ok(None);
    }
    let search = headers::search_path(recipe);
    let opening = opening(text, |name| search.iter().any(|folder| folder.join(name).exists()));
    if opening.is_empty() {
        return Ok(None);
    }
    let mut values = values.clone();
    values.set("file", HEADER);
    let (command, mut key) = (language.precompile.expand(&values), Key::new("header"));
    key.add_tool(compiler).add_all(&command).add(&opening);
    if let Some(entry) = cache.existing(&key) {
        return Ok(Some(entry));
    }
    // An entry with the first text says that this file has been built before.
    let mut mark = key.clone();
    mark.add_all([path::absolute(&recipe.source)?]);
    let first = cache.entry(&mark, |folder| Ok(fs::write(folder.join("text"), &recipe.saved)?))?;
    if fs::read(first.folder.join("text"))? != recipe.saved {
        cache.add_chore(Chore { key, opening, command, env: language.env.clone() });
    }
    Ok(None)
}

/// The lines up to the last of the standard headers that a source starts with. Reading them twice
/// is the same as reading them once.
fn opening(text: &str, is_users_own: impl Fn(&str) -> bool) -> String {
    let pieces = lexer::pieces(text, Comments::SLASHES);
    let code = pieces.chunk_by(|a, b| a.line == b.line).map(|line| {
        line.iter().map(|piece| if piece.quoted { "\"\"" } else { piece.text }).collect::<String>()
    });
    let (mut lines, mut kept) = (Vec::new(), 0);
    for code in code.filter(|code| !code.trim().is_empty()) {
        let line = code.trim();
        let is_standard = |name: &str| {
            let is_of_gcc = name.starts_with("bits/") || name.starts_with("ext/");
            line.ends_with('>') && (is_of_gcc || !name.contains('/')) && !is_users_own(name)
        };
        // Such as `_USE_MATH_DEFINES`. Any other macro could change a header on its second reading.
        let is_switch =
            line.strip_prefix("#define _").is_some_and(|name| lexer::words(name).eq([name]));
        if headers::included_name(line).is_some_and(is_standard) {
            kept = lines.len() + 1;
        } else if !is_switch {
            break;
        }
        lines.push(format!("{line}\n"));
    }
    lines[..kept].concat()
}

#[cfg(test)]
mod tests {
    use super::opening;

    #[test]
    fn the_opening_ends_at_anything_but_a_standard_header_or_a_switch() {
        for (source, expected) in [
            (
                "// 1000\n#define _A\n#include <map> // m\n#include<set>\n#define _B\nint a;",
                "#define _A\n#include <map>\n#include<set>\n",
            ),
            ("#include <map>\n#define int long\n#include <set>\n", "#include <map>\n"),
            ("#include <map>\n#include <mine.h>\n#include <set>\n", "#include <map>\n"),
            ("#include <atcoder/all>\n", ""),
            ("#include \"a.h\"\n#include <map>\n", ""),
            ("#pragma GCC optimize(\"O3\")\n#include <map>\n", ""),
            ("/*\n#include <map>\n*/\nint a;", ""),
            ("#ifdef LOCAL\n#include <map>\n#endif\n", ""),
        ] {
            assert_eq!(opening(source, |name| name == "mine.h"), expected, "{source}");
        }
    }
}
