//! The cases on disk: samples, a folder's other tests and fixtures, each checked before it is trusted.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::engine::display::{excerpt, printable};
use crate::engine::fixture::Stored;
use crate::program::{Ending, Job};
use crate::referee::{GENEROUS, Input, Referee, Verdict, Warmth, broken};

/// An input with the answer that solutions are held to, if one is known.
pub struct Test {
    pub name: String,
    pub input: Input,
    pub expected: Option<Vec<u8>>,
    /// Whether a file gives the answer, and not only the reference.
    pub is_recorded: bool,
}

pub struct StoredTests {
    pub tests: Vec<Test>,
    /// Why each stale fixture was left out.
    pub stale: Vec<String>,
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The input in some bytes, or why they are not valid, starting with `name` and the place.
pub fn admit(referee: &mut Referee, name: &str, bytes: Vec<u8>) -> Result<Result<Input, String>> {
    let input = match Input::read(referee.task, bytes) {
        Ok(input) => input,
        Err(error) => return Ok(Err(format!("{name}:{error}"))),
    };
    let Some(objection) = referee.objection(&input.text, Warmth::Cold)? else {
        return Ok(Ok(input));
    };
    let trimmed = input.trimmed();
    if input.case.is_none()
        && trimmed.text != input.text
        && referee.objection(&trimmed.text, Warmth::Cold)?.is_none()
    {
        return Ok(Ok(trimmed));
    }
    Ok(Err(format!("{name}: the validator refuses it: {objection}")))
}

struct Loader<'r, 'a> {
    referee: &'r mut Referee<'a>,
    /// The size of the smallest input that the reference ran out of time on.
    too_large: usize,
}

pub fn load(referee: &mut Referee) -> Result<StoredTests> {
    let (task, cast) = (referee.task, referee.cast);
    let mut loader = Loader { referee, too_large: usize::MAX };
    let (mut tests, mut stale) = (Vec::new(), Vec::new());
    let of_problem = |test: Result<Test, String>| {
        test.map_err(|why| {
            anyhow!("{why}\nthis file belongs to the problem: mend it, or what it disagrees with")
        })
    };
    if task.files.output_only {
        tests.push(of_problem(loader.test("no input", Vec::new(), None, true)?)?);
    }
    for case in &task.files.cases {
        let is_sample =
            case.input.file_name().is_some_and(|name| name.to_string_lossy().starts_with("sample"));
        tests.push(of_problem(loader.stored(case, is_sample)?)?);
    }
    for (generator, answer) in &cast.single_generators {
        let (name, outcome) = (
            generator.source().display().to_string(),
            generator.runner().run_cold(&Job::new(&[], GENEROUS))?,
        );
        if outcome.ending != Ending::Success {
            return Err(broken("generator", &name, &outcome, "when run"));
        }
        tests.push(of_problem(loader.test(&name, outcome.stdout, answer.as_deref(), false)?)?);
    }
    for fixture in task.fixtures.list()? {
        loader.stored(&fixture, false)?.map_or_else(|why| stale.push(why), |test| tests.push(test));
    }
    Ok(StoredTests { tests, stale })
}

impl Loader<'_, '_> {
    fn stored(&mut self, case: &Stored, is_sample: bool) -> Result<Result<Test, String>> {
        self.test(
            &case.input.display().to_string(),
            read_file(&case.input)?,
            case.answer.as_deref(),
            is_sample,
        )
    }

    fn test(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        answer: Option<&Path>,
        is_sample: bool,
    ) -> Result<Result<Test, String>> {
        let name = printable(name.as_bytes());
        let input = match admit(self.referee, &name, bytes)? {
            Ok(input) => input,
            Err(why) => return Ok(Err(why)),
        };
        let stored = answer.map(read_file).transpose()?;
        let computed = self.computed(&name, &input, is_sample)?;
        if let (Some(stored), Some(computed)) = (&stored, &computed)
            && self.referee.check(&input, stored, computed, Warmth::Cold)?.0 != Verdict::Accepted
        {
            let [stored, computed] =
                [stored, computed].map(|text| excerpt(text, None).trim_end().to_owned());
            if is_sample {
                let hint = if stored.contains('.') {
                    "\nfor decimals, give --tolerance; for several right answers, a --checker"
                } else {
                    ""
                };
                bail!(
                    "the reference is broken: on {name} it prints\n{computed}\nbut the answer is\n{stored}{hint}"
                );
            }
            return Ok(Err(format!("{name}: the reference does not give the stored answer")));
        }
        Ok(Ok(Test { name, input, is_recorded: stored.is_some(), expected: stored.or(computed) }))
    }

    /// The reference's answer. A brute force may well be too slow, even for a sample.
    fn computed(&mut self, name: &str, input: &Input, is_sample: bool) -> Result<Option<Vec<u8>>> {
        let Some(reference) = self
            .referee
            .cast
            .reference
            .as_ref()
            .filter(|_| self.referee.compares() && input.text.len() < self.too_large)
        else {
            return Ok(None);
        };
        let time = reference.allowance(self.referee.task.limits()).time * 2;
        match self.referee.answer(input, time, Warmth::Cold)? {
            Some(outcome) if outcome.ending == Ending::Success => Ok(Some(outcome.stdout)),
            Some(outcome) if is_sample && !outcome.ending.is_limit() => {
                Err(self.referee.broken_reference(&outcome, &format!("on {name}")))
            }
            _ => {
                self.too_large = input.text.len();
                Ok(None)
            }
        }
    }
}
