//! Writes a description by watching a testlib validator read.
//!
//! Its reads give the lines, loops and bounds. What it checks by hand is guessed, and a guess stays
//! only if the validator refuses the cases that break it.

mod answers;
mod apply;
mod conditions;
mod confirm;
mod flow;
mod formula;
mod gaps;
mod guesses;
mod inquiry;
mod lines;
mod nearby;
mod offers;
mod outline;
mod pattern;
mod pool;
mod script;
mod seen;
mod texts;
mod trace;
mod trial;
mod values;

use anyhow::{Context, Result, bail, ensure};

use super::sketch::Sketch;

/// A validator that was built with `shims/reads.hpp`.
pub trait Traced {
    /// What it prints for an input that starts with a marker. `None` if it passed a limit.
    fn trace(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>>;

    /// Why it refuses an input, if it does.
    fn objection(&mut self, input: &[u8]) -> Result<Option<Objection>>;

    /// The numbers in its source.
    fn constants(&self) -> Vec<i64>;

    /// The strings and characters in its source.
    fn literals(&self) -> Vec<String>;

    /// Whether the guessing should stop with what it has.
    fn is_late(&self) -> bool;
}

pub struct Objection {
    /// The same for all inputs that one check refuses.
    pub check: String,
    pub message: String,
}

/// The validator must accept the samples, of which there may be none.
pub fn describe(validator: &mut dyn Traced, samples: &[&[u8]]) -> Result<Sketch> {
    let traces = script::traces(validator, samples)?;
    ensure!(
        !traces.whole.is_empty(),
        "it could not be followed to its `inf.readEof()`; give a sample"
    );
    let outline = outline::of(&traces);
    let description = outline.sketch.description().ok().context("its reads fit no description")?;
    let canonical = |sample: &&[u8]| match description.read(sample) {
        Ok(case) => Ok(case.to_bytes()),
        Err(error) => bail!("its reads fit no description: a sample differs from them at {error}"),
    };
    let samples: Vec<_> = samples.iter().map(canonical).collect::<Result<_>>()?;
    confirm::with_conditions(validator, outline, &samples)
}
