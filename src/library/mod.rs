//! A problem whose solvers are Rust functions, and the three drivers that test it.

mod drivers;
mod failure;
mod fuzz;
mod session;
mod solver;
mod unwind;
mod watchdog;

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use drivers::Memory;
pub use failure::{Counterexample, Failure};
pub(crate) use solver::RustSolver;

use crate::engine::Input;
use crate::engine::compare::{Comparison, Spacing};
use crate::engine::fixture::Fixtures;
use crate::input::case::Case;
use crate::input::description::Description;
use crate::input::generate::Generator;

/// Tests are often built without optimization.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// A description, a reference and the solution under test.
///
/// [`test`](Self::test), quickcheck and [`fuzz`](Self::fuzz) all drive the same generator.
/// Whichever finds a disagreement shrinks it and saves it under `fixtures/<name>/`, where `test`
/// replays it from then on.
///
/// ```
/// use banrye::{Case, Problem};
///
/// let by_loop = |case: &Case| (1..=case.int("n")).sum::<i64>();
/// let by_formula = |case: &Case| case.int("n") * (case.int("n") + 1) / 2;
/// let problem = Problem::new("triangle", "n in 0..1000", by_loop, by_formula);
///
/// problem.test(1, 500);
/// quickcheck::quickcheck(problem);
/// ```
#[derive(Clone)]
pub struct Problem {
    pub(crate) name: String,
    pub(crate) description: Description,
    generator: Arc<Generator>,
    pub(crate) reference: RustSolver,
    pub(crate) solution: RustSolver,
    comparison: Comparison,
    time_limit: Duration,
    trusts_reference: bool,
    fixtures: Option<PathBuf>,
    memory: Memory,
}

impl Problem {
    /// Answers are compared by tokens, as they display.
    ///
    /// # Panics
    ///
    /// If the description has a mistake. [`Description::parse`] returns that as an error instead.
    #[track_caller]
    pub fn new<A: Display, B: Display>(
        name: &str,
        description: &str,
        reference: impl Fn(&Case) -> A + Send + Sync + 'static,
        solution: impl Fn(&Case) -> B + Send + Sync + 'static,
    ) -> Self {
        let description = Description::parse_file(name, description).expect("a valid description");
        Self {
            name: name.to_owned(),
            generator: Arc::new(Generator::new(&description)),
            description,
            reference: RustSolver::new(reference),
            solution: RustSolver::new(solution),
            comparison: Comparison { spacing: Spacing::Tokens, ..Comparison::default() },
            time_limit: TIME_LIMIT,
            trusts_reference: false,
            fixtures: None,
            memory: Memory::default(),
        }
    }

    /// Puts another solution to the test.
    pub fn solution<A: Display>(
        self,
        solution: impl Fn(&Case) -> A + Send + Sync + 'static,
    ) -> Self {
        Self { solution: RustSolver::new(solution), memory: Memory::default(), ..self }
    }

    /// Generates only cases that meet more conditions, such as `"N <= 15"` for a slow reference.
    ///
    /// # Panics
    ///
    /// If the conditions have a mistake.
    #[track_caller]
    pub fn only(self, conditions: &str) -> Self {
        let narrowed = self.generator.description.narrowed(conditions).expect("valid conditions");
        Self { generator: Arc::new(Generator::new(&narrowed)), ..self }
    }

    /// Accepts decimals within this absolute or relative error.
    ///
    /// # Panics
    ///
    /// Unless it is at least 0 and below 1.
    #[track_caller]
    pub fn tolerance(self, tolerance: f64) -> Self {
        assert!((0.0..1.0).contains(&tolerance), "a tolerance is below 1, such as 1e-6");
        Self { comparison: Comparison { tolerance: Some(tolerance), ..self.comparison }, ..self }
    }

    /// Gives each solver this long for one case, in place of 10 seconds.
    ///
    /// A function cannot be stopped. One that exceeds the limit goes on until the process ends.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Believes the reference even where it seems to overflow or to give up.
    pub fn trust_reference(self) -> Self {
        Self { trusts_reference: true, ..self }
    }

    /// Keeps the fixtures in `folder`, not in `fixtures/<name>/`.
    pub fn fixtures(self, folder: impl Into<PathBuf>) -> Self {
        Self { fixtures: Some(folder.into()), ..self }
    }

    /// The description that cases are read with.
    pub fn description(&self) -> &Description {
        &self.description
    }

    fn store(&self) -> Fixtures {
        // `cargo fuzz` may be started anywhere, but cargo tells the target where its own package is.
        let package = std::env::var_os("CARGO_MANIFEST_DIR")
            .map(PathBuf::from)
            .filter(|package| package.ends_with("fuzz"));
        let project =
            package.and_then(|package| Some(package.parent()?.to_owned())).unwrap_or_default();
        Fixtures::new(
            self.fixtures.clone().unwrap_or_else(|| project.join("fixtures").join(&self.name)),
        )
    }

    /// Compares the solvers on one case. If they disagree, shrinks the case and saves it as a fixture.
    pub fn check(&self, case: &Case) -> Result<(), Failure> {
        let input = Input::parsed(case.clone(), &self.generator);
        self.watched(move |session| session.check(&input))
    }

    /// Runs the solution on every fixture, and returns how many there are.
    pub fn replay(&self) -> Result<usize, Failure> {
        self.watched(|session| session.replay())
    }
}
