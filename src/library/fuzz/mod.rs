//! A problem as a fuzz target: the fuzzer sees the solvers alone, and its inputs are changed as cases.

mod constants;
mod libfuzzer;
mod mutator;

use std::sync::{Arc, Mutex, mpsc};

use mutator::Mutator;

use super::session::Session;
use super::watchdog::{self, Silence, Watchdog};
use super::{Problem, RustSolver};
use crate::engine::locked;
use crate::input::case::Case;

/// libFuzzer has one mutator for the whole process.
static LATEST: Mutex<Option<Arc<Mutex<Mutator>>>> = Mutex::new(None);

/// What a target keeps between calls.
pub(super) struct FuzzTarget {
    /// The problem, with solvers that tell the mutator what they cover.
    observed: Problem,
    mutator: Arc<Mutex<Mutator>>,
    watchdog: Arc<Watchdog>,
    /// The watchdog's thread leaves when this is dropped.
    _leash: mpsc::Sender<()>,
}

impl Problem {
    /// The case that a fuzzer's bytes stand for, or `None` if they are discarded. They are its
    /// text, or else the generator's choices.
    pub fn generate(&self, bytes: &[u8]) -> Option<Case> {
        self.generator.decode(bytes)
    }

    /// The body of a `fuzz_target!`.
    ///
    /// # Panics
    ///
    /// With the report, once a disagreement has been shrunk and saved, or if the description gives
    /// no case. A solver that exceeds the time limit cannot be unwound, so that aborts the process.
    pub fn fuzz(&self, bytes: &[u8]) {
        let FuzzTarget { observed, mutator, watchdog, .. } = self.target();
        let input = locked(mutator).decode(bytes);
        locked(mutator).coverage.clear();
        if let Some(input) = input {
            if let Err(failure) = Session::new(observed, watchdog).check(&input) {
                panic!("{failure}");
            }
            locked(mutator).learn_from_run(&input);
        }
        locked(mutator).coverage.resume();
    }

    /// The body of a `fuzz_mutator!`, which changes an input into another valid one. On Linux,
    /// [`fuzz`](Self::fuzz) puts it in place by itself.
    pub fn mutate(&self, data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
        locked(&self.target().mutator).mutate(data, size, max_size, seed)
    }

    fn target(&self) -> &FuzzTarget {
        self.memory.target.get_or_init(|| Box::new(FuzzTarget::new(self)))
    }
}

impl FuzzTarget {
    fn new(problem: &Problem) -> Self {
        // A fuzzer would try for ever to get a case out of a description that has none.
        let idle = problem.clone().solution(|_| "");
        if let Err(failure) = (Problem { reference: idle.solution.clone(), ..idle }).search(0, 1) {
            panic!("{failure}");
        }
        let mutator = Arc::new(Mutex::new(Mutator::new(problem.generator.clone())));
        *locked(&LATEST) = Some(mutator.clone());
        let [reference, solution] =
            [&problem.reference, &problem.solution].map(|solver| observed(solver, &mutator));
        let (watchdog, leash) = guard(problem.clone());
        let observed = Problem { reference, solution, ..problem.clone() };
        Self { observed, mutator, watchdog, _leash: leash }
    }
}

fn observed(solver: &RustSolver, mutator: &Arc<Mutex<Mutator>>) -> RustSolver {
    let (solver, mutator) = (solver.clone(), mutator.clone());
    RustSolver::new(move |case| {
        locked(&mutator).coverage.resume();
        let answer = solver.call_unguarded(case);
        locked(&mutator).coverage.pause();
        answer
    })
}

/// Watches this thread, and ends the process with the report if a solver does not return.
fn guard(problem: Problem) -> (Arc<Watchdog>, mpsc::Sender<()>) {
    let (watchdog, (sender, receiver)) = (Watchdog::new(), mpsc::channel());
    watchdog.adopt_this_thread();
    let inner = watchdog.clone();
    let guard = watchdog::spawn(move || {
        if let Err(Silence::Hung(input)) = inner.wait_for::<()>(&receiver, problem.time_limit) {
            eprintln!("{}", problem.after_hang(&inner, input));
            std::process::abort();
        }
    });
    guard.expect("a thread for the time limit");
    (watchdog, sender)
}

/// A target that fuzzes no problem keeps libFuzzer's own mutations.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
fn mutate_for_latest_problem(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    match &*locked(&LATEST) {
        Some(mutator) => locked(mutator).mutate(data, size, room, seed),
        None => libfuzzer::mutate(data, size, room).unwrap_or(size),
    }
}
