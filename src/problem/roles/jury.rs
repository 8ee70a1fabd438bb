//! What the exit of a checker or an interactor means, by each judge's convention.

use crate::engine::display::excerpt;
use crate::engine::{Ending, Outcome};
use crate::problem::folder::Convention;
use crate::program::Program;

/// A validator, a checker or an interactor, and how it is called.
#[derive(Clone)]
pub struct Juror {
    pub program: Program,
    pub convention: Convention,
    /// The arguments that the problem adds to the usual ones.
    pub flags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Accepts,
    /// From `quitp` or `_pc`. Only the reference's own score tells whether it is full.
    Scores(f64),
    Refuses,
    /// From `_fail`, or a crash: the juror or the reference is wrong, not the solution.
    Fails,
}

impl Decision {
    pub fn is_favourable(self) -> bool {
        self == Self::Accepts || matches!(self, Self::Scores(score) if score > 0.0)
    }
}

impl Juror {
    pub fn arguments<'a>(&'a self, usual: &[&'a str]) -> Vec<&'a str> {
        usual.iter().copied().chain(self.flags.iter().map(String::as_str)).collect()
    }

    pub fn decision(&self, outcome: &Outcome) -> Decision {
        if self.convention == Convention::Kattis {
            return match outcome.ending {
                Ending::Exit(42) => Decision::Accepts,
                Ending::Exit(43) => Decision::Refuses,
                _ => Decision::Fails,
            };
        }
        let said = String::from_utf8_lossy(&outcome.stderr_tail);
        let score = |prefix: &str| {
            let rest = said.lines().find_map(|line| line.strip_prefix(prefix))?;
            rest.split([' ', ')']).next()?.parse().ok()
        };
        // `_pc(n)` exits with n itself, so only its words tell it from any other result.
        match (outcome.ending, score("partially correct ("), score("points ")) {
            (Ending::Success | Ending::Exit(_), Some(score), _)
            | (Ending::Exit(7), _, Some(score)) => Decision::Scores(score),
            (Ending::Success, ..) => Decision::Accepts,
            // Wrong answer, wrong format, extra output, points, and early end of file.
            (Ending::Exit(1 | 2 | 4 | 7 | 8), ..) => Decision::Refuses,
            _ => Decision::Fails,
        }
    }

    /// Whether a refusal is an uncaught error, which exits with the same code. An `assert` is meant.
    pub fn has_crashed(outcome: &Outcome) -> bool {
        const SIGNS: [&str; 3] = ["Traceback (most", "Exception in thread", "    at "];
        let said = outcome.last_words();
        outcome.ending == Ending::Exit(1)
            && SIGNS.iter().any(|sign| said.contains(sign))
            && !said.contains("Assertion")
    }

    /// What it has against an output, if it says.
    pub fn reason(&self, outcome: &Outcome) -> Option<String> {
        let said = Some(outcome.last_words()).filter(|said| !said.is_empty());
        let has_written = !outcome.stdout.trim_ascii().is_empty();
        let written = has_written.then(|| excerpt(&outcome.stdout, None));
        if self.convention == Convention::Kattis { written.or(said) } else { said.or(written) }
    }
}
