//! What is said when a build falls back on something weaker than it was meant to be.

use super::Recipe;
use crate::program::process::sys;

/// The fallbacks that one build took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fallbacks {
    /// The shim was wanted, but did not build.
    pub no_shim: bool,
    /// Linking worked only without the `link` flags and the shim.
    pub plain_link: bool,
}

pub fn of_build(recipe: &Recipe, fallbacks: Fallbacks) -> Vec<String> {
    let file = recipe.source.display();
    let mut notices = Vec::new();
    if !sys::can_watch() {
        notices.push(
            "/proc cannot be read, so programs run cold, their memory is checked only when they \
             end, and a busy machine can cause a timeout."
                .to_owned(),
        );
    }
    if let Some(piece) = recipe.guessed_text().first() {
        notices.push(format!(
            "{file} is not UTF-8, so its text on line {} is read as CP949 (Korean); if that is \
             wrong, save the file as UTF-8.",
            piece.line
        ));
    }
    let link = &recipe.language.link;
    if fallbacks.plain_link && !link.is_empty() {
        notices.push(format!(
            "{file} does not link with `{}`, so it is linked dynamically and runs cold: fewer \
             cases are tried, and its memory use may differ from a judge's.",
            link.0.join(" ")
        ));
    } else if (fallbacks.no_shim || fallbacks.plain_link) && recipe.may_run_warm() {
        notices.push(format!(
            "The warm runner does not build for {file}, so it runs cold and fewer cases are tried."
        ));
    }
    notices
}
