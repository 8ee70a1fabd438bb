//! Java's rules of naming, which let any package, class and file name run unchanged.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::cache::files_below;
use super::class_file::{ClassFile, OVERFLOW_CLASS};
use crate::program::lexer::{self, Comments};

/// The folder of a build that `javac` fills.
pub const CLASSES: &str = "classes";
/// The folder of a build that holds the classes as the shim loads them.
pub const WARM_CLASSES: &str = "warm";
/// A file that holds the name of the main class.
pub const MAIN_CLASS: &str = "main-class";
/// A file that exists if the classes can be reset and run again.
pub const REUSABLE: &str = "reusable";

pub const OVERFLOW_SOURCE: &str = include_str!("../shims/Overflow.java");

/// The constructor of `Thread` that takes a stack size.
const SIZED_THREAD: &str = "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;Ljava/lang/String;J";

/// The package of a function's driver, which a warm process loads only once.
const DRIVER_PACKAGE: &str = "banrye.";

/// The classes of a build that have a role, by their full names.
#[derive(Clone)]
pub struct Classes {
    pub main: String,
    /// The one that is initialized before any other of the user's.
    pub replayed: String,
}

/// The file's own name without its extension, if `javac` is sure to take it.
pub fn plain_stem(source: &Path) -> Option<String> {
    let stem = source.file_stem()?.to_str()?;
    stem.chars().all(lexer::is_part_of_word).then(|| stem.to_owned())
}

/// The name of the public top-level type, after which `javac` demands that the file be named.
pub fn public_type(source: &str) -> Option<String> {
    let outline = top_level(source);
    let mut words = lexer::words(&outline);
    words.find(|&word| word == "public")?;
    words.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    words.next().map(str::to_owned)
}

/// The source without comments, literals and whatever stands in braces.
fn top_level(source: &str) -> String {
    let mut outline = String::new();
    let mut depth = 0;
    for piece in lexer::pieces(source, Comments::SLASHES).iter().filter(|piece| !piece.quoted) {
        for character in piece.text.chars() {
            if depth == 0 {
                outline.push(character);
            }
            depth += i32::from(character == '{') - i32::from(character == '}');
        }
        outline.push(' ');
    }
    outline
}

/// Puts the source of the overflow checks into a build, and returns its name there.
pub fn add_overflow_source(build: &Path) -> Result<String> {
    let name = format!("{OVERFLOW_CLASS}.java");
    fs::create_dir_all(build.join(&name).with_file_name(""))?;
    fs::write(build.join(&name), OVERFLOW_SOURCE)?;
    Ok(name)
}

/// Turns the arithmetic of the classes that come from `file` to those checks.
pub fn check_overflows(build: &Path, file: &str) -> Result<()> {
    let checks = build.join(CLASSES).join(OVERFLOW_CLASS).with_extension("class");
    for path in files_below(&build.join(CLASSES))?.into_iter().filter(|path| *path != checks) {
        let class = ClassFile::parse(fs::read(&path)?).filter(|class| class.mentions(file));
        if let Some(checked) = class.and_then(ClassFile::with_overflow_checks) {
            fs::write(path, checked)?;
        }
    }
    Ok(())
}

/// Finds the main class, unless it is `known`, and writes the classes that the shim loads.
pub fn finish(
    build: &Path,
    file: &str,
    neighbours: &[&Path],
    known: Option<Classes>,
) -> Result<()> {
    let folder = build.join(CLASSES);
    let mut classes = Vec::new();
    for path in files_below(&folder).unwrap_or_default() {
        let name =
            path.strip_prefix(&folder)?.with_extension("").to_string_lossy().replace('/', ".");
        let class = ClassFile::parse(fs::read(&path)?);
        classes.push((class.with_context(|| format!("cannot read the class {name}"))?, name));
    }
    if known.is_some() {
        classes.retain(|(_, name)| !name.starts_with(DRIVER_PACKAGE));
    }
    let Classes { main, replayed } = known.map_or_else(|| roles(&classes, file, neighbours), Ok)?;
    fs::write(build.join(MAIN_CLASS), &main)?;

    // One class is initialized just before it is called, so that can be replayed. Any other is
    // initialized on first use, which only a new class loader repeats. And compiled frames are
    // smaller than a cold run's, so reused code would fit in a thread's stack that is too small.
    let reusable = classes.iter().all(|(class, name)| {
        let replayable = *name == replayed && !class.is_interface();
        (replayable || !class.has_initializer()) && !class.mentions(SIZED_THREAD)
    });
    if reusable {
        fs::write(build.join(REUSABLE), "")?;
    }
    fs::create_dir(build.join(WARM_CLASSES))?;
    for (mut class, name) in classes {
        if reusable && name == replayed {
            class.make_initializer_replayable();
        }
        let bytes = class.redirected().with_context(|| format!("the class {name} is too large"))?;
        fs::write(build.join(WARM_CLASSES).join(name), bytes)?;
    }
    Ok(())
}

fn roles(classes: &[(ClassFile, String)], file: &str, neighbours: &[&Path]) -> Result<Classes> {
    let rank = |(class, name): &&(ClassFile, String)| {
        let simple = name.rsplit('.').next();
        let is_neighbour = neighbours.iter().any(|path| path.file_stem() == simple.map(OsStr::new));
        (
            is_neighbour,
            !class.has_classic_main(),
            simple != Some("Main"),
            simple != file.strip_suffix(".java"),
        )
    };
    let main = classes.iter().filter(|(class, _)| class.has_main()).min_by_key(rank);
    let (_, main) = main.context("no class has a `main` method")?;
    Ok(Classes { main: main.clone(), replayed: main.clone() })
}

#[cfg(test)]
mod tests {
    use super::public_type;

    #[test]
    fn the_public_type_is_found_past_comments_literals_and_inner_classes() {
        let source = r#"
            // public class Comment
            /* public class Block { */
            class Helper { char c = '}'; String s = "\"}"; public class Inner {} }
            @SuppressWarnings({"all"}) public final class 치즈_2636{}"#;
        assert_eq!(public_type(source).as_deref(), Some("치즈_2636"));
        assert_eq!(public_type("class Main { public static class A {} }"), None);
    }
}
