//! A problem whose solvers are Rust functions, and the three drivers that test it.

mod drivers;
mod failure;
mod unwind;

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use failure::{Counterexample, Failure};

use crate::engine::compare::Comparison;
use crate::engine::fixture::Fixtures;
use crate::input::case::Case;
use crate::input::description::Description;
use crate::input::generate::Generator;
use crate::input::shrink::{Attempt, Patience, is_smaller, search_again, shrink};

const SHRINK_TIME: Duration = Duration::from_secs(30);

/// A solver in this process. A panic is its way of crashing.
#[derive(Clone)]
pub(crate) struct Function(Arc<dyn Fn(&Case) -> String + Send + Sync>);

impl Function {
    fn new<A: Display>(solver: impl Fn(&Case) -> A + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |case| solver(case).to_string()))
    }

    /// The answer with a final newline, or the message of the panic.
    pub fn call(&self, case: &Case) -> Result<String, String> {
        let mut answer = unwind::catch(|| self.0(case))?;
        answer.extend((!answer.ends_with('\n')).then_some('\n'));
        Ok(answer)
    }
}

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
    pub(crate) reference: Function,
    pub(crate) solution: Function,
    comparison: Comparison,
    fixtures: Option<PathBuf>,
}

/// How the solution went wrong on a case.
struct Disagreement {
    expected: String,
    actual: Result<String, String>,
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
            reference: Function::new(reference),
            solution: Function::new(solution),
            comparison: Comparison::default(),
            fixtures: None,
        }
    }

    /// Puts another solution to the test.
    pub fn solution<A: Display>(
        self,
        solution: impl Fn(&Case) -> A + Send + Sync + 'static,
    ) -> Self {
        Self { solution: Function::new(solution), ..self }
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
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { comparison: Comparison { tolerance: Some(tolerance), ..self.comparison }, ..self }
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

    fn compare(&self, case: &Case) -> Result<Option<Disagreement>, Failure> {
        let expected =
            self.reference.call(case).map_err(|panic| Failure::broken_reference(case, &panic))?;
        let actual = self.solution.call(case);
        let agrees = actual.as_ref().is_ok_and(|actual| {
            self.comparison.first_difference(expected.as_bytes(), actual.as_bytes()).is_none()
        });
        Ok((!agrees).then_some(Disagreement { expected, actual }))
    }

    /// Compares the solvers on one case. If they disagree, shrinks the case and saves it as a fixture.
    pub fn check(&self, case: &Case) -> Result<(), Failure> {
        let Some(found) = self.compare(case)? else { return Ok(()) };
        let start = Instant::now();
        let panicked = found.actual.is_err();
        let mut best = (case.clone(), found);
        let mut test = |candidate: &Case| match self.compare(candidate) {
            _ if start.elapsed() > SHRINK_TIME => Attempt::Stop,
            Ok(Some(found)) if found.actual.is_err() == panicked => {
                if is_smaller(candidate, &best.0) {
                    best = (candidate.clone(), found);
                }
                Attempt::Fails
            }
            Ok(_) => Attempt::Passes,
            Err(_) => Attempt::Invalid,
        };
        let shrunk = shrink(&self.generator, case.clone(), &mut test);
        // Counted in candidates alone, so that a seed always ends in the same fixture.
        let most = 20_000.min(2_000_000 / shrunk.size().max(1));
        let patience = Patience { least: most, most, time: SHRINK_TIME };
        search_again(&self.generator, shrunk, 0, patience, &|| start.elapsed(), &mut test);
        let (case, Disagreement { expected, actual }) = best;
        let fixture = self
            .store()
            .save(&case.to_bytes(), Some(expected.as_bytes()))
            .map_err(|error| Failure::unsaved(&case, &error))?;
        Err(Failure::Counterexample(Box::new(Counterexample { case, expected, actual, fixture })))
    }

    /// Runs the solution on every fixture, and returns how many there are.
    pub fn replay(&self) -> Result<usize, Failure> {
        let stored = self.store().list().map_err(|error| Failure::Setup(error.to_string()))?;
        for fixture in &stored {
            let stale = |why: &dyn Display| {
                Failure::Setup(format!("{} is stale: {why}", fixture.input.display()))
            };
            let read = |path| std::fs::read(path).map_err(|error| stale(&error));
            let case =
                self.description.read(&read(&fixture.input)?).map_err(|error| stale(&error))?;
            let expected = self
                .reference
                .call(&case)
                .map_err(|panic| Failure::broken_reference(&case, &panic))?;
            if let Some(answer) = &fixture.answer
                && self.comparison.first_difference(&read(answer)?, expected.as_bytes()).is_some()
            {
                return Err(stale(&"the reference no longer gives its answer"));
            }
            if let Some(Disagreement { expected, actual }) = self.compare(&case)? {
                return Err(Failure::Counterexample(Box::new(Counterexample {
                    case,
                    expected,
                    actual,
                    fixture: fixture.input.clone(),
                })));
            }
        }
        Ok(stored.len())
    }
}
