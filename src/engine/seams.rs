//! All that the engine knows of the world.

use std::time::Duration;

use anyhow::Result;

use super::compare::Comparison;
use super::sources::Source;
use super::{Checks, Input, Inspection, Outcome};

/// How a run begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// As fast as the solver allows, with whatever an earlier run may have left.
    Warm,
    /// As on a judge, in a new process.
    Cold,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub start: Start,
    pub time: Duration,
    /// A right output, if one is known. It is not for the program to see.
    pub answer: Option<&'a [u8]>,
}

impl Request<'_> {
    /// For a checked run of what a usual build may take `time` for.
    pub fn to_inspect(start: Start, time: Duration) -> Self {
        Self { start, time: 5 * time + Duration::from_secs(1), answer: None }
    }
}

/// A solution or a reference, as one worker runs it.
pub trait Solver: Send {
    fn name(&self) -> String;

    /// What a judge would give it.
    fn time_limit(&self) -> Duration;

    fn run(&mut self, input: &Input, request: Request) -> Result<Outcome>;

    /// A function cannot, so there is nothing to gain from running it again.
    fn can_start_cold(&self) -> bool {
        true
    }

    /// Whether a run of it can show anything with no answer at hand.
    fn runs_alone(&self) -> bool {
        true
    }

    fn arithmetic(&self) -> Arithmetic {
        Arithmetic::default()
    }

    /// Reports that a cold run disagreed with the last warm one.
    fn distrust_warm(&mut self) {}

    /// Fails if the machine or the set-up made this run go wrong, as a missing package does.
    fn ensure_set_up(&mut self, _input: &Input, _outcome: &Outcome) -> Result<()> {
        Ok(())
    }

    /// Fails if `text`, which it is compared with, shows that its source was misread.
    fn ensure_legible(&self, _text: &[u8]) -> Result<()> {
        Ok(())
    }

    /// The larger numbers that its source spells out.
    fn constants(&self) -> Vec<i64> {
        Vec::new()
    }

    fn checks(&self) -> Checks {
        Checks::None
    }

    /// Whether [`inspect`](Self::inspect) would not have to wait for a build. Asking starts that.
    fn is_ready_to_inspect(&self) -> bool {
        true
    }

    /// Runs its checked build, given what a usual run `printed` if that ran to its end.
    fn inspect(&mut self, _: &Input, _printed: Option<&[u8]>, _: Request) -> Result<Inspection> {
        Ok(Inspection::default())
    }
}

/// What is known of a solver's integers without running it.
#[derive(Clone, Copy, Default)]
pub struct Arithmetic {
    /// Whether its sums have 32 bits, and an overflow may go unreported.
    pub is_narrow: bool,
    /// Whether a checked build can tell for certain that one overflows.
    pub has_sanitizers: bool,
    /// Whether it counts up to `1 << n`, in a language where that can overflow.
    pub loops_over_subsets: bool,
}

/// What a [`Check`] makes of an output.
#[derive(Debug, PartialEq)]
pub enum Ruling {
    Right,
    /// With what there is to say against it.
    Wrong(Option<String>),
    /// Only white space differs.
    WrongLayout,
    /// It cannot tell without an answer to compare with.
    NeedsAnswer,
}

/// Says whether an output is acceptable.
pub trait Check {
    fn check(
        &mut self,
        input: &Input,
        expected: Option<&[u8]>,
        actual: &[u8],
        start: Start,
    ) -> Result<Ruling>;

    /// If not, the reference need not run.
    fn uses_answers(&self) -> bool {
        true
    }
}

impl Check for Comparison {
    fn check(
        &mut self,
        _: &Input,
        expected: Option<&[u8]>,
        actual: &[u8],
        _: Start,
    ) -> Result<Ruling> {
        let Some(expected) = expected else { return Ok(Ruling::NeedsAnswer) };
        Ok(match self.first_difference(expected, actual) {
            None => Ruling::Right,
            Some(difference) if difference.is_layout => Ruling::WrongLayout,
            Some(_) => Ruling::Wrong(None),
        })
    }
}

/// Says what a description cannot about which inputs are valid.
pub trait Validator {
    /// What it has against the input.
    fn objection(&mut self, input: &Input, start: Start) -> Result<Option<String>>;
}

pub trait Clock: Sync {
    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// Whether the user has asked to stop.
    fn is_interrupted(&self) -> bool {
        false
    }
}

/// How far the engine has come.
pub enum Stage<'a> {
    Describing,
    /// A package's accepted solutions are timed, to find its time limit.
    Timing,
    Running(&'a str),
    Searched {
        cases: u64,
    },
    /// This is the smallest failing input so far. It is worth keeping until `Settled`.
    Failing(&'a Input),
    /// The search is over, but for the checked runs.
    Inspecting,
    /// The reference is looked into.
    Doubting,
    Settled,
}

/// Hands each worker its own instances of a problem's parts.
pub trait Setup: Sync {
    /// The reference at `index`, if there are that many. The first is the usual one.
    fn reference(&self, index: usize) -> Option<Box<dyn Solver + '_>>;

    /// `None` if outputs cannot be judged, as when several are right and there is no checker.
    fn check(&self) -> Option<Box<dyn Check + '_>>;

    /// Whether outputs are meant to be judged, and not only crashes and limits.
    fn checks_answers(&self) -> bool;

    fn validator(&self) -> Option<Box<dyn Validator + '_>> {
        None
    }

    /// The user's own generators.
    fn generators(&self) -> Vec<Box<dyn Source + '_>> {
        Vec::new()
    }

    fn observe(&self, _stage: Stage) {}
}

/// Makes each worker its own instance of a solution.
pub type NewSolver<'a> = &'a (dyn Fn() -> Box<dyn Solver + 'a> + Sync);
