//! The built-in problems: ordinary [`Problem`]s whose solution is an optimized solver.
//!
//! A new one is a folder beside these, a naive solver in `reference/` and an entry in `ALL`.

pub mod cheese;
pub mod garden;
#[cfg(test)]
mod testing;

use crate::{Case, Problem};

const CHEESE: &str = "\
R C in 1..100
A[R][C] in 0..1
where border(A) = 0, count(A, 1) >= 1
";

const GARDEN: &str = "\
N M in 2..50, G R in 1..5
A[N][M] in 0..2
where count(A, 2) in G+R..10
";

/// Baekjoon 2636, Cheese.
pub fn cheese() -> Problem {
    let answer = |solve: fn(usize, &[i64]) -> (u32, u32)| {
        move |case: &Case| {
            let (hours, last) = solve(case.int("C") as usize, &case.ints("A"));
            format!("{hours}\n{last}\n")
        }
    };
    Problem::new("cheese", CHEESE, answer(cheese::solve_naively), answer(cheese::solve))
}

/// Baekjoon 18809, Garden.
pub fn garden() -> Problem {
    let answer = |solve: fn(usize, &[i64], usize, usize) -> u32| {
        move |case: &Case| {
            solve(
                case.int("M") as usize,
                &case.ints("A"),
                case.int("G") as usize,
                case.int("R") as usize,
            )
        }
    };
    Problem::new("garden", GARDEN, answer(garden::solve_naively), answer(garden::solve))
}

/// What the command line knows of a built-in problem.
#[cfg(feature = "cli")]
pub(crate) struct Builtin {
    pub names: [&'static str; 2],
    pub problem: fn() -> Problem,
    pub seconds: u64,
    pub megabytes: u64,
    pub picture: fn(&Case) -> crate::cli::picture::Picture,
}

#[cfg(feature = "cli")]
pub(crate) const ALL: [Builtin; 2] = [
    Builtin {
        names: ["cheese", "2636"],
        problem: cheese,
        seconds: 1,
        megabytes: 128,
        picture: |case| {
            crate::cli::picture::builtin::cheese(case.int("C") as usize, &case.ints("A"))
        },
    },
    Builtin {
        names: ["garden", "18809"],
        problem: garden,
        seconds: 2,
        megabytes: 512,
        picture: |case| {
            let [columns, green, red] = ["M", "G", "R"].map(|name| case.int(name) as usize);
            crate::cli::picture::builtin::garden(columns, &case.ints("A"), green, red)
        },
    },
];

/// `./2636` is the way to a folder that has a built-in's name.
#[cfg(feature = "cli")]
pub(crate) fn named(name: &std::path::Path) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| builtin.names.iter().any(|known| name.as_os_str() == *known))
}
