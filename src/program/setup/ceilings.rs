//! The system's hard limits, where they are lower than what a judge gives.

use anyhow::Result;

use super::{FailedRun, Hindrance};
use crate::engine::Start;
use crate::program::checked::{STACK_OVERFLOW, sanitizer_did_not_start};
use crate::program::job::in_megabytes;
use crate::program::process::{Chamber, Launch, Resource, hard_limit};
use crate::program::{Ending, Inspector, crashed};

const SEGMENTATION_FAULT: Ending = Ending::Signal(libc::SIGSEGV);

/// What Rust and Node say when the stack runs out.
const STACK_SIGNS: [&str; 2] = ["has overflowed its stack", "Maximum call stack size exceeded"];

/// What runtimes say when they cannot reserve addresses for themselves.
const RESERVATION_SIGNS: [&str; 8] = [
    "Could not reserve enough space",
    "Could not allocate compressed class space",
    "insufficient memory for the Java Runtime",
    "unable to create native thread",
    "Failed to reserve virtual memory",
    "Fatal process OOM",
    "failed to reserve page summary memory",
    "failed to map segment",
];

/// What programs say when they cannot get the memory that they ask for.
const ALLOCATION_SIGNS: [&str; 5] = [
    "bad_alloc",
    "MemoryError",
    "memory allocation of",
    "allocation failed",
    "can't start new thread",
];

fn ceiling(what: &str, bytes: u64, option: char, line: Option<usize>) -> Hindrance {
    Hindrance {
        cause: format!(
            "ran out of {what}, because this system's hard limit (`ulimit -H{option}`) is only {}",
            in_megabytes(bytes)
        ),
        line,
        remedy: format!("run it in a shell or a container where `ulimit -{option}` is higher"),
    }
}

pub fn stack(run: &FailedRun) -> Result<Option<Hindrance>> {
    let Some(stack) = run.program.budget(run.job.limits).lowered_stack() else { return Ok(None) };
    let overflow = |line| Some(ceiling("stack", stack, 's', line));
    if crashed(run.outcome) && STACK_SIGNS.iter().any(|sign| run.said.contains(sign)) {
        return Ok(overflow(None));
    }
    if run.outcome.ending != SEGMENTATION_FAULT && !run.said.contains("stack-overflow") {
        return Ok(None);
    }
    // A sanitizer also sees one huge frame, which takes no memory as long as it is untouched.
    match Inspector::new(run.program).inspect(run.job, None, Start::Cold)?.faults.pop() {
        Some(found) if found.cause == STACK_OVERFLOW => Ok(overflow(found.line.map(|at| at.0))),
        _ if fills_the_stack(run, stack)? => Ok(overflow(None)),
        _ => Ok(None),
    }
}

/// Whether the program crashes sooner, and so with less memory, when its stack is a little smaller.
fn fills_the_stack(run: &FailedRun, stack: u64) -> Result<bool> {
    let taken_away = stack / 4;
    let launch = Launch { stack: Some(stack - taken_away), ..run.program.launch(run.job, false) };
    let smaller = Chamber::new()?.run(&launch, &run.program.enforced(run.job))?;
    let saved = run.outcome.memory.unwrap_or(0).saturating_sub(smaller.memory.unwrap_or(0));
    Ok(smaller.ending == SEGMENTATION_FAULT && saved > taken_away / 2)
}

pub fn address_space(run: &FailedRun) -> Option<Hindrance> {
    if run.outcome.ending == Ending::Success {
        return None;
    }
    let limits = [(Resource::As, 'v'), (Resource::Data, 'd')].into_iter();
    let (hard, option) =
        limits.filter_map(|(kind, option)| Some((hard_limit(kind)?, option))).min()?;
    // The JVM complains on standard output.
    let printed = String::from_utf8_lossy(&run.outcome.stdout);
    let says = |signs: &[&str]| signs.iter().any(|s| run.said.contains(s) || printed.contains(s));
    let cannot_start = says(&RESERVATION_SIGNS) || sanitizer_did_not_start(&run.said);
    // A failed `malloc`, or arrays too large to load, end without a word.
    let cannot_allocate = says(&ALLOCATION_SIGNS) || run.outcome.ending == SEGMENTATION_FAULT;
    let too_low = hard < run.program.enforced(run.job).limits.memory;
    (cannot_start || (cannot_allocate && too_low)).then(|| ceiling("memory", hard, option, None))
}

pub fn file_size(run: &FailedRun) -> Option<Hindrance> {
    let hard = hard_limit(Resource::Fsize).filter(|&hard| hard <= run.job.limits.output)?;
    // Some runtimes ignore the signal, and go on with their output cut short.
    let is_cut =
        run.outcome.ending == Ending::OutputLimit || run.outcome.stdout.len() as u64 == hard;
    is_cut.then(|| ceiling("room for its output", hard, 'f', None))
}
